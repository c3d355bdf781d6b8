//! Tells a low ledge from a steep face, by feeling over the point of contact for a floor on top.
//!
//! The feeler is a speck and not the body, whose own curve would meet the next stair.

use glam::{DVec3, Vec3};

use super::{obstacles::Obstacles, settings::Settings};
use crate::{
    Bounds,
    pair::{FirstTouch, Pairing},
    plane::Plane,
    shape::{Outline, Placed},
    tolerance::{CAST_MARGIN, CONTACT_MARGIN},
    up::Up,
};

/// The feeler comes down this far behind the edge, as a share of the part's size, or else past rounding.
const INSET: f32 = 1.0 / 1024.0;

/// On a face that leans, it closes in on the edge by halves this often.
const MOST_HALVINGS: usize = 6;

/// A bevel faces the way that its riser does by this dot product at least, seen from above. A face that the feeler runs nearly
/// along is a wall beside the ledge, and would lead it far away.
const LEAST_FACING: f64 = 0.125;

/// A top whose normal is this near that of the contact is the same face, and no ledge.
const SAME_FACE: f64 = 1.0 - 1e-6;

/// Where a part of the mover touches a face that is no floor.
#[derive(Clone, Copy)]
pub(super) struct Riser {
    pub(super) part: u32,
    /// The mover's position.
    pub(super) position: Vec3,
    pub(super) point: DVec3,
    pub(super) normal: DVec3,
    /// The highest point that the mover has stood on in this move.
    pub(super) footing: f64,
}

pub(super) struct Ledge {
    /// The height of its top, and the normal there.
    pub(super) top: f64,
    pub(super) normal: Vec3,
}

/// The ledge that a riser belongs to, if the body can step up it.
pub(super) fn find(riser: &Riser, settings: &Settings, obstacles: &Obstacles) -> Option<Ledge> {
    let limit = f64::from(settings.step_up.filter(|&limit| limit > 0.0)?);
    let (&Riser { point, normal, .. }, part) = (riser, obstacles.part(riser.part, riser.position));
    let (up, outline) = (&settings.up, obstacles.outline(riser.part));
    let (inwards, upwards) = (-up.level(normal).try_normalize()?, up.vector());
    let slack = part.slack().as_dvec3();
    let inset = (f64::from(CAST_MARGIN) * slack.element_sum())
        .max((INSET * part.half().min_element()).into());
    let feeler = Feeler { riser, part, obstacles, up, half: inset / 3.0 };
    let is_floor = |face: &Plane| settings.is_floor(face.normal);

    let (feet, height) = (feet(&part, outline, up), up.height(point));
    // A round part meets a ledge while it is still down the slope that leads to it.
    let in_front = point - inwards * inset;
    let foot = outline.and_then(|_| feeler.first_hit(in_front, upwards * (feet - height)));
    // If the feeler has only brushed an edge, the plane is that of the solid's top.
    let is_underfoot = |face: &Plane| is_floor(face) && face.depth(point) <= 2.0 * inset;
    let foot = foot.filter(is_underfoot).map_or(feet, |it| height + it.lift(point, up));
    let highest = (feet.max(foot).max(riser.footing) + limit).min(f32::MAX.into());
    let (before, drop) =
        (up.at_height(in_front, highest + inset), upwards * (feet - highest - 2.0 * inset));
    // The top of a face that leans back is further in, by this much for each unit of height.
    let lean = up.height(normal).max(0.0) / -normal.dot(inwards);
    let feel = |run: f64| {
        let reach = inwards * (2.0 * inset + run);
        let blocked = feeler.first_hit(before, reach);
        match blocked.or_else(|| feeler.first_hit(before + reach, drop)) {
            Some(face) if face.normal.dot(normal) > SAME_FACE => Felt::Riser,
            Some(top) if blocked.is_none() && is_floor(&top) => Felt::Top(top),
            Some(face)
                if blocked.is_none()
                    && up.height(face.normal) > 0.0
                    && -face.normal.dot(inwards)
                        > LEAST_FACING * up.level(face.normal).length() =>
            {
                let below_limit = -(inset + face.lift(before + reach, up)).min(0.0);
                Felt::Bevel(below_limit * up.height(face.normal) / -face.normal.dot(inwards))
            }
            _ => Felt::Beyond,
        }
    };
    // With no run, the body is at the edge or the face is upright.
    let (top, is_past_edge) = match feel(0.0) {
        Felt::Top(top) => (top, false),
        Felt::Riser | Felt::Beyond if lean == 0.0 => return None,
        _ => (close_in((highest - height).max(0.0) * lean, feel)?, true),
    };
    let up_the_face = if is_past_edge { upwards + inwards * lean } else { upwards };
    let edge = height + top.depth(point) / top.normal.dot(up_the_face);
    let leeway = f64::from(CONTACT_MARGIN) * top.normal.abs().dot(slack) / up.height(top.normal);
    if !(height - leeway - inset..=highest + leeway).contains(&edge) {
        return None;
    }
    // A face that leans is a low one only if there is a floor where it would pass the limit.
    if is_past_edge && settings.can_bear(normal) {
        let lowest = edge - limit - leeway;
        let foot = up
            .at_height(point - inwards * ((height - lowest).max(0.0) * lean + inset), edge + inset);
        feeler.first_hit(foot, upwards * (lowest - edge - inset)).filter(is_floor)?;
    }
    Some(Ledge {
        top: if height > edge + leeway { height } else { edge },
        normal: top.normal.as_vec3() + 0.0,
    })
}

