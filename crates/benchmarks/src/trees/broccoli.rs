//! broccoli, which is made to be built anew each tick.

use broccoli::{
    Tree, TreeData,
    aabb::pin::AabbPin,
    axgeom::{self, CastResult},
    queries::raycast::AabbRaycast,
};

use super::{
    library::{Digest, Library},
    scene::{RAY_LENGTH, Ray, Rect, Scene, World},
};

pub struct Broccoli {
    /// In the order that the last build left them in, which speeds up the next.
    boxes: Vec<(axgeom::Rect<f32>, u32)>,
    data: TreeData<f32>,
}

fn convert(rect: &Rect) -> axgeom::Rect<f32> {
    axgeom::rect(rect.min.x, rect.max.x, rect.min.y, rect.max.y)
}

impl Library for Broccoli {
    const NAME: &'static str = "broccoli";

    type Setup = ();

    fn setups(_: Scene) -> Vec<()> {
        vec![()]
    }

    fn build((): (), rects: &[Rect]) -> Self {
        let mut boxes: Vec<_> = rects.iter().map(convert).zip(0..).collect();
        let data = Tree::new(&mut boxes).get_tree_data();
        Self { boxes, data }
    }

    fn tick(&mut self, world: &World, digest: &mut Digest) {
        for (rect, id) in &mut self.boxes {
            *rect = convert(&world.rects[*id as usize]);
        }
        Tree::new(&mut self.boxes).find_colliding_pairs(|a, b| digest.pair(a.1, b.1));
    }

    fn query(&mut self, _: &[Rect], probes: &[Rect], digest: &mut Digest) {
        let mut tree = Tree::from_tree_data(&mut self.boxes, &self.data);
        for (i, probe) in probes.iter().enumerate() {
            // This query does not count touching, so it gets one ulp more.
            let probe =
                Rect { min: probe.min.map(f32::next_down), max: probe.max.map(f32::next_up) };
            tree.find_all_intersect_rect(AabbPin::new(&mut convert(&probe)), |_, found| {
                digest.pair(i as u32, found.1);
            });
        }
    }

    fn cast(&mut self, rects: &[Rect], rays: &[Ray], digest: &mut Digest) {
        let mut tree = Tree::from_tree_data(&mut self.boxes, &self.data);
        for ray in rays {
            let (point, dir) = (ray.origin.to_array().into(), ray.direction.to_array().into());
            let nearest = tree.cast_ray(axgeom::Ray { point, dir }, AabbRaycast);
            digest.hit(match nearest {
                CastResult::Hit(hit) if hit.mag <= RAY_LENGTH => {
                    ray.hit(&rects[hit.elems[0].1 as usize])
                }
                _ => None,
            });
        }
    }
}
