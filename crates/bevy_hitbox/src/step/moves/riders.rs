//! What moving platforms carry: the bodies that stand on them, and those that stand on those.

use bevy::prelude::*;
use hitbox_core::{pair::Pair, tolerance::NEARLY_SQUARE, up::Up};

use super::conveyors;
use crate::{
    rules,
    store::{Body, Slot, SlotSet, Sparse, Store},
};

/// What a rider gets from its ground.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    by: Vec3,
    /// The rider's goal with that added.
    pub(super) goal: Vec3,
    /// Whether the rider's own move goes up.
    pub(super) rises: bool,
    /// Whether the rest of its ground's move is a fall, which other bodies may yet stop. The rider follows that once they have.
    is_put_off: bool,
}

impl Carry {
    /// The carry that is passed to bodies on top. On an axis on which the rider was `stopped`, it is no more than
    /// the rider `moved`.
    pub(super) fn achieved(&self, moved: Vec3, stopped: BVec3, up: &Up) -> Vec3 {
        let [by, moved] = [self.by, moved].map(|it| up.to_squared(it));
        up.unsquared(Vec3::select(stopped, within(by, moved), by))
    }
}

/// How much of a carry a move makes good, on each axis: from none of it to all.
pub(in crate::step) fn part_of_carry(carry: Vec3, moved: Vec3, up: &Up) -> Vec3 {
    up.unsquared(within(up.to_squared(carry), up.to_squared(moved)))
}

fn within(carry: Vec3, moved: Vec3) -> Vec3 {
    moved.max(carry.min(Vec3::ZERO)).min(carry.max(Vec3::ZERO))
}

#[derive(Default)]
pub(super) struct Riders {
    /// Whether any platform may move in this step.
    pub(super) are_any: bool,
    /// Each dynamic solid that is stood on, with one that stands on it, sorted.
    stacked: Vec<[Slot; 2]>,
    /// The bodies of the latest wave that have a move to pass on.
    latest: Vec<Slot>,
    /// Those that are above one that has.
    above: SlotSet,
    /// What each rider got from its ground, and how far it was really carried.
    carried: Sparse<(Carry, Vec3)>,
}

fn is_moving_platform(ground: Body) -> bool {
    ground.role().carries && (ground.has_path() || ground.turn().is_some())
}

impl Riders {
    /// Makes the first wave of the `active` bodies: it gains those that stand on a kinematic platform that
    /// moves, and loses those that must wait for one of them, or for a dynamic platform.
    pub(super) fn find(&mut self, store: &Store, active: &mut SlotSet) {
        self.stacked.clear();
        self.latest.clear();
        self.carried.clear();
        let kinds = store.kinds();
        let mut platforms = store.dirty().changed.and(&kinds.kinematic);
        self.latest.extend(active.and(&kinds.carrying));
        self.are_any = !self.latest.is_empty()
            || !kinds.conveying.is_empty()
            || platforms.any(|slot| is_moving_platform(store.body(slot)));
        if !self.are_any {
            return;
        }
        for body in kinds.dynamic.iter().map(|slot| store.body(slot)) {
            match body.ground() {
                Some(ground) if ground.is_dynamic() => self.stacked.push([ground.slot, body.slot]),
                Some(ground) if is_moving_platform(ground) => self.latest.push(body.slot),
                _ if conveyors::under(body).is_some() => self.latest.push(body.slot),
                _ => {}
            }
        }
        self.stacked.sort_unstable();
        self.latest.sort_unstable();
        self.latest.dedup();
        active.extend(self.latest.iter().copied());

        // Only the lowest of a stack goes first. Compounds that stand on each other in a ring have none.
        self.find_above();
        self.latest.retain(|&slot| !self.above.contains(slot));
        self.find_above();
        self.above.iter().for_each(|rider| _ = active.remove(rider));
    }

    fn find_above(&mut self) {
        self.above.clear();
        let (grounds, mut next) = (self.latest.len(), 0);
        while let Some(&ground) = self.latest.get(next) {
            self.latest
                .extend(riders_of(&self.stacked, ground).filter(|&it| self.above.insert(it)));
            next += 1;
        }
        self.latest.truncate(grounds);
    }

