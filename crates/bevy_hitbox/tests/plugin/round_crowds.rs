//! Dynamic solids that are round or slanted, among themselves and with boxes.

use fastrand::Rng;

use crate::{
    oracle::{Form, Posed, gap},
    space::*,
};

fn deepest_overlap(s: &mut Scene, balls: &[Entity]) -> f32 {
    let all = Vec::from_iter(balls.iter().map(|&ball| Vec2::from(s.at(ball))));
    let pairs = (0..all.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    pairs.map(|(i, j)| 20.0 - all[i].distance(all[j])).fold(0.0, f32::max)
}

#[test]
fn two_circles_share_a_push_by_weight_along_their_centres() {
    for (weight, share) in [(1.0, 0.5), (3.0, 0.25), (f32::INFINITY, 0.0)] {
        both_ways(|s| {
            let light = s.node((0, 0), (BALL, Solid::Dynamic));
            let heavy = s.node((6, 8), (BALL, Solid::Dynamic, PushWeight(weight)));
            s.step();
            s.assert_near(heavy, vec2(6.0, 8.0) * (1.0 + share));
            s.assert_near(light, vec2(6.0, 8.0) * (share - 1.0));
            assert_eq!(s.counts(), (1, 0));
            s.assert_rests(light, (0, 0));
        });
    }
}

#[test]
fn a_dash_pushes_another_body_ahead_and_never_changes_places_with_it() {
    for other in [BALL, Hitbox::rectangle(20.0, 20.0), Hitbox::capsule_2d(10.0, 8.0)] {
        both_ways(|s| {
            let target = s.node((40, 0), (other.clone(), Solid::Dynamic));
            let body = s.slider(BALL, (0, 0), ());
            s.go(body, (220, 0));
            s.assert_near(body, (120, 0));
            s.assert_near(target, (140, 0));
        });
    }
}

#[test]
fn a_walker_that_a_roof_keeps_from_going_back_over_another_body_is_not_thrown() {
    both_ways(|s| {
        s.node((32, -8), (Hitbox::rectangle(32.0, 16.0), Solid::Static));
        let roof = s.node((19, 52), (Hitbox::circle(20.0), Solid::Kinematic));
        s.node((24, 10), (Hitbox::circle(8.0), Solid::Dynamic, Swept));
        let walker = (Hitbox::capsule_2d(6.0, 8.0), Solid::Dynamic, MaxSlope::degrees(50.0));
        let walker = s.node((33, 26), walker);
        let (x, y) = s.step().shift(roof, (9, 0)).go(walker, (-18, -24));
        assert!(vec2(x, y).distance(vec2(33.0, 26.0)) < 60.0, "{x}, {y}");
    });
}

#[test]
fn two_infinite_weights_stop_each_other() {
    both_ways(|s| {
        let rock = s.node((30, 0), (BALL, Solid::Dynamic, PushWeight(f32::INFINITY)));
        let body = s.slider(BALL, (0, 0), PushWeight(f32::INFINITY));
        s.go(body, (18, 0));
        s.assert_near(body, (10, 0));
        assert_eq!(s.at(rock), (30.0, 0.0));
    });
}

#[test]
fn a_heavy_body_cannot_squeeze_a_row_of_circles_into_a_wall() {
    both_ways(|s| {
        s.block((50, -50), (52, 50));
        let mut balls = Vec::from([20, 40].map(|x| s.node((x, 0), (BALL, Solid::Dynamic))));
        balls.push(s.slider(BALL, (-2, 0), PushWeight(1e6)));
        for _ in 0..5 {
            s.go(balls[2], (3, 0));
            assert!(deepest_overlap(s, &balls) < 1e-3 && s.at(balls[1]).0 <= 40.0);
        }
    });
}

#[test]
fn a_capsule_lands_on_a_crate_walks_off_it_and_pushes_it() {
    both_ways(|s| {
        s.floor();
        let crate_ = s.spawn((0, 8), (16, 16), Solid::Dynamic);
        let body = s.walker(CAPSULE, (11, 60), ());
        s.go(body, (0, -90));
        s.assert_stands(body, (11, 25));
        assert_eq!((s.ground(body).entity(), s.at(crate_)), (Some(crate_), (0.0, 8.0)));
        s.assert_rests(body, (0, -2));
        s.go(body, (9, 0));
        s.go(body, (0, -90));
        s.go(body, (-7.0, -0.25));
        for _ in 0..10 {
            s.shift(crate_, (0.0, -0.25)).go(body, (-2.0, -0.25));
        }
        s.assert_stands(body, (3, 10));
        s.assert_near(crate_, (-10, 8));
    });
}

#[test]
fn a_crate_is_pushed_up_a_slope() {
    for hitbox in [BOX, CAPSULE] {
        on_ground(&HILL, |s| {
            let crate_ = s.spawn((-10, 10), (20, 20), (Solid::Dynamic, MaxSlope::degrees(50.0)));
            let body = s.walker(hitbox.clone(), (-30, 10), ());
            for _ in 0..140 {
                s.shift(crate_, (0.0, -0.5)).go(body, (2.0, -0.5));
                assert!(
                    s.ground(body).entity().is_some() && s.ground(crate_).entity().is_some(),
                    "{:?}",
                    s.at(body)
                );
            }
            assert!(
                s.at(crate_).0 > 100.0 && s.at(crate_).1 == 70.0,
                "{hitbox:?} {:?}",
                s.at(crate_)
            );
        });
    }
}

#[test]
fn round_fighters_part_only_sideways() {
    both_ways(|s| {
        let below = s.node((0, 0), (BALL, Solid::Dynamic, PushSideways));
        let above = s.node((4, 12), (BALL, Solid::Dynamic, PushSideways));
        s.step().assert_near(below, (-6, 0));
        s.assert_near(above, (10, 12));
    });
}

#[test]
fn a_heap_of_circles_in_a_round_room_spreads_out_inside_it_and_comes_to_rest() {
    for (count, has_room) in [(30, true), (120, false)] {
        both_ways(|s| {
            let ring = Vec::from_iter(
                (0..=24).map(|i| Vec2::from_angle(((i % 24) as f32 * 15.0).to_radians()) * 100.0),
            );
            s.solid(s.polyline(&ring));
            let balls = Vec::from_iter((0..count).map(|_| s.node((60, 0), (BALL, Solid::Dynamic))));
            let mut places = |steps| {
                (0..steps).for_each(|_| _ = s.step());
                Vec::from_iter(balls.iter().map(|&ball| Vec2::from(s.at(ball))))
            };
            let rest = places(60);
            assert_eq!(places(3), rest);
            assert!(rest.iter().all(|at| at.length() <= 90.0), "{rest:?}");
            assert_eq!(
                deepest_overlap(s, &balls) < 1e-2,
                has_room,
                "{}",
                deepest_overlap(s, &balls)
            );
        });
    }
}

#[test]
fn a_horde_that_presses_on_one_point_does_not_sink_into_itself() {
    let (mut s, mut rng) = (Scene::default(), Rng::with_seed(1));
    let places = (0..400).map(|i| vec2((i % 20) as f32, (i / 20) as f32) * 24.0 - 228.0);
    let balls = Vec::from_iter(
        places.map(|at| s.node(at + 2.0 * vec2(rng.f32(), rng.f32()), (BALL, Solid::Dynamic))),
    );
    for _ in 0..120 {
        for &ball in &balls {
            let at = Vec2::from(s.at(ball));
            s.shift(ball, -at.clamp_length_max(2.0));
        }
        s.step();
    }
    let deepest = deepest_overlap(&mut s, &balls);
    assert!(deepest < 2.0, "{deepest} is more than one move");
}

#[test]
fn a_mixed_crowd_among_other_things_has_each_contact_that_it_should_and_no_other() {
    for is_2d in [true, false] {
        let (mut s, mut rng) = (Scene::default(), Rng::with_seed(2));
        let forms = [Form::Ball(5.0), Form::Capsule(4.0, 2.0), Form::Box(Vec3::splat(9.0))];
        let all = Vec::from_iter((0..144).map(|index| {
            let [x, y] = [index % 12, index / 12].map(|it| it as f32 * 12.0 - 66.0 + rng.f32());
            let form = &forms[rng.usize(..3)];
            let entity = s.put(
                if is_2d { vec3(x, y, 0.0) } else { vec3(x, rng.f32(), y) },
                form.hitbox(is_2d),
            );
            match index % 16 {
                0 => {}
                1 => {
                    _ = s
                        .edit(entity)
                        .insert((Solid::Dynamic, CollisionLayers::ALL.with_blocked_by(0)))
                }
                _ => _ = s.edit(entity).insert(Solid::Dynamic),
            }
            (entity, form)
        }));
        for step in 0..30 {
            // Some stand still.
            for (entity, _) in all.iter().skip(20) {
                let at = s.pose(*entity).translation;
                s.pose(*entity).translation -= at.clamp_length_max(1.0);
            }
            s.step();
            let posed = Vec::from_iter(
                all.iter().map(|(entity, form)| form.at(s.pose(*entity).translation)),
            );
            for (a, own) in posed.iter().enumerate().filter(|_| step % 10 == 9) {
                let contacts = s.contacts_of(all[a].0);
                let is_near =
                    |it: &&Posed| it.pose.translation.distance(own.pose.translation) < 17.0;
                for (b, other) in posed.iter().enumerate().filter(|it| it.0 != a && is_near(&it.1))
                {
                    let (gap, is_open) =
                        (gap(own, other, is_2d), contacts.iter().any(|it| it.other == all[b].0));
                    assert!(
                        gap.abs() < 1e-3 || is_open == (gap < 0.0),
                        "{own:?} and {other:?} are {gap} apart"
                    );
                }
            }
        }
    }
}
