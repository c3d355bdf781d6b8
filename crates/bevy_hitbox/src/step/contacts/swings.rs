//! When the paths of two bodies first meet, if either swings.

use hitbox_core::pair::{Impact, SwingCast, Swinging};

use crate::{
    Bounds,
    step::moves::{Crossing, Moved},
    store::Body,
};

/// A swing that is in another body by no more than so many times their rounding has only grazed it.
const GRAZE: f32 = 2.0;

/// Adds at least the first crossing of each contact that the two can make.
pub(super) fn cross([a, b]: [Body; 2], moved: &Moved, crossings: &mut Vec<Crossing>) {
    let mut until = 1.0;
    _ = a.for_each_leaf(ends_in(a, moved.reach(b), moved), |own| {
        _ = b.for_each_leaf(ends_in(b, moved.reach(a), moved), |other| {
            if let Some(impact) = impact([own, other], moved, until) {
                crossings.push(Crossing {
                    ids: [own.id(), other.id()],
                    impact,
                    blocks: false,
                    is_ledge: false,
                });
                if !b.has_many_groups() {
                    until = impact.time.min(until);
                }
            }
        });
    });
}

/// Where the leaves whose paths come into a region are now.
fn ends_in(body: Body, region: Bounds, moved: &Moved) -> Bounds {
    if moved.swing(body).is_some() { body.bounds() } else { body.ends_of_paths_into(region) }
}

fn impact(bodies @ [a, b]: [Body; 2], moved: &Moved, until: f64) -> Option<Impact> {
    let paths = [moved.path_beside(a, b), moved.path_beside(b, a)];
    if !paths.iter().all(|path| path.bounds().is_finite()) {
        return None;
    }
    let is_flat = a.placed().is_rectangle() || b.placed().is_rectangle();
    let shapes = bodies.map(|body| {
        Swinging::new(&body.shape(), moved.swing(body).map(|swing| (swing, body.turns())), is_flat)
    });
    let tolerance = (GRAZE * (a.placed().rounding() + b.placed().rounding()).max_element()).into();
    paths[0].alongside(&paths[1]).find_map(|(times @ [from, to], legs)| {
        let shifts = [0, 1].map(|index| {
            let (body, leg) = (bodies[index], &legs[index]);
            [moved.shift(body, from, &leg.from), moved.shift(body, to, &leg.to)]
        });
        SwingCast { shapes: &shapes, times, shifts, tolerance, until }.impact()
    })
}
