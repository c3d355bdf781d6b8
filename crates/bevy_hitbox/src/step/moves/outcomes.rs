//! Has the mover make a body's move, and keeps what came of it until the threads are done.

mod shortcuts;

use bevy::{platform::cell::SyncCell, prelude::*};
use hitbox_core::{
    mover::{Gathered, Hit, Listener, Mover, Response, Settings, Sweep},
    pair::Impact,
    path::Corner,
};

use super::{
    immovables::{Immovables, Near, admit, obstacles_of},
    journal,
    moved::Crossing,
    plan::Plan,
    presses,
    riders::Carry,
    touches::Touches,
};
use crate::{
    Bounds, CrushEvent, TraceEntry,
    state::pressed::{Held, Pressed},
    store::{Body, Slot},
};

/// What is to become of some bodies.
#[derive(Default)]
pub(super) struct Outcomes {
    pub(super) ends: Vec<(Slot, Vec3)>,
    /// What each rider got from its ground, and how far it was really carried.
    pub(super) carried: Vec<(Slot, Carry, Vec3)>,
    pub(super) stepped: Vec<(Slot, f32)>,
    /// Each with the number of its corners.
    pub(super) bends: Vec<(Slot, usize)>,
    pub(super) corners: Vec<Corner>,
    pub(super) crossings: Vec<Crossing>,
    pub(super) touches: Touches,
    pub(super) crushes: Vec<CrushEvent>,
    pub(super) held: Vec<Held>,
    pub(super) entries: Vec<(Entity, TraceEntry)>,
    pub(super) is_recorded: bool,
    mover: Mover,
    /// For each of the bodies that are being moved, the solids near it.
    pub(super) near: Vec<Near>,
    gathered: Room,
}

struct Room(SyncCell<Gathered>);

impl Default for Room {
    fn default() -> Self {
        Self(SyncCell::new(default()))
    }
}

impl Outcomes {
    pub(super) fn clear(&mut self) {
        self.ends.clear();
        self.carried.clear();
        self.stepped.clear();
        self.bends.clear();
        self.corners.clear();
        self.crossings.clear();
        self.touches.clear();
        self.crushes.clear();
        self.held.clear();
        self.entries.clear();
    }

    /// The plan's solids are those at `index` in `near`.
    pub(super) fn move_body(
        &mut self,
        plan: &Plan,
        region: Bounds,
        index: usize,
        immovables: &Immovables,
        pressed: &Pressed,
    ) {
        let (&Plan { body, envelope, start, goal, carry, firm }, near) = (plan, &self.near[index]);
        if near.is_empty()
            && firm.is_empty()
            && carry.is_none()
            && pressed.on(body.entity()).next().is_none()
        {
            return self.touches.note_none(body);
        }
        if self.take_shortcut(plan, &region, index, pressed).is_some() {
            return;
        }
        let near = &self.near[index];
        let (mover, level) = (&mut self.mover, immovables.level(body.store));
        let mut obstacles = obstacles_of(body, &level);
        obstacles.others = firm;
        if !near.is_full() {
            obstacles.gather(
                region,
                near,
                |part, id| admit(part, body.store.at(id)),
                self.gathered.0.get(),
            );
        }
        if near.is_full() || !body.is_whole() {
            obstacles.has_moving_solids = immovables.any_moves_through(region, body.store);
        }
        presses::resume(&mut mover.presses, body, &obstacles, pressed);

        // Without `Swept`, a path is only for being carried, pushed or pressed.
        let (reach, previous, is_swept) = (plan.reach(), body.previous(), body.role().swept);
        let needs_path = is_swept && start != goal
            || carry.is_some()
            || !mover.presses.is_empty()
            || immovables.any_moves_through(reach, body.store);
        let has_path = needs_path && previous.is_some() && reach.is_finite();
        let (walker, no_help) = (body.walker(), Settings::default());
        let course = plan.course(has_path, walker.map_or(&no_help, |it| &it.settings));
        let mut listener = Hits {
            crossings: is_swept.then_some(&mut self.crossings),
            bounces: walker.is_none_or(|it| it.bounces),
        };
        mover.log.begin(self.is_recorded.then(|| previous.unwrap_or(envelope.position)));
        let outcome = mover.move_body(&course, &mut obstacles, &mut listener);
        if self.is_recorded {
            journal::record(plan, &mut mover.log, &mut self.entries);
        }

        if let Some(carry) = carry.filter(|_| has_path) {
            self.carried.push((
                body.slot,
                carry,
                carry.achieved(outcome.end - start, outcome.stopped, body.up()),
            ));
        }
        if has_path && is_swept {
            note_bends(body, mover.sweeps(), &mut self.bends, &mut self.corners);
        }
        if outcome.stepped != 0.0 {
            self.stepped.push((body.slot, outcome.stepped));
        }
        let is_crushed = body.is_dynamic() && !mover.presses.is_empty();
        if is_crushed {
            self.held.extend(mover.presses.iter().map(|press| presses::held(body, press)));
            self.crushes.extend(presses::crush(body, &mover.presses, outcome.end, &obstacles));
        }
        if !is_crushed {
            self.touches.note(body, outcome.end, near.len(), &obstacles);
        }
        // The next step must look at a crushed body again, even if it has not moved.
        if outcome.end != envelope.position || is_crushed {
            self.ends.push((body.slot, outcome.end));
        }
    }
}

#[inline(always)]
fn note_bends(
    body: Body,
    sweeps: &[Sweep],
    bends: &mut Vec<(Slot, usize)>,
    corners: &mut Vec<Corner>,
) {
    if sweeps.first().is_some_and(|it| it.path().corners().len() > 1) {
        for (part, sweep) in body.parts().zip(sweeps) {
            bends.push((part.slot, sweep.path().corners().len()));
            corners.extend_from_slice(sweep.path().corners());
        }
    }
}

/// Hears what a body's move hits.
struct Hits<'a> {
    /// Only a swept body reports them.
    crossings: Option<&'a mut Vec<Crossing>>,
    bounces: bool,
}

impl Listener for Hits<'_> {
    fn respond(&mut self, _: &Hit, _: &Sweep) -> Response {
        if self.bounces { Response::Bounce } else { Response::Slide }
    }

    fn blocked(&mut self, hit @ Hit { face, .. }: &Hit, sweep: &Sweep) {
        if let Some(crossings) = &mut self.crossings {
            let (time, normal) = (sweep.fraction(hit), Some(hit.normal()));
            let impact = Impact {
                time,
                order: face.order,
                normal,
                breadth: face.breadth,
                point: sweep.in_world(face.point, hit),
            };
            crossings.push(Crossing {
                ids: hit.obstacle.ids(),
                impact,
                blocks: true,
                is_ledge: false,
            });
        }
    }

    fn held_up(&mut self) {
        if let Some(latest) = self.crossings.as_mut().and_then(|it| it.last_mut()) {
            latest.is_ledge = true;
        }
    }
}
