//! Where a body's centre is, which says what side of a polyline or a mesh the body is on.

use glam::{DVec3, Vec3};

use super::Obstacles;
use crate::{
    Bounds,
    bounds::rank,
    mover::level::Obstacle,
    shape::{Outline, Placed},
    tolerance::SEAM_MARGIN,
};

/// Where the centre of a body's first part has gone through an edge or a triangle, as seen from where that ends.
pub(in crate::mover) struct Breach {
    pub(in crate::mover) sheet: Obstacle,
    /// The body's position then, and the normal on the side that it came from.
    pub(in crate::mover) at: DVec3,
    pub(in crate::mover) normal: DVec3,
}

impl Obstacles<'_> {
    /// The first part's centre, as a speck. If the part has room, that is too wide to slip between two triangles by rounding.
    fn center(&self, position: Vec3) -> Placed {
        let part = self.parts[0].1.at(position);
        let width = (2.0 * SEAM_MARGIN * part.slack().max_element()).min(part.half().min_element());
        let extent = Bounds::from_center_size(part.offset(), part.slack().max(Vec3::splat(width)));
        Placed::new(position, extent, part.is_rectangle())
    }

    /// How far that centre is from the part's surface at least.
    #[inline]
    pub(in crate::mover) fn center_depth(&self) -> f32 {
        let (number, part) = &self.parts[0];
        match self.outline(*number) {
            None => part.half().min_element(),
            Some(&(Outline::Round { radius } | Outline::Capsule { radius, .. })) => radius,
            Some(_) => 0.0,
        }
    }

    /// The sheets that a way leads through, and ends behind. It is a list of times in the step, each with a position.
    pub(in crate::mover) fn breaches(&self, way: &[(f64, DVec3)]) -> Vec<Breach> {
        let mut breaches = Vec::new();
        let start = self.center(way[0].1.as_vec3());
        let region = way
            .iter()
            .fold(start.bounds(), |all, it| all.union(&start.at(it.1.as_vec3()).bounds()));
        let mut carry = 0.0f64;
        self.for_each_near(start.position, |it| {
            carry = carry.max(self.rigid_carry(&start, 0.0, it).length())
        });
        self.around(self.parts[0].0, region.grown(Vec3::splat(carry as f32)), |it| {
            if it.id.is_leaf() && !it.is_box && it.faces.are_all() {
                breaches.extend(self.breach(it, way));
            }
        });
        breaches.sort_by_key(|it| rank(&it.sheet.bounds));
        breaches
    }

    fn breach(&self, &sheet: &Obstacle, way: &[(f64, DVec3)]) -> Option<Breach> {
        let &(_, end) = way.last()?;
        let speck = self.center(end.as_vec3());
        let pairing = self.level.pairing(&speck, None, sheet.id);
        let pair = Some(pairing.at(&speck)).filter(|it| it.is_solid_a_sheet())?;
        let beside =
            |(time, at): (f64, DVec3)| at + self.rigid_carry(&speck.at(at.as_vec3()), time, &sheet);
        way.windows(2).find_map(|leg| {
            let [from, to] = [leg[0], leg[1]].map(beside);
            let touch = pair.moved_to(from).first_touch(to - from)?;
            let (plane, at) = (pair.plane(touch.normal), from.lerp(to, touch.time));
            let has_changed_sides = plane.holds(beside(way[0])) && !plane.holds(end);
            has_changed_sides.then_some(Breach { sheet, at, normal: touch.normal })
        })
    }

    /// Whether the centre of the first part runs into an edge or a triangle on a straight way between two positions. One-ways
    /// do not count, and those that the body is left in do.
    pub(in crate::mover) fn center_crosses_sheet(&self, from: Vec3, to: Vec3) -> bool {
        let (speck, mut any) = (self.center(from), false);
        let region = speck.bounds().union(&speck.at(to).bounds());
        self.level.for_each_in(self.parts[0].0, region, &mut |solid| {
            let is_left_out = self.only_resting && solid.start.is_some();
            if !any && !is_left_out && !solid.is_box && solid.faces.are_all() {
                let pairing = self.level.pairing(&speck, None, solid.id);
                let pair = pairing.at(&speck);
                any = pair.is_solid_a_sheet()
                    && pair.first_touch(to.as_dvec3() - from.as_dvec3()).is_some();
            }
        });
        any
    }
}
