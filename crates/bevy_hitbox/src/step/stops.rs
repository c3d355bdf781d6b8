//! Counts the hits of the hitboxes with `HitsLeft`, and ends the path of each at its last.

use std::ops::Neg;

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::{bounds::ordered, shape::BodyId};

use super::{
    contacts::{Found, choice, entry::Candidate},
    follow::Placements,
    moves::Moves,
};
use crate::{
    rules,
    state::contacts::{Contacts, Key},
    store::{Body, Precedence, Sparse, Store},
};

/// A hitbox with `HitsLeft`, and an owner that it meets.
pub(super) type Strike = [Entity; 2];

#[derive(Default)]
pub(super) struct Stops {
    /// The hits that count in this step, each with how many it takes. A wall takes all.
    pub(super) counted: Vec<(Strike, u32)>,
    /// Those, and the ones that go on from the last step.
    known: HashSet<Strike>,
    starts: Vec<Start>,
    /// By the first part of each hitbox: how many hits it has made, and when it made its last.
    made: Sparse<u32>,
    stopped: Sparse<f64>,
    /// The contacts that would have started after a side had stopped.
    too_late: Vec<Key>,
}

/// A contact that is about to start.
struct Start {
    key: Key,
    ids: [BodyId; 2],
    time: f64,
    /// The outward direction of the second body, if a path met it.
    normal: Option<Vec3>,
    /// That of events.
    order: (i32, [Precedence; 2]),
}

impl Stops {
    pub(super) fn run(
        &mut self,
        store: &mut Store,
        moves: &mut Moves,
        placements: &mut Placements,
        found: &mut Found,
        open: &Contacts,
    ) {
        self.counted.clear();
        if store.kinds().limited.is_empty() {
            return;
        }
        self.find_starts(store, found, open);
        self.count(store);
        if self.stopped.keys().is_empty() {
            return;
        }

        self.too_late.sort_unstable();
        let is_in_time = |key: Key| self.too_late.binary_search(&key).is_err();
        let gets_to_end =
            |slot| self.stopped.get(store.body(slot).first().slot).is_none_or(|&time| time >= 1.0);
        found.crossings.retain(|&(key, _)| is_in_time(key));
        found.contacts.retain(|it| is_in_time(it.key) && it.slots().into_iter().all(gets_to_end));
        for &first in self.stopped.keys() {
            found.restless.extend(store.body(first).parts().map(|part| part.slot));
        }
        for (first, position) in moves.stop(store, &self.stopped) {
            store.push_hitbox(first, position);
            placements.add(store, first);
        }
        store.flush();
    }

    fn find_starts(&mut self, store: &Store, found: &Found, open: &Contacts) {
        self.known.clear();
        let is_limited =
            |ids: [BodyId; 2]| store.kinds().limited.contains_either(ids.map(|id| id.slot));
        let on_paths = found.crossings.iter().filter(|it| is_limited(it.1.ids)).map(|it| it.0);
        let at_ends = found.contacts.iter().filter(|it| is_limited(it.ids)).map(|it| it.key);
        let mut keys = Vec::from_iter(on_paths.chain(at_ends));
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let crossings = with_key(&found.crossings, key, |it| it.0);
            let touching = with_key(&found.contacts, key, |it| it.key);
            let crossing = choice::first(crossings, store).map(|index| &crossings[index].1);
            let at_end = choice::deepest(touching, |_| false, store).map(|index| &touching[index]);
            let ids = crossing.map(|it| it.ids).or(at_end.map(|it| it.ids)).expect("it has a key");
            let [a, b] = ids.map(|id| store.at(id));
            let time = crossing.map_or(1.0, |it| it.impact.time);
            if open.goes_on_between(a, b) {
                self.known.extend(strikes([a, b]).map(|(_, strike)| strike));
            } else if (Candidate { ids, crossing, at_end, touching })
                .enters(store, &open.turned_away)
            {
                let order = (ordered(time as f32), a.in_order(b).map(Body::precedence));
                self.starts.push(Start {
                    key,
                    ids,
                    time,
                    normal: crossing.and_then(|it| it.impact.normal),
                    order,
                });
            }
        }
        self.starts.sort_by_key(|start| start.order);
    }

    fn count(&mut self, store: &Store) {
        self.made.clear();
        self.stopped.clear();
        self.too_late.clear();
        for Start { key, ids, time, normal, .. } in self.starts.drain(..) {
            let bodies = ids.map(|id| store.at(id));
            if bodies.iter().any(|body| self.stopped.get(body.first().slot).is_some()) {
                self.too_late.push(key);
                continue;
            }
            if began_together(bodies, time) {
                continue;
            }
            for (shot, strike) in strikes(bodies) {
                let (other, normal) = if shot.slot == bodies[0].first().slot {
                    (bodies[1], normal)
                } else {
                    (bodies[0], normal.map(Vec3::neg))
                };
                let is_stopped = rules::stops_shot(shot, other, normal);
                if !self.known.insert(strike) && !is_stopped {
                    continue;
                }
                let made = self.made.get(shot.slot).map_or(1, |made| made + 1);
                self.made.insert(shot.slot, made);
                self.counted.push((strike, if is_stopped { u32::MAX } else { 1 }));
                if is_stopped || Some(made) == shot.hits_left() {
                    self.stopped.insert(shot.slot, time);
                }
            }
        }
    }
}

/// Whether two are shots that begin their flights in each other, as pellets from one muzzle do.
fn began_together(bodies: [Body; 2], time: f64) -> bool {
    let is_new = |it: &Body| {
        it.recorded().is_none() || time == 0.0 && it.store.dirty().launched.contains(it.slot)
    };
    bodies.iter().all(|body| body.role().is_limited && is_new(body))
}

/// The first part of each of two bodies for which meeting the other is a hit.
fn strikes([a, b]: [Body; 2]) -> impl Iterator<Item = (Body, Strike)> {
    let counts =
        |&(shot, other): &(Body, Body)| shot.role().is_limited && !rules::stops(shot, other);
    let sides = [(a, b), (b, a)].into_iter().filter(counts);
    sides.map(|(shot, other)| (shot.first(), [shot.entity(), other.role().owner]))
}

/// The items of a sorted list that have a key.
fn with_key<T>(list: &[T], key: Key, key_of: impl Fn(&T) -> Key) -> &[T] {
    let rest = &list[list.partition_point(|it| key_of(it) < key)..];
    &rest[..rest.iter().take_while(|it| key_of(it) == key).count()]
}
