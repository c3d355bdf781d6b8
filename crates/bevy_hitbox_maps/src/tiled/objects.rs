//! The place and the hitbox of an object.

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::tiled::{self, Object, ObjectAlignment, ObjectShape};
use bevy_hitbox::prelude::*;

use super::{
    select::{Label, Source},
    shapes::convert,
    tile_image::{collision, drawn, pixels_of, rotation, tile_offset},
    walk::{Walk, label, tile_labels},
};
use crate::tag::add_hitbox;

/// The picture of an object that is a tile. The loader draws it up and to the right of the entity.
struct Picture<'a> {
    tile: tiled::Tile<'a>,
    size: Vec2,
    flips: [bool; 3],
}

impl<'a> Picture<'a> {
    fn of(object: &Object<'a>) -> Option<Self> {
        let placed = object.get_tile()?;
        let (tile, &ObjectShape::Rect { width, height }) = (placed.get_tile()?, &object.shape)
        else {
            return None;
        };
        // Old maps give no size.
        let size = Vec2::select(
            vec2(width, height).cmpeq(Vec2::ZERO),
            pixels_of(&tile),
            vec2(width, height),
        );
        Some(Self { tile, size, flips: [placed.flip_h, placed.flip_v, false] })
    }

    /// From its bottom left corner to the point that the object's position gives.
    fn pivot(&self, is_isometric: bool) -> Vec2 {
        use ObjectAlignment::*;
        let share = match self.tile.tileset().object_alignment {
            Unspecified if is_isometric => (0.5, 0.0),
            Unspecified | BottomLeft => (0.0, 0.0),
            Bottom => (0.5, 0.0),
            BottomRight => (1.0, 0.0),
            Left => (0.0, 0.5),
            Center => (0.5, 0.5),
            Right => (1.0, 0.5),
            TopLeft => (0.0, 1.0),
            Top => (0.5, 1.0),
            TopRight => (1.0, 1.0),
        };
        self.size * Vec2::from(share)
    }
}

impl Walk<'_, '_> {
    /// Puts an object where Tiled has it. Returns whether it gets a hitbox.
    pub(super) fn object(
        &mut self,
        object: &Object,
        entity: Entity,
        layer: &str,
        outer: &[Label],
    ) -> bool {
        let picture = Picture::of(object);
        let pivot = picture.as_ref().map_or(Vec2::ZERO, |it| it.pivot(self.layout.is_isometric()));
        let position =
            self.layout.position(vec2(object.x, object.y)) - rotation(object).transpose() * pivot;
        let Ok(mut spawned) = self.commands.get_spawned_entity(entity) else { return false };
        spawned
            .entry::<Transform>()
            .and_modify(move |mut it| it.translation = position.extend(it.translation.z));

        let mut labels =
            picture.as_ref().map_or_else(|| outer.to_vec(), |it| tile_labels(outer, &it.tile));
        labels.push(label(object));
        let Some((_, kind)) = self.chooser.choose(Source::Objects, &labels) else { return false };
        let shapes = match &picture {
            Some(picture) => self.shapes_of(picture, kind.solid().is_some()),
            None => vec![(object.shape.clone(), Affine2::from_mat2(self.layout.projection()))],
        };
        let mut parts = Vec::new();
        for (shape, to_object) in shapes {
            match convert(&shape, to_object, kind.into()) {
                Ok(more) => parts.extend(more),
                Err(flaw) => (self.warn)(format!(
                    "object {} {:?} in layer {layer:?} {flaw}",
                    object.id(),
                    object.name
                )),
            }
        }
        let has_parts = !parts.is_empty();
        if has_parts {
            add_hitbox(&mut self.commands.entity(entity), Hitbox::compound(parts).rotating(), kind);
        }
        has_parts
    }

    /// Its tile's collision shapes, or else the whole of it. Each comes with the map into the entity's space.
    fn shapes_of(
        &self,
        Picture { tile, size, flips }: &Picture,
        is_solid: bool,
    ) -> Vec<(ObjectShape, Affine2)> {
        let pixels = pixels_of(tile);
        let corner = Affine2::from_translation(tile_offset(tile.tileset()) * size / pixels);
        if collision(tile).is_empty() {
            return vec![(ObjectShape::Rect { width: size.x, height: size.y }, corner)];
        }
        let to_object =
            corner * Affine2::from_translation(size / 2.0) * drawn(pixels, *size, *flips);
        let shapes = collision(tile).iter().map(|shape| self.on_tile(shape, tile, &[], is_solid));
        shapes.map(|(shape, to_pixels)| (shape, to_object * to_pixels)).collect()
    }
}
