//! One step. Each stage is a module, and hands a type of its own to those after it:
//!
//! | Stage | Does | Gives |
//! |---|---|---|
//! | [`sync`] | Copies what changed in the ECS into the store | |
//! | [`moves`] | Takes dynamic solids along their paths, and out of immovable ones | `Moved` |
//! | [`separate`] | Parts dynamic solids from each other | |
//! | [`follow`] | Lets children follow what was pushed | `Placements` |
//! | [`write_back`] | Writes transforms | |
//! | [`pairs`] | Finds the boxes that touch | `Pairs` |
//! | [`contacts`] | Decides which pairs are in contact, and what paths cross | `Found` |
//! | [`stops`] | Ends the paths of shots at their last hits | |
//! | [`past`] | Remembers where the hitboxes with `KeepsPast` are | |
//! | [`events`] | Compares with the open contacts, and tells the game | |
//! | [`record`] | Copies all that into the recorder, if there is one | |
//!
//! The systems here are exclusive, so that they run on the main thread and leave the compute threads
//! free to help.

mod contacts;
mod events;
mod follow;
mod moves;
mod pairs;
mod past;
mod record;
mod separate;
mod stops;
mod sync;
mod write_back;

use bevy::prelude::*;

use crate::{
    CollisionState, HitboxTrees,
    measures::{Measures, Trails},
    mistakes::Warnings,
};

/// Each stage's buffers and results. Nothing here has to be rolled back.
#[derive(Resource)]
struct Step(Box<Stages>);

struct Stages {
    /// Whether later stages still hold slots, which a refresh could free.
    is_stepping: bool,
    /// Whether anything has changed in this step.
    is_eventful: bool,
    warnings: Warnings,
    sync: sync::Reader,
    moves: moves::Moves,
    pairs: pairs::Pairs,
    separate: separate::Crowd,
    follow: follow::Placements,
    contacts: contacts::NarrowPhase,
    stops: stops::Stops,
    write_back: write_back::Writer,
    past: past::Keeper,
    events: events::Reporter,
    record: record::Recording,
}

impl FromWorld for Step {
    fn from_world(world: &mut World) -> Self {
        Self(Box::new(Stages {
            is_stepping: false,
            is_eventful: false,
            warnings: default(),
            sync: sync::Reader::new(world),
            moves: default(),
            pairs: default(),
            separate: default(),
            follow: default(),
            contacts: default(),
            stops: default(),
            write_back: write_back::Writer::new(world),
            past: past::Keeper::new(world),
            events: events::Reporter::new(world),
            record: record::Recording::new(world),
        }))
    }
}

/// Lends the step's resources. Nothing in `work` may run the game's hooks or observers.
fn with_stages<T>(
    world: &mut World,
    work: impl FnOnce(&mut Stages, &mut HitboxTrees, &mut World) -> T,
) -> Option<T> {
    // Made on first use, so that its queries know the disabling components of later plugins.
    world.init_resource::<Step>();
    world.resource_scope(|world, mut step: Mut<Step>| {
        world.try_resource_scope(|world, mut trees: Mut<HitboxTrees>| {
            work(&mut step.0, &mut trees, world)
        })
    })
}

/// Reads the entities, unless a step is under way.
pub(crate) fn refresh(world: &mut World) {
    with_stages(world, |stages, trees, world| {
        if !stages.is_stepping {
            stages.sync.refresh(&mut trees.store, &mut stages.warnings, world);
            trees.store.flush();
        }
    });
}

/// The first stage.
pub(crate) fn sync(world: &mut World) {
    let used = with_stages(world, |stages, trees, world| {
        stages.is_stepping = true;
        let used = stages.sync.begin_step(&mut trees.store, &mut stages.warnings, world);
        stages.record.begin(&mut stages.sync.reread, &used, &trees.store, world);
        used
    });
    let launched = used.unwrap_or_default().remove(world);
    with_stages(world, |stages, _, world| stages.sync.overlook_launches(launched, world));
}

