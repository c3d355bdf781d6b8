//! A body as a step left it, and the geometry of a contact between two such.

use std::borrow::Cow;

use bevy::{ecs::entity::MapEntities, prelude::*};
use hitbox_core::{
    bounds::{depth, intersection, rank, way_out},
    shape::{BodyId, Outline, Shape},
};

use crate::{
    Bounds, Contact, Part, Side,
    store::{Body, Label, Precedence},
};

/// All that a contact's geometry needs of one side.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    pub(crate) bounds: Bounds,
    pub(crate) traits: &'a Traits,
    /// If it was pushed, where the game had put it.
    pub(super) intended: Option<&'a Bounds>,
    pub(super) outline: Option<&'a Outline>,
}

/// What stays as it is while a body only moves.
#[derive(Clone, MapEntities)]
pub(crate) struct Traits {
    #[entities]
    pub(crate) entity: Entity,
    #[entities]
    pub(crate) owner: Entity,
    pub(crate) id: BodyId,
    event_rank: u8,
    pushes_sideways: bool,
    pub(crate) label: Label,
}

impl Traits {
    #[inline(always)]
    pub(crate) fn of(body: Body) -> Self {
        Self {
            entity: body.entity(),
            owner: body.role().owner,
            id: body.id(),
            event_rank: body.event_rank(),
            pushes_sideways: body.role().pushes_sideways,
            label: body.label(),
        }
    }
}

/// Where the game had put a body, if it was pushed from there.
#[inline(always)]
pub(super) fn intended_of(body: Body) -> Option<Bounds> {
    let intended = body.pushed_from().filter(|&it| Vec3A::from(it) != body.position().into())?;
    Some(body.bounds_at(intended))
}

impl Snapshot<'_> {
    /// Lends the snapshots of two bodies as they are now, the lesser first.
    #[inline(always)]
    pub(crate) fn with_pair<T>(a: Body, b: Body, work: impl FnOnce([Snapshot; 2]) -> T) -> T {
        let [a, b] = a.in_order(b);
        Self::with(a, |own| Self::with(b, |others| work([own, others])))
    }

    #[inline(always)]
    fn with<T>(body: Body, work: impl FnOnce(Snapshot) -> T) -> T {
        let (traits, intended, shape) = (&Traits::of(body), intended_of(body), body.shape());
        let (intended, outline) = (intended.as_ref(), shape.outline.as_deref());
        work(Snapshot { bounds: shape.bounds, traits, intended, outline })
    }

    #[inline]
    pub(crate) fn precedence(&self) -> Precedence {
        Precedence { event_rank: self.traits.event_rank, place: rank(&self.bounds) }
    }

    /// Whether this is the lesser of the two, as [`Body::in_order`] would say.
    #[inline]
    pub(crate) fn precedes(&self, other: &Self) -> bool {
        (self.precedence(), self.traits.id) < (other.precedence(), other.traits.id)
    }

    #[inline(always)]
    pub(crate) fn part_at(&self, point: Vec3) -> Part {
        self.traits.label.part_at(point, &self.bounds, self.outline)
    }

    /// Reads both ends of it, so that it is in the cache when it is needed. The value means nothing.
    #[inline(always)]
    pub(super) fn prefetch(&self) -> u32 {
        let Traits { entity, event_rank, .. } = self.traits;
        self.bounds.min.x.to_bits() ^ entity.index_u32() ^ u32::from(*event_rank)
    }

    /// The contact of this with `other`, which it [precedes](Self::precedes), across the normal of a `face` of
    /// `other` if that is known.
    #[inline]
    pub(crate) fn contact_with(&self, other: &Self, blocks: bool, face: Option<Vec3>) -> Contact {
        let are_boxes = self.outline.is_none() && other.outline.is_none();
        let (normal, depth, point) = if are_boxes {
            self.box_penetration(other, blocks, face)
        } else {
            self.shape_penetration(other, blocks, face)
        };
        Contact {
            entity: self.traits.entity,
            owner: self.traits.owner,
            part: self.part_at(point),
            other: other.traits.entity,
            other_owner: other.traits.owner,
            other_part: other.part_at(point),
            normal,
            depth: depth.max(0.0) + 0.0,
            point,
            blocks,
        }
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        Shape { bounds: self.bounds, outline: self.outline.map(Cow::Borrowed) }
    }

    /// The normal, the depth and the point.
    fn shape_penetration(
        &self,
        other: &Self,
        blocks: bool,
        face: Option<Vec3>,
    ) -> (Vec3, f32, Vec3) {
        let (mut own, mut others) = (self.shape(), other.shape());
        let across = || if blocks { None } else { own.way_across_face(&others) };
        let mut found = own.penetration(&others, face.or_else(across));
        if blocks {
            own.bounds = self.intended.copied().unwrap_or(self.bounds);
            others.bounds = other.intended.copied().unwrap_or(other.bounds);
            found.depth = own.depth_along(&others, found.normal);
        }
        (found.normal, found.depth, found.point)
    }

    #[inline]
    fn box_penetration(&self, other: &Self, blocks: bool, face: Option<Vec3>) -> (Vec3, f32, Vec3) {
        let now = [self.bounds, other.bounds];
        let before =
            [self.intended.copied().unwrap_or(now[0]), other.intended.copied().unwrap_or(now[1])];
        // Solids end flush on the side that stopped them, which at a seam is not the nearest way out.
        let judged = if !blocks && before[0].overlaps(&before[1]) { &before } else { &now };
        let side = match face {
            Some(face) => Side::towards(face),
            None => way_out(judged, self.traits.pushes_sideways && other.traits.pushes_sideways),
        };
        let [own, others] = if blocks { &before } else { judged };
        let point = intersection(&self.bounds, &other.bounds).center();
        (side.normal(), depth(own, others, side), point)
    }
}
