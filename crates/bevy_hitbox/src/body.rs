//! The plain data that a step keeps for each box, and the rules for a pair.

use bevy::prelude::*;

use crate::{
    Bounds, CollisionLayers, Part, Side, Solid,
    geometry::{
        convex::{Convex, Outline},
        depth, face,
        impact::Leg,
        nearest_side,
        placed::Placed,
        rank,
    },
    grid::merge::Block,
};

/// A body's position in [`Bodies`](crate::bodies::Bodies), and its id in its tree.
pub(crate) type Slot = u32;

/// A slot that no body has.
pub(crate) const NO_SLOT: Slot = Slot::MAX;

/// Which piece of its entity a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    /// A hitbox, or one part of a compound. The parts form a list, and share a position.
    Part {
        index: u32,
        first: Slot,
        next: Slot,
        /// A bit for each side on which another part reaches further.
        inner: u8,
    },
    /// Some cells of a grid.
    Cells(Block),
}

/// What a hitbox is, apart from where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(crate) owner: Entity,
    pub(crate) parent: Option<Entity>,
    pub(crate) layers: CollisionLayers,
    pub(crate) solid: Option<Solid>,
    /// Only an immovable solid has one.
    pub(crate) one_way: Option<Side>,
    pub(crate) swept: bool,
    pub(crate) drops_through: bool,
    pub(crate) carries: bool,
    pub(crate) pushes_sideways: bool,
}

impl Role {
    /// Whether a step needs to know where it was after the last one.
    pub(crate) fn has_history(&self) -> bool {
        match self.solid {
            None => self.swept,
            Some(Solid::Static) => self.one_way.is_some(),
            Some(Solid::Kinematic | Solid::Dynamic) => true,
        }
    }
}

/// Why two bodies do not pair.
pub(crate) enum Refusal {
    SameOwner,
    BothImmovable,
    Layers,
}

/// One box. What a plain move writes comes first, in few cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Body {
    pub(crate) shape: Placed,
    /// The position that the game gave it, before this step's push-out.
    pub(crate) intended: Vec3,
    pub(crate) entity: Entity,
    /// Its exact shape, if that is not its bounds.
    pub(crate) outline: Option<Box<Outline>>,
    pub(crate) role: Role,
    pub(crate) piece: Piece,
    /// Its position and bounds after the last step, if it has a history and has not jumped since.
    previous: Option<Box<(Vec3, Bounds)>>,
}

/// What few bodies have is boxed, which keeps the rest small. This reuses the box.
#[inline(always)]
pub(crate) fn set_boxed<T>(place: &mut Option<Box<T>>, value: Option<T>) {
    match (place, value) {
        (Some(old), Some(new)) => **old = new,
        (None, None) => {}
        (old, new) => *old = new.map(Box::new),
    }
}

impl Body {
    pub(crate) fn new(entity: Entity, role: Role, piece: Piece, shape: Placed) -> Self {
        Self { shape, intended: shape.position, entity, outline: None, role, piece, previous: None }
    }

    #[inline]
    pub(crate) fn previous(&self) -> Option<(Vec3, Bounds)> {
        self.previous.as_deref().copied()
    }

    #[inline]
    pub(crate) fn set_previous(&mut self, previous: Option<(Vec3, Bounds)>) {
        set_boxed(&mut self.previous, previous);
    }

    /// Its exact shape in these bounds.
    pub(crate) fn convex(&self, bounds: Bounds, is_flat: bool) -> Convex {
        Convex::new(self.outline.as_deref(), bounds, is_flat)
    }

    /// The part of its entity that is at a point of it.
    #[inline]
    pub(crate) fn part_at(&self, point: Vec3) -> Part {
        match self.piece {
            Piece::Part { index, .. } => Part::of_hitbox(index),
            Piece::Cells(block) => Part::of_grid(block.cell_at(point, &self.bounds()), block.tag),
        }
    }

    /// The bodies of one entity and one group share their contacts. A hitbox is group 0, and a
    /// grid has one for each tag and kind of tile.
    #[inline]
    pub(crate) fn group(&self) -> u32 {
        let Piece::Cells(block) = self.piece else { return 0 };
        let kind =
            1 + u32::from(self.role.solid.is_some()) + u32::from(self.role.one_way.is_some());
        u32::from(block.tag) << 2 | kind
    }

    /// Whether it is the only body of its entity.
    #[inline]
    pub(crate) fn is_whole(&self) -> bool {
        matches!(self.piece, Piece::Part { index: 0, next: NO_SLOT, .. })
    }

