//! How two bodies relate: they ignore each other, report, or block.
//!
//! Nothing else decides anything by layers, one-ways or owners. The step, the queries and `explain`
//! all ask here. Trees know layers too, and the store knows some kinds of role, but only to skip work.

use bevy::prelude::*;
use hitbox_tree::Layers;

use crate::{
    Bounds, Side,
    geometry::{depths, face, nearest_side, nearest_side_in_x, placed::Placed, side::Sides},
    store::Body,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    /// They are never in contact.
    Ignore(Ignored),
    /// They are in contact while their shapes overlap.
    Report(Reported),
    /// They are in contact while their boxes overlap or are flush, and are kept apart.
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ignored {
    SameOwner(Entity),
    BothImmovable,
    /// The filters of `entity` leave out all the other's memberships.
    Layers {
        entity: Entity,
        filters: u32,
        memberships: u32,
    },
}

/// Each names the entity that is the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reported {
    NotSolid(Entity),
    NotBlockedBy(Entity),
    DropsThrough(Entity),
    WrongSide(Entity),
}

/// How two bodies relate where they are now.
#[inline(always)]
pub(crate) fn relation(a: Body, b: Body) -> Relation {
    let relation = relation_by_role(a, b);
    if relation == Relation::Block {
        for (body, solid) in [(a, b), (b, a)] {
            if is_one_way(solid)
                && !Faces::towards(body, solid).hold(&body.placed(), &solid.bounds())
            {
                return Relation::Report(Reported::WrongSide(solid.entity()));
            }
        }
    }
    relation
}

/// How two bodies related in the last step, given whether their contact `blocks`. One-ways need
/// the history, which that step overwrote.
pub(crate) fn relation_as_recorded(a: Body, b: Body, blocks: bool) -> Relation {
    match (relation_by_role(a, b), [a, b].into_iter().find(|&body| is_one_way(body))) {
        (Relation::Block, Some(one_way)) if !blocks => {
            Relation::Report(Reported::WrongSide(one_way.entity()))
        }
        (relation, _) => relation,
    }
}

/// How two bodies relate wherever they are. A one-way blocks if it does so from some side.
#[inline(always)]
pub(crate) fn relation_by_role(a: Body, b: Body) -> Relation {
    if let Some(why) = ignored(a, b) {
        return Relation::Ignore(why);
    }
    reported(a, b).map_or(Relation::Block, Relation::Report)
}

/// Whether two bodies are solid to each other, from some side at least.
#[inline(always)]
pub(crate) fn can_block(a: Body, b: Body) -> bool {
    relation_by_role(a, b) == Relation::Block
}

#[inline(always)]
fn ignored(a: Body, b: Body) -> Option<Ignored> {
    let (own, others) = (a.role(), b.role());
    if own.owner == others.owner {
        return Some(Ignored::SameOwner(own.owner));
    }
    if a.is_immovable() && b.is_immovable() || own.is_level() && others.is_level() {
        return Some(Ignored::BothImmovable);
    }
    for (own, others) in [(own, others), (others, own)] {
        let (filters, memberships) = (own.layers.filters, others.layers.memberships);
        if filters & memberships == 0 {
            return Some(Ignored::Layers { entity: own.entity, filters, memberships });
        }
    }
    None
}

#[inline(always)]
fn reported(a: Body, b: Body) -> Option<Reported> {
    for body in [a, b] {
        if body.role().solid.is_none() {
            return Some(Reported::NotSolid(body.entity()));
        }
    }
    for (body, solid) in [(a, b), (b, a)] {
        if body.is_dynamic() && body.role().layers.blocked_by & solid.role().layers.memberships == 0
        {
            return Some(Reported::NotBlockedBy(body.entity()));
        }
    }
    for (body, solid) in [(a, b), (b, a)] {
        // A compound meets a one-way with its feet alone, so that it never hangs on one by an arm.
        if let Some(side) = solid.role().one_way
            && (body.role().drops_through
                || body.is_dropping_past(solid)
                || body.role().inner_sides >> side.opposite() as u8 & 1 != 0)
        {
            return Some(Reported::DropsThrough(body.entity()));
        }
    }
    None
}

#[inline(always)]
fn is_one_way(body: Body) -> bool {
    body.role().one_way.is_some()
}

/// The faces of a solid that block a body: all, the one of a one-way, or those of a dynamic solid that
/// cannot give way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faces {
    sides: Sides,
    /// Whether the body came from outside those, so that it is held even while it is inside.
    came_from_outside: bool,
}

impl Faces {
    /// Some that block a body wherever it is.
    #[inline]
    pub(crate) fn from_outside(sides: Sides) -> Self {
        Self { sides, came_from_outside: true }
    }

    /// Those that block a body with no past, which is taken to be outside.
    #[inline]
    pub(crate) fn of(solid: Body) -> Self {
        Self::from_outside(solid.role().one_way.map_or(Sides::ALL, Sides::only))
    }

    /// Those that block this body in this step.
    #[inline]
    pub(crate) fn towards(body: Body, solid: Body) -> Self {
        let came_from_outside =
            solid.role().one_way.is_none_or(|side| came_from(side, body, solid));
        Self { came_from_outside, ..Self::of(solid) }
    }

    /// Some that stop a path, and let be a body that has come in by another.
    pub(crate) fn on_path(sides: Sides) -> Self {
        Self { sides, came_from_outside: false }
    }

    /// The only face that blocks, unless all do.
    #[cfg(feature = "gizmos")]
    pub(crate) fn only(self) -> Option<Side> {
        self.sides.iter().next().filter(|_| !self.are_all())
    }

