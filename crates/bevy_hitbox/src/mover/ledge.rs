//! Tells a low ledge from a steep face, by feeling over the point of contact for a floor on top.
//!
//! The feeler is a speck and not the body, whose own curve would meet the next stair.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{pair::Meeting, plane::Plane, shape::placed::Placed};

use super::obstacles::Obstacles;
use crate::{
    Bounds,
    store::{Slot, Walker},
};

/// The feeler comes down this far behind the edge, as a share of the part's size, or else past rounding.
const INSET: f32 = 1.0 / 1024.0;

/// On a face that leans, it closes in on the edge by halves this often.
const MOST_HALVINGS: usize = 6;

/// A top whose normal is this near that of the contact is the same face, and no ledge.
const SAME_FACE: f64 = 1.0 - 1e-6;

/// Where a part of the mover touches a face that is no floor.
#[derive(Clone, Copy)]
pub(crate) struct Riser {
    pub(crate) part: Slot,
    /// The mover's position.
    pub(crate) position: Vec3,
    pub(crate) point: DVec3,
    pub(crate) normal: DVec3,
    /// The highest point that the mover has stood on in this move.
    pub(crate) footing: f64,
}

pub(crate) struct Ledge {
    /// The height of its top, and the normal there.
    pub(super) top: f64,
    pub(crate) normal: Vec3,
}

/// The ledge that a riser belongs to, if `StepUp` can climb it.
pub(crate) fn find(riser: &Riser, walker: &Walker, obstacles: &Obstacles) -> Option<Ledge> {
    let limit = f64::from(walker.step_up.filter(|&limit| limit > 0.0)?);
    let (&Riser { point, normal, .. }, part) = (riser, obstacles.part(riser.part, riser.position));
    let inwards = -normal.with_y(0.0).try_normalize()?;
    let slack = part.slack().as_dvec3();
    let inset = (4.0 * slack.element_sum()).max((INSET * part.half().min_element()).into());
    let feeler = Feeler { riser, part, obstacles, half: inset / 3.0 };

    let feet = part.exact().min.y;
    // A round part meets a ledge while it is still down the slope that leads to it.
    let in_front = point - inwards * inset;
    let foot = obstacles
        .outline(riser.part)
        .and_then(|_| feeler.first_hit(in_front, DVec3::Y * (feet - point.y)));
    let foot = foot
        .filter(|it| walker.is_floor(it.normal.as_vec3()))
        .map_or(feet, |it| point.y + it.depth(point) / it.normal.y);
    let highest = (feet.max(foot).max(riser.footing) + limit).min(f32::MAX.into());
    let before = in_front.with_y(highest + inset);
    // The top of a face that leans back is further in, by this much for each unit of height.
    let lean = normal.y.max(0.0) / -normal.dot(inwards);
    let is_floor = |face: &Plane| walker.is_floor(face.normal.as_vec3());
    let feel = |run: f64| {
        let reach = inwards * (2.0 * inset + run);
        let blocked = feeler.first_hit(before, reach);
        let face = blocked
            .or_else(|| feeler.first_hit(before + reach, DVec3::Y * (feet - before.y - inset)));
        match face {
            Some(face) if face.normal.dot(normal) > SAME_FACE => Felt::Riser,
            Some(top) if blocked.is_none() && is_floor(&top) => Felt::Top(top),
            Some(face)
                if blocked.is_none() && face.normal.y > 0.0 && face.normal.dot(inwards) < 0.0 =>
            {
                let height = before.y + face.depth(before + reach) / face.normal.y;
                Felt::Bevel((highest - height).max(0.0) * face.normal.y / -face.normal.dot(inwards))
            }
            _ => Felt::Beyond,
        }
    };
    // With no run, the body is at the edge or the face is upright.
    let (top, is_past_edge) = match feel(0.0) {
        Felt::Top(top) => (top, false),
        Felt::Riser | Felt::Beyond if lean == 0.0 => return None,
        _ => (close_in((highest - point.y).max(0.0) * lean, feel)?, true),
    };
    let up_the_face = if is_past_edge { DVec3::Y + inwards * lean } else { DVec3::Y };
    let edge = point.y + top.depth(point) / top.normal.dot(up_the_face);
    let leeway = 2.0 * top.normal.abs().dot(slack) / top.normal.y;
    if !(point.y - leeway - inset..=highest + leeway).contains(&edge) {
        return None;
    }
    // A face that leans is a low one only if there is a floor where it would pass the limit.
    if is_past_edge {
        let lowest = edge - limit - leeway;
        let foot =
            (point - inwards * ((point.y - lowest).max(0.0) * lean + inset)).with_y(edge + inset);
        feeler.first_hit(foot, DVec3::Y * (lowest - foot.y)).filter(is_floor)?;
    }
    Some(Ledge {
        top: if point.y > edge + leeway { point.y } else { edge },
        normal: top.normal.as_vec3() + 0.0,
    })
}

