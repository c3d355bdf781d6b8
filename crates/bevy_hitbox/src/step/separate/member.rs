//! The store, as the crowd solvers see it.

use bevy::prelude::*;
use hitbox_core::{
    crowd::{self, Ground, LEAST_ROOM, Member},
    mover::{Obstacles, Settings},
    path::Path,
    shape::{Outline, Placed, centered_slack},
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

/// Neighbours are looked for up to this far round a body, as a share of its shortest side.
const MARGIN: f32 = 0.25;

/// How a body has come to where it is.
struct Travel {
    placed: Placed,
    /// How many parts of its hitbox come before it, and whether it is the only one.
    part: u32,
    is_whole: bool,
    previous: Option<Vec3A>,
    intended: Vec3A,
    /// Where its path began, in the round that deals with paths.
    start: Option<Vec3A>,
    /// If that path bends, the box round it.
    reach: Option<Bounds>,
    is_placed: bool,
    bends: bool,
    margin: f32,
}

/// Only in the first round of a step is there a `moved`: after that, the paths have been dealt with.
#[inline(never)]
pub(super) fn member(body: Body, is_active: bool, moved: Option<&Moved>) -> Member {
    member_after(Travel::of(body, moved), body, body.first(), is_active)
}

/// The same for an active body, written where it is to stay.
#[inline(always)]
pub(super) fn set_active(place: &mut Member, body: Body, moved: Option<&Moved>) {
    match moved.and_then(|moved| Travel::plain(body, moved)) {
        Some(travel) => *place = member_after(travel, body, body, true),
        None => *place = member(body, true, moved),
    }
}

impl Travel {
    #[inline(always)]
    fn of(body: Body, moved: Option<&Moved>) -> Self {
        let (first, placed, previous) = (body.first(), body.placed(), body.previous());
        let has_path = matches!(previous, Some(start) if first.is_a_move_from(start));
        let start = previous.filter(|_| has_path && moved.is_some());
        let has_grown = || {
            let growth = placed.bounds().size() - body.previous_bounds().size();
            growth.cmpgt(placed.half() / 8.0).any()
        };
        let bends = moved.is_some_and(|moved| !moved.is_straight(body));
        Self {
            placed,
            part: body.number(),
            is_whole: body.is_whole(),
            previous: previous.map(Vec3A::from),
            intended: moved.map_or(placed.position, |_| body.intended()).into(),
            start: start.map(Vec3A::from),
            reach: moved.filter(|_| bends && start.is_some()).map(|moved| moved.reach(body)),
            is_placed: !has_path || body.store.dirty().altered.contains(body.slot) && has_grown(),
            bends,
            margin: margin_of(&first.placed()),
        }
    }

    /// The same with far less work, for a centred hitbox of one part that has only gone straight, and no further than it is long.
    #[inline(always)]
    fn plain(body: Body, moved: &Moved) -> Option<Self> {
        let ([start, position], half) = body.plain_move().filter(|_| moved.is_straight(body))?;
        let intended = body.pushed_from().map_or(position, Vec3A::from);
        let (low, high) = ((Vec3A::ZERO - half).into(), half.into());
        let placed = Placed { position: position.into(), low, high, coarseness: Vec3::ZERO };
        let is_short = (intended - start).abs().cmple(half + half).all();
        is_short.then(
            #[inline(always)]
            || Self {
                placed,
                part: 0,
                is_whole: true,
                previous: Some(start),
                intended,
                start: Some(start),
                reach: None,
                is_placed: false,
                bends: false,
                margin: margin_for(half, centered_slack(position, half)),
            },
        )
    }
}

/// `first` is the first part of the body's hitbox.
#[inline(always)]
fn member_after(travel: Travel, body: Body, first: Body, is_active: bool) -> Member {
    let Travel { placed, part, is_whole, previous, intended, start, margin, .. } = travel;
    let (walker, role) = (first.walker().expect("it is dynamic"), body.role());
    let (settings, has_outline) = (&walker.settings, body.has_outline());
    let [position, low, high] = [placed.position, placed.low, placed.high].map(Vec3A::from);

    let (mut least, mut most) = (position, position);
    let mut padding = Vec3A::splat(margin);
    if let Some(start) = start {
        // The last is where its ground would have carried it, had it not moved by itself.
        for at in [start, intended, position - (intended - start)] {
            (least, most) = (least.min(at), most.max(at));
        }
        if has_outline && least != most {
            // Only rows of boxes pass a push on whole. Other shapes are seldom pushed further than they move, and a longer
            // push is searched along.
            padding = Vec3A::splat((most - least).length()).clamp(LEAST_ROOM * padding, padding);
        }
        padding = padding.max(walker.reach_of_help);
    }
    let (mut min, mut max) = (least + low, most + high);
    if let Some(path) = travel.reach {
        (min, max) = (min.min(path.min.into()), max.max(path.max.into()));
    }
    if !(min.is_finite_mask() & max.is_finite_mask()).all() {
        (min, max) = (position + low, position + high);
    }
    let region = Bounds {
        min: (min - padding).max(Vec3A::MIN).into(),
        max: (max + padding).min(Vec3A::MAX).into(),
    };
    Member {
        slot: body.slot,
        part,
        placed,
        start: start.unwrap_or(position).into(),
        previous: previous.unwrap_or(intended).into(),
        intended: intended.into(),
        end: placed.position,
        region,
        margin,
        weight: walker.weight.unwrap_or(1.0),
        top: settings.up.side(),
        is_active,
        has_jumped: start.is_none(),
        is_placed: travel.is_placed,
        is_swept: role.swept && start.is_some(),
        bends: travel.bends,
        is_whole,
        has_outline,
        pushes_sideways: role.pushes_sideways,
        walks: settings.walks(),
        steps_up: walker.ground().is_some()
            && (settings.step_up.or(settings.floor_snap).is_some() || body.store.has_outlines()),
        has_stepped_up: false,
        has_left_region: false,
        held_axes: 0,
        is_near_wall: true,
        is_unsolved: false,
    }
}

#[inline(always)]
fn margin_of(placed: &Placed) -> f32 {
    margin_for(placed.half().into(), placed.slack_in_lanes())
}

/// A box with no thickness has a margin too. A rectangle is longest along z.
#[inline(always)]
fn margin_for(half: Vec3A, slack: Vec3A) -> f32 {
    let lesser_of_two = half.min(half.yzx());
    let by_size = MARGIN * 2.0 * lesser_of_two.min(half.zxy()).max(lesser_of_two / 16.0);
    let least = Vec3A::splat(f32::MIN_POSITIVE);
    by_size.max(GATHER_MARGIN * slack).max(least).max_element()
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
            Some(ground) if ground.is_dynamic() => Ground::Dynamic(ground.slot),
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
