#![doc = include_str!("../docs/start.md")]
#![forbid(unsafe_code)]

#[cfg(any(feature = "frames", feature = "sprite"))]
mod art;
mod buffers;
mod collisions;
mod components;
mod diagnostics;
mod event;
mod explain;
mod frame;
mod geometry;
#[cfg(feature = "gizmos")]
pub mod gizmos;
mod grid;
pub mod manual;
mod measures;
mod mistakes;
#[cfg(feature = "mesh")]
mod models;
mod mover;
mod parallel;
mod part;
#[cfg(feature = "picking")]
mod picking;
mod plugin;
mod query;
mod recorder;
mod replay;
mod rules;
mod schedule;
mod state;
mod step;
mod store;
mod trace;
mod trees;

pub use hitbox_tree::{self as tree, Bounds};
pub use prelude::*;

pub use crate::{
    collisions::Contact,
    diagnostics::CollisionDiagnosticsPlugin,
    explain::{Explanation, explain, explain_cell},
    geometry::shape::HitboxPenetration,
    grid::{GridCell, GridError},
    part::Part,
    query::{Hit, Moment, MoveHit, Moved, Overlap, Walked, Walking},
    recorder::CollisionRecorder,
    replay::{ExportError, Rewind},
    state::CollisionState,
    trace::{Trace, TraceAction, TraceEntry},
};

/// What a game needs: `use bevy_hitbox::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "aseprite")]
    pub use crate::art::aseprite::AsepriteSettings;
    #[cfg(feature = "sprite")]
    pub use crate::art::fit::FitToSprite;
    #[cfg(feature = "frames")]
    pub use crate::art::{
        frames::{HitboxFrames, HitboxGroup},
        sheet::HitboxSheet,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{HitboxGizmos, HitboxGizmosPlugin};
    #[cfg(feature = "mesh")]
    pub use crate::models::{from_mesh::HitboxFromMesh, from_scene::HitboxesFromScene};
    #[cfg(feature = "picking")]
    pub use crate::picking::HitboxPickingPlugin;
    pub use crate::{
        collisions::Collisions,
        components::{
            combat::{Bounce, HitsLeft, Ignores, KeepsPast, SweptFrom, SweptRotation},
            ground::{FloorSnap, Ground, MaxSlope},
            hitbox::{Hitbox, HitboxOwner},
            layer_names::LayerNames,
            layers::CollisionLayers,
            movement::{CornerForgiveness, CornerNudge, StepUp, Swept, Teleport},
            platform::{Conveyor, DropThrough, MovingPlatform, OneWay, OneWayTrigger},
            solid::{PushSideways, PushWeight, Solid},
            touching::Touching,
        },
        event::{BounceEvent, CollisionEvent, CollisionPhase, CrushEvent},
        geometry::side::Side,
        grid::{JoinGrids, Tile, TileGrid},
        plugin::{CollisionPlugin, refresh_hitboxes},
        query::{HitboxFilter, HitboxQuery, PastHitboxes, Response},
        schedule::CollisionSystems,
        trees::HitboxTrees,
    };
}
