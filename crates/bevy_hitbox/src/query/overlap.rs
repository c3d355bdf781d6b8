//! What any hitbox overlaps, in the world or out of it.

use std::borrow::Cow;

use bevy::prelude::*;
use hitbox_core::{bounds::rank, pair::joint_penetration, shape::Shape};

use super::{
    HitboxFilter, HitboxQuery,
    polygons::{is_polygon, way_out},
};
use crate::{
    Bounds, Hitbox, HitboxPenetration, Part,
    frame::{Figure, PartFigure, figures, hull, parts, split},
    store::{Body, Label},
};

/// A part of a hitbox, or a cell of a grid, that [`HitboxQuery::overlaps`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    /// The hitbox or the grid.
    pub entity: Entity,
    /// Its owner, which may be the entity itself.
    pub owner: Entity,
    /// Its part, or its cell with that one's tag.
    pub part: Part,
    /// How the hitbox that was asked about lies in that part or cell alone. A triangle is left across its face.
    pub penetration: HitboxPenetration,
}

impl HitboxQuery<'_, '_> {
    /// Each part and each cell that a hitbox overlaps, were its entity to have the transform `pose` in the
    /// world. Sharing a face is not overlap.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// fn explode(hitboxes: HitboxQuery, mut grids: Query<&mut TileGrid>) {
    ///     let (blast, at) = (Hitbox::circle(40.0), Transform::from_xyz(100.0, 20.0, 0.0));
    ///     for hit in hitboxes.overlaps(&blast, at, &HitboxFilter::all()) {
    ///         if let (Ok(mut grid), Some(cell)) = (grids.get_mut(hit.entity), hit.part.cell()) {
    ///             grid.set(cell, None).expect("the cell is in the grid");
    ///         }
    ///     }
    /// }
    /// ```
    pub fn overlaps(
        &self,
        hitbox: &Hitbox,
        pose: Transform,
        filter: &HitboxFilter,
    ) -> Vec<Overlap> {
        let figures = figures(hitbox, &pose).unwrap_or_default();
        let mut met = Vec::new();
        for own in figures.iter().map(shape) {
            self.for_each_touching(own.bounds, filter, |body| {
                for_each_part(body, &own.bounds, |part, other| {
                    let is_in_seam = || {
                        own.outline.is_none() && own.touches(&other) && body.has_in_seam(own.bounds)
                    };
                    if own.overlaps(&other) || is_in_seam() {
                        let (entity, owner) = (body.entity(), body.role().owner);
                        let (placed, outline) = body.store.body(body.slot).figure();
                        let whole = (placed, outline.map(Cow::into_owned));
                        met.push(Pieces {
                            entity,
                            owner,
                            part,
                            shapes: [own.clone(), other],
                            whole,
                        });
                    }
                });
            });
        }
        joined(met, &figures)
    }
}

/// A piece of the hitbox that was asked about, and a piece of another that it overlaps.
pub(super) struct Pieces<'a> {
    pub(super) entity: Entity,
    pub(super) owner: Entity,
    pub(super) part: Part,
    pub(super) shapes: [Shape<'a>; 2],
    /// The part that the second belongs to.
    pub(super) whole: Figure,
}

/// One overlap for each part, in the order of their places.
pub(super) fn joined(mut met: Vec<Pieces>, asked: &[PartFigure]) -> Vec<Overlap> {
    met.sort_by_key(|it| (it.entity, it.part, rank(&it.shapes[1].bounds)));
    let parts = met.chunk_by(|a, b| (a.entity, a.part) == (b.entity, b.part));
    let mut found = Vec::from_iter(parts.filter_map(|pieces| {
        let Pieces { entity, owner, part, shapes: [ref own, ref first], ref whole } = pieces[0];
        let mut penetration = match own.way_across_face(first).filter(|_| pieces.len() == 1) {
            Some(normal) => own.penetration(first, Some(normal)),
            None => joint_penetration(&Vec::from_iter(pieces.iter().map(|it| it.shapes.clone())))?,
        };
        if is_polygon(whole) {
            penetration = way_out(penetration, asked, std::slice::from_ref(whole));
        }
        Some((rank(&first.bounds), Overlap { entity, owner, part, penetration }))
    }));
    found.sort_by_key(|&(place, _)| place);
    found.into_iter().map(|(_, overlap)| overlap).collect()
}

impl Hitbox {
    /// How this hitbox lies in another, if they overlap, when their entities have these transforms in the
    /// world. It needs no app.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let (ball, floor) = (Hitbox::circle(5.0), Hitbox::rectangle(100.0, 10.0));
    /// let found = ball.penetration(Transform::from_xyz(0.0, 8.0, 0.0), &floor, Transform::IDENTITY);
    /// assert_eq!(found.map(|it| (it.normal, it.depth)), Some((Vec3::Y, 2.0)));
    /// ```
    pub fn penetration(
        &self,
        pose: Transform,
        other: &Self,
        others_pose: Transform,
    ) -> Option<HitboxPenetration> {
        let both = [parts(self, &pose)?, parts(other, &others_pose)?];
        let hulls = both.each_ref().map(|parts| hull(parts).bounds());
        let [own, others] = [0, 1].map(|index| split(hulls[1 - index], both[index].clone()));
        let pairs = own.iter().flat_map(|a| others.iter().map(move |b| [shape(a), shape(b)]));
        let found = joint_penetration(&Vec::from_iter(pairs.filter(|[a, b]| a.overlaps(b))))?;

        let has_polygon = |index: &usize| both[*index].iter().any(|it| is_polygon(&it.figure));
        let Some(still) = [1, 0].into_iter().find(has_polygon) else { return Some(found) };
        let (moved, sign) = (1 - still, if still == 1 { 1.0 } else { -1.0 });
        let signed = |mut it: HitboxPenetration| {
            it.normal = it.normal * sign + 0.0;
            it
        };
        let parts = Vec::from_iter(both[still].iter().map(|it| it.figure.clone()));
        Some(signed(way_out(signed(found), &split(hulls[moved], both[moved].clone()), &parts)))
    }
}

pub(super) fn shape(piece: &PartFigure) -> Shape<'_> {
    Shape { bounds: piece.figure.0.bounds(), outline: piece.figure.1.as_ref().map(Cow::Borrowed) }
}

/// A body's part with its shape, or each of its cells that is near a region.
pub(super) fn for_each_part<'a>(
    body: Body<'a>,
    region: &Bounds,
    mut found: impl FnMut(Part, Shape<'a>),
) {
    match body.label() {
        Label::Cells(_) => body.for_each_cell(region, found),
        Label::Part(part) => found(part, body.shape()),
    }
}
