//! A scene that is turned together with up plays the same.

use fastrand::Rng;
use glam::{Mat2, Vec2, vec2};
use hitbox_core::{mover::Settings, up::Up};

use crate::level::{List, circle, halves, rectangle, triangle};

/// The way of a walker over random steps and ramps, turned back again.
fn way(seed: u64, turn: Mat2, is_round: bool) -> Vec<Vec2> {
    let (mut rng, mut solids) = (Rng::with_seed(seed), Vec::new());
    for left in (-8..8).map(|index| 24.0 * index as f32) {
        let [first, second] = [(); 2].map(|()| rng.i32(0..4) as f32 * 2.0);
        let corners = [
            vec2(left, -20.0),
            vec2(left + 24.0, -20.0),
            vec2(left + 24.0, second),
            vec2(left, first),
        ];
        let [a, b, c, d] = corners.map(|corner| turn * corner);
        solids.extend([triangle([a, b, c]), triangle([a, c, d])]);
    }
    let up = Up::new((turn * Vec2::Y).extend(0.0));
    let settings = Settings {
        up,
        min_floor_dot: Some(0.7),
        floor_snap: Some(3.0),
        step_up: Some(3.0),
        ..Settings::default()
    };
    let start = turn * vec2(0.3, 20.0);
    let mut body = if is_round {
        circle(start, 6.0)
    } else {
        rectangle(start, (turn * vec2(10.0, 16.0)).abs())
    };
    let level = List(solids);
    let moves = (0..8).flat_map(|_| [vec2(rng.i32(-30..30) as f32 / 7.0, -2.5); 5]);
    moves.map(|by| turn.inverse() * level.walk(&mut body, turn * by, &settings).at).collect()
}

fn assert_same_ways(turn: Mat2, is_round: bool) {
    for seed in 0..200 {
        let [upright, turned] = [Mat2::IDENTITY, turn].map(|turn| way(seed, turn, is_round));
        let parting =
            upright.iter().zip(&turned).enumerate().find(|(_, (a, b))| a.distance(**b) > 0.02);
        assert_eq!(parting, None, "seed {seed}, turned by {turn}");
    }
}

#[test]
fn quarter_turns_change_nothing() {
    for x_axis in [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        for is_round in [false, true] {
            assert_same_ways(Mat2::from_cols(x_axis, x_axis.perp()), is_round);
        }
    }
}

#[test]
fn a_body_lands_on_a_ceiling_when_up_is_down() {
    let level = List(halves(vec2(-50.0, 20.0), vec2(50.0, 30.0)).into());
    let settings = Settings { up: Up::new(-glam::Vec3::Y), ..Settings::default() };
    let end = level.walk(&mut rectangle(Vec2::ZERO, Vec2::splat(8.0)), vec2(3.0, 30.0), &settings);
    assert_eq!((end.at, end.ground), (vec2(3.0, 16.0), Some(Vec2::NEG_Y)));
}
