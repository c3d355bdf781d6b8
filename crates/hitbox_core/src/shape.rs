//! Convex shapes, and the things that are made of many.

pub mod composite;
pub mod hull;
mod placed;
pub mod polygon;
mod polytope;
pub mod tessellate;

use std::{borrow::Cow, sync::Arc};

use glam::{Vec2, Vec3};

use crate::Bounds;
use composite::{Instance, Leaf};

pub use placed::{Placed, centered_slack, flush_beyond, padded};
pub use polytope::Polytope;

/// What a shape is within its bounds, if it is not an upright box.
///
/// `Segment`, `Facet`, `Face` and `Ramp` are pieces of something larger. Their corners are from the entity's position, so
/// that neighbours share them to the bit.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// A circle or a sphere.
    Round {
        /// Its radius.
        radius: f32,
    },
    /// A capsule at any angle.
    Capsule {
        /// The radius of its caps.
        radius: f32,
        /// From the centre to that of a cap.
        half: Vec3,
    },
    /// A box at any angle, by the ways from its centre to three faces.
    Turned([Vec3; 3]),
    /// In 2D, by the ways from the centre to its corners.
    Triangle([Vec2; 3]),
    /// A convex hull.
    Hull(Arc<Polytope>),
    /// It is not convex, so only its leaves are asked about. Whole, it counts as its bounds.
    Composite(Arc<Instance>),
    /// An edge of a polyline.
    Segment([Vec2; 2]),
    /// A triangle of a polygon.
    Facet([Vec2; 3]),
    /// A triangle of a mesh.
    Face([Vec3; 3]),
    /// A tile with one slanted edge, between the last two corners. In 3D it runs along z.
    Ramp([Vec2; 4]),
}

/// A shape in the world.
#[derive(Clone, Debug)]
pub struct Shape<'a> {
    /// The upright box around it.
    pub bounds: Bounds,
    /// With none, it is its bounds.
    pub outline: Option<Cow<'a, Outline>>,
}

impl From<Bounds> for Shape<'_> {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, outline: None }
    }
}

/// A body, or one leaf of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyId {
    /// The body's number.
    pub slot: u32,
    /// The leaf's, or [`WHOLE`](Self::WHOLE).
    pub leaf: Leaf,
}

impl BodyId {
    /// In place of a leaf.
    pub const WHOLE: Leaf = Leaf::MAX;

    /// Whether it names one leaf.
    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.leaf != Self::WHOLE
    }
}

impl From<u32> for BodyId {
    #[inline(always)]
    fn from(slot: u32) -> Self {
        Self { slot, leaf: Self::WHOLE }
    }
}
