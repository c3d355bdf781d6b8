//! Dynamic solids as floors, walls and platforms, and paths that meet them.

use crate::scene::*;

/// Moves the bodies by the same amount in each step, and returns where the first ends.
fn walk(s: &mut Scene, moves: &[(Entity, (i32, i32))], steps: usize) -> (f32, f32) {
    for _ in 0..steps {
        moves.iter().for_each(|&(body, by)| _ = s.shift(body, by));
        s.step();
    }
    s.at(moves[0].0)
}

#[test]
fn a_body_walks_over_crates_and_onto_a_ledge_with_one_start_for_each() {
    for gravity in [0, -2] {
        each(|s| {
            s.floor();
            let crates = [0, 16].map(|x| s.spawn((x, 8), (16, 16), Solid::Dynamic));
            s.wall((64, 8), (80, 16));
            let p = s.body((0, 26), (12, 20));
            s.step();
            let moves = [(p, (1, -3)), (crates[0], (0, gravity)), (crates[1], (0, gravity))];
            let before = s.totals.0;
            assert_eq!(walk(s, &moves, 40), (40.0, 26.0));
            assert_eq!(
                (crates.map(|it| s.at(it)), s.totals.0 - before),
                ([(0.0, 8.0), (16.0, 8.0)], 2)
            );
        });
    }
}

#[test]
fn a_body_slides_down_crates_that_a_wall_backs_through_others() {
    each(|s| {
        s.floor();
        s.wall((32, 32), (16, 64));
        (0..6).for_each(|i| _ = s.spawn((i / 3 * 16, 8 + i % 3 * 16), (16, 16), Solid::Dynamic));
        let p = s.body((-14, 42), (12, 20));
        assert_eq!(walk(s.step(), &[(p, (2, -1))], 30), (-14.0, 12.0));
    });
}

#[test]
fn a_body_lands_on_the_corner_of_a_stack_and_on_a_seam() {
    for (x, speed) in [(-12, 8), (-12, 300), (8, 7), (8, 9)] {
        each_swept(|s| {
            s.floor();
            let at = [(0, 8), (0, 24), (16, 8), (16, 24)];
            let crates = at.map(|at| s.spawn(at, (16, 16), Solid::Dynamic));
            let p = s.body((x, 43), (12, 20));
            s.step();
            crates.iter().for_each(|&it| _ = s.shift(it, (0, -1)));
            assert_eq!(s.go(p, (0, -speed)), (x as f32, 42.0));
            assert_eq!(crates.map(|it| s.at(it)), at.map(|at| at.vec().into()));
            assert_eq!(s.starts_of(p)[0].fraction, 1.0 / speed as f32);
        });
    }
}

#[test]
fn a_body_steps_up_onto_a_low_crate_that_is_backed_and_pushes_one_that_is_not() {
    for (is_backed, end) in [(true, (8.0, 11.0)), (false, (4.0, 8.0))] {
        each_swept(|s| {
            s.floor();
            s.spawn((16, 1.5), (16, 3), Solid::Dynamic);
            if is_backed {
                s.wall((32, 8), (16, 16));
            }
            let p = s.spawn((0, 8), (16, 16), (Solid::Dynamic, StepUp(4.0)));
            assert_eq!(walk(s.step(), &[(p, (2, -1))], 4), end);
        });
    }
}

#[test]
fn two_that_dash_at_each_other_meet_in_the_middle_at_any_speed() {
    for speed in [3, 7, 12, 30, 5000] {
        each_swept(|s| {
            let [a, b] = [-10, 10].map(|x| s.player((x, 0)));
            walk(s.step(), &[(a, (speed, 0)), (b, (-speed, 0))], 1);
            assert_eq!((s.at(a), s.at(b), s.counts()), ((-8.0, 0.0), (8.0, 0.0), (1, 0)));
        });
    }
}

#[test]
fn a_dash_gathers_a_long_row_of_crates_in_their_order() {
    each_swept(|s| {
        let crates =
            Vec::from_iter((1..=50).map(|i| s.spawn((20 * i, 0), (16, 16), Solid::Dynamic)));
        let p = s.player((0, 0));
        assert_eq!(s.step().go(p, (1004, 0)), (504.0, 0.0));
        for (&it, i) in crates.iter().zip(1..) {
            assert_eq!(s.at(it), (504.0 + 16.0 * i as f32, 0.0));
        }
    });
}

#[test]
fn a_dash_that_a_crate_holds_back_reports_nothing_beyond() {
    each_swept(|s| {
        s.floor();
        s.wall((98, 8), (4, 16));
        s.trigger((85, 8), (4, 4));
        let (load, p) = (s.spawn((16, 8), (16, 16), Solid::Dynamic), s.player((0, 8)));
        assert_eq!(s.step().go(p, (200, -1)), (44.0, 8.0));
        assert_eq!((s.at(load), s.counts()), ((60.0, 8.0), (0, 0)));
    });
}

#[test]
fn a_pair_with_no_room_on_its_axis_parts_along_another() {
    each(|s| {
        s.floor();
        s.wall((0, 28), (200, 16));
        let mut row = [(); 5].map(|()| s.player((0, 8))).map(|it| (it, 0.0));
        s.step();
        row.iter_mut().for_each(|(it, x)| *x = s.at(*it).0);
        row.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(row.map(|it| it.1), [-32.0, -16.0, 0.0, 16.0, 32.0]);
    });
}

