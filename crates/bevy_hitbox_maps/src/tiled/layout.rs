//! Where Tiled has a map's cells and objects, in the space of the map's entity.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use bevy::{math::Affine2, prelude::*};
use bevy_ecs_tiled::prelude::{
    HexCoordSystem, IsoCoordSystem, TilePos, TiledMapAsset, TilemapAnchor, TilemapGridSize,
    TilemapSize, TilemapType,
    tiled::{Map, Orientation, StaggerAxis, StaggerIndex},
};
use bevy_hitbox::{GridError, prelude::*};

use super::prepare::first_index;

/// From Tiled's y, which points down, to Bevy's, or back.
pub(super) const FLIP: Vec2 = vec2(1.0, -1.0);

/// `bevy_ecs_tilemap` lays hexagons this share of its grid size apart.
const HEXAGON_PITCH: f32 = 0.75;

/// A cell has the loader's `TilePos`, which counts from the bottom left. An index is Tiled's column and row.
pub(super) struct Layout {
    kind: Kind,
    size: TilemapSize,
    anchor: TilemapAnchor,
    /// The size of the box round a cell.
    pub(super) cell_size: Vec2,
    /// The index of cell (0, 0).
    first: IVec2,
    /// The middle of cell (0, 0).
    origin: Vec2,
}

#[derive(Clone, Copy)]
enum Kind {
    Orthogonal,
    Isometric,
    Hexagonal(Hexagons),
}

/// Lines of hexagons, of which every other one is shifted by half a hexagon.
#[derive(Clone, Copy)]
struct Hexagons {
    /// The axis on which the lines follow each other: 0 for columns, and 1 for rows.
    axis: usize,
    /// The length of the two sides that run along that axis.
    side: f32,
    /// From one cell to the next, but for the shift.
    step: Vec2,
    /// The remainder by two of the shifted lines' indices.
    shifted: i32,
}

impl Layout {
    pub(super) fn new(asset: &TiledMapAsset, anchor: TilemapAnchor) -> Self {
        let (map, size) = (&asset.map, asset.tilemap_size);
        let tile = uvec2(map.tile_width, map.tile_height).as_vec2();
        let (kind, cell_size) = match map.orientation {
            Orientation::Isometric => (Kind::Isometric, tile),
            Orientation::Hexagonal => hexagons(map, tile),
            _ => (Kind::Orthogonal, tile),
        };
        let first = first_index(map) + IVec2::Y * (size.y as i32 - 1);
        let layout = Self { kind, size, anchor, cell_size, first, origin: Vec2::ZERO };
        Self { origin: layout.first_drawn(cell_size), ..layout }
    }

    pub(super) fn is_orthogonal(&self) -> bool {
        matches!(self.kind, Kind::Orthogonal)
    }

    pub(super) fn is_isometric(&self) -> bool {
        matches!(self.kind, Kind::Isometric)
    }

    /// From the coordinates of objects to the picture, with y up.
    pub(super) fn projection(&self) -> Mat2 {
        let flat = if self.is_isometric() { isometric(self.cell_size) } else { Mat2::IDENTITY };
        Mat2::from_diagonal(FLIP) * flat
    }

    /// Where a point in the coordinates of objects is.
    pub(super) fn position(&self, point: Vec2) -> Vec2 {
        self.origin + (self.projection() * point - self.in_picture(self.first))
    }

    pub(super) fn center(&self, cell: UVec2) -> Vec2 {
        self.origin + self.way_to(cell)
    }

    /// From the middle of cell (0, 0) to that of another.
    fn way_to(&self, cell: UVec2) -> Vec2 {
        self.in_picture(self.first + cell.as_ivec2() * ivec2(1, -1)) - self.in_picture(self.first)
    }

    /// The middle of a cell in Tiled's picture, with y up.
    fn in_picture(&self, index: IVec2) -> Vec2 {
        let point = match self.kind {
            Kind::Orthogonal => (index.as_vec2() + 0.5) * self.cell_size,
            Kind::Isometric => (index.as_vec2() + 0.5) * self.cell_size.y,
            Kind::Hexagonal(Hexagons { axis, step, shifted, .. }) => {
                let shift = f32::from(index[axis].rem_euclid(2) == shifted) / 2.0;
                (index.as_vec2() + shift * Vec2::AXES[1 - axis]) * step + self.cell_size / 2.0
            }
        };
        self.projection() * point
    }

    /// The settings with which `bevy_ecs_tilemap` lays its tiles as Tiled does.
    pub(super) fn tilemap(&self) -> (TilemapGridSize, TilemapType) {
        let Hexagons { axis, mut step, .. } = match self.kind {
            Kind::Orthogonal => return (self.cell_size.into(), TilemapType::Square),
            Kind::Isometric => {
                return (self.cell_size.into(), TilemapType::Isometric(IsoCoordSystem::Diamond));
            }
            Kind::Hexagonal(hexagons) => hexagons,
        };
        step[axis] /= HEXAGON_PITCH;
        let system = match (axis, self.stagger().element_sum() > 0.0) {
            (0, true) => HexCoordSystem::ColumnOdd,
            (0, false) => HexCoordSystem::ColumnEven,
            (_, true) => HexCoordSystem::RowOdd,
            (_, false) => HexCoordSystem::RowEven,
        };
        (step.into(), TilemapType::Hexagon(system))
    }

    /// Where such a tilemap, with tiles of a size, draws the middle of tile (0, 0).
    pub(super) fn first_drawn(&self, tile_size: Vec2) -> Vec2 {
        let (grid_size, kind) = self.tilemap();
        TilePos::new(0, 0).center_in_world(
            &self.size,
            &grid_size,
            &tile_size.into(),
            &kind,
            &self.anchor,
        )
    }

