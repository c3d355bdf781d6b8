//! An app with a steady clock.

use std::time::Duration;

pub(crate) use bevy::prelude::*;
use bevy::{ecs::schedule::SingleThreadedExecutor, time::TimeUpdateStrategy};
pub(crate) use bevy_hitbox::prelude::*;
pub(crate) use bevy_hitbox_motion::prelude::*;

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) rate: u32,
    pub(crate) jumps: Vec<JumpKind>,
    pub(crate) landings: Vec<LandEvent>,
}

/// Runs a test at several frame rates. At each, a tenth of a second is a whole number of steps.
pub(crate) fn at_any_rate(test: impl Fn(&mut Game)) {
    for rate in [30, 60, 240] {
        println!("at {rate} Hz");
        test(&mut Game::new(rate));
    }
}

impl Game {
    pub(crate) fn new(rate: u32) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, CollisionPlugin::default(), MotionPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.update();
        Self { app, rate, jumps: Vec::new(), landings: Vec::new() }
    }

    pub(crate) fn add(&mut self, (x, y): (i32, i32), bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn((bundle, Transform::from_xyz(x as f32, y as f32, 0.0))).id()
    }

    /// A rectangle, by its least and its greatest corner.
    pub(crate) fn block(
        &mut self,
        [left, low, right, high]: [i32; 4],
        bundle: impl Bundle,
    ) -> Entity {
        let size = ivec2(right - left, high - low).as_vec2();
        self.add(
            (left, low),
            (Hitbox::rectangle(size.x, size.y).with_offset(size.extend(0.0) / 2.0), bundle),
        )
    }

    pub(crate) fn floor(&mut self) -> Entity {
        self.block([-2000, -20, 2000, 0], Solid::Static)
    }

    /// A character of 12 by 20, with its origin at its feet. So it runs at 120, jumps 50 high, and has a gravity of 1000.
    pub(crate) fn hero(&mut self, at: (i32, i32), bundle: impl Bundle) -> Entity {
        let hero = self.add(
            at,
            (Character::default(), Hitbox::rectangle(12.0, 20.0).with_offset(Vec3::Y * 10.0)),
        );
        self.edit(hero).insert(bundle);
        self.step();
        hero
    }

    pub(crate) fn step(&mut self) {
        self.app.update();
        let world = self.app.world_mut();
        self.jumps.extend(world.resource_mut::<Messages<JumpEvent>>().drain().map(|it| it.kind));
        self.landings.extend(world.resource_mut::<Messages<LandEvent>>().drain());
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        (0..(seconds * self.rate as f32).round() as u32).for_each(|_| self.step());
    }

    /// Holds an intent for a time, and returns the greatest height that the character had meanwhile.
    pub(crate) fn hold(&mut self, hero: Entity, intent: Intent, seconds: f32) -> f32 {
        self.edit(hero).insert(intent);
        let heights = (0..(seconds * self.rate as f32).round() as u32).map(|_| {
            self.step();
            self.at(hero).y
        });
        heights.fold(f32::MIN, f32::max)
    }

    /// Holds an intent until the character does something.
    #[track_caller]
    pub(crate) fn hold_until(&mut self, hero: Entity, intent: Intent, activity: Activity) {
        self.edit(hero).insert(intent);
        let is_reached = (0..5 * self.rate).any(|_| {
            self.step();
            self.activity(hero) == activity
        });
        assert!(is_reached, "it is {:?} at {}", self.activity(hero), self.at(hero));
    }

    pub(crate) fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub(crate) fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.app.world().get::<T>(entity).unwrap().clone()
    }

    pub(crate) fn at(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub(crate) fn activity(&self, hero: Entity) -> Activity {
        self.get::<CharacterState>(hero).activity()
    }

    #[track_caller]
    pub(crate) fn assert_at(&self, entity: Entity, (x, y): (f32, f32)) {
        assert!(self.at(entity).xy().abs_diff_eq(vec2(x, y), 0.05), "it is at {}", self.at(entity));
    }
}

#[track_caller]
pub(crate) fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

pub(crate) const IDLE: Intent = go(0, 0);
pub(crate) const JUMP: Intent = Intent { jump: true, ..IDLE };
pub(crate) const LIFT: (Solid, MovingPlatform) = (Solid::Kinematic, MovingPlatform);

pub(crate) const fn go(x: i32, y: i32) -> Intent {
    Intent { heading: vec3(x as f32, y as f32, 0.0), jump: false, crouch: false, dash: false }
}
