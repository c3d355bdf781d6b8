//! A start, an end or a crush, as the panel treats them alike.

use bevy::prelude::*;
use bevy_hitbox::{CollisionRecorder, Part, prelude::*};

use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Started,
    Ended,
    Crushed,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Started, Self::Ended, Self::Crushed];
}

#[derive(Clone, Copy)]
pub(crate) struct Happening {
    pub(crate) kind: Kind,
    /// The two sides, and then any others that it concerns.
    pub(crate) entities: [Entity; 4],
    parts: [Option<Part>; 2],
    normal: Vec3,
    depth: f32,
}

impl From<&CollisionEvent> for Happening {
    fn from(it: &CollisionEvent) -> Self {
        Self {
            kind: if it.ended() { Kind::Ended } else { Kind::Started },
            entities: [it.entity, it.other, it.owner, it.other_owner],
            parts: [Some(it.part), Some(it.other_part)],
            normal: it.normal,
            depth: it.depth,
        }
    }
}

impl From<&CrushEvent> for Happening {
    fn from(it: &CrushEvent) -> Self {
        let entities = [it.entity, it.by, it.against, it.entity];
        Self { kind: Kind::Crushed, entities, parts: [None; 2], normal: it.normal, depth: it.depth }
    }
}

impl Happening {
    pub(crate) fn in_step(recorder: &CollisionRecorder, step: u64) -> impl Iterator<Item = Self> {
        recorder
            .events(step)
            .iter()
            .map(Self::from)
            .chain(recorder.crushes(step).iter().map(Self::from))
    }

    pub(crate) fn involves(&self, entity: Entity) -> bool {
        self.entities.contains(&entity)
    }

    /// The grid and the cell, if a side is one.
    pub(crate) fn cell(&self) -> Option<(Entity, UVec3)> {
        (0..2).find_map(|side| Some((self.entities[side], self.parts[side]?.cell()?)))
    }

    /// Its kind and its sides, which have these names.
    pub(crate) fn text(&self, world: &World, names: [Option<&Name>; 2]) -> String {
        let [a, b] = [0, 1].map(|side| {
            let entity = self.entities[side];
            let part = self.parts[side].map(|part| names::part(world, entity, part));
            names::labelled(entity, names[side]) + &part.unwrap_or_default()
        });
        format!(
            "{:?} {a} {} {b}",
            self.kind,
            if self.kind == Kind::Crushed { "by" } else { "with" }
        )
    }

    pub(crate) fn figures(&self) -> String {
        format!("normal {}, depth {}", names::normal(self.normal), names::number(self.depth))
    }
}
