//! Lets a falling walker down again if a push has moved it off its support, or its support away.
//!
//! It would otherwise hang a little above a slope or a pile, with no ground to jump from. The crowd solver settles any
//! falling body within one small island and one round. This comes after all rounds and loads, and only walkers pay for it.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{face, ordered, rank},
    crowd::Member,
    mover::{Faces, Obstacle, ground, lower},
    side::Sides,
    up::Up,
};
use smallvec::SmallVec;

use super::member::Scene;
use crate::{
    Bounds, TraceAction, TraceEntry, rules,
    step::moves::{Moves, obstacles_of},
    store::{Body, Slot, Sparse, Store},
};

#[derive(Default)]
pub(super) struct Landing {
    /// The walkers that fall among others, each with its position before any push.
    falling: Vec<(Slot, Vec3)>,
}

impl Landing {
    pub(super) fn begin(&mut self, members: &[Member], scene: &Scene) {
        let falls = |it: &&Member| it.walks && it.part == 0 && it.falls(scene);
        self.falling.extend(members.iter().filter(falls).map(|it| (it.slot, it.placed.position)));
    }

    /// `origins` says who has been pushed or stopped by another body. The lowest come down first.
    pub(super) fn run(&mut self, store: &mut Store, moves: &mut Moves, origins: &Sparse<Vec3>) {
        let is_on_pushed =
            |body: Body| body.ground().is_some_and(|it| origins.get(it.slot).is_some());
        self.falling
            .retain(|&(slot, _)| origins.get(slot).is_some() || is_on_pushed(store.body(slot)));
        self.falling.sort_by_cached_key(|&(slot, _)| {
            lowest_first(&store.body(slot).bounds(), store.body(slot).up())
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
            if body.up().height(from - to) > body.up().reach(body.placed().slack()) {
                if let Some(entries) = moves.entries() {
                    entries.push((body.entity(), TraceEntry::new(TraceAction::Snap, from, to)));
                }
                store.push_hitbox(slot, to);
            }
        }
    }
}

/// A key by which boxes sort upwards.
pub(super) fn lowest_first(bounds: &Bounds, up: &Up) -> impl Ord + use<> {
    let top = up.side();
    (ordered(top.sign() * face(bounds, top.opposite())), rank(bounds))
}

/// The height to which a body may drop: that before any push, or the one that it was to fall to.
fn lowest(body: Body, unpushed: Vec3) -> f64 {
    let heights = [unpushed, body.intended(), body.position()].map(|it| body.up().height(it));
    heights.into_iter().fold(f64::MAX, f64::min)
}

/// The dynamic solids that may stop a body on its way down from a position to a height.
pub(super) fn bodies_below(body: Body, from: Vec3, height: f64) -> SmallVec<[Obstacle; 4]> {
    let (store, faces, mut all) = (body.store, Faces::from_outside(Sides::ALL), SmallVec::new());
    for part in body.parts() {
        let start = part.placed().at(from);
        let way =
            start.bounds().union(&start.at(body.up().at_height(from, height).as_vec3()).bounds());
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
    let settings = body.settings();
    let mut obstacles = obstacles_of(body, &level);
    obstacles.others = below;
    if !obstacles.is_free(position) {
        return position;
    }
    let up = &settings.up;
    let end = lower(position, lowest(body, unpushed), up, &mut obstacles);
    let height = up.height(unpushed).min(up.height(position));
    if up.height(end) >= height || ground::find(end, settings, &obstacles).is_some() {
        return end;
    }
    lower(position, height, up, &mut obstacles)
}
