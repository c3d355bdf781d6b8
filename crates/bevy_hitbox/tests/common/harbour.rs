//! Ships of tiles, conveyors, coins and joined grids, beside the [`yard`](crate::yard), whose systems drive them.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::yard::{BAY, Drive, Label, Record, Velocity, index_below};

/// Above the labels of the hills, and below those of bullets.
const FIRST_LABEL: u32 = 1 << 18;
const EACH: u32 = 16;
const COIN: Tile = Tile::TRIGGER.with_tag(1).per_cell();

#[derive(Component)]
struct Ship;

/// Adds some bays below those of the hills, with their entities spawned in an order that `shuffle` gives.
pub(crate) fn add(app: &mut App, schedule: impl ScheduleLabel, bays: u32, shuffle: u64) {
    app.add_systems(schedule, sail.before(Drive).ambiguous_with_all()).add_observer(take_coin);
    let world = app
        .world_mut()
        .spawn((Label(FIRST_LABEL - 1), JoinGrids, Transform::from_xyz(0.0, -4000.0, 0.0)))
        .id();
    let mut labels = Vec::from_iter(0..bays * EACH);
    Rng::with_seed(shuffle).shuffle(&mut labels);
    for label in labels {
        let mut rng = Rng::with_seed(label.into());
        let at = |x: f32, y: f32| Transform::from_xyz((label / EACH * BAY) as f32 + x, y, 0.0);
        let start = at(30.0 + 190.0 * rng.f32(), 140.0 + 100.0 * rng.f32());
        let mut entity = app.world_mut().spawn((Label(FIRST_LABEL + label), ChildOf(world), start));
        let moves = (Solid::Dynamic, Velocity(vec2(4.0 * rng.f32() - 2.0, 0.0)));
        match label % EACH {
            0 => entity.insert((at(0.0, 0.0), quay(0, &mut rng))),
            1 => entity.insert((at(128.0, 0.0), quay(7, &mut rng))),
            2 => {
                let mut ship = TileGrid::new(uvec2(4, 2), Vec2::splat(16.0)).unwrap();
                ship.fill(uvec2(0, 0), uvec2(3, 0), Tile::SOLID).unwrap();
                ship.fill(uvec2(0, 1), uvec2(1, 1), COIN).unwrap();
                ship.set(uvec2(3, 1), Tile::LADDER).unwrap();
                entity.insert((at(70.0, 90.0), ship, Solid::Kinematic, MovingPlatform, Ship))
            }
            3..7 => entity.insert((Hitbox::capsule_2d(4.0, 6.0), moves, MaxSlope::degrees(50.0))),
            7..12 => entity.insert((Hitbox::rectangle(9.0, 12.0), moves, CornerForgiveness(2.0))),
            _ => entity.insert((Hitbox::rectangle(7.0, 7.0), moves)),
        };
    }
}

/// Half of a bay, with a wall in one column.
fn quay(wall: u32, rng: &mut Rng) -> TileGrid {
    let slab = Hitbox::rectangle(1.0, 0.25).with_offset(Vec3::Y * -0.375);
    let floors = [Tile::SOLID, Tile::SOLID.with_conveyor(Vec3::X * 0.7), Tile::slope(1.0, 0.5)];
    let things =
        [COIN, Tile::TRIGGER, Tile::one_way_trigger(Side::Above), Tile::SOLID.with_shape(slab)];
    let mut grid = TileGrid::new(uvec2(8, 60), Vec2::splat(16.0)).unwrap();
    for x in 0..8 {
        grid.set(uvec2(x, 0), floors[index_below(floors.len(), rng)]).unwrap();
        for y in 1..5 {
            grid.set(uvec2(x, y), things.get(index_below(8, rng)).copied()).unwrap();
        }
    }
    grid.fill(uvec2(wall, 0), uvec2(wall, 59), Tile::SOLID).unwrap();
    grid
}

fn sail(mut ships: Query<&mut Transform, With<Ship>>, record: Res<Record>) {
    let way = if record.steps % 100 < 50 { 1.0 } else { -1.0 };
    ships.iter_mut().for_each(|mut transform| transform.translation += way * vec3(0.9, 0.3, 0.0));
}

fn take_coin(hit: On<CollisionEvent>, mut grids: Query<&mut TileGrid>) {
    if hit.started() && hit.other_part.tag() == Some(COIN.tag()) {
        grids.get_mut(hit.other).unwrap().set(hit.other_part.cell().unwrap(), None).unwrap();
    }
}
