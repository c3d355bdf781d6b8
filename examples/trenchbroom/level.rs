//! The classes of the level's entities, and what moves its door and its lift.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{BrushTrigger, TrenchBroomHitboxPlugin};
use bevy_hitbox_motion::prelude::*;
use bevy_trenchbroom::{
    config::WriteTrenchBroomConfigOnStartPlugin,
    geometry::{BrushGeometry, Brushes},
    prelude::*,
};

/// How far the door sinks, in metres.
const DOOR_DEPTH: f32 = 1.95;

/// Sinks into the floor while anyone is in the `trigger_door`.
#[solid_class]
#[require(Solid::Kinematic)]
struct FuncDoor;

#[solid_class]
#[require(BrushTrigger)]
struct TriggerDoor;

/// Rises while anyone stands on it.
#[solid_class]
#[derive(Default)]
#[require(Solid::Kinematic, MovingPlatform)]
struct FuncLift {
    /// In the editor's units.
    height: f32,
}

#[solid_class]
#[require(BrushTrigger)]
pub(crate) struct TriggerGoal;

#[point_class]
pub(crate) struct PlayerStart;

#[point_class]
pub(crate) struct MonsterStart;

pub(crate) fn plugin(app: &mut App) {
    let config = TrenchBroomConfig::new("bevy_hitbox")
        .default_solid_scene_hooks(|| SceneHooks::new().convex_collider());
    // To edit the level, leave this plugin on. It tells the TrenchBroom on your computer of the classes.
    let loader =
        TrenchBroomPlugins(config).build().disable::<WriteTrenchBroomConfigOnStartPlugin>();
    // A game with Bevy's default features needs none of this: they include `reflect_auto_register`.
    app.register_type::<(FuncDoor, TriggerDoor, FuncLift, TriggerGoal, PlayerStart, MonsterStart)>()
        .register_type::<(Brushes, BrushGeometry, GenericMaterial3d, PointLight, SpotLight, DirectionalLight)>();
    app.add_plugins((loader, TrenchBroomHitboxPlugin::default()))
        .add_systems(Update, (run_door, run_lift));
}

fn run_door(
    mut door: Single<&mut Transform, With<FuncDoor>>,
    trigger: Single<Entity, With<TriggerDoor>>,
    characters: Query<(), With<Character>>,
    collisions: Collisions,
    time: Res<Time>,
) {
    let is_wanted = collisions.of(*trigger).any(|contact| characters.contains(contact.other));
    let goal = Vec3::NEG_Y * if is_wanted { DOOR_DEPTH } else { 0.0 };
    door.translation = door.translation.move_towards(goal, 4.0 * time.delta_secs());
}

fn run_lift(
    lift: Single<(Entity, &FuncLift, &mut Transform)>,
    grounds: Query<&Ground>,
    loader: Res<TrenchBroomServer>,
    time: Res<Time>,
) {
    let (entity, lift, mut transform) = lift.into_inner();
    let has_rider = grounds.iter().any(|ground| ground.entity() == Some(entity));
    let goal = Vec3::Y * if has_rider { lift.height / loader.config.scale } else { 0.0 };
    transform.translation = transform.translation.move_towards(goal, 2.0 * time.delta_secs());
}
