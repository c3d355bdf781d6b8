//! A shortcut ends where the whole mover does.

use arrayvec::ArrayVec;
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};
use hitbox_core::{
    mover::{Course, Edge, Move, Mover, Settings, Single, ground},
    shape::{Outline, Placed},
};

use crate::level::{Figure, List, circle, rectangle};

fn any_help(rng: &mut Rng) -> Settings {
    Settings {
        min_floor_dot: rng.bool().then_some(0.7),
        floor_snap: rng.bool().then_some(3.0),
        step_up: rng.bool().then_some(3.0),
        corner_nudge: (rng.u8(..4) == 0).then_some(2.0),
        corner_forgiveness: (rng.u8(..4) == 0).then_some(2.0),
        ..Settings::default()
    }
}

fn course<'a>(level: &List, body: &Figure, by: Vec2, settings: &'a Settings) -> Course<'a> {
    let start = body.placed.position;
    let is_grounded = ground::find(start, settings, &level.obstacles(body)).is_some();
    let goal = start + by.extend(0.0);
    Course { kind: Move::Walk, start, goal, settings, is_grounded, rises: by.y > 0.0 }
}

fn single(body: &Figure) -> Single<'_> {
    Single { part: 0, placed: body.placed, outline: body.outline.as_ref() }
}

#[test]
fn a_box_among_boxes_ends_on_the_same_bits() {
    let mut taken = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let cells = (-6..6).flat_map(|x| (-3..3).map(move |y| vec2(x as f32, y as f32)));
        let tiles = cells.filter(|it| it.y == -3.0 || *it != Vec2::ZERO && rng.u8(..5) == 0);
        let level = List(tiles.map(|it| rectangle(it * 8.3, Vec2::splat(8.3))).collect());
        let (solids, settings) = (Vec::from_iter(level.all(0)), any_help(&mut rng));
        let mut body = rectangle(Vec2::ZERO, vec2(5.1, 7.7));
        for step in 0..50 {
            let by = vec2(rng.f32() - 0.5, rng.f32() - 0.7) * [1e-6, 1.0, 12.0][rng.usize(..3)];
            let course = course(&level, &body, by, &settings);
            let short =
                Mover::default().slide_among_boxes(&course, &single(&body), &solids, &mut ());
            let end = level.walk(&mut body, by, &settings).at;
            assert!(short.is_none_or(|it| it.end.truncate() == end), "seed {seed}, step {step}");
            taken += usize::from(short.is_some());
        }
    }
    assert!(taken > 8000, "{taken}");
}

#[test]
fn a_stroll_ends_within_rounding_of_a_walk() {
    let mut taken = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (bumps, pitch) = ([0.3, 2.0, 9.0][rng.usize(..3)], 3.0 + 9.0 * rng.f32());
        let height = |x: f32| 30.0 * (x / 70.0).sin() + bumps * rng.f32();
        let xs = (-20..20).map(|it| it as f32 * pitch);
        let points = Vec::from_iter(xs.clone().zip(xs.map(height)).map(Vec2::from));
        let segment = |&ends: &[Vec2; 2]| Figure {
            placed: Placed::new(Vec3::ZERO, hitbox_core::bounds::around(&ends), true),
            outline: Some(Outline::Segment(ends)),
        };
        let level = List(points.array_windows().map(segment).collect());
        let settings = Settings { min_floor_dot: Some(0.7), ..any_help(&mut rng) };
        let mut body = circle(vec2(0.0, 30.0), 5.0);
        for step in 0..60 {
            let by = vec2(rng.i8(-5..=5).into(), -6.0 * rng.f32());
            let course = course(&level, &body, by, &settings);
            let way = body.placed.at(course.goal).padded_way(course.start, 16.0);
            let region = settings.with_room_for_floors(way, by.extend(0.0));
            let near = level.all(0).zip(points.array_windows::<2>());
            let near = near.filter(|it| it.0.bounds.touches(&region));
            let edges = near.map(|(it, ends)| Edge::new(it.id, ends.map(Into::into)));
            let edges = ArrayVec::try_from(&Vec::from_iter(edges)[..]).ok();
            let short = edges.and_then(|mut edges| {
                let near = (&level.all(0).next()?, &mut edges);
                Mover::default().stroll(&course, &single(&body), near, &region, None)
            });
            let end = level.walk(&mut body, by, &settings);
            let Some(short) = short else { continue };
            let is_same = short.end.truncate().distance(end.at) < 1e-4 && end.ground.is_some();
            assert!(is_same, "seed {seed}, step {step}: {} by {by}, not {end:?}", short.end);
            taken += 1;
        }
    }
    assert!(taken > 3000, "{taken}");
}
