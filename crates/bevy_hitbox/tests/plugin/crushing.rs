//! How a crush ends.

use fastrand::Rng;

use crate::scene::*;

#[test]
fn a_body_that_slips_off_its_backing_is_eased_out_ahead_of_its_pusher() {
    each(|s| {
        s.wall((-50, -8), (100, 16));
        let (press, p) = (s.spawn((0, 36), (200, 40), Solid::Kinematic), s.player((-10, 8)));
        s.step();
        (0..10).for_each(|_| _ = s.go(press, (0, -2)));
        assert_eq!((s.go(p, (16, 0)), s.crushes[0].depth), ((6.0, 8.0), 20.0));

        assert_eq!(s.go(p, (3, 0)), (9.0, 0.0));
        assert_eq!((s.crushes[0].depth, s.crushes[0].against), (12.0, press));
        assert_eq!([(); 3].map(|()| s.step().at(p).1), [-8.0, -12.0, -12.0]);
        assert!(s.crushes.is_empty());
    });
}

#[test]
fn no_crushed_body_leaps_or_goes_through_its_pusher() {
    let mut slips = 0;
    for seed in 0..seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let mut s = Scene::new(Variant { swept: seed % 2 == 0, ..default() });
        // The press comes from the left, and what backs the body has gaps.
        for y in -3..=3 {
            s.wall((20 + rng.i32(0..3) * 4, y * 50), (16, rng.i32(10..50)));
        }
        let size = vec2(rng.i32(4..30) as f32, rng.i32(10..120) as f32);
        let press = s.spawn((-8.0 - size.x / 2.0, rng.i32(-10..10)), size, Solid::Kinematic);
        let body = s.body((0, 0), (12, 20));
        let (speed, run) =
            (rng.i32(1..4) as f32, vec2(rng.i32(-1..2) as f32, rng.i32(-3..4) as f32));
        s.step();
        for step in 0..30 {
            let (from, was_crushed) = (s.at(body).vec(), !s.crushes.is_empty());
            let to = s.shift(press, (speed, 0)).go(body, run).vec();
            if was_crushed {
                let most = run.length() + speed + 6.0;
                assert!(from.distance(to) <= most, "seed {seed}, step {step}: {from} to {to}");
                assert!(
                    to.x >= from.x + run.x.min(0.0),
                    "seed {seed}, step {step}: {from} to {to}"
                );
                slips += usize::from(to.x > from.x);
            }
        }
    }
    assert!(slips > 50, "{slips}");
}
