// The first definition of a link counts. See `manual`.
#![doc = "[motion]: ../bevy_hitbox_motion/index.html"]
#![doc = include_str!("manual/links.md")]
#![doc = include_str!("../docs/start.md")]
#![forbid(unsafe_code)]

mod assets;
mod collisions;
mod components;
mod event;
mod frame;
mod grid;
pub mod manual;
mod measures;
mod mistakes;
mod parallel;
mod part;
mod plugin;
mod query;
mod rules;
mod schedule;
mod solids;
mod state;
mod step;
mod store;
mod tools;
mod trees;

#[cfg(feature = "mesh")]
pub use assets::meshes::scene_rules::SceneNode;
pub use hitbox_core::{mover::TraceAction, pair::HitboxPenetration};
pub use hitbox_tree::{self as tree, Bounds};
pub use prelude::*;
#[cfg(feature = "gizmos")]
pub use tools::gizmos;

pub use crate::{
    collisions::Contact,
    components::{hitbox::HitboxError, move_hits::FaceHit},
    grid::{GridCell, GridError},
    part::Part,
    query::{
        Hit, Moment, MoveHit, Moved, Overlap, Walked, Walking, WalkingComponents,
        WalkingComponentsItem,
    },
    state::CollisionState,
    tools::{
        diagnostics::CollisionDiagnosticsPlugin,
        explain::{Explanation, explain, explain_cell},
        recorder::CollisionRecorder,
        replay::{ExportError, Rewind},
        trace::{Trace, TraceEntry},
    },
};

/// What a game needs: `use bevy_hitbox::prelude::*;`.
pub mod prelude {
    pub use hitbox_core::{Side, mover::Response};

    #[cfg(feature = "mesh")]
    pub use crate::assets::meshes::{
        from_mesh::HitboxFromMesh, from_scene::HitboxesFromScene, scene_rules::HitboxSceneRules,
    };
    #[cfg(feature = "aseprite")]
    pub use crate::assets::sprites::aseprite::AsepriteSettings;
    #[cfg(feature = "sprite")]
    pub use crate::assets::sprites::fit::FitToSprite;
    #[cfg(feature = "frames")]
    pub use crate::assets::sprites::{
        frames::{HitboxFrames, HitboxGroup},
        sheet::HitboxSheet,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::{HitboxGizmos, HitboxGizmosPlugin};
    #[cfg(feature = "picking")]
    pub use crate::tools::picking::HitboxPickingPlugin;
    pub use crate::{
        collision_layers,
        collisions::Collisions,
        components::{
            combat::{Bounce, HitsLeft, Ignores, KeepsPast, SweptFrom, SweptRotation},
            ground::{FloorSnap, Ground, MaxSlope},
            hitbox::{Hitbox, HitboxDisabled, HitboxOwner, JoinGrids},
            layer_names::LayerNames,
            layers::CollisionLayers,
            move_hits::MoveHits,
            movement::{CornerForgiveness, CornerNudge, StepUp, Swept, Teleport},
            platform::{Conveyor, DropThrough, MovingPlatform, OneWay, OneWayTrigger},
            solid::{PushSideways, PushWeight, Solid},
            touching::Touching,
            up::Up,
        },
        event::{BounceEvent, CollisionEvent, CollisionPhase, CrushEvent},
        grid::{Tile, TileGrid},
        plugin::{CollisionPlugin, refresh_hitboxes},
        query::{HitboxFilter, HitboxQuery, PastHitboxes},
        schedule::CollisionSystems,
        trees::HitboxTrees,
    };
}
