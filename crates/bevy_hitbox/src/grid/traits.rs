//! What a tile does, and what part of its cell it fills.

use std::{
    hash::{Hash, Hasher},
    ptr,
};

use bevy::{
    ecs::intern::{Internable, Interned, Interner},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{Hitbox, Side};

/// The same as it is stored. Some formats store a variant's number, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
pub(super) enum Kind {
    Solid,
    OneWay(Side),
    Trigger,
    Slope(Slope),
    OneWaySlope(Slope),
    Other(Traits),
}

impl Kind {
    pub(super) const fn traits(self) -> Traits {
        match self {
            Self::Solid => Traits::new(Action::Solid, Fill::Whole),
            Self::OneWay(side) => Traits::new(Action::OneWay(side), Fill::Whole),
            Self::Trigger => Traits::new(Action::Trigger, Fill::Whole),
            Self::Slope(slope) => Traits::new(Action::Solid, Fill::Slope(slope)),
            Self::OneWaySlope(slope) => {
                Traits::new(Action::OneWay(Side::Above), Fill::Slope(slope))
            }
            Self::Other(traits) => traits,
        }
    }
}

#[derive(Clone, Copy, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub(crate) action: Action,
    pub(crate) fill: Fill,
    pub(super) is_per_cell: bool,
    pub(super) conveyor: Vec3,
}

impl Traits {
    pub(super) const fn new(action: Action, fill: Fill) -> Self {
        Self { action, fill, is_per_cell: false, conveyor: Vec3::ZERO }
    }

    fn key(&self) -> impl Eq + Hash {
        (self.action, self.fill, self.is_per_cell, self.conveyor.to_array().map(bits))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Action {
    Solid,
    OneWay(Side),
    Trigger,
    OneWayTrigger(Side),
    Ladder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Fill {
    Whole,
    Slope(Slope),
    Shape(SharedShape),
}

/// The line across a cell, by its heights as shares of the cell.
#[derive(Clone, Copy, Debug, Reflect, Serialize, Deserialize)]
pub(crate) struct Slope {
    pub(crate) left: f32,
    pub(crate) right: f32,
    /// Whether the solid is above the line.
    pub(crate) is_ceiling: bool,
}

impl Slope {
    /// From 0 to 1 of the cell. The line runs between the last two.
    pub(super) fn corners(self) -> [Vec2; 4] {
        let base = f32::from(self.is_ceiling);
        [vec2(0.0, base), vec2(1.0, base), vec2(1.0, self.right), vec2(0.0, self.left)]
    }

    fn key(&self) -> impl Eq + Hash {
        (bits(self.left), bits(self.right), self.is_ceiling)
    }
}

/// Adding zero turns -0 into 0.
fn bits(number: f32) -> u32 {
    (number + 0.0).to_bits()
}

macro_rules! compare_by_key {
    ($($type:ty),+) => {$(
        impl PartialEq for $type {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.key() == other.key()
            }
        }

        impl Eq for $type {}

        impl Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.key().hash(state);
            }
        }
    )+};
}

compare_by_key!(Traits, Slope);

/// A hitbox that is interned, so that a tile stays small and `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Hitbox", into = "Hitbox")]
pub(crate) struct SharedShape(Interned<Shape>);

impl SharedShape {
    pub(super) fn hitbox(&self) -> &Hitbox {
        &self.0.0.0
    }
}

impl From<Hitbox> for SharedShape {
    fn from(hitbox: Hitbox) -> Self {
        static SHAPES: Interner<Shape> = Interner::new();
        // One with a NaN would never be found again. A grid refuses it, as it does an empty one.
        let is_finite = hitbox.parts().all(|part| (part.size() + part.offset()).is_finite());
        Self(SHAPES.intern(&Shape(if is_finite { hitbox } else { Hitbox::compound([]) })))
    }
}

impl From<SharedShape> for Hitbox {
    fn from(shape: SharedShape) -> Self {
        shape.hitbox().clone()
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Shape(Hitbox);

impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for part in self.0.parts() {
            [part.size(), part.offset()].map(|it| it.to_array().map(bits)).hash(state);
        }
    }
}

impl Internable for Shape {
    fn leak(&self) -> &'static Self {
        Box::leak(Box::new(self.clone()))
    }

    fn ref_eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    fn ref_hash<H: Hasher>(&self, state: &mut H) {
        Hash::hash(self, state);
    }
}
