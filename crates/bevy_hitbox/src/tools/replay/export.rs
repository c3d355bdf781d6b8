//! Finds a small scene that repeats a recorded step.
//!
//! A game cannot set what the plugin remembers, so a test builds that up by playing the steps before. One is nearly
//! always enough. Each candidate is played here, and the first that ends on the recorded bits is written out.

use std::{mem, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Edit, Items, Sandbox, edits,
    neighbourhood::{Neighbourhood, Survey},
    test_source,
};
use crate::{
    CollisionRecorder, PushWeight, SweptFrom, Teleport,
    tools::recorder::{
        components::{Change, Components},
        scene::{Moments, Scene},
    },
};

/// The numbers of earlier steps, and of rings of neighbours, that are tried.
const LEAD_INS: [u64; 6] = [0, 1, 2, 4, 16, 64];
const RINGS: [usize; 5] = [1, 2, 4, 16, 200];

const MOST_BYTES: usize = 1 << 18;

/// Why a step could not be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The step is not kept, or the entity had no finite hitbox or grid in it.
    #[error("the recorder does not have that entity in that step")]
    NotRecorded,
    /// The test would have more than 200 entities, or 256 KiB of source.
    #[error(
        "the step depends on more than 200 entities or 256 KiB of shapes, so try one with less round the body"
    )]
    TooLarge,
    /// No scene of the body's neighbours gives the recorded position.
    #[error(
        "no replay of up to 64 earlier steps gives the recorded position, as can happen just after a rollback, so try a later step"
    )]
    NotReproduced,
}

/// What the game did before a step.
struct Turn {
    /// The entities as the step before had left them, and as the game then did.
    from: Items,
    to: Items,
    teleported: Vec<Entity>,
    launched: Vec<(Entity, SweptFrom)>,
    clock: Option<[Duration; 2]>,
}

impl Turn {
    fn edits<'a>(&'a self, nothing: &'a Components) -> Vec<Edit<'a>> {
        let teleports =
            self.teleported.iter().map(|&it| Edit::Change(it, vec![Change::Insert(&Teleport)]));
        let launches =
            self.launched.iter().map(|(it, start)| Edit::Change(*it, vec![Change::Insert(start)]));
        edits(&self.from, &self.to, nothing)
            .into_iter()
            .chain(teleports)
            .chain(launches)
            .chain(self.clock.map(Edit::SetClock))
            .collect()
    }
}

impl CollisionRecorder {
    /// The source of a test that repeats a step for an entity and its neighbours, and asserts the translation that it
    /// ended with. It has been played once, and needs only `bevy` and this crate.
    ///
    /// # Errors
    /// If the step or the entity is not recorded, or no small test gives the same bits.
    pub fn export(&self, step: u64, entity: Entity) -> Result<String, ExportError> {
        let (after, record) =
            self.scene_after(step).zip(self.record(step)).ok_or(ExportError::NotRecorded)?;
        let moments = Moments::new(after, record);
        let trace = moments.trace(record, entity).filter(|it| it.end.is_finite());
        let (trace, (body, end)) =
            trace.zip(moments.after.get(entity)).ok_or(ExportError::NotRecorded)?;
        let (nothing, mut error) =
            (Components::empty(Entity::PLACEHOLDER), ExportError::NotReproduced);

        let mut firsts =
            Vec::from(LEAD_INS.map(|steps| step.saturating_sub(steps).max(self.steps().start)));
        firsts.dedup();
        for first in firsts {
            let start = self.scene_before(first);
            let scenes = [&start, &moments.before, &moments.asked, &moments.after];
            let entries =
                (first..=step).filter_map(|it| self.record(it)).flat_map(|it| &it.entries);
            let (survey, mut tried) = (Survey::new(&scenes, entries), None);
            for rings in RINGS {
                let Some(near) = survey.around(body, rings) else {
                    error = ExportError::TooLarge;
                    break;
                };
                if tried.as_ref() == Some(&near) {
                    break;
                }
                let mut turns = self.turns(first..=step, moments.after.clone(), &near);
                for _ in 0..2 {
                    let script = Vec::from_iter(turns.iter().map(|turn| turn.edits(&nothing)));
                    if self.play(&script, entity).map(bits) == Some(bits(end.translation)) {
                        let source = test_source::write(&script, &trace, entity, end.translation);
                        return if source.len() <= MOST_BYTES {
                            Ok(source)
                        } else {
                            Err(ExportError::TooLarge)
                        };
                    }
                    pin(&mut turns);
                }
                tried = Some(near);
            }
        }
        Err(error)
    }

    /// For a step that is kept.
    fn scene_before(&self, step: u64) -> Scene {
        let (after, record) = self.scene_after(step).zip(self.record(step)).expect("it is kept");
        Moments::new(after, record).before
    }

    /// A turn that spawns the entities, and one for each of some steps. `scene` is from after the last of those.
    fn turns(
        &self,
        steps: std::ops::RangeInclusive<u64>,
        mut scene: Scene,
        near: &Neighbourhood,
    ) -> Vec<Turn> {
        let mut turns = Vec::new();
        for record in steps.rev().filter_map(|step| self.record(step)) {
            scene.undo_pushes(record);
            let to = near.items(&scene);
            scene.undo_edits(record);
            let is_there =
                |entity: &Entity| to.iter().flatten().any(|it| it.components.entity == *entity);
            let teleported = record.teleported.iter().copied().filter(is_there).collect();
            let launched = record.launched.iter().filter(|it| is_there(&it.0));
            let launched = launched.map(|&(entity, start)| (entity, SweptFrom(start))).collect();
            turns.push(Turn {
                from: near.items(&scene),
                to,
                teleported,
                launched,
                clock: record.clock,
            });
        }
        turns.push(Turn {
            from: Vec::new(),
            to: near.items(&scene),
            teleported: Vec::new(),
            launched: Vec::new(),
            clock: None,
        });
        turns.reverse();
        turns
    }

    /// Returns an entity's translation after a step for each list of edits.
    fn play(&self, script: &[Vec<Edit>], entity: Entity) -> Option<Vec3> {
        let mut sandbox = Sandbox::default();
        for edits in script {
            edits.iter().for_each(|edit| sandbox.apply(edit));
            sandbox.world.run_schedule(Main);
        }
        Some(sandbox.world.get::<Transform>(*sandbox.stand_ins.get(&entity)?)?.translation)
    }
}

fn bits(position: Vec3) -> [u32; 3] {
    position.to_array().map(f32::to_bits)
}

/// Makes the dynamic solids too heavy to push each other in the turn that spawns them. A crowd with overlaps then
/// starts where it was.
fn pin(turns: &mut [Turn]) {
    let mut items = mem::take(&mut turns[0].to);
    for item in items.iter_mut().flatten().filter(|item| item.components.is_dynamic()) {
        Arc::make_mut(&mut item.components).settings.weight = Some(PushWeight(f32::INFINITY));
    }
    turns[1].from.clone_from(&items);
    turns[0].to = items;
}