/// The height of a part's lowest point.
pub fn feet(part: &Placed, outline: Option<&Outline>, up: &Up) -> f64 {
    let speck =
        Placed::new(Vec3::ZERO, Bounds::from_corners(Vec3::ZERO, Vec3::ZERO), part.is_rectangle());
    up.height(part.position)
        - Pairing::new(part, outline, &speck, None).at(part).plane(up.vector()).offset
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

struct Feeler<'a, 'level> {
    riser: &'a Riser,
    part: Placed,
    obstacles: &'a Obstacles<'level>,
    up: &'a Up,
    half: f64,
}

impl Feeler<'_, '_> {
    /// The face that it runs into.
    fn first_hit(&self, from: DVec3, travel: DVec3) -> Option<Plane> {
        let size = Bounds::from_center_size(Vec3::ZERO, Vec3::splat(2.0 * self.half as f32));
        let speck = Placed::new(from.as_vec3(), size, self.part.is_rectangle());
        let region = speck.bounds().union(&speck.at((from + travel).as_vec3()).bounds());
        let mut first = None::<((f64, [i32; 5]), Plane)>;
        self.obstacles.touching(self.riser.part, &self.part, region, |obstacle| {
            let pairing = self.obstacles.level.pairing(&speck, None, obstacle.id);
            let pair = pairing.at(&speck).moved_to(from);
            if let Some(FirstTouch { time, mut normal, .. }) = pair.first_touch(travel) {
                // The speck's own faces mean nothing under a slanted up. It meets an edge as if it were square to its way.
                if !self.up.is_axis() && !pair.is_round() && !pair.is_face_of_solid(normal) {
                    normal = -travel.normalize();
                }
                let order = (time, self.up.tie_order(normal.as_vec3()));
                if pair.is_among(obstacle.faces.sides, normal)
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
pub(super) fn highest_footing(position: Vec3, settings: &Settings, obstacles: &Obstacles) -> f64 {
    let mut highest = f64::MIN;
    for (number, part) in obstacles.parts(position).filter(|it| obstacles.outline(it.0).is_some()) {
        obstacles.touching(number, &part, part.padded(CAST_MARGIN), |obstacle| {
            obstacles.with_pair(&part, obstacle, |pair| {
                let normal = pair.penetration().normal;
                if pair.is_at_surface() && settings.is_floor(normal) {
                    highest = highest.max(settings.up.height(pair.touching_point(normal)));
                }
            });
        });
    }
    highest
}
