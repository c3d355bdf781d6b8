//! Walking and sliding on slanted and round faces.

use crate::terrain::*;

/// A floor, and a face of 3 in 1 up to a plateau.
const CLIFF: [Vec2; 4] = [vec2(-200.0, 0.0), vec2(0.0, 0.0), vec2(30.0, 90.0), vec2(200.0, 90.0)];

/// The height at which `BOX` rests on `HILL`, by its uphill corner.
fn on_hill(x: f32) -> f32 {
    10.0 + (0.75 * (x + 6.0)).clamp(0.0, 60.0)
}

#[test]
fn a_walker_keeps_its_speed_and_its_ground_over_a_hill_and_back() {
    for (speed, fall) in [(2.0, 0.25), (7.0, 0.0), (0.5, 30.0)] {
        on_ground(&HILL, |s| {
            let (body, mut x) = (s.walker(BOX, (-20, 10), ()), -20.0);
            for way in [speed, -speed] {
                for _ in 0..(112.0 / speed) as u32 {
                    x += way;
                    assert_eq!(s.go(body, (way, -fall)).0, x);
                    s.assert_stands(body, (x, on_hill(x)));
                    assert_eq!(s.touching(body), [Side::Below]);
                }
            }
            assert_eq!(s.at(body), (-20.0, 10.0));
        });
    }
}

#[test]
fn a_round_walker_lands_on_a_slope_without_a_skid_and_rests_there() {
    // A slope of 3 in 4 holds a round bottom a quarter of its radius higher.
    for (hitbox, lift) in [(BALL, 2.5), (CAPSULE, 1.25)] {
        on_ground(&HILL, |s| {
            let body = s.walker(hitbox.clone(), (40, 200), ());
            assert_eq!(s.go(body, (0, -500)).0, 40.0);
            s.assert_stands(body, (40, 40.0 + lift));
            assert_along(s.ground_normal(body), (-3, 4));
            assert_eq!(s.counts(), (1, 0));
            s.assert_rests(body, (0, -3));
        });
    }
}

#[test]
fn a_long_move_up_a_slope_is_not_launched_over_the_wall_behind_it() {
    on_ground(&HILL, |s| {
        s.block((150, 60), (152, 70));
        let body = s.walker(BOX, (-20, 10), ());
        s.go(body, (280, -1));
        s.assert_stands(body, (144, 70));
    });
}

#[test]
fn a_slope_of_just_the_limit_is_a_floor() {
    on_ground(&[vec2(-0.3, -0.3), vec2(70.7, 70.7)], |s| {
        let body = s.walker(BOX, (20, 50), MaxSlope::degrees(45.0));
        s.go(body, (0, -50));
        s.assert_stands(body, (20, 36));
    });
}

#[test]
fn a_jump_or_a_fall_that_is_clear_of_the_floor_is_taken_as_it_is() {
    on_ground(&HILL, |s| {
        let body = s.walker(BOX, (34, 40), ());
        assert_eq!((s.go(body, (-2.0, 0.5)), s.ground_normal(body)), ((32.0, 40.5), None));
        assert_eq!((s.go(body, (-2.0, -0.5)), s.ground_normal(body)), ((30.0, 40.0), None));
    });
}

#[test]
fn a_steep_face_is_a_wall_that_no_pushing_or_jumping_climbs() {
    on_ground(&CLIFF, |s| {
        let body = s.walker(BOX, (-20, 10), StepUp(8.0));
        for _ in 0..10 {
            s.go(body, (5.0, -0.25));
        }
        s.assert_stands(body, (-6, 10));
        s.assert_rests(body, (5.0, -0.25));
        s.go(body, (5, 6));
        s.assert_near(body, (-4, 16));
        assert_eq!((s.ground_normal(body), s.touching(body)), (None, vec![Side::Right]));
        // Pushing in does not hold it up: it keeps nine tenths of its fall.
        s.go(body, (5, -1));
        s.assert_near(body, (-4.3, 15.1));
    });
}

