//! What the step of collision does to a velocity.

use bevy::prelude::*;
use bevy_hitbox::{FaceHit, prelude::*};

use crate::{
    Character, Gravity, LandEvent, MotionState, Restitution, Velocity,
    events::Announcer,
    math::{level, turn, up_of},
};

/// A bounce dies out if gravity would undo it within this many seconds, or within a step. With less, a ball would buzz on a floor.
const SHORTEST_RISE: f32 = 1.0 / 32.0;

pub(crate) fn react(
    mut bodies: Query<(
        Entity,
        (&mut Velocity, &mut MotionState, &MoveHits, &Ground),
        (Option<&Gravity>, Option<&Restitution>, Option<&Up>),
        (Has<MaxSlope>, Has<Bounce>, Has<Character>),
    )>,
    solids: Query<&Solid>,
    time: Res<Time>,
    mut landings: Announcer<LandEvent>,
) {
    let dt = time.delta_secs();
    for (entity, (mut velocity, mut state, hits, ground), (gravity, restitution, up), kind) in
        &mut bodies
    {
        let (up, (walks, bounces, pushes)) = (up_of(up), kind);
        let mut own = velocity.0;
        if ground.turned() != Quat::IDENTITY {
            own = turn(ground.turned().as_dquat(), own);
        }

        // A velocity is relative to the floor that the body ends on.
        let mut frame = ground.carried() / dt;
        let floor = ground.entity();
        if floor.is_none() {
            if state.was_grounded || frame != Vec3::ZERO {
                own += frame;
                state.drift = level(frame, up);
            }
            frame = Vec3::ZERO;
        } else if !state.was_grounded && frame == Vec3::ZERO {
            frame = hits.iter().rfind(|hit| hit.is_floor).map_or(Vec3::ZERO, |hit| hit.carry / dt);
            own -= frame;
        }
        if let Some(floor) = floor.filter(|_| !state.was_grounded && gravity.is_some()) {
            landings.send(LandEvent { entity, floor, speed: (-own.dot(up)).max(0.0) });
        }

        let body = Body {
            up,
            walks,
            frame,
            pull: up * -gravity.map_or(0.0, |it| it.0 * state.gravity_scale),
            restitution: restitution.map_or(f32::from(bounces), |it| it.0),
            dt,
        };
        // A character leans on a crate with all its speed. It would otherwise push faster at a lower frame rate.
        let gives_way = |hit: &FaceHit| {
            pushes
                && !hit.is_floor
                && hit.moved.dot(hit.normal) < 0.0
                && solids.get(hit.entity) == Ok(&Solid::Dynamic)
        };
        let mut last_stop = None;
        for hit in hits.iter().filter(|hit| !gives_way(hit)) {
            own = body.bounce(own, hit).unwrap_or_else(|| body.stop(own, hit, &mut last_stop));
            if floor.is_none() {
                state.drift = level(body.stop(state.drift, hit, &mut None), up);
            }
        }
        if floor.is_some() {
            state.drift = Vec3::ZERO;
            if walks && own.dot(up) < 0.0 {
                own = level(own, up);
            }
        }
        *state = MotionState { was_grounded: floor.is_some(), drift: state.drift, ..default() };
        velocity.set_if_neq(Velocity(own));
    }
}

struct Body {
    up: Vec3,
    walks: bool,
    /// The velocity of what carries it.
    frame: Vec3,
    pull: Vec3,
    restitution: f32,
    dt: f32,
}

impl Body {
    /// How fast a face moves outwards, as the body's floor sees it.
    fn speed_of(&self, hit: &FaceHit, normal: Vec3) -> f32 {
        (hit.moved / self.dt - self.frame).dot(normal)
    }

    /// The velocity after a bounce, unless that would be too small.
    fn bounce(&self, velocity: Vec3, hit: &FaceHit) -> Option<Vec3> {
        if self.restitution == 0.0 {
            return None;
        }
        let closing = self.speed_of(hit, hit.normal) - velocity.dot(hit.normal);
        let weight = (-self.pull.dot(hit.normal)).max(0.0);
        // The speed that gravity added after the hit was never reached.
        let rebound = self.restitution * (closing - weight * self.dt * (1.0 - hit.fraction));
        (rebound > weight * SHORTEST_RISE.max(self.dt))
            .then(|| velocity + hit.normal * (closing + rebound))
    }

    /// The velocity without the part that goes into a face, or into the `last` one that stopped it. It may keep up with a face
    /// that recedes.
    fn stop(&self, velocity: Vec3, hit: &FaceHit, last: &mut Option<Vec3>) -> Vec3 {
        // A floor keeps a walker's level speed, and a steeper face does not lift it.
        let normal = match self.walks && hit.normal.dot(self.up) > 0.0 {
            true if hit.is_floor => self.up,
            true => level(hit.normal, self.up).normalize_or_zero(),
            false => hit.normal,
        };
        let least = self.speed_of(hit, normal).min(0.0);
        let stopped = velocity + normal * (least - velocity.dot(normal)).max(0.0);
        // Between two faces that close on each other, only their crease is left.
        match last.replace(normal) {
            Some(other)
                if other.dot(normal) < 0.0 && stopped.dot(other) < velocity.dot(other).min(0.0) =>
            {
                let crease = other.cross(normal).normalize_or_zero();
                crease * stopped.dot(crease)
            }
            _ => stopped,
        }
    }
}
