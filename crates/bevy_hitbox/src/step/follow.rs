//! Turns the pushed positions into translations, and lets the hitboxes below them follow.

use bevy::prelude::*;
use hitbox_core::shape::Placed;

use crate::{
    frame::{Frame, parent_chain::ParentChain},
    store::{Body, Slot, Store},
};

/// How many times a child's translation is nudged, by a doubling amount, to undo rounding.
const NUDGES: i32 = 6;

/// The translation that an entity is to have.
pub(super) struct Placement {
    pub(super) entity: Entity,
    translation: Vec3,
    is_2d: bool,
}

impl Placement {
    /// In 2D, z is the game's own.
    pub(super) fn apply(&self, old: Vec3) -> Vec3 {
        if self.is_2d { self.translation.with_z(old.z) } else { self.translation }
    }
}

#[derive(Default)]
pub(super) struct Placements {
    pub(super) all: Vec<Placement>,
    /// How many of those have been written to their transforms.
    pub(super) written: usize,
    /// The static and kinematic solids that have followed an ancestor.
    pub(super) immovable_followers: Vec<Entity>,
    /// The grids that are below something that was pushed. They follow it in the next step.
    pub(super) grids: Vec<Entity>,
    /// The pushed hitboxes that have a parent or children: the depth, and where each was pushed to.
    related: Vec<(usize, Slot, Placed)>,
    below: Vec<Entity>,
}

impl Placements {
    pub(super) fn run(&mut self, store: &mut Store) {
        self.all.clear();
        self.written = 0;
        self.immovable_followers.clear();
        self.grids.clear();
        let pushed = store.pushed().iter().map(|&slot| store.body(slot));
        for body in pushed.filter(|body| body.first().slot == body.slot) {
            self.note(body);
        }
        self.place_related(store);
    }

    /// The same for one more hitbox, which has been pushed since.
    pub(super) fn add(&mut self, store: &mut Store, first: Slot) {
        self.note(store.body(first));
        self.place_related(store);
    }

    #[inline(always)]
    fn note(&mut self, body: Body) {
        let (entity, hierarchy) = (body.entity(), &body.store.hierarchy);
        if body.role().has_parent || hierarchy.link(entity).is_some() {
            self.related.push((hierarchy.depth(entity), body.slot, body.placed()));
        } else {
            let is_2d = body.placed().is_rectangle();
            self.all.push(Placement { entity, translation: body.position(), is_2d });
        }
    }

    fn place_related(&mut self, store: &mut Store) {
        // Parents go first, so that a solid below another is placed from where that one ends.
        self.related.sort_unstable_by_key(|&(depth, slot, _)| (depth, slot));
        for index in 0..self.related.len() {
            let (_, slot, target) = self.related[index];
            self.place(store, slot, &target);
        }
        self.related.clear();
    }

    /// Moves a pushed hitbox within the store's hierarchy, and all that is below it.
    fn place(&mut self, store: &mut Store, first: Slot, target: &Placed) {
        let (entity, hierarchy) = (store.body(first).entity(), &mut store.hierarchy);
        let mut placement =
            Placement { entity, translation: target.position, is_2d: target.is_rectangle() };
        if let Some((member, parents)) = hierarchy.member(entity).zip(hierarchy.chain_above(entity))
        {
            placement.translation = local_translation(target, member.translation, parents);
            self.below.push(entity);
        }
        if let Some(member) = hierarchy.member_mut(entity) {
            member.translation = placement.apply(member.translation);
        }
        if let Some(&link) = hierarchy.link(entity) {
            let translation = placement.apply(link.transform.translation);
            hierarchy.set_transform(entity, link.transform.with_translation(translation));
            hierarchy.propagate(&mut self.below);
        }
        self.all.push(placement);

        for entity in self.below.drain(..) {
            if store.has_grid(entity) {
                self.grids.push(entity);
            }
            let Some(Body { slot, .. }) = store.of(entity) else { continue };
            if follow(store, slot) && store.body(slot).is_immovable() {
                self.immovable_followers.push(entity);
            }
        }
    }
}

/// Puts a child hitbox where the hierarchy now has it, as the next step will. Returns whether it moved.
fn follow(store: &mut Store, first: Slot) -> bool {
    let (body, hierarchy) = (store.body(first), &store.hierarchy);
    let Some(member) = hierarchy.member(body.entity()) else { return false };
    let transform = Transform::from_translation(member.translation);
    let frame =
        Frame::new(&transform, hierarchy.chain(member.parent), body.placed().is_rectangle());
    let hull = frame.translate(&body.envelope());
    let moves = hull != body.envelope() && hull.bounds().is_finite();
    if moves {
        store.for_parts(first, |store, slot| {
            let Placed { low, high, .. } = store.body(slot).placed();
            store.push(slot, Placed { low, high, ..hull });
        });
    }
    moves
}

/// The translation that puts a child at `target`, or as near as rounding allows without going back
/// into what pushed it. Under a parent of no size there is none, and it keeps the `old` one.
fn local_translation(target: &Placed, old: Vec3, parents: &ParentChain) -> Vec3 {
    let to_world = parents.to_world(target.is_rectangle());
    let to_local = to_world.matrix3.inverse();
    let position_at = |translation| {
        let transform = Transform::from_translation(translation);
        Frame::new(&transform, Some(parents), target.is_rectangle()).position()
    };
    let push = target.position - position_at(old);
    // An axis that is not pushed keeps its bits.
    let is_pushed = (to_local * push).cmpne(Vec3::ZERO);
    let away = Vec3::select(push.cmpeq(Vec3::ZERO), Vec3::ZERO, push.signum());

    let (mut aim, mut translation) = (target.position - Vec3::from(to_world.translation), old);
    for nudge in 0..NUDGES {
        translation = Vec3::select(is_pushed, to_local * aim, old);
        let falls_short = ((position_at(translation) - target.position) * away).cmplt(Vec3::ZERO);
        if !falls_short.any() {
            break;
        }
        let step = away * target.slack() * (1 << nudge) as f32 / 8.0;
        aim += Vec3::select(falls_short, step, Vec3::ZERO);
    }
    if target.at(position_at(translation)).bounds().is_finite() { translation } else { old }
}