    /// Replaces a wave with the bodies that stand on its riders and platforms.
    pub(super) fn next_wave(&mut self, wave: &mut Vec<Slot>) {
        wave.clear();
        wave.extend(self.latest.iter().flat_map(|&ground| riders_of(&self.stacked, ground)));
        self.latest.clone_from(wave);
    }

    pub(super) fn note(&mut self, rider: Slot, carry: Carry, achieved: Vec3) {
        self.carried.insert(rider, (carry, achieved));
    }

    /// The carry of a body that has made its move.
    pub(super) fn carry_given(&self, rider: Slot) -> Option<Carry> {
        self.carried.get(rider).map(|&(carry, _)| carry)
    }

    /// How far a rider has been carried, if it has yet to follow its ground's fall.
    pub(super) fn before_fall(&self, rider: Slot) -> Option<Vec3> {
        self.carry_given(rider).filter(|carry| carry.is_put_off).map(|carry| carry.by)
    }

    pub(super) fn denied(&self, rider: Slot) -> Vec3 {
        self.carried.get(rider).map_or(Vec3::ZERO, |&(carry, achieved)| carry.by - achieved)
    }

    /// There is one if the body stood on a conveyor, on a platform that moves, or on a rider.
    #[inline]
    pub(super) fn carry(&self, body: Body) -> Option<Carry> {
        if !self.are_any {
            return None;
        }
        let ride = self.ride(body);
        let Some(belt) = conveyors::under(body) else { return ride };
        let rises =
            body.previous().is_some_and(|start| body.up().height(body.position() - start) > 0.0);
        let goal = body.position();
        let ride = ride.unwrap_or(Carry { by: Vec3::ZERO, goal, rises, is_put_off: false });
        Some(Carry { by: ride.by + belt, goal: ride.goal + belt, ..ride })
    }

    /// The same from its ground's own move.
    #[inline]
    fn ride(&self, body: Body) -> Option<Carry> {
        let (ground, start) = (body.ground()?, body.previous()?);
        let (up, slack) = (body.up(), body.up().reach(body.placed().slack()));
        if let Some(by) = self.carry_of_falling(ground) {
            let (own, rise) = (body.position(), up.height(body.position() - start));
            // Its own fall must not push down a platform that can give way.
            let goal =
                if rise < 0.0 { up.at_height(own, up.height(start)).as_vec3() } else { own } + by;
            let rises = rise > slack;
            return rules::can_ride(body, ground).then_some(Carry {
                by,
                goal,
                rises,
                is_put_off: true,
            });
        }
        let from = match ground.is_dynamic() {
            true => ground.previous().filter(|&from| from != ground.position()),
            false => ground.path_start_beside(body),
        };
        let from = from.filter(|_| ground.role().carries);
        let turn = ground.turn().filter(|_| ground.role().carries);
        let mut by = match from {
            Some(from) => ground.position() - from,
            None if turn.is_some() => Vec3::ZERO,
            None => self.carried.get(ground.slot)?.1,
        };
        if !rules::can_ride(body, ground) {
            return None;
        }
        if let Some(turn) = turn {
            by += carry_round(body, start, turn, ground.position() - by);
        }
        if body.placed().is_rectangle() {
            by.z = 0.0;
        }
        // A rider below its ground has had that move from the hierarchy already.
        let is_child = (from.is_some() || turn.is_some())
            && !ground.is_dynamic()
            && body.store.hierarchy.ancestors(body.entity()).any(|it| it == ground.entity());
        let own = if is_child && body.drift_with(ground).is_none() {
            body.position() - by
        } else {
            body.position()
        };
        let (mut goal, rise) = (
            if own == body.position() { own + by } else { body.position() },
            up.height(own - start),
        );
        // The height comes from the ground's top and not from its move, so no rounding adds up.
        if let Some(height) = standing_height(body, ground, by, turn) {
            // Its fall must not push down a platform that can give way, nor add to its ground's own.
            let spared = match (from, ground.previous().filter(|_| ground.is_dynamic())) {
                (_, None) => 0.0,
                (Some(_), _) => f64::INFINITY,
                (None, Some(from)) => up.height(from + by - ground.position()).max(0.0),
            };
            goal = up
                .at_height(goal, height + if rise < 0.0 { (rise + spared).min(0.0) } else { rise })
                .as_vec3();
        }
        Some(Carry { by, goal, rises: rise > slack, is_put_off: false })
    }

