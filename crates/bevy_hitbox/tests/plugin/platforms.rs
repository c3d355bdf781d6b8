use crate::scene::{Side::*, *};

fn platform(s: &mut Scene, at: impl Pair) -> Entity {
    s.spawn(at, (32, 8), (Solid::Kinematic, MovingPlatform))
}

fn one_way(s: &mut Scene, at: impl Pair, size: impl Pair, side: Side) -> Entity {
    s.spawn(at, size, (Solid::Static, OneWay(s.side(side))))
}

#[test]
fn the_tip_of_a_one_way_holds() {
    each(|s| {
        one_way(s, (0, 0), (32, 4), Above);
        let p = s.player((23.5, 12));
        assert_eq!((s.step().go(p, (0, -6)), s.touching(p)), ((23.5, 10.0), vec![Below]));
    });
}

#[test]
fn a_jump_that_does_not_clear_a_one_way_is_not_lifted() {
    each(|s| {
        one_way(s, (0, 20), (64, 4), Above);
        s.wall((40, 20), (16, 100));
        let p = s.player((24, 8));
        s.step();
        for (rise, y) in [(6, 14.0), (6, 20.0), (6, 26.0), (-1, 25.0)] {
            assert_eq!((s.go(p, (2, rise)), s.touching(p)), ((24.0, y), vec![Right]));
        }
        s.go(p, (0, 7));
        assert_eq!((s.go(p, (0, -4)), s.touching(p)), ((24.0, 30.0), vec![Below, Right]));
    });
}

#[test]
fn a_one_way_gate_lets_out_what_is_in_it_and_blocks_its_own_side() {
    each(|s| {
        one_way(s, (0, 0), (32, 32), Right);
        let p = s.body((4, 0), (8, 8));
        assert_eq!(s.step().go(p, (-1, 0)), (3.0, 0.0));
        assert_eq!((s.go(p, (20, 0)), s.go(p, (-6, 0))), ((23.0, 0.0), (20.0, 0.0)));
    });
}

#[test]
fn drop_through_for_one_step_is_enough_and_floors_still_hold() {
    each(|s| {
        s.floor();
        one_way(s, (0, 20), (64, 4), Above);
        let p = s.player((0, 30));
        s.step().edit(p).insert(DropThrough);
        assert_eq!((s.go(p, (0, -1)), s.touching(p)), ((0.0, 29.0), vec![]));
        s.edit(p).remove::<DropThrough>();
        (0..10).for_each(|_| _ = s.go(p, (0, -3)));
        assert_eq!(s.at(p), (0.0, 8.0));
    });
}

#[test]
fn a_rising_one_way_picks_a_body_up() {
    each(|s| {
        let (lift, p) =
            (s.spawn((0, 0), (32, 2), (Solid::Kinematic, OneWay::default())), s.player((0, 12)));
        s.step().go(lift, (0, 50));
        assert_eq!(s.at(p), (0.0, 59.0));
    });
}

#[test]
fn a_teleported_platform_leaves_its_rider_behind() {
    each(|s| {
        let (lift, p) = (platform(s, (100, 0)), s.player((100, 12)));
        s.step().shift(lift, (-100, 0)).edit(lift).insert(Teleport);
        assert_eq!((s.go(p, (0, -1)), s.touching(p)), ((100.0, 11.0), vec![]));
    });
}

#[test]
fn a_lift_keeps_its_rider_down_and_up_in_one_contact() {
    each(|s| {
        let (lift, p) = (platform(s, (0, 0)), s.player((0, 12)));
        s.step();
        for (speed, end) in [(-3, -18.0), (3, 12.0)] {
            for _ in 0..10 {
                s.shift(lift, (0, speed)).go(p, (0, -0.5));
                assert_eq!(s.touching(p), [Below]);
            }
            assert_eq!(s.at(p), (0.0, end));
        }
        assert_eq!(s.totals, (1, 0));
    });
}

#[test]
fn a_platform_carries_riders_of_riders_sideways() {
    each(|s| {
        let (lift, riders) = (platform(s, (0, 0)), [12, 28].map(|y| s.player((0, y))));
        s.step();
        for (by, x) in [(1, 1.0), (3, 4.0), (-2, 2.0), (6, 8.0), (500, 508.0)] {
            s.go(lift, (by, 0));
            assert_eq!(riders.map(|p| s.at(p)), [(x, 12.0), (x, 28.0)]);
        }
    });
}

#[test]
fn a_stack_rides_an_awkward_path_without_losing_contact() {
    for gravity in [0.0, -0.37] {
        some(|s| {
            let (lift, riders) =
                (platform(s, (0, 0)), [4.35, 5.05, 5.75].map(|y| s.body((0, y), (0.7, 0.7))));
            s.step();
            for i in 0..200 {
                riders.iter().for_each(|&p| _ = s.shift(p, (0, gravity)));
                s.go(lift, Vec2::from_angle(i as f32 / 9.0) * 3.3);
            }
            assert_eq!(s.totals, (3, 0));
            assert!(riders.iter().all(|&p| (s.at(p).0 - s.at(lift).0).abs() < 1e-3));
        });
    }
}

#[test]
fn a_wall_stops_a_rider_and_what_stands_on_it() {
    each(|s| {
        s.wall((11, 12), (2, 8));
        let (lift, riders) = (platform(s, (0, 0)), [12, 28].map(|y| s.player((0, y))));
        s.step().go(lift, (20, 0));
        assert_eq!(riders.map(|p| s.at(p)), [(2.0, 12.0), (2.0, 28.0)]);
    });
}

