//! The way out of a polygon.
//!
//! A shape that is clear of the triangles which it overlapped can be in others. The way out is then searched for, as a
//! solid's is.

use std::ops::ControlFlow;

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    bounds::ordered,
    mover::{Faces, Grounds, Level, Mobility, Obstacle, Obstacles, nearest_free},
    pair::Pairing,
    path::{Exact, Leg},
    shape::{BodyId, Outline, Placed},
    side::Sides,
    spin::Spin,
};

use crate::{
    Bounds, HitboxPenetration,
    frame::{Figure, PartFigure},
};

/// Whether a figure is a polygon that has yet to be split into its triangles.
pub(super) fn is_polygon((_, outline): &Figure) -> bool {
    matches!(outline, Some(Outline::Composite(instance)) if instance.has_facets())
}

/// Improves the way that was `found` for some convex pieces out of some parts, if it does not lead out.
pub(super) fn way_out(
    mut found: HitboxPenetration,
    pieces: &[PartFigure],
    parts: &[Figure],
) -> HitboxPenetration {
    let numbered =
        pieces.iter().zip(0..).map(|(it, part)| (part, it.figure.0, it.figure.1.as_ref()));
    let level = Parts(parts);
    let (obstacles, start) = (Obstacles::new(&level, numbered), pieces[0].figure.0.position);
    if obstacles.is_free(start + found.normal * found.depth) {
        return found;
    }
    // The search gives up among very many triangles. From just outside the outline it has few to pass, or none.
    let from_outline = |(whole, outline): &Figure| match outline {
        Some(Outline::Composite(instance)) if instance.has_facets() => {
            let center = obstacles.envelope(start).center();
            let way = instance.way_to_outline(center, whole).extend(0.0);
            let outwards = way.try_normalize()?;
            let rim = Placed::new(center + way, Bounds::from_corners(Vec3::ZERO, Vec3::ZERO), true);
            let to_clear = |PartFigure { figure: (placed, outline), .. }: &PartFigure| {
                let pairing = Pairing::new(placed, outline.as_ref(), &rim, None);
                pairing.at(placed).plane(outwards.into()).depth(start.into()) as f32
            };
            let distance = pieces.iter().map(to_clear).fold(0.0, f32::max);
            nearest_free(start + outwards * distance, &obstacles)
        }
        _ => None,
    };
    let end = nearest_free(start, &obstacles).or_else(|| {
        parts.iter().filter_map(from_outline).min_by_key(|end| ordered(end.distance(start)))
    });
    if let Some((normal, depth)) = end.and_then(|end| Dir3::new_and_length(end - start).ok()) {
        (found.normal, found.depth) = (*normal, depth);
    }
    found
}

/// Some figures as a level of static solids.
struct Parts<'a>(&'a [Figure]);

impl Parts<'_> {
    fn figure(&self, id: BodyId) -> Figure {
        match &self.0[id.slot as usize] {
            (whole, Some(Outline::Composite(instance))) => {
                let (placed, outline) = instance.leaf(id.leaf, whole);
                (placed, Some(outline))
            }
            convex => convex.clone(),
        }
    }
}

impl Level for Parts<'_> {
    fn for_each_in(&self, part: u32, region: Bounds, found: &mut dyn FnMut(Obstacle)) {
        let mut add = |id| {
            let (placed, outline) = self.figure(id);
            let faces = Faces::from_outside(Sides::ALL);
            found(Obstacle::resting(
                part,
                id,
                placed.bounds(),
                Mobility::Static,
                faces,
                outline.is_none(),
            ));
            ControlFlow::Continue(())
        };
        for ((whole, outline), slot) in self.0.iter().zip(0..) {
            _ = match outline {
                Some(Outline::Composite(instance)) => {
                    instance.query(region, whole, |leaf| add(BodyId { slot, leaf }))
                }
                _ => add(slot.into()),
            };
        }
    }

    fn for_each_along(
        &self,
        part: u32,
        leg: Leg,
        _: &dyn Fn(&Obstacle) -> (Exact, DVec3),
        found: &mut dyn FnMut(Obstacle) -> f32,
    ) {
        self.for_each_in(part, leg.from.rounded().union(&leg.to.rounded()), &mut |it| {
            _ = found(it)
        });
    }

    fn pair(&self, body: &Placed, outline: Option<&Outline>, solid: BodyId, into: &mut Pairing) {
        let (placed, solids_outline) = self.figure(solid);
        into.set(body, outline, &placed, solids_outline.as_ref());
    }

    fn spin(&self, _: u32, _: u32) -> Spin {
        Spin::new(Mat3::IDENTITY, Vec3::ZERO, Vec3::ZERO)
    }

    fn whole(&self, slot: u32) -> Bounds {
        self.0[slot as usize].0.bounds()
    }

    fn grounds(&self) -> &dyn Grounds {
        self
    }
}

impl Grounds for Parts<'_> {
    fn bounds(&self, solid: BodyId) -> Bounds {
        self.figure(solid).0.bounds()
    }

    fn is_fixed(&self, _: BodyId) -> bool {
        true
    }

    fn can_carry(&self, _: BodyId) -> bool {
        false
    }
}
