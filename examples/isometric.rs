//! An isometric and a hexagonal level from Tiled. The same rules make both solid, and events name their cells.

mod common;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    ObjectCreated, TilePos, TileStorage, TiledEvent, TiledMap, TiledName, TiledPlugin,
    TilemapAnchor, TilemapRenderSettings,
};
use bevy_hitbox::prelude::*;
use bevy_hitbox_maps::{Select, TileTag, TiledHitboxPlugin};

const MAPS: [&str; 2] = ["isometric.tmx", "hexagonal.tmx"];
const HELP: &str = "WASD: walk   Tab, or the gate in the far corner: the other map";

const WATER: u16 = 1;
const COIN: u16 = 2;
const GATE: u16 = 3;

const RADIUS: f32 = 5.0;

#[derive(Component)]
#[require(Hitbox::circle(RADIUS), Solid::Dynamic, Swept)]
struct Player;

/// Which of the maps is shown.
#[derive(Resource, Default)]
struct Level(usize);

fn main() -> AppExit {
    App::new()
        .add_plugins((common::window("Isometric", HELP), TiledPlugin::default()))
        .add_plugins((CollisionPlugin::default(), HitboxGizmosPlugin::default()))
        .add_plugins(
            TiledHitboxPlugin::default()
                .tiles(Select::class("wall"), Tile::SOLID)
                .tiles(Select::class("water"), Tile::TRIGGER.with_tag(WATER))
                .tile_shapes(Select::class("stump"), Tile::SOLID)
                .tile_shapes(Select::class("coin"), Tile::TRIGGER.with_tag(COIN).per_cell())
                .objects("Gate", Tile::TRIGGER.with_tag(GATE)),
        )
        .init_resource::<Level>()
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, show_level.run_if(resource_changed::<Level>)).chain())
        .add_observer(go_to_start)
        .run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut colors: ResMut<Assets<ColorMaterial>>,
) {
    commands.spawn((Camera2d, Transform::from_scale(Vec3::splat(0.42))));
    let look = (Mesh2d(meshes.add(Circle::new(RADIUS))), MeshMaterial2d(colors.add(Color::WHITE)));
    commands.spawn((Player, look)).observe(take_coin).observe(enter_gate);
}

fn show_level(
    level: Res<Level>,
    old: Query<Entity, With<TiledMap>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    old.iter().for_each(|map| commands.entity(map).despawn());
    // Nearer rows are drawn over further ones.
    let sorted = TilemapRenderSettings { render_chunk_size: uvec2(64, 1), y_sort: true };
    commands.spawn((
        TiledMap(assets.load(MAPS[level.0 % MAPS.len()])),
        TilemapAnchor::Center,
        sorted,
    ));
}

fn go_to_start(
    created: On<TiledEvent<ObjectCreated>>,
    objects: Query<(&TiledName, &Transform)>,
    player: Single<Entity, With<Player>>,
    mut commands: Commands,
) {
    if let Ok((TiledName(name), start)) = objects.get(created.origin)
        && name == "Start"
    {
        commands
            .entity(*player)
            .insert((Transform::from_translation(start.translation.with_z(10.0)), Teleport));
    }
}

fn walk(
    player: Single<(Entity, &mut Transform), With<Player>>,
    collisions: Collisions,
    input: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut level: ResMut<Level>,
) {
    use KeyCode::*;

    let (entity, mut transform) = player.into_inner();
    let axis = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    let is_wading = collisions.of(entity).any(|contact| contact.other_part.tag() == Some(WATER));
    let speed = if is_wading { 35.0 } else { 90.0 };
    transform.translation += vec3(axis(KeyA, KeyD), axis(KeyS, KeyW), 0.0).normalize_or_zero()
        * speed
        * time.delta_secs();
    if input.just_pressed(Tab) {
        level.0 += 1;
    }
}

/// A cell of a grid is the loader's `TilePos`, on both kinds of map.
fn take_coin(
    hit: On<CollisionEvent>,
    mut grids: Query<&mut TileGrid>,
    parents: Query<&ChildOf>,
    mut tilemaps: Query<(&mut TileStorage, &ChildOf)>,
    mut help: Single<&mut Text>,
    mut commands: Commands,
) -> Result {
    let is_coin = hit.started() && hit.other_part.tag() == Some(COIN);
    let Some(cell) = hit.other_part.cell().filter(|_| is_coin) else { return Ok(()) };
    grids.get_mut(hit.other)?.set(cell, None)?;
    help.0 = format!("{HELP}   Took the coin at {}", cell.xy());

    // The grid and the drawn tiles are below the same layer.
    for (mut tiles, layer) in &mut tilemaps {
        if parents.iter_ancestors(hit.other).any(|above| above == layer.parent())
            && let Some(tile) = tiles.remove(&TilePos::from(cell.xy()))
        {
            commands.entity(tile).despawn();
        }
    }
    Ok(())
}

fn enter_gate(hit: On<CollisionEvent>, tags: Query<&TileTag>, mut level: ResMut<Level>) {
    if hit.started() && tags.get(hit.other) == Ok(&TileTag(GATE)) {
        level.0 += 1;
    }
}
