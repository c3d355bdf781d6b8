//! Which cells of a grid share their contacts.

use super::{Tile, traits::Action};

/// The cells of one group have one contact with a hitbox. Its number is part of the saved state:
///
/// | Bits | Hold |
/// |---|---|
/// | 0, 1 | 1 for a trigger or a ladder, 2 for a solid and 3 for a one-way |
/// | 2 to 17 | The tag |
/// | 18 to 20 | For a one-way trigger, one more than its side |
/// | 2 to 27 | In place of those two, the cell, if bit 31 is set |
/// | 30 | Whether it takes in the other grids of the owner |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Group(pub(crate) u32);

const JOINED: u32 = 1 << 30;
const PER_CELL: u32 = 1 << 31;

impl Group {
    /// That of all that is no grid.
    pub(crate) const NONE: Self = Self(0);

    /// That of a tile, in a cell with this number.
    #[inline]
    pub(super) fn new(tile: Tile, cell: u32, is_joined: bool) -> Self {
        let (kind, side) = match tile.traits().action {
            Action::Trigger | Action::Ladder => (1, 0),
            Action::OneWayTrigger(side) => (1, side as u32 + 1),
            Action::Solid => (2, 0),
            Action::OneWay(_) => (3, 0),
        };
        if tile.is_per_cell() {
            return Self(PER_CELL | cell << 2 | kind);
        }
        Self(if is_joined { JOINED } else { 0 } | side << 18 | u32::from(tile.tag()) << 2 | kind)
    }

    /// Whether it is one cell.
    pub(crate) fn is_per_cell(self) -> bool {
        self.0 & PER_CELL != 0
    }

    /// The group of one cell, if that now has another number. With none, it is a group that no tile has.
    pub(crate) fn renumbered(self, cell: Option<u32>) -> Self {
        Self(PER_CELL | cell.map_or(0, |cell| cell << 2 | self.0 & 3))
    }

    #[inline]
    pub(crate) fn is_joined(self) -> bool {
        self.0 & JOINED != 0
    }
}
