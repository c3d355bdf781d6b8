//! A world that the first release saved in the middle of play, with all that it reported afterwards.

use bevy::ecs::system::RunSystemOnce;

use super::{load, load_bytes, save, save_bytes};
use crate::scene::*;

const TEXT: &str = include_str!("../../fixtures/version_1.mid_play.scn.ron");

/// The same world in a format that has no field names.
const BYTES: &[u8] = include_bytes!("../../fixtures/version_1.mid_play.postcard");

/// What [`play`] gave in that release, in the world that was saved.
const SEQUEL: &str = include_str!("../../fixtures/version_1.mid_play.txt");

const STEPS: usize = 24;

/// Each named thing's move in a step.
const MOVES: &[(&str, (f32, f32))] = &[
    ("Player", (3.3, -2.0)),
    ("Table", (-1.7, -0.4)),
    ("Jumper", (0.0, 1.5)),
    ("Faller", (0.3, -7.0)),
    ("Lift", (1.1, 0.7)),
    ("Rider", (0.0, -0.3)),
    ("Hat", (0.0, -0.3)),
    ("Press", (2.5, -0.5)),
    ("Bullet", (37.0, 0.1)),
    ("Leaver", (0.0, 9.0)),
    ("Arm", (11.0, 0.0)),
    ("Drone", (0.5, -0.4)),
];

/// Tells the open contacts, and then every event, position and blocked side of some steps.
fn play(s: &mut Scene, steps: usize) -> Vec<String> {
    let mut named = s.world().query::<(&Name, Entity)>();
    let mut all = Vec::from_iter(named.iter(s.world()).map(|(name, e)| (name.to_string(), e)));
    all.sort();
    let name = |entity| all.iter().find(|it| it.1 == entity).map_or("gone", |it| &it.0);
    let open = s.world().run_system_once(|all: Collisions| Vec::from_iter(all.iter())).unwrap();
    let mut log = Vec::from_iter(open.iter().map(|it| {
        let (sides, Contact { normal, depth, point, blocks, .. }) = ([it.entity, it.other], it);
        format!("open {:?} {normal} {depth} {point} {blocks}", sides.map(name))
    }));
    for _ in 0..steps {
        for (name, entity) in &all {
            if let Some(&(_, by)) = MOVES.iter().find(|it| it.0 == name) {
                s.shift(*entity, by);
            }
        }
        log.push("step".into());
        for it in &s.step().events {
            let CollisionEvent { phase, normal, depth, point, fraction, blocks, .. } = it;
            let sides = [it.entity, it.owner, it.other, it.other_owner].map(name).join(" ");
            let parts = [it.part, it.other_part].map(|it| (it.index(), it.cell(), it.tag()));
            let is_whole = it.owners_started() || it.owners_ended();
            log.push(format!(
                "{phase:?} {sides} {parts:?} {normal} {depth} {point} {fraction} {blocks} {is_whole}"
            ));
        }
        for it in &s.crushes {
            let sides = [it.entity, it.by, it.against].map(name).join(" ");
            log.push(format!("crush {sides} {} {}", it.normal, it.depth));
        }
        for (own, entity) in all.iter().filter(|it| MOVES.iter().any(|known| known.0 == it.0)) {
            let touching = s.edit(*entity).get::<Touching>().copied().unwrap_or_default();
            let sides = Vec::from_iter(touching.iter().map(|(side, solid)| (side, name(solid))));
            log.push(format!("{own} {:?} {sides:?}", s.at(*entity)));
        }
    }
    log
}

#[track_caller]
fn assert_goes_on_as_it_did(mut s: Scene) {
    let log = play(&mut s, STEPS);
    // The sword's path was straight in that release. It now follows its parent's slide, and meets things elsewhere on it.
    let is_same = |then: &str, now: &str| match then.starts_with("Started Sword") {
        true => then.split("] [").next() == now.split("] [").next(),
        false => then == now,
    };
    assert_eq!(SEQUEL.lines().zip(&log).find(|(then, now)| !is_same(then, now)), None);
    assert_eq!(SEQUEL.lines().count(), log.len());
}

#[test]
fn it_goes_on_as_it_did_in_the_first_release() {
    assert_goes_on_as_it_did(load(TEXT));
    assert_goes_on_as_it_did(load_bytes(BYTES));
}

#[test]
fn it_goes_on_the_same_if_it_is_saved_again_at_once() {
    assert_goes_on_as_it_did(load(&save(&mut load(TEXT))));
    assert_goes_on_as_it_did(load_bytes(&save_bytes(&mut load(TEXT))));
}

#[test]
fn it_can_be_saved_after_any_step_in_either_format() {
    for steps in [1, 2, 5, 11] {
        let mut s = load(TEXT);
        play(&mut s, steps);
        let (text, bytes) = (save(&mut s), save_bytes(&mut s));
        let expected = play(&mut s, 8);
        assert_eq!(play(&mut load(&text), 8), expected);
        assert_eq!(play(&mut load_bytes(&bytes), 8), expected);
    }
}
