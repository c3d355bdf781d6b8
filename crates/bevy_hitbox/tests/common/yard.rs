//! A busy game with no input: tiles, lifts, a press, falling crates, and bullets that despawn.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

/// The width of a bay, of which the yard has some side by side.
pub(crate) const BAY: u32 = 256;

/// Stands for the label of an entity that is gone.
const DESPAWNED: u32 = u32::MAX - 1;

/// What tells entities apart, whatever their ids.
#[derive(Component, Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(pub(crate) u32);

#[derive(Component, Clone, Copy)]
pub(crate) struct Velocity(pub(crate) Vec2);

#[derive(Component, Clone, Copy)]
pub(crate) struct Bullet;

/// The number of steps, and a hash of all events and positions in them.
#[derive(Resource, Clone, Copy, Default, Hash)]
pub(crate) struct Record {
    pub(crate) steps: u32,
    pub(crate) hash: u64,
    pub(crate) events: u32,
    pub(crate) crushes: u32,
}

impl Record {
    /// Hashes bytes that are the same on every platform, with a function that is fixed for good.
    pub(crate) fn add(&mut self, words: &[u32], vectors: &[Vec3]) {
        let numbers = vectors.iter().flat_map(Vec3::to_array).map(f32::to_bits);
        let mut bytes = Vec::from(self.hash.to_le_bytes());
        bytes.extend(words.iter().copied().chain(numbers).flat_map(u32::to_le_bytes));
        self.hash = seahash::hash(&bytes);
    }
}

/// `Rng::usize` and `Rng::choice` draw other numbers where `usize` has 32 bits.
pub(crate) fn index_below(end: usize, rng: &mut Rng) -> usize {
    rng.u64(..end as u64) as usize
}

/// The systems that move things.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Drive;

/// Adds the game, with its entities spawned in an order that `shuffle` gives.
pub(crate) fn add(app: &mut App, schedule: impl ScheduleLabel + Clone, bays: u32, shuffle: u64) {
    app.add_plugins(CollisionPlugin::new(schedule.clone()).with_past_steps(8))
        .init_resource::<Record>()
        .add_systems(
            schedule.clone(),
            (shoot(bays), drive).chain().in_set(Drive).before(CollisionSystems::ReadTransforms),
        )
        .add_systems(schedule, note_positions.after(CollisionSystems::Report))
        .add_observer(
            |hit: On<CollisionEvent>, labels: Query<&Label>, mut record: ResMut<Record>| {
                let label = |entity| labels.get(entity).map_or(DESPAWNED, |label| label.0);
                let flags = [hit.started(), hit.blocks, hit.owners_started(), hit.owners_ended()];
                record.add(&flags.map(u32::from), &[]);
                let sides = [label(hit.owner), label(hit.other_owner)];
                record.add(&sides, &[hit.point, hit.normal, vec3(hit.depth, hit.fraction, 0.0)]);
                record.events += 1;
            },
        )
        .add_observer(|crush: On<CrushEvent>, mut record: ResMut<Record>| {
            record.add(&[], &[crush.normal * crush.depth]);
            record.crushes += 1;
        });

    let mut grid = TileGrid::new(uvec2(bays * BAY / 16, 24), Vec2::splat(16.0)).unwrap();
    for cell in (0..grid.size().x).flat_map(|x| (0..24).map(move |y| uvec2(x, y))) {
        let is_wall = cell.y % 23 == 0 || cell.x % 16 == 0 || cell.x + 1 == grid.size().x;
        let is_ledge = cell.y == 4 && cell.x % 16 < 4;
        grid.set(cell, is_wall.then_some(Tile::SOLID).or(is_ledge.then_some(Tile::ONE_WAY)))
            .unwrap();
    }
    app.world_mut().spawn((Label(u32::MAX), grid));

    let mut labels = Vec::from_iter(0..bays * 32);
    Rng::with_seed(shuffle).shuffle(&mut labels);
    for label in labels {
        let mut rng = Rng::with_seed(label.into());
        let mut random = |from: f32, to: f32| from + (to - from) * rng.f32();
        let at = |x: f32, y| Transform::from_xyz((label / 32 * BAY) as f32 + x, y, 0.0);
        let mut entity =
            app.world_mut().spawn((Label(label), at(random(30.0, 220.0), random(100.0, 340.0))));
        let shape = Hitbox::rectangle(random(6.0, 20.0), random(6.0, 20.0));
        let velocity = Velocity(vec2(random(-2.0, 2.0), 0.0));
        match label % 32 {
            0 => entity.insert((
                at(90.0, 60.0),
                Hitbox::rectangle(50.0, 6.0),
                Solid::Kinematic,
                MovingPlatform,
                Velocity(vec2(0.3, 0.4)),
            )),
            1 => entity.insert((
                at(210.0, 90.0),
                Hitbox::rectangle(30.0, 30.0),
                Solid::Kinematic,
                Velocity(vec2(0.0, -0.55)),
            )),
            2..6 => entity.insert((Hitbox::circle(random(10.0, 40.0)), Velocity(vec2(0.1, -0.7)))),
            6 => entity.insert((
                Hitbox::compound([shape, Hitbox::rectangle(4.0, 26.0)]),
                Solid::Dynamic,
                Swept,
                velocity,
            )),
            7..20 => entity.insert((shape, Solid::Dynamic, Swept, StepUp(3.0), velocity)),
            20..23 => {
                entity.insert((shape, Solid::Dynamic, PushWeight(3.0), MovingPlatform, velocity))
            }
            _ => entity.insert((shape, Solid::Dynamic, velocity)),
        };
    }
}

fn shoot(bays: u32) -> impl Fn(Res<Record>, Commands) {
    move |record, mut commands| {
        let mut rng = Rng::with_seed(record.steps.into());
        let at = Transform::from_xyz(
            (rng.u32(..bays) * BAY) as f32 + 40.0 + 160.0 * rng.f32(),
            355.0,
            0.0,
        );
        let velocity = Velocity(vec2(rng.f32() * 30.0 - 15.0, -45.0));
        commands.spawn((
            Label(record.steps + (1 << 20)),
            Bullet,
            Hitbox::rectangle(2.0, 2.0),
            Swept,
            at,
            velocity,
        ));
    }
}

/// Crates fall, and hop now and then. All else but bullets goes to and fro, and rests in between.
fn drive(
    mut movers: Query<(&mut Transform, &mut Velocity, &Label, Option<&Touching>, Has<Bullet>)>,
    record: Res<Record>,
) {
    for (mut transform, mut velocity, label, touching, is_bullet) in &mut movers {
        let mut way = [1.0, -1.0, 0.0][(record.steps / 100 % 3) as usize];
        if let Some(touching) = touching {
            let hop = if (record.steps + label.0).is_multiple_of(50) { 7.0 } else { 0.0 };
            velocity.0.y = (if touching.below() { hop } else { velocity.0.y } - 0.3).max(-6.0);
            let is_blocked = if velocity.0.x > 0.0 { touching.right() } else { touching.left() };
            if is_blocked {
                velocity.0.x = -velocity.0.x;
            }
        }
        if is_bullet || touching.is_some() {
            way = 1.0;
        }
        transform.translation += velocity.0.extend(0.0) * way;
    }
}

fn note_positions(things: Query<(&Label, &Transform)>, mut record: ResMut<Record>) {
    record.steps += 1;
    for (label, transform) in things.iter().sort::<&Label>() {
        record.add(&[label.0], &[transform.translation]);
    }
}
