use glam::{Vec2, vec2};
use hitbox_core::mover::{Course, Move, Mover, Settings};

use crate::level::{End, Figure, List, circle, halves, rectangle, triangle};

const BODY: Vec2 = vec2(10.0, 16.0);

fn walker() -> Settings {
    Settings {
        min_floor_dot: Some(0.7),
        floor_snap: Some(4.0),
        step_up: Some(4.0),
        ..Settings::default()
    }
}

/// A level of rectangles between these corners, and the same as triangles.
fn both_ways(corners: &[[f32; 4]]) -> [List; 2] {
    let corners = corners.iter().map(|&[a, b, c, d]| (vec2(a, b), vec2(c, d)));
    let rectangles = corners.clone().map(|(min, max)| rectangle(min.midpoint(max), max - min));
    [List(rectangles.collect()), List(corners.flat_map(|(min, max)| halves(min, max)).collect())]
}

#[test]
fn a_body_slides_over_a_seam_and_stops_flush_at_a_wall() {
    for level in
        both_ways(&[[-20.0, -8.0, 0.0, 0.0], [0.0, -8.0, 40.0, 0.0], [20.0, 0.0, 40.0, 40.0]])
    {
        let end = level.walk(
            &mut rectangle(vec2(-10.0, 9.0), BODY),
            vec2(40.0, -10.0),
            &Settings::default(),
        );
        assert_eq!(end, End { at: vec2(15.0, 8.0), ground: Some(Vec2::Y), is_crushed: false });
    }
}

#[test]
fn a_buried_body_leaves_by_the_shortest_way_out_of_all_the_solids() {
    for level in both_ways(&[[-20.0, -20.0, 0.0, 0.0], [0.0, -20.0, 20.0, 0.0]]) {
        let end =
            level.walk(&mut rectangle(vec2(4.0, 2.0), BODY), Vec2::ZERO, &Settings::default());
        assert_eq!(end.at, vec2(4.0, 8.0));
    }
}

#[test]
fn a_body_in_a_gap_that_is_too_narrow_rests_on_the_floor_and_is_crushed() {
    for level in both_ways(&[[-100.0, -20.0, 100.0, 0.0], [-100.0, 12.0, 100.0, 32.0]]) {
        let end =
            level.walk(&mut rectangle(vec2(0.0, 6.0), BODY), Vec2::ZERO, &Settings::default());
        assert_eq!((end.at, end.is_crushed), (vec2(0.0, 8.0), true));
    }
}

#[test]
fn a_walker_steps_up_a_low_ledge_and_not_a_high_one() {
    for (height, expected) in [(4.0, vec2(8.0, 12.0)), (4.5, vec2(5.0, 8.0))] {
        for level in both_ways(&[[-20.0, -8.0, 40.0, 0.0], [10.0, 0.0, 40.0, height]]) {
            let end = level.walk(&mut rectangle(vec2(0.0, 8.0), BODY), vec2(8.0, -1.0), &walker());
            assert_eq!(end.at, expected);
        }
    }
}

#[test]
fn a_walker_keeps_its_pace_up_and_down_a_slope() {
    let level = List(vec![triangle([Vec2::ZERO, vec2(200.0, 0.0), vec2(200.0, 100.0)])]);
    let mut body = rectangle(vec2(45.0, 33.0), BODY);
    for (by, expected) in [(4.0, vec2(49.0, 35.0)), (-6.0, vec2(43.0, 32.0))] {
        let end = level.walk(&mut body, vec2(by, -0.5), &walker());
        assert!(end.at.distance(expected) < 1e-4, "{end:?}");
        assert!(
            end.ground.is_some_and(|it| it.distance(vec2(-1.0, 2.0).normalize()) < 1e-6),
            "{end:?}"
        );
    }
}

