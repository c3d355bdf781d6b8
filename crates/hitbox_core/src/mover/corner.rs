//! A body that clips a corner goes on from beside it.

use glam::{DMat3, DVec3};

use super::{
    obstacles::Obstacles,
    settings::Settings,
    sidestep::{Sidestep, clearance, sidestep},
    sweep::{Hit, Sweep},
    travel::sweeps_afterwards,
};
use crate::{
    Side,
    bounds::ordered,
    pair::{Pair, Penetration},
    plane::Plane,
    tolerance::{CAST_MARGIN, NEARLY_SQUARE},
    up::Up,
};

/// A forgiven body is moved against its own motion if it heads into the face this many times as fast.
const HEAD_ON: f32 = 2.0;

/// The shortest way round, if the body asks for one at this face.
#[inline]
pub(super) fn round_corner(
    settings: &Settings,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    if !settings.up.is_axis() {
        return round_slanted_corner(settings, sweep, hit, obstacles);
    }
    let side = hit.side();
    let is_ceiling = side == settings.up.side().opposite();
    settings.corner_nudge.filter(|_| is_ceiling).or(settings.corner_forgiveness)?;
    let here = sweep.at(hit).position;
    let rest = sweep.goal.position - here;
    let step = |way: Side| {
        let (along, into) = (rest.dot(way.normal()), -rest.dot(side.normal()));
        sidestep(sweep, hit, way, limit(settings, is_ceiling, along, into)?, obstacles)
    };
    let across =
        Side::usable(sweep.goal.is_rectangle()).iter().filter(|way| way.axis() != side.axis());
    across.filter_map(|&way| step(way)).min_by_key(|it| ordered(it.distance))
}

/// How far a body may be moved one way across a face, when the rest of its move goes so far `along` that way and `into` the face.
#[inline]
fn limit(settings: &Settings, is_ceiling: bool, along: f32, into: f32) -> Option<f32> {
    let nudge =
        settings.corner_nudge.filter(|_| is_ceiling && along >= -NEARLY_SQUARE as f32 * into);
    let forgiveness = settings.corner_forgiveness.filter(|_| -along * HEAD_ON <= into);
    nudge.into_iter().chain(forgiveness).reduce(f32::max)
}

/// [`round_corner`] for a body whose up lies along no axis. Its ways are the [axes at the solid](axes_at).
#[inline(never)]
fn round_slanted_corner(
    settings: &Settings,
    sweep: &Sweep,
    hit: &Hit,
    obstacles: &Obstacles,
) -> Option<Sidestep> {
    settings.corner_nudge.or(settings.corner_forgiveness)?;
    let body = obstacles.beside(sweep, hit);
    let turn = obstacles.with_pair(&body, &hit.obstacle, |pair| axes_at(&pair, &settings.up));
    let side = Side::towards((turn.transpose() * hit.face.plane.normal).as_vec3());
    let ahead = turn * side.opposite().normal().as_dvec3();
    let (here, rest) = (body.position, (sweep.goal.position - sweep.at(hit).position).as_dvec3());
    let first_hit = |from: DVec3, to: DVec3| {
        obstacles.first_hit(&sweeps_afterwards(from.as_vec3(), to.as_vec3(), obstacles))
    };
    let step = |way: DVec3| {
        let (along, into) = (rest.dot(way), rest.dot(ahead));
        let limit = limit(settings, side == Side::Below, along as f32, into as f32)
            .filter(|_| into > 0.0)?;
        let depth =
            f64::from(clearance(limit, into as f32).max(CAST_MARGIN * body.slack().length()));
        let (mut blocker, mut to) = (hit.obstacle, Plane::through(here.into(), way));
        loop {
            let part = obstacles.part(blocker.part, here);
            let beyond = obstacles.with_pair(&part, &blocker, |pair| pair.plane(way));
            let distance = beyond.depth(here.into());
            if beyond.offset <= to.offset || distance > limit.into() {
                return None;
            }
            to = beyond;
            let there = here.as_dvec3() + way * distance;
            match first_hit(there, there + ahead * depth) {
                Some(next) => blocker = next.obstacle,
                None if first_hit(here.into(), there).is_some() => return None,
                None => {
                    return Some(Sidestep {
                        to,
                        aside: DVec3::ZERO,
                        distance: distance as f32,
                        onto: way,
                    });
                }
            }
        }
    };
    let across = Side::usable(body.is_rectangle()).iter().filter(|way| way.axis() != side.axis());
    across
        .filter_map(|way| step(turn * way.normal().as_dvec3()))
        .min_by_key(|it| ordered(it.distance))
}

/// Axes of which the second is up, and the first is the normal of an upright face of the solid, if that has one.
fn axes_at(pair: &Pair, up: &Up) -> DMat3 {
    let mut wall = None;
    pair.for_each_way_out(|Penetration { normal, .. }| {
        if wall.is_none()
            && up.height(normal).abs() < NEARLY_SQUARE
            && pair.is_face_of_solid(normal)
        {
            wall = Some(up.level(normal).normalize());
        }
    });
    wall.map_or(up.turn(), |wall| DMat3::from_cols(wall, up.vector(), wall.cross(up.vector())))
}
