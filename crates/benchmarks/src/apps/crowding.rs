//! How well an engine has kept a horde apart, and how far it has spread it to do so.

use std::fmt;

use bevy::prelude::*;

use super::scene::PRESSER;

/// Shallower overlaps than this are rounding.
const LEAST_DEPTH: f32 = 0.01;

pub struct Crowding {
    overlaps: usize,
    deepest: f32,
    mean_radius: f32,
}

impl Crowding {
    pub fn of(mut positions: Vec<Vec3>, are_round: bool) -> Self {
        positions.sort_by(|a, b| a.x.total_cmp(&b.x));
        let mean_radius =
            positions.iter().map(|it| it.length()).sum::<f32>() / positions.len() as f32;
        let mut crowding = Self { overlaps: 0, deepest: 0.0, mean_radius };
        for (index, &a) in positions.iter().enumerate() {
            for &b in positions[index + 1..].iter().take_while(|b| b.x - a.x < PRESSER) {
                let depth =
                    PRESSER - if are_round { a.distance(b) } else { (b - a).abs().max_element() };
                if depth > LEAST_DEPTH {
                    crowding.overlaps += 1;
                    crowding.deepest = crowding.deepest.max(depth);
                }
            }
        }
        crowding
    }
}

impl fmt::Display for Crowding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { overlaps, deepest, mean_radius } = self;
        write!(f, "{overlaps} overlaps up to {deepest:.2} deep, mean radius {mean_radius:.0}")
    }
}
