//! A limit that is reached costs only the hitboxes that reached it, and a great many are no special case.

use fastrand::Rng;

use crate::scene::*;

fn limited() -> Scene {
    let mut s = Scene::default();
    s.world().resource_mut::<HitboxTrees>().pair_limit = 1000;
    s
}

#[test]
fn solids_in_a_pile_of_coins_go_on_blocking() {
    let mut s = limited();
    let (floor, p, load) = (s.floor(), s.player((0, 8)), s.player((16, 8)));
    s.step();
    (0..200).for_each(|_| _ = s.trigger((8, 2), (12, 4)));
    for step in 1..5 {
        assert_eq!((s.go(p, (2, -5)), s.at(load)), ((step as f32, 8.0), (step as f32 + 16.0, 8.0)));
        assert_eq!(s.edit(p).get::<Touching>().unwrap().get(Side::Below), Some(floor));
    }
}

#[test]
fn piled_solids_stay_out_of_the_floor() {
    let mut s = limited();
    s.floor();
    let pile = Vec::from_iter((0..200).map(|_| s.player((0, 8))));
    s.step();
    pile.iter().for_each(|&body| _ = s.shift(body, (0, -5)));
    s.step();
    assert!(pile.iter().all(|&body| s.at(body).1 >= 8.0));
}

#[test]
fn a_pile_costs_a_bullet_elsewhere_nothing() {
    let mut s = limited();
    let pile = Vec::from_iter((0..200).map(|_| s.spawn((0, 0), (8, 8), Swept)));
    let (target, bullet) = (s.trigger((50, 500), (4, 4)), s.spawn((0, 500), (2, 2), Swept));
    s.step();
    pile.iter().for_each(|&body| _ = s.shift(body, (3, 0)));
    s.go(bullet, (100, 0));
    assert_eq!(s.starts_of(bullet)[0].other, target);
}

/// Many bullets among few targets are first looked up in a map. A few of them at a time are not.
#[test]
fn a_thousand_bullets_hit_what_they_hit_a_hundred_at_a_time() {
    for (seed, axes) in [(0, vec3(1.0, 1.0, 0.0)), (1, vec3(1.0, 0.1, 1.0)), (2, Vec3::X)] {
        let mut rng = Rng::with_seed(seed);
        let mut random = |reach: f32| (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5) * axes * reach;
        let targets = Vec::from_iter((0..30).map(|_| (random(400.0), random(30.0))));
        let bullets = Vec::from_iter((0..1000).map(|_| (random(500.0), random(120.0))));
        let shape = |side| match axes.z {
            0.0 => Hitbox::rectangle(side, side),
            _ => Hitbox::cuboid(side, side, side),
        };
        let hits = |bullets: &[(Vec3, Vec3)]| {
            let (mut s, mut moves) = (Scene::default(), Vec::new());
            for (all, side, layers) in [(&targets[..], 20.0, (2, 1)), (bullets, 1.0, (1, 2))] {
                for &(at, by) in all {
                    let layers = CollisionLayers::new(layers.0, layers.1);
                    let kind = if side > 1.0 { Some(Solid::Kinematic) } else { None };
                    let mut entity =
                        s.world().spawn((shape(side), Transform::from_translation(at), layers));
                    match kind {
                        Some(solid) => entity.insert(solid),
                        None => entity.insert(Swept),
                    };
                    moves.push((entity.id(), by));
                }
            }
            s.step();
            for (entity, by) in moves {
                s.edit(entity).get_mut::<Transform>().unwrap().translation += by;
            }
            Vec::from_iter(s.step().events.iter().map(|it| format!("{:?} {}", it.phase, it.point)))
        };
        let mut together = hits(&bullets);
        let mut apart = Vec::from_iter(bullets.chunks(100).flat_map(hits));
        together.sort();
        apart.sort();
        assert!(together.len() > 100);
        assert_eq!(together, apart);
    }
}

#[test]
fn a_bullet_that_flies_through_a_heap_still_meets_the_wall_behind_it() {
    let mut s = limited();
    let apart = CollisionLayers::new(1, 2);
    (0..1100).for_each(|_| _ = s.spawn((50, 0), (4, 4), apart));
    let wall = s.wall((100, 0), (8, 8));
    let bullet = s.spawn((0, 0), (2, 2), (Swept, CollisionLayers::new(2, 1)));
    s.step().go(bullet, (100, 0));
    assert_eq!((s.counts(), s.starts_of(bullet)[0].other), ((1, 0), wall));
}

/// The moves find the crates' pairs with the level, so the broad phase has never listed those of crates at rest.
#[test]
fn a_restored_state_is_a_pile_just_when_the_original_is() {
    for (triggers, is_pile) in [(20, false), (33, true)] {
        let totals = [false, true].map(|restores| {
            let mut s = limited();
            let crates = Vec::from_iter((0..600).map(|index| {
                s.wall((index * 40, -4), (8, 8));
                s.body((index * 40, 5), (8, 8))
            }));
            s.step();
            crates.iter().for_each(|&body| _ = s.shift(body, (0, -2)));
            s.step().step().step();
            if restores {
                let state = s.world().resource::<bevy_hitbox::CollisionState>().clone();
                s.world().insert_resource(state);
            }
            (0..triggers).for_each(|_| _ = s.trigger((0, 500), (8, 8)));
            s.step().counts().0
        });
        assert_eq!(totals, [if is_pile { 0 } else { triggers * (triggers - 1) / 2 }; 2]);
    }
}
