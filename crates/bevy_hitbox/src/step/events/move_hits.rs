//! Fills in `MoveHits`.

use bevy::prelude::*;
use hitbox_core::bounds::ordered;

use crate::{
    FaceHit, MoveHits, Solid, Tile,
    state::snapshot::Snapshot,
    step::{
        contacts::{BodyContact, Found, choice::at_end},
        moves::{Crossing, Moved},
    },
    store::{Body, Slot, Store},
};

pub(super) struct HitLists {
    components: QueryState<&'static mut MoveHits>,
    /// Each with the first part of its body.
    hits: Vec<(Slot, FaceHit)>,
}

impl HitLists {
    pub(super) fn new(world: &mut World) -> Self {
        Self { components: world.query(), hits: Vec::new() }
    }

    /// The bodies that have any. The next step must look at those again, to empty their lists.
    pub(super) fn bodies(&self) -> impl Iterator<Item = Slot> {
        self.hits.iter().map(|it| it.0)
    }

    pub(super) fn write(&mut self, store: &Store, found: &Found, moved: &Moved, world: &mut World) {
        self.hits.clear();
        let listing = &store.kinds().listing_hits;
        if listing.is_empty() {
            return;
        }
        let is_listed = |it: &&Crossing| it.blocks && listing.contains(it.ids[0].slot);
        self.hits.extend(
            moved.crossings.iter().filter(is_listed).filter_map(|it| hit(it, store, moved)),
        );
        // The mover knows only of the dynamic solids that cannot give way. One that has is in contact at the end.
        let met = self.hits.len();
        self.hits.sort_by_key(|it| it.0);
        let are_dynamic = |it: &&BodyContact| store.kinds().dynamic.contains(it.ids[1].slot);
        for contact in found
            .contacts
            .iter()
            .filter(|it| listing.contains_either(it.slots()))
            .filter(are_dynamic)
        {
            for (first, hit) in pushes(contact, store, moved) {
                let known = &self.hits[self.hits[..met].partition_point(|it| it.0 < first)..met];
                if !known.iter().take_while(|it| it.0 == first).any(|it| it.1.entity == hit.entity)
                {
                    self.hits.push((first, hit));
                }
            }
        }
        if self.hits.len() > met {
            self.hits[met..].sort_unstable_by_key(|it| (it.0, it.1.point.to_array().map(ordered)));
            self.hits.sort_by_key(|it| (it.0, ordered(it.1.fraction)));
        }

        let (mut components, mut rest) = (self.components.query_mut(world), &self.hits[..]);
        let is_first = |body: &Body| body.first().slot == body.slot;
        for body in store.dirty().changed.and(listing).map(|it| store.body(it)).filter(is_first) {
            rest = &rest[rest.iter().take_while(|it| it.0 < body.slot).count()..];
            let own = rest.iter().take_while(|it| it.0 == body.slot).map(|it| it.1);
            if let Ok(mut list) = components.get_mut(body.entity())
                && !own.clone().eq(list.hits.iter().copied())
            {
                list.hits.clear();
                list.hits.extend(own);
            }
        }
    }
}

#[inline]
fn hit(
    &Crossing { ids, impact, is_ledge, .. }: &Crossing,
    store: &Store,
    moved: &Moved,
) -> Option<(Slot, FaceHit)> {
    let [body, solid] = ids.map(|id| store.at(id));
    let (first, hit) =
        face_hit([body, solid], impact.point, impact.normal?, impact.time as f32, moved);
    Some((first, FaceHit { is_floor: hit.is_floor || is_ledge, ..hit }))
}

#[inline]
fn face_hit(
    [body, solid]: [Body; 2],
    point: Vec3,
    normal: Vec3,
    fraction: f32,
    moves: &Moved,
) -> (Slot, FaceHit) {
    let (mut moved, mut carry) = (Vec3::ZERO, Vec3::ZERO);
    if solid.role().solid != Some(Solid::Static) {
        let start =
            if solid.is_dynamic() { solid.previous() } else { solid.path_start_beside(body) };
        let pivot = start.unwrap_or(solid.position());
        moved = solid.position() - pivot;
        if let Some(turn) = solid.first().turn() {
            moved += (turn - Mat3::IDENTITY) * (point - pivot);
        }
        // A rider that is no platform passes on only its own carry.
        let passed_on = moves.carried.get(solid.first().slot).copied().unwrap_or_default();
        carry = if solid.role().carries { moved } else { passed_on };
    }
    if solid.role().conveys {
        let belt =
            solid.conveyor().unwrap_or_default() + solid.tile().map_or(Vec3::ZERO, Tile::conveyor);
        carry += belt * body.store.belt_scale;
    }
    if body.placed().is_rectangle() {
        (moved.z, carry.z) = (0.0, 0.0);
    }
    let is_floor = body.walker().is_some_and(|it| it.settings.is_floor(normal));
    let (entity, part) = (solid.entity(), solid.part_at(point));
    (body.first().slot, FaceHit { entity, part, point, normal, fraction, is_floor, moved, carry })
}

/// The hits of those of two dynamic solids in contact that have moved into the other.
fn pushes<'a>(
    contact: &'a BodyContact,
    store: &'a Store,
    moved: &'a Moved,
) -> impl Iterator<Item = (Slot, FaceHit)> {
    let [a, b] = contact.ids.map(|id| store.at(id));
    let sides = contact
        .blocking
        .into_iter()
        .flat_map(move |it| [(a, b, it.normal), (b, a, Vec3::ZERO - it.normal)]);
    sides.filter_map(move |(body, solid, normal)| {
        let carried = moved.carried.get(body.first().slot).copied().unwrap_or_default();
        let into = (body.previous()? - body.intended()).dot(normal);
        let is_hit = body.role().lists_hits && into.max(into - carried.dot(normal)) > 0.0;
        is_hit.then(|| {
            let point = Snapshot::with_pair(a, b, |pair| at_end(pair, contact)).point;
            face_hit([body, solid], point, normal, 1.0, moved)
        })
    })
}
