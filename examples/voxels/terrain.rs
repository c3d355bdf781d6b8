//! Endless hills, as chunks that come and go round the player.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_hitbox::prelude::*;

use crate::Player;

/// The cells on each side of a chunk, and the chunks to each side of the player.
const SIDE: u32 = 16;
const REACH: i32 = 1;

/// The tags of the tiles.
const EARTH: u16 = 0;
const BRICK: u16 = 1;
const SLAB: u16 = 2;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Terrain>().add_systems(PreUpdate, (stream, draw).chain());
}

#[derive(Resource)]
pub(crate) struct Terrain {
    pub(crate) brick: Tile,
    pub(crate) slab: Tile,
    spawned: HashMap<IVec2, Entity>,
    /// The chunks that the player has left, with what was dug and built there.
    stored: HashMap<IVec2, TileGrid>,
    material: Handle<StandardMaterial>,
}

impl FromWorld for Terrain {
    fn from_world(world: &mut World) -> Self {
        let lower_half = Hitbox::cuboid(1.0, 0.5, 1.0).with_offset(Vec3::Y * -0.25);
        Self {
            brick: Tile::SOLID.with_tag(BRICK),
            slab: Tile::SOLID.with_shape(lower_half).with_tag(SLAB),
            spawned: default(),
            stored: default(),
            material: world.add_asset(StandardMaterial { perceptual_roughness: 1.0, ..default() }),
        }
    }
}

impl Terrain {
    /// The chunk and the cell at a point of the world.
    pub(crate) fn locate(&self, point: Vec3) -> Option<(Entity, IVec3)> {
        let chunk = chunk_at(point);
        Some((*self.spawned.get(&chunk)?, (point - corner_of(chunk)).floor().as_ivec3()))
    }

    fn generate(&self, chunk: IVec2) -> Result<TileGrid> {
        let mut grid = TileGrid::new_3d(UVec3::splat(SIDE), Vec3::ONE)?;
        grid.fill_with(UVec3::ZERO, UVec3::splat(SIDE - 1), |cell| {
            let Vec3 { x, y, z } = corner_of(chunk) + cell.as_vec3();
            let height = 6.0 + 1.4 * (x * 0.24).sin() - 1.2 * (z * 0.27).sin();
            match height - y {
                0.75.. => Some(Tile::SOLID.with_tag(EARTH)),
                0.25.. => Some(self.slab),
                _ => None,
            }
        })?;
        Ok(grid)
    }
}

fn chunk_at(point: Vec3) -> IVec2 {
    (point.xz() / SIDE as f32).floor().as_ivec2()
}

fn corner_of(chunk: IVec2) -> Vec3 {
    ivec3(chunk.x, 0, chunk.y).as_vec3() * SIDE as f32
}

fn stream(
    player: Single<&Transform, With<Player>>,
    grids: Query<&TileGrid>,
    mut terrain: ResMut<Terrain>,
    mut commands: Commands,
) -> Result {
    let middle = chunk_at(player.translation);
    let Terrain { spawned, stored, .. } = &mut *terrain;
    for (chunk, entity) in
        spawned.extract_if(|chunk, _| (chunk - middle).abs().max_element() > REACH + 1)
    {
        stored.insert(chunk, grids.get(entity)?.clone());
        commands.entity(entity).despawn();
    }

    // One a frame, the nearest first.
    let around = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |z| middle + ivec2(x, z)));
    let missing = around.filter(|chunk| !spawned.contains_key(chunk));
    if let Some(chunk) = missing.min_by_key(|chunk| chunk.distance_squared(middle)) {
        let grid = stored.remove(&chunk).map_or_else(|| terrain.generate(chunk), Ok)?;
        let look = (Name::new(format!("Chunk {chunk}")), MeshMaterial3d(terrain.material.clone()));
        let entity =
            commands.spawn((grid, Transform::from_translation(corner_of(chunk)), look)).id();
        terrain.spawned.insert(chunk, entity);
    }
    Ok(())
}

/// A cube for each cell that shows.
fn draw(
    chunks: Query<(Entity, &TileGrid), Changed<TileGrid>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) -> Result {
    for (entity, grid) in &chunks {
        let hides =
            |cell: IVec3| cell.y < 0 || grid.get(cell).is_some_and(|tile| tile.tag() != SLAB);
        let mut all = None::<Mesh>;
        for index in 0..SIDE.pow(3) {
            let cell = (uvec3(index, index / SIDE, index / SIDE / SIDE) % SIDE).as_ivec3();
            let Some(tile) = grid.get(cell) else { continue };
            if Side::ALL.iter().all(|side| hides(cell + side.normal().as_ivec3())) {
                continue;
            }
            let shade = 0.2 + 0.035 * cell.y as f32 + 0.02 * ((cell.x + cell.z) % 2) as f32;
            let (height, color) = match tile.tag() {
                BRICK => (1.0, Color::hsl(15.0, 0.5, shade)),
                SLAB => (0.5, Color::hsl(70.0, 0.35, shade)),
                _ => (1.0, Color::hsl(120.0, 0.35, shade)),
            };
            let cube = Mesh::from(Cuboid::new(1.0, height, 1.0))
                .translated_by(grid.cell_center(cell) - Vec3::Y * (1.0 - height) / 2.0)
                .with_inserted_attribute(
                    Mesh::ATTRIBUTE_COLOR,
                    vec![color.to_linear().to_f32_array(); 24],
                );
            match &mut all {
                Some(all) => all.merge(&cube)?,
                None => all = Some(cube),
            }
        }
        commands
            .entity(entity)
            .insert(Mesh3d(all.map(|mesh| meshes.add(mesh)).unwrap_or_default()));
    }
    Ok(())
}
