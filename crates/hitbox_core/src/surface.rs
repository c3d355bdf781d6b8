//! Solids that abut act as one surface. This is the one place that decides which face a neighbour covers.
//!
//! Where a body touches a solid at a corner, several faces have a claim. A face is covered if following it away from the
//! corner leads into another solid. Of the rest, the surface is one that has all the solids behind it.

mod filled;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use crate::{
    Bounds,
    mover::Settings,
    pair::{Pair, Pairing, Touch},
    plane::is_slanted,
    shape::{BodyId, Outline, Placed},
    side::Sides,
    tolerance::{GRAZED, SEAM_MARGIN},
};

pub use filled::{is_filled, is_in_seam};

/// Faces that differ by less than this angle, in radians, are one but for the rounding of their corners.
const PARALLEL: f64 = 1e-3;

/// Two normals with a larger dot product than this are the same, though one has been through `f32`.
const SAME_NORMAL: f64 = 1.0 - 1e-6;

/// The solids round a body at one place.
pub struct Surface {
    body: Placed,
    /// The least tolerance.
    slack: Vec3,
    solids: SmallVec<[(BodyId, Pairing); 4]>,
}

/// The surface round the latest part that has asked for one. A part that rests on a fan of triangles has a contact with each, and
/// would otherwise be paired with all of them for each contact.
#[derive(Default)]
pub struct LatestSurface(Option<Box<(u32, Surface)>>);

impl LatestSurface {
    /// That round a part, which has not moved since it last asked.
    pub fn round(&mut self, part: u32, make: impl FnOnce() -> Surface) -> &Surface {
        self.0.take_if(|latest| latest.0 != part);
        &self.0.get_or_insert_with(|| Box::new((part, make()))).1
    }
}

/// A face that no neighbour covers.
#[derive(Clone, Copy, Debug)]
pub struct BareFace {
    /// Its outward direction.
    pub normal: DVec3,
    /// The solid that it belongs to, unless that is the one that was asked about.
    pub neighbour: Option<BodyId>,
}

impl Surface {
    /// It has no solids until they are [added](Self::add).
    pub fn new(body: Placed) -> Self {
        Self { body, slack: Vec3::ZERO, solids: SmallVec::new() }
    }

    /// Raises the tolerance, which a body with no size otherwise lacks.
    #[must_use]
    pub fn with_slack(self, slack: Vec3) -> Self {
        Self { slack, ..self }
    }

    /// The body.
    pub fn body(&self) -> &Placed {
        &self.body
    }

    /// Where to look for the solids.
    pub fn region(&self) -> Bounds {
        self.body.padded(SEAM_MARGIN).grown(SEAM_MARGIN * self.slack)
    }

    /// Adds a solid, paired with the body.
    pub fn add(&mut self, id: BodyId, pairing: Pairing) {
        self.solids.push((id, pairing.with_slack(self.slack)));
    }

    /// The face that a body has hit at a corner of `own`, as it moved along `travel`. With nothing to tell faces apart,
    /// the one that was `met` stands.
    pub fn face_hit(&self, own: Pair, sides: Sides, met: DVec3, travel: DVec3) -> Option<BareFace> {
        self.bare_face(own, |normal| {
            let closing = -travel.dot(normal);
            if normal.dot(met) > SAME_NORMAL {
                return Some(0.0);
            }
            (closing > 0.0 && own.is_among(sides, normal)).then_some(closing)
        })
    }

    /// A contact at a corner of `own`, with the normal that the body rests on. A sloping floor of the solid's own wins a
    /// tie, and then the most level face, since that can hold the body up by a sliver.
    pub fn rest_on(&self, own: Pair, sides: Sides, touch: Touch, settings: &Settings) -> Touch {
        let bare = self.bare_face(own, |normal| {
            let is_own_slant = is_slanted(normal) && own.is_face_of_solid(normal);
            let is_slope = is_own_slant && settings.is_floor(normal);
            let cost = -settings.up.height(normal) - 2.0 * f64::from(is_slope);
            own.is_among(sides, normal).then_some(cost)
        });
        bare.map_or(touch, |it| touch.with_normal(it.normal.as_vec3() + 0.0))
    }

