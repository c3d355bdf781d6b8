//! A grid's tiles at their size in the world, sorted into classes.

use std::sync::Arc;

use bevy::{
    math::DVec3,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{Group, Tile, TileGrid, chunk::code_bit, pieces::Pieces};
use crate::{CollisionLayers, Side};

/// All that the rules ask of a tile. The cells of one class are one body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    pub(crate) layers: CollisionLayers,
    pub(crate) is_solid: bool,
    pub(crate) one_way: Option<Side>,
    pub(crate) trigger_side: Option<Side>,
}

/// A class, with what is true of any of its tiles.
#[derive(Clone, Copy)]
pub(crate) struct ClassInUse {
    pub(crate) class: Class,
    pub(crate) conveys: bool,
    pub(crate) has_outlines: bool,
    pub(super) has_ladder_tops: bool,
    pub(super) code_bits: u64,
    /// How many groups its tiles make. There is no number if any is `per_cell`.
    pub(super) groups: Option<usize>,
}

pub(super) struct LaidTile {
    pub(super) tile: Tile,
    pub(super) pieces: Pieces,
    /// The number of its class, and for a ladder that of its top.
    pub(super) class: u32,
    pub(super) class_on_top: Option<u32>,
}

/// It has nothing of where the grid is, so a move leaves it as it is.
pub(crate) struct Tiling {
    pub(super) grid: TileGrid,
    /// From one cell to the next, in the world.
    pub(super) step: DVec3,
    /// How many cells any shape reaches out of its own, on each axis.
    pub(super) overhang: DVec3,
    /// Where each coordinate begins in a cell's number, and its bits from there. They take 26 at most.
    pub(super) shifts: UVec3,
    pub(super) masks: UVec3,
    /// In the order of the palette.
    pub(super) tiles: Arc<[LaidTile]>,
    classes: Arc<[ClassInUse]>,
}

impl Tiling {
    /// In cells.
    pub(crate) fn size(&self) -> UVec3 {
        self.grid.size
    }

    /// It keeps what it can of an `old` one.
    pub(crate) fn new(grid: &TileGrid, step: DVec3, old: Option<&Arc<Self>>) -> Arc<Self> {
        let alike =
            old.filter(|old| old.step == step && old.grid.palette.is_shared_with(&grid.palette));
        if let Some(old) =
            alike.filter(|old| old.edits(grid).is_some_and(|mut it| it.next().is_none()))
        {
            return old.clone();
        }
        let (tiles, classes) = match alike {
            Some(old) => (old.tiles.clone(), old.classes.clone()),
            None => lay(grid, step.as_vec3()),
        };
        let overhang = alike.map_or_else(|| overhang(&tiles, step.as_vec3()), |old| old.overhang);
        let bits = grid.size.map(|side| side.next_power_of_two().ilog2());
        let (shifts, masks) = (uvec3(0, bits.x, bits.x + bits.y), (UVec3::ONE << bits) - 1);
        Arc::new(Self { grid: grid.clone(), step, overhang, shifts, masks, tiles, classes })
    }

    pub(crate) fn classes(&self) -> &[ClassInUse] {
        &self.classes
    }

    /// The first cell of each chunk in which a grid differs from its own, unless that has another size.
    pub(super) fn edits(&self, grid: &TileGrid) -> Option<impl Iterator<Item = UVec3>> {
        let chunks = self.grid.chunks.iter().zip(&grid.chunks).enumerate();
        let edited =
            chunks.filter(|(_, (a, b))| a.as_ref().map(Arc::as_ptr) != b.as_ref().map(Arc::as_ptr));
        ((self.grid.size, self.grid.is_2d) == (grid.size, grid.is_2d)).then(|| {
            edited.map(|(index, _)| super::cell_of(index, grid.chunk_counts) << grid.chunk_bits())
        })
    }
}

fn overhang(tiles: &[LaidTile], step: Vec3) -> DVec3 {
    let pieces = tiles.iter().flat_map(|laid| &laid.pieces);
    pieces.fold(DVec3::ZERO, |most, piece| most.max(piece.overhang(step)))
}

fn lay(grid: &TileGrid, step: Vec3) -> (Arc<[LaidTile]>, Arc<[ClassInUse]>) {
    let (mut tiles, mut classes) = (Vec::new(), Vec::new());
    let (mut numbers, mut seen) = (HashMap::new(), HashSet::new());
    for (tile, code) in grid.palette.tiles().zip(1..=u16::MAX) {
        let pieces = tile.pieces(step);
        let group = (!tile.is_per_cell()).then(|| Group::new(tile, 0, false));
        let mut join = |like: Tile| {
            let class = Class {
                layers: tile.layers(),
                is_solid: like.solid().is_some(),
                one_way: like.one_way_side(),
                trigger_side: like.trigger_side(),
            };
            let number = *numbers.entry(class).or_insert_with(|| {
                classes.push(ClassInUse {
                    class,
                    conveys: false,
                    has_outlines: false,
                    has_ladder_tops: false,
                    code_bits: 0,
                    groups: Some(0),
                });
                classes.len() - 1
            });
            let in_use = &mut classes[number];
            in_use.conveys |= class.is_solid && tile.conveyor() != Vec3::ZERO;
            in_use.has_outlines |= pieces.iter().any(|piece| piece.outline.is_some());
            in_use.has_ladder_tops |= class.is_solid && tile.is_ladder();
            in_use.code_bits |= code_bit(code);
            in_use.groups = in_use
                .groups
                .zip(group)
                .map(|(count, it)| count + usize::from(seen.insert((number, it))));
            number as u32
        };
        let class = join(tile);
        let class_on_top = tile.is_ladder().then(|| join(Tile::ONE_WAY));
        tiles.push(LaidTile { tile, pieces, class, class_on_top });
    }
    (tiles.into(), classes.into())
}
