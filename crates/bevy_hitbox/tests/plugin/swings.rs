//! Turns that are part of a path: `SweptRotation`.

use std::f32::consts::PI;

use crate::scene::*;

/// It runs from the origin to x = 40.
fn blade() -> impl Bundle {
    (Hitbox::rectangle(40.0, 2.0).with_offset(Vec3::X * 20.0).rotating(), SweptRotation)
}

fn target(s: &mut Scene, degrees: f32, distance: f32) -> Entity {
    s.node(Vec2::from_angle(degrees.to_radians()) * distance, Hitbox::circle(0.5))
}

fn turn(s: &mut Scene, entity: Entity, degrees: f32) -> &mut Scene {
    s.edit(entity).get_mut::<Transform>().unwrap().rotate_z(degrees.to_radians());
    s.step()
}

#[test]
fn a_beam_that_turns_six_degrees_a_step_hits_each_of_100_targets_once_and_in_order() {
    let mut s = Scene::default();
    let beam = Hitbox::rectangle(600.0, 1.0).with_offset(Vec3::X * 300.0).rotating();
    let beam = s.node((0, 0), (beam, SweptRotation));
    let targets = Vec::from_iter((0..100).map(|i| target(&mut s, 2.0 + 3.57 * i as f32, 500.0)));
    s.step();
    let hits = Vec::from_iter((0..60).flat_map(|_| turn(&mut s, beam, 6.0).hits_of(beam)));
    assert_eq!((hits, s.step().totals), (targets, (100, 100)));
}

#[test]
fn a_hit_has_the_time_the_point_and_the_normal_of_the_touch() {
    let mut s = Scene::default();
    let (blade, ball) = (s.node((0, 0), blade()), target(&mut s, 45.0, 30.0));
    let [hit] = turn(s.step(), blade, 90.0).starts_of(ball)[..] else { panic!("{:?}", s.events) };
    let angle = 45_f32.to_radians() - (1.5_f32 / 30.0).asin();
    let normal = Vec2::from_angle(angle).perp().extend(0.0);
    let point = (Vec2::ONE.normalize() * 30.0).extend(0.0) - 0.5 * normal;
    assert!((hit.fraction - angle / 90_f32.to_radians()).abs() < 1e-5, "{hit:?}");
    assert!(hit.normal.abs_diff_eq(normal, 1e-4) && hit.point.abs_diff_eq(point, 1e-3), "{hit:?}");
}

#[test]
fn a_turn_goes_the_short_way_and_reaches_no_further_than_the_blade() {
    let mut s = Scene::default();
    let blade = s.node((0, 0), blade());
    let within = target(&mut s, -80.0, 40.4);
    for (degrees, distance) in [(-90.0, 40.6), (80.0, 20.0), (-179.0, 30.0)] {
        target(&mut s, degrees, distance);
    }
    assert_eq!(turn(s.step(), blade, 190.0).hits_of(blade), [within]);
}

#[test]
fn a_sword_on_a_bone_hits_all_that_its_arc_crosses_even_if_mirrored() {
    for facing in [1.0, -1.0] {
        let mut s = Scene::default();
        let body = s.node((0, 0), Transform::from_scale(vec3(facing, 1.0, 1.0)));
        let shoulder = s.node((0, 0), ChildOf(body));
        let sword = s.node((60, 0), (blade(), ChildOf(shoulder)));
        let angles = [10.0, 60.0, 110.0].map(|it| 90.0 + facing * (it - 90.0));
        let targets = angles.map(|degrees| target(&mut s, degrees, 99.0));
        // This is on the straight line between the ends.
        target(&mut s, angles[1], 40.0);
        assert_eq!(turn(s.step(), shoulder, 120.0).hits_of(sword), targets);
    }
}

#[test]
fn a_bat_swings_in_3d_through_a_mesh() {
    let mut s = Scene::default();
    let bat = Hitbox::capsule(0.1, 2.0).with_offset(Vec3::Y * 2.0).rotating();
    let bat = s.node((0, 0), (bat, SweptRotation));
    let sheet = [vec3(-1.0, 1.5, 1.5), vec3(1.0, 1.5, 1.5), vec3(0.0, 1.6, 1.6)];
    let sheet = s.node((0, 0), Hitbox::triangle_mesh(sheet, [[0, 1, 2]]));
    s.step().edit(bat).get_mut::<Transform>().unwrap().rotate_x(90_f32.to_radians());
    assert_eq!(s.step().hits_of(bat), [sheet]);
}

