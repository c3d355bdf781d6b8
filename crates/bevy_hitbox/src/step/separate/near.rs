//! What this stage knows of near pairs, for the later stages to reuse.

use hitbox_core::buffers::recycle;

use crate::{
    Bounds,
    store::{Slot, SlotSet},
};

/// Some dynamic solids, each with a region round its move, and all the pairs of those regions that touch.
#[derive(Default)]
pub(in crate::step) struct NearPairs {
    pub(in crate::step) set: SlotSet,
    pub(in crate::step) slots: Vec<Slot>,
    pub(in crate::step) regions: Vec<Bounds>,
    /// Places in those lists.
    pub(in crate::step) pairs: Vec<[u32; 2]>,
    /// Whether each two are sure to block each other.
    pub(in crate::step) all_block: bool,
}

impl NearPairs {
    pub(in crate::step) fn clear(&mut self) {
        self.set.clear();
        recycle(&mut self.slots);
        recycle(&mut self.regions);
        recycle(&mut self.pairs);
    }
}
