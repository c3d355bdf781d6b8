use bevy::math::dvec3;

use super::*;
use crate::bots::{geometry::Triangle, script::Input};

/// Judges a bot whose feet visit these points, on a floor at y = 0 with a wall at x = 5.
fn judge(run: f64, feet: impl IntoIterator<Item = (f64, f64)>) -> Vec<Kind> {
    let floor = [dvec3(-50.0, 0.0, -50.0), dvec3(0.0, 0.0, 50.0), dvec3(50.0, 0.0, -50.0)];
    let wall = [dvec3(5.0, 0.0, -10.0), dvec3(5.0, 0.0, 10.0), dvec3(5.0, 10.0, 0.0)];
    let level = Surface([floor, wall].into_iter().filter_map(Triangle::new).collect());
    let centres = Vec::from_iter(feet.into_iter().map(|(x, y)| dvec3(x, y + HALF_SIZE.y, 0.0)));
    let (input, asked) = (Input::default(), dvec3(run, -0.005, 0.0));
    let path = centres.windows(2).map(|pair| Move { input, from: pair[0], asked, to: pair[1] });
    faults(&level, &Vec::from_iter(path)).into_iter().map(|(kind, _)| kind).collect()
}

#[test]
fn walking_up_to_a_wall_with_padding_is_no_fault() {
    assert_eq!(judge(0.1, (0..90).map(|step| ((f64::from(step) * 0.1).min(4.68), 0.02))), []);
}

#[test]
fn crossing_a_wall_is_a_fault() {
    assert_eq!(judge(0.8, [(4.6, 0.0), (5.4, 0.0)]), [Kind::Through]);
}

#[test]
fn staying_in_a_wall_is_one_fault() {
    assert_eq!(judge(0.1, [(4.72, 0.0); 90]), [Kind::Inside]);
}

#[test]
fn a_stair_is_no_leap_but_twice_its_height_is() {
    assert_eq!(judge(0.1, [(0.0, 0.0), (0.1, 0.35)]), []);
    assert_eq!(judge(0.1, [(0.0, 0.0), (0.1, 0.7)]), [Kind::Leapt]);
    assert_eq!(judge(0.1, [(0.0, 0.0), (0.3, 0.0)]), [Kind::Leapt]);
}

#[test]
fn going_back_and_forth_is_a_shake_or_a_tremble_by_its_size() {
    let at_the_wall = |size: f64| (0..40).map(move |step| (4.7 - size * f64::from(step % 2), 0.0));
    assert_eq!(judge(0.1, at_the_wall(0.03)), [Kind::Shook]);
    assert_eq!(judge(0.1, at_the_wall(0.003)), [Kind::Trembled]);
    assert_eq!(judge(0.1, at_the_wall(0.0003)), []);
}

#[test]
fn stopping_on_open_floor_is_a_stall() {
    assert_eq!(judge(0.1, [(0.0, 0.01), (0.0, 0.01)]), [Kind::Stalled]);
}
