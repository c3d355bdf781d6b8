//! A refit whose bulk, the objects and the lowest nodes, can be shared among threads.
//!
//! The nodes are cut into stretches as they lie in memory. Each stretch asks for its objects' bounds
//! and fits the nodes that hold only objects. The upper levels, an eighth of the work, come after.

use std::{
    hint::black_box,
    mem,
    sync::atomic::{AtomicBool, Ordering},
};

use super::{
    Tree,
    node::{Node, WIDTH, lanes},
    refit::Fit,
};
use crate::Bounds;

/// The nodes in a stretch: about 0.02 ms of work.
const STRETCH: usize = 256;

/// The nodes whose objects one loop serves, by the bits of a `u64`.
const GROUP: usize = 8;

/// Some nodes of a tree that is being refitted.
#[doc(hidden)]
pub struct Stretch<'a> {
    nodes: &'a mut [Node],
    fits: &'a mut [Option<Fit>],
    all_rectangles: &'a AtomicBool,
}

impl Stretch<'_> {
    /// Gives each object its bounds, which must be valid, and marks those that have moved. `preload`
    /// reads a little of what `bounds_of` will, so that the cache misses of many overlap.
    #[inline]
    pub fn gather(
        self,
        preload: impl Fn(u32) -> u32,
        has_moved: impl Fn(u32) -> bool,
        bounds_of: impl Fn(u32) -> Bounds,
    ) {
        let mut flat = self.all_rectangles.load(Ordering::Relaxed);
        for (nodes, fits) in self.nodes.chunks_mut(GROUP).zip(self.fits.chunks_mut(GROUP)) {
            let objects =
                nodes.iter().rev().fold(0, |all, node| all << WIDTH | u64::from(node.objects));
            let ids = lanes(objects).map(|bit| nodes[bit / WIDTH].children[bit % WIDTH]);
            black_box(ids.fold(0, |all, id| all ^ preload(id)));
            let mut moved = 0_u64;
            for bit in lanes(objects) {
                let (node, lane) = (&mut nodes[bit / WIDTH], bit % WIDTH);
                let id = node.children[lane];
                let bounds = bounds_of(id);
                flat &= bounds.is_rectangle();
                node.set_axes(lane, &bounds, if flat { 2 } else { 3 });
                moved |= u64::from(has_moved(id)) << bit;
            }
            for ((node, fit), moved) in nodes.iter_mut().zip(fits).zip(moved.to_le_bytes()) {
                (node.changed, node.disturbed) = (node.changed | moved, true);
                *fit = if node.branches == 0 { Fit::of(node, flat) } else { None };
            }
        }
        self.all_rectangles.fetch_and(flat, Ordering::Relaxed);
    }
}

impl Tree {
    pub(crate) fn refit(&mut self, run: impl FnOnce(&mut (dyn Iterator<Item = Stretch> + Send))) {
        let (mut fits, flat) = (mem::take(&mut self.scratch.fits), self.all_rectangles);
        fits.resize(self.nodes.len(), None);
        let all_rectangles = &AtomicBool::new(flat);
        let stretches = self.nodes.chunks_mut(STRETCH).zip(fits.chunks_mut(STRETCH));
        run(&mut stretches.map(|(nodes, fits)| Stretch { nodes, fits, all_rectangles }));
        self.all_rectangles = all_rectangles.load(Ordering::Relaxed);
        self.refit_all(&fits);
        self.scratch.fits = fits;
    }
}
