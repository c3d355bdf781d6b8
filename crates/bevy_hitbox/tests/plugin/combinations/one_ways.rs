use super::BOX_AND_CAPSULE;
use crate::scene::*;

#[test]
fn any_shape_lands_on_a_one_way_lift_that_rises() {
    for shape in BOX_AND_CAPSULE {
        let mut s = Scene::default();
        let lift = s.spawn((0, -2), (60, 4), (Solid::Kinematic, MovingPlatform, OneWay::default()));
        let body = s.character((5, 13), shape);
        assert_eq!(s.step().shift(lift, (0, 3)).go(body, (0, -6)), (5.0, 13.0));
        assert!(s.has_ground(body));
    }
}

#[test]
fn a_one_way_holds_any_shape_though_another_lies_on_it() {
    for shape in BOX_AND_CAPSULE {
        let mut s = Scene::default();
        for y in [-8, 8] {
            s.spawn((0, y), (60, 16), (Solid::Static, OneWay::default()));
        }
        let body = s.character((0, 13), shape);
        assert_eq!(s.step().go(body, (0, -5)), (0.0, 10.0));
    }
}

#[test]
fn a_body_that_turns_round_stays_on_a_one_way_slope() {
    for shape in BOX_AND_CAPSULE {
        let mut s = Scene::default();
        s.node(
            (0, 0),
            (
                Hitbox::polyline([vec2(-80.0, -30.0), vec2(80.0, 30.0)]),
                Solid::Static,
                OneWay::default(),
            ),
        );
        let body = s.character((0, 16), shape.with_offset(2.0 * Vec3::X));
        s.step().go(body, (0, -8));
        for facing in [-1.0, 1.0, -1.0] {
            s.pose(body).scale.x = facing;
            s.go(body, (facing, -1));
            assert!(s.has_ground(body));
        }
    }
}

#[test]
fn one_step_of_drop_through_leaves_one_floor_of_a_grid_that_is_going_down() {
    each(|s| {
        let lift = crate::grids::grid(s, &["--", "  ", "  ", "--", "##"]);
        s.edit(lift).insert((Solid::Kinematic, MovingPlatform));
        let p = s.player((16, 88));
        s.step().edit(p).insert(DropThrough);
        for step in 1..=40 {
            s.shift(lift, (0, -3)).shift(p, (0, -(0.5 * f64::from(step)).min(7.0))).step();
            s.edit(p).remove::<DropThrough>();
        }
        assert_eq!(s.at(p), (16.0, 40.0 - 120.0));
    });
}

#[test]
fn a_body_that_a_one_way_lift_presses_to_a_ceiling_still_stands_on_it() {
    each(|s| {
        s.wall((0, 20), (100, 4));
        let lift = s.spawn((0, -4), (64, 8), (Solid::Kinematic, OneWay::default()));
        let p = s.player((0, 8));
        s.step().go(lift, (0, 4));
        assert_eq!((s.go(p, (0, -1)), s.crushes.len()), ((0.0, 10.0), 1));
        assert!(s.touching(p).contains(&Side::Below));
    });
}

#[test]
fn a_body_that_changes_its_shape_stays_on_a_slanted_one_way() {
    for height in [0.0, 1.0] {
        let mut s = Scene::default();
        let slope = Hitbox::polyline([vec2(-40.0, -10.0), vec2(40.0, 10.0)]);
        s.node((0, 0), (slope, Solid::Static, OneWay::default()));
        let body = s.character((0, 8), Hitbox::circle(6.0));
        s.step().go(body, (0, -3));
        s.go(body, (0, height));
        s.edit(body).insert(Hitbox::rectangle(12.0, 18.0));
        assert!((s.go(body, (0, -1)).1 - 10.5).abs() < 1e-4, "{:?}", s.at(body));
    }
}

#[test]
fn a_one_way_that_rises_through_the_floor_lifts_crates_that_touch() {
    let mut s = Scene::default();
    s.floor();
    let lift = s.spawn((0, -3), (80, 4), (Solid::Kinematic, OneWay::default()));
    let balls = [-6, 6].map(|x| s.character((x, 6), Hitbox::circle(6.0)));
    s.step().go(lift, (0, 2));
    assert_eq!(balls.map(|ball| s.at(ball).1), [7.0; 2]);
}

#[test]
fn a_press_does_not_push_a_body_into_a_one_way_that_moves_aside_or_away() {
    for sink in [0.0, -0.25] {
        each(|s| {
            let press = s.spawn((0, 20), (40, 8), Solid::Kinematic);
            let lift = s.spawn((0, -4), (64, 8), (Solid::Kinematic, OneWay::default()));
            let body = s.player((0, 8));
            s.step().shift(press, (-0.75, -0.5)).shift(lift, (-1, sink));
            assert_eq!(s.go(body, (2, -0.375)), (2.0, 8.0 + sink));
            assert_eq!(Vec::from_iter(s.crushes.iter().map(|it| it.by)), [press]);
        });
    }
}

#[test]
fn a_walker_stands_on_the_end_of_a_slanted_one_way_over_a_crate_as_over_a_wall() {
    for solid in [Solid::Static, Solid::Dynamic] {
        let mut s = Scene::default();
        s.wall((-20, 37), (40, 10));
        let plank = (Hitbox::rectangle(89.0, 6.0).rotating(), Solid::Static, OneWay::default());
        let plank = s.node((-60, 37), plank);
        s.pose(plank).rotate_z(0.5);
        let below = s.spawn((-18, 50), (16, 16), solid);
        let walker = s.character((-13, 67), Hitbox::rectangle(16.0, 16.0));
        s.step();
        for _ in 0..10 {
            if solid == Solid::Dynamic {
                s.shift(below, (0, -0.3));
            }
            s.go(walker, (0, -6));
        }
        assert!(s.has_ground(walker), "{solid:?}, at {:?}", s.at(walker));
    }
}

#[test]
fn the_end_of_a_plank_that_tilts_is_no_wall() {
    for angle in [0.001, 0.1, 0.2] {
        let mut s = Scene::default();
        let plank = (Hitbox::rectangle(80.0, 8.0).rotating(), Solid::Static, OneWay::default());
        let plank = s.node((0, 0), plank);
        s.pose(plank).rotate_z(angle);
        let body = s.node((50, 40.0 * angle - 3.0), (Hitbox::circle(3.0), Solid::Dynamic, Swept));
        assert_eq!(s.step().go(body, (-12, 0)).0, 38.0, "{angle}");
    }
}

#[test]
fn the_end_of_a_plank_that_tilts_stops_no_shot() {
    let mut s = Scene::default();
    let plank = (Hitbox::rectangle(80.0, 8.0).rotating(), Solid::Static, OneWay::default());
    let plank = s.node((0, 0), plank);
    s.pose(plank).rotate_z(0.1);
    let shot = s.node((50, 3), (Hitbox::circle(0.5), Swept, HitsLeft(3)));
    assert_eq!(s.step().go(shot, (-20, 0)).0, 30.0);
}
