//! A dynamic solid between two immovable ones that leave it too little room.

use bevy::{ecs::entity::MapEntities, prelude::*};
use smallvec::SmallVec;

use super::{obstacles::Obstacles, vice};
use crate::{
    CrushEvent, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{depth, face, ordered, rank},
};

/// Each pressed body with a solid that it was left in, sorted by the body.
///
/// Depth alone would say, once a press is deep enough, that the way out is sideways.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pressed(Vec<Held>);

#[derive(Clone, Copy, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
struct Held {
    #[entities]
    entity: Entity,
    #[entities]
    by: Entity,
    /// The way that it pushes, and where its face on that side is, which tells a grid's boxes apart.
    side: Side,
    front: f32,
}

impl Held {
    fn is_by(&self, solid: &Body) -> bool {
        solid.entity == self.by
            && solid.role.one_way.is_none_or(|side| side == self.side)
            && !(solid.is_static()
                && self.side.is_beyond(face(&solid.bounds(), self.side), self.front))
    }
}

impl MapEntities for Pressed {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
        self.sort();
    }
}

impl Pressed {
    pub(super) fn append(&mut self, more: &mut Self) {
        self.0.append(&mut more.0);
    }

    pub(super) fn sort(&mut self) {
        self.0.sort_by_key(|held| held.entity);
    }

    /// The solids that press a body, and which way, the deepest first.
    fn on(&self, entity: Entity) -> impl Iterator<Item = &Held> {
        let from = self.0.partition_point(|held| held.entity < entity);
        self.0[from..].iter().take_while(move |held| held.entity == entity)
    }

    pub(super) fn is_held(&self, entity: Entity, axis: usize) -> bool {
        self.on(entity).any(|held| held.side.axis() == axis)
    }

    /// The way that a solid presses a body, if it does.
    pub(crate) fn way(&self, entity: Entity, solid: &Body) -> Option<Side> {
        self.on(entity).find(|held| held.is_by(solid)).map(|held| held.side)
    }
}

#[derive(Clone, Copy)]
struct Press {
    part: Slot,
    by: Slot,
    /// The way that it pushes.
    side: Side,
    /// What keeps the body from giving way, once that is known.
    against: Option<Slot>,
}

/// The solids that push one body in this step.
#[derive(Default)]
pub(super) struct Presses(SmallVec<[Press; 2]>);

impl Presses {
    /// The presses of the last step that the body started this one in.
    pub(super) fn still_on(obstacles: &Obstacles, before: &Pressed) -> Self {
        let (bodies, mut presses) = (obstacles.bodies, Self::default());
        let body = &bodies[obstacles.first];
        let Some((start, _)) = body.previous() else { return presses };
        for held in before.on(body.entity) {
            for (part, shape) in obstacles.parts(start) {
                for by in bodies.pieces(held.by, shape.bounds()) {
                    let solid = &bodies[by];
                    if held.is_by(solid)
                        && obstacles.includes(part, by)
                        && (solid.is_static() || solid.previous().is_some())
                        && shape.is_in(&solid.leg().from.rounded())
                        && !presses.pairs().any(|pair| pair == [part, by])
                    {
                        presses.add(part, by, held.side);
                    }
                }
            }
        }
        presses.add_rest_of_walls(start, obstacles);
        presses
    }

    /// A body that is left in a static solid moves along it freely. So that tiles have no seams, it
    /// does so in every static solid on its way that reaches no further into the gap.
    fn add_rest_of_walls(&mut self, start: Vec3, obstacles: &Obstacles) {
        let bodies = obstacles.bodies;
        for Press { part, by, side, .. } in self.0.clone() {
            let shape = bodies[part].shape;
            let way = shape.bounds().union(&shape.at(start).bounds());
            obstacles.touching(part, &shape, way, |slot, solid| {
                if solid.is_behind(&bodies[by], side)
                    && solid.role.one_way.is_none()
                    && !self.pairs().any(|pair| pair == [part, slot])
                {
                    self.add(part, slot, side);
                }
            });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each pressed part, with the solid that presses it.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [Slot; 2]> {
        self.0.iter().map(|press| [press.part, press.by])
    }

    pub(super) fn add(&mut self, part: Slot, by: Slot, side: Side) {
        self.0.push(Press { part, by, side, against: None });
    }

    /// At the end of a path, lets each press push the body as far as it will go, and keeps those
    /// that it cannot get away from.
    pub(super) fn bear_down(&mut self, mut position: Vec3, obstacles: &Obstacles) -> Vec3 {
        self.0.retain(|Press { part, by, side, against }| {
            let (bounds, axis) = (obstacles.bodies[*by].bounds(), side.axis());
            let shape = obstacles.bodies[*part].shape.at(position);
            if shape.is_in_line_with(&bounds, axis) && !shape.is_clear_of(&bounds, *side) {
                (position[axis], *against) =
                    obstacles.advance(position, *side, shape.flush(&bounds, *side));
            }
            against.is_some() && !shape.at(position).is_clear_of(&bounds, *side)
        });
        position
    }

    /// If the body is in a gap that is too narrow for it, leaves it in the solids of one side.
    pub(super) fn find_vice(&mut self, position: Vec3, obstacles: &mut Obstacles) {
        let Some(vice::Vice { side, against, pressing }) = vice::find(position, obstacles) else {
            return;
        };
        self.0.extend(pressing.iter().map(|&[part, by]| Press {
            part,
            by,
            side,
            against: Some(against),
        }));
        obstacles.ignored.extend(pressing);
    }

    /// Remembers the presses for the next step, and returns the event for the deepest.
    pub(super) fn finish(
        mut self,
        bodies: &Bodies,
        position: Vec3,
        pressed: &mut Pressed,
    ) -> Option<CrushEvent> {
        let depth = |press: &Press| {
            depth(
                &bodies[press.part].shape.at(position).bounds(),
                &bodies[press.by].bounds(),
                press.side,
            )
        };
        self.0.retain(|press| {
            bodies[press.part].shape.at(position).bounds().overlaps(&bodies[press.by].bounds())
        });
        self.0.sort_by_key(|press| (ordered(-depth(press)), rank(&bodies[press.by].bounds())));
        let deepest = self.0.first()?;
        let entity = bodies[deepest.part].entity;
        pressed.0.extend(self.0.iter().map(|press| Held {
            entity,
            by: bodies[press.by].entity,
            side: press.side,
            front: face(&bodies[press.by].bounds(), press.side),
        }));
        Some(CrushEvent {
            entity,
            by: bodies[deepest.by].entity,
            against: bodies[deepest.against?].entity,
            normal: deepest.side.normal(),
            depth: depth(deepest),
        })
    }
}
