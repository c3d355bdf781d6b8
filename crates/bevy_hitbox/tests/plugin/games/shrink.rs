//! Cuts a game down for as long as it still goes wrong in the same way.

use super::{
    game::{Action, Game},
    judge::{Fault, begins_in_overlap, first_fault},
};
use crate::scene::*;

pub(super) fn shrink(mut game: Game, mut fault: Fault) -> (Game, Fault) {
    loop {
        game.steps = fault.step;
        let smaller =
            simpler_games(&game, &fault).filter(|it| !begins_in_overlap(it)).find_map(|game| {
                let found = first_fault(&game, &game.play()).filter(|it| it.kind == fault.kind)?;
                Some((game, found))
            });
        let Some(smaller) = smaller else { return (game, fault) };
        (game, fault) = smaller;
    }
}

/// Each differs from the game in one way. Those that leave out most come first.
fn simpler_games<'a>(game: &'a Game, fault: &Fault) -> impl Iterator<Item = Game> + use<'a> {
    let edited = |edit: &dyn Fn(&mut Game)| {
        let mut game = game.clone();
        edit(&mut game);
        game
    };
    let frames = game.play();
    let lengths = [1, 2, 3, 4, 8, 16, 32, 64, 128].into_iter().filter(|&it| it < game.steps);
    let later = lengths.map(move |steps| {
        edited(&|game| {
            let first = game.steps - steps;
            for (thing, (shape, pose)) in game.things.iter_mut().zip(&frames[first].things) {
                (thing.shape, thing.pose) = (shape.clone(), *pose);
                thing.script.drain(..first.min(thing.script.len()));
            }
            game.steps = steps;
        })
    });
    let (things, culprits) = (0..game.things.len(), fault.things);
    let others = things.clone().filter(move |it| !culprits.contains(it));
    let fewer = others.map(move |index| edited(&|game| _ = game.things.remove(index)));
    let plainer = things.flat_map(move |index| {
        let thing = &game.things[index];
        let extras = (0..thing.extras.len())
            .map(move |extra| edited(&|game| _ = game.things[index].extras.remove(extra)));
        let clearers: [fn(&mut Action) -> bool; 3] = [
            |it| it.change.take().is_some(),
            |it| std::mem::take(&mut it.turn) != Vec3::ZERO,
            |it| std::mem::take(&mut it.by) != Vec3::ZERO,
        ];
        extras.chain(clearers.into_iter().filter_map(move |clear| {
            let mut game = game.clone();
            let cleared = game.things[index].script.iter_mut().map(clear).filter(|&it| it).count();
            (cleared > 0).then_some(game)
        }))
    });
    later.chain(fewer).chain(plainer)
}
