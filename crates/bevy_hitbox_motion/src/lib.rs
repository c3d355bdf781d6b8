#![doc = include_str!("../docs/motion.md")]
#![forbid(unsafe_code)]

mod abilities;
mod camera;
mod character;
mod events;
mod hits;
mod math;
mod patrol;
mod plugin;
mod settings;
mod velocity;

pub use prelude::*;
pub use velocity::MotionState;

/// What a game needs: `use bevy_hitbox_motion::prelude::*;`.
pub mod prelude {
    pub use crate::{
        abilities::{
            air_jumps::AirJumps,
            climb::{Climb, Ladder},
            crouch::Crouch,
            dash::Dash,
            drop_down::DropDown,
            ledge_grab::LedgeGrab,
            swim::{Swim, Water},
            wall_jump::WallJump,
            wall_slide::WallSlide,
        },
        camera::{CameraBoom, Eye},
        character::{
            Character, Intent,
            state::{Activity, CharacterState},
        },
        events::{JumpEvent, JumpKind, LandEvent},
        patrol::Patrol,
        plugin::{MotionPlugin, MotionSystems},
        velocity::{Drag, Friction, Gravity, Restitution, Velocity},
    };
}
