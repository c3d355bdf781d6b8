//! Moving most objects at once.
//!
//! Padding saves work while few objects move. When most do, it is quicker to write their bounds and
//! fit every node around them, in O(n), and the tight nodes then make each search quicker too.

use std::mem;

use super::{
    ROOT, Tree,
    build::Dissolve,
    edit::check_bounds,
    node::{Entry, Place, lanes},
    update::STRETCH_LIMIT,
};
use crate::{Bounds, Padding, TreeError};

/// The tree is refitted if one object in this many moves, which is about where both ways cost the same.
const REFIT_SHARE: usize = 3;

/// It is rebuilt if one in this many has left its node behind, as that is quicker than inserting them.
const REBUILD_SHARE: usize = 6;

impl Tree {
    #[inline]
    pub(crate) fn set_many(
        &mut self,
        moves: impl ExactSizeIterator<Item = (u32, Bounds)>,
    ) -> Result<(), TreeError> {
        let mut first_error = None;
        let mut note = |error| _ = first_error.get_or_insert(error);
        if self.padding != Padding::Auto || moves.len() * REFIT_SHARE <= self.len() {
            moves.for_each(|(id, bounds)| _ = self.set_bounds(id, bounds).map_err(&mut note));
        } else {
            self.scratch.moved.resize(self.nodes.len(), 0);
            moves.for_each(|(id, bounds)| _ = self.overwrite(id, &bounds).map_err(&mut note));
            self.refit_all();
        }
        first_error.map_or(Ok(()), Err)
    }

    /// Changes an object's lane, and leaves the nodes above it for a refit.
    #[inline(always)]
    fn overwrite(&mut self, id: u32, bounds: &Bounds) -> Result<(), TreeError> {
        check_bounds(id, bounds)?;
        let place = self.ids.get(id).ok_or(TreeError::UnknownId(id))?.place;
        self.write_lane(place, bounds);
        // Marking the node itself would wait for it to be read from memory.
        self.scratch.moved[place.node() as usize] |= 1 << place.lane();
        Ok(())
    }

    fn refit_all(&mut self) {
        if !mem::replace(&mut self.is_tight, true) {
            self.ids.records_mut().for_each(|record| record.padded = Bounds::EMPTY);
        }
        let mut strays = mem::take(&mut self.scratch.strays);
        for (node, moved) in self.nodes.iter_mut().zip(self.scratch.moved.drain(..)) {
            (node.changed, node.disturbed) = (node.changed | moved, true);
        }
        self.refit_below(ROOT, &mut strays);
        if strays.len() * REBUILD_SHARE > self.len() {
            strays.clear();
            self.rebuild(ROOT, Dissolve::Everything);
            self.rebuilt_since_regroup = 0;
        }
        // All leave before any comes back, because the nodes above do not contain them.
        strays.iter().for_each(|stray| _ = self.unlink(self.record(stray.child).place));
        strays.drain(..).for_each(|stray| self.link(&stray));
        self.scratch.strays = strays;
    }

    /// Objects that have left their node and would stretch it too far are listed, and not fitted.
    fn refit_below(&mut self, index: u32, strays: &mut Vec<Entry>) {
        let flat = self.all_rectangles;
        for lane in lanes(self.node(index).branches) {
            let below = self.node(index).children[lane];
            if self.node(below).branches != 0 {
                self.refit_below(below, strays);
            }
            let child = self.node(below);
            let mut bounds = child.around(child.used(), flat);
            if bounds.area() > STRETCH_LIMIT * child.built_area {
                let before = self.node(index).bounds(lane);
                let gone = child.objects & !child.touching::<3>(&before);
                strays.extend(lanes(gone).map(|lane| child.entry(lane)));
                let rest = child.used() & !gone;
                bounds = if rest == 0 { before } else { child.around(rest, flat) };
            }
            let changed = child.changed != 0;
            let node = self.node_mut(index);
            node.set_axes(lane, &bounds, if flat { 2 } else { 3 });
            node.changed |= u8::from(changed) << lane;
        }
    }

    #[inline(always)]
    pub(super) fn write_lane(&mut self, place: Place, bounds: &Bounds) {
        self.all_rectangles &= bounds.is_rectangle();
        let node = &mut self.nodes[place.node() as usize];
        node.set_axes(place.lane(), bounds, if self.all_rectangles { 2 } else { 3 });
    }
}
