//! The image of a tile, and the collision shapes that are drawn on it.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::tiled::{self, ObjectData, ObjectShape, Tileset};

use super::{
    layout::{FLIP, isometric},
    walk::Walk,
};

/// The size of a tile. One of a collection can be a part of its image.
pub(super) fn pixels_of(tile: &tiled::Tile) -> Vec2 {
    let set = tile.tileset();
    let own = tile.image_rect.map(|rect| ivec2(rect.width, rect.height).as_vec2());
    own.unwrap_or(uvec2(set.tile_width, set.tile_height).as_vec2())
}

/// How far a tileset moves its pictures, with y up.
pub(super) fn tile_offset(set: &Tileset) -> Vec2 {
    ivec2(set.offset_x, set.offset_y).as_vec2() * FLIP
}

pub(super) fn collision<'a>(tile: &'a tiled::Tile) -> &'a [ObjectData] {
    tile.collision.as_ref().map_or(&[], |shapes| shapes.object_data())
}

/// An object's rotation, which is clockwise where y points down. Quarter turns are exact.
pub(super) fn rotation(object: &ObjectData) -> Mat2 {
    let turn = Vec2::from_angle(object.rotation.to_radians());
    let turn = if object.rotation % 90.0 == 0.0 { turn.round() } else { turn };
    Mat2::from_cols(turn, turn.perp())
}

/// From a tile's pixels, with y down, to a box around the origin in which it is drawn, with y up.
pub(super) fn drawn(
    pixels: Vec2,
    size: Vec2,
    [horizontal, vertical, diagonal]: [bool; 3],
) -> Affine2 {
    let sign = Vec2::select(BVec2::new(horizontal, !vertical), Vec2::NEG_ONE, Vec2::ONE);
    let (swap, pixels_after) = if diagonal {
        (Mat2::from_cols(Vec2::Y, Vec2::X), pixels.yx())
    } else {
        (Mat2::IDENTITY, pixels)
    };
    Affine2::from_mat2(Mat2::from_diagonal(sign * size / pixels_after) * swap)
        * Affine2::from_translation(-pixels / 2.0)
}

impl Walk<'_, '_> {
    /// A shape of a tile, and the map from its own space to the tile's pixels.
    ///
    /// A solid's corners that were drawn within a pixel of the tile's own, or of some `others`, are put on those. Otherwise
    /// each slope would end in a lip.
    pub(super) fn on_tile(
        &self,
        object: &ObjectData,
        tile: &tiled::Tile,
        others: &[Vec2],
        is_solid: bool,
    ) -> (ObjectShape, Affine2) {
        let pixels = pixels_of(tile);
        // An isometric tileset's shapes are drawn along a diamond in the bottom left corner, from the top of that.
        let (projection, origin) = match (self.diamond_of)(tile.tileset()) {
            Some(diamond) => (isometric(diamond), vec2(diamond.x / 2.0, pixels.y - diamond.y)),
            None => (Mat2::IDENTITY, Vec2::ZERO),
        };
        let position = origin + projection * vec2(object.x, object.y);
        let to_pixels = Affine2::from_mat2_translation(rotation(object) * projection, position);

        let mut shape = object.shape.clone();
        if let ObjectShape::Polygon { points } | ObjectShape::Polyline { points } = &mut shape
            && is_solid
        {
            let own = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * pixels);
            for point in points {
                let at = to_pixels.transform_point2((*point).into());
                if let Some(&corner) =
                    others.iter().chain(&own).find(|&&it| (it - at).abs().max_element() < 1.0)
                {
                    *point = to_pixels.inverse().transform_point2(corner).into();
                }
            }
        }
        (shape, to_pixels)
    }
}