#[test]
fn a_pushed_crate_climbs_with_its_own_step_up_and_takes_its_load() {
    each(|s| {
        s.floor();
        s.wall((58, 1.5), (60, 3));
        let cart = s.spawn((16, 8), (16, 16), (Solid::Dynamic, StepUp(4.0), MovingPlatform));
        let (load, p) = (s.body((16, 20), (8, 8)), s.player((0, 8)));
        let moves = [(p, (2, -1)), (cart, (0, -1)), (load, (0, -1))];
        assert_eq!(walk(s.step(), &moves, 10), (10.0, 8.0));
        assert_eq!((s.at(cart), s.at(load)), ((26.0, 11.0), (26.0, 23.0)));
    });
}

#[test]
fn a_pushed_stack_moves_whole_if_it_carries_however_tall_the_pusher() {
    for (carries, height, top) in [(true, 10, 26.0), (true, 40, 26.0), (false, 10, 16.0)] {
        each(|s| {
            s.floor();
            let stack = [8, 24, 40].map(|y| s.player((16, y)));
            if carries {
                stack.iter().for_each(|&it| _ = s.edit(it).insert(MovingPlatform));
            }
            let p = s.body((0, height / 2), (16, height));
            let moves =
                [(p, (2, -1)), (stack[0], (0, -1)), (stack[1], (0, -1)), (stack[2], (0, -1))];
            assert_eq!(walk(s.step(), &moves, 10).0, 10.0);
            assert_eq!(stack.map(|it| s.at(it)), [(26.0, 8.0), (top, 24.0), (top, 40.0)]);
        });
    }
}

#[test]
fn a_walker_carries_another_as_far_as_it_really_goes() {
    each(|s| {
        s.floor();
        s.wall((42, 4), (16, 8));
        s.spawn((26, 4), (16, 8), Solid::Dynamic);
        let (below, above) = (s.player((0, 8)), s.body((0, 20), (8, 8)));
        s.edit(below).insert(MovingPlatform);
        assert_eq!(walk(s.step(), &[(above, (0, -1)), (below, (3, -1))], 6), (10.0, 20.0));
        // A jump loses no height to its rider.
        assert_eq!(walk(s, &[(above, (0, -1)), (below, (-1, 4))], 3), (7.0, 32.0));
    });
}

#[test]
fn a_platform_that_is_level_with_a_floor_of_tiles_does_not_take_who_stands_on_those() {
    each(|s| {
        (0..4).for_each(|i| _ = s.wall((4 + 8 * i, -4), (8, 8)));
        let lift = s.spawn((-30, -2), (48, 4), (Solid::Kinematic, MovingPlatform));
        let p = s.body((10, 10), (12, 20));
        walk(s.step(), &[(p, (0, -1)), (lift, (1, 0))], 40);
        assert_eq!(walk(s, &[(p, (0, -1)), (lift, (-1, 0))], 40), (10.0, 10.0));
    });
}

#[test]
fn a_crate_is_pushed_out_from_under_one_that_is_backed_and_falls() {
    each(|s| {
        s.floor();
        s.wall((16, 26), (16, 12));
        let [p, low, high] = [(-16, 8), (0, 8), (0, 24)].map(|at| s.player(at));
        walk(s.step(), &[(p, (2, -1)), (low, (0, -1)), (high, (0, -1))], 10);
        assert_eq!((s.at(low), s.at(high)), ((10.0, 8.0), (0.0, 24.0)));
    });
}

#[test]
fn a_rider_that_a_wall_stops_is_not_thrown_back_when_its_carrier_is_slowed() {
    each(|s| {
        s.floor();
        s.wall((16, 26), (16, 12));
        let [cart, rider, _] = [(0, 8), (0, 24), (16, 8)].map(|at| s.player(at));
        s.edit(cart).insert(MovingPlatform);
        assert_eq!(walk(s.step(), &[(cart, (4, -1)), (rider, (0, -1))], 1), (2.0, 8.0));
        assert_eq!(s.at(rider), (0.0, 24.0));
    });
}

#[test]
fn the_load_of_a_pushed_cart_is_stopped_by_an_infinite_weight() {
    for (weight, push) in [(1.0, 60), (f32::INFINITY, 60), (f32::INFINITY, 6)] {
        each_swept(|s| {
            s.floor();
            let cart = s.spawn((92, 8), (200, 16), (Solid::Dynamic, MovingPlatform));
            let (p, rider, post) =
                (s.player((-16, 8)), s.player((0, 24)), s.body((12, 25), (4, 16)));
            s.edit(rider).insert(PushWeight(weight));
            s.edit(post).insert(PushWeight(f32::INFINITY));
            walk(s.step(), &[(p, (push, -1)), (cart, (0, -1)), (rider, (0, -1))], 1);
            assert_eq!((s.at(rider), s.at(post)), ((2.0, 24.0), (12.0, 25.0)));
        });
    }
}

#[test]
fn a_body_that_steps_up_onto_a_backed_crate_in_mid_move_goes_on_from_there() {
    each_swept(|s| {
        s.floor();
        s.wall((40, 8), (16, 16));
        s.spawn((24, 1.5), (16, 3), Solid::Dynamic);
        let p = s.spawn((0, 8), (16, 16), (Solid::Dynamic, StepUp(4.0)));
        assert_eq!(s.step().go(p, (12, 0)), (12.0, 11.0));
    });
}