#[test]
fn a_walker_that_comes_down_a_slope_into_a_steep_face_stays_on_the_slope() {
    let valley = [vec2(-100.0, 50.0), Vec2::ZERO, vec2(30.0, 90.0)];
    on_ground(&valley, |s| {
        let body = s.walker(BALL, (-60, 60), ());
        s.go(body, (0, -50));
        for _ in 0..20 {
            s.go(body, (4, 0));
            assert_along(s.ground_normal(body), (1, 2));
        }
        s.assert_rests(body, (4, 0));
    });
}

#[test]
fn a_body_that_is_wedged_between_steep_faces_is_grounded() {
    on_ground(&[vec2(-50.0, 120.0), Vec2::ZERO, vec2(50.0, 120.0)], |s| {
        let body = s.walker(BALL, (9, 100), ());
        s.go(body, (0, -200));
        s.assert_stands(body, (0, 26));
        assert_eq!(s.ground_normal(body), Some(Vec2::Y));
        s.assert_rests(body, (0, -2));
        s.assert_rests(body, (3, -2));
    });
}

#[test]
fn a_slider_loses_the_part_of_its_move_that_goes_into_a_face() {
    on_ground(&HILL, |s| {
        let body = s.slider(BALL, (14, 23), ());
        s.go(body, (25, 0));
        s.assert_near(body, (30, 35));
        let [contact] = s.contacts_of(body)[..] else { panic!("it has one contact") };
        assert_along(Some(s.mirror(contact.normal.xy())), (-3, 4));
        assert!(s.mirror(contact.point.xy()).abs_diff_eq(vec2(36.0, 27.0), 1e-3) && contact.blocks);
        assert!((contact.depth - 15.0).abs() < 1e-3, "{contact:?}");
    });
}

#[test]
fn a_round_body_stops_at_a_round_pillar_with_or_without_a_path() {
    for swept in [false, true] {
        both_ways(|s| {
            s.node((30, 40), (Hitbox::circle(15.0), Solid::Static));
            let body = s.slider(BALL, (12, 16), ());
            if !swept {
                s.edit(body).remove::<Swept>();
            }
            s.go(body, (6, 8));
            s.assert_near(body, (15, 20));
            assert_eq!((s.counts(), s.touching(body)), ((1, 0), vec![Side::Above]));
        });
    }
}

#[test]
fn a_body_without_a_path_rests_against_both_of_two_pillars() {
    both_ways(|s| {
        let pillars = [-15, 15].map(|y| s.node((20, y), (Hitbox::circle(15.0), Solid::Static)));
        let body = s.node((-6, 1), (BALL, Solid::Dynamic));
        (0..20).for_each(|_| _ = s.go(body, (2, 0)));
        s.assert_near(body, (0, 0));
        assert_eq!(s.contacts_of(body).len(), pillars.len());
        s.assert_rests(body, (2, 0));
    });
}

#[test]
fn a_buried_walker_comes_straight_up_and_a_slider_by_the_shortest_way() {
    on_ground(&HILL, |s| {
        let apart = CollisionLayers::new(2, 1);
        let (walker, slider) =
            (s.walker(BALL, (40, 37.5), apart), s.slider(BALL, (40, 37.5), apart));
        s.assert_stands(walker, (40, 42.5));
        s.assert_near(slider, (37.6, 40.7));
    });
}

#[test]
fn slope_tiles_are_floors_ceilings_and_name_their_cells() {
    for mirrored in [false, true] {
        let mut s = Scene::new(Variant { mirrored, ..default() });
        let mut grid = TileGrid::new(uvec2(8, 6), Vec2::splat(16.0)).unwrap();
        (0..8).for_each(|x| grid.set(uvec2(x, 0), Tile::SOLID).unwrap());
        grid.set(uvec2(2, 1), Tile::slope(0.0, 0.5).with_tag(7)).unwrap();
        grid.set(uvec2(3, 1), Tile::slope(0.5, 1.0).with_tag(7)).unwrap();
        (4..8).for_each(|x| grid.set(uvec2(x, 1), Tile::SOLID).unwrap());
        grid.set(uvec2(6, 3), Tile::ceiling_slope(1.0, 0.0)).unwrap();
        let scale = s.mirror(Vec2::ONE).extend(1.0);
        s.node((0, 0), (grid, Transform::from_scale(scale)));
        let body = s.walker(BOX, (10, 26), ());
        for x in (12..=102).step_by(2).map(|x| x as f32) {
            s.go(body, (2.0, -0.25));
            s.assert_stands(body, (x, 26.0 + (x / 2.0 - 13.0).clamp(0.0, 16.0)));
            if x == 50.0 {
                assert_eq!(
                    s.ground(body).part().and_then(|it| it.cell().zip(it.tag())),
                    Some((uvec3(3, 1, 0), 7))
                );
            }
        }
        s.assert_rests(body, (2.0, -0.25));
    }
}

