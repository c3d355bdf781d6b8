//! The paths of the hitboxes with `SweptRotation` that have turned, or whose ancestors have.

use bevy::math::DVec3;
use hitbox_core::{pair::Swinging, path::Exact, swing::Swing};

use super::{Moved, Moves};
use crate::{
    Bounds,
    store::{Body, Sparse, Store},
};

#[derive(Default)]
pub(super) struct Swings {
    /// By the first part of each hitbox.
    swings: Sparse<Swing>,
    /// The box around each part's path.
    pub(super) reaches: Sparse<Bounds>,
}

impl Moves {
    /// It is for when all bodies are where they end.
    pub(in crate::step) fn find_swings(&mut self, store: &Store) {
        let moved = &mut self.moved;
        for first in store.dirty().changed.and(&store.kinds().swinging).map(|it| store.body(it)) {
            let Some(swing) = first.swing() else { continue };
            for part in first.parts() {
                let (turning, shape) = (Some((&swing, part.turns())), part.shape());
                let path = moved.path(part);
                let shifts =
                    path.corners().iter().map(|(time, at)| off_swing(part, *time, at).abs());
                let margin =
                    shifts.fold(DVec3::ZERO, DVec3::max).as_vec3() + part.placed().rounding();
                let reach = Swinging::new(&shape, turning, shape.bounds.is_rectangle())
                    .reach()
                    .grown(margin);
                if reach.is_finite() {
                    moved.swings.reaches.insert(part.slot, reach.union(&path.bounds()));
                }
            }
            moved.swings.swings.insert(first.slot, swing);
        }
    }
}

impl Swings {
    pub(super) fn clear(&mut self) {
        self.swings.clear();
        self.reaches.clear();
    }
}

impl Moved {
    #[inline(always)]
    pub(in crate::step) fn swing(&self, body: Body) -> Option<&Swing> {
        self.swings.reaches.get(body.slot)?;
        self.swings.swings.get(body.first().slot)
    }

    /// How far a box on a body's path is from where the body's swing alone has it at that time, or else from its end.
    pub(in crate::step) fn shift(&self, body: Body, time: f64, at: &Exact) -> DVec3 {
        match self.swing(body) {
            Some(_) => off_swing(body, time, at),
            None => at.center() - Exact::from(body.bounds()).center(),
        }
    }
}

/// A swing has the body's own move in it. This is what slides, bounces and the move of a level add to that.
fn off_swing(body: Body, time: f64, at: &Exact) -> DVec3 {
    let start = body.placed().at(body.recorded().unwrap_or(body.position()));
    let [start, end] = [start.bounds(), body.bounds()].map(|it| Exact::from(it).center());
    at.center() - start.lerp(end, time)
}
