//! The different tiles of a grid.

use std::sync::Arc;

use bevy::prelude::*;

use super::{GridError, Tile};

/// 0 for an empty cell, and else one more than its tile's place in the palette.
pub(super) type Code = u16;

/// It only ever grows. Each tile has the axes along which its cells merge.
#[derive(Clone, Default)]
pub(super) struct Palette(Arc<Vec<(Tile, BVec3)>>);

impl Palette {
    #[inline]
    pub(super) fn tile(&self, code: Code) -> Option<Tile> {
        self.0.get(usize::from(code).checked_sub(1)?).map(|entry| entry.0)
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.0.iter().map(|entry| entry.0)
    }

    #[inline]
    pub(super) fn merges(&self, code: Code) -> BVec3 {
        self.0[usize::from(code) - 1].1
    }

    /// Whether neither has grown since one was cloned from the other.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Adds the tile if it is new.
    #[inline]
    pub(super) fn code(&mut self, tile: Option<Tile>, is_2d: bool) -> Result<Code, GridError> {
        let Some(tile) = tile else { return Ok(0) };
        match self.0.iter().position(|(known, _)| known.tag() == tile.tag() && *known == tile) {
            Some(index) => Ok(index as Code + 1),
            None => self.add(tile, is_2d),
        }
    }

    #[cold]
    fn add(&mut self, tile: Tile, is_2d: bool) -> Result<Code, GridError> {
        let code = Code::try_from(self.0.len() + 1).map_err(|_| GridError::TooManyTiles)?;
        let merges = tile.check(is_2d)?;
        Arc::make_mut(&mut self.0).push((tile, merges));
        Ok(code)
    }
}