    /// Whether a body with no thickness, at a position on a face with this normal, has a solid flush on its other side.
    pub fn is_shut_in(&self, at: DVec3, normal: DVec3) -> bool {
        self.touching(at).any(|(_, pair)| pair.is_clear_along(-normal))
    }

    fn touching(&self, at: DVec3) -> impl Iterator<Item = (BodyId, Pair<'_>)> {
        let pairs = self.solids.iter().map(move |(id, it)| (*id, it.at(&self.body).moved_to(at)));
        pairs.filter(|(_, pair)| pair.is_at_surface())
    }

    /// Picks the least covered face. The least `cost` breaks ties, and a face that has no cost is skipped.
    fn bare_face(&self, own: Pair, cost: impl Fn(DVec3) -> Option<f64>) -> Option<BareFace> {
        let others = self.touching(own.position()).map(|(id, pair)| (Some(id), pair));
        let all = [(None, own)].into_iter().chain(others);
        let corners = SmallVec::<[_; 4]>::from_iter(all.map(|(id, pair)| (id, pair, pair.faces())));
        let mut best = None::<((bool, bool, f64, [f64; 3]), BareFace)>;
        // A face of `own` that is covered stays so, though a solid that the body touches elsewhere has a bare one in its plane.
        let mut covered = SmallVec::<[DVec3; 3]>::new();
        for &(neighbour, _, ref faces) in &corners {
            for &normal in faces.iter().filter(|&&normal| own.is_clear_along(normal)) {
                let Some(cost) = cost(normal) else { continue };
                let inwards: DVec3 =
                    faces.iter().map(|other| -other.reject_from_normalized(normal)).sum();
                let is_covered = covered.iter().any(|it| it.dot(normal) > SAME_NORMAL)
                    || faces.len() > 1
                        && corners.iter().any(|(.., cover)| leads_into(inwards, normal, cover));
                covered.extend((is_covered && neighbour.is_none()).then_some(normal));
                let is_overhung = corners.iter().any(|(_, pair, _)| !pair.is_clear_along(normal));
                let key = (is_covered, is_overhung, cost, (-normal).to_array());
                if best.is_none_or(|(least, _)| key < least) {
                    best = Some((key, BareFace { normal, neighbour }));
                }
            }
        }
        best.map(|(_, face)| face)
    }
}

/// Whether a direction along a face leads into the corner between some faces, or along one that abuts it.
fn leads_into(along: DVec3, normal: DVec3, corner: &[DVec3]) -> bool {
    let level = PARALLEL * along.length();
    let abuts = |face: DVec3| face.dot(normal) < -PARALLEL;
    corner.iter().all(|&face| along.dot(face) < if abuts(face) { level } else { -level })
}

/// Pairs a shape with one solid.
pub type PairWith<'a> = &'a dyn Fn(&Placed, Option<&Outline>) -> Pairing;

/// Whether a part is in a one-way that reaches to a point. Another one-way that joins it there does not catch the part.
/// `for_each_one_way` finds those in a region.
pub fn is_passing_joint(
    part: &Placed,
    outline: Option<&Outline>,
    point: Vec3,
    for_each_one_way: impl FnOnce(Bounds, &mut dyn FnMut(PairWith)),
) -> bool {
    let extent = Bounds::from_center_size(Vec3::ZERO, SEAM_MARGIN * part.slack());
    let (speck, mut any) = (Placed::new(point, extent, part.is_rectangle()), false);
    for_each_one_way(speck.bounds(), &mut |pair_with| {
        any |= pair_with(part, outline).at(part).is_deeper_than(GRAZED)
            && pair_with(&speck, None).at(&speck).is_deeper_than(0.0);
    });
    any
}