#[test]
fn a_body_that_slides_round_a_pillar_stays_on_it() {
    let (level, mut body): (_, Figure) =
        (List(vec![circle(Vec2::ZERO, 16.0)]), circle(vec2(-21.0, 1.0), 4.0));
    let ends = Vec::from_iter(
        (0..70).map(|_| level.walk(&mut body, vec2(1.4, 0.0), &Settings::default()).at),
    );
    assert!(ends[69].x > 0.0, "it gets round");
    for at in ends.iter().filter(|at| at.x < -1.4) {
        assert!((at.length() - 20.0).abs() < 1e-5, "{at} is off the pillar");
    }
}

#[test]
fn a_point_does_not_slip_between_solids_that_meet_at_a_corner() {
    for level in both_ways(&[[-32.0, -8.0, -16.0, 6.0], [-16.0, 6.0, -14.0, 12.0]]) {
        let mut body = rectangle(vec2(-18.0, 6.0), Vec2::ZERO);
        for (by, expected) in [(3.0, -16.0), (3.0, -16.0), (-3.0, -19.0)] {
            let end = level.walk(&mut body, vec2(by, -2.0), &Settings::default());
            assert!(end.at.distance(vec2(expected, 6.0)) < 1e-4, "{end:?}");
        }
    }
}

#[test]
fn a_body_that_steps_over_a_low_wall_comes_down_beyond_it() {
    let settings = Settings { step_up: Some(4.0), ..Settings::default() };
    for level in both_ways(&[[-20.0, -8.0, 40.0, 0.0], [6.0, 0.0, 8.0, 3.0]]) {
        let end = level.walk(&mut rectangle(vec2(0.0, 8.0), BODY), vec2(20.0, -1.0), &settings);
        assert_eq!(end, End { at: vec2(20.0, 8.0), ground: Some(Vec2::Y), is_crushed: false });
    }
}

#[test]
fn a_point_does_not_step_up_along_a_seam() {
    let walls = [[-20.0, -8.0, 10.0, 0.0], [10.0, -8.0, 40.0, 3.0], [0.0, 1.0, 10.0, 3.0]];
    for level in both_ways(&walls) {
        let mut body = rectangle(vec2(8.0, 0.0), Vec2::ZERO);
        assert_eq!(level.walk(&mut body, vec2(4.0, -1.0), &walker()).at, vec2(10.0, 0.0));
    }
}

#[test]
fn a_point_leaves_a_corner_however_slowly() {
    for level in both_ways(&[[-48.0, -8.0, -32.0, 2.0], [-32.0, -8.0, -16.0, 0.0]]) {
        let mut body = rectangle(vec2(-32.0, 0.0), Vec2::ZERO);
        assert_eq!(
            level.walk(&mut body, vec2(0.015625, -2.0), &walker()).at,
            vec2(-31.984375, 0.0)
        );
    }
}

/// So far out, x is rounded thousands of times as coarsely as y.
#[test]
fn a_push_under_a_slanted_roof_far_along_x_stays_out_of_the_floor() {
    let far = 100_000.0;
    let at = |it: Figure, x| Figure { placed: it.placed.at(vec2(x, 8.0).extend(0.0)), ..it };
    for (rise, ulps) in
        (0..20).flat_map(|it| (0..8).map(move |ulps| (29.95 + it as f32 / 200.0, ulps)))
    {
        let roof = triangle([vec2(-10.0, -1.0), vec2(32.0, rise - 1.0), vec2(-10.0, 40.0)]);
        let level = List(vec![rectangle(vec2(far, -8.0), vec2(200.0, 16.0)), at(roof, far)]);
        let shard = triangle([vec2(4.0, 9.0), vec2(-10.0, -1.0), vec2(6.0, -8.0)]);
        let shard = at(shard, far + 0.03 + ulps as f32 / 128.0);
        let (start, settings) = (shard.placed.position, &Settings::NONE);
        let goal = start.with_x(start.x - 3.6);
        let push =
            Course { kind: Move::Push, start, goal, settings, is_grounded: true, rises: false };
        let end = Mover::default().move_body(&push, &mut level.obstacles(&shard), &mut ()).end;
        assert!(end.y > 7.999, "{end}");
    }
}
