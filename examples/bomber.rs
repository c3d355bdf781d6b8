//! A maze on one tile grid, with blocks to blow up and pickups inside them.

mod common;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_hitbox::prelude::*;

const SIZE: UVec2 = uvec2(19, 11);
const CELL: f32 = 56.0;
const HOME: UVec2 = uvec2(1, 9);

const WALL: Tile = Tile::SOLID;
const BLOCK: Tile = Tile::SOLID.with_tag(1);

fn main() -> AppExit {
    App::new()
        .add_plugins(common::window(
            "Bomber",
            "WASD: walk   Space: bomb   Green makes blasts longer",
        ))
        .add_plugins((CollisionPlugin::default(), HitboxGizmosPlugin::default()))
        .init_resource::<Pictures>()
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, drop_bomb, explode, burn_down))
        .run()
}

#[derive(Component)]
#[require(Hitbox::rectangle(40.0, 40.0), Solid::Dynamic, Swept, CornerNudge(20.0))]
struct Player {
    /// In cells.
    reach: f32,
}

#[derive(Component)]
struct Bomb(Timer);

#[derive(Component)]
struct Blast(Timer);

#[derive(Component)]
#[require(Hitbox::circle(12.0))]
struct Pickup;

/// The sprite of each full cell. Collision needs none of them.
#[derive(Resource, Default)]
struct Pictures(HashMap<UVec2, Entity>);

fn square(color: Color, side: f32, at: Vec3) -> impl Bundle {
    (Sprite::from_color(color, Vec2::splat(side)), Transform::from_translation(at))
}

fn setup(mut commands: Commands, mut pictures: ResMut<Pictures>) -> Result {
    let mut grid = TileGrid::new(SIZE, Vec2::splat(CELL))?;
    let mut rng = fastrand::Rng::with_seed(3);
    for cell in (0..SIZE.x).flat_map(|x| (0..SIZE.y).map(move |y| uvec2(x, y))) {
        let (tile, color) =
            if cell.min(SIZE - 1 - cell).min_element() == 0 || cell % 2 == UVec2::ZERO {
                (WALL, Color::srgb(0.25, 0.27, 0.35))
            } else if cell.manhattan_distance(HOME) > 2 && rng.bool() {
                (BLOCK, Color::srgb(0.55, 0.35, 0.2))
            } else {
                continue;
            };
        grid.set(cell, tile)?;
        pictures.0.insert(cell, commands.spawn(square(color, CELL, grid.cell_center(cell))).id());
    }
    commands.spawn((Camera2d, Transform::from_translation(grid.cell_center(SIZE / 2))));
    let picture = square(Color::WHITE, 40.0, grid.cell_center(HOME).with_z(2.0));
    commands.spawn((Player { reach: 1.0 }, picture)).observe(meet);
    commands.spawn(grid);
    Ok(())
}

fn walk(
    mut player: Single<&mut Transform, With<Player>>,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let [left, right, down, up] = [KeyA, KeyD, KeyS, KeyW].map(|key| f32::from(input.pressed(key)));
    player.translation += vec3(right - left, up - down, 0.0) * 220.0 * time.delta_secs();
}

fn drop_bomb(
    player: Single<&Transform, With<Player>>,
    grid: Single<&TileGrid>,
    input: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    if input.just_pressed(KeyCode::Space)
        && let Some(cell) = grid.cell_at(player.translation)
    {
        let picture = square(Color::srgb(0.9, 0.2, 0.2), 28.0, grid.cell_center(cell));
        commands.spawn((Bomb(Timer::from_seconds(2.0, TimerMode::Once)), picture));
    }
}

/// A ray finds how far each arm of a blast goes, and which cell stops it.
fn explode(
    mut bombs: Query<(Entity, &mut Bomb, &Transform)>,
    grid: Single<(Entity, &mut TileGrid)>,
    player: Single<&Player>,
    hitboxes: HitboxQuery,
    mut pictures: ResMut<Pictures>,
    time: Res<Time>,
    mut commands: Commands,
) -> Result {
    let (level, mut grid) = grid.into_inner();
    let is_level = |entity| entity == level;
    let only_level = HitboxFilter::solids().matching(&is_level);
    for (entity, mut bomb, transform) in &mut bombs {
        if !bomb.0.tick(time.delta()).is_finished() {
            continue;
        }
        commands.entity(entity).despawn();
        let (from, reach) = (transform.translation.xy(), (player.reach + 0.4) * CELL);
        for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let hit = hitboxes.ray(from, way, reach, &only_level);
            let length = hit.map_or(reach, |hit| hit.distance);
            let size = (way.abs() * length).max(Vec2::splat(24.0));
            commands.spawn((
                Blast(Timer::from_seconds(0.5, TimerMode::Once)),
                Hitbox::rectangle(size.x, size.y),
                Sprite::from_color(Color::srgb(1.0, 0.7, 0.1), size),
                Transform::from_translation((from + way * length / 2.0).extend(1.0)),
            ));
            if let Some(cell) = hit.and_then(|hit| hit.part.cell())
                && grid.get(cell) == Some(BLOCK)
                && let Some(picture) = pictures.0.remove(&cell.xy())
            {
                grid.set(cell, None)?;
                commands.entity(picture).despawn();
                if cell.element_sum() % 3 == 0 {
                    commands.spawn((
                        Pickup,
                        square(Color::srgb(0.3, 0.9, 0.4), 16.0, grid.cell_center(cell)),
                    ));
                }
            }
        }
    }
    Ok(())
}

fn burn_down(mut blasts: Query<(Entity, &mut Blast)>, time: Res<Time>, mut commands: Commands) {
    for (entity, mut blast) in &mut blasts {
        if blast.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn meet(
    hit: On<CollisionEvent>,
    player: Single<(&mut Player, &mut Transform)>,
    others: Query<(Has<Pickup>, Has<Blast>)>,
    grid: Single<&TileGrid>,
    mut commands: Commands,
) {
    let (mut player, mut transform) = player.into_inner();
    match others.get(hit.other).ok().filter(|_| hit.started()) {
        Some((true, _)) => {
            player.reach += 1.0;
            commands.entity(hit.other).despawn();
        }
        Some((_, true)) => {
            (player.reach, transform.translation) = (1.0, grid.cell_center(HOME).with_z(2.0));
            commands.entity(hit.entity).insert(Teleport);
        }
        _ => {}
    }
}
