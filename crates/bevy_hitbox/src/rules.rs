//! How two bodies relate: they ignore each other, report, or block.
//!
//! Nothing else decides anything by layers, one-ways, owners or `Ignores`. The step, the queries and `explain`
//! all ask here. Trees know layers too, and the store knows some kinds of role, but only to skip work.

mod faces;
mod seams;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use hitbox_core::{
    bounds::face, mover::feet, pair::Resting, shape::Outline, side::LEAST_LEAN,
    tolerance::NEARLY_SQUARE, up::Up,
};
use hitbox_tree::Layers;

use crate::{
    Side,
    store::{Body, Role},
};

pub(crate) use faces::{blocking_sides, faces_as_found, faces_towards};
pub(crate) use seams::Arrival;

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
    /// This entity's `Ignores` has the other, or its owner.
    Listed(Entity),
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
    let lets_in = |solid: Body, body: Body| {
        is_one_way(solid) && !faces::hold(faces_towards(body, solid), body, solid)
    };
    if relation == Relation::Block
        && (is_one_way(a) || is_one_way(b))
        && let Some(one_way) = either_way(b, a, lets_in)
    {
        return Relation::Report(Reported::WrongSide(one_way));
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

/// Whether a dynamic solid blocks each other such one whose [layers](layers_blocking) meet its own.
#[inline]
pub(crate) fn blocks_by_layers_alone(body: Body) -> bool {
    body.is_whole() && body.ignored().is_empty()
}

/// Whether each two of some dynamic solids are sure to block each other. It only saves asking about every pair.
pub(crate) fn all_block<'a>(bodies: impl Iterator<Item = Body<'a>>) -> bool {
    let (mut kinds, mut latest) = (ArrayVec::<Layers, 8>::new(), None);
    for body in bodies {
        let layers = layers_blocking(body);
        let is_new = latest.replace(layers) != Some(layers) && !kinds.contains(&layers);
        if is_new && kinds.try_push(layers).is_err() || !blocks_by_layers_alone(body) {
            return false;
        }
    }
    kinds.iter().all(|a| kinds.iter().all(|b| a.meets(*b)))
}

/// Whether a solid turns a body's path, from some side at least: it blocks the body, or that bounces off it.
#[inline(always)]
pub(crate) fn stops(body: Body, solid: Body) -> bool {
    match relation_by_role(body, solid) {
        Relation::Block => true,
        Relation::Report(_) => {
            body.role().bounces && solid.is_immovable() && let_through(body, solid).is_none()
        }
        Relation::Ignore(_) => false,
    }
}

/// Whether a solid that a shot with `HitsLeft` has met is a wall to it. `normal` is the solid's, if a path met it.
pub(crate) fn stops_shot(shot: Body, solid: Body, normal: Option<Vec3>) -> bool {
    let blocks = |side: Side| {
        let is_sheet =
            matches!(solid.outline().as_deref(), Some(Outline::Segment(_) | Outline::Face(_)));
        let least = if is_sheet { 0.0 } else { LEAST_LEAN as f32 };
        normal.is_some_and(|normal| normal.dot(solid.direction_of(side)) > least)
    };
    solid.is_immovable()
        && let_through(shot, solid).is_none()
        && solid.role().one_way.is_none_or(blocks)
}

#[inline(always)]
fn ignored(a: Body, b: Body) -> Option<Ignored> {
    let (own, others) = (a.role(), b.role());
    if own.owner == others.owner {
        return Some(Ignored::SameOwner(own.owner));
    }
    let is_terrain = |body: Body| body.is_static() || body.role().is_in_grid;
    if a.is_immovable() && b.is_immovable() || is_terrain(a) && is_terrain(b) {
        return Some(Ignored::BothImmovable);
    }
    for (own, others) in [(own, others), (others, own)] {
        let (filters, memberships) = (own.layers.filters, others.layers.memberships);
        if filters & memberships == 0 {
            return Some(Ignored::Layers { entity: own.entity, filters, memberships });
        }
    }
    ignoring(a, b).map(Ignored::Listed)
}

/// The entity of a body whose `Ignores` has the other.
#[inline(always)]
pub(crate) fn ignoring(a: Body, b: Body) -> Option<Entity> {
    either_way(a, b, |body, other| {
        let is_listed = |entity| body.ignored().binary_search(&entity).is_ok();
        !body.ignored().is_empty() && (is_listed(other.entity()) || is_listed(other.role().owner))
    })
}

#[inline(always)]
fn reported(a: Body, b: Body) -> Option<Reported> {
    match either_way(a, b, |body, _| body.role().solid.is_none()) {
        Some(entity) => Some(Reported::NotSolid(entity)),
        None => let_through(a, b),
    }
}

/// Why one of two bodies lets the other through, solid or not.
#[inline(always)]
fn let_through(a: Body, b: Body) -> Option<Reported> {
    let is_not_blocked = |body: Body, solid: Body| {
        !body.is_immovable() && body.role().layers.blocked_by & solid.role().layers.memberships == 0
    };
    if let Some(entity) = either_way(a, b, is_not_blocked) {
        return Some(Reported::NotBlockedBy(entity));
    }
    either_way(a, b, |body, solid| is_one_way(solid) && drops_through(body, solid))
        .map(Reported::DropsThrough)
}

