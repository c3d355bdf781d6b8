//! What the chain of a hitbox's ancestors adds up to. `GlobalTransform` may be stale.

use bevy::{math::Affine3A, prelude::*};
use smallvec::SmallVec;

use crate::{HitboxOwner, JoinGrids, Solid, Teleport};

/// A longer chain of parents is taken for a loop, and the hitboxes below it are left out.
pub(crate) const DEEPEST: usize = 4096;

/// What one ancestor adds to a chain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Link {
    pub(crate) parent: Option<Entity>,
    pub(crate) transform: Transform,
    pub(crate) owns: bool,
    pub(crate) joins_grids: bool,
    pub(crate) teleports: bool,
}

impl Link {
    /// Reads through the world, because a query would hide a disabled ancestor. An entity that is
    /// gone adds nothing.
    pub(crate) fn read(entity: Entity, world: &World) -> Self {
        let Ok(entity) = world.get_entity(entity) else { return Self::default() };
        Self {
            parent: entity.get().map(ChildOf::parent),
            transform: entity.get().copied().unwrap_or_default(),
            owns: entity.contains::<Solid>() || entity.contains::<HitboxOwner>(),
            joins_grids: entity.contains::<JoinGrids>(),
            teleports: entity.contains::<Teleport>(),
        }
    }
}

/// What a parent and its ancestors mean for the hitboxes just below it.
#[derive(Clone, Debug)]
pub(crate) struct ParentChain {
    to_world: Affine3A,
    /// The same with z left out of every link's translation and scale, for rectangles.
    to_plane: Affine3A,
    pub(crate) scale: Vec3,
    /// The sum of the sizes of the translations in the chain.
    pub(crate) coarseness: Vec3,
    pub(crate) depth: usize,
    pub(crate) owner: Option<Entity>,
    /// Whether that has `JoinGrids`.
    pub(crate) joins_grids: bool,
    pub(crate) teleports: bool,
}

impl ParentChain {
    /// That of an entity with no parent.
    pub(crate) const EMPTY: Self = Self {
        to_world: Affine3A::IDENTITY,
        to_plane: Affine3A::IDENTITY,
        scale: Vec3::ONE,
        coarseness: Vec3::ZERO,
        depth: 0,
        owner: None,
        joins_grids: false,
        teleports: false,
    };

    /// That of a loop. Nothing below it is finite.
    pub(crate) const ENDLESS: Self = Self {
        to_world: Affine3A::NAN,
        to_plane: Affine3A::NAN,
        scale: Vec3::NAN,
        depth: DEEPEST + 1,
        ..Self::EMPTY
    };

    /// The chain that ends with `parent`, as it is now.
    pub(crate) fn read(parent: Entity, world: &World) -> Self {
        let link = |entity| (entity, Link::read(entity, world));
        let links = std::iter::successors(Some(link(parent)), |(_, it)| it.parent.map(link));
        let links = SmallVec::<[_; 8]>::from_iter(links.take(DEEPEST + 1));
        links.iter().rev().fold(Self::EMPTY, |chain, (entity, link)| chain.then(*entity, link))
    }

    /// This chain with one more entity at its lower end.
    pub(crate) fn then(&self, entity: Entity, link: &Link) -> Self {
        if self.depth >= DEEPEST {
            return Self::ENDLESS;
        }
        let Transform { translation, scale, .. } = link.transform;
        let flat = link.transform.with_translation(translation.with_z(0.0));
        Self {
            to_world: self.to_world * link.transform.compute_affine(),
            to_plane: self.to_plane * flat.with_scale(scale.with_z(1.0)).compute_affine(),
            scale: self.scale * scale,
            coarseness: self.coarseness + translation.abs(),
            depth: self.depth + 1,
            owner: if link.owns { Some(entity) } else { self.owner },
            joins_grids: if link.owns { link.joins_grids } else { self.joins_grids },
            teleports: self.teleports || link.teleports,
        }
    }

    /// The parent's position in the world.
    pub(crate) fn origin(&self) -> Vec3 {
        self.to_world.translation.into()
    }

    /// The map from the parent's space to the world. For a rectangle it keeps z at zero.
    #[inline]
    pub(crate) fn to_world(&self, is_rectangle: bool) -> Affine3A {
        if !is_rectangle {
            return self.to_world;
        }
        let Affine3A { matrix3, translation } = self.to_plane;
        let [x, y, translation] =
            [matrix3.x_axis, matrix3.y_axis, translation].map(|column| column.with_z(0.0));
        Affine3A::from_cols(x, y, Vec3A::Z, translation)
    }
}