/// What the feeler comes down on.
enum Felt {
    Riser,
    /// Another steep face on the way up, with how much further in it would pass the limit.
    Bevel(f64),
    Top(Plane),
    /// Anything else, or nothing.
    Beyond,
}

/// The top of a face that leans, which is no further in than `far` unless a bevel is there.
fn close_in(mut far: f64, feel: impl Fn(f64) -> Felt) -> Option<Plane> {
    let (mut near, mut run) = (0.0, far);
    for _ in 0..=MOST_HALVINGS {
        match feel(run) {
            Felt::Top(top) => return Some(top),
            Felt::Riser if run == far => return None,
            Felt::Bevel(further) if run == far => {
                (near, far, run) = (run, run + further, run + further);
                continue;
            }
            Felt::Riser | Felt::Bevel(_) => near = run,
            Felt::Beyond => far = run,
        }
        run = near.midpoint(far);
    }
    None
}

struct Feeler<'a, 'store> {
    riser: &'a Riser,
    part: Placed,
    obstacles: &'a Obstacles<'store>,
    half: f64,
}

impl Feeler<'_, '_> {
    /// The face that it runs into.
    fn first_hit(&self, from: DVec3, travel: DVec3) -> Option<Plane> {
        let size = Bounds::from_center_size(Vec3::ZERO, Vec3::splat(2.0 * self.half as f32));
        let speck = Placed::new(from.as_vec3(), size, self.part.is_rectangle());
        let region = speck.bounds().union(&speck.at((from + travel).as_vec3()).bounds());
        let mut first = None::<((f64, [f64; 3]), Plane)>;
        self.obstacles.touching(self.riser.part, &self.part, region, |obstacle| {
            let solid = self.obstacles.store.at(obstacle.id);
            let pair = solid.met_by(&speck, None);
            if let Some(Meeting { time, normal, .. }) = pair.meeting(from, travel) {
                let order = (time, (-normal).yxz().to_array());
                if obstacle.faces.admit(normal, &pair)
                    && first.is_none_or(|(least, _)| order < least)
                {
                    first = Some((order, pair.solids_face(normal)));
                }
            }
        });
        first.map(|(_, face)| face)
    }
}

/// The highest point at which a mover's round parts touch a floor. They can hang lower than that.
pub(super) fn highest_footing(position: Vec3, walker: &Walker, obstacles: &Obstacles) -> f64 {
    let (at, mut highest) = (position.as_dvec3(), f64::MIN);
    for (slot, part) in
        obstacles.parts(position).filter(|&(slot, _)| obstacles.outline(slot).is_some())
    {
        obstacles.touching(slot, &part, part.padded(4.0), |obstacle| {
            let pair = obstacles.pair(&part, obstacle);
            let normal = pair.parting(at).normal;
            if pair.touches(at) && walker.is_floor(normal.as_vec3()) {
                highest = highest.max(pair.touching_point(at, normal).y);
            }
        });
    }
    highest
}
