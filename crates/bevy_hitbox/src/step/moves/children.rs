//! A swept hitbox below a body that slides or bounces follows that body's real path.

use hitbox_core::path::{Exact, Leg};

use super::Moves;
use crate::store::{Body, Store};

impl Moves {
    /// It is for when all bodies are where they end.
    pub(in crate::step) fn bend_children(&mut self, store: &Store) {
        let (moved, kinds) = (&mut self.moved, store.kinds());
        if moved.bends.keys().is_empty() {
            return;
        }
        for child in kinds.with_parent.and(&kinds.swept).map(|slot| store.body(slot)) {
            let is_mover = |body: &Body| body.is_dynamic() || body.role().bounces;
            if is_mover(&child) || child.previous().is_none() {
                continue;
            }
            let parent = store
                .hierarchy
                .ancestors(child.entity())
                .filter_map(|it| store.of(it))
                .find(is_mover);
            let Some((parent, run)) =
                parent.and_then(|it| Some((it, moved.bends.get(it.slot)?.clone())))
            else {
                continue;
            };
            let straight = |body: Body, time| Leg::new(body.start_bounds(), body.bounds()).at(time);
            let first = moved.corners.len();
            for index in run {
                let (time, corner) = moved.corners[index];
                let (own, detour) =
                    (straight(child, time), corner.center() - straight(parent, time).center());
                moved.corners.push((time, Exact { min: own.min + detour, max: own.max + detour }));
            }
            moved.bends.insert(child.slot, first..moved.corners.len());
        }
    }
}
