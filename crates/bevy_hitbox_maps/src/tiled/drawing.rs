//! Has the loader's tilemaps and images drawn where Tiled draws them, which is where the hitboxes are.
//!
//! The loader centres a tile on its cell, anchors each tileset by its own size, and knows hexagons of only one form.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    MapCreated, TiledEvent, TiledImage, TiledMap, TiledMapAsset, TiledMapReference, TiledTilemap,
    TiledTilesetId, TilemapAnchor, TilemapGridSize, TilemapType,
};

use super::{layout::Layout, tile_image::tile_offset};

pub(super) fn place_pictures(
    created: On<TiledEvent<MapCreated>>,
    maps: Query<(&TiledMap, &TilemapAnchor)>,
    assets: Res<Assets<TiledMapAsset>>,
    mut tilemaps: Query<
        (
            &TiledMapReference,
            &TiledTilesetId,
            &mut Transform,
            &mut TilemapGridSize,
            &mut TilemapType,
        ),
        With<TiledTilemap>,
    >,
    mut images: Query<(&TiledMapReference, &mut TiledImage, &mut Transform), Without<TiledTilemap>>,
) {
    let Ok((TiledMap(handle), anchor)) = maps.get(created.origin) else { return };
    let Some(asset) = assets.get(handle) else { return };
    let layout = Layout::new(asset, *anchor);
    for (_, index, mut transform, mut grid_size, mut kind) in
        tilemaps.iter_mut().filter(|it| it.0.0 == created.origin)
    {
        let Some(set) = asset.map.tilesets().get(index.0 as usize) else { continue };
        let size = uvec2(set.tile_width, set.tile_height).as_vec2();
        let middle = layout.center(UVec2::ZERO) + (size - layout.cell_size) / 2.0;
        let shift = middle - layout.first_drawn(size) + tile_offset(set);
        transform.translation = shift.extend(transform.translation.z);
        (*grid_size, *kind) = layout.tilemap();
    }

    // An image hangs from the top left corner of Tiled's picture. An isometric map's first cell is to the right of that.
    let cells_to_the_left = if layout.is_isometric() { asset.map.height as f32 / 2.0 } else { 0.0 };
    let corner = layout.position(Vec2::ZERO) - Vec2::X * cells_to_the_left * layout.cell_size;
    for (_, mut image, mut transform) in images.iter_mut().filter(|it| it.0.0 == created.origin) {
        (image.base_position, transform.translation) =
            (corner, corner.extend(transform.translation.z));
    }
}
