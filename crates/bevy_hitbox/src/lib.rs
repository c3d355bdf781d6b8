#![doc = include_str!("../docs/start.md")]
#![forbid(unsafe_code)]

mod bodies;
mod body;
mod collisions;
mod components;
mod diagnostics;
mod event;
mod explain;
mod geometry;
#[cfg(feature = "gizmos")]
pub mod gizmos;
pub mod manual;
mod plugin;
mod query;
mod step;
mod sweep;
mod trees;

pub use hitbox_tree::{self as tree, Bounds};
pub use prelude::*;

pub use crate::{
    collisions::Contact,
    diagnostics::CollisionDiagnosticsPlugin,
    explain::{Explanation, explain},
    query::{Hit, MoveHit, Moved},
};

/// What a game needs: `use bevy_hitbox::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{HitboxGizmos, HitboxGizmosPlugin};
    pub use crate::{
        collisions::Collisions,
        components::{
            hitbox::{Hitbox, HitboxOwner},
            layers::CollisionLayers,
            movement::{CornerNudge, StepUp, Swept, Teleport},
            platform::{DropThrough, MovingPlatform, OneWay},
            solid::Solid,
            touching::Touching,
        },
        event::{CollisionEvent, CollisionPhase, CrushEvent},
        geometry::side::Side,
        plugin::{CollisionPlugin, CollisionSystems},
        query::{HitboxFilter, HitboxQuery, Response},
        step::read_transforms::refresh_hitboxes,
        trees::HitboxTrees,
    };
}
