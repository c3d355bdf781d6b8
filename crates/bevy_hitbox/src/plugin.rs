//! The plugin, and the order of a step.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::{
    CollisionState,
    diagnostics::{Measures, timed},
    prelude::*,
    step::{Step, broad_phase, narrow_phase, read_transforms, report, resolve},
};

/// Runs one step of collision each time that its schedule runs.
#[derive(Clone, Debug)]
pub struct CollisionPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl CollisionPlugin {
    /// Steps in this schedule. A game that moves things in `FixedUpdate` wants `FixedPostUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for CollisionPlugin {
    /// Steps once a frame, in `PostUpdate`, before transforms are propagated.
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The stages of a step, in order. In the plugin's schedule, move things before `ReadTransforms`
/// and read results after `Report`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionSystems {
    /// Brings the trees up to date with the entities.
    ReadTransforms,
    /// Finds the pairs whose boxes touch, among those in which something changed.
    BroadPhase,
    /// Decides which of those are contacts, and which block.
    NarrowPhase,
    /// Follows paths, pushes dynamic solids out, and writes their transforms.
    Resolve,
    /// Updates [`Collisions`] and [`Touching`], and sends the events.
    Report,
}

/// The part of `ReadTransforms` before which hitboxes can still be derived from the art.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadHitboxes;

impl Plugin for CollisionPlugin {
    fn build(&self, app: &mut App) {
        use CollisionSystems::*;

        app.register_type::<Hitbox>()
            .register_type::<HitboxOwner>()
            .register_type::<Solid>()
            .register_type::<CollisionLayers>()
            .register_type::<Touching>()
            .register_type::<Swept>()
            .register_type::<Teleport>()
            .register_type::<StepUp>()
            .register_type::<CornerNudge>()
            .register_type::<OneWay>()
            .register_type::<DropThrough>()
            .register_type::<MovingPlatform>()
            .register_type::<PushSideways>()
            .register_type::<TileGrid>()
            .add_message::<CollisionEvent>()
            .add_message::<CrushEvent>()
            .insert_resource(HitboxTrees::new())
            .init_resource::<Step>()
            .init_resource::<CollisionState>()
            .init_resource::<Measures>()
            .configure_sets(
                self.schedule,
                (ReadTransforms, BroadPhase, NarrowPhase, Resolve, Report)
                    .chain()
                    .before(TransformSystems::Propagate),
            )
            .add_systems(
                self.schedule,
                (
                    timed(ReadTransforms, read_transforms::run).in_set(ReadHitboxes),
                    timed(BroadPhase, broad_phase::run),
                    timed(NarrowPhase, narrow_phase::run),
                    timed(Resolve, resolve::run),
                    timed(Resolve, resolve::write_back::run),
                    timed(Report, report::run),
                    timed(Report, report::touching::run),
                    timed(Report, report::deliver::run),
                )
                    .chain(),
            );
        #[cfg(feature = "serialize")]
        app.register_type::<CollisionState>();
        #[cfg(any(feature = "frames", feature = "sprite"))]
        crate::art::add(app, self.schedule);
    }

    /// `AssetPlugin` may have been added after this one.
    #[cfg(feature = "frames")]
    fn finish(&self, app: &mut App) {
        crate::art::sheet::register(app);
    }
}
