//! Random play among walls, one-ways, platforms and other bodies, with each position held to a
//! prediction where there is one, and to what must always be so where there is none.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::prediction::{Kind, Rule, Thing, neighbours, predict};
use crate::scene::*;

const STEPS: usize = 60;

/// Bodies turn back this far from the origin.
const REACH: i32 = 90;

fn whole(rng: &mut Rng, from: i32, to: i32) -> DVec2 {
    ivec2(rng.i32(from..=to), rng.i32(from..=to)).as_dvec2()
}

fn populate(rng: &mut Rng) -> Vec<Thing> {
    let mut all = Vec::new();
    let mut add = |kind, half, at, is_swept| {
        all.push(Thing { kind, is_swept, half, start: at, goal: at, end: at });
    };
    for _ in 0..rng.u8(..10) {
        // Some are thin, and some are rows of tiles.
        let (at, half) = (whole(rng, -REACH, REACH), whole(rng, 1, 24) / 2.0);
        for tile in 0..rng.u8(1..4) {
            add(Kind::Wall, half, at + DVec2::X * 2.0 * half.x * f64::from(tile), false);
        }
    }
    for _ in 0..3 {
        add(Kind::Shelf, dvec2(20.0, 1.0), whole(rng, -REACH, REACH), false);
        let at = whole(rng, -REACH, REACH);
        add(Kind::Platform, dvec2(18.0, 2.0), at, false);
        add(Kind::Body, dvec2(4.0, 5.0), at + 7.0 * DVec2::Y, rng.bool());
    }
    for _ in 0..rng.u8(4..24) {
        add(Kind::Body, whole(rng, 3, 8), whole(rng, -REACH, REACH), rng.bool());
    }
    all
}

fn choose_goal(thing: &Thing, rng: &mut Rng) -> DVec2 {
    let by = match (thing.kind, rng.u8(..8)) {
        (Kind::Wall | Kind::Shelf, _) | (_, 0) => return thing.start,
        (Kind::Platform, _) => whole(rng, -3, 3),
        (_, 1) => whole(rng, -40, 40),
        (_, 2 | 3) => whole(rng, -6, 6),
        _ => whole(rng, -2, 2) - 2.0 * DVec2::Y,
    };
    (thing.start.round() + by).clamp(DVec2::splat(-f64::from(REACH)), DVec2::splat(REACH.into()))
}

fn near(index: usize, all: &[Thing]) -> Vec<Thing> {
    neighbours(index, all).into_iter().map(|other| all[other]).collect()
}

/// Whether a body, or a row of bodies that it is in, reaches an immovable solid towards one side.
fn is_backed(index: usize, all: &[Thing], axis: usize, sign: f64) -> bool {
    let body = &all[index];
    let mut reached = vec![index];
    let mut next = 0;
    while let Some(own) = reached.get(next).map(|&own| &all[own]) {
        next += 1;
        for (other_index, other) in all.iter().enumerate() {
            let depths = own.depths(own.end, other, other.end);
            let is_ahead = sign * (other.end - body.end)[axis] + other.half[axis] > 0.0;
            if depths[axis] >= 0.0 && depths[1 - axis] > 0.0 && is_ahead {
                if other.kind != Kind::Body {
                    return true;
                } else if !reached.contains(&other_index) {
                    reached.push(other_index);
                }
            }
        }
    }
    false
}

/// A body may be in another solid only where there is no room, or on its way out after that.
fn assert_clear(index: usize, all: &[Thing], is_crush_reported: bool) {
    let body = &all[index];
    let is_squeezed = |index| {
        (0..2).any(|axis| is_backed(index, all, axis, 1.0) && is_backed(index, all, axis, -1.0))
    };
    let is_against = |it: &&Thing| body.depths(body.end, it, it.end).min_element() >= 0.0;
    let immovables = all.iter().filter(|it| it.kind != Kind::Body).filter(is_against).count();
    let comes_out = |solid: &Thing| {
        let moved = (body.end - body.start) - (solid.end - solid.start);
        body.depths(body.start, solid, solid.start).min_element() > 0.0
            && moved.abs().max_element() >= body.half.min_element()
    };
    for (other_index, other) in all.iter().enumerate() {
        if other_index != index && body.depths(body.end, other, other.end).min_element() > 0.0 {
            let is_allowed = match other.kind {
                Kind::Shelf => true,
                Kind::Body => is_squeezed(index) || is_squeezed(other_index),
                Kind::Wall | Kind::Platform => {
                    is_crush_reported && (immovables > 1 || comes_out(other))
                }
            };
            assert!(is_allowed, "{body:?} is in {other:?}");
        }
    }
}

#[test]
fn bodies_end_where_a_slow_reference_puts_them() {
    let (mut predicted, mut moves) = (BTreeMap::<Rule, u64>::new(), 0);
    let seeds = seeds(60);
    for seed in 0..seeds {
        let (mut s, mut rng) = (Scene::default(), Rng::with_seed(seed));
        let mut all = populate(&mut rng);
        let entities = Vec::from_iter(all.iter().map(|thing| {
            let (at, size) = (thing.start.as_vec2(), 2.0 * thing.half.as_vec2());
            match thing.kind {
                Kind::Wall => s.wall(at, size),
                Kind::Shelf => s.spawn(at, size, (Solid::Static, OneWay::default())),
                Kind::Platform => s.spawn(at, size, (Solid::Kinematic, MovingPlatform)),
                Kind::Body if thing.is_swept => s.spawn(at, size, (Solid::Dynamic, Swept)),
                Kind::Body => s.spawn(at, size, Solid::Dynamic),
            }
        }));
        s.step();
        for step in 0..STEPS {
            println!("seed {seed}, step {step}");
            for (thing, &entity) in all.iter_mut().zip(&entities) {
                thing.start = s.at(entity).vec().as_dvec2();
                thing.goal = choose_goal(thing, &mut rng);
                s.shift(entity, (thing.goal - thing.start).as_vec2());
            }
            s.step();
            for (thing, &entity) in all.iter_mut().zip(&entities) {
                thing.end = s.at(entity).vec().as_dvec2();
            }
            for index in (0..all.len()).filter(|&index| all[index].kind == Kind::Body) {
                assert_clear(index, &all, s.crushes.iter().any(|it| it.entity == entities[index]));
                moves += 1;
                if let Some((rule, end)) = predict(index, &all) {
                    assert_eq!(
                        all[index].end,
                        end,
                        "{rule:?}: {:?} near {:?}",
                        all[index],
                        near(index, &all)
                    );
                    *predicted.entry(rule).or_default() += 1;
                }
            }
        }
    }
    println!("{predicted:?} of {moves}");
    assert!(predicted.values().sum::<u64>() * 3 > moves);
    assert!(predicted.len() == 6 && predicted.values().all(|&count| count >= 3 * seeds));
}
