//! A dynamic solid between two immovable ones that leave it too little room.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use smallvec::SmallVec;

use super::obstacles::Obstacles;
use crate::{
    CrushEvent, Side,
    bodies::Bodies,
    body::{Body, Slot},
    geometry::{depth, depths, face, intersection, ordered, placed::Placed, rank},
};

/// For each pressed body, the solids that it was left in and the way that each presses it.
///
/// Depth alone would say, once a press is deep enough, that the way out is sideways.
#[derive(Resource, Clone, Default)]
pub(crate) struct Pressed(EntityHashMap<SmallVec<[(Entity, Side); 2]>>);

impl Pressed {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.keys().copied()
    }

    pub(crate) fn on(&self, entity: Entity) -> &[(Entity, Side)] {
        self.0.get(&entity).map_or(&[], |presses| presses)
    }
}

#[derive(Clone, Copy)]
struct Press {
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
    pub(super) fn still_on(bodies: &Bodies, body: &Body, before: &Pressed) -> Self {
        let (Some((start, _)), obstacles) = (body.previous, Obstacles::of(bodies, body)) else {
            return Self::default();
        };
        let presses = before.on(body.entity).iter().filter_map(|&(entity, side)| {
            let by = bodies
                .slot(entity)
                .filter(|&slot| obstacles.includes(slot) && bodies[slot].previous.is_some())?;
            body.shape.at(start).is_in(&bodies[by].leg().from.rounded()).then_some(Press {
                by,
                side,
                against: None,
            })
        });
        Self(presses.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().map(|press| press.by)
    }

    pub(super) fn add(&mut self, by: Slot, side: Side) {
        self.0.push(Press { by, side, against: None });
    }

    /// At the end of a path, lets each press push the body as far as it will go, and keeps those
    /// that it cannot get away from.
    pub(super) fn bear_down(&mut self, mut shape: Placed, obstacles: &Obstacles) -> Placed {
        self.0.retain(|Press { by, side, against }| {
            let (bounds, axis) = (obstacles.bodies[*by].bounds(), side.axis());
            if shape.is_in_line_with(&bounds, axis) && !shape.is_clear_of(&bounds, *side) {
                (shape.position[axis], *against) =
                    obstacles.advance(&shape, *side, shape.flush(&bounds, *side));
            }
            against.is_some() && !shape.is_clear_of(&bounds, *side)
        });
        shape
    }

    /// Looks for two solids that face each other across a gap that holds the body's centre and is
    /// too narrow for it. The body is then left in the kinematic one, or else the upper one.
    pub(super) fn find_vice(&mut self, shape: &Placed, obstacles: &mut Obstacles) {
        let sides = Side::usable(shape.is_rectangle()).iter().filter(|side| side.is_positive());
        let vices = sides.filter_map(|&side| vice(shape, obstacles, side));
        let Some((_, side, against)) = vices.min_by_key(|&(depth, ..)| ordered(depth)) else {
            return;
        };
        let resting = shape
            .with(side.axis(), shape.flush(&obstacles.bodies[against].bounds(), side.opposite()));
        let resting_jaws = jaws(shape, obstacles, side.opposite())
            .filter(|(_, solid)| resting.is_in(&solid.bounds()));
        let pressing: SmallVec<[_; 4]> = resting_jaws.map(|(slot, _)| slot).collect();
        self.0.extend(pressing.iter().map(|&by| Press { by, side, against: Some(against) }));
        obstacles.ignored.extend(pressing);
    }

    /// Remembers the presses for the next step, and returns the event for the deepest.
    pub(super) fn finish(
        mut self,
        bodies: &Bodies,
        body: &Body,
        shape: &Placed,
        pressed: &mut Pressed,
    ) -> Option<CrushEvent> {
        let depth = |press: &Press| depth(&shape.bounds(), &bodies[press.by].bounds(), press.side);
        self.0.sort_by_key(|press| (ordered(-depth(press)), rank(&bodies[press.by].bounds())));
        let deepest = self.0.first()?;
        pressed.0.insert(
            body.entity,
            self.0.iter().map(|press| (bodies[press.by].entity, press.side)).collect(),
        );
        Some(CrushEvent {
            entity: body.entity,
            by: bodies[deepest.by].entity,
            against: bodies[deepest.against?].entity,
            normal: deepest.side.normal(),
            depth: depth(deepest),
        })
    }
}

/// The obstacles in line with the body that lie wholly to one side of its centre, within its size.
fn jaws<'a>(
    shape: &Placed,
    obstacles: &Obstacles<'a>,
    side: Side,
) -> impl Iterator<Item = (Slot, &'a Body)> {
    let (axis, back) = (side.axis(), side.opposite());
    let region = shape.bounds().grown(side.normal().abs() * shape.half[axis]);
    obstacles.touching(region, *shape).filter(move |(_, solid)| {
        solid.role.one_way.is_none_or(|blocking| blocking == back)
            && shape.is_in_line_with(&solid.bounds(), axis)
            && !side.is_beyond(shape.center()[axis], face(&solid.bounds(), back))
    })
}

/// By how much the gap on the axis of the positive side `up` is too narrow, the way that the body
/// is pressed, and the solid that it is pressed against.
fn vice(shape: &Placed, obstacles: &Obstacles, up: Side) -> Option<(f32, Side, Slot)> {
    let [(high_slot, high), (low_slot, low)] = {
        let nearest = |side: Side| {
            let key = |solid: &Body| {
                (
                    ordered(side.sign() * face(&solid.bounds(), side.opposite())),
                    rank(&solid.bounds()),
                )
            };
            jaws(shape, obstacles, side).min_by_key(|(_, solid)| key(solid))
        };
        [nearest(up)?, nearest(up.opposite())?]
    };
    let (axis, slack) = (up.axis(), shape.slack()[up.axis()]);
    let width = high.bounds().min[axis] - low.bounds().max[axis];
    let mut gap = shape.bounds();
    (gap.min[axis], gap.max[axis]) = (low.bounds().max[axis], high.bounds().min[axis]);
    // Two tiles of one floor face each other too, but across a seam or across other tiles.
    let is_filled = obstacles.touching(gap, *shape).any(|(_, solid)| {
        let between = intersection(&solid.bounds(), &gap);
        let faces = |jaw: &Body| {
            depths(&between, &jaw.bounds()).cmpgt(Vec3::ZERO).bitmask() | 1 << axis == 7
        };
        solid.bounds().overlaps(&gap)
            && (faces(low) && faces(high) || solid.bounds().contains(&gap))
    });
    let depth = 2.0 * shape.half[axis] - width;
    let (side, against) = if high.is_static() && !low.is_static() {
        (up, high_slot)
    } else {
        (up.opposite(), low_slot)
    };
    (width > slack && depth > slack && !is_filled).then_some((depth, side, against))
}
