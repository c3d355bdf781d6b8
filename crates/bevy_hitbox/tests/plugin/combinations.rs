//! Features that work alone also work together.

mod belts;
mod corners;
mod landings;
mod one_ways;
mod paths;
mod piles;
mod pinches;
mod shots;
mod squeezes;
mod turning;

use crate::scene::*;

impl Scene {
    /// A body that walks as a platformer's player does.
    fn character(&mut self, at: impl Pair, hitbox: Hitbox) -> Entity {
        self.node(
            at,
            (hitbox, Solid::Dynamic, MaxSlope::degrees(50.0), FloorSnap(4.0), StepUp(4.0)),
        )
    }

    fn has_ground(&mut self, body: Entity) -> bool {
        self.edit(body).get::<Ground>().unwrap().entity().is_some()
    }
}

/// Each is 12 wide and 20 high.
const BOX_AND_CAPSULE: [Hitbox; 2] = [Hitbox::rectangle(12.0, 20.0), Hitbox::capsule_2d(6.0, 8.0)];
