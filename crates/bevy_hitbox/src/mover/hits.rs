//! What the current leg of a sweep runs into.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::surface::surface_normal;
use hitbox_tree::Next;
use smallvec::SmallVec;

use super::{
    obstacles::{Obstacle, Obstacles},
    sweep::{Hit, Sweep},
};
use crate::{
    rules,
    store::{Body, Slot},
};

impl Obstacles<'_> {
    /// Calls `found` with what a part's current leg runs into. It returns the latest
    /// [`order`](crate::geometry::impact::Impact::order) that is still of interest.
    #[inline]
    pub(crate) fn hits(&self, part: Slot, sweep: &Sweep, mut found: impl FnMut(Hit) -> f64) {
        self.others(part).filter_map(|it| self.hit(sweep, it)).for_each(|hit| _ = found(hit));
        if let Some(near) = self.near(part, sweep.reach()) {
            return near.filter_map(|it| self.hit(sweep, it)).for_each(|hit| _ = found(hit));
        }
        let (cast, mut latest) = (sweep.leg().cast(), 1.0);
        let mut consider = |body: Body| {
            if let Some(hit) = self.get(part, body).and_then(|it| self.hit(sweep, &it)) {
                latest = found(hit);
            }
            latest as f32 + f32::EPSILON
        };
        let mut until = 1.0;
        for tree in &self.trees {
            tree.cast(&cast, |slot, _| {
                let body = self.store.body(slot);
                if !body.has_leaves() {
                    until = consider(body);
                } else if let Some(whole) = self.get(part, body) {
                    body.cast_leaves(sweep.box_past(&whole), until, |leaf| {
                        until = consider(leaf);
                        Next::Within(until)
                    });
                }
                Next::Within(2.0 * until)
            });
        }
    }

    /// The first hit of any part, given a sweep for each.
    #[inline]
    pub(super) fn first_hit(&self, sweeps: &[Sweep]) -> Option<Hit> {
        let mut first = None::<(Hit, &Sweep)>;
        for ((part, _), sweep) in self.parts(Vec3::ZERO).zip(sweeps) {
            self.hits(part, sweep, |hit| match &first {
                Some((first, _)) if first.compare(&hit).is_le() => first.impact.order,
                _ => first.insert((hit, sweep)).0.impact.order,
            });
        }
        let (hit, sweep) = first.as_ref()?;
        Some(self.on_surface(*hit, sweep))
    }

    #[inline]
    fn hit(&self, sweep: &Sweep, obstacle: &Obstacle) -> Option<Hit> {
        if !self.is_shaped(obstacle) {
            return sweep.hit_box(obstacle);
        }
        if self
            .is_plainly_clear(obstacle, [sweep.way_past(obstacle)[0], sweep.goal.position.into()])
        {
            return None;
        }
        let hit = self.with_pair(&sweep.goal, obstacle, |pair| sweep.hit_shape(obstacle, pair))?;
        let passes = || {
            let (part, outline) = (sweep.at(&hit), self.outline(obstacle.part));
            rules::is_passing_joint(self.store, &part, outline, hit.impact.point)
        };
        (obstacle.faces.are_all() || !passes()).then_some(hit)
    }

    /// A hit at a corner, with the face of the surface that the solids there make together.
    #[inline]
    pub(crate) fn on_surface(&self, hit: Hit, sweep: &Sweep) -> Hit {
        if !hit.is_at_corner || !self.store.has_outlines() && !self.is_shaped(&hit.obstacle) {
            return hit;
        }
        let (part, obstacle) = (sweep.at(&hit), &hit.obstacle);
        let (mut near, mut any_shape) = (SmallVec::<[_; 4]>::new(), false);
        self.around(obstacle.part, part.padded(8.0), |other| {
            if other.travel() == obstacle.travel() {
                any_shape |= self.is_shaped(other);
                near.push(self.pair(&part, other));
            }
        });
        if !any_shape {
            return hit;
        }
        let (own, [from, travel]) = (self.pair(&part, obstacle), sweep.way_past(obstacle));
        // With nothing to tell faces apart, the one that was met stands.
        let cost = |normal: DVec3| {
            if normal == hit.plane().normal {
                return Some(0.0);
            }
            Some(-travel.dot(normal))
                .filter(|&closing| closing > 0.0 && obstacle.faces.admit(normal, &own))
        };
        match surface_normal(from + travel * hit.impact.order, &own, &near, cost) {
            Some(normal) if normal != hit.plane().normal => hit.with_plane(own.plane(normal)),
            _ => hit,
        }
    }
}
