//! Makes the events of what has bounced, from what turned the paths.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::bounds::{ordered, rank};

use crate::{
    BounceEvent,
    step::moves::{Crossing, Moved},
    store::{Body, Store},
};

/// Lists them by time, and then by place.
pub(super) fn describe(store: &Store, moved: &Moved, events: &mut Vec<BounceEvent>) {
    let bouncing = &store.kinds().bouncing;
    if bouncing.is_empty() {
        return;
    }
    let mover = |crossing: &Crossing| store.at(crossing.ids[0]).first();
    let paths = moved.crossings.chunk_by(|a, b| mover(a).slot == mover(b).slot);
    for hits in paths.filter(|hits| bouncing.contains(hits[0].ids[0].slot)) {
        let body = mover(&hits[0]);
        let mut velocity = travel(body.previous(), body.intended());
        for &Crossing { ids, impact, .. } in hits {
            let (solid, point) = (store.at(ids[1]), impact.point);
            let normal = impact.normal.expect("only a face turns a path");
            velocity = mirrored(velocity, normal.as_dvec3().normalize(), solid, body);
            events.push(BounceEvent {
                entity: body.entity(),
                other: solid.entity(),
                other_part: solid.part_at(point),
                point,
                normal,
                direction: velocity.try_normalize().map_or(normal, |it| it.as_vec3() + 0.0),
                fraction: impact.time as f32,
            });
        }
    }
    events.sort_by_cached_key(|it| {
        (ordered(it.fraction), store.of(it.entity).map(|it| rank(&it.bounds())))
    });
}

fn travel(from: Option<Vec3>, to: Vec3) -> DVec3 {
    from.map_or(DVec3::ZERO, |from| to.as_dvec3() - from.as_dvec3())
}

/// A velocity is mirrored as the solid sees it. A dynamic one is hit only where it stands firm.
fn mirrored(velocity: DVec3, normal: DVec3, solid: Body, body: Body) -> DVec3 {
    let start = solid.path_start_beside(body).filter(|_| solid.is_immovable());
    let closing = (travel(start, solid.position()) - velocity).dot(normal);
    velocity + 2.0 * closing.max(0.0) * normal
}
