//! Random games that mix all features. A game that goes wrong is shrunk to a few things and steps.

mod game;
mod judge;
mod random;
mod shrink;

use std::f32::consts::{FRAC_PI_2, PI};

use crate::scene::*;

const STEPS: usize = 250;

fn play_games(is_2d: bool, turns: &[Quat]) {
    let (mut faults, mut crushes, mut hits) = (Vec::new(), 0, 0);
    let first = std::env::var("HITBOX_FIRST_GAME").map_or(0, |it| it.parse().unwrap());
    for seed in first..first + seeds(24) {
        let mut game = random::game(seed, is_2d, STEPS);
        game.turn = turns[seed as usize % turns.len()];
        let frames = game.play();
        crushes += frames.iter().filter(|it| !it.crushes.is_empty()).count();
        hits += frames.iter().flat_map(|it| &it.shots).filter(|it| it.has_hit).count();
        faults.extend(judge::first_fault(&game, &frames).map(|fault| (seed, game, fault)));
    }
    println!("{} steps, with {crushes} crushes and {hits} hits", seeds(24) as usize * STEPS);
    let all = Vec::from_iter(faults.iter().map(|(seed, _, fault)| (*seed, fault.kind)));
    for (seed, game, fault) in faults.into_iter().take(8) {
        let (game, fault) = shrink::shrink(game, fault);
        println!("\nSeed {seed}: {fault:?}\n{game}");
    }
    assert!(all.is_empty(), "{} games went wrong: {all:?}", all.len());
    assert!(crushes > 0 && hits > 0);
}

#[test]
fn nothing_goes_wrong_in_2d() {
    play_games(true, &[Quat::IDENTITY]);
}

#[test]
fn nothing_goes_wrong_in_3d() {
    play_games(false, &[Quat::IDENTITY]);
}

#[test]
fn nothing_goes_wrong_any_way_up_in_2d() {
    play_games(true, &[PI, FRAC_PI_2, 0.7, -2.1].map(Quat::from_rotation_z));
}

#[test]
fn nothing_goes_wrong_any_way_up_in_3d() {
    let turn = |(x, z)| Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
    play_games(false, &[(0.0, PI), (FRAC_PI_2, 0.0), (0.0, 0.7), (0.4, -2.1)].map(turn));
}

/// In most, a body went through the thin wall of a ship: as it grew, as it stepped up, or when another solid pressed it.
#[test]
fn games_that_are_known_to_be_hard_go_right() {
    let in_2d = [1379, 3628, 4233, 5390, 5441, 8887, 10519, 19293, 33117, 33517, 73677]
        .map(|seed| (seed, true));
    let in_3d = [1479, 4061, 8906, 14599, 17666, 23937, 24240, 24851, 44004, 105441, 117302]
        .map(|seed| (seed, false));
    for (seed, is_2d) in in_2d.into_iter().chain(in_3d) {
        assert_goes_right(seed, is_2d, Quat::IDENTITY);
    }
    for seed in [304226, 306490] {
        assert_goes_right(seed, true, Quat::from_rotation_z(0.7));
    }
    for seed in [300367, 307495] {
        assert_goes_right(seed, false, Quat::from_rotation_x(0.4) * Quat::from_rotation_z(-2.1));
    }
}

fn assert_goes_right(seed: u64, is_2d: bool, turn: Quat) {
    let game = game::Game { turn, ..random::game(seed, is_2d, STEPS) };
    let fault = judge::first_fault(&game, &game.play());
    assert!(fault.is_none(), "seed {seed}: {fault:?}");
}
