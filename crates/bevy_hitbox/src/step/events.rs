//! Brings the open contacts up to date, ends the step, and tells the game what changed.

mod announce;
mod bounces;
mod deliver;
mod merge;
mod move_hits;

use std::mem;

use bevy::prelude::*;

use super::{
    contacts::{Found, Sides},
    moves::Moved,
    stops::Strike,
};
use crate::{CollisionState, Ground, Touching, parallel::join, store::Store};
use announce::Announcer;
pub(super) use deliver::Report;
use merge::{Changes, note_seams};
use move_hits::HitLists;

/// Fewer contacts than this, among dynamic solids, are not worth waking a thread for.
const LEAST_TO_SHARE: usize = 2000;

pub(super) struct Reporter {
    changes: Changes,
    announcer: Announcer,
    touchings: QueryState<&'static mut Touching>,
    grounds: QueryState<&'static mut Ground>,
    hit_lists: HitLists,
    /// It is away while it is being delivered.
    report: Option<Report>,
}

impl Reporter {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            changes: default(),
            announcer: default(),
            touchings: world.query(),
            grounds: world.query(),
            hit_lists: HitLists::new(world),
            report: Some(Report::new(world)),
        }
    }

    pub(super) fn run(
        &mut self,
        store: &mut Store,
        (found, sides): (&Found, &mut Sides),
        moved: &Moved,
        counted: &[(Strike, u32)],
        world: &mut World,
    ) {
        // An observer can run a step from within a step.
        let report = self.report.get_or_insert_with(|| Report::new(world));
        report.crushes.extend(&moved.crushes);
        report.counted.extend(counted.iter().copied());
        bounces::describe(store, moved, &mut report.bounces);

        let mut state = world.resource_mut::<CollisionState>();
        let contacts = &mut state.bypass_change_detection().contacts;
        join(
            found.contacts.len().min(4 * store.kinds().dynamic.len()) >= LEAST_TO_SHARE,
            || {
                self.changes.find(contacts, store, found);
                self.announcer.run(&mut self.changes, contacts, store, found, &mut report.events);
                note_seams(contacts, store, found);
            },
            || sides.sum_up(store, moved, &found.contacts),
        );

        let mut touchings = self.touchings.query_mut(&mut *world);
        for &(slot, touched) in &sides.touching {
            let (body, touching) = (store.body(slot), Touching::from(touched));
            match touchings.get_mut(body.entity()) {
                Ok(mut component) => _ = component.set_if_neq(touching),
                // A solid that was changed to dynamic in place has passed no hook.
                Err(_) => report.new_touchings.push((body.entity(), touching)),
            }
            store.set_touching(slot, touched);
        }
        let mut grounds = self.grounds.query_mut(&mut *world);
        for &(slot, ground) in &sides.grounds {
            if let Ok(mut component) = grounds.get_mut(store.body(slot).entity()) {
                component.set_if_neq(ground);
            }
        }
        self.hit_lists.write(store, found, moved, world);

        let mut state = world.resource_mut::<CollisionState>();
        store.record_history(
            &mut state.bypass_change_detection().history,
            sides.grounds.iter().map(|(slot, ground)| (*slot, ground.floor.is_some())),
        );
        let piled = mem::take(&mut store.piles.crowded);
        let restless = found.restless.iter().chain(&sides.overlapping).copied();
        store.end_step(restless.chain(self.hit_lists.bodies()).chain(piled.iter()));
        store.piles.crowded = piled;
    }

    /// Empties the `Touching`, `Ground` and `MoveHits` of entities that are no longer dynamic solids.
    pub(super) fn clear_touching(
        &mut self,
        entities: impl Iterator<Item = Entity>,
        store: &Store,
        world: &mut World,
    ) {
        for entity in entities.filter(|&it| !store.of(it).is_some_and(|body| body.is_dynamic())) {
            if let Ok(mut touching) = self.touchings.get_mut(world, entity) {
                touching.set_if_neq(default());
            }
            if let Ok(mut ground) = self.grounds.get_mut(world, entity) {
                ground.set_if_neq(default());
            }
            if !store.of(entity).is_some_and(|body| body.role().lists_hits)
                && let Some(mut hits) = world.get_mut::<crate::MoveHits>(entity)
            {
                hits.set_if_neq(default());
            }
        }
    }

    pub(super) fn take_report(&mut self) -> Option<Report> {
        self.report.take()
    }

    /// Keeps a delivered report's buffers for the next.
    pub(super) fn reuse(&mut self, report: Report) {
        self.report = Some(report);
    }
}
