use std::time::Duration;

use crate::scene::*;

#[test]
fn a_belt_has_one_speed_at_any_length_of_step() {
    for (millis, end) in [(10, 1.0), (20, 2.0), (50, 5.0), (0, 0.0)] {
        let mut s = Scene::default();
        s.spawn((0, -8), (200, 16), (Solid::Static, Conveyor(2.0 * Vec3::X)));
        let body = s.player((0, 8));
        s.step().world().insert_resource(Time::<Fixed>::from_hz(50.0));
        s.world().get_resource_or_init::<Time>().advance_by(Duration::from_millis(millis));
        assert_eq!(s.step().at(body), (end, 8.0));
    }
}

#[test]
fn a_body_on_two_belts_gets_each_by_how_much_of_it_stands_there() {
    for shape in [Hitbox::rectangle(16.0, 16.0), Hitbox::circle(8.0)] {
        let mut s = Scene::default();
        for (x, speed) in [(-50, 1.0), (50, 3.0)] {
            s.spawn((x, -8), (100, 16), (Solid::Static, Conveyor(speed * Vec3::X)));
        }
        let body = s.node((-4, 8), (shape, Solid::Dynamic));
        assert_eq!(s.step().step().at(body), (-2.5, 8.0));
    }
}
