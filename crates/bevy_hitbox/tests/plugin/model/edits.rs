//! The things that a game does, at random.

use bevy::ecs::entity_disabling::Disabled;

use fastrand::Rng;

use crate::scene::*;

#[derive(Resource)]
pub(super) struct Player {
    pub(super) rng: Rng,
    /// In the order of their spawning.
    pub(super) all: Vec<Entity>,
}

pub(super) fn play(world: &mut World) {
    world.resource_scope(|world, mut player: Mut<Player>| {
        let Player { rng, all } = &mut *player;
        for _ in 0..rng.u8(..16) {
            all.retain(|&entity| world.get_entity(entity).is_ok());
            edit(world, rng, all);
        }
    });
}

fn vector(rng: &mut Rng, reach: i32) -> Vec3 {
    ivec3(rng.i32(-reach..=reach), rng.i32(-reach..=reach), 0).as_vec3()
}

fn shape(rng: &mut Rng) -> Hitbox {
    let size = vector(rng, 9) + 10.0;
    Hitbox::rectangle(size.x, size.y).with_offset(vector(rng, 6))
}

fn edit(world: &mut World, rng: &mut Rng, all: &mut Vec<Entity>) {
    if all.is_empty() || all.len() < 50 && rng.u8(..4) == 0 {
        return all
            .push(world.spawn((shape(rng), Transform::from_translation(vector(rng, 70)))).id());
    }
    let index = rng.usize(..all.len());
    let mut e = world.entity_mut(all[index]);
    let kind =
        rng.choice([Solid::Static, Solid::Kinematic, Solid::Dynamic, Solid::Dynamic]).unwrap();
    match rng.u8(..40) {
        0 => e.despawn(),
        1 => _ = e.observe(despawn_self),
        2 if all.len() < 60 => {
            let clone = e.clone_and_spawn_with_opt_out(|clone| _ = clone.deny::<Children>());
            // Between boxes that coincide exactly the order is not defined, and a wall can push two
            // of one size into one place.
            let mut transform = world.get_mut::<Transform>(clone).unwrap();
            transform.translation.x += rng.i32(1..30) as f32 + 0.25;
            transform.scale.x += rng.i32(1..16) as f32 / 32.0;
            all.push(clone);
        }
        3 => _ = e.insert(Disabled),
        4..=6 => _ = e.remove::<(ChildOf, Disabled)>(),
        // An older entity as the parent makes no loop.
        7 if index > 0 => _ = e.insert(ChildOf(all[rng.usize(..index)])),
        8 => {
            let scales = [(); 2].map(|()| rng.choice([1.0, 1.0, -1.0, 2.0, 0.5]).unwrap());
            e.get_mut::<Transform>().unwrap().scale = Vec2::from(scales).extend(1.0);
        }
        9 => e.get_mut::<Hitbox>().unwrap().set_offset(vector(rng, 4)),
        10 | 11 => _ = e.insert(shape(rng)),
        12 => _ = e.insert(Hitbox::compound((0..rng.u8(..4)).map(|_| shape(rng)))),
        13..=15 => _ = e.remove::<(OneWay, MovingPlatform)>().insert(kind),
        16 => _ = e.remove::<(Solid, Swept, OneWay, MovingPlatform, HitboxOwner)>(),
        17 => {
            _ = e.insert(
                CollisionLayers::new(rng.u32(1..4), rng.u32(1..4)).with_blocked_by(rng.u32(..4)),
            )
        }
        18 | 19 => _ = e.insert(Swept),
        20 => _ = e.insert((Teleport, Transform::from_translation(vector(rng, 70)))),
        21 if rng.bool() => _ = e.insert((Solid::Kinematic, MovingPlatform)),
        21 => {
            _ = e
                .remove::<MovingPlatform>()
                .insert((Solid::Static, OneWay(Side::ALL[rng.usize(..4)])))
        }
        22 => _ = e.insert(HitboxOwner),
        23 => refresh_hitboxes(world),
        _ => e.get_mut::<Transform>().unwrap().translation += vector(rng, 9),
    }
}
