//! Lets a falling walker down again if a push has moved it off its support, or its support away.
//!
//! It would otherwise hang a little above a slope or a pile, with no ground to jump from. The crowd solver settles any
//! falling body within one small island and one round. This comes after all rounds and loads, and only walkers pay for it.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    crowd::Member,
    mover::{Faces, Obstacle, ground, push_along},
    side::Sides,
};
use smallvec::SmallVec;

use crate::{
    Side, TraceAction, TraceEntry, rules,
    step::moves::{Moves, obstacles_of},
    store::{Body, Slot, Sparse, Store},
};

#[derive(Default)]
pub(super) struct Landing {
    /// The walkers that fall among others, each with its position before any push.
    falling: Vec<(Slot, Vec3)>,
}

impl Landing {
    pub(super) fn begin(&mut self, members: &[Member]) {
        let falls = |it: &&Member| it.walks && it.part == 0 && it.intended.y < it.previous.y;
        self.falling.extend(members.iter().filter(falls).map(|it| (it.slot, it.placed.position)));
    }

    /// `origins` says who has been pushed or stopped by another body. The lowest come down first.
    pub(super) fn run(&mut self, store: &mut Store, moves: &mut Moves, origins: &Sparse<Vec3>) {
        let is_on_pushed =
            |body: Body| body.ground().is_some_and(|it| origins.get(it.slot).is_some());
        self.falling
            .retain(|&(slot, _)| origins.get(slot).is_some() || is_on_pushed(store.body(slot)));
        self.falling.sort_by_cached_key(|&(slot, _)| {
            let bounds = store.body(slot).bounds();
            (ordered(bounds.min.y), rank(&bounds))
        });
        for (slot, unpushed) in self.falling.drain(..) {
            store.flush();
            let body = store.body(slot);
            let below = bodies_below(body, body.position(), lowest(body, unpushed));
            let is_pushed = |it: &Obstacle| origins.get(store.at(it.id).first().slot).is_some();
            if body.position() == unpushed && !below.iter().any(is_pushed) {
                continue;
            }
            let (from, to) = (body.position(), lowered(body, unpushed, &below, moves));
            if from.y - to.y > body.placed().slack().y {
                if let Some(entries) = moves.entries() {
                    entries.push((body.entity(), TraceEntry::new(TraceAction::Snap, from, to)));
                }
                store.push_hitbox(slot, to);
            }
        }
    }
}

/// The height to which a body may drop: that before any push, or the one that it was to fall to.
fn lowest(body: Body, unpushed: Vec3) -> f32 {
    unpushed.y.min(body.intended().y).min(body.position().y)
}

/// The dynamic solids that may stop a body on its way down from a position to a height.
pub(super) fn bodies_below(body: Body, from: Vec3, height: f32) -> SmallVec<[Obstacle; 4]> {
    let (store, faces, mut all) = (body.store, Faces::from_outside(Sides::ALL), SmallVec::new());
    for part in body.parts() {
        let start = part.placed().at(from);
        let way = start.bounds().union(&start.with(1, height).bounds());
        let near = store.dynamic_tree().query(way).map(|slot| store.body(slot));
        let blocking = near.filter(|&it| it.is_dynamic() && rules::can_block(part, it));
        all.extend(blocking.map(|it| it.as_obstacle(part.slot, faces)));
    }
    all
}

/// Where a body ends that drops to its height before any push, or further within its own fall if it then has a ground. A body that
/// overlaps a solid stays where it is.
fn lowered(body: Body, unpushed: Vec3, below: &[Obstacle], moves: &Moves) -> Vec3 {
    let (level, position) = (moves.moved().immovables.level(body.store), body.position());
    let settings = &body.walker().expect("it is dynamic").settings;
    let mut obstacles = obstacles_of(body, &level);
    obstacles.others = below;
    if !obstacles.is_free(position) {
        return position;
    }
    let end =
        push_along(position, Side::Below, lowest(body, unpushed), settings, false, &mut obstacles);
    let height = unpushed.y.min(position.y);
    if end.y >= height || ground::find(end, settings, &obstacles).is_some() {
        return end;
    }
    position.with_y(height)
}