/// A compound meets a one-way with its feet alone, so that it never hangs on one by an arm.
fn drops_through(body: Body, one_way: Body) -> bool {
    let is_inner = |side: Side| {
        let direction = one_way.direction_of(side);
        if let Some(side) = Side::along(direction.into()) {
            return body.role().inner_sides >> side.opposite() as u8 & 1 != 0;
        }
        let (up, rounding) = (Up::new(direction), body.placed().rounding().length());
        let height = |part: Body| feet(&part.placed(), part.stored_outline(), &up);
        let is_lower = |part: Body| height(part) < height(body) - f64::from(rounding);
        body.is_dynamic() && !body.is_whole() && body.first().parts().any(is_lower)
    };
    body.role().drops_through
        || body.is_dropping_past(one_way)
        || one_way.role().one_way.is_some_and(is_inner)
}

/// The entity of the first of two bodies of which something holds, with the other as the second argument.
#[inline(always)]
fn either_way(a: Body, b: Body, holds: impl Fn(Body, Body) -> bool) -> Option<Entity> {
    if holds(a, b) {
        Some(a.entity())
    } else if holds(b, a) {
        Some(b.entity())
    } else {
        None
    }
}

#[inline(always)]
fn is_one_way(body: Body) -> bool {
    body.role().one_way.is_some()
}

/// Whether a body that has just met another, which it would leave along `normal`, has come by a side that the
/// other reports. `travel` is its move as the other sees it, if that is known.
pub(crate) fn may_enter(body: Body, other: Body, normal: Vec3, travel: Option<Vec3>) -> bool {
    other.role().trigger_side.is_none_or(|side| {
        let direction = other.direction_of(side);
        let rounding = (body.placed().rounding() + other.placed().rounding()).dot(direction.abs());
        // A face that lies along a slanted direction leans either way by rounding.
        let least =
            if Side::along(direction.into()).is_some() { 0.0 } else { NEARLY_SQUARE as f32 };
        normal.dot(direction) > least
            && travel.is_none_or(|travel| travel.dot(direction) < -rounding)
    })
}

/// Whether a body with `DropThrough` stands on a one-way that could sink from under it.
pub(crate) fn drops_from_lift(body: Body, ground: Body) -> bool {
    body.role().drops_through && ground.parts().any(is_one_way) && !ground.is_static()
}

/// Whether two bodies that do not ignore each other are in contact.
#[inline(always)]
pub(crate) fn in_contact(a: Body, b: Body, blocks: bool) -> bool {
    if !blocks {
        return overlap(a, b);
    }
    let [body, solid] = a.in_order(b);
    body.with_pair(solid, |pair| pair.touch(resting(body, solid))).is_some()
}

/// Whether two bodies share more than their surfaces. A seam is no surface.
#[inline(always)]
pub(crate) fn overlap(a: Body, b: Body) -> bool {
    let is_in_seam = |thin: Body, other: Body| {
        !thin.has_leaves() && !thin.has_outline() && other.has_in_seam(thin.bounds())
    };
    a.overlaps(b) || is_in_seam(a, b) || is_in_seam(b, a)
}

/// What counts as a contact between a dynamic solid and a solid that blocks it.
#[inline(always)]
pub(crate) fn resting(body: Body, solid: Body) -> Resting {
    Resting {
        sides: blocking_sides(solid),
        solids_slack: solid.is_dynamic().then(|| solid.placed().slack()),
        only_sideways: separate_sideways(body, solid),
    }
}

/// Whether two dynamic solids are separated only along x.
#[inline]
pub(crate) fn separate_sideways(a: Body, b: Body) -> bool {
    a.role().pushes_sideways && b.role().pushes_sideways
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
pub(crate) fn is_on_layers(role: &Role, mask: u32) -> bool {
    role.layers.memberships & mask != 0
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

/// Whether a solid would stop any part of a hitbox that moved into it from where it is. A whole composite
/// does if any leaf may.
pub(crate) fn would_block(first: Body, solid: Body) -> bool {
    let is_composite = solid.has_leaves() && !solid.id().is_leaf();
    let holds = |part| {
        is_composite || !is_one_way(solid) || faces::hold(faces_as_found(solid), part, solid)
    };
    first.parts().any(|part| can_block(part, solid) && holds(part))
}

/// Whether one body hides the faces of another that it abuts.
pub(crate) fn can_cover(cover: Body, body: Body) -> bool {
    let (own, others) = (cover.role(), body.role());
    let are_solid = own.solid.is_some() && others.solid.is_some() && own.one_way.is_none();
    are_solid || cover.unit() == body.unit()
}

/// Whether any part of a body is blocked by what it stood on.
pub(crate) fn can_ride(body: Body, ground: Body) -> bool {
    body.parts().any(|foot| ground.parts().any(|top| can_block(foot, top)))
}

/// Whether a body is an entity's own, or is owned by it.
pub(crate) fn belongs_to(role: &Role, entity: Entity) -> bool {
    role.entity == entity || role.owner == entity
}
