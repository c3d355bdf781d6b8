//! What each tree has to do, and the parts that they share.

use super::scene::{Ray, Rect, Scene, World};

pub trait Library {
    const NAME: &'static str;

    /// A way to use the library.
    type Setup: Copy;

    /// The ways that its documentation offers for such a scene. The fastest is reported.
    fn setups(scene: Scene) -> Vec<Self::Setup>;

    fn build(setup: Self::Setup, rects: &[Rect]) -> Self;

    /// Follows the world's changes and reports every pair that touches.
    fn tick(&mut self, world: &World, digest: &mut Digest);

    /// Reports the boxes that touch each probe.
    fn query(&mut self, rects: &[Rect], probes: &[Rect], digest: &mut Digest);

    /// Reports the distance to the nearest box on each ray.
    fn cast(&mut self, rects: &[Rect], rays: &[Ray], digest: &mut Digest);
}

/// A summary of one tick's answers that does not depend on their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest {
    count: u64,
    hash: u64,
    distance: f64,
}

impl Digest {
    pub fn pair(&mut self, a: u32, b: u32) {
        let mix = |id: u32| (u64::from(id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        self.count += 1;
        self.hash = self.hash.wrapping_add(mix(a).wrapping_mul(mix(b)));
    }

    pub fn hit(&mut self, distance: Option<f32>) {
        self.count += u64::from(distance.is_some());
        self.distance += f64::from(distance.unwrap_or(0.0));
    }

    /// Distances may differ by rounding.
    pub fn matches(&self, other: &Self) -> bool {
        (self.count, self.hash) == (other.count, other.hash)
            && (self.distance - other.distance).abs() <= 1e-5 * self.distance
    }
}

/// The pairs of the last tick, for the set-ups that search only around what changed.
pub struct PairCache {
    pub pairs: Vec<(u32, u32)>,
    pub changed: Vec<u32>,
    is_changed: Vec<bool>,
}

impl PairCache {
    /// A cache in which every box has changed.
    pub fn new(n: usize) -> Self {
        Self { pairs: Vec::new(), changed: (0..n as u32).collect(), is_changed: vec![true; n] }
    }

    pub fn mark(&mut self, id: u32) {
        if !std::mem::replace(&mut self.is_changed[id as usize], true) {
            self.changed.push(id);
        }
    }

    pub fn is_changed(&self, id: u32) -> bool {
        self.is_changed[id as usize]
    }

    /// Drops the pairs that the search is about to find again, if they still hold.
    pub fn drop_changed(&mut self) {
        self.pairs.retain(|&(a, b)| !(self.is_changed[a as usize] | self.is_changed[b as usize]));
    }

    /// Reports the pairs that pass `touch`, and ends the tick.
    pub fn report(&mut self, digest: &mut Digest, touch: impl Fn(usize, usize) -> bool) {
        for &(a, b) in &self.pairs {
            if touch(a as usize, b as usize) {
                digest.pair(a, b);
            }
        }
        for id in self.changed.drain(..) {
            self.is_changed[id as usize] = false;
        }
    }
}
