//! The objects at a box, a shape or a point.

use smallvec::SmallVec;

use super::{
    ROOT, Tree,
    node::{WIDTH, lanes},
};
use crate::{Bounds, Pose, Shape, Vector};

/// Room for seven waiting nodes on each of nine levels: a tree of a hundred million objects.
const WAITING: usize = 64;

impl Tree {
    /// The ids of the objects whose bounds [touch](Bounds::touches) `bounds`, in no set order.
    #[inline]
    pub fn query(&self, bounds: Bounds) -> Candidates<'_> {
        let mut waiting = SmallVec::new();
        waiting.push(ROOT);
        let flat = bounds.is_rectangle();
        Candidates { tree: self, bounds, flat, mask: None, ids: &[0; WIDTH], found: 0, waiting }
    }

    /// The ids of the objects whose bounds contain `point`, if only on their surface.
    pub fn query_point(&self, point: impl Vector) -> Candidates<'_> {
        self.query(Bounds::from_corners(point, point))
    }

    /// The ids of the objects whose bounds touch those of a shape.
    pub fn query_shape(&self, shape: &impl Shape, pose: Pose) -> Candidates<'_> {
        self.query(shape.bounds_at(pose))
    }
}

/// An iterator over the ids that a query finds. It searches as it is advanced.
#[derive(Clone, Debug)]
#[must_use = "iterate to find the objects"]
pub struct Candidates<'a> {
    tree: &'a Tree,
    bounds: Bounds,
    /// Whether z can be skipped.
    flat: bool,
    mask: Option<u32>,
    /// The children of the latest node, and the lanes of those still to be returned.
    ids: &'a [u32; WIDTH],
    found: u8,
    waiting: SmallVec<[u32; WAITING]>,
}

impl Candidates<'_> {
    /// Leaves out the objects that are on none of the layers in `mask`.
    #[inline]
    pub fn on_layers(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }
}

impl Iterator for Candidates<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.found == 0 {
            let node = self.tree.node(self.waiting.pop()?);
            let near = if self.flat {
                node.touching::<2>(&self.bounds)
            } else {
                node.touching::<3>(&self.bounds)
            };
            let hits = near & node.on_layers(self.mask);
            for lane in lanes(hits & node.branches) {
                self.waiting.push(node.children[lane]);
            }
            (self.ids, self.found) = (&node.children, hits & node.objects);
        }
        let lane = self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(self.ids[lane])
    }
}
