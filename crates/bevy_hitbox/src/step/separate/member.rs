//! The store, as the crowd solvers see it.

use bevy::prelude::*;
use hitbox_core::{
    crowd::{self, Ground, Member},
    mover::{Obstacles, Settings},
    path::Path,
    shape::{Outline, Placed},
    threads::Threads,
    tolerance::GATHER_MARGIN,
};

use crate::{
    Bounds, parallel, rules,
    state::pressed::Pressed,
    step::moves::{Moved, obstacles_of},
    store::{Body, Slot, Sparse, Store},
};

/// The paths by which the members of a round came to where they are.
#[derive(Clone, Copy)]
pub(super) enum Paths<'a> {
    /// Their moves in this step.
    Moves,
    /// Straight ones from these positions, for the hitboxes that have one.
    From(&'a Sparse<Vec3>),
    None,
}

/// Neighbours are looked for this far round a body, as a share of its shortest side.
const MARGIN: f32 = 0.25;

/// Only in the first round of a step is there a `moved`: after that, the paths have been dealt with.
#[inline(always)]
pub(super) fn member(body: Body, is_active: bool, moved: Option<&Moved>) -> Member {
    let (first, part, placed, role) = (body.first(), body.number(), body.placed(), body.role());
    let (walker, position) = (first.walker().expect("it is dynamic"), placed.position);
    let settings = &walker.settings;
    let (previous, intended) = (body.previous(), moved.map_or(position, |_| body.intended()));
    let has_path = matches!(previous, Some(start) if first.is_a_move_from(start));
    let start = if has_path && moved.is_some() { previous } else { None };

    let (low, high) = (Vec3A::from(placed.low), Vec3A::from(placed.high));
    let has_grown = || {
        let (at, before) = (Vec3A::from(position), body.previous_bounds());
        let growth = (at + high) - (at + low) - (Vec3A::from(before.max) - Vec3A::from(before.min));
        growth.cmpgt((high * 0.5 - low * 0.5) / 8.0).any()
    };

    let margin = if part == 0 { margin_of(&placed) } else { margin_of(&first.placed()) };
    let bends = moved.is_some_and(|moved| !moved.is_straight(body));
    let (mut least, mut most) = (Vec3A::from(position), Vec3A::from(position));
    let mut padding = Vec3A::splat(margin);
    if let Some(start) = start {
        // The last is where its ground would have carried it, had it not moved by itself.
        for at in [start, intended, position - (intended - start)].map(Vec3A::from) {
            (least, most) = (least.min(at), most.max(at));
        }
        if body.has_outline() {
            // A round crowd's pushes are seldom longer than its moves, and a longer one is searched along.
            padding = (most - least).clamp(padding / 2.0, padding);
        }
        padding = padding.max(walker.reach_of_help);
    }
    let (mut min, mut max) = (least + low, most + high);
    if let Some(path) = moved.filter(|_| bends && start.is_some()).map(|moved| moved.reach(body)) {
        (min, max) = (min.min(path.min.into()), max.max(path.max.into()));
    }
    if !(min.is_finite_mask() & max.is_finite_mask()).all() {
        (min, max) = (Vec3A::from(position) + low, Vec3A::from(position) + high);
    }
    let region = Bounds {
        min: (min - padding).max(Vec3A::MIN).into(),
        max: (max + padding).min(Vec3A::MAX).into(),
    };
    Member {
        slot: body.slot,
        part,
        placed,
        start: start.unwrap_or(position),
        previous: previous.unwrap_or(intended),
        intended,
        end: position,
        region,
        searched: if is_active { region } else { placed.bounds() },
        margin,
        weight: walker.weight.unwrap_or(1.0),
        top: settings.up.side(),
        is_active,
        has_jumped: start.is_none(),
        is_placed: !has_path || body.store.dirty().altered.contains(body.slot) && has_grown(),
        is_swept: role.swept && start.is_some(),
        bends,
        is_whole: body.is_whole(),
        has_outline: body.has_outline(),
        pushes_sideways: role.pushes_sideways,
        walks: settings.walks(),
        steps_up: walker.ground().is_some()
            && (settings.step_up.or(settings.floor_snap).is_some() || body.store.has_outlines()),
        has_stepped_up: false,
        held_axes: 0,
        is_near_wall: true,
        is_unsolved: false,
    }
}

/// A box with no thickness has a margin too. A rectangle is longest along z.
#[inline(always)]
fn margin_of(placed: &Placed) -> f32 {
    let half = Vec3A::from(placed.high) * 0.5 - Vec3A::from(placed.low) * 0.5;
    let lesser_of_two = half.min(half.yzx());
    let by_size = MARGIN * 2.0 * lesser_of_two.min(half.zxy()).max(lesser_of_two / 16.0);
    let least = Vec3A::splat(f32::MIN_POSITIVE);
    by_size.max(GATHER_MARGIN * placed.slack_in_lanes()).max(least).max_element()
}

/// What every island reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) store: &'a Store,
    pub(super) moved: &'a Moved,
    pub(super) pressed: &'a Pressed,
    pub(super) is_first_round: bool,
}

impl<'a> Scene<'a> {
    pub(super) fn new(store: &'a Store, moved: &'a Moved, pressed: &'a Pressed) -> Self {
        Self { store, moved, pressed, is_first_round: true }
    }

    /// As [`Member::held_axes`].
    pub(super) fn held_axes(&self, slot: Slot) -> u8 {
        let presses = self.pressed.on(self.store.body(slot).entity());
        presses.fold(0, |axes, held| axes | 1 << held.side.axis())
    }
}

impl crowd::Scene for Scene<'_> {
    fn is_first_round(&self) -> bool {
        self.is_first_round
    }

    fn intended(&self, slot: Slot) -> Vec3 {
        self.store.body(slot).intended()
    }

    fn carried(&self, slot: Slot) -> Vec3 {
        self.moved.carried.get(self.store.body(slot).first().slot).copied().unwrap_or_default()
    }

    fn outline(&self, slot: Slot) -> Option<&Outline> {
        self.store.body(slot).stored_outline()
    }

    fn path(&self, slot: Slot) -> Path {
        self.moved.path(self.store.body(slot))
    }

    fn settings(&self, slot: Slot) -> &Settings {
        self.store.body(slot).settings()
    }

    fn ground(&self, slot: Slot) -> Ground {
        let body = self.store.body(slot).first();
        match body.ground() {
            _ if !body.stood() => Ground::None,
            Some(ground) if ground.is_dynamic() => Ground::Dynamic,
            _ => Ground::Immovable,
        }
    }

    fn with_obstacles(&self, slot: Slot, work: &mut dyn FnMut(&mut Obstacles)) {
        work(&mut obstacles_of(
            self.store.body(slot).first(),
            &self.moved.immovables.level(self.store),
        ));
    }

    fn neighbours(&self, slot: Slot, region: Bounds) -> Vec<Member> {
        let (store, body) = (self.store, self.store.body(slot));
        let near = store.dynamic_tree().query(region).map(|slot| store.body(slot));
        let blocks = |&it: &Body| {
            it.is_dynamic() && it.bounds().touches(&region) && rules::can_block(body, it)
        };
        let mut firsts = Vec::from_iter(near.filter(blocks).map(|it| it.first().slot));
        firsts.sort_unstable();
        firsts.dedup();
        let parts = firsts.into_iter().flat_map(|first| store.body(first).parts());
        let at_rest = |part: Body| Member {
            held_axes: self.held_axes(part.slot),
            ..member(part, false, None)
        };
        parts.map(at_rest).collect()
    }

    fn threads(&self) -> Threads {
        parallel::on_compute_threads
    }
}
