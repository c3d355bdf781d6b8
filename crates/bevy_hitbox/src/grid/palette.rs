//! The different tiles of a grid.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{GridError, Tile};

/// 0 for an empty cell, and else one more than its tile's place in the palette.
pub(super) type Code = u16;

/// A palette with no more tiles than this is searched from end to end, which is quicker than hashing one.
const FEW: usize = 8;

/// It only ever grows.
#[derive(Clone, Default)]
pub(super) struct Palette(Arc<Entries>);

#[derive(Clone, Default)]
struct Entries {
    /// Each tile has the axes along which its cells merge.
    tiles: Vec<(Tile, BVec3)>,
    codes: HashMap<Tile, Code>,
}

impl Palette {
    #[inline]
    pub(super) fn tile(&self, code: Code) -> Option<Tile> {
        self.0.tiles.get(usize::from(code).checked_sub(1)?).map(|entry| entry.0)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.0.tiles.iter().map(|entry| entry.0)
    }

    #[inline]
    pub(super) fn merges(&self, code: Code) -> BVec3 {
        self.0.tiles[usize::from(code) - 1].1
    }

    /// Whether neither has grown since one was cloned from the other.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Adds the tile if it is new.
    #[inline]
    pub(super) fn code(&mut self, tile: Option<Tile>, is_2d: bool) -> Result<Code, GridError> {
        let Some(tile) = tile else { return Ok(0) };
        let Entries { tiles, codes } = &*self.0;
        let known = if tiles.len() <= FEW {
            tiles
                .iter()
                .position(|(known, _)| known.tag() == tile.tag() && *known == tile)
                .map(|it| it as Code + 1)
        } else {
            codes.get(&tile).copied()
        };
        known.map_or_else(|| self.add(tile, is_2d), Ok)
    }

    #[cold]
    fn add(&mut self, tile: Tile, is_2d: bool) -> Result<Code, GridError> {
        let code = Code::try_from(self.0.tiles.len() + 1).map_err(|_| GridError::TooManyTiles)?;
        let merges = tile.check(is_2d)?;
        let entries = Arc::make_mut(&mut self.0);
        entries.tiles.push((tile, merges));
        entries.codes.insert(tile, code);
        Ok(code)
    }
}
