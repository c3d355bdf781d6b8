//! A body as a step left it, and the geometry of a contact between two such.

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{
    Bounds, Contact, Part,
    geometry::{
        depth,
        impact::Face,
        intersection, rank,
        shape::{Outline, Penetration, Shape},
    },
    rules,
    store::{Body, Piece, Precedence, Slot},
};

/// All that a contact's geometry needs of one side.
#[derive(Clone, Copy, MapEntities)]
pub(crate) struct Snapshot {
    #[entities]
    pub(crate) entity: Entity,
    #[entities]
    pub(crate) owner: Entity,
    pub(crate) slot: Slot,
    inertia: u8,
    pushes_sideways: bool,
    bounds: Bounds,
    /// Where the game had put it, before push-out.
    intended: Bounds,
    piece: Piece,
    outline: Option<Outline>,
}

impl Snapshot {
    #[inline(always)]
    pub(crate) fn of(body: Body) -> Self {
        Self {
            entity: body.entity(),
            owner: body.role().owner,
            slot: body.slot,
            inertia: body.inertia(),
            pushes_sideways: body.role().pushes_sideways,
            bounds: body.bounds(),
            intended: body.intended_bounds(),
            piece: body.piece(),
            outline: body.outline().copied(),
        }
    }

    #[inline]
    pub(crate) fn precedence(&self) -> Precedence {
        Precedence { inertia: self.inertia, place: rank(&self.bounds) }
    }

    /// Whether this is the lesser of the two, as [`Body::in_order`] would say.
    #[inline]
    pub(crate) fn precedes(&self, other: &Self) -> bool {
        (self.precedence(), self.slot) < (other.precedence(), other.slot)
    }

    #[inline]
    pub(crate) fn part_at(&self, point: Vec3) -> Part {
        self.piece.part_at(point, &self.bounds)
    }

    fn shape(&self) -> Shape<'_> {
        Shape { bounds: self.bounds, outline: self.outline.as_ref() }
    }

    /// The contact of this with `other`, which it [precedes](Self::precedes), across a `face` of that
    /// one if it is known.
    #[inline]
    pub(crate) fn contact_with(&self, other: &Self, blocks: bool, face: Option<Face>) -> Contact {
        let Penetration { normal, depth, point } =
            if blocks || self.shape().is_box() && other.shape().is_box() {
                self.box_penetration(other, blocks, face)
            } else {
                self.shape().penetration(&other.shape(), face.map(Face::normal))
            };
        Contact {
            entity: self.entity,
            owner: self.owner,
            part: self.part_at(point),
            other: other.entity,
            other_owner: other.owner,
            other_part: other.part_at(point),
            normal,
            depth: depth.max(0.0) + 0.0,
            point,
            blocks,
        }
    }

    #[inline]
    fn box_penetration(&self, other: &Self, blocks: bool, face: Option<Face>) -> Penetration {
        let (now, before) = ([self.bounds, other.bounds], [self.intended, other.intended]);
        // Solids end flush on the side that stopped them, which at a seam is not the nearest way out.
        let judged = if !blocks && before[0].overlaps(&before[1]) { &before } else { &now };
        let side = match face {
            Some(face) => face.side(),
            None => rules::way_out(judged, self.pushes_sideways && other.pushes_sideways),
        };
        let [own, others] = if blocks { &before } else { judged };
        let point = intersection(&self.bounds, &other.bounds).center();
        Penetration { normal: side.normal(), depth: depth(own, others, side), point }
    }
}
