use bevy::prelude::*;

use crate::{
    Character, JumpEvent, JumpKind,
    character::walk::Steered,
    events::Announcer,
    settings::{Check, Settings},
};

/// Lets a character jump again in the air. A floor, a ladder, a ledge or water gives the jumps back.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox_motion"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Character)]
pub struct AirJumps {
    /// How many. The default is 1: a double jump.
    pub count: u32,
    /// How high each goes. The default is that of the character's own jump.
    pub height: Option<f32>,
    used: u32,
}

impl AirJumps {
    /// So many jumps in the air.
    pub const fn new(count: u32) -> Self {
        Self { count, height: None, used: 0 }
    }

    /// Sets how high each jump goes.
    #[must_use]
    pub const fn with_height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }
}

impl Default for AirJumps {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Settings for AirJumps {
    fn check(&mut self, check: &mut Check) {
        check.scaled("`height`", &mut self.height);
    }
}

pub(crate) fn jump(
    mut characters: Query<(Steered, &mut AirJumps)>,
    mut jumps: Announcer<JumpEvent>,
) {
    for (mut body, mut air) in &mut characters {
        if body.state.has_footing() {
            air.used = 0;
        } else if body.state.press_time.is_some() && body.state.is_free() && air.used < air.count {
            air.used += 1;
            body.jump(
                air.height.unwrap_or(body.character.jump_height(&body.state)),
                JumpKind::Air,
                &mut jumps,
            );
        }
    }
}
