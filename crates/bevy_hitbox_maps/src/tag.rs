//! A rule's [`Tile`] as the components of an entity.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// The [tag](Tile::with_tag) of the rule that made an entity's [`Hitbox`]. A grid has its tags in
/// its cells.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox_maps"]
pub struct TileTag(pub u16);

/// What the game has put on the entity stands.
pub(crate) fn add_hitbox(entity: &mut EntityCommands, hitbox: Hitbox, tile: Tile) {
    entity.insert_if_new((hitbox, tile.layers(), TileTag(tile.tag())));
    if let Some(solid) = tile.solid() {
        entity.insert_if_new(solid);
    }
    if let Some(side) = tile.one_way_side() {
        entity.insert_if_new(OneWay(side));
    }
    if let Some(side) = tile.trigger_side() {
        entity.insert_if_new(OneWayTrigger(side));
    }
    if tile.conveyor() != Vec3::ZERO {
        entity.insert_if_new(Conveyor(tile.conveyor()));
    }
}

/// A tile with its shape flipped as an editor flips a picture: in the diagonal first.
pub(crate) fn flipped(tile: Tile, [x, y, diagonal]: [bool; 3]) -> Tile {
    let tile = if diagonal { tile.flipped_diagonally() } else { tile };
    let tile = if x { tile.flipped_x() } else { tile };
    if y { tile.flipped_y() } else { tile }
}
