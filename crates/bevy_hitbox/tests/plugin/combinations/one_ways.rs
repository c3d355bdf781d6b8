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
