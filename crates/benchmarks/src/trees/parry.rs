//! parry2d's `Bvh`.

use std::mem;

use parry2d::{
    bounding_volume::Aabb,
    math::Vector,
    partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhNode, BvhWorkspace},
    query,
};

use super::{
    library::{Digest, Library, PairCache},
    scene::{RAY_LENGTH, Ray, Rect, Scene, World},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    /// Exact leaves, a refit and a whole traversal each tick.
    Exact(BvhBuildStrategy),
    /// Leaves with this margin, a refit, and a traversal of what changed, as in rapier.
    Margin(f32),
    /// Leaves with this margin that are inserted anew, which its docs advise when few move.
    Reinsert(f32),
}

pub struct Parry {
    bvh: Bvh,
    workspace: BvhWorkspace,
    setup: Setup,
    cache: Option<PairCache>,
    changed_before: Vec<u32>,
    is_new: bool,
}

fn aabb(rect: &Rect) -> Aabb {
    Aabb::new(Vector::from(rect.min.to_array()), Vector::from(rect.max.to_array()))
}

impl Library for Parry {
    const NAME: &'static str = "parry2d";

    type Setup = Setup;

    fn setups(scene: Scene) -> Vec<Setup> {
        let binned = Setup::Exact(BvhBuildStrategy::Binned);
        match scene {
            Scene::FewMoving => vec![binned, Setup::Margin(8.0), Setup::Reinsert(8.0)],
            _ if scene.moves() => vec![binned, Setup::Margin(8.0)],
            _ => vec![binned, Setup::Exact(BvhBuildStrategy::Ploc)],
        }
    }

    fn build(setup: Setup, rects: &[Rect]) -> Self {
        let (strategy, cache) = match setup {
            Setup::Exact(strategy) => (strategy, None),
            _ => (BvhBuildStrategy::Binned, Some(PairCache::new(rects.len()))),
        };
        let bvh = Bvh::from_iter(strategy, rects.iter().map(aabb).enumerate());
        Self {
            bvh,
            workspace: BvhWorkspace::default(),
            setup,
            cache,
            changed_before: Vec::new(),
            is_new: true,
        }
    }

    fn tick(&mut self, world: &World, digest: &mut Digest) {
        let Self { bvh, workspace, cache, .. } = self;
        world.respawned.iter().for_each(|&id| bvh.remove(id));
        for &id in world.moved.iter().chain(&world.respawned) {
            let aabb = aabb(&world.rects[id as usize]);
            let status = match self.setup {
                Setup::Exact(_) => bvh.insert_or_update_partially(aabb, id, 0.0),
                Setup::Margin(margin) => bvh.insert_or_update_partially(aabb, id, margin),
                Setup::Reinsert(margin) => {
                    bvh.reinsert_or_update_with_change_detection(aabb, id, margin)
                }
            };
            if let Some(cache) = cache
                && status != BvhLeafUpdateStatus::Unchanged
            {
                cache.mark(id);
            }
        }
        if let (Setup::Reinsert(_), Some(cache)) = (self.setup, &cache) {
            bvh.refit_partial(
                &mem::replace(&mut self.changed_before, cache.changed.clone()),
                &cache.changed,
            );
        } else {
            bvh.optimize_incremental(workspace);
            bvh.refit(workspace);
        }
        let Some(cache) = cache else {
            return bvh
                .traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| digest.pair(a, b));
        };
        cache.drop_changed();
        let mut keep = |a, b| cache.pairs.push((a, b));
        // A build marks no leaf as changed, so the first tick has to look at all.
        if mem::take(&mut self.is_new) {
            bvh.traverse_bvtt_single_tree::<false>(workspace, &mut keep);
        } else {
            bvh.traverse_bvtt_single_tree::<true>(workspace, &mut keep);
        }
        cache.report(digest, |a, b| world.rects[a].touches(&world.rects[b]));
    }

    fn query(&mut self, _: &[Rect], probes: &[Rect], digest: &mut Digest) {
        for (i, probe) in probes.iter().enumerate() {
            self.bvh.intersect_aabb(&aabb(probe)).for_each(|id| digest.pair(i as u32, id));
        }
    }

    fn cast(&mut self, _: &[Rect], rays: &[Ray], digest: &mut Digest) {
        for ray in rays {
            let ray =
                query::Ray::new(ray.origin.to_array().into(), ray.direction.to_array().into());
            // Its leaves are the exact boxes, so the leaf's own test is the answer.
            let distance = |node: &BvhNode, limit| node.cast_ray(&ray, limit);
            let leaf = |id, limit| self.bvh.leaf_node(id).map(|node| distance(node, limit));
            digest.hit(self.bvh.cast_ray(&ray, RAY_LENGTH, leaf).map(|hit| hit.1));
        }
    }
}
