//! Writes the resolved positions to the transforms, and lets child hitboxes follow.

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::{
    Hitbox, HitboxTrees,
    bodies::{hitboxes::Mover, slots},
    body::{Body, Slot},
    step::read_transforms::{Reader, ancestry::Above, frame::Frame, with_reader},
};

/// How many times a child's translation is nudged, by a doubling amount, to undo rounding.
const NUDGES: i32 = 6;

pub(crate) fn run(
    world: &mut World,
    transforms: &mut QueryState<(&mut Transform, Has<Children>)>,
    mut order: Local<Vec<(usize, Slot)>>,
) {
    if world.resource::<HitboxTrees>().bodies.restless.is_clear() {
        return;
    }
    with_reader(world, |reader, bodies, world| {
        // Parents go first, so that a solid below another is placed from where that one ends.
        order.clear();
        order.extend(slots(&bodies.restless).filter(|&slot| bodies.first(slot) == slot).map(
            |slot| {
                (
                    bodies[slot]
                        .role
                        .parent
                        .map_or(0, |parent| Above::read(parent, world).lineage.len()),
                    slot,
                )
            },
        ));
        order.sort_unstable();
        for &(_, slot) in &*order {
            let body = &bodies[slot];
            let Some(translation) = translation(body, world) else { continue };
            let Ok((mut transform, has_children)) = transforms.get_mut(world, body.entity) else {
                continue;
            };
            transform.translation = translation;
            if body.role.parent.is_some() {
                reader.stale.push(body.entity);
            }
            if has_children {
                mark_descendants(body.entity, reader, world);
            }
        }
        reader.read_stale(bodies, world, Mover::Step);
    });
}

fn mark_descendants(root: Entity, reader: &mut Reader, world: &World) {
    let mut parents = SmallVec::<[Entity; 8]>::from_iter([root]);
    while let Some(parent) = parents.pop() {
        let Some(children) = world.get::<Children>(parent) else { continue };
        reader.ancestry.forget(parent);
        reader.stale.extend(children.iter().filter(|&child| world.get::<Hitbox>(child).is_some()));
        parents.extend(children.iter());
    }
}

/// The local translation that puts a body where it was resolved to, or as near as rounding allows
/// without going back into what pushed it. Under a parent of no size there is none, and it stays.
fn translation(body: &Body, world: &World) -> Option<Vec3> {
    let (mut transform, target) = (*world.get::<Transform>(body.entity)?, &body.shape);
    let old = transform.translation;
    let keep_z = |translation: Vec3| {
        if target.is_rectangle() { translation.with_z(old.z) } else { translation }
    };
    let Some(parent) = body.role.parent else { return Some(keep_z(target.position)) };

    let above = Above::read(parent, world);
    let to_world = above.to_world(target.is_rectangle());
    let to_local = to_world.matrix3.inverse();
    let now = |transform: &Transform| {
        target.at(Frame::new(transform, Some(&above), target.is_rectangle()).position())
    };
    let push = target.position - now(&transform).position;
    // An axis that is not pushed keeps its bits.
    let is_pushed = (to_local * push).cmpne(Vec3::ZERO);
    let away = Vec3::select(push.cmpeq(Vec3::ZERO), Vec3::ZERO, push.signum());

    let mut aim = target.position - Vec3::from(to_world.translation);
    for nudge in 0..NUDGES {
        transform.translation = keep_z(Vec3::select(is_pushed, to_local * aim, old));
        let falls_short = ((now(&transform).position - target.position) * away).cmplt(Vec3::ZERO);
        if !falls_short.any() {
            break;
        }
        aim += Vec3::select(
            falls_short,
            away * target.slack() * (1 << nudge) as f32 / 8.0,
            Vec3::ZERO,
        );
    }
    Some(if now(&transform).bounds().is_finite() { transform.translation } else { old })
}
