use fastrand::Rng;

use crate::scene::*;

#[test]
fn a_crate_backed_by_a_wall_stops_the_pusher() {
    each(|s| {
        s.wall((40, 8), (16, 16));
        let (wooden, p) = (s.player((24, 8)), s.player((6, 8)));
        assert_eq!((s.step().go(p, (6, 0)), s.at(wooden)), ((8.0, 8.0), (24.0, 8.0)));
        assert_eq!(s.touching(wooden).len(), 2);
    });
}

#[test]
fn a_stack_under_gravity_stands_still() {
    some(|s| {
        s.floor();
        let stack = [8.0, 24.0, 40.0].map(|y| (s.player((0, y)), y));
        s.step();
        for _ in 0..600 {
            stack.iter().for_each(|&(p, _)| _ = s.shift(p, (0, -2)));
            s.step();
            stack.iter().for_each(|&(p, y)| assert_eq!(s.at(p), (0.0, y)));
        }
        assert_eq!(s.totals, (3, 0));
    });
}

#[test]
fn a_tall_stack_of_narrow_boxes_in_awkward_sizes_keeps_its_bits() {
    each(|s| {
        s.floor();
        let stack: Vec<_> =
            (0..200).map(|i| s.body((0, 0.35 + 0.7 * i as f32), (0.1, 0.7))).collect();
        let fall = |s: &mut Scene| {
            stack.iter().for_each(|&p| _ = s.shift(p, (0, -0.3)));
            s.step();
            Vec::from_iter(stack.iter().map(|&p| s.at(p)))
        };
        let settled = fall(s.step());
        assert!(settled.iter().all(|at| at.0 == 0.0) && (settled[199].1 - 139.65).abs() < 1e-2);
        (0..5).for_each(|_| assert_eq!(fall(s), settled));
        assert_eq!(s.totals.0 - s.totals.1, 200);
    });
}

#[test]
fn an_equal_pair_shares_the_push() {
    each(|s| {
        let (a, b) = (s.player((0, 0)), s.player((12, 0)));
        assert_eq!((s.step().at(a), s.at(b)), ((-2.0, 0.0), (14.0, 0.0)));
    });
}

#[test]
fn two_that_coincide_go_opposite_ways() {
    each(|s| {
        let (a, b) = (s.player((0, 0)), s.player((0, 0)));
        let (a, b) = (s.step().at(a), s.at(b));
        assert_eq!((a.0, b.0, a.1.abs(), a.1 + b.1), (0.0, 0.0, 8.0, 0.0));
    });
}

#[test]
fn a_long_row_with_gaps_closes_up_against_a_wall_in_one_step() {
    each(|s| {
        s.wall((0, 0), (16, 16));
        let row: Vec<_> =
            (1..=256).map(|i| s.player(((16.0 + 1.0 / 128.0) * i as f32, 0))).collect();
        s.step().go(row[255], (-6, 0));
        row.iter().zip(1..).for_each(|(&p, i)| assert_eq!(s.at(p), (16.0 * i as f32, 0.0)));
    });
}

#[test]
fn a_free_row_moves_as_one_and_leaves_what_it_does_not_reach() {
    each(|s| {
        let row = [0, 16, 32, 52].map(|x| s.player((x, 0)));
        s.step().go(row[0], (6, 0));
        assert_eq!(row.map(|p| s.at(p).0), [3.0, 19.0, 35.0, 52.0]);
    });
}

#[test]
fn a_push_does_not_carry_a_crate_through_a_thin_wall() {
    each(|s| {
        s.wall((11, 0), (0, 100));
        let (small, p) = (s.body((9, 0), (2, 40)), s.player((0, 0)));
        assert_eq!((s.step().go(p, (7, 0)), s.at(small)), ((1.0, 0.0), (10.0, 0.0)));
    });
}