/// Moves the solids, and writes their transforms.
pub(crate) fn resolve(world: &mut World) {
    with_stages(world, |stages, HitboxTrees { store, upkeep, pair_limit, .. }, world| {
        let Stages { moves, separate, follow, write_back, warnings, .. } = stages;
        store.rebuild(|tree| tree.maintain(*upkeep));
        stages.is_eventful = !store.is_idle();
        if stages.is_eventful {
            let mut state = world.resource_mut::<CollisionState>();
            let pressed = &mut state.bypass_change_detection().pressed;
            moves.run(store, pressed, stages.record.is_on);
            separate.run(store, moves, pressed, *pair_limit);
            follow.run(store);
            moves.bend_children(store);
            moves.find_swings(store);
            write_back.run(follow, store, warnings, world);
            store.flush();
        }
    });
}

/// Finds the pairs whose boxes touch.
pub(crate) fn broad_phase(world: &mut World) {
    with_stages(world, |stages, HitboxTrees { store, pair_limit, .. }, world| {
        let candidates = if stages.is_eventful {
            let (near, touches) = (stages.separate.near_pairs(), stages.moves.touches_mut());
            touches.confirm(store);
            stages.pairs.search(store, near, touches, *pair_limit)
        } else {
            0
        };
        world.resource_mut::<Measures>().candidates = candidates;
    });
}

/// Decides which pairs are in contact, and puts back the shots that have made their last hit.
pub(crate) fn narrow_phase(world: &mut World) {
    with_stages(world, |stages, HitboxTrees { store, pair_limit, .. }, world| {
        let Stages { moves, pairs, follow, contacts, stops, write_back, warnings, .. } = stages;
        world.resource_mut::<Trails>().lines.clear();
        if !stages.is_eventful {
            return;
        }
        let CollisionState { pressed, contacts: open, .. } = world.resource();
        contacts.run(
            store,
            (pairs, stages.separate.near_pairs()),
            moves.moved(),
            pressed,
            *pair_limit,
        );
        stops.run(store, moves, follow, contacts.found_mut(), open);
        write_back.run(follow, store, warnings, world);
        stages.sync.read_again(&follow.grids);

        pairs.warn_of_pile_up(store, contacts.found().overloaded.first().copied(), *pair_limit);
        for &slot in &contacts.found().in_too_many_cells {
            warnings.once(world, store.body(slot).entity(), "is in more than 131,072 `per_cell` tiles of one grid, and has no contact with the rest. Give it `CollisionLayers` that leave them out.");
        }
        let mut trails = world.resource_mut::<Trails>();
        if trails.are_wanted {
            contacts::trace_paths(store, moves.moved(), &mut trails.lines);
        }
        if stages.record.is_on {
            stages.record.solved(&moves.moved().entries, follow, world);
        }
    });
}

/// The last stage.
pub(crate) fn report(world: &mut World) {
    let report = with_stages(world, |stages, HitboxTrees { store, past_steps, .. }, world| {
        let Stages { sync, moves, contacts, stops, past, events, warnings, .. } = stages;
        stages.is_stepping = false;
        past.run(store, *past_steps, sync.teleported(), warnings, world);
        if std::mem::take(&mut stages.is_eventful) {
            events.run(store, contacts.results(), moves.moved(), &stops.counted, world);
        }
        events.clear_touching(sync.take_released(), store, world);
        let report = events.take_report()?;
        if stages.record.is_on {
            stages.record.end(report.events(), &report.crushes, world);
        }
        Some(report)
    });
    // Observers may ask for anything, so the resources are back in the world by now.
    if let Some(mut report) = report.flatten() {
        report.deliver(world);
        if let Some(mut step) = world.get_resource_mut::<Step>() {
            step.0.events.reuse(report);
        }
    }
}
