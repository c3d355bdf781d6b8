//! A `TileGrid` for a layer, from its `IntGrid` values and the enum tags of its tiles.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::ldtk::{Definitions, LayerInstance};
use bevy_hitbox::{GridError, prelude::*};

use super::rules::{Rule, Thing, choose};
use crate::tag::flipped;

/// There is none if no rule is for this layer.
pub(super) fn grid(
    layer: &LayerInstance,
    definitions: &Definitions,
    rules: &[Rule],
) -> Result<Option<TileGrid>, GridError> {
    let (of_value, of_tile) =
        (rules_of_values(layer, definitions, rules), rules_of_tiles(layer, definitions, rules));
    if of_value.is_empty() && of_tile.is_empty() {
        return Ok(None);
    }
    let size = ivec2(layer.c_wid, layer.c_hei);
    let offset = ivec3(layer.px_total_offset_x, -layer.px_total_offset_y, 0);
    let mut grid = TileGrid::new(size.as_uvec2(), Vec2::splat(layer.grid_size as f32))?
        .with_offset(offset.as_vec3());

    // Each has its cell with y down, the number of its rule, and its flips.
    let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
    let values = cells
        .zip(&layer.int_grid_csv)
        .filter_map(|(cell, value)| Some((cell, *of_value.get(value)?, 0)));
    let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles).filter_map(|tile| {
        Some((tile.px.div_euclid(IVec2::splat(layer.grid_size)), *of_tile.get(&tile.t)?, tile.f))
    });
    // An auto-layer can put tiles outside its level.
    let is_inside =
        |&(cell, ..): &(IVec2, usize, i32)| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
    let mut found = Vec::from_iter(values.chain(tiles.filter(is_inside)));
    // Of a stack of tiles, that of the first rule is written last.
    found.sort_by_key(|&(_, rule, _)| std::cmp::Reverse(rule));
    for (cell, rule, flips) in found {
        let tile = flipped(rules[rule].tile, [flips & 1 != 0, flips & 2 != 0, false]);
        grid.set(ivec2(cell.x, size.y - 1 - cell.y), tile)?;
    }
    Ok(Some(grid))
}

/// The number of the first rule for each `IntGrid` value.
fn rules_of_values(
    layer: &LayerInstance,
    definitions: &Definitions,
    rules: &[Rule],
) -> HashMap<i32, usize> {
    let definition = definitions.layers.iter().filter(|it| it.uid == layer.layer_def_uid);
    let values = definition.flat_map(|it| it.int_grid_values.iter().map(move |value| (it, value)));
    values
        .filter_map(|(definition, value)| {
            Some((value.value, choose(rules, &layer.identifier, Thing::Value(definition, value))?))
        })
        .collect()
}

/// The number of the first rule for each tile of the layer's tileset.
fn rules_of_tiles(
    layer: &LayerInstance,
    definitions: &Definitions,
    rules: &[Rule],
) -> HashMap<i32, usize> {
    let tileset = definitions.tilesets.iter().filter(|it| Some(it.uid) == layer.tileset_def_uid);
    let mut first = HashMap::new();
    for tag in tileset.flat_map(|it| &it.enum_tags) {
        let Some(rule) = choose(rules, &layer.identifier, Thing::Enum(&tag.enum_value_id)) else {
            continue;
        };
        for &tile in &tag.tile_ids {
            first.entry(tile).and_modify(|it: &mut usize| *it = rule.min(*it)).or_insert(rule);
        }
    }
    first
}
