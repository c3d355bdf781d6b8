//! The store, as the crowd solvers see it.

use bevy::prelude::*;
use hitbox_core::{
    crowd::{self, Ground, Member},
    mover::{Obstacles, Settings},
    path::Path,
    shape::Outline,
    tolerance::GATHER_MARGIN,
};

use crate::{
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
pub(super) fn member(body: Body, part: u32, is_active: bool, moved: Option<&Moved>) -> Member {
    let (first, placed, role) = (body.first(), body.placed(), body.role());
    let (walker, position) = (first.walker().expect("it is dynamic"), placed.position);
    let settings = &walker.settings;
    let (previous, intended) = (body.previous(), moved.map_or(position, |_| body.intended()));
    let start = previous.filter(|&start| moved.is_some() && first.is_a_move_from(start));

    let has_path =
        start.is_some() || moved.is_none() && previous.is_some_and(|it| first.is_a_move_from(it));
    let has_grown = || {
        (placed.bounds().size() - body.previous_bounds().size()).cmpgt(placed.half() / 8.0).any()
    };

    // A box with no thickness has a margin too. A rectangle is longest along z.
    let half = first.placed().half();
    let middle = half.x.max(half.y).min(half.x.min(half.y).max(half.z));
    let margin = (MARGIN * 2.0 * half.min_element().max(middle / 16.0))
        .max(GATHER_MARGIN * first.placed().slack().max_element())
        .max(f32::MIN_POSITIVE);
    let mut reach = placed.bounds();
    let mut padding = Vec3::splat(margin);
    if let Some((start, moved)) = start.zip(moved) {
        reach = reach.union(&placed.at(start).bounds()).union(&placed.at(intended).bounds());
        // Where its ground would have carried it, had it not moved by itself.
        reach = reach.union(&placed.at(position - (intended - start)).bounds());
        if !moved.is_straight(body) {
            reach = reach.union(&moved.reach(body));
        }
        // Help can take it this far from its line.
        let most =
            |a: Option<f32>, b: Option<f32>| margin.max(a.unwrap_or(0.0)).max(b.unwrap_or(0.0));
        let forgiven = most(settings.corner_forgiveness, None);
        let (across, upright) =
            (most(settings.corner_nudge, None), most(settings.step_up, settings.floor_snap));
        padding = vec3(across, upright, across).max(Vec3::splat(forgiven)).min(Vec3::MAX);
    }
    let region = if reach.is_finite() { reach } else { placed.bounds() }.grown(padding);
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
        is_active,
        has_jumped: start.is_none(),
        is_placed: !has_path || body.store.dirty().altered.contains(body.slot) && has_grown(),
        is_swept: role.swept && start.is_some(),
        bends: moved.is_some_and(|moved| !moved.is_straight(body)),
        is_whole: body.is_whole(),
        has_outline: body.has_outline(),
        pushes_sideways: role.pushes_sideways,
        walks: settings.walks(),
        steps_up: walker.ground().is_some()
            && (settings.step_up.or(settings.floor_snap).is_some() || body.store.has_outlines()),
        has_stepped_up: false,
        is_near_wall: true,
        is_unsolved: false,
    }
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
}

impl crowd::Scene for Scene<'_> {
    fn is_first_round(&self) -> bool {
        self.is_first_round
    }

    fn outline(&self, slot: Slot) -> Option<&Outline> {
        self.store.body(slot).stored_outline()
    }

    fn path(&self, slot: Slot) -> Path {
        self.moved.path(self.store.body(slot))
    }

    fn settings(&self, slot: Slot) -> &Settings {
        &self.store.body(slot).first().walker().expect("it is dynamic").settings
    }

    fn ground(&self, slot: Slot) -> Ground {
        let body = self.store.body(slot).first();
        match body.ground() {
            _ if !body.stood() => Ground::None,
            Some(ground) if ground.is_dynamic() => Ground::Dynamic,
            _ => Ground::Immovable,
        }
    }

    fn is_held(&self, slot: Slot, axis: Option<usize>) -> bool {
        let on_it = || self.pressed.on(self.store.body(slot).entity());
        !self.pressed.is_empty()
            && on_it().any(|held| axis.is_none_or(|axis| held.side.axis() == axis))
    }

    fn with_obstacles(&self, slot: Slot, work: &mut dyn FnMut(&mut Obstacles)) {
        work(&mut obstacles_of(
            self.store.body(slot).first(),
            &self.moved.immovables.level(self.store),
        ));
    }
}