#[test]
fn a_one_way_slope_is_passed_from_below_and_walked_from_above() {
    let line = Vec::from_iter((0..=10).map(|i| vec2(8.0, 6.0) * i as f32));
    both_ways(|s| {
        s.node((0, 0), (s.polyline(&line), Solid::Static, OneWay::default()));
        let body = s.walker(BOX, (38, 0), ());
        // It does not get quite through, and no joint of the line catches it.
        assert_eq!([s.go(body, (0, 41)), s.go(body, (0, -41))], [(38.0, 41.0), (38.0, 0.0)]);
        s.go(body, (0, 60));
        s.go(body, (0, -30));
        s.assert_stands(body, (38, on_hill(38.0)));
        // A move that rises, but less than the slope, is still held.
        s.go(body, (8, 2));
        s.assert_stands(body, (46, on_hill(46.0)));
        s.edit(body).insert(DropThrough);
        s.go(body, (0, -1));
        s.edit(body).remove::<DropThrough>();
        s.go(body, (0, -40));
        s.assert_near(body, (46, on_hill(46.0) - 41.0));
    });
}

#[test]
fn a_one_way_slope_tile_holds_a_body_that_has_no_path_or_no_history() {
    let mut s = Scene::default();
    let mut grid = TileGrid::new(uvec2(2, 2), Vec2::splat(32.0)).unwrap();
    (0..2).for_each(|i| grid.set(uvec2(i, i), Tile::one_way_slope(0.0, 1.0)).unwrap());
    s.node((0, 0), grid);
    let spawned = s.walker(BOX, (40, 54), ());
    s.assert_stands(spawned, (40, 56));
    let pathless = s.node((10, 27), (BOX, Solid::Dynamic));
    s.step().go(pathless, (0, -3));
    s.assert_near(pathless, (9, 25));
}

#[test]
fn a_capsule_climbs_a_turned_cuboid_at_an_angle_and_keeps_its_heading() {
    let mut s = Scene::default();
    let turn = Quat::from_rotation_z(0.75_f32.atan());
    let ramp = Transform::from_translation(turn * Vec3::NEG_Y).with_rotation(turn);
    s.node((0, 0), (Hitbox::cuboid(40.0, 2.0, 40.0).rotating(), Solid::Static, ramp));
    let body = s.walker(Hitbox::capsule(0.4, 1.0), (0, 3), ());
    s.go(body, (0, -9));
    for step in 1..=40 {
        s.edit(body).get_mut::<Transform>().unwrap().translation += vec3(0.125, -0.01, 0.25);
        let (at, x) =
            (s.step().edit(body).get::<Transform>().unwrap().translation, step as f32 / 8.0);
        assert_eq!(at.xz(), vec2(x, 2.0 * x));
        s.assert_stands(body, (x, 1.0 + 0.75 * x));
    }
}

#[test]
fn a_compound_walks_by_whichever_part_is_lowest() {
    on_ground(&HILL, |s| {
        let wheel = |x: f32| Hitbox::circle(4.0).with_offset(Vec3::X * x);
        let cart = s.walker(Hitbox::compound([wheel(-8.0), wheel(8.0)]), (-20, 4), ());
        (0..20).for_each(|_| _ = s.go(cart, (3.0, -0.25)));
        s.assert_stands(cart, (40, 41));
    });
}