#[test]
fn a_blade_cuts_the_cells_of_its_arc_in_order() {
    let mut s = Scene::default();
    let mut grid = TileGrid::new(uvec2(8, 8), Vec2::splat(8.0)).unwrap();
    for cell in [uvec2(3, 1), uvec2(2, 2), uvec2(1, 3), uvec2(4, 4)] {
        grid.set(cell, Tile::TRIGGER.per_cell()).unwrap();
    }
    let (_grass, blade) = (s.node((0, 0), grid), s.node((0, 0), blade()));
    let hits = turn(s.step(), blade, 90.0).starts_of(blade);
    let cells = Vec::from_iter(hits.iter().map(|it| it.other_part.cell().unwrap().xy()));
    assert_eq!(cells, [uvec2(3, 1), uvec2(2, 2), uvec2(1, 3)]);
}

#[test]
fn a_blade_and_a_shot_meet_only_if_they_are_there_at_one_time() {
    for (from, meets) in [(-300, true), (-560, false)] {
        let mut s = Scene::default();
        let blade = s.node((0, 0), blade());
        let shot = s.node((from, 35), (Hitbox::circle(0.5), Swept));
        turn(s.step(), blade, 45.0).shift(shot, (600, 0));
        assert_eq!(turn(&mut s, blade, 90.0).hits_of(blade) == [shot], meets);
    }
}

#[test]
fn a_teleport_a_new_flight_and_a_flip_are_no_turns() {
    let jumps: [fn(&mut EntityWorldMut); 3] = [
        |e| _ = e.insert((Transform::from_rotation(Quat::from_rotation_z(2.0)), Teleport)),
        |e| {
            _ = e.insert((
                Transform::from_rotation(Quat::from_rotation_z(2.0)),
                SweptFrom(Vec3::ZERO),
            ))
        },
        |e| _ = e.insert(Transform::from_scale(vec3(-1.0, 1.0, 1.0))),
    ];
    for jump in jumps {
        for is_below in [false, true] {
            let mut s = Scene::default();
            let hand = s.node((0, 0), ());
            let blade = s.node((0, 0), (blade(), ChildOf(hand)));
            target(&mut s, 60.0, 30.0);
            jump(&mut s.step().edit(if is_below { hand } else { blade }));
            assert_eq!(s.step().totals, (0, 0));
        }
    }
}

#[test]
fn a_blade_with_hits_left_hits_no_more_and_stays_turned() {
    let mut s = Scene::default();
    let blade = s.node((0, 0), (blade(), HitsLeft(2)));
    let targets = [20.0, 40.0, 60.0, 90.0].map(|degrees| target(&mut s, degrees, 30.0));
    assert_eq!(turn(s.step(), blade, 90.0).hits_of(blade), targets[..2]);
    assert!(s.bounds(blade).max.y > 39.0);
}

#[test]
fn a_swing_goes_on_below_a_body_that_squashes_or_turns_round() {
    let flipped = Transform::from_scale(vec3(-1.0, 1.0, 1.0));
    let changes = [
        (Transform::from_scale(vec3(1.05, 0.95, 1.0)), 0),
        (flipped, 1),
        (Transform::from_rotation(Quat::from_rotation_y(PI)), 1),
    ];
    for (change, hit) in changes {
        let mut s = Scene::default();
        let body = s.node((0, 0), ());
        let blade = s.node((0, 0), (blade(), ChildOf(body)));
        let targets = [45.0, 135.0, 225.0].map(|degrees| target(&mut s, degrees, 30.0));
        s.step().edit(body).insert(change);
        assert_eq!(turn(&mut s, blade, 90.0).hits_of(blade), [targets[hit]], "{change:?}");
    }
}

#[test]
fn a_blade_that_flips_itself_swings_on_its_new_side_alone() {
    let mut s = Scene::default();
    let hand = s.node((0, 0), ());
    let pose = |facing: f32, degrees: f32| Transform {
        translation: Vec3::X * facing * 5.0,
        rotation: Quat::from_rotation_z(facing * degrees.to_radians()),
        scale: vec3(facing, 1.0, 1.0),
    };
    let blade = s.node((0, 0), (blade(), ChildOf(hand), pose(1.0, 50.0)));
    let targets = [140.0, 160.0, 200.0, 90.0, 20.0].map(|degrees| target(&mut s, degrees, 30.0));
    let state = s.step().world().resource::<bevy_hitbox::CollisionState>().clone();
    s.world().insert_resource(state);
    s.edit(blade).insert(pose(-1.0, 10.0));
    assert_eq!(s.step().hits_of(blade), targets[..2]);
}
