//! What the current leg of a sweep runs into.

use super::Obstacles;
use crate::{
    mover::{
        level::Obstacle,
        sweep::{Hit, Sweep},
    },
    surface::is_passing_joint,
};

impl Obstacles<'_> {
    /// Calls `found` with what a part's current leg runs into. It returns the latest [`order`](crate::pair::Hit::order)
    /// that is still of interest.
    #[inline]
    fn for_each_hit(&self, sweep: &Sweep, mut found: impl FnMut(Hit) -> f64) {
        self.others(sweep.part).filter_map(|it| self.hit(sweep, it)).for_each(|hit| _ = found(hit));
        if let Some(near) = self.near(sweep.part, sweep.reach()) {
            return near.filter_map(|it| self.hit(sweep, it)).for_each(|hit| _ = found(hit));
        }
        let mut latest = 1.0;
        self.level.for_each_along(
            sweep.part,
            sweep.leg(),
            &|it| sweep.box_past(it),
            &mut |obstacle| {
                if self.counts(&obstacle)
                    && let Some(hit) = self.hit(sweep, &obstacle)
                {
                    latest = found(hit);
                }
                latest as f32 + f32::EPSILON
            },
        );
    }

    /// The first hit of any part, given a sweep for each.
    #[inline]
    pub(in crate::mover) fn first_hit(&self, sweeps: &[Sweep]) -> Option<Hit> {
        let mut first = None::<(Hit, &Sweep)>;
        for sweep in sweeps {
            self.for_each_hit(sweep, |hit| match &first {
                Some((first, _)) if first.compare(&hit).is_le() => first.face.order,
                _ => first.insert((hit, sweep)).0.face.order,
            });
        }
        let (hit, sweep) = first.as_ref()?;
        Some(self.on_surface(*hit, sweep))
    }

    /// All the hits, in order.
    pub(in crate::mover) fn all_hits(&self, sweeps: &[Sweep]) -> impl Iterator<Item = Hit> {
        let mut all = Vec::new();
        for sweep in sweeps {
            self.for_each_hit(sweep, |hit| {
                all.push((hit, sweep));
                1.0
            });
        }
        all.sort_unstable_by(|a, b| a.0.compare(&b.0));
        all.into_iter().map(|(hit, sweep)| self.on_surface(hit, sweep))
    }

    #[inline]
    fn hit(&self, sweep: &Sweep, obstacle: &Obstacle) -> Option<Hit> {
        let hit = self.with_pair(&sweep.goal, obstacle, |pair| {
            let is_clear = obstacle.pairing.is_some()
                && self.is_plainly_clear(obstacle, sweep.start_beside(obstacle), &pair);
            if is_clear { None } else { sweep.hit(obstacle, &pair) }
        })?;
        (obstacle.faces.are_all() || !hit.face.may_bend || !self.is_at_passed_joint(&hit, sweep))
            .then_some(hit)
    }

    fn is_at_passed_joint(&self, hit: &Hit, sweep: &Sweep) -> bool {
        is_passing_joint(
            &sweep.at(hit),
            self.outline(sweep.part),
            hit.face.point,
            |region, found| {
                self.around(sweep.part, region, |other| {
                    if !other.faces.are_all() {
                        found(&|body, outline| self.level.pairing(body, outline, other.id));
                    }
                });
            },
        )
    }

    /// A hit at a corner, with the face of the surface that the solids there make together.
    #[inline]
    fn on_surface(&self, hit: Hit, sweep: &Sweep) -> Hit {
        if hit.face.is_at_corner { self.on_bare_face(hit, sweep) } else { hit }
    }

    fn on_bare_face(&self, hit: Hit, sweep: &Sweep) -> Hit {
        let (part, obstacle) = (sweep.at(&hit), &hit.obstacle);
        let surface =
            self.surface(sweep.part, &part, |it| sweep.to_come(it) == sweep.to_come(obstacle));
        let from = sweep.start_beside(obstacle);
        let (travel, met) = (sweep.goal.position.as_dvec3() - from, hit.face.plane.normal);
        self.with_pair(&part, obstacle, |pair| {
            let own = pair.moved_to(from + travel * hit.face.order);
            match surface.face_hit(own, obstacle.faces.sides, met, travel) {
                Some(bare) if bare.normal != met => {
                    hit.with_plane(pair.plane(bare.normal).rounded())
                }
                _ => hit,
            }
        })
    }
}
