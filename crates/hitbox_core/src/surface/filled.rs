//! Whether solids together leave no gap in a region.

use glam::{BVec3, Vec3};

use crate::{Bounds, Side, bounds::face};

/// Whether some solids fill a thin region: their `bounds` cover it, and one of them `holds` each of its corners and its
/// middle. For boxes that is exact.
pub fn is_filled(region: Bounds, bounds: &[Bounds], holds: impl Fn(Vec3) -> bool) -> bool {
    is_covered(region, bounds)
        && corners(BVec3::TRUE)
            .map(|is_high| Vec3::select(is_high, region.max, region.min))
            .chain([region.center()])
            .all(holds)
}

/// Whether a body with no thickness lies in a seam: whichever way it were thickened, it would overlap a solid.
pub fn is_in_seam(
    body @ Bounds { min, max }: Bounds,
    overlaps_any: impl Fn(Bounds) -> bool,
) -> bool {
    let is_thin = min.cmpeq(max);
    // The step from zero to the next number would be lost in the arithmetic of shapes.
    let flat = |corner: Vec3| if body.is_rectangle() { corner.with_z(0.0) } else { corner };
    let thickness = f32::EPSILON * flat(min.abs().max(max.abs())).max_element().max(f32::EPSILON);
    is_thin.any()
        && corners(is_thin).all(|is_high| {
            let min = Vec3::select(is_thin & !is_high, min - thickness, min);
            overlaps_any(Bounds { min, max: Vec3::select(is_high, max + thickness, max) })
        })
}

/// Each choice of the high or the low end, on some axes.
fn corners(axes: BVec3) -> impl Iterator<Item = BVec3> {
    let choices = (0..8).filter(move |bits| bits & !axes.bitmask() == 0);
    choices.map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0))
}

/// Whether boxes together cover a region. What one leaves over is left to those after it.
fn is_covered(mut region: Bounds, solids: &[Bounds]) -> bool {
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