    /// How far a dynamic ground has been carried, if the rest of its move is a fall that it would pass on.
    fn carry_of_falling(&self, ground: Body) -> Option<Vec3> {
        let from = ground.previous().filter(|_| ground.is_dynamic())?;
        let carried = self.carried.get(ground.slot);
        let by = carried.map_or(Vec3::ZERO, |&(_, achieved)| achieved);
        let (asked, slack) = (ground.intended() - from, ground.placed().slack());
        let up = ground.up();
        let only_falls =
            up.height(asked) < 0.0 && up.level(asked).length() <= slack.length().into();
        let has_fallen = only_falls && (ground.position() - from - by).abs().cmpgt(slack).any();
        let waits = carried.is_some_and(|(carry, _)| carry.is_put_off);
        (has_fallen && ground.role().carries || waits && (only_falls || !ground.role().carries))
            .then_some(by)
    }
}

/// What a turn about a pivot adds to a body's carry. Its soles go round, and it stands on those along its new up.
fn carry_round(body: Body, start: Vec3, turn: Mat3, pivot: Vec3) -> Vec3 {
    let (up, center) = (body.up(), body.envelope().at(start).center());
    let height = (up.height(center) - body.feet_at(start)) as f32;
    // An up that has changed by more than a turn explains is a new gravity, and moves nothing.
    let (now, before) = (up.vector().as_vec3(), body.previous_up());
    let has_followed = now.distance(before) <= 2.0 * (turn * before).distance(before);
    let before = if has_followed { before } else { now };
    (turn - Mat3::IDENTITY) * (center - before * height - pivot) + (now - before) * height
}

fn riders_of(stacked: &[[Slot; 2]], ground: Slot) -> impl Iterator<Item = Slot> {
    let from = stacked.partition_point(|pair| pair[0] < ground);
    stacked[from..].iter().take_while(move |pair| pair[0] == ground).map(|pair| pair[1])
}

/// The height at which a body would now stand on the part of its ground that it last stood on.
fn standing_height(body: Body, ground: Body, by: Vec3, turn: Option<Mat3>) -> Option<f64> {
    let (start, carried, up) = (body.recorded()?, body.previous()? + by, body.up());
    let (side, axis) = (up.side(), up.side().axis());
    let mut highest = None::<f64>;
    for (part, top) in body.parts().flat_map(|part| ground.parts().map(move |top| (part, top))) {
        if top.role().solid.is_none() {
            continue;
        }
        let foot = part.placed().at(start);
        let are_boxes = !part.has_outline() && !top.has_outline() && !top.has_leaves();
        if are_boxes && up.is_axis() && turn.is_none() {
            let stood = foot.flush(&top.previous_bounds(), side);
            if (stood - start[axis]).abs() <= 2.0 * foot.slack()[axis] {
                return Some((side.sign() * foot.flush(&top.bounds(), side)).into());
            }
            continue;
        }
        // The body stays upright, so a turn moves the face under its corners by more than it carries it.
        let tilt =
            turn.map_or(0.0, |turn| ((turn - Mat3::IDENTITY) * up.vector().as_vec3()).length());
        let leeway = 8.0 * foot.slack().element_sum() + 4.0 * tilt * foot.half().xy().element_sum();
        let region = foot.at(carried).bounds().grown(Vec3::splat(leeway));
        if region.touches(&top.bounds()) {
            _ = top.for_each_leaf(region, |top| {
                let (foot, pairing) = (foot.at(carried), top.met_by(&foot, part.stored_outline()));
                let height = height_on(&pairing.at(&foot), up);
                let height = height.filter(|it| (it - up.height(carried)).abs() <= leeway.into());
                highest = highest.into_iter().chain(height).reduce(f64::max);
            });
        }
    }
    highest
}

/// The height at which a body lies on a solid that is straight below it, or nearly so.
fn height_on(pair: &Pair, up: &Up) -> Option<f64> {
    if up.is_axis() {
        let flush = pair.exit(up.side())?.flush(pair.position(), up.side());
        return Some((up.side().sign() * flush).into());
    }
    let face = Some(pair.separator()).filter(|it| up.height(it.normal) > NEARLY_SQUARE)?;
    Some(up.height(pair.position()) + face.lift(pair.position(), up))
}
