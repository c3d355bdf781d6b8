//! The shapes of hitboxes and grids in the world, for navigation meshes, shadows and maps.

use bevy::prelude::*;
use hitbox_core::shape::{Outline, tessellate};

use super::{HitboxFilter, HitboxQuery};
use crate::store::Body;

impl HitboxQuery<'_, '_> {
    /// The surface of an entity's hitbox and grid in the world, as triangles. What the filter rejects is left out.
    ///
    /// Triangles run anticlockwise as seen from outside, but those of a mesh face the way that they were given. A 2D shape is filled, at z = 0.
    /// Each part and each block of cells is whole, so the faces where two abut are included. A circle has 32 sides, and a
    /// sphere 16 round each way.
    pub fn triangles(&self, entity: Entity, filter: &HitboxFilter) -> Vec<Triangle3d> {
        let mut triangles = Vec::new();
        for body in self.bodies_of(entity, filter) {
            let is_mirrored = matches!(
                body.stored_outline(),
                Some(Outline::Composite(mesh)) if mesh.has_faces() && mesh.is_mirrored()
            );
            for_each_piece(body, filter, |piece| {
                let (placed, outline) = piece.figure();
                for [a, b, c] in tessellate::triangles(&placed, outline.as_deref()) {
                    let vertices = if is_mirrored { [a, c, b] } else { [a, b, c] };
                    triangles.push(Triangle3d { vertices });
                }
            });
        }
        triangles
    }

    /// The outlines of an entity's 2D hitbox and grid in the world, as far as they pass a filter. A 3D shape gives its
    /// outline as seen along z.
    ///
    /// There is one for each part and each block of cells, and one for each convex piece of a dynamic solid, a tile or a
    /// mesh. An outline runs anticlockwise and ends with its first point again. That of a polyline is its points.
    pub fn outlines(&self, entity: Entity, filter: &HitboxFilter) -> Vec<Vec<Vec2>> {
        let mut outlines = Vec::new();
        for body in self.bodies_of(entity, filter) {
            match body.stored_outline() {
                Some(Outline::Composite(flat)) if !flat.has_faces() => {
                    let points = flat.outline(body.position());
                    outlines.push(if flat.has_facets() { closed(points) } else { points });
                }
                _ => for_each_piece(body, filter, |piece| {
                    let (placed, outline) = piece.figure();
                    outlines.push(closed(tessellate::ring(&placed, outline.as_deref())));
                }),
            }
        }
        outlines
    }

    fn bodies_of(&self, entity: Entity, filter: &HitboxFilter) -> impl Iterator<Item = Body<'_>> {
        self.trees.store.all_of(entity).filter(move |&body| self.admits(body, filter))
    }
}

fn for_each_piece<'a>(body: Body<'a>, filter: &HitboxFilter, mut found: impl FnMut(Body<'a>)) {
    _ = body.for_each_leaf(body.bounds().grown(body.placed().rounding()), |piece| {
        if filter.admits_leaf(piece) {
            found(piece);
        }
    });
}

fn closed(mut ring: Vec<Vec2>) -> Vec<Vec2> {
    if ring.first() != ring.last() {
        ring.push(ring[0]);
    }
    ring
}
