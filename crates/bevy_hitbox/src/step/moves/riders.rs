//! What moving platforms carry: the bodies that stand on them, and those that stand on those.

use bevy::prelude::*;

use crate::{
    Side, rules,
    store::{Body, Slot, SlotSet, Sparse, Store},
};

/// What a rider gets from its ground.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    by: Vec3,
    /// The rider's goal with that added.
    pub(super) goal: Vec3,
}

impl Carry {
    /// What a rider that has in all `moved` passes on. On an axis on which it was `stopped`, that is
    /// no more than it really went.
    pub(super) fn achieved(&self, moved: Vec3, stopped: BVec3) -> Vec3 {
        let achieved = moved.max(self.by.min(Vec3::ZERO)).min(self.by.max(Vec3::ZERO));
        Vec3::select(stopped, achieved, self.by)
    }
}

#[derive(Default)]
pub(super) struct Riders {
    /// Whether any platform moves in this step.
    are_any: bool,
    /// Each dynamic solid that is stood on, with one that stands on it, sorted.
    stacked: Vec<[Slot; 2]>,
    /// The riders of the latest wave.
    latest: Vec<Slot>,
    /// How far each rider has been carried.
    carried: Sparse<Vec3>,
}

fn is_moving_platform(ground: Body) -> bool {
    ground.role().carries && ground.has_path()
}

fn ground_of(body: Body) -> Option<Body> {
    body.store.of(body.walker()?.ground()?)
}

impl Riders {
    /// Makes the first wave of the `active` bodies: it gains those that stand on a platform that moves,
    /// and loses those that must wait for one of them.
    pub(super) fn find(&mut self, store: &Store, active: &mut SlotSet) {
        self.stacked.clear();
        self.latest.clear();
        self.carried.clear();
        let mut platforms = store.dirty().changed.and(&store.kinds().kinematic);
        self.are_any = platforms.any(|slot| is_moving_platform(store.body(slot)));
        if !self.are_any {
            return;
        }
        for body in store.kinds().dynamic.iter().map(|slot| store.body(slot)) {
            match ground_of(body) {
                Some(ground) if ground.is_dynamic() => self.stacked.push([ground.slot, body.slot]),
                Some(ground) if is_moving_platform(ground) => self.latest.push(body.slot),
                _ => {}
            }
        }
        self.stacked.sort_unstable();
        active.extend(self.latest.iter().copied());

        // Each body has one ground, so these are trees, and no body is reached twice.
        let (direct, mut next) = (self.latest.len(), 0);
        while let Some(&ground) = self.latest.get(next) {
            self.latest.extend(riders_of(&self.stacked, ground));
            next += 1;
        }
        self.latest.drain(direct..).for_each(|rider| _ = active.remove(rider));
    }

    /// Replaces a wave with the bodies that stand on its riders.
    pub(super) fn next_wave(&mut self, wave: &mut Vec<Slot>) {
        wave.clear();
        wave.extend(self.latest.iter().flat_map(|&ground| riders_of(&self.stacked, ground)));
        self.latest.clone_from(wave);
    }

    pub(super) fn note(&mut self, rider: Slot, carried: Vec3) {
        self.carried.insert(rider, carried);
    }

    /// There is one if the body stood on a platform that moves, or on a rider.
    #[inline]
    pub(super) fn carry(&self, body: Body) -> Option<Carry> {
        if !self.are_any {
            return None;
        }
        let (ground, start) = (ground_of(body)?, body.previous()?);
        let mut by = match ground.path_start_beside(body).filter(|_| ground.role().carries) {
            Some(from) => ground.position() - from,
            None => *self.carried.get(ground.slot)?,
        };
        if !body.parts().any(|foot| rules::can_block(foot, ground)) {
            return None;
        }
        if body.placed().is_rectangle() {
            by.z = 0.0;
        }
        let mut goal = body.position() + by;
        // The height comes from the ground's top and not from its move, so no rounding adds up.
        if let Some(height) = standing_height(body, ground) {
            goal.y = height + (body.position().y - start.y);
        }
        Some(Carry { by, goal })
    }
}

fn riders_of(stacked: &[[Slot; 2]], ground: Slot) -> impl Iterator<Item = Slot> {
    let from = stacked.partition_point(|pair| pair[0] < ground);
    stacked[from..].iter().take_while(move |pair| pair[0] == ground).map(|pair| pair[1])
}

/// The height at which a body would now stand on the part of its ground that it last stood on.
fn standing_height(body: Body, ground: Body) -> Option<f32> {
    let start = body.recorded()?;
    for foot in body.parts().map(|part| part.placed().at(start)) {
        for top in ground.parts() {
            let stood = foot.flush(&top.previous_bounds(), Side::Above);
            if (stood - start.y).abs() <= 2.0 * foot.slack().y {
                return Some(foot.flush(&top.bounds(), Side::Above));
            }
        }
    }
    None
}
