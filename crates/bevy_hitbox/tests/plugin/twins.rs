//! Scenes that are the same to a player end the same. Random ones are played as they are and as each of their twins.

mod stage;
mod written;

use std::f32::consts::{FRAC_PI_2, PI};

use crate::scene::*;
use stage::{Frame, STEPS, Stage, Twin};

/// Twins are rounded differently, and a curve that passes an edge magnifies that.
const SAME_PLACE: f32 = 0.01;

/// Plays the stages that `applies` picks, and has `check` compare each step of the twin with the original's. That returns
/// whether the step could be compared.
fn compare(
    twin: Twin,
    applies: impl Fn(&mut Stage) -> bool,
    check: impl Fn(&Frame, &Frame) -> Result<bool, ()>,
) {
    let (mut scenes, mut steps, mut faults) = (0, 0, Vec::new());
    for (seed, is_2d) in (0..seeds(40)).flat_map(|seed| [(seed, true), (seed, false)]) {
        let mut stage = Stage::new(seed, is_2d);
        if !applies(&mut stage) {
            continue;
        }
        let original = stage.play(Twin::Walls(Walls::Boxes), None);
        let copy = stage.play(twin, Some(&original));
        scenes += 1;
        for (step, (a, b)) in original.iter().zip(&copy).enumerate() {
            let is_tie = || stage.is_tie(twin, &original, step);
            let Ok(was_compared) = check(a, b).or_else(|()| is_tie().then_some(false).ok_or(()))
            else {
                stage.is_traced = true;
                let [own, others] =
                    [(Twin::Walls(Walls::Boxes), None), (twin, Some(&original[..]))]
                        .map(|(twin, original)| stage.play(twin, original).swap_remove(step).trace);
                faults.push(format!(
                    "seed {seed}, step {step}: {}\n  moved by {}\n  {a:?}\n  {own}\n  {b:?}\n  {others}",
                    stage.describe(a.at),
                    stage.moves[step]
                ));
                break;
            };
            steps += usize::from(was_compared);
        }
    }
    println!("{twin:?}: compared {steps} steps of {scenes} scenes");
    assert!(
        faults.is_empty(),
        "{} of {scenes} scenes differ:\n{}",
        faults.len(),
        faults[..faults.len().min(6)].join("\n")
    );
    assert!(2 * steps > scenes * STEPS && scenes > 0, "too few could be compared");
}

fn are_alike(a: Option<f32>, b: Option<f32>, tolerance: f32) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < tolerance)
}

fn ends_the_same(a: &Frame, b: &Frame) -> Result<bool, ()> {
    ends_within(SAME_PLACE, a, b)
}

fn ends_within(tolerance: f32, a: &Frame, b: &Frame) -> Result<bool, ()> {
    // Of two floors that are as steep, either may be the ground.
    let [own, others] = [a, b].map(|it| it.ground.map(|(_, normal)| normal.y));
    let is_same_ground = are_alike(own, others, tolerance);
    (a.at.distance(b.at) < tolerance && is_same_ground && a.is_crushed == b.is_crushed)
        .then_some(true)
        .ok_or(())
}

#[test]
fn walls_can_be_polygons_or_hulls() {
    compare(Twin::Walls(Walls::Polygons), |_| true, ends_the_same);
}

#[test]
fn walls_can_be_compounds() {
    compare(Twin::Walls(Walls::Compounds), |_| true, ends_the_same);
}

#[test]
fn walls_can_be_polylines_or_meshes() {
    compare(Twin::Walls(Walls::Meshes), |_| true, ends_the_same);
}

#[test]
fn walls_can_be_tiles_with_the_borders_of_chunks_anywhere() {
    compare(Twin::Tiles, |_| true, ends_the_same);
}

#[test]
fn walls_can_be_crates_that_cannot_give_way() {
    compare(Twin::Walls(Walls::Crates), |_| true, ends_the_same);
}

#[test]
fn everything_can_drift_at_one_velocity() {
    for by in [vec3(1.25, 0.0, -0.75), vec3(-0.5, 0.75, 2.0), vec3(3.0, -1.5, 0.25)] {
        compare(Twin::Drift(by), |_| true, ends_the_same);
    }
}

#[test]
fn everything_can_be_tilted_a_little() {
    compare(Twin::Tilted, |_| true, |a, b| ends_within(Twin::Tilted.tolerance(), a, b));
}

#[test]
fn everything_can_rock_a_little() {
    compare(Twin::Rocking, |_| true, |a, b| ends_within(Twin::Rocking.tolerance(), a, b));
}

#[test]
fn everything_can_be_turned_by_quarters_with_its_up() {
    for angles in [[PI, 0.0], [FRAC_PI_2, 0.0], [0.0, FRAC_PI_2]] {
        compare(Twin::Turned(angles), |_| true, ends_the_same);
    }
}

#[test]
fn everything_can_be_turned_by_any_angle_with_its_up() {
    for angles in [[0.7, 0.0], [-2.1, 0.4]] {
        compare(Twin::Turned(angles), |_| true, ends_the_same);
    }
}

#[test]
fn a_query_makes_the_move_that_a_step_does() {
    compare(
        Twin::Query,
        |_| true,
        |a, b| {
            ends_the_same(a, b).and_then(|_| {
                (a.ground.map(|it| it.0) == b.ground.map(|it| it.0)).then_some(true).ok_or(())
            })
        },
    );
}

#[test]
fn a_slow_body_has_the_same_contacts_without_swept() {
    let slow = |stage: &mut Stage| {
        stage.help = default();
        stage.moves.iter_mut().for_each(|by| *by /= 8.0);
        true
    };
    // Without a path, a body that clips a corner leaves it by another face. One that is a hair further round a curve can
    // reach a wall, or leave one, a step sooner.
    compare(Twin::Unswept, slow, |a, b| {
        let flickers = |a: &Frame, b: &Frame| {
            a.before_and_after
                .iter()
                .any(|wall| b.contacts.contains(wall) && !a.contacts.contains(wall))
        };
        match a.at.distance(b.at) {
            SAME_PLACE.. => Ok(false),
            _ if flickers(a, b) || flickers(b, a) => Err(()),
            0.0 if a.contacts != b.contacts => Err(()),
            _ => Ok(a.contacts == b.contacts),
        }
    });
}

#[test]
fn a_body_with_no_size_moves_as_a_tiny_one() {
    let tiny = |stage: &mut Stage| {
        stage.body = if stage.is_2d {
            Hitbox::rectangle(1e-3, 1e-3)
        } else {
            Hitbox::cuboid(1e-3, 1e-3, 1e-3)
        };
        true
    };
    compare(Twin::NoSize, tiny, ends_the_same);
}
