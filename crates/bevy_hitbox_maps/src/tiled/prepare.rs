//! Mends what the loader has got wrong about a map, before it spawns that.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    RespawnTiledMap, TiledMap, TiledMapAsset,
    tiled::{ChunkData, Layer, LayerType, Map, TileLayer},
};

use super::tileset_grids::TilesetGrids;
use crate::warnings::file;

const CHUNK: IVec2 = ivec2(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);

/// In place of the `TiledMap` of a map that the loader must not spawn, until its file changes.
#[derive(Component)]
pub(super) struct Refused(Handle<TiledMapAsset>);

pub(super) fn follow_reloads(
    mut events: If<MessageReader<AssetEvent<TiledMapAsset>>>,
    refused: Query<(Entity, &Refused)>,
    assets: If<Res<Assets<TiledMapAsset>>>,
    server: If<Res<AssetServer>>,
    mut grids: ResMut<TilesetGrids>,
    mut commands: Commands,
) {
    for event in events.read() {
        let &AssetEvent::Modified { id } = event else { continue };
        if let Some((asset, path)) = assets.get(id).zip(server.get_path(id)) {
            grids.forget(&asset.map);
            grids.request(&asset.map, &path, &server);
        }
        for (entity, Refused(handle)) in refused.iter().filter(|it| it.1.0.id() == id) {
            commands.entity(entity).remove::<Refused>().insert_if_new(TiledMap(handle.clone()));
        }
    }
}

pub(super) fn prepare(
    maps: Query<(Entity, &TiledMap), Or<(Changed<TiledMap>, With<RespawnTiledMap>)>>,
    mut assets: If<ResMut<Assets<TiledMapAsset>>>,
    server: If<Res<AssetServer>>,
    mut grids: ResMut<TilesetGrids>,
    mut commands: Commands,
) {
    for (entity, TiledMap(handle)) in &maps {
        // A change that is tracked would have the map spawned again.
        let Some(asset) = assets.get_mut_untracked(handle) else {
            commands.entity(entity).insert(RespawnTiledMap);
            continue;
        };
        if let Err(layer) = make_room_for_groups(asset) {
            warn!(
                "{}: the map is not spawned. Its layer {layer:?} is in a group, and reaches further left or up than the \
                 layers that are not, which the loader cannot place. Take it out of its group, or make the map finite.",
                file(handle)
            );
            commands.entity(entity).remove::<TiledMap>().insert(Refused(handle.clone()));
        } else if let Some(path) = handle.path() {
            grids.request(&asset.map, path, &server);
        }
    }
}

/// The top left index of each chunk of a layer.
fn chunks(layer: &Layer) -> Vec<IVec2> {
    match layer.layer_type() {
        LayerType::Tiles(TileLayer::Infinite(tiles)) => {
            tiles.chunks().map(|(at, _)| IVec2::from(at) * CHUNK).collect()
        }
        _ => Vec::new(),
    }
}

/// The column and the row of the loader's top left cell. It looks only at the layers that are in no group.
pub(super) fn first_index(map: &Map) -> IVec2 {
    map.layers().flat_map(|layer| chunks(&layer)).reduce(IVec2::min).unwrap_or_default()
}

/// The loader would panic at a tile outside the size that it has worked out. The error is a layer for which no size will do.
fn make_room_for_groups(asset: &mut TiledMapAsset) -> Result<(), String> {
    let (first, old) = (first_index(&asset.map), UVec2::from(asset.tilemap_size));
    let (mut size, mut waiting) = (old, Vec::from_iter(asset.map.layers()));
    while let Some(layer) = waiting.pop() {
        waiting.extend(layer.as_group_layer().iter().flat_map(|group| group.layers()));
        for corner in chunks(&layer) {
            let from_first = UVec2::try_from(corner - first).map_err(|_| layer.name.clone())?;
            size = size.max(from_first + CHUNK.as_uvec2());
        }
    }
    if size != old {
        asset.tilemap_size = size.into();
        asset.rect.max *= size.as_vec2() / old.max(UVec2::ONE).as_vec2();
    }
    Ok(())
}
