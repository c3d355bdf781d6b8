//! The cells that an edit reworks together, and the boxes that they merge into.

use std::sync::OnceLock;

use bevy::prelude::*;

use super::{Code, Palette};

/// More would merge into fewer boxes, and make an edit slower.
pub(super) const CHUNK_CELLS: usize = 1024;

/// The most that one takes.
pub(super) const CHUNK_BYTES: usize = size_of::<Chunk>() + CHUNK_CELLS * size_of::<Merged>();

/// Its cells run along x, then y, then z.
pub(super) struct Chunk {
    codes: [Code; CHUNK_CELLS],
    /// The [`code_bit`] of at least each code that it has, so that a search can pass over it.
    pub(super) code_bits: u64,
    /// Worked out when something first comes near. Most of a voxel world never needs it.
    merged: OnceLock<Box<[Merged; CHUNK_CELLS]>>,
}

/// A cell, with the first and the last cell of its block.
#[derive(Clone, Copy)]
pub(super) struct Merged {
    pub(super) code: Code,
    pub(super) first: u16,
    pub(super) last: u16,
}

#[inline]
pub(super) fn code_bit(code: Code) -> u64 {
    1 << (code % 64)
}

/// A clone is about to be edited.
impl Clone for Chunk {
    fn clone(&self) -> Self {
        Self { codes: self.codes, code_bits: self.code_bits, merged: OnceLock::new() }
    }
}

impl Chunk {
    pub(super) fn new(codes: [Code; CHUNK_CELLS]) -> Self {
        let code_bits = codes.iter().fold(0, |all, &code| all | code_bit(code));
        Self { codes, code_bits, merged: OnceLock::new() }
    }

    #[inline]
    pub(super) fn codes(&self) -> &[Code; CHUNK_CELLS] {
        &self.codes
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, code: Code) {
        self.codes[index] = code;
        self.code_bits |= code_bit(code);
        self.merged.take();
    }

    /// `bits` has its sides, as powers of two.
    #[inline]
    pub(super) fn merged(&self, bits: UVec3, palette: &Palette) -> &[Merged; CHUNK_CELLS] {
        self.merged.get_or_init(|| merge(self.codes, bits, palette))
    }
}

/// A cell of a chunk, from its place in that.
#[inline(always)]
pub(super) fn cell_in_chunk(index: u16, bits: UVec3) -> UVec3 {
    (UVec3::splat(index.into()) >> uvec3(0, bits.x, bits.x + bits.y)) & ((UVec3::ONE << bits) - 1)
}

/// Grows each block along x, then y, then z, while it meets only the same tile. It takes O(n) in the cells.
fn merge(
    mut left: [Code; CHUNK_CELLS],
    bits: UVec3,
    palette: &Palette,
) -> Box<[Merged; CHUNK_CELLS]> {
    let mut merged = Box::new([Merged { code: 0, first: 0, last: 0 }; CHUNK_CELLS]);
    let sides = UVec3::ONE << bits;
    let (row, layer) = (sides.x as usize, (sides.x * sides.y) as usize);
    for first in 0..CHUNK_CELLS {
        let code = left[first];
        if code == 0 {
            continue;
        }
        let room = sides - cell_in_chunk(first as u16, bits);
        let room = UVec3::select(palette.merges(code), room, UVec3::ONE);
        let width = left[first..][..room.x as usize].iter().take_while(|&&it| it == code).count();
        let start = |y: usize, z: usize| first + y * row + z * layer;
        let is_full = |y, z| left[start(y, z)..][..width].iter().all(|&it| it == code);
        let height = 1 + (1..room.y as usize).take_while(|&y| is_full(y, 0)).count();
        let depth =
            1 + (1..room.z as usize).take_while(|&z| (0..height).all(|y| is_full(y, z))).count();
        let last = start(height - 1, depth - 1) + width - 1;
        for z in 0..depth {
            for y in 0..height {
                for index in start(y, z)..start(y, z) + width {
                    left[index] = 0;
                    merged[index] = Merged { code, first: first as u16, last: last as u16 };
                }
            }
        }
    }
    merged
}
