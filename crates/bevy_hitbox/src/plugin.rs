//! The plugin, and the order of a step.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::{
    CollisionState,
    measures::{Measures, Trails, timed},
    prelude::*,
    schedule::{AfterAnimation, StepSystems},
    step,
};

/// Runs one step of collision each time that its schedule runs.
#[derive(Clone, Debug)]
pub struct CollisionPlugin {
    pub(crate) schedule: InternedScheduleLabel,
    past_steps: usize,
}

impl CollisionPlugin {
    /// Steps in this schedule. A game that moves things in `FixedUpdate` wants `FixedPostUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), past_steps: 0 }
    }

    /// Remembers where the hitboxes with [`KeepsPast`] were after each of the latest so many steps, for
    /// [`PastHitboxes`]. The default is none.
    #[must_use]
    pub fn with_past_steps(self, past_steps: usize) -> Self {
        Self { past_steps, ..self }
    }
}

impl Default for CollisionPlugin {
    /// Steps once a frame, in `PostUpdate`, before transforms are propagated.
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// Lets [`HitboxQuery`] see what was spawned, moved or changed since the last step. It pushes
/// nothing out, and advances no path and no contact.
///
/// Add it as a system between the one that spawns and the one that asks, or queue it with
/// `commands.queue(refresh_hitboxes)`. Between the stages of a step it does nothing, so in the
/// plugin's own schedule, order it before or after [`CollisionSystems`].
pub fn refresh_hitboxes(world: &mut World) {
    step::refresh(world);
}

impl Plugin for CollisionPlugin {
    fn build(&self, app: &mut App) {
        use CollisionSystems::*;

        macro_rules! register {
            ($($kind:ident { $($field:ident: $type:ty,)+ })+) => {
                $($(app.register_type::<$type>();)+)+
            };
        }
        crate::components::table::with_components!(register);

        app.add_message::<CollisionEvent>()
            .add_message::<BounceEvent>()
            .add_message::<CrushEvent>()
            .insert_resource(HitboxTrees::new(self.past_steps))
            .init_resource::<CollisionState>()
            .init_resource::<Measures>()
            .init_resource::<Trails>()
            .configure_sets(
                self.schedule,
                (ReadTransforms, Resolve, BroadPhase, NarrowPhase, Report)
                    .chain()
                    .before(TransformSystems::Propagate),
            )
            .add_systems(
                self.schedule,
                (
                    timed(ReadTransforms, step::sync)
                        .in_set(ReadTransforms)
                        .in_set(StepSystems::Sync),
                    timed(Resolve, step::resolve).in_set(Resolve),
                    timed(BroadPhase, step::broad_phase).in_set(BroadPhase),
                    timed(NarrowPhase, step::narrow_phase).in_set(NarrowPhase),
                    timed(Report, step::report).in_set(Report).in_set(StepSystems::Events),
                ),
            );
        app.edit_schedule(self.schedule, |schedule| _ = schedule.add_build_pass(AfterAnimation));
        #[cfg(feature = "mesh")]
        crate::assets::meshes::add(app, self.schedule);
        #[cfg(feature = "serialize")]
        app.register_type::<CollisionState>();
        #[cfg(any(feature = "frames", feature = "sprite"))]
        crate::assets::sprites::add(app, self.schedule);
    }

    /// `AssetPlugin` may have been added after this one.
    #[cfg(feature = "frames")]
    fn finish(&self, app: &mut App) {
        crate::assets::sprites::sheet::register(app);
    }
}
