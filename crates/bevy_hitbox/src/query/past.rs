//! Questions about where hitboxes were, for a server that compensates for lag.

use bevy::{ecs::system::SystemParam, prelude::*};
use hitbox_tree::{Next, Vector};

use super::{
    Hit, HitboxFilter, HitboxQuery, Order, Overlap,
    cast::probe::Probe,
    order,
    overlap::{Pieces, joined, shape},
};
use crate::{
    CollisionState, Hitbox, Part,
    frame::{figures, parts},
    state::past::{PastHitbox, PastStep},
};

/// A system parameter that asks where the hitboxes with [`KeepsPast`](crate::KeepsPast) were. It changes nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// /// What a shot hit, as a client saw it that was drawing between two steps.
/// fn judge(past: &PastHitboxes, (step, fraction): (u64, f32), shooter: Entity, eye: Vec3, aim: Dir3) -> Option<Entity> {
///     let others = HitboxFilter::all().excluding([shooter]);
///     Some(past.at(step, fraction)?.ray(eye, aim, 200.0, &others)?.owner)
/// }
/// ```
#[derive(SystemParam)]
pub struct PastHitboxes<'w, 's> {
    present: HitboxQuery<'w, 's>,
    state: Res<'w, CollisionState>,
}

/// The world at one time in the past. The hitboxes that keep no past are in it as they are now, so walls still
/// give cover. Those that have been despawned or disabled since are left out.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    present: &'a HitboxQuery<'a, 'a>,
    step: &'a PastStep,
    latest: &'a PastStep,
    fraction: f32,
}

impl PastHitboxes<'_, '_> {
    /// The number of the latest step. The first is 1, and the recorder's numbers are unrelated.
    ///
    /// Without [`with_past_steps`](crate::CollisionPlugin::with_past_steps) it stays 0, and no moment is kept.
    pub fn step(&self) -> u64 {
        self.state.past.latest
    }

    /// The moment at a `fraction`, from 0 to 1, of the way from where a step left the hitboxes to where the next
    /// did. There is none if that is no longer kept, or is yet to come.
    pub fn at(&self, step: u64, fraction: f32) -> Option<Moment<'_>> {
        let past = &self.state.past;
        let (step, fraction) =
            if fraction == 1.0 { (step.checked_add(1)?, 0.0) } else { (step, fraction) };
        if fraction != 0.0 && !((0.0..1.0).contains(&fraction) && step < past.latest) {
            return None;
        }
        let (step, latest) = (past.get(step)?, past.get(past.latest)?);
        Some(Moment { present: &self.present, step, latest, fraction })
    }
}

impl Moment<'_> {
    /// The same as [`HitboxQuery::ray`].
    pub fn ray<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Option<Hit<V>> {
        let (direction, mut first) = (direction.into(), None::<(Order, Hit<V>)>);
        self.cast(&Probe::ray(origin, direction, max_distance), filter, |met| {
            first = first.into_iter().chain([met]).min_by_key(|met| met.0);
            first.map_or(Next::Continue, |(_, hit)| Next::Within(hit.distance))
        });
        let kept = first.map(|(_, hit)| hit);
        let limit = kept.map_or(max_distance, |hit| hit.distance);
        self.in_present(filter, |filter| self.present.ray(origin, direction, limit, filter))
            .or(kept)
    }

    /// The same as [`HitboxQuery::ray_all`].
    pub fn ray_all<V: Vector>(
        &self,
        origin: V,
        direction: impl Into<V>,
        max_distance: f32,
        filter: &HitboxFilter,
    ) -> Vec<Hit<V>> {
        let (direction, mut kept) = (direction.into(), Vec::new());
        self.cast(&Probe::ray(origin, direction, max_distance), filter, |met| {
            kept.push(met);
            Next::Continue
        });
        kept.sort_by_key(|met| met.0);
        let mut all =
            self.in_present(filter, |it| self.present.ray_all(origin, direction, max_distance, it));
        all.extend(kept.into_iter().map(|(_, hit)| hit));
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        all
    }

    /// The same as [`HitboxQuery::overlaps`]. The hitboxes that keep a past come first.
    pub fn overlaps(
        &self,
        hitbox: &Hitbox,
        pose: Transform,
        filter: &HitboxFilter,
    ) -> Vec<Overlap> {
        let (pieces, mut near) = (figures(hitbox, &pose).unwrap_or_default(), Vec::new());
        for own in &pieces {
            let region = own.figure.0.bounds();
            let all = self.step.tree().query(region).map(|id| &self.step.hitboxes[id as usize]);
            for other in all.filter(|other| self.admits(other, filter)) {
                for part in parts(&other.hitbox, &other.at(self.fraction)).unwrap_or_default() {
                    let whole = part.figure.clone();
                    part.for_each_piece(region, |piece, triangle| {
                        let part = Part::of_hitbox(piece.part).with_triangle(triangle);
                        near.push((own, other, part, piece, whole.clone()));
                    });
                }
            }
        }
        let met = near.iter().map(|(own, other, part, piece, whole)| Pieces {
            entity: other.entity,
            owner: other.owner,
            part: *part,
            shapes: [shape(own), shape(piece)],
            whole: whole.clone(),
        });
        let mut all =
            joined(met.filter(|it| it.shapes[0].overlaps(&it.shapes[1])).collect(), &pieces);
        all.extend(self.in_present(filter, |filter| self.present.overlaps(hitbox, pose, filter)));
        all
    }

    /// Calls `found` with where a ray first meets each of the hitboxes that keep a past.
    fn cast<V: Vector>(
        &self,
        ray: &Probe,
        filter: &HitboxFilter,
        mut found: impl FnMut((Order, Hit<V>)) -> Next,
    ) {
        let cast = filter.layers.map_or(ray.cast, |mask| ray.cast.on_layers(mask));
        self.step.tree().cast(&cast, |id, _| {
            let other = &self.step.hitboxes[id as usize];
            let first =
                self.admits(other, filter).then(|| self.first_on(other, ray, filter)).flatten();
            first.map_or(Next::Continue, &mut found)
        });
    }

    fn first_on<V: Vector>(
        &self,
        other: &PastHitbox,
        ray: &Probe,
        filter: &HitboxFilter,
    ) -> Option<(Order, Hit<V>)> {
        let parts = parts(&other.hitbox, &other.at(self.fraction))?;
        let hits = parts.iter().filter_map(|it| {
            let (reached, triangle) = ray.first_on_figure(&it.figure, filter)?;
            let part = Part::of_hitbox(it.part).with_triangle(triangle);
            let hit = reached.hit(other.entity, other.owner, part);
            Some((order(&hit, -reached.breadth as f32, &it.figure.0.bounds()), hit))
        });
        hits.min_by_key(|&(order, _)| order)
    }

    fn admits(&self, hitbox: &PastHitbox, filter: &HitboxFilter) -> bool {
        self.present.alive.contains(hitbox.entity)
            && filter.admits_past(&hitbox.role(), &self.present.trees.store)
    }

    /// Asks the present with a filter that also leaves out the hitboxes that keep a past.
    fn in_present<T>(&self, filter: &HitboxFilter, ask: impl FnOnce(&HitboxFilter) -> T) -> T {
        let steps = [self.latest, self.step];
        let is_wanted =
            |entity| steps.iter().all(|it| it.index_of(entity).is_none()) && filter.matches(entity);
        ask(&filter.clone().matching(&is_wanted))
    }
}
