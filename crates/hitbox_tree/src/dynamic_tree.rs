use std::ops::{Deref, DerefMut};

use glam::Vec3A;

use crate::{Bounds, Pose, Shape, Stretch, Tree, TreeError, tree::split::Split};

/// The room that an object has to move in before the nodes above it must change.
///
/// Padding affects speed only: queries and pairs go by the exact bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Padding {
    /// Half the object's own size on each side, and none while most objects are
    /// [moved at once](DynamicTree::set_many).
    #[default]
    Auto,
    /// This fraction of the object's own size on each side, which suits any unit of length.
    Relative(f32),
    /// This distance on each side.
    Absolute(f32),
}

impl Padding {
    #[inline]
    pub(crate) fn around(self, bounds: &Bounds) -> Bounds {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let margin = match self {
            Self::Auto => (max - min) * 0.5,
            Self::Relative(fraction) => (max - min) * fraction,
            Self::Absolute(distance) => Vec3A::splat(distance),
        };
        // A negative or NaN margin counts as none.
        let margin = Vec3A::select(margin.cmpgt(Vec3A::ZERO), margin, Vec3A::ZERO);
        Bounds {
            min: (min - margin).max(Vec3A::MIN).into(),
            max: (max + margin).min(Vec3A::MAX).into(),
        }
    }
}

/// A tree for objects that move. It dereferences to [`Tree`] for everything but moves.
///
/// Answers are right after every edit. Call [`maintain`](Tree::maintain) once a tick to keep them
/// fast too.
#[derive(Clone, Debug)]
pub struct DynamicTree(Tree);

impl DynamicTree {
    /// An empty tree with the default [`Padding`].
    pub fn new() -> Self {
        Self::with_padding(Padding::default())
    }

    /// An empty tree with this padding.
    pub fn with_padding(padding: Padding) -> Self {
        Self(Tree::new(Split::Median, padding))
    }

    /// The padding that objects get.
    pub fn padding(&self) -> Padding {
        self.0.padding
    }

    /// Changes the padding. An object gets it when it leaves its padded box or is rebuilt.
    pub fn set_padding(&mut self, padding: Padding) {
        (self.0.padding, self.0.is_tight) = (padding, false);
    }

    /// Moves or resizes an object, and returns whether it left its padded box. If it did not, its
    /// own bounds are all that changes.
    ///
    /// # Errors
    /// If the id is unknown or the bounds are not valid.
    #[inline]
    pub fn set_bounds(&mut self, id: u32, bounds: Bounds) -> Result<bool, TreeError> {
        self.0.set_bounds(id, bounds)
    }

    /// Moves or resizes many objects. If that is a third of the tree or more, and the padding is
    /// [`Padding::Auto`], it refits the tree around them, which is quicker than moving each.
    ///
    /// # Errors
    /// The first that [`set_bounds`](Self::set_bounds) would give. A move with an error changes
    /// nothing, and the others are made.
    #[inline]
    pub fn set_many(
        &mut self,
        moves: impl IntoIterator<Item = (u32, Bounds), IntoIter: ExactSizeIterator>,
    ) -> Result<(), TreeError> {
        self.0.set_many(moves.into_iter())
    }

    /// Whether [`set_many`](Self::set_many) would refit the tree for so many moves. It is for
    /// `bevy_hitbox`.
    #[doc(hidden)]
    pub fn prefers_refit(&self, moves: usize) -> bool {
        self.0.prefers_refit(moves)
    }

    /// Refits the tree. `run` must have each stretch gather its bounds, on any threads. It is for
    /// `bevy_hitbox`.
    #[doc(hidden)]
    pub fn refit(&mut self, run: impl FnOnce(&mut (dyn Iterator<Item = Stretch> + Send))) {
        self.0.refit(run);
    }

    /// Like [`set_bounds`](Self::set_bounds), for a shape at a pose.
    ///
    /// # Errors
    /// If the id is unknown or the shape's bounds are not valid.
    pub fn set_shape(
        &mut self,
        id: u32,
        shape: &impl Shape,
        pose: Pose,
    ) -> Result<bool, TreeError> {
        self.set_bounds(id, shape.bounds_at(pose))
    }
}

impl Default for DynamicTree {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for DynamicTree {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.0
    }
}

impl DerefMut for DynamicTree {
    fn deref_mut(&mut self) -> &mut Tree {
        &mut self.0
    }
}