    #[inline]
    pub(crate) fn is_in_static_tree(&self) -> bool {
        self.is_static() || matches!(self.piece, Piece::Cells(_))
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    pub(crate) fn intended_bounds(&self) -> Bounds {
        self.shape.at(self.intended).bounds()
    }

    pub(crate) fn previous_bounds(&self) -> Bounds {
        self.previous().map_or_else(|| self.intended_bounds(), |(_, bounds)| bounds)
    }

    /// What its tree holds. A dynamic solid must also find what it is flush with but for rounding.
    #[inline]
    pub(crate) fn tree_bounds(&self) -> Bounds {
        self.tree_bounds_as(&self.shape)
    }

    #[inline(always)]
    pub(crate) fn tree_bounds_as(&self, shape: &Placed) -> Bounds {
        if self.is_dynamic() { shape.bounds().grown(2.0 * shape.slack()) } else { shape.bounds() }
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.role.solid == Some(Solid::Dynamic)
    }

    #[inline]
    pub(crate) fn is_static(&self) -> bool {
        self.role.solid == Some(Solid::Static)
    }

    #[inline]
    pub(crate) fn is_immovable(&self) -> bool {
        matches!(self.role.solid, Some(Solid::Static | Solid::Kinematic))
    }

    /// Where this step's path starts, if it has one.
    pub(crate) fn path_start(&self) -> Option<Vec3> {
        let has_paths =
            self.role.swept && !self.is_static() || self.role.solid == Some(Solid::Kinematic);
        let (start, _) = self.previous().filter(|_| has_paths)?;
        (start != self.shape.position || start != self.intended).then_some(start)
    }

    /// Its straight move in this step. Without a path, it stands still where it is now.
    pub(crate) fn leg(&self) -> Leg {
        Leg::new(
            self.shape.at(self.path_start().unwrap_or(self.shape.position)).bounds(),
            self.bounds(),
        )
    }

    /// Why the two cannot be in contact wherever they are, if they cannot.
    #[inline]
    pub(crate) fn refusal(&self, other: &Self) -> Option<Refusal> {
        if self.role.owner == other.role.owner {
            Some(Refusal::SameOwner)
        } else if self.is_immovable() && other.is_immovable()
            || self.is_in_static_tree() && other.is_in_static_tree()
        {
            Some(Refusal::BothImmovable)
        } else {
            (!self.role.layers.meets(other.role.layers)).then_some(Refusal::Layers)
        }
    }

    #[inline]
    pub(crate) fn pairs_with(&self, other: &Self) -> bool {
        self.refusal(other).is_none()
    }

    pub(crate) fn ignores_layers_of(&self, solid: &Self) -> bool {
        self.is_dynamic() && self.role.layers.blocked_by & solid.role.layers.memberships == 0
    }

    /// A compound meets a one-way with its feet alone, so that it never hangs on one by an arm.
    pub(crate) fn drops_through(&self, solid: &Self) -> bool {
        let is_inner = |side: Side| matches!(self.piece, Piece::Part { inner, .. } if inner >> side as u8 & 1 != 0);
        solid.role.one_way.is_some_and(|side| self.role.drops_through || is_inner(side.opposite()))
    }

    /// Whether both are static, and this reaches no further towards a side than `wall` does.
    pub(crate) fn is_behind(&self, wall: &Self, side: Side) -> bool {
        let [own, walls] = [self, wall].map(|body| face(&body.bounds(), side));
        self.is_static() && wall.is_static() && !side.is_beyond(own, walls)
    }

    /// Whether two dynamic solids part only along x.
    pub(crate) fn parts_sideways_from(&self, other: &Self) -> bool {
        self.role.pushes_sideways && other.role.pushes_sideways
    }

    /// The side of a solid by which this would leave it, with the two in these bounds.
    #[inline]
    pub(crate) fn way_out_of(&self, other: &Self, [own, others]: &[Bounds; 2]) -> Side {
        if self.parts_sideways_from(other) {
            let is_left = depth(own, others, Side::Left) < depth(own, others, Side::Right);
            if is_left { Side::Left } else { Side::Right }
        } else {
            nearest_side(own, others)
        }
    }

    /// Whether two bodies that pair are solid to each other, from some side at least.
    #[inline]
    pub(crate) fn is_solid_to(&self, other: &Self) -> bool {
        let is_stopped = |body: &Self, by: &Self| {
            body.role.solid.is_some() && !body.ignores_layers_of(by) && !body.drops_through(by)
        };
        is_stopped(self, other) && is_stopped(other, self)
    }

    /// Whether `solid` stops this body when it is at `shape`, as far as one-ways go.
    pub(crate) fn is_on_blocking_side(&self, shape: &Placed, solid: &Self) -> bool {
        let Some(side) = solid.role.one_way else { return true };
        let (was, solid_was) = (self.previous_bounds(), solid.previous_bounds());
        let was = Placed { position: Vec3::ZERO, low: was.min, high: was.max, ..*shape };
        // A path shows where a body came in, so a swept one that came round the edge is not lifted.
        shape.is_clear_of(&solid.bounds(), side)
            || was.is_clear_of(&solid_was, side)
                && (!self.role.swept || was.is_in_line_with(&solid_was, side.axis()))
    }

    /// Whether two bodies that pair block each other where they are.
    #[inline]
    pub(crate) fn blocks(&self, other: &Self) -> bool {
        self.is_solid_to(other)
            && self.is_on_blocking_side(&self.shape, other)
            && other.is_on_blocking_side(&other.shape, self)
    }

    /// The lesser body of a pair is the `entity` of its events: the more mobile, and then by place.
    #[inline]
    pub(crate) fn precedence(&self) -> (u8, [i32; 6]) {
        let weight = match self.role.solid {
            Some(Solid::Dynamic) => 0,
            None if !self.is_in_static_tree() => 2,
            Some(Solid::Kinematic) => 4,
            _ => 6,
        };
        (weight + u8::from(!self.role.swept), rank(&self.bounds()))
    }
}