    pub(crate) fn are_all(self) -> bool {
        self.sides == Sides::ALL
    }

    #[inline]
    pub(crate) fn include(self, side: Side) -> bool {
        self.sides.contains(side)
    }

    /// Whether the solid, in these bounds, blocks the body where that is `placed`.
    #[inline]
    pub(crate) fn hold(self, placed: &Placed, solid: &Bounds) -> bool {
        self.came_from_outside || self.sides.iter().any(|side| placed.is_clear_of(solid, side))
    }
}

/// Whether a body with `DropThrough` stands on a one-way that could sink from under it.
pub(crate) fn drops_from_lift(body: Body, ground: Body) -> bool {
    body.role().drops_through && is_one_way(ground) && !ground.is_static()
}

/// Whether a body was on one side of a solid before this step.
fn came_from(side: Side, body: Body, solid: Body) -> bool {
    let (was, mut solid_was) = (body.previous_bounds(), solid.previous_bounds());
    let mut was = Placed { position: Vec3::ZERO, low: was.min, high: was.max, ..body.placed() };
    // Cells have no history, and nor has a solid whose level has jumped.
    if let Some(drift) = body.drift_with(solid).filter(|_| solid.recorded().is_none()) {
        solid_was = Bounds { min: solid_was.min - drift, max: solid_was.max - drift };
        was.coarseness += drift.abs();
    }
    // A path shows where a body came in, so a swept one that came round the edge is not lifted.
    let was_outside = was.is_clear_of(&solid_was, side)
        && (!body.role().swept || was.is_in_line_with(&solid_was, side.axis()));
    // With no history, it may have been moved since it was put there, as by gravity after a spawn.
    let is_mostly_outside = side.is_beyond(was.center()[side.axis()], face(&solid.bounds(), side));
    was_outside || body.recorded().is_none() && is_mostly_outside
}

/// Whether two bodies that do not ignore each other are in contact.
#[inline(always)]
pub(crate) fn in_contact(a: Body, b: Body, blocks: bool) -> bool {
    if !blocks {
        return a.overlaps(b);
    }
    // The rounding that push-out can leave between two solids.
    let slack_of = |body: Body| if body.is_dynamic() { body.placed().slack() } else { Vec3::ZERO };
    let (depths, slack) = (depths(&a.bounds(), &b.bounds()), slack_of(a) + slack_of(b));
    let flush_axes = depths.cmple(slack).bitmask();
    // Brushing the edge of a one-way is no contact, wherever the body came from.
    let is_at_edge = |body: Body, solid: Body| {
        let only = solid.role().one_way.filter(|_| flush_axes != 0);
        only.is_some_and(|side| !body.placed().is_clear_of(&solid.bounds(), side))
    };
    let is_over_area =
        if part_sideways(a, b) { flush_axes <= 1 } else { flush_axes.count_ones() <= 1 };
    depths.cmpge(-slack).all() && is_over_area && !is_at_edge(a, b) && !is_at_edge(b, a)
}

/// Whether two dynamic solids part only along x.
#[inline]
pub(crate) fn part_sideways(a: Body, b: Body) -> bool {
    a.role().pushes_sideways && b.role().pushes_sideways
}

/// The side of the second box by which the first would leave it.
#[inline]
pub(crate) fn way_out([own, others]: &[Bounds; 2], only_sideways: bool) -> Side {
    if only_sideways { nearest_side_in_x(own, others) } else { nearest_side(own, others) }
}

/// Whether a path can go on into, or through, the other body, and so has to be tested against it.
/// What stops a path is reported by the mover.
#[inline]
pub(crate) fn can_cross(a: Body, b: Body) -> bool {
    match relation_by_role(a, b) {
        Relation::Ignore(_) => false,
        Relation::Report(_) => true,
        Relation::Block => a.is_dynamic() && b.is_dynamic() || is_one_way(a) || is_one_way(b),
    }
}

/// Whether each static solid that a body meets stops it, one-ways aside.
pub(crate) fn is_stopped_by_all_walls(body: Body) -> bool {
    let layers = body.role().layers;
    body.is_immovable() || body.is_dynamic() && layers.filters & !layers.blocked_by == 0
}

/// Whether both are static, and `solid` reaches no further towards a side than `wall` does.
pub(crate) fn is_behind(solid: Body, wall: Body, side: Side) -> bool {
    let [own, walls] = [solid, wall].map(|body| face(&body.bounds(), side));
    solid.is_static() && wall.is_static() && !side.is_beyond(own, walls)
}

/// Whether a body is on any of the layers in a mask.
#[inline]
pub(crate) fn is_on_layers(body: Body, mask: u32) -> bool {
    body.role().layers.memberships & mask != 0
}

/// The layers that a body can meet, for a search of a tree.
#[inline]
pub(crate) fn layers_met_by(body: Body) -> u32 {
    body.role().layers.filters
}

/// The layers that a dynamic solid is on, and those that block it, for a tree of such solids.
#[inline]
pub(crate) fn layers_blocking(body: Body) -> Layers {
    let layers = body.role().layers;
    Layers::new(layers.memberships, layers.filters & layers.blocked_by)
}

/// Whether any part of a body is blocked by what it stood on.
pub(crate) fn can_ride(body: Body, ground: Body) -> bool {
    body.parts().any(|foot| can_block(foot, ground))
}

/// Whether a body is an entity's own, or is owned by it.
pub(crate) fn belongs_to(body: Body, entity: Entity) -> bool {
    body.entity() == entity || body.role().owner == entity
}
