//! Reads the slices of an Aseprite file. Every other chunk is skipped by its size, so pixels and palettes never matter.

use bevy::prelude::*;

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
const SLICE_CHUNK: u16 = 0x2022;
const HEADER_BYTES: usize = 128;

/// The flags of a slice whose keys go on after their box, each with the bytes that it adds: a nine-patch, and a pivot.
const KEY_EXTRAS: [(u32, usize); 2] = [(1, 16), (2, 8)];

pub(super) struct File<'a> {
    pub(super) canvas: Vec2,
    pub(super) frames: u32,
    pub(super) slices: Vec<Slice<'a>>,
}

pub(super) struct Slice<'a> {
    pub(super) name: &'a str,
    /// In the order of their frames.
    pub(super) keys: Vec<Key>,
}

/// A slice's box from one frame on, in pixels with y down.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) frame: u32,
    pub(super) corner: IVec2,
    pub(super) size: UVec2,
}

impl<'a> File<'a> {
    /// There is none if the bytes are damaged or cut short.
    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = Bytes(bytes);
        let mut header = rest.take(HEADER_BYTES)?;
        header.take(4)?;
        header.expect(FILE_MAGIC)?;
        let (frames, width, height) = (header.word()?, header.word()?, header.word()?);
        let mut slices = Vec::new();
        for _ in 0..frames {
            let mut frame = rest.block()?;
            frame.expect(FRAME_MAGIC)?;
            // The duration, and the count of chunks in an old and a new form.
            frame.take(10)?;
            while !frame.0.is_empty() {
                let mut chunk = frame.block()?;
                if chunk.word()? == SLICE_CHUNK {
                    slices.push(read_slice(chunk)?);
                }
            }
        }
        Some(Self { canvas: vec2(width.into(), height.into()), frames: frames.into(), slices })
    }
}

fn read_slice(mut chunk: Bytes<'_>) -> Option<Slice<'_>> {
    let (count, flags, _reserved) = (chunk.dword()?, chunk.dword()?, chunk.dword()?);
    let length = chunk.word()?;
    let name = str::from_utf8(chunk.take(length.into())?.0).ok()?;
    let extra = KEY_EXTRAS.iter().filter(|(flag, _)| flags & flag != 0).map(|it| it.1).sum();
    let mut keys = Vec::new();
    for _ in 0..count {
        keys.push(Key {
            frame: chunk.dword()?,
            corner: ivec2(chunk.dword()?.cast_signed(), chunk.dword()?.cast_signed()),
            size: uvec2(chunk.dword()?, chunk.dword()?),
        });
        chunk.take(extra)?;
    }
    keys.sort_by_key(|key| key.frame);
    Some(Slice { name, keys })
}

/// What is yet to be read. Numbers are little-endian.
struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn take(&mut self, count: usize) -> Option<Self> {
        self.0.split_off(..count).map(Self)
    }

    fn word(&mut self) -> Option<u16> {
        self.take(2)?.0.try_into().ok().map(u16::from_le_bytes)
    }

    fn dword(&mut self) -> Option<u32> {
        self.take(4)?.0.try_into().ok().map(u32::from_le_bytes)
    }

    fn expect(&mut self, magic: u16) -> Option<()> {
        (self.word()? == magic).then_some(())
    }

    /// A frame or a chunk. Each starts with a size that counts itself.
    fn block(&mut self) -> Option<Self> {
        let size = self.dword()?.checked_sub(4)?;
        self.take(size as usize)
    }
}
