//! The plugin, and the order of its systems.

use bevy::{
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
        system::ScheduleSystem,
    },
    prelude::*,
};
use bevy_hitbox::prelude::*;

use crate::{
    Drag, MotionState, abilities, camera, character, hits, patrol, prelude::*, settings::mend,
    velocity,
};

/// Moves whatever has a [`Velocity`], just before each step of collision.
#[derive(Clone, Debug)]
pub struct MotionPlugin {
    schedule: InternedScheduleLabel,
}

impl MotionPlugin {
    /// Give it the same schedule as `CollisionPlugin`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for MotionPlugin {
    /// Runs once a frame, in `PostUpdate`.
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The stages of motion, in order. All but the last come before the step of collision. In the plugin's schedule, write an
/// [`Intent`] or a [`Velocity`] before `Prepare`, and read results after `React`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MotionSystems {
    /// Checks settings, moves what is no dynamic solid, and reads each [`Intent`].
    Prepare,
    /// For a game's own abilities, which may [take a character over](CharacterState::take_over).
    Abilities,
    /// Runs the abilities of this crate, walks and jumps, and moves the dynamic solids.
    Move,
    /// Changes velocities by what was hit, and sends [`LandEvent`]s.
    React,
}

impl Plugin for MotionPlugin {
    fn build(&self, app: &mut App) {
        use MotionSystems::*;

        app.register_type::<(Velocity, Gravity, Restitution, Friction, Drag, MotionState)>()
            .register_type::<(Character, CharacterState, Intent, Patrol, Eye, CameraBoom)>()
            .register_type::<(AirJumps, Climb, Crouch, Dash, DropDown, LedgeGrab, Swim)>()
            .register_type::<(WallJump, WallSlide, Ladder, Water)>()
            .add_message::<JumpEvent>()
            .add_message::<LandEvent>();

        let mend_settings = (
            (
                mend::<Velocity>,
                mend::<Gravity>,
                mend::<Restitution>,
                mend::<Friction>,
                mend::<Drag>,
            )
                .chain(),
            (mend::<Character>, mend::<Intent>, mend::<Patrol>, mend::<Crouch>, mend::<Dash>)
                .chain(),
            (mend::<AirJumps>, mend::<Climb>, mend::<Swim>, mend::<LedgeGrab>).chain(),
            (mend::<WallJump>, mend::<WallSlide>, mend::<Eye>).chain(),
        );
        let prepare = (
            mend_settings.chain(),
            character::equip,
            velocity::equip,
            velocity::advance::<Without<Touching>>,
            refresh_hitboxes.run_if(any_asks_queries),
            patrol::patrol,
            character::state::begin_step,
        );
        // Of two abilities that want a character, the earlier gets it.
        let steer = (
            abilities::crouch::crouch,
            abilities::ledge_grab::grab,
            abilities::dash::dash,
            abilities::climb::climb,
            abilities::swim::swim,
            character::walk::walk_and_jump,
            abilities::wall_jump::jump,
            abilities::air_jumps::jump,
            abilities::wall_slide::slide,
            abilities::drop_down::drop_down,
            velocity::advance::<With<Touching>>,
        );
        let react = (hits::react, character::state::end_step, camera::place_eyes);

        add_stage(app, self.schedule, Prepare, prepare.chain());
        add_stage(app, self.schedule, Move, steer.chain());
        add_stage(app, self.schedule, React, react.chain());
        app.configure_sets(
            self.schedule,
            (
                (Prepare, Abilities, Move).chain().before(CollisionSystems::ReadTransforms),
                React.after(CollisionSystems::Report).before(TransformSystems::Propagate),
            ),
        )
        .configure_sets(self.schedule, Abilities.run_if(time_passes))
        .add_systems(
            PostUpdate,
            (mend::<CameraBoom>, camera::swing_booms)
                .chain()
                .after(React)
                .before(TransformSystems::Propagate),
        );
    }
}

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stage(MotionSystems);

/// Runs a chain of small systems as one. Handing each to a thread would cost more than its work.
fn add_stage<M>(
    app: &mut App,
    schedule: InternedScheduleLabel,
    set: MotionSystems,
    systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
) {
    let mut stage = Schedule::new(Stage(set));
    stage.set_executor(SingleThreadedExecutor::new()).add_systems(systems);
    let run = move |world: &mut World| world.run_schedule(Stage(set));
    app.add_schedule(stage).add_systems(schedule, run.in_set(set).run_if(time_passes));
}

fn time_passes(time: Res<Time>) -> bool {
    !time.delta().is_zero()
}

/// Queries must see the platforms where they are now, and not the world that a rollback has left.
fn any_asks_queries(
    asking: Query<(), Or<(With<Crouch>, With<LedgeGrab>, With<Swim>, With<Patrol>)>>,
) -> bool {
    !asking.is_empty()
}
