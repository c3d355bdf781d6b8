//! A world that release 0.2 saved in the middle of play, with what happened in it afterwards. It holds every kind
//! of state that version 5 of `CollisionState` has.

use bevy::ecs::system::RunSystemOnce;

use super::{load, load_bytes, save, save_bytes};
use crate::scene::*;

const TEXT: &str = include_str!("../../fixtures/version_5.mid_play.scn.ron");
const BYTES: &[u8] = include_bytes!("../../fixtures/version_5.mid_play.postcard");

/// What [`play`] gave in that release, in the world that was saved.
const SEQUEL: &str = include_str!("../../fixtures/version_5.mid_play.txt");

const STEPS: usize = 12;

/// Each named thing's move in a step, and its turn about z.
const MOVES: &[(&str, (f32, f32), f32)] = &[
    ("Hiker", (1.5, 0.0), 0.0),
    ("Barrel", (0.5, -1.0), 0.0),
    ("Pusher", (1.0, -1.0), 0.0),
    ("Crate", (0.0, -1.0), 0.0),
    ("Load", (0.0, -1.0), 0.0),
    ("Press", (0.0, -0.5), 0.0),
    ("Ship", (1.0, 0.25), 0.0),
    ("Sailor", (1.0, -1.0), 0.0),
    ("Island", (3.0, 2.0), 0.0),
    ("Islander", (0.0, -1.0), 0.0),
    ("Lift", (0.0, -2.0), 0.0),
    ("Dropper", (0.0, -1.0), 0.0),
    ("Turntable", (0.0, 0.0), 0.002),
    ("Rider", (0.0, -1.0), 0.0),
    ("Ghost", (2.0, 0.0), 0.0),
    ("Fish", (2.0, 0.0), 0.0),
    ("Arm", (0.0, 0.0), 0.3),
    ("Shot", (9.0, 0.0), 0.0),
];

/// Tells the open contacts, and then the events, positions and grounds of some steps.
fn play(s: &mut Scene, steps: usize) -> Vec<String> {
    let mut named = s.world().query::<(&Name, Entity)>();
    let mut all = Vec::from_iter(named.iter(s.world()).map(|(name, e)| (name.to_string(), e)));
    all.sort();
    let find = |name: &str| all.iter().find(|it| it.0 == name).unwrap().1;
    let name = |entity| all.iter().find(|it| it.1 == entity).unwrap().0.as_str();
    let open = s.world().run_system_once(|all: Collisions| Vec::from_iter(all.iter())).unwrap();
    let mut log = Vec::from_iter(open.iter().map(|it| {
        format!("open {} {} {:?} {}", name(it.entity), name(it.other), it.other_part, it.blocks)
    }));
    for _ in 0..steps {
        for &(name, by, angle) in MOVES {
            s.shift(find(name), by);
            if angle != 0.0 {
                s.edit(find(name)).get_mut::<Transform>().unwrap().rotate_z(angle);
            }
        }
        s.step();
        log.extend(s.events.iter().map(|it| {
            let (own, other) = (name(it.entity), name(it.other));
            format!("{:?} {own} {other} {:?} {}", it.phase, it.other_part.tag(), it.blocks)
        }));
        log.extend(s.crushes.iter().map(|it| format!("crush {} {}", name(it.entity), it.depth)));
        for &(own, ..) in MOVES {
            let ground = s.edit(find(own)).get::<Ground>().and_then(Ground::entity).map(name);
            let (x, y) = s.at(find(own));
            log.push(format!("{own} {x} {y} {ground:?}"));
        }
        let (from, all) = (s.at(find("Fish")).vec() + vec2(-99.0, 0.0), HitboxFilter::all());
        let from_past = s.ask_past(|past| {
            let hits = past.at(past.step() - 2, 0.5).unwrap().ray_all(from, Vec2::X, 99.0, &all);
            hits.iter().find(|hit| hit.entity == find("Fish")).unwrap().distance
        });
        log.push(format!("past {from_past}"));
    }
    log
}

/// The words must be the same, and the numbers the same but for rounding.
#[track_caller]
fn assert_goes_on_as_it_did(mut s: Scene) {
    let log = play(&mut s, STEPS);
    let are_alike = |(then, now): (&str, &str)| match (then.parse::<f32>(), now.parse::<f32>()) {
        (Ok(then), Ok(now)) => (then - now).abs() < 1e-3,
        _ => then == now,
    };
    for (then, now) in SEQUEL.lines().zip(&log) {
        assert!(then.split(' ').zip(now.split(' ')).all(are_alike), "{now:?} was {then:?}");
    }
    assert_eq!(SEQUEL.lines().count(), log.len());
}

#[test]
fn it_goes_on_as_it_did_in_release_0_2() {
    assert_goes_on_as_it_did(load(TEXT));
    assert_goes_on_as_it_did(load_bytes(BYTES));
}

#[test]
fn it_goes_on_the_same_if_it_is_saved_again_at_once() {
    assert_goes_on_as_it_did(load(&save(&mut load(TEXT))));
    assert_goes_on_as_it_did(load_bytes(&save_bytes(&mut load(TEXT))));
}
