//! What the current leg of a sweep runs into.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use super::Obstacles;
use crate::{
    Bounds,
    mover::{
        gather::MOST_GATHERED,
        level::{Mobility, Obstacle},
        sweep::{Hit, Sweep},
    },
    pair,
    pair::Pair,
    path::{Exact, Leg},
    plane::Plane,
    shape::Placed,
    surface::{is_in_seam, is_passing_joint},
    tolerance::{CAST_MARGIN, F64_ROUNDING, SHORT_OF_PINCH},
};

impl Obstacles<'_> {
    /// Calls `found` with what a part's current leg runs into. It returns the latest [`order`](pair::Hit::order) that is
    /// still of interest.
    #[inline(always)]
    fn for_each_hit(&self, sweep: &Sweep, mut found: impl FnMut(&Obstacle, &pair::Hit) -> f64) {
        let (mut latest, mut until) = (sweep.until, sweep.until as f32 + f32::EPSILON);
        let mut consider = |obstacle: &Obstacle| {
            if let Some(face) = &self.hit(sweep, obstacle) {
                latest = found(obstacle, face);
            }
            latest as f32 + f32::EPSILON
        };
        self.others(sweep.part).for_each(|it| _ = consider(it));
        let reach = sweep.reach();
        if let Some(near) = self.gathered_in(sweep.part, reach, |it| it.may_reach(&reach)) {
            // A cast against a shape is dear, so those that can be met soonest go first.
            let mut shapes = ArrayVec::<_, MOST_GATHERED>::new();
            for obstacle in near {
                match obstacle.pairing {
                    Some(_) => {
                        shapes.extend(self.clear_until(sweep, obstacle).map(|it| (it, obstacle)))
                    }
                    None => _ = consider(obstacle),
                }
            }
            shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
            for &(time, obstacle) in &shapes {
                if time <= until.into() {
                    until = consider(obstacle);
                }
            }
            return;
        }
        self.level.for_each_along(
            sweep.part,
            sweep.leg(),
            &|it| self.box_past(sweep, it),
            &mut |obstacle| {
                if self.counts(&obstacle) && self.clear_until(sweep, &obstacle).is_some() {
                    until = consider(&obstacle);
                }
                until
            },
        );
    }

    /// The share of the current leg for which it is known to stay out of an obstacle. There is none if it does so all the way.
    #[inline(always)]
    fn clear_until(&self, sweep: &Sweep, obstacle: &Obstacle) -> Option<f64> {
        match self.prepared(obstacle).filter(|_| !sweep.goal.is_thin()) {
            Some(prepared) => prepared.clear_until(self.start_beside(sweep, obstacle), &sweep.goal),
            None => Some(0.0),
        }
    }

    /// The first hit of any part, given a sweep for each.
    #[inline(always)]
    pub(in crate::mover) fn first_hit(&self, sweeps: &[Sweep]) -> Option<Hit> {
        let (mut first, mut firsts_sweep) = (None::<Hit>, &sweeps[0]);
        for sweep in sweeps {
            self.for_each_hit(sweep, |obstacle, face| match &first {
                Some(first) if first.compare(obstacle, face).is_le() => first.face.order,
                _ => {
                    (first, firsts_sweep) = (Some(sweep.hit_on(obstacle, face)), sweep);
                    face.order
                }
            });
        }
        if let Some(hit) = &mut first {
            self.put_on_surface(hit, firsts_sweep);
        }
        first
    }

    /// All the hits, in order.
    pub(in crate::mover) fn all_hits(&self, sweeps: &[Sweep]) -> impl Iterator<Item = Hit> {
        let mut all = Vec::new();
        for sweep in sweeps {
            self.for_each_hit(sweep, |obstacle, face| {
                all.push((sweep.hit_on(obstacle, face), sweep));
                1.0
            });
        }
        all.sort_unstable_by(|(a, _), (b, _)| a.compare(&b.obstacle, &b.face));
        all.into_iter().map(|(mut hit, sweep)| {
            self.put_on_surface(&mut hit, sweep);
            hit
        })
    }

    /// The start of the current leg, as seen from where an obstacle ends.
    #[inline]
    pub(in crate::mover) fn start_beside(&self, sweep: &Sweep, obstacle: &Obstacle) -> DVec3 {
        let (from, time) =
            (sweep.from.position, sweep.obstacles_time().filter(|_| obstacle.start.is_some()));
        time.map_or(from, |time| from + self.carry(&sweep.goal, from, time, obstacle))
    }

    /// The part at the moment of a hit, as seen from where the obstacle ends.
    pub(in crate::mover) fn beside(&self, sweep: &Sweep, hit: &Hit) -> Placed {
        let start = self.start_beside(sweep, &hit.obstacle);
        let placed = sweep.goal.at(start.lerp(sweep.goal.position.into(), hit.face.time).as_vec3());
        hit.face.plane.bound().map_or(placed, |(side, flush)| placed.with(side.axis(), flush))
    }

    /// The part's box at the start of the current leg and its move, as seen from where a body with leaves ends.
    fn box_past(&self, sweep: &Sweep, whole: &Obstacle) -> (Exact, DVec3) {
        let Some(time) = sweep.obstacles_time().filter(|_| whole.turns) else {
            return sweep.box_from(self.start_beside(sweep, whole), 0.0);
        };
        let spin = self.level.spin(sweep.part, whole.id.slot);
        let start = sweep.from.position + spin.carry(&sweep.goal, sweep.from.position, time);
        sweep.box_from(start, spin.leeway(&sweep.goal, start.distance(sweep.goal.position.into())))
    }

    /// How the current leg runs into a blocking face of an obstacle. `pair` has the part at its goal.
    #[inline(always)]
    fn cast(&self, sweep: &Sweep, obstacle: &Obstacle, pair: &Pair) -> Option<pair::Hit> {
        let start = obstacle.start.zip(sweep.obstacles_time()).map(|(start, time)| {
            if !obstacle.turns {
                return Leg::new(start, obstacle.bounds).at(time);
            }
            let (end, by) = (
                Exact::from(obstacle.bounds),
                self.carry(&sweep.goal, sweep.from.position, time, obstacle),
            );
            Exact { min: end.min - by, max: end.max - by }
        });
        pair.cast(&sweep.from, start, obstacle.faces.sides).filter(|it| it.order < sweep.until)
    }

    #[inline]
    fn hit(&self, sweep: &Sweep, obstacle: &Obstacle) -> Option<pair::Hit> {
        let face = self.with_pair(
            &sweep.goal,
            obstacle,
            #[inline(always)]
            |pair| self.cast(sweep, obstacle, &pair),
        )?;
        let is_passed = !obstacle.faces.are_all()
            && face.may_bend
            && self.is_at_passed_joint(&sweep.hit_on(obstacle, &face), sweep);
        match (is_passed, sweep.goal.is_thin()) {
            (true, _) => None,
            (false, true) => self.thin_hit(sweep, obstacle, face),
            (false, false) => Some(face),
        }
    }

    /// A part with no thickness that runs along a face is stopped only if it would be on either side of that face.
    fn thin_hit(
        &self,
        sweep: &Sweep,
        obstacle: &Obstacle,
        mut face: pair::Hit,
    ) -> Option<pair::Hit> {
        let from = self.start_beside(sweep, obstacle);
        let travel = sweep.goal.position.as_dvec3() - from;
        let there = sweep.goal.at((from + travel * face.time).as_vec3());
        // Near the origin, the rounding of the way there is more than that of the place.
        let rounding = there.margin().max_element().max((F64_ROUNDING * travel.length()) as f32);
        let margin = Vec3::splat(CAST_MARGIN * rounding);
        let across =
            there.bounds().grown(Vec3::select(travel.cmpeq(DVec3::ZERO), Vec3::ZERO, margin));
        let ahead =
            Vec3::select(travel.cmpeq(DVec3::ZERO), Vec3::ZERO, margin * travel.signum().as_vec3());
        let overlaps = |region: Bounds, it: &Obstacle| {
            let part = Placed::new(Vec3::ZERO, region, there.is_rectangle());
            self.level.pairing(&part, None, it.id).at(&part).penetration().depth > 0.0
        };
        let overlaps_any = |region: Bounds, counts_left: bool| {
            let mut any = false;
            self.around(sweep.part, region, |it| {
                let can_cover = it.id.slot == obstacle.id.slot
                    || it.faces.are_all() && it.mobility != Mobility::Trigger;
                let is_met = || {
                    self.with_pair(&sweep.goal, it, |pair| self.cast(sweep, it, &pair)).is_some()
                };
                let further = Bounds { min: region.min + ahead, max: region.max + ahead };
                any |= can_cover
                    && overlaps(region, it)
                    && (counts_left || overlaps(further.grown(-ahead.abs() / 2.0), it) || is_met());
            });
            any
        };
        if across.min.cmplt(across.max).all() {
            return Some(face);
        }
        // Where one solid ends corner to corner with the next, there is no way between them. The part stops just short of that
        // point, which would leave it on neither side, and near enough to be in contact.
        let [behind, beyond] = [-2.0 * ahead, 2.0 * ahead].map(|by| {
            move |it: Bounds| overlaps_any(Bounds { min: it.min + by, max: it.max + by }, true)
        });
        let is_pinched = is_in_seam(across, |it| behind(it) || beyond(it))
            && !is_in_seam(across, behind)
            && !is_in_seam(across, beyond);
        if is_pinched {
            face.plane.offset += SHORT_OF_PINCH * f64::from(rounding);
            return Some(pair::Hit { plane: face.plane.rounded(), ..face });
        }
        // Elsewhere, a solid that the part is leaving does not count.
        is_in_seam(across, |it| overlaps_any(it, false)).then_some(face)
    }

    /// A face of a one-way holds a body whatever else it is in.
    fn is_at_passed_joint(&self, hit: &Hit, sweep: &Sweep) -> bool {
        let (part, normal) = (self.beside(sweep, hit), hit.face.plane.normal);
        let point = self.with_pair(&part, &hit.obstacle, |pair| {
            (!pair.is_face_of_solid(normal)).then(|| pair.touching_point(normal))
        });
        let Some(point) = point else { return false };
        is_passing_joint(&part, self.outline(sweep.part), point.as_vec3(), |region, found| {
            self.around(sweep.part, region, |other| {
                if !other.faces.are_all() && other.mobility != Mobility::Dynamic {
                    found(&|body, outline| self.level.pairing(body, outline, other.id));
                }
            });
        })
    }

    /// Gives a hit at a corner the face of the surface that the solids there make together.
    #[inline(always)]
    fn put_on_surface(&self, hit: &mut Hit, sweep: &Sweep) {
        if hit.face.is_at_corner && hit.obstacle.mobility != Mobility::Trigger {
            hit.face.plane = self.bare_plane(hit, sweep);
        }
    }

    fn bare_plane(&self, hit: &Hit, sweep: &Sweep) -> Plane {
        let (part, obstacle) = (self.beside(sweep, hit), &hit.obstacle);
        let moves_alike = |it: &Obstacle| {
            it.id.slot == obstacle.id.slot
                || sweep.obstacles_time().is_none()
                || !it.turns && !obstacle.turns && it.travel() == obstacle.travel()
        };
        let surface = self
            .surface(sweep.part, &part, |it| it.mobility != Mobility::Trigger && moves_alike(it));
        let from = self.start_beside(sweep, obstacle);
        let (travel, met) = (sweep.goal.position.as_dvec3() - from, hit.face.plane.normal);
        self.with_pair(&part, obstacle, |pair| {
            let own = pair.moved_to(from + travel * hit.face.order);
            match surface.face_hit(own, obstacle.faces.sides, met, travel) {
                Some(bare) if bare.normal != met => {
                    let mut plane = pair.plane(bare.normal);
                    // A part that was to stop short of a corner still does.
                    if part.is_thin() {
                        plane.offset +=
                            (hit.face.plane.offset - pair.plane(met).rounded().offset).max(0.0);
                    }
                    plane.rounded()
                }
                _ => hit.face.plane,
            }
        })
    }
}
