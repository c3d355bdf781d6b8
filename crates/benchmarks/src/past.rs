//! Rays into the past of 32 players with 15 hitboxes each, beside the same rays in the present.

use std::{error::Error, f32::consts::TAU, hint::black_box};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::apps::engine::{median, time};

const PLAYERS: usize = 32;
const BONES: usize = 15;
const KEPT: u64 = 32;
const STEPS: u64 = 400;
/// The side of the arena in metres, and how far a ray goes.
const SIDE: f32 = 40.0;
const REACH: f32 = 100.0;

#[derive(Component)]
struct Player;

struct Shot {
    from: Vec3,
    way: Vec3,
    others: HitboxFilter<'static>,
    /// How many steps ago its shooter saw the world, and the fraction.
    lag: (u64, f32),
}

pub fn run() -> Result<(), Box<dyn Error>> {
    for count in [4, 32, 1000] {
        compare(count)?;
    }
    Ok(())
}

/// Plays a match with so many rays after each step.
fn compare(count: usize) -> Result<(), Box<dyn Error>> {
    let (mut rng, mut times, mut hits) = (Rng::with_seed(1), [const { Vec::new() }; 4], [0; 2]);
    let mut apps = [0, KEPT].map(arena);
    let mut state = SystemState::<(HitboxQuery, PastHitboxes)>::new(apps[1].world_mut());
    for step in 1..=STEPS {
        for (app, times) in apps.iter_mut().zip(&mut times[2..]) {
            animate(app.world_mut(), step);
            times.push(time(|| app.update()));
        }
        if step < KEPT {
            continue;
        }
        let shots = shots(apps[1].world_mut(), count, &mut rng);
        let (present, past) = state.get(apps[1].world())?;
        let now = |it: &Shot| present.ray(it.from, it.way, REACH, &it.others);
        let then = |it: &Shot| {
            past.at(past.step() - it.lag.0, it.lag.1)?.ray(it.from, it.way, REACH, &it.others)
        };
        times[0].push(time(|| hits[0] += black_box(shots.iter().filter_map(now).count())));
        times[1].push(time(|| hits[1] += black_box(shots.iter().filter_map(then).count())));
    }
    if hits[1] < hits[0] / 2 {
        return Err(format!("the past has {} hits, and the present {}", hits[1], hits[0]).into());
    }
    // The mean, since a ray that is the first to look at a step pays for that step's tree.
    let [now, then] = [0, 1].map(|it| times[it].iter().sum::<f64>() / times[it].len() as f64);
    let [now_us, then_us] = [now, then].map(|ms| 1e3 * ms / count as f64);
    println!(
        "{count} rays a step: {then_us:.2} us in the past, {now_us:.2} us now, {:.1}x",
        then / now
    );
    println!(
        "  a step: {:.3} ms with a past, {:.3} ms without",
        median(&times[3]),
        median(&times[2])
    );
    Ok(())
}

fn arena(kept: u64) -> App {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default().with_past_steps(kept as usize));
    let bone = (Hitbox::capsule(0.08, 0.3).rotating(), CollisionLayers::new(1, 2));
    for _ in 0..PLAYERS {
        let mut player = app.world_mut().spawn((Player, HitboxOwner, Transform::default()));
        player.with_children(|player| (0..BONES).for_each(|_| _ = player.spawn(bone.clone())));
        if kept > 0 {
            player.insert(KeepsPast);
        }
    }
    app
}

/// Each player runs in a circle at 6 m/s, and each bone sways.
fn animate(world: &mut World, step: u64) {
    let (mut rng, phase) = (Rng::with_seed(2), step as f32 / 60.0);
    let mut all = world.query::<(&mut Transform, Has<Player>)>();
    for (mut transform, is_player) in all.iter_mut(world) {
        let (place, start) = (vec3(rng.f32() - 0.5, rng.f32(), rng.f32() - 0.5), rng.f32() * TAU);
        if is_player {
            transform.rotation = Quat::from_rotation_y(start + 2.0 * phase);
            transform.translation = place.with_y(0.0) * SIDE + transform.rotation * Vec3::X * 3.0;
        } else {
            transform.rotation = Quat::from_rotation_x((start + 9.0 * phase).sin());
            transform.translation = place * vec3(0.6, 1.8, 0.3);
        }
    }
}

/// Each is from one player's eye at another's chest, by a shooter who is 1 to 12 steps behind.
fn shots(world: &mut World, count: usize, rng: &mut Rng) -> Vec<Shot> {
    let mut players = world.query_filtered::<(Entity, &Transform), With<Player>>();
    let players = Vec::from_iter(players.iter(world));
    let shot = |_| {
        let own = rng.usize(..PLAYERS);
        let [(shooter, from), (_, to)] =
            [own, own + rng.usize(1..PLAYERS)].map(|it| players[it % PLAYERS]);
        let (from, to) = (from.translation + Vec3::Y * 1.6, to.translation + Vec3::Y);
        let (others, lag) =
            (HitboxFilter::all().excluding([shooter]), (rng.u64(1..=12), rng.f32()));
        Shot { from, way: (to - from).normalize(), others, lag }
    };
    (0..count).map(shot).collect()
}
