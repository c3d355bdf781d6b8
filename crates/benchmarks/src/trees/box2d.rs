//! Box2D's tree, used as its own broad phase uses it: padded proxies that are enlarged in place,
//! one query for each that changed, a cache of pairs, and a partial rebuild each tick.

use std::ffi::{c_int, c_void};

use boxdd_sys::ffi::*;
use hitbox_tree::glam::Vec2;

use super::{
    library::{Digest, Library, PairCache},
    scene::{RAY_LENGTH, Ray, Rect, Scene, World},
};

pub struct Box2d {
    tree: b2DynamicTree,
    padding: f32,
    /// Each id's proxy and padded box.
    proxies: Vec<(c_int, Rect)>,
    cache: PairCache,
}

fn vector(v: Vec2) -> b2Vec2 {
    b2Vec2 { x: v.x, y: v.y }
}

fn aabb(rect: &Rect) -> b2AABB {
    b2AABB { lowerBound: vector(rect.min), upperBound: vector(rect.max) }
}

impl Box2d {
    fn padded(&self, rect: &Rect) -> Rect {
        Rect { min: rect.min - self.padding, max: rect.max + self.padding }
    }

    fn create(&mut self, id: u32, rect: &Rect) -> (c_int, Rect) {
        let padded = self.padded(rect);
        // SAFETY: the tree is live until `drop`.
        (unsafe { b2DynamicTree_CreateProxy(&mut self.tree, aabb(&padded), 1, id.into()) }, padded)
    }
}

fn query<F: FnMut(u32)>(tree: &b2DynamicTree, rect: &Rect, mut found: F) {
    unsafe extern "C" fn call<F: FnMut(u32)>(_: c_int, id: u64, found: *mut c_void) -> bool {
        // SAFETY: the context is the `F` that `query` lends for the length of the call.
        unsafe { (*found.cast::<F>())(id as u32) };
        true
    }
    // SAFETY: the tree is live, and `call` gets the context that it expects.
    unsafe { b2DynamicTree_Query(tree, aabb(rect), 1, Some(call::<F>), (&raw mut found).cast()) };
}

/// `clip` returns the fraction of the ray to keep, or -1 to leave it as it is.
fn cast<F: FnMut(u32) -> f32>(tree: &b2DynamicTree, ray: &Ray, mut clip: F) {
    unsafe extern "C" fn call<F: FnMut(u32) -> f32>(
        _: *const b2RayCastInput,
        _: c_int,
        id: u64,
        clip: *mut c_void,
    ) -> f32 {
        // SAFETY: the context is the `F` that `cast` lends for the length of the call.
        unsafe { (*clip.cast::<F>())(id as u32) }
    }
    let translation = vector(ray.direction * RAY_LENGTH);
    let input = b2RayCastInput { origin: vector(ray.origin), translation, maxFraction: 1.0 };
    // SAFETY: the tree is live, and `call` gets the context that it expects.
    unsafe { b2DynamicTree_RayCast(tree, &input, 1, Some(call::<F>), (&raw mut clip).cast()) };
}

impl Library for Box2d {
    const NAME: &'static str = "box2d";

    /// The padding.
    type Setup = f32;

    fn setups(scene: Scene) -> Vec<f32> {
        if scene.moves() { vec![8.0] } else { vec![0.0] }
    }

    fn build(padding: f32, rects: &[Rect]) -> Self {
        // SAFETY: it only allocates.
        let tree = unsafe { b2DynamicTree_Create(rects.len() as c_int) };
        let mut this =
            Self { tree, padding, proxies: Vec::new(), cache: PairCache::new(rects.len()) };
        this.proxies = rects.iter().zip(0..).map(|(rect, id)| this.create(id, rect)).collect();
        // SAFETY: the tree is live.
        unsafe { b2DynamicTree_Rebuild(&mut this.tree, true) };
        this
    }

    fn tick(&mut self, world: &World, digest: &mut Digest) {
        for &id in &world.moved {
            let (rect, (proxy, old)) = (&world.rects[id as usize], self.proxies[id as usize]);
            if !(old.min.cmple(rect.min) & rect.max.cmple(old.max)).all() {
                let padded = self.padded(rect);
                self.proxies[id as usize].1 = padded;
                // SAFETY: the proxy is live, and the new box is not inside the old one.
                unsafe { b2DynamicTree_EnlargeProxy(&mut self.tree, proxy, aabb(&padded)) };
                self.cache.mark(id);
            }
        }
        for &id in &world.respawned {
            // SAFETY: the proxy is live, and is replaced at once.
            unsafe { b2DynamicTree_DestroyProxy(&mut self.tree, self.proxies[id as usize].0) };
            self.proxies[id as usize] = self.create(id, &world.rects[id as usize]);
            self.cache.mark(id);
        }
        // SAFETY: the tree is live.
        unsafe { b2DynamicTree_Rebuild(&mut self.tree, false) };

        let cache = &mut self.cache;
        cache.drop_changed();
        for i in 0..cache.changed.len() {
            let a = cache.changed[i];
            query(&self.tree, &self.proxies[a as usize].1, |b| {
                if a < b || !cache.is_changed(b) {
                    cache.pairs.push((a, b));
                }
            });
        }
        cache.report(digest, |a, b| world.rects[a].touches(&world.rects[b]));
    }

    fn query(&mut self, _: &[Rect], probes: &[Rect], digest: &mut Digest) {
        for (i, probe) in probes.iter().enumerate() {
            query(&self.tree, probe, |id| digest.pair(i as u32, id));
        }
    }

    fn cast(&mut self, rects: &[Rect], rays: &[Ray], digest: &mut Digest) {
        for ray in rays {
            let mut nearest = None::<f32>;
            cast(&self.tree, ray, |id| match ray.hit(&rects[id as usize]) {
                Some(distance) if nearest.is_none_or(|nearest| distance < nearest) => {
                    nearest = Some(distance);
                    distance / RAY_LENGTH
                }
                _ => -1.0,
            });
            digest.hit(nearest);
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the tree is live, and is not used again.
        unsafe { b2DynamicTree_Destroy(&mut self.tree) };
    }
}
