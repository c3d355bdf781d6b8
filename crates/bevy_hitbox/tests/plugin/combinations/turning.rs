//! A solid's turn is part of its path.

use crate::space::*;

#[test]
fn a_door_sweeps_any_body_round_however_fast_it_swings() {
    let shapes = [Hitbox::circle(3.0), Hitbox::rectangle(6.0, 8.0), Hitbox::capsule_2d(3.0, 4.0)];
    let doors = [
        Hitbox::rectangle(240.0, 2.0).rotating(),
        Hitbox::polyline([Vec2::ZERO, vec2(120.0, 0.0)]),
    ];
    for (shape, door) in shapes.iter().flat_map(|shape| doors.iter().map(move |door| (shape, door)))
    {
        for (steps, is_swept) in [(40, false), (5, true), (2, false)] {
            let mut s = Scene::default();
            let door = s.node((0, 0), (door.clone(), Solid::Kinematic));
            let body = s.node((60, 15), (shape.clone(), Solid::Dynamic));
            if is_swept {
                s.edit(body).insert(Swept);
            }
            s.step();
            for _ in 0..steps {
                s.pose(door).rotate_z(0.8 / steps as f32);
                assert_eq!(s.step().crushes, []);
            }
            assert!(
                s.at(body).vec().to_angle() > 0.8,
                "{shape:?} is behind it after {steps} steps"
            );
        }
    }
}

#[test]
fn a_ram_that_turns_a_little_pushes_as_one_that_does_not() {
    for turn in [0.0, 0.001, -0.001] {
        let mut s = Scene::default();
        let ram = s.node((0, 0), (Hitbox::rectangle(4.0, 60.0).rotating(), Solid::Kinematic));
        let body = s.player((10, 0));
        s.step();
        for _ in 0..10 {
            s.pose(ram).rotate_z(turn);
            s.go(ram, (30, 0));
        }
        assert!(s.at(body).vec().distance(vec2(310.0, 0.0)) < 2.0, "{:?}", s.at(body));
    }
}

#[test]
fn a_walker_in_the_corner_of_a_ship_that_sails_heaves_and_rolls_stays_on_its_deck() {
    let corner = vec3(3.0, 0.0, 3.0);
    let ends = [Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y].map(|way| corner + 20.0 * way);
    let room =
        soup(&[[corner, ends[0], ends[1]], [corner, ends[1], ends[2]], [corner, ends[2], ends[0]]]);
    for shape in SHAPES {
        let mut s = Scene::default();
        let ship = s.put(Vec3::ZERO, (room.clone(), Solid::Kinematic, MovingPlatform));
        let sailor = s.hiker(shape.clone(), Vec3::Y);
        for step in 1..200 {
            let time = step as f32 / 30.0;
            let pose = Transform::from_xyz(6.0 * time, 0.4 * time.sin(), 0.0);
            let pose = pose.with_rotation(Quat::from_rotation_x(0.1 * (1.3 * time).sin()));
            *s.pose(ship) = pose;
            let aboard = pose.rotation.inverse()
                * (s.walk(sailor, vec3(0.05, -0.02, 0.04)) - pose.translation);
            let is_inside = aboard.x < 2.61 && aboard.z < 2.61 && (0.98..1.1).contains(&aboard.y);
            assert!(is_inside && s.crushes.is_empty(), "{shape:?} is at {aboard} in step {step}");
        }
    }
}

#[test]
fn a_body_with_step_up_does_not_get_through_a_ship_that_presses_it_against_a_rock() {
    let mut s = Scene::default();
    s.node((-54.467575, -54.270718), (Hitbox::circle(12.11274), Solid::Static));
    let corners = [(-35, -25), (35, -25), (35, 25), (-35, 25), (-35, -25)].map(Pair::vec);
    let ship = s.node((-83.93052, -40.571026), (Hitbox::polyline(corners), Solid::Kinematic));
    s.pose(ship).rotate_z(-0.25);
    let body = (Hitbox::circle(6.193596), Solid::Dynamic, StepUp(4.0));
    let body = s.node((-53.037807, -36.020298), body);
    s.step().pose(ship).rotate_z(-0.0625);
    let end = s.shift(ship, (-11.079387, -4.038766)).go(body, (0.3, -3)).vec().extend(0.0);
    let ship = *s.pose(ship);
    let in_ship = ship.rotation.inverse() * (end - ship.translation);
    assert!(in_ship.x < 35.0 || !s.crushes.is_empty(), "it is at {in_ship} in the ship");
}
