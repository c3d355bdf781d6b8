//! Hitboxes from Bevy's meshes. They are brought up to date at the start of each step.

mod failures;
pub(crate) mod from_mesh;
pub(crate) mod from_scene;
pub(crate) mod nodes;
pub(crate) mod scene_rules;

use bevy::{asset::AssetEventSystems, ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::{CollisionSystems::ReadTransforms, measures::timed, schedule::StepSystems};
use from_mesh::{HitboxFromMesh, Made};
use from_scene::HitboxesFromScene;

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    let has_meshes = resource_exists::<Assets<Mesh>>;
    let systems = (
        timed(ReadTransforms, from_scene::run).run_if(any_with_component::<HitboxesFromScene>),
        timed(ReadTransforms, from_mesh::run).run_if(any_with_component::<HitboxFromMesh>),
    );
    app.register_type::<HitboxFromMesh>()
        .register_type::<HitboxesFromScene>()
        .init_resource::<Made>()
        .add_systems(
            Last,
            (
                from_mesh::forget_changed_meshes.after(AssetEventSystems).run_if(has_meshes),
                failures::run,
            ),
        )
        .add_systems(
            schedule,
            systems
                .chain()
                .in_set(ReadTransforms)
                .before(StepSystems::Art)
                .before(StepSystems::Sync),
        );
}
