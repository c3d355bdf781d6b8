//! Moving most objects at once.
//!
//! Padding saves work while few objects move. When most do, it is quicker to write their bounds and
//! fit every node around them, in O(n), and the tight nodes then make each search quicker too.

use std::mem;

use super::{
    ROOT, Tree,
    build::Dissolve,
    edit::check_bounds,
    node::{Entry, Node, Place, lanes},
    update::STRETCH_LIMIT,
};
use crate::{Bounds, Padding, TreeError};

/// The tree is refitted if one object in this many moves, which is about where both ways cost the same.
const REFIT_SHARE: usize = 3;

/// It is rebuilt if one in this many has left its node behind, as that is quicker than inserting them.
const REBUILD_SHARE: usize = 6;

/// What a node's lane in its parent is to hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    bounds: Bounds,
    changed: bool,
}

impl Fit {
    /// There is none if that would stretch the node too far.
    #[inline(always)]
    pub(super) fn of(node: &Node, flat: bool) -> Option<Self> {
        let bounds = node.around(node.used(), flat);
        let is_stretched = bounds.area() > STRETCH_LIMIT * node.built_area;
        (!is_stretched).then_some(Self { bounds, changed: node.changed != 0 })
    }
}

impl Tree {
    pub(crate) fn prefers_refit(&self, moves: usize) -> bool {
        self.padding == Padding::Auto && moves * REFIT_SHARE > self.len()
    }

    #[inline]
    pub(crate) fn set_many(
        &mut self,
        moves: impl ExactSizeIterator<Item = (u32, Bounds)>,
    ) -> Result<(), TreeError> {
        let mut first_error = None;
        let mut note = |error| _ = first_error.get_or_insert(error);
        if !self.prefers_refit(moves.len()) {
            moves.for_each(|(id, bounds)| _ = self.set_bounds(id, bounds).map_err(&mut note));
        } else {
            self.scratch.moved.resize(self.nodes.len(), 0);
            moves.for_each(|(id, bounds)| _ = self.overwrite(id, &bounds).map_err(&mut note));
            for (node, moved) in self.nodes.iter_mut().zip(self.scratch.moved.drain(..)) {
                node.changed |= moved;
            }
            self.refit_all(&[]);
        }
        first_error.map_or(Ok(()), Err)
    }

    /// Changes an object's lane, and leaves the nodes above it for a refit.
    #[inline(always)]
    fn overwrite(&mut self, id: u32, bounds: &Bounds) -> Result<(), TreeError> {
        check_bounds(id, bounds)?;
        let place = self.ids.place(id).ok_or(TreeError::UnknownId(id))?;
        self.write_lane(place, bounds);
        // Marking the node itself would wait for it to be read from memory.
        self.scratch.moved[place.node() as usize] |= 1 << place.lane();
        Ok(())
    }

    /// `fits` has what is already known of the nodes, if anything is.
    pub(super) fn refit_all(&mut self, fits: &[Option<Fit>]) {
        if !mem::replace(&mut self.is_tight, true) {
            self.ids.forget_padding();
        }
        let mut strays = mem::take(&mut self.scratch.strays);
        self.node_mut(ROOT).disturbed = true;
        self.refit_below(ROOT, fits, &mut strays);
        if strays.len() * REBUILD_SHARE > self.len() {
            strays.clear();
            self.rebuild(ROOT, Dissolve::Everything);
            self.rebuilt_since_regroup = 0;
        }
        // All leave before any comes back, because the nodes above do not contain them.
        strays.iter().for_each(|stray| {
            _ = self.unlink(self.ids.place(stray.child).expect("lanes name known objects"))
        });
        strays.drain(..).for_each(|stray| self.link(&stray));
        self.scratch.strays = strays;
    }

    fn refit_below(&mut self, index: u32, fits: &[Option<Fit>], strays: &mut Vec<Entry>) {
        for lane in lanes(self.node(index).branches) {
            let below = self.node(index).children[lane];
            let fit = fits.get(below as usize).copied().flatten().unwrap_or_else(|| {
                self.node_mut(below).disturbed = true;
                self.refit_below(below, fits, strays);
                self.fit_lane(index, lane, strays)
            });
            let axes = if self.all_rectangles { 2 } else { 3 };
            let node = self.node_mut(index);
            node.set_axes(lane, &fit.bounds, axes);
            node.changed |= u8::from(fit.changed) << lane;
        }
    }

    /// Objects that have left their node and would stretch it too far are listed, and not fitted.
    #[inline(always)]
    fn fit_lane(&self, index: u32, lane: usize, strays: &mut Vec<Entry>) -> Fit {
        let (child, flat) = (self.node(self.node(index).children[lane]), self.all_rectangles);
        Fit::of(child, flat).unwrap_or_else(|| {
            let before = self.node(index).bounds(lane);
            let gone = child.objects & !child.touching::<3>(&before);
            strays.extend(lanes(gone).map(|lane| child.entry(lane)));
            let rest = child.used() & !gone;
            let bounds = if rest == 0 { before } else { child.around(rest, flat) };
            Fit { bounds, changed: child.changed != 0 }
        })
    }

    #[inline(always)]
    pub(super) fn write_lane(&mut self, place: Place, bounds: &Bounds) {
        self.all_rectangles &= bounds.is_rectangle();
        let node = &mut self.nodes[place.node() as usize];
        node.set_axes(place.lane(), bounds, if self.all_rectangles { 2 } else { 3 });
    }
}
