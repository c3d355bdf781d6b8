//! `hitbox_tree`: a `DynamicTree` with its default padding and upkeep.

use hitbox_tree::{Bounds, Cast, DynamicTree, Layers, Upkeep};

use super::{
    library::{Digest, Library, PairCache},
    scene::{RAY_LENGTH, Ray, Rect, Scene, World},
};

pub struct Ours {
    pub tree: DynamicTree,
    cache: Option<PairCache>,
}

fn bounds(rect: &Rect) -> Bounds {
    Bounds { min: rect.min.extend(0.0), max: rect.max.extend(0.0) }.to_rectangle()
}

impl Library for Ours {
    const NAME: &'static str = "hitbox_tree";

    /// Whether to keep the pairs in which nothing moved.
    type Setup = bool;

    fn setups(scene: Scene) -> Vec<bool> {
        vec![scene == Scene::FewMoving]
    }

    fn build(cached: bool, rects: &[Rect]) -> Self {
        let mut tree = DynamicTree::new();
        let objects =
            rects.iter().enumerate().map(|(id, rect)| (id as u32, bounds(rect), Layers::ALL));
        tree.extend(objects).expect("ids are new");
        Self { tree, cache: cached.then(|| PairCache::new(rects.len())) }
    }

    fn tick(&mut self, world: &World, digest: &mut Digest) {
        let moves = world.moved.iter().map(|&id| (id, bounds(&world.rects[id as usize])));
        self.tree.set_many(moves).expect("the ids are known");
        for &id in &world.respawned {
            self.tree.remove(id).expect("the id is known");
            self.tree.insert(id, bounds(&world.rects[id as usize])).expect("the id is free");
        }
        self.tree.maintain(Upkeep::default());
        let Some(cache) = &mut self.cache else {
            self.tree.pairs().for_each(|a, b| digest.pair(a, b));
            return;
        };
        world.moved.iter().chain(&world.respawned).for_each(|&id| cache.mark(id));
        cache.drop_changed();
        self.tree.pairs().changed().for_each(|a, b| cache.pairs.push((a, b)));
        self.tree.clear_changes();
        cache.report(digest, |_, _| true);
    }

    fn query(&mut self, _: &[Rect], probes: &[Rect], digest: &mut Digest) {
        for (i, probe) in probes.iter().enumerate() {
            self.tree.query(bounds(probe)).for_each(|id| digest.pair(i as u32, id));
        }
    }

    fn cast(&mut self, _: &[Rect], rays: &[Ray], digest: &mut Digest) {
        for ray in rays {
            let cast = Cast::ray(ray.origin, ray.direction).within(RAY_LENGTH);
            digest.hit(self.tree.nearest(&cast, |_, distance| Some(distance)).map(|hit| hit.1));
        }
    }
}
