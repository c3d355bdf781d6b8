//! Eight boxes side by side, and the tests that run on all of them at once.

use std::{array, iter};

use glam::Vec3;
use wide::{f32x8, u32x8};

use crate::{
    Bounds, Layers,
    bounds::{LONGEST_SIDE, SHORTEST_SIDE},
};

/// The number of lanes in a node: that of an `f32x8`, and of the bits in a `u8`.
pub(super) const WIDTH: usize = 8;

/// The positions of the set bits of a mask, lowest first.
#[inline]
pub(super) fn lanes(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask = mask.into();
    iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// One lane of one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place(u32);

impl Place {
    #[inline]
    pub(super) fn new(node: u32, lane: usize) -> Self {
        Self(node * WIDTH as u32 + lane as u32)
    }

    #[inline]
    pub(super) fn node(self) -> u32 {
        self.0 / WIDTH as u32
    }

    #[inline]
    pub(super) fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// The content of a lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) bounds: Bounds,
    pub(super) layers: Layers,
    /// An object's id, or a node's index.
    pub(super) child: u32,
    pub(super) is_object: bool,
    pub(super) changed: bool,
}

/// The extent of eight boxes on one axis: one cache line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slabs {
    pub(super) min: f32x8,
    pub(super) max: f32x8,
}

