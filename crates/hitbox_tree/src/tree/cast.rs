//! Searches that go by distance: along a ray, along a moving box's path, or out from a point.
//!
//! Each node's lanes are visited nearest first, and the caller can shorten the search as it finds
//! things, so finding the nearest object reads little more than one path down the tree.

use std::ops::ControlFlow;

use glam::Vec3;
use wide::f32x8;

use super::{
    ROOT, Tree,
    node::{Node, least},
};
use crate::{Bounds, Pose, Shape, Vector};

/// Shrinks a distance by more than the rounding in it, so that a graze is never lost.
const ROUND_DOWN: f32 = 1.0 - 4.0 * f32::EPSILON;

/// A search for [`Tree::cast`].
///
/// Distances along a direction are in multiples of its length: world units if it is a unit
/// vector, and fractions of a move if it is the move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    from: Bounds,
    /// With none, the search spreads in all directions.
    direction: Option<Vec3>,
    limit: f32,
    mask: Option<u32>,
}

impl Cast {
    /// A ray without end. In 2D it meets boxes at any z.
    #[inline]
    pub fn ray<V: Vector>(origin: V, direction: V) -> Self {
        Self::bounds(Bounds::from_corners(origin, origin), direction)
    }

    /// A box that moves without end.
    #[inline]
    pub fn bounds(from: Bounds, direction: impl Vector) -> Self {
        Self { from, direction: Some(direction.to_3d()), limit: f32::MAX, mask: None }
    }

    /// The bounds of a shape that moves without end and does not turn.
    pub fn shape(shape: &impl Shape, pose: Pose, direction: impl Vector) -> Self {
        Self::bounds(shape.bounds_at(pose), direction)
    }

    /// A search outwards from a point, by straight-line distance.
    pub fn around<V: Vector>(point: V) -> Self {
        Self { direction: None, ..Self::ray(point, point) }
    }

    /// Ends the search at this distance, which is included.
    #[inline]
    #[must_use]
    pub fn within(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    /// Leaves out the objects that are on none of the layers in `mask`.
    #[inline]
    #[must_use]
    pub fn on_layers(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }
}

/// How a cast goes on after a candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Next {
    /// As before.
    Continue,
    /// Only up to this distance, which is included.
    Within(f32),
    /// Not at all.
    Stop,
}

impl Tree {
    /// Calls `found` with the id of each object whose bounds the cast touches, and the distance at
    /// which it does, rounded down by a few ulps. That is zero if it starts inside.
    ///
    /// Nearer branches come first, so returning [`Next::Within`] prunes most of the tree, but the
    /// order is not strict. A cast that is not finite finds nothing. It allocates nothing.
    #[inline]
    pub fn cast(&self, cast: &Cast, mut found: impl FnMut(u32, f32) -> Next) {
        self.trace(cast, |_| {}, &mut found);
    }

    /// The object that `hit` puts nearest, with its distance. `hit` gets what [`cast`](Self::cast)
    /// would, and returns the distance to the true shape, or `None` for a miss.
    #[inline]
    pub fn nearest(
        &self,
        cast: &Cast,
        mut hit: impl FnMut(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let (mut nearest, mut limit) = (None, cast.limit);
        self.cast(cast, |id, distance| {
            if let Some(distance) = hit(id, distance).filter(|&distance| distance <= limit) {
                (nearest, limit) = (Some((id, distance)), distance);
            }
            Next::Within(limit)
        });
        nearest
    }

    /// Like [`cast`](Self::cast), and calls `entered` with the box of each node below the root
    /// that the search reads. This is for showing or counting the work.
    #[inline]
    pub fn trace(
        &self,
        cast: &Cast,
        entered: impl FnMut(Bounds),
        found: impl FnMut(u32, f32) -> Next,
    ) {
        if !cast.from.is_finite() || !cast.direction.is_none_or(Vec3::is_finite) {
            return;
        }
        let mut search = Search {
            tree: self,
            limit: cast.limit.clamp(f32::MIN, f32::MAX),
            mask: cast.mask,
            entered,
            found,
        };
        let root = self.node(ROOT);
        let _ = match cast.direction {
            Some(direction) => {
                let inverse = direction.recip().clamp(Vec3::MIN, Vec3::MAX);
                search.visit(root, &|node| entry_distances(node, &cast.from, direction, inverse))
            }
            None => search.visit(root, &|node| (gaps(node, &cast.from), u8::MAX)),
        };
    }
}

struct Search<'a, E, F> {
    tree: &'a Tree,
    limit: f32,
    mask: Option<u32>,
    entered: E,
    found: F,
}

impl<E: FnMut(Bounds), F: FnMut(u32, f32) -> Next> Search<'_, E, F> {
    /// `measure` gives each lane's distance, and the lanes that are reached at all.
    fn visit(&mut self, node: &Node, measure: &impl Fn(&Node) -> (f32x8, u8)) -> ControlFlow<()> {
        let (distances, reached) = measure(node);
        let mut waiting = reached & node.used() & node.on_layers(self.mask);
        loop {
            waiting &= distances.simd_le(f32x8::splat(self.limit)).to_bitmask() as u8;
            if waiting == 0 {
                return ControlFlow::Continue(());
            }
            let lane = least(distances, waiting);
            waiting &= !(1 << lane);
            if node.holds_object(lane) {
                match (self.found)(node.children[lane], distances.as_array()[lane]) {
                    Next::Continue => {}
                    Next::Within(limit) => self.limit = self.limit.min(limit),
                    Next::Stop => return ControlFlow::Break(()),
                }
            } else {
                (self.entered)(node.bounds(lane));
                self.visit(self.tree.node(node.children[lane]), measure)?;
            }
        }
    }
}

/// The slab test: a moving box touches a lane from its last entry on any axis to its first exit.
#[inline(always)]
fn entry_distances(node: &Node, from: &Bounds, direction: Vec3, inverse: Vec3) -> (f32x8, u8) {
    let (mut entry, mut exit) = (f32x8::ZERO, f32x8::splat(f32::INFINITY));
    let mut missed = f32x8::ZERO;
    for (axis, slabs) in node.axes.iter().enumerate() {
        let ahead = slabs.min - f32x8::splat(from.max[axis]);
        let behind = slabs.max - f32x8::splat(from.min[axis]);
        if direction[axis] == 0.0 {
            missed |= ahead.simd_gt(f32x8::ZERO) | behind.simd_lt(f32x8::ZERO);
        } else {
            let (a, b) = (ahead * inverse[axis], behind * inverse[axis]);
            entry = entry.fast_max(a.fast_min(b));
            exit = exit.fast_min(a.fast_max(b));
        }
    }
    entry *= ROUND_DOWN;
    (entry, !(missed | entry.simd_gt(exit)).to_bitmask() as u8)
}

/// The straight-line distance from `from` to each lane.
#[inline(always)]
fn gaps(node: &Node, from: &Bounds) -> f32x8 {
    let gap = |axis: usize| {
        let ahead = node.axes[axis].min - f32x8::splat(from.max[axis]);
        let behind = f32x8::splat(from.min[axis]) - node.axes[axis].max;
        ahead.fast_max(behind).fast_max(f32x8::ZERO)
    };
    let (x, y, z) = (gap(0), gap(1), gap(2));
    // Capped, so that a square that overflows gives too short a distance and not too long a one.
    (x * x + y * y + z * z).fast_min(f32x8::splat(f32::MAX)).sqrt() * ROUND_DOWN
}