/// Bodies of many sizes that all press towards one corner of a room.
fn press_into_a_corner(variant: Variant) -> Vec<((f32, f32), Vec<Side>)> {
    let (mut s, mut rng) = (Scene::new(variant), Rng::with_seed(3));
    let walls = [s.wall((0, -8), (2000, 16)), s.wall((-8, 0), (16, 2000))];
    let crowd: Vec<_> = (0..60)
        .map(|i| {
            s.body(
                (20 + i % 8 * 20, 20 + i / 8 * 20),
                (6.0 + rng.f32() * 10.0, 6.0 + rng.f32() * 10.0),
            )
        })
        .collect();
    for _ in 0..60 {
        s.step();
        let boxes: Vec<_> =
            crowd.iter().chain(&walls).map(|&p| s.bounds(p).grown(Vec3::splat(-1e-4))).collect();
        for (i, a) in boxes[..crowd.len()].iter().enumerate() {
            assert!(boxes[i + 1..].iter().all(|b| !a.overlaps(b)));
        }
        crowd.iter().for_each(|&p| _ = s.shift(p, (-rng.f32() * 3.0, -rng.f32() * 3.0)));
    }
    crowd.iter().map(|&p| (s.at(p), s.touching(p))).collect()
}

#[test]
fn a_crowd_with_room_to_give_is_parted_each_step_whatever_the_spawn_order() {
    for swept in [false, true] {
        let [a, b] = [false, true]
            .map(|reversed| press_into_a_corner(Variant { reversed, swept, ..default() }));
        assert_eq!(a, b);
    }
}

#[test]
fn a_heap_of_hundreds_is_parted_in_one_step_in_the_open_and_in_a_corridor() {
    for (spread, has_walls) in [(0.0, false), (3.0, false), (24.0, false), (0.0, true), (2.0, true)]
    {
        let (mut s, mut rng) = (Scene::default(), Rng::with_seed(1));
        let walls = [-20, 20].into_iter().filter(|_| has_walls);
        let mut all = Vec::from_iter(walls.map(|y| s.wall((0, y), (20_000, 16))));
        all.extend((0..400).map(|_| s.player(vec2(rng.f32(), rng.f32()) * spread)));
        s.step();
        let boxes = Vec::from_iter(all.iter().map(|&it| s.bounds(it)));
        for (i, a) in boxes.iter().enumerate() {
            assert!(boxes[i + 1..].iter().all(|b| !a.overlaps(b)), "{spread} {has_walls}: {a:?}");
        }
    }
}

#[test]
fn a_heap_that_no_single_row_has_room_for_is_laid_out_in_layers() {
    for (count, width, height) in [(30, 200, 200), (100, 720, 720), (300, 720, 720), (60, 500, 60)]
    {
        let mut s = Scene::default();
        for sign in [-1, 1] {
            s.wall((sign * (width / 2 + 8), 0), (16, height + 32));
            s.wall((0, sign * (height / 2 + 8)), (width + 32, 16));
        }
        let all = Vec::from_iter((0..count).map(|_| s.player((0, 0))));
        s.step();
        let boxes = Vec::from_iter(all.iter().map(|&it| s.bounds(it)));
        for (i, a) in boxes.iter().enumerate() {
            assert!(boxes[i + 1..].iter().all(|b| !a.overlaps(b)), "{count}: {a:?}");
        }
    }
}

#[test]
fn a_large_horde_that_presses_hard_has_no_overlap_after_any_step() {
    let (mut s, mut rng) = (Scene::default(), Rng::with_seed(1));
    let horde =
        Vec::from_iter((0..400).map(|i| s.body((i % 20 * 12 - 114, i / 20 * 12 - 114), (10, 10))));
    for step in 0..40 {
        for &body in &horde {
            let by = -s.at(body).vec().clamp_length_max(4.0 * rng.f32());
            s.shift(body, by);
        }
        s.step();
        let boxes = Vec::from_iter(horde.iter().map(|&it| s.bounds(it).grown(Vec3::splat(-1e-4))));
        for (i, a) in boxes.iter().enumerate() {
            assert!(boxes[i + 1..].iter().all(|b| !a.overlaps(b)), "step {step}: {a:?}");
        }
    }
}
