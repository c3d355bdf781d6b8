//! `PushWeight`.

use crate::{logs::one_warning, scene::*};

const ENDLESS: f32 = f32::INFINITY;

fn row<const N: usize>(s: &mut Scene, bodies: [(i32, f32); N]) -> [Entity; N] {
    let all = bodies.map(|(x, weight)| {
        let body = s.player((x, 0));
        s.edit(body).insert(PushWeight(weight));
        body
    });
    s.step();
    all
}

#[test]
fn a_push_is_shared_in_inverse_proportion_to_weight() {
    let cases = [
        ([3.0, 1.0], 6.0),
        ([1.0, 3.0], 2.0),
        ([7.0; 2], 4.0),
        ([ENDLESS, 1e30], 8.0),
        ([1e30, ENDLESS], 0.0),
    ];
    for ([own, others], moved) in cases {
        each(|s| {
            let [p, load] = row(s, [(0, own), (16, others)]);
            assert_eq!((s.go(p, (8, 0)), s.at(load)), ((moved, 0.0), (16.0 + moved, 0.0)));
        });
    }
}

#[test]
fn a_row_is_as_hard_to_push_as_the_heaviest_that_the_push_gets_to() {
    for (x, ends) in [(32, [2.0, 18.0, 34.0]), (34, [3.5, 19.5, 35.5]), (39, [6.0, 22.0, 39.0])] {
        each(|s| {
            let all = row(s, [(0, 3.0), (16, 1.0), (x, 9.0)]);
            s.go(all[0], (8, 0));
            assert_eq!(all.map(|it| s.at(it).0), ends);
        });
    }
}

#[test]
fn infinite_weights_stop_each_other_even_through_a_crate() {
    each(|s| {
        let all @ [a, _, b] = row(s, [(0, ENDLESS), (17, 1.0), (35, ENDLESS)]);
        s.go(a, (8, 0));
        assert_eq!(all.map(|it| s.at(it).0), [3.0, 19.0, 35.0]);
        s.shift(a, (5, 0)).go(b, (-1, 0));
        assert_eq!(all.map(|it| s.at(it).0), [3.0, 19.0, 35.0]);
        s.shift(a, (5, 0)).go(b, (2, 0));
        assert_eq!(all.map(|it| s.at(it).0), [5.0, 21.0, 37.0]);
    });
}

#[test]
fn infinite_weights_that_are_spawned_in_each_other_stay_and_can_walk_out() {
    each(|s| {
        let [a, b] = row(s, [(0, ENDLESS), (4, ENDLESS)]);
        assert_eq!((s.at(a), s.at(b)), ((0.0, 0.0), (4.0, 0.0)));
        (0..4).for_each(|_| _ = s.go(a, (-4, 0)));
        assert_eq!((s.go(a, (9, 0)), s.at(b)), ((-12.0, 0.0), (4.0, 0.0)));
    });
}

#[test]
fn a_crowd_does_not_move_an_infinite_weight_and_a_wall_does() {
    some(|s| {
        let [p] = row(s, [(0, ENDLESS)]);
        let crowd =
            Vec::from_iter((0..40).map(|i| s.body((20 + i % 8 * 11, i / 8 * 11 - 20), (10, 10))));
        for _ in 0..100 {
            for &enemy in &crowd {
                let by = -2.0 * s.at(enemy).vec().normalize();
                s.shift(enemy, by);
            }
            assert_eq!(s.step().at(p), (0.0, 0.0));
        }
        assert!(s.touching(p).len() > 1);
        crowd.into_iter().for_each(|enemy| s.edit(enemy).despawn());
        s.wall((14, 0), (16, 16));
        assert_eq!(s.step().at(p), (-2.0, 0.0));
    });
}

#[test]
fn a_weight_that_is_not_above_zero_counts_as_one_with_one_warning() {
    for weight in [0.0, -2.0, f32::NAN, f32::NEG_INFINITY] {
        let mut s = Scene::default();
        let [p, load] = row(&mut s, [(0, 1.0), (16, 3.0)]);
        s.edit(load).insert(Name::new("Crate")).get_mut::<PushWeight>().unwrap().0 = weight;
        let warning = one_warning(|| (0..3).for_each(|_| _ = s.go(p, (2, 0))));
        assert!(warning.contains(&format!("{load} (Crate) has a `PushWeight`")), "{warning}");
        assert_eq!(s.at(p), (3.0, 0.0));
    }
}
