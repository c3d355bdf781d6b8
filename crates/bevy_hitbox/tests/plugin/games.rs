//! Random games that mix all features. A game that goes wrong is shrunk to a few things and steps.

mod game;
mod judge;
mod random;
mod shrink;

use crate::scene::*;

const STEPS: usize = 250;

fn play_games(is_2d: bool) {
    let (mut faults, mut crushes, mut hits) = (Vec::new(), 0, 0);
    let first = std::env::var("HITBOX_FIRST_GAME").map_or(0, |it| it.parse().unwrap());
    for seed in first..first + seeds(24) {
        let game = random::game(seed, is_2d, STEPS);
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
    play_games(true);
}

#[test]
fn nothing_goes_wrong_in_3d() {
    play_games(false);
}