    /// How far the odd lines of cells are shifted against the even ones.
    fn stagger(&self) -> Vec2 {
        let Kind::Hexagonal(Hexagons { axis, .. }) = self.kind else { return Vec2::ZERO };
        self.way_to(UVec2::AXES[axis]) * Vec2::AXES[1 - axis]
    }

    /// Whether a cell is in an odd line of hexagons.
    pub(super) fn is_odd(&self, cell: UVec2) -> bool {
        matches!(self.kind, Kind::Hexagonal(Hexagons { axis, .. }) if cell[axis] % 2 == 1)
    }

    /// From one cell of a grid to the next, along the grid's x and y.
    fn axes(&self) -> Mat2 {
        match self.kind {
            Kind::Orthogonal => Mat2::from_diagonal(self.cell_size),
            Kind::Isometric => Mat2::from_cols(self.cell_size * FLIP, self.cell_size) / 2.0,
            Kind::Hexagonal(Hexagons { step, .. }) => Mat2::from_diagonal(step),
        }
    }

    /// Whether the cells of a grid are squares, turned or not.
    pub(super) fn has_square_cells(&self) -> bool {
        self.axes().x_axis.perp() == self.axes().y_axis
    }

    /// From pixels about the middle of a cell to the space of a [`Tile`]'s shape.
    ///
    /// A grid has no stagger. Its cells lie halfway between the odd hexagons and the even ones, which reach out of them.
    pub(super) fn to_tile(&self, is_odd: bool) -> Affine2 {
        let from_grid = self.stagger() * if is_odd { 0.5 } else { -0.5 };
        Affine2::from_mat2(self.axes().inverse()) * Affine2::from_translation(from_grid)
    }

    /// The corners of a cell, about its middle.
    pub(super) fn corners(&self) -> Vec<Vec2> {
        let Vec2 { x, y } = self.cell_size / 2.0;
        let half = match self.kind {
            Kind::Orthogonal => vec![vec2(x, -y), vec2(x, y)],
            Kind::Isometric => vec![vec2(x, 0.0), vec2(0.0, y)],
            Kind::Hexagonal(Hexagons { axis: 0, side, .. }) => {
                vec![vec2(x, 0.0), vec2(side / 2.0, y), vec2(-side / 2.0, y)]
            }
            Kind::Hexagonal(Hexagons { side, .. }) => {
                vec![vec2(x, -side / 2.0), vec2(x, side / 2.0), vec2(0.0, y)]
            }
        };
        half.iter().copied().chain(half.iter().map(|&corner| -corner)).collect()
    }

    /// A rule's tile as a grid holds it. On a hexagonal map it fills a hexagon, or has its own shape in the middle of that.
    pub(super) fn fit(&self, tile: Tile, is_odd: bool) -> Tile {
        let (Kind::Hexagonal(_), to_tile) = (self.kind, self.to_tile(is_odd)) else { return tile };
        tile.with_shape(match tile.shape() {
            Some(shape) => {
                shape.clone().with_offset(shape.offset() + to_tile.translation.extend(0.0))
            }
            None => {
                Hitbox::polygon(self.corners().into_iter().map(|it| to_tile.transform_point2(it)))
            }
        })
    }

    /// An empty grid of all cells, which lies this far from them.
    pub(super) fn grid(&self, shift: Vec2) -> Result<TileGrid, GridError> {
        let (middle, axes) = (self.origin + shift + self.stagger() / 2.0, self.axes());
        let mut corner = middle - axes * Vec2::splat(0.5);
        let mut step = vec2(axes.x_axis.x, axes.y_axis.y);
        if let Some([outer, inner]) = self.isometric_transforms() {
            step = Vec2::splat(self.cell_size.x * FRAC_1_SQRT_2);
            corner = (inner.rotation.inverse() * (corner.extend(0.0) / outer.scale)).xy();
        }
        Ok(TileGrid::new(self.size.into(), step)?.with_offset(corner.extend(0.0)))
    }

    /// A square becomes a diamond if it is turned and then flattened, which takes two entities: a parent, and the grid's own.
    pub(super) fn isometric_transforms(&self) -> Option<[Transform; 2]> {
        let flatten = Transform::from_scale(vec3(1.0, self.cell_size.y / self.cell_size.x, 1.0));
        // A platform's own sine can differ in its last bits.
        let turn = Quat::from_xyzw(0.0, 0.0, -0.382_683_43, 0.923_879_5);
        debug_assert!(turn.abs_diff_eq(Quat::from_rotation_z(-FRAC_PI_4), 1e-6));
        self.is_isometric().then_some([flatten, Transform::from_rotation(turn)])
    }
}

/// From isometric coordinates to the picture, with y down. A diamond of this size is its own height long on both axes.
pub(super) fn isometric(diamond: Vec2) -> Mat2 {
    let across = diamond.x / diamond.y;
    Mat2::from_cols(vec2(across, 1.0), vec2(-across, 1.0)) / 2.0
}

/// With the size of the box round one. Tiled keeps their corners on whole pixels.
fn hexagons(map: &Map, tile: Vec2) -> (Kind, Vec2) {
    let axis = usize::from(map.stagger_axis == StaggerAxis::Y);
    let side = map.hex_side_length.unwrap_or(0) as f32;
    let point = ((tile[axis] - side) / 2.0).floor();
    let (mut size, mut step) = ((tile / 2.0).floor() * 2.0, (tile / 2.0).floor() * 2.0);
    (size[axis], step[axis]) = (side + 2.0 * point, side + point);
    let shifted = i32::from(map.stagger_index == StaggerIndex::Odd);
    (Kind::Hexagonal(Hexagons { axis, side, step, shifted }), size)
}