/// Fields are in the order of how often they are read. Unused lanes hold leftovers.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub(super) axes: [Slabs; 3],
    pub(super) children: [u32; WIDTH],
    /// The lanes that hold objects.
    pub(super) objects: u8,
    /// The lanes that hold nodes.
    pub(super) branches: u8,
    /// The lanes that hold, or lead to, an object changed since [`super::Tree::clear_changes`].
    pub(super) changed: u8,
    /// Whether this node or one below it may have become worse since upkeep last looked.
    pub(super) disturbed: bool,
    pub(super) parent: Option<Place>,
    /// The number of objects in and below this node.
    pub(super) count: u32,
    /// This node's area when it was built, scaled as it gains and loses lanes.
    pub(super) built_area: f32,
    pub(super) layers: [Layers; WIDTH],
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        axes: [Slabs { min: f32x8::ZERO, max: f32x8::ZERO }; 3],
        children: [0; WIDTH],
        objects: 0,
        branches: 0,
        changed: 0,
        disturbed: false,
        parent: None,
        count: 0,
        built_area: 0.0,
        layers: [Layers::NONE; WIDTH],
    };

    /// Empties every lane. The node keeps its place in the tree.
    #[inline]
    pub(super) fn reset(&mut self) {
        (self.objects, self.branches, self.changed) = (0, 0, 0);
        self.disturbed = false;
    }

    #[inline]
    pub(super) fn used(&self) -> u8 {
        self.objects | self.branches
    }

    #[inline]
    pub(super) fn holds_object(&self, lane: usize) -> bool {
        self.objects >> lane & 1 != 0
    }

    #[inline]
    pub(super) fn bounds(&self, lane: usize) -> Bounds {
        Bounds {
            min: Vec3::from(array::from_fn(|axis| self.axes[axis].min.as_array()[lane])),
            max: Vec3::from(array::from_fn(|axis| self.axes[axis].max.as_array()[lane])),
        }
    }

    #[inline]
    pub(super) fn set_bounds(&mut self, lane: usize, bounds: &Bounds) {
        self.set_axes(lane, bounds, 3);
    }

    /// Sets a lane's extent on the first `axes` axes.
    #[inline(always)]
    pub(super) fn set_axes(&mut self, lane: usize, bounds: &Bounds, axes: usize) {
        for (axis, slabs) in self.axes[..axes].iter_mut().enumerate() {
            slabs.min.as_mut_array()[lane] = bounds.min[axis];
            slabs.max.as_mut_array()[lane] = bounds.max[axis];
        }
    }

    #[inline]
    pub(super) fn entry(&self, lane: usize) -> Entry {
        Entry {
            bounds: self.bounds(lane),
            layers: self.layers[lane],
            child: self.children[lane],
            is_object: self.holds_object(lane),
            changed: self.changed >> lane & 1 != 0,
        }
    }

    #[inline]
    pub(super) fn put(&mut self, lane: usize, entry: &Entry) {
        self.vacate(lane);
        self.put_content(lane, entry);
        self.objects |= u8::from(entry.is_object) << lane;
        self.branches |= u8::from(!entry.is_object) << lane;
        self.changed |= u8::from(entry.changed) << lane;
    }

    /// Like `put`, but leaves the masks to the caller.
    #[inline]
    pub(super) fn put_content(&mut self, lane: usize, entry: &Entry) {
        self.set_bounds(lane, &entry.bounds);
        self.children[lane] = entry.child;
        self.layers[lane] = entry.layers;
    }

    #[inline]
    pub(super) fn vacate(&mut self, lane: usize) {
        let others = !(1 << lane);
        self.objects &= others;
        self.branches &= others;
        self.changed &= others;
    }

    /// The box around some lanes. If all are rectangles, `flat` saves reading z.
    #[inline(always)]
    pub(super) fn around(&self, among: u8, flat: bool) -> Bounds {
        let (mut bounds, left_out) =
            (Bounds::EMPTY.to_rectangle(), f32x8::from_bits(outside(among)));
        for (axis, slabs) in self.axes[..if flat { 2 } else { 3 }].iter().enumerate() {
            bounds.min[axis] = left_out.select(f32x8::splat(f32::MAX), slabs.min).fast_reduce_min();
            bounds.max[axis] = left_out.select(f32x8::splat(f32::MIN), slabs.max).fast_reduce_max();
        }
        bounds
    }

    /// The used lanes whose boxes touch `bounds` on the first `AXES` axes.
    #[inline(always)]
    pub(super) fn touching<const AXES: usize>(&self, bounds: &Bounds) -> u8 {
        self.used()
            & on_all_axes::<AXES>(|axis| {
                self.axes[axis].min.simd_le(f32x8::splat(bounds.max[axis]))
                    & f32x8::splat(bounds.min[axis]).simd_le(self.axes[axis].max)
            })
    }

    /// The lanes whose boxes end at or after the start of this lane's, on the first `AXES` axes.
    #[inline(always)]
    pub(super) fn ending_after<const AXES: usize>(&self, lane: usize) -> u8 {
        on_all_axes::<AXES>(|axis| {
            f32x8::splat(self.axes[axis].min.as_array()[lane]).simd_le(self.axes[axis].max)
        })
    }

    /// The lanes with a member of any layer in `mask`, or all lanes if there is no mask.
    #[inline]
    pub(super) fn on_layers(&self, mask: Option<u32>) -> u8 {
        let Some(mask) = mask else { return u8::MAX };
        (0..WIDTH).fold(0, |found, lane| {
            found | u8::from(self.layers[lane].memberships & mask != 0) << lane
        })
    }

    /// The [area](Bounds::area) of each lane's union with `bounds`. If all are rectangles, `flat`
    /// gives their perimeters, which are in proportion.
    #[inline(always)]
    pub(super) fn areas_with(&self, bounds: Option<&Bounds>, flat: bool) -> f32x8 {
        let side = |axis: usize| {
            let Slabs { mut min, mut max } = self.axes[axis];
            if let Some(bounds) = bounds {
                min = min.fast_min(f32x8::splat(bounds.min[axis]));
                max = max.fast_max(f32x8::splat(bounds.max[axis]));
            }
            max - min
        };
        let longest = f32x8::splat(LONGEST_SIDE);
        if flat {
            return (side(0) + side(1)).fast_min(longest);
        }
        let [x, y, z] = [side(0), side(1), side(2)]
            .map(|side| side.fast_max(f32x8::splat(SHORTEST_SIDE)).fast_min(longest));
        x * y + (x + y) * z
    }
}

/// The lane among `among` with the least value, give or take 8 ulps. Values must be finite and not
/// negative, and `among` not empty. The lane's number rides in the low bits, so there is no branch.
#[inline(always)]
pub(super) fn least(values: f32x8, among: u8) -> usize {
    let numbers = u32x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);
    let keys = values.to_bits() & u32x8::splat(0x7fff_fff8) | numbers;
    let keys = outside(among).select(u32x8::splat(f32::INFINITY.to_bits()), keys);
    f32x8::from_bits(keys).fast_reduce_min().to_bits() as usize % WIDTH
}

/// All ones in the lanes that are not in a mask.
#[inline(always)]
fn outside(mask: u8) -> u32x8 {
    (u32x8::splat(mask.into()) & u32x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]))
        .simd_eq(u32x8::ZERO)
}

#[inline(always)]
fn on_all_axes<const AXES: usize>(test: impl Fn(usize) -> f32x8) -> u8 {
    (1..AXES).fold(test(0), |passed, axis| passed & test(axis)).to_bitmask() as u8
}
