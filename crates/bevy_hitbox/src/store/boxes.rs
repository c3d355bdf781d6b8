//! The bodies' upright boxes: the column that every step reads.

use bevy::prelude::*;
use hitbox_core::{
    buffers::push_sparingly,
    shape::{Placed, padded},
};

use super::{Slot, SlotSet, Sparse};
use crate::Bounds;

/// All of a box that is centred on an entity with no parent, as most are.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
struct Core {
    position: Vec3A,
    high: Vec3A,
}

/// The rest of any other.
#[derive(Clone, Copy, PartialEq)]
struct Rest {
    low: Vec3,
    coarseness: Vec3,
}

#[derive(Default)]
pub(super) struct Boxes {
    cores: Vec<Core>,
    rests: Sparse<Rest>,
    /// The scale at which a body was placed, if nothing else but its translation matters. Else NaN.
    scales: Vec<Vec3>,
}

impl Boxes {
    /// Adds a slot.
    pub(super) fn grow(&mut self) {
        push_sparingly(&mut self.cores, Core::default());
        push_sparingly(&mut self.scales, Vec3::NAN);
    }

    #[inline(always)]
    pub(super) fn position(&self, slot: Slot) -> Vec3 {
        self.cores[slot as usize].position.into()
    }

    /// The same for a tight loop.
    #[inline(always)]
    pub(super) fn positions(&self) -> impl Fn(Slot) -> Vec3 {
        let cores = &self.cores[..];
        move |slot| cores[slot as usize].position.into()
    }

    /// A few bits of a box, for a loop that reads ahead.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) -> u32 {
        self.cores[slot as usize].high.x.to_bits()
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> Placed {
        let [low, high] = self.extent(slot);
        let coarseness = self.rests.get(slot).map_or(Vec3A::ZERO, |rest| rest.coarseness.into());
        Placed {
            position: self.position(slot),
            low: low.into(),
            high: high.into(),
            coarseness: coarseness.into(),
        }
    }

    /// The lowest and highest corner, from its position.
    #[inline(always)]
    pub(super) fn extent(&self, slot: Slot) -> [Vec3A; 2] {
        let high = self.cores[slot as usize].high;
        [self.rests.get(slot).map_or(Vec3A::ZERO - high, |rest| rest.low.into()), high]
    }

    /// Its position and its highest corner from there, if it is centred on an entity with no parent.
    #[inline(always)]
    pub(super) fn centered(&self, slot: Slot) -> Option<[Vec3A; 2]> {
        let Core { position, high } = self.cores[slot as usize];
        self.rests.get(slot).is_none().then_some([position, high])
    }

    /// The same for any slot, if all are centred.
    #[inline(always)]
    pub(super) fn all_centered(&self) -> Option<impl Fn(Slot) -> [Vec3A; 2]> {
        let cores = &self.cores[..];
        self.rests.keys().is_empty().then_some(move |slot: Slot| {
            let Core { position, high } = cores[slot as usize];
            [position, high]
        })
    }

    /// The lowest and highest corner in the world.
    #[inline(always)]
    pub(super) fn corners(&self, slot: Slot) -> [Vec3A; 2] {
        let (position, [low, high]) = (self.cores[slot as usize].position, self.extent(slot));
        [position + low, position + high]
    }

    /// The corners of [`Placed::padded`].
    #[inline(always)]
    pub(super) fn padded(&self, slot: Slot, times: f32) -> [Vec3A; 2] {
        let Core { position, high } = self.cores[slot as usize];
        let (low, coarseness) = match self.rests.get(slot) {
            Some(rest) => (rest.low.into(), rest.coarseness.into()),
            None => (Vec3A::ZERO - high, Vec3A::ZERO),
        };
        padded([position; 2], [low, high], coarseness, times)
    }

    #[inline(always)]
    pub(super) fn bounds(&self, slot: Slot) -> Bounds {
        let [min, max] = self.corners(slot);
        Bounds { min: min.into(), max: max.into() }
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, placed: Placed) -> bool {
        let Placed { position, low, high, coarseness } = placed;
        let is_centered = low == Vec3::ZERO - high && coarseness == Vec3::ZERO;
        let core = Core { position: position.into(), high: high.into() };
        let rest = (!is_centered).then_some(Rest { low, coarseness });
        let is_change = self.cores[slot as usize] != core || self.rests.get(slot) != rest.as_ref();
        if is_change {
            self.cores[slot as usize] = core;
            self.rests.set(slot, rest);
        }
        is_change
    }

    #[inline(always)]
    pub(super) fn set_position(&mut self, slot: Slot, position: Vec3A) {
        self.cores[slot as usize].position = position;
    }

    pub(super) fn set_scale(&mut self, slot: Slot, scale: Option<Vec3>) {
        self.scales[slot as usize] = scale.unwrap_or(Vec3::NAN);
    }

    /// Moves boxes to their transforms' translations, and adds those that this changes to `moved`.
    /// Returns a bit for each of at most 64 for which that is not enough, or would not be finite.
    #[inline(always)]
    pub(super) fn translate<'a>(
        &mut self,
        all: impl Iterator<Item = (usize, Slot, &'a Transform)>,
        moved: &mut SlotSet,
    ) -> u64 {
        let (cores, mut left) = (&mut self.cores[..], 0);
        let (scales, mut moved) = (&self.scales[..cores.len()], moved.inserter(cores.len()));
        for (bit, slot, transform) in all {
            let Some(core) = cores.get_mut(slot as usize) else {
                left |= 1 << bit;
                continue;
            };
            // Only a rectangle is that deep, and its z stays zero.
            let is_flat = core.high.cmpeq(vec3a(f32::NAN, f32::NAN, f32::MAX));
            let position = Vec3A::select(is_flat, Vec3A::ZERO, transform.translation.into());
            let is_finite = (position.abs() + core.high).cmple(Vec3A::MAX).all();
            if !is_finite || Vec3A::from(transform.scale) != scales[slot as usize].into() {
                left |= 1 << bit;
            } else if position != core.position {
                core.position = position;
                moved.insert(slot);
            }
        }
        left
    }
}
