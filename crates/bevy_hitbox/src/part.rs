//! Which piece of a hitbox or a grid was hit.

use bevy::{math::U16Vec3, prelude::*};
use serde::{Deserialize, Serialize};

/// The part of a compound hitbox, the triangle of a mesh, or the cell of a [`TileGrid`](crate::TileGrid), that was hit.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
#[type_path = "bevy_hitbox"]
pub struct Part(Which);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Which {
    Index(u32),
    Cell { at: [u16; 3], tag: u16 },
    Triangle { index: u32, triangle: u32 },
}

impl Part {
    pub(crate) const fn of_hitbox(index: u32) -> Self {
        Self(Which::Index(index))
    }

    pub(crate) const fn of_grid(cell: U16Vec3, tag: u16) -> Self {
        Self(Which::Cell { at: cell.to_array(), tag })
    }

    #[inline]
    pub(crate) fn with_triangle(self, triangle: Option<u32>) -> Self {
        match (self.0, triangle) {
            (Which::Index(index), Some(triangle)) => Self(Which::Triangle { index, triangle }),
            _ => self,
        }
    }

    /// For a hitbox, the position among its [`parts`](crate::Hitbox::parts). A single shape is 0.
    pub fn index(self) -> Option<usize> {
        let (Which::Index(index) | Which::Triangle { index, .. }) = self.0 else { return None };
        Some(index as usize)
    }

    /// For a [triangle mesh](crate::Hitbox::triangle_mesh), the triangle's position among those that it was
    /// made from.
    pub fn triangle(self) -> Option<usize> {
        let Which::Triangle { triangle, .. } = self.0 else { return None };
        Some(triangle as usize)
    }

    /// For a grid, the cell. In 2D its z is 0.
    pub fn cell(self) -> Option<UVec3> {
        let Which::Cell { at, .. } = self.0 else { return None };
        Some(U16Vec3::from(at).into())
    }

    /// For a grid, the [tag](crate::Tile::with_tag) of the cell's tile.
    pub fn tag(self) -> Option<u16> {
        let Which::Cell { tag, .. } = self.0 else { return None };
        Some(tag)
    }
}
