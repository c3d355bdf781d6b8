//! Brings a pile to rest.
//!
//! Bodies that lie on each other are pushed out a little differently in each step, and could rock for ever. But a pile in which
//! all only fall can never rise. So if a step would not lower it as a whole, it stays as the last step left it.

use std::ops::Range;

use bevy::prelude::*;
use hitbox_core::{
    crowd::{Member, Partition},
    tolerance::GRAZED,
};

use super::{neighbours::Neighbours, shove};
use crate::{
    Touching, TraceAction, TraceEntry,
    step::moves::{Moves, obstacles_of},
    store::{Body, Slot, Sparse, Store, Walker},
};

#[derive(Default)]
pub(super) struct Piles {
    /// Each by its runs of the next two lists.
    all: Vec<[Range<usize>; 2]>,
    /// The first parts of the hitboxes, each with how far it can rock.
    bodies: Vec<(Slot, f32)>,
    pairs: Vec<[Slot; 2]>,
}

impl Piles {
    /// Notes the islands of the first round in which all only fall, and some have moved.
    pub(super) fn find(&mut self, neighbours: &Neighbours, partition: &Partition, store: &Store) {
        let members = &neighbours.members;
        self.all.clear();
        self.bodies.clear();
        self.pairs.clear();
        let only_falls = |member: &Member| {
            let (up, asked) = (store.body(member.slot).up(), member.intended - member.previous);
            !member.is_placed
                && up.height(asked) <= 0.0
                && up.level(asked).length() <= member.placed.slack().length().into()
        };
        for island in partition.paired() {
            let places = partition.members(island);
            let own = || places.iter().map(|&place| &members[place as usize]);
            if own().all(|it| it.end == it.previous) || !own().all(only_falls) {
                continue;
            }
            let (bodies, pairs) = (self.bodies.len(), self.pairs.len());
            self.bodies.extend(own().filter(|it| it.part == 0).map(|it| (it.slot, it.margin)));
            let slot = |index: u32| members[places[index as usize] as usize].slot;
            self.pairs.extend(
                partition.pairs(island, &neighbours.pairs).iter().map(|pair| pair.map(slot)),
            );
            self.all.push([bodies..self.bodies.len(), pairs..self.pairs.len()]);
        }
    }

    /// Puts back those that have only rocked.
    pub(super) fn keep_still(
        &self,
        store: &mut Store,
        moves: &mut Moves,
        origins: &mut Sparse<Vec3>,
    ) {
        for [bodies, pairs] in self.all.iter().cloned() {
            let (bodies, pairs) = (&self.bodies[bodies], &self.pairs[pairs]);
            if !has_rocked(bodies, store)
                || !bodies.iter().all(|&(slot, _)| could_stay(store.body(slot), moves))
                || pairs.iter().any(|pair| were_in_each_other(pair.map(|slot| store.body(slot))))
            {
                continue;
            }
            for &(slot, _) in bodies {
                let body = store.body(slot);
                let (from, to) = (body.position(), start(body));
                if from != to {
                    moves.take_back_carry(body, || to - from);
                    if let Some(entries) = moves.entries() {
                        entries.push((body.entity(), TraceEntry::new(TraceAction::Stop, from, to)));
                    }
                    shove(store, slot, to, origins);
                }
            }
        }
    }
}

/// Whether all have moved only a little, and not downwards on the whole.
fn has_rocked(bodies: &[(Slot, f32)], store: &Store) -> bool {
    let mut rise = 0.0;
    for &(slot, furthest) in bodies {
        let body = store.body(slot);
        let moved = body.position() - start(body);
        if moved.length() > furthest {
            return false;
        }
        let weight = body.walker().and_then(|it| it.weight).unwrap_or(1.0).min(f32::MAX);
        rise += f64::from(weight) * body.up().height(moved);
    }
    rise >= 0.0
}

/// Whether a body was held up where it began, no immovable solid is there now, and none has carried or pushed it.
fn could_stay(body: Body, moves: &Moves) -> bool {
    let is_wedged = |it: &Walker| {
        !it.has_ground && it.touching.is_some_and(|it| Touching::from(it).iter().count() > 1)
    };
    if !body.stood() && !body.walker().is_some_and(is_wedged) {
        return false;
    }
    let moved = moves.moved();
    let is_carried =
        moved.carried.get(body.slot).is_some() && !body.ground().is_some_and(Body::is_dynamic);
    let is_pushed =
        moved.immovables.any_moves_through(body.envelope().at(start(body)).bounds(), body.store);
    !is_carried
        && !is_pushed
        && obstacles_of(body, &moved.immovables.level(body.store)).is_free(start(body))
}

fn were_in_each_other([a, b]: [Body; 2]) -> bool {
    let at = start(a).as_dvec3() + b.position().as_dvec3() - start(b).as_dvec3();
    let (placed, outline) = (a.placed(), a.stored_outline());
    b.met_by(&placed, outline).at(&placed).moved_to(at).is_deeper_than(GRAZED)
}

fn start(body: Body) -> Vec3 {
    body.previous().unwrap_or(body.position())
}
