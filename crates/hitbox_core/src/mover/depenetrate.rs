//! Takes a body to the nearest position that is free of its obstacles.
//!
//! For one solid that is the shortest way out. For many it depends only on the space that they fill together, so tiles
//! have no seams, and a corner is left in one step.

mod search;
mod straight;

use glam::Vec3;

use super::{
    crush::Presses,
    level::{Mobility, Obstacle},
    narrow_gap,
    obstacles::Obstacles,
    settings::Settings,
};
use crate::{shape::Placed, tolerance::CONTACT_MARGIN};
use search::Ask;

pub(super) use search::Search;

/// A body can be caught in this many gaps at once.
const MOST_GAPS: usize = 4;

impl Search {
    /// Returns where a body ends. If it is caught between two solids, those that it is left in are added to `presses` and
    /// ignored by `obstacles`.
    #[inline]
    pub(super) fn depenetrate(
        &mut self,
        start: Vec3,
        came_from: Option<Vec3>,
        settings: &Settings,
        obstacles: &mut Obstacles,
        presses: &mut Presses,
    ) -> Vec3 {
        match obstacles.blocker(start, start, Obstacles::overlaps) {
            None => start,
            Some(_) => self.find_way_out(start, came_from, settings, obstacles, presses),
        }
    }

    fn find_way_out(
        &mut self,
        start: Vec3,
        came_from: Option<Vec3>,
        settings: &Settings,
        obstacles: &mut Obstacles,
        presses: &mut Presses,
    ) -> Vec3 {
        // A body may always go back as far as it came, or a little way. Going further could squirt it out from between two
        // solids, so that is only for one that is not between two.
        let (body, up) = (obstacles.envelope(start), settings.up.side());
        let came = obstacles.previous.map_or(0.0, |previous| previous.distance(start));
        let within = came.max(body.half().min_element()) + body.slack().length();
        let keeps_side = obstacles.previous.is_some();
        let ask = Ask {
            body,
            origin: start,
            came_from,
            within,
            settings,
            keeps_side,
            keeps_height: false,
        };
        let mut free = self.run(&ask, obstacles, &Obstacles::is_in);
        for _ in 0..MOST_GAPS {
            let found = if free.is_none() { narrow_gap::find(start, up, obstacles) } else { break };
            if found.is_empty() {
                break;
            }
            presses.leave_in(&found, start, obstacles);
            // Each solid that it is left in slows every later search.
            if found.len() > MOST_GAPS {
                break;
            }
            free = self.run(&ask, obstacles, &Obstacles::is_in);
        }
        let free = free.or_else(|| {
            self.run(&Ask { within: f32::INFINITY, ..ask }, obstacles, &Obstacles::is_in)
        });
        let free = free.unwrap_or_else(|| straight::way_out(start, up, keeps_side, obstacles));
        let ask = for_rounding(body.at(free), start, settings);
        // In a gap that fits but for rounding, the static solids at least are kept clear.
        let overlaps_static = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
            solid.mobility == Mobility::Static && obstacles.overlaps(part, solid)
        };
        self.run(&ask, obstacles, &Obstacles::overlaps)
            .or_else(|| self.run(&ask, obstacles, &overlaps_static))
            .unwrap_or(free)
    }

    /// Removes the overlaps with solids that are mere rounding, if there is room.
    pub(super) fn remove_slivers(
        &mut self,
        position: Vec3,
        settings: &Settings,
        obstacles: &Obstacles,
    ) -> Vec3 {
        let is_sliver = |obstacles: &Obstacles, part: &Placed, solid: &Obstacle| {
            solid.mobility != Mobility::Trigger
                && obstacles.overlaps(part, solid)
                && !obstacles.is_in(&part.at(position), solid)
        };
        let ask = for_rounding(obstacles.envelope(position), position, settings);
        self.run(&ask, obstacles, &is_sliver).unwrap_or(position)
    }
}

/// The nearest position at which a body is in none of its obstacles. There is none if the search for it gives up.
pub fn nearest_free(position: Vec3, obstacles: &Obstacles) -> Option<Vec3> {
    let settings = &Settings::default();
    let ask = Ask {
        within: f32::INFINITY,
        ..for_rounding(obstacles.envelope(position), position, settings)
    };
    Search::default().run(&ask, obstacles, &Obstacles::is_in)
}

fn for_rounding(body: Placed, origin: Vec3, settings: &Settings) -> Ask<'_> {
    Ask {
        body,
        origin,
        came_from: None,
        within: CONTACT_MARGIN * body.slack().length(),
        settings,
        keeps_side: false,
        keeps_height: true,
    }
}
