//! Solids that abut act as one surface.
//!
//! Where a body touches a solid at a corner, several faces have a claim. A face is covered if following it
//! away from the corner leads into another solid. Of the rest, the surface is the one with most behind it.

use glam::DVec3;

use crate::{Bounds, Side, bounds::face, pair::ShapePair};
use smallvec::SmallVec;

/// Faces that differ by less than this angle, in radians, are one but for the rounding of their corners.
const PARALLEL: f64 = 1e-3;

/// The normal of the surface where a body at a position touches `own` at a corner, among all the solids
/// that are `near`. Of those that are as good, it is the one with the least `cost`, and it has one.
pub fn surface_normal(
    at: DVec3,
    own: &ShapePair,
    near: &[ShapePair],
    cost: impl Fn(DVec3) -> Option<f64>,
) -> Option<DVec3> {
    let touching = near.iter().filter(|pair| pair.touches(at)).chain([own]);
    let corners = SmallVec::<[_; 4]>::from_iter(touching.map(|pair| (pair, pair.faces_at(at))));
    let mut best = None::<((bool, usize, f64, [f64; 3]), DVec3)>;
    for (_, faces) in &corners {
        for &normal in faces.iter().filter(|&&normal| own.is_clear_along(at, normal)) {
            let Some(cost) = cost(normal) else { continue };
            let inwards: DVec3 =
                faces.iter().map(|other| -other.reject_from_normalized(normal)).sum();
            let is_covered = faces.len() > 1
                && corners.iter().any(|(_, cover)| leads_into(inwards, normal, cover));
            let in_front =
                corners.iter().filter(|(pair, _)| !pair.is_clear_along(at, normal)).count();
            let key = (is_covered, in_front, cost, (-normal).to_array());
            if best.is_none_or(|(least, _)| key < least) {
                best = Some((key, normal));
            }
        }
    }
    best.map(|(_, normal)| normal)
}

/// Whether a direction along a face leads into the corner between some faces, or along one that abuts it.
fn leads_into(along: DVec3, normal: DVec3, corner: &[DVec3]) -> bool {
    let level = PARALLEL * along.length();
    corner.iter().all(|face| along.dot(*face) < if face.dot(normal) < 0.0 { level } else { -level })
}

/// Whether the solids together fill a region. What one leaves over is left to those after it.
pub fn is_covered(mut region: Bounds, solids: &[Bounds]) -> bool {
    let Some(index) = solids.iter().position(|solid| solid.overlaps(&region)) else { return false };
    Side::ALL.into_iter().all(|side| {
        let (axis, cut, mut rest) = (side.axis(), face(&solids[index], side), region);
        if !side.is_beyond(face(&region, side), cut) {
            return true;
        }
        if side.is_positive() {
            (rest.min[axis], region.max[axis]) = (cut, cut);
        } else {
            (rest.max[axis], region.min[axis]) = (cut, cut);
        }
        is_covered(rest, &solids[index + 1..])
    })
}