#[test]
fn a_rider_can_jump_off_and_is_left_on_a_floor_that_its_lift_sinks_past() {
    each(|s| {
        s.wall((26, -10), (20, 20));
        let (lift, jumper, stayer) = (platform(s, (0, 0)), s.player((-10, 12)), s.player((12, 12)));
        s.step().shift(lift, (0, -6)).go(jumper, (0, 5));
        assert_eq!(
            (s.at(jumper), s.touching(jumper), s.at(stayer)),
            ((-10.0, 11.0), vec![], (12.0, 8.0))
        );
    });
}

#[test]
fn without_the_marker_nothing_is_carried() {
    each(|s| {
        let (slab, p) = (s.spawn((0, 0), (32, 8), Solid::Kinematic), s.player((0, 12)));
        s.step().shift(slab, (5, 0));
        assert_eq!(s.go(p, (0, -1)), (0.0, 12.0));
    });
}

#[test]
fn a_kinematic_solid_pushes_all_that_is_in_its_path_and_nothing_else() {
    each(|s| {
        let blade = s.spawn((0, 0), (2, 40), Solid::Kinematic);
        let [first, second, aside] = [(20, 0), (50, 0), (30, 28)].map(|at| s.player(at));
        s.step().go(blade, (100, 0));
        assert_eq!(
            [first, second, aside].map(|p| s.at(p)),
            [(109.0, 0.0), (125.0, 0.0), (30.0, 28.0)]
        );
    });
}

#[test]
fn running_ahead_of_a_pusher_gains_no_speed() {
    each(|s| {
        let (wall, p) = (s.spawn((-10, 0), (4, 40), Solid::Kinematic), s.player((0, 0)));
        assert_eq!(s.step().shift(wall, (5, 0)).go(p, (6, 0)), (6.0, 0.0));
    });
}

#[test]
fn a_press_crushes_without_squirting_and_lets_go() {
    for x in [0.0, 22.0] {
        each(|s| {
            let (floor, p, press) =
                (s.floor(), s.player((x, 8)), s.spawn((0, 22), (32, 8), Solid::Kinematic));
            s.step();
            for (by, depth) in [(-5, 3.0), (0, 3.0), (-9, 12.0), (4, 8.0)] {
                s.go(press, (0, by));
                let [crush] = s.crushes[..] else { panic!("{:?}", s.crushes) };
                assert_eq!(
                    (crush.entity, crush.by, crush.against, crush.normal, crush.depth),
                    (p, press, floor, Vec3::NEG_Y, depth)
                );
                assert_eq!((s.at(p), s.touching(p)), ((x, 8.0), vec![Above, Below]));
            }
            s.go(press, (0, 8));
            assert_eq!((s.at(p), s.crushes.len()), ((x, 8.0), 0));
        });
    }
}

#[test]
fn a_lift_crushes_its_rider_against_a_ceiling_and_an_observer_hears() {
    each(|s| {
        let (ceiling, lift, p) =
            (s.wall((0, 23), (100, 2)), platform(s, (0, 0)), s.player((0, 12)));
        s.edit(p).observe(|crush: On<CrushEvent>, mut commands: Commands| {
            _ = commands.entity(crush.entity).insert(Name::new("Flat"))
        });
        s.step().go(lift, (0, 5));
        assert_eq!(
            (s.at(p), s.crushes[0].by, s.crushes[0].against, s.crushes[0].depth),
            ((0.0, 14.0), lift, ceiling, 3.0)
        );
        assert!(s.edit(p).contains::<Name>());
    });
}

#[test]
fn growing_in_a_low_tunnel_is_a_crush_and_not_a_way_through_the_ceiling() {
    each(|s| {
        let (floor, ceiling, p) = (s.floor(), s.wall((0, 13), (200, 2)), s.body((0, 5), (16, 10)));
        s.step().edit(p).get_mut::<Hitbox>().unwrap().set_size(vec3(16.0, 16.0, 1e4));
        for _ in 0..3 {
            assert_eq!(s.go(p, (0, -1)), (0.0, 8.0));
            assert_eq!(
                (s.crushes[0].by, s.crushes[0].against, s.crushes[0].depth),
                (ceiling, floor, 4.0)
            );
        }
    });
}

#[test]
fn a_body_pressed_into_a_one_way_is_crushed_in_each_step_and_comes_out_when_freed() {
    each(|s| {
        let (floor, p) = (s.floor(), s.body((0, 5), (40, 10)));
        s.spawn((0, 13), (200, 2), (Solid::Static, OneWay(Below)));
        s.step().go(floor, (0, 3));
        for _ in 0..3 {
            assert_eq!((s.step().crushes.len(), s.at(p)), (1, (0.0, 8.0)));
        }
        s.edit(floor).despawn();
        assert_eq!((s.step().crushes.len(), s.at(p)), (0, (0.0, 7.0)));
    });
}

#[test]
fn riders_that_overlap_for_lack_of_room_are_both_carried() {
    each(|s| {
        s.wall((0, 15), (200, 2));
        let lift = platform(s, (0, 0));
        let (tall, short) = (s.body((0, 9), (16, 10)), s.body((0, 6), (20, 4)));
        // There is room sideways for any that another can move.
        for rider in [tall, short] {
            s.edit(rider).insert(PushWeight(f32::INFINITY));
        }
        s.step().step().go(lift, (3, 0));
        assert_eq!((s.at(tall), s.at(short)), ((3.0, 9.0), (3.0, 6.0)));
    });
}
