//! Random histories, with the events held to brute force.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;
use fastrand::Rng;

use crate::scene::*;

fn edit(s: &mut Scene, rng: &mut Rng, all: &mut Vec<Entity>) {
    let kinds = [Solid::Static, Solid::Kinematic, Solid::Dynamic];
    let Some(&e) = rng.choice(&*all).filter(|_| all.len() > 70 || rng.u8(..5) > 0) else {
        return all.push(
            s.trigger((rng.i32(-60..60), rng.i32(-60..60)), (rng.i32(1..20), rng.i32(1..20))),
        );
    };
    match rng.u8(..12) {
        0 => {
            s.edit(e).despawn();
            all.retain(|&e| s.world().get_entity(e).is_ok());
        }
        1 => {
            _ = s.edit(e).insert(
                CollisionLayers::new(rng.u32(1..4), rng.u32(1..4)).with_blocked_by(rng.u32(..4)),
            )
        }
        2 => _ = s.edit(e).insert(kinds[rng.usize(..3)]),
        3 => _ = s.edit(e).remove::<(Solid, ChildOf, Disabled)>(),
        4 if rng.bool() => _ = s.edit(e).insert(Disabled),
        // An older entity as the parent makes no loop.
        5 if all[0] != e && rng.bool() => _ = s.edit(e).remove::<Solid>().insert(ChildOf(all[0])),
        6 => s.edit(e).get_mut::<Hitbox>().unwrap().set_size(vec3(rng.i32(1..20) as f32, 8.0, 1e4)),
        7 => refresh_hitboxes(s.world()),
        _ => _ = s.shift(e, (rng.i32(-9..10), rng.i32(-9..10))),
    }
}

struct Facts {
    entity: Entity,
    owner: Entity,
    bounds: Bounds,
    solid: Option<Solid>,
    layers: CollisionLayers,
}

fn facts(world: &World, entity: Entity) -> Facts {
    let chain =
        || std::iter::successors(Some(entity), |&e| world.get::<ChildOf>(e).map(ChildOf::parent));
    let center: Vec3 = chain().map(|e| world.get::<Transform>(e).unwrap().translation).sum();
    Facts {
        entity,
        owner: chain().find(|&e| world.get::<Solid>(e).is_some()).unwrap_or(entity),
        bounds: Bounds::from_center_size(
            center.xy(),
            world.get::<Hitbox>(entity).unwrap().size().xy(),
        ),
        solid: world.get(entity).copied(),
        layers: world.get(entity).copied().unwrap_or_default(),
    }
}

/// Whether the two are in contact, and whether one is a dynamic solid inside an immovable one.
fn judge(a: &Facts, b: &Facts) -> (bool, bool) {
    let immovable = |f: &Facts| f.solid.is_some_and(|solid| solid != Solid::Dynamic);
    let stopped = |f: &Facts, by: &Facts| {
        immovable(f) || f.solid.is_some() && f.layers.blocked_by & by.layers.memberships != 0
    };
    if a.owner == b.owner || !a.layers.meets(b.layers) || immovable(a) && immovable(b) {
        return (false, false);
    }
    let (blocks, overlaps) = (stopped(a, b) && stopped(b, a), a.bounds.overlaps(&b.bounds));
    let flush =
        [Vec3::X, Vec3::Y].iter().any(|&axis| a.bounds.grown(axis * 1e-4).overlaps(&b.bounds));
    (overlaps || blocks && flush, overlaps && blocks && (immovable(a) || immovable(b)))
}

/// Plays a history, checks each step, and returns its events with entities as numbers.
fn play(seed: u64, variant: Variant) -> Vec<String> {
    let (mut s, mut rng) = (Scene::new(variant), Rng::with_seed(seed));
    let (mut all, mut open, mut log) = (Vec::new(), BTreeSet::new(), Vec::new());
    for _ in 0..80 {
        (0..rng.u8(..30)).for_each(|_| edit(&mut s, &mut rng, &mut all));
        for event in &s.step().events {
            let pair = (event.entity.min(event.other), event.entity.max(event.other));
            assert!(
                if event.started() { open.insert(pair) } else { open.remove(&pair) },
                "{event:?}"
            );
            log.push(format!("{:?}", (event.phase, event.point, event.normal, event.depth)));
        }
        let world = s.app.world();
        let enabled: Vec<_> = all
            .iter()
            .filter(|&&e| world.get::<Disabled>(e).is_none())
            .map(|&e| facts(world, e))
            .collect();
        let mut expected = BTreeSet::new();
        for (a, b) in enabled
            .iter()
            .flat_map(|a| enabled.iter().filter(|b| a.entity < b.entity).map(move |b| (a, b)))
        {
            let (in_contact, is_inside) = judge(a, b);
            expected.extend(in_contact.then_some((a.entity, b.entity)));
            let is_crushed =
                s.crushes.iter().any(|crush| [a.entity, b.entity].contains(&crush.entity));
            // A solid below a dynamic one follows its push-out, which others see a step later.
            let is_nested = [a, b].iter().any(|f| world.get::<ChildOf>(f.entity).is_some());
            assert!(
                !is_inside || is_crushed || is_nested,
                "seed {seed}: {:?} in {:?}",
                a.bounds,
                b.bounds
            );
        }
        assert_eq!(open, expected, "seed {seed}");
        let trees = world.resource::<HitboxTrees>();
        assert_eq!(
            (trees.static_tree().validate(), trees.dynamic_tree().validate()),
            (Ok(()), Ok(()))
        );
    }
    log
}

#[test]
fn events_agree_with_brute_force_and_do_not_depend_on_entity_ids() {
    for seed in 0..30 {
        let [a, b] = [false, true]
            .map(|reversed| play(seed, Variant { reversed, cuboids: seed % 2 == 1, ..default() }));
        assert!(
            a.len() > 100 && a == b,
            "seed {seed}: {:?}",
            a.iter().zip(&b).find(|(a, b)| a != b)
        );
    }
}
