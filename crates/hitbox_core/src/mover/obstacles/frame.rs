//! The start of a move among solids that move.
//!
//! If all that is near goes one way, as on a ship, the body is first taken along with it. The move is then one among solids
//! that rest, and so ends exactly as it would on land.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::Obstacles;
use crate::{
    bounds::rank,
    mover::{
        level::Obstacle,
        sweep::{Hit, Sweep},
    },
    pair::Penetration,
    plane::Plane,
    shape::Placed,
    tolerance::{CAST_MARGIN, NEARLY_SQUARE, SLACK},
};

impl Obstacles<'_> {
    /// Where the obstacles would take a body's start, if there are any round its move and they all go one way.
    #[inline]
    pub(in crate::mover) fn carried_start(&self, start: Vec3, goal: Vec3) -> Option<Vec3> {
        let all = &self.gathered?.1.obstacles;
        all.first()?.start?;
        // Their moves differ by rounding, and the order in which they were found must not show.
        self.start_carried_by(all.iter().min_by_key(|it| rank(&it.bounds))?, start, goal)
    }

    fn start_carried_by(&self, first: &Obstacle, start: Vec3, goal: Vec3) -> Option<Vec3> {
        let (body, (known, list)) = (self.envelope(start), self.gathered?);
        let by = self.rigid_carry(&body, 0.0, first);
        let goes_along = |other: &Obstacle| {
            let reach = other.bounds.min.abs().max(other.bounds.max.abs()).truncate().max_element();
            let rounding = CAST_MARGIN * body.slack().max_element() + SLACK * reach;
            other.id.slot == first.id.slot
                || other.start.is_some()
                    && self.rigid_carry(&body, 0.0, other).distance(by) <= rounding.into()
        };
        let mut carried = start.as_dvec3() + by;
        let mut all = list.obstacles.iter().chain(self.others).all(goes_along);
        // A solid that pushes the body can take it beyond those that were gathered.
        let way = body.at(carried.as_vec3()).bounds().union(&body.at(goal).bounds());
        for (part, _) in self.parts.iter().filter(|_| !known.contains(&way)) {
            let region = way.union(&known);
            self.level.for_each_in(*part, region, &mut |it| {
                all &= !it.may_reach(&region) || goes_along(&it)
            });
        }
        // The body stays upright, so a turn can leave it a little in a one-way, which would then let it through.
        for one_way in list.obstacles.iter().filter(|it| all && it.turns && !it.faces.are_all()) {
            let part = self.part(one_way.part, start);
            carried += self.carry(&part, start.into(), 0.0, one_way)
                - self.rigid_carry(&part, 0.0, one_way);
        }
        Some(carried.as_vec3()).filter(|&it| all && body.at(it).is_finite())
    }

    /// How far an obstacle would take a body along from a time to the end of the step, were that fixed to it.
    pub(super) fn rigid_carry(&self, body: &Placed, time: f64, obstacle: &Obstacle) -> DVec3 {
        if !obstacle.turns {
            let by = obstacle.travel() * (1.0 - time);
            return if body.is_rectangle() { by.with_z(0.0) } else { by };
        }
        self.level.spin(obstacle.part, obstacle.id.slot).carry(body, body.position.into(), time)
    }

    /// Whether any solid near the move has a path.
    #[inline]
    pub(in crate::mover) fn any_moves(&self) -> bool {
        match self.gathered {
            Some((_, list)) => list.obstacles.iter().any(|it| it.start.is_some()),
            None => self.has_moving_solids,
        }
    }

    /// Calls `found` with the obstacles round a move that is at a position. If they have not been gathered, it finds those that end
    /// within the body's own size of it, and only if any moves.
    #[inline]
    pub(super) fn for_each_near(&self, position: Vec3, mut found: impl FnMut(&Obstacle)) {
        if let Some((_, list)) = self.gathered {
            return list.obstacles.iter().for_each(found);
        }
        for (number, part) in self.parts(position).filter(|_| self.has_moving_solids) {
            let region =
                part.bounds().grown(Vec3::splat(2.0 * part.half().truncate().max_element()));
            self.level.for_each_in(number, region, &mut |it| found(&it));
        }
    }

    /// Whether a solid is in the way of a sidestep at the moment of a hit. The sidestep was planned against where the solids end
    /// the step.
    pub(in crate::mover) fn is_sidestep_cut_off(
        &self,
        sweep: &Sweep,
        hit: &Hit,
        to: Plane,
        aside: DVec3,
    ) -> bool {
        if sweep.obstacles_time().is_none() {
            return false;
        }
        let (here, time) = (sweep.position_at(hit.face.time) + aside, sweep.fraction(hit));
        let way = to.normal * to.depth(here).max(0.0);
        let is_in_the_way = |solid: &Obstacle| {
            let part = self.part(solid.part, here.as_vec3());
            let from = here + self.carry(&part, here, time, solid);
            self.with_pair(&part, solid, |pair| {
                pair.moved_to(from).first_touch(way).is_some_and(|it| {
                    it.normal.dot(to.normal) < -NEARLY_SQUARE
                        && pair.is_among(solid.faces.sides, it.normal)
                })
            })
        };
        let mut any = false;
        let mut consider = |solid: &Obstacle| {
            let moves_against_hit = hit.is_moving || solid.start.is_some();
            any = any || moves_against_hit && solid.id != hit.obstacle.id && is_in_the_way(solid);
        };
        self.others.iter().for_each(&mut consider);
        self.for_each_near(here.as_vec3(), consider);
        any
    }

    /// Takes a body out of the moving solids that it starts in, as it does when it has grown. It would pass through them.
    #[inline]
    pub(in crate::mover) fn leave_moving(&self, start: Vec3) -> Vec3 {
        if !self.any_moves() {
            return start;
        }
        let mut moving = SmallVec::<[Obstacle; 4]>::new();
        self.for_each_near(start, |obstacle| {
            if obstacle.start.is_some() && obstacle.faces.came_from_outside {
                moving.push(*obstacle);
            }
        });
        moving.sort_by_key(|it| (rank(&it.bounds), rank(&self.part(it.part, start).bounds())));
        moving.iter().fold(start, |start, obstacle| self.leave_at_start(start, obstacle))
    }

    fn leave_at_start(&self, start: Vec3, obstacle: &Obstacle) -> Vec3 {
        let part = self.part(obstacle.part, start);
        let is_near = obstacle.turns || obstacle.start.is_some_and(|it| part.is_in(&it));
        if !is_near || self.is_ignored(obstacle) {
            return start;
        }
        // A cast ignores the overlap that a turn explains, which grows with the move. Here no more is ignored than for no move.
        let rigid = start.as_dvec3() + self.rigid_carry(&part, 0.0, obstacle);
        let carried =
            start.as_dvec3() + self.carry(&part.at(rigid.as_vec3()), start.into(), 0.0, obstacle);
        self.with_pair(&part, obstacle, |pair| {
            let pair = pair.moved_to(carried);
            let Penetration { normal, depth } = pair.penetration();
            let is_in = pair.is_deeper_than(CAST_MARGIN.into())
                && pair.is_among(obstacle.faces.sides, normal);
            if is_in { (start.as_dvec3() + normal * depth).as_vec3() } else { start }
        })
    }
}
