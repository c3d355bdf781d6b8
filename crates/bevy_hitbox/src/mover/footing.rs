//! What a body stands on: a floor, or else a low ledge that it is part way up, or else the steep faces
//! that it is wedged between.

use bevy::{math::DVec3, prelude::*};
use hitbox_core::{
    bounds::{ordered, rank},
    plane::{Plane, project},
    shape::placed::Placed,
};
use smallvec::SmallVec;

use super::{ledge, ledge::Riser, obstacles::Obstacles};
use crate::{
    components::ground::Floor,
    store::{BodyId, Slot, Store, Walker},
};

/// A contact that may hold a body up.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub(crate) part: Slot,
    pub(crate) solid: BodyId,
    pub(crate) normal: Vec3,
    /// Of two, the one with more comes first.
    pub(crate) cover: f32,
}

/// The footing that a body stands on, with the normal of its ground. It is on the `preferred` solid if it
/// can be. `as_ledge` is [`Footing::as_ledge`].
pub(crate) fn choose(
    footings: impl Iterator<Item = Footing> + Clone,
    preferred: Option<BodyId>,
    walker: &Walker,
    store: &Store,
    as_ledge: impl Fn(Footing) -> Option<Footing>,
) -> Option<Footing> {
    let key = |it: &Footing| {
        (Some(it.solid) == preferred, ordered(it.cover), rank(&store.at(it.solid).bounds()))
    };
    let upwards = || footings.clone().filter(|it| it.normal.y > 0.0);
    if let Some(floor) = upwards().filter(|it| walker.is_floor(it.normal)).max_by_key(key) {
        return Some(floor);
    }
    let steep = upwards().max_by_key(key)?;
    if let Some(ledge) = walker.step_up.and_then(|_| upwards().filter_map(as_ledge).max_by_key(key))
    {
        return Some(ledge);
    }
    let faces = footings.map(|it| Plane { normal: it.normal.as_dvec3().normalize(), offset: 0.0 });
    let fall = project(DVec3::NEG_Y, &SmallVec::<[_; 4]>::from_iter(faces));
    // What is left of a fall is the sine of the slope that it would go down. In a groove that is less than a face's.
    let is_gentle =
        |least: f32| fall.is_none_or(|fall| 1.0 - fall.length_squared() > f64::from(least * least));
    let is_wedged = walker.least_rise.is_some_and(is_gentle);
    is_wedged.then_some(Footing { normal: Vec3::Y, ..steep })
}

impl Footing {
    /// The same with the normal of the top, if a body at a position is part way up a ledge here.
    pub(crate) fn as_ledge(
        self,
        position: Vec3,
        walker: &Walker,
        obstacles: &Obstacles,
    ) -> Option<Self> {
        let pair = obstacles.shapes(
            &obstacles.part(self.part, position),
            &obstacles.get(self.part, obstacles.store.at(self.solid))?,
        )?;
        let normal = pair.parting(position.into()).normal;
        let riser = Riser {
            part: self.part,
            position,
            point: pair.touching_point(position.into(), normal),
            normal,
            footing: f64::MIN,
        };
        Some(Self { normal: ledge::find(&riser, walker, obstacles)?.normal, ..self })
    }

    /// Of merged cells, it names the one that is nearest below the middle of the `part`.
    pub(crate) fn floor(&self, part: &Placed, store: &Store) -> Floor {
        let (solid, feet) = (store.at(self.solid), part.center().with_y(part.bounds().min.y));
        Floor { entity: solid.entity(), part: solid.part_at(feet), normal: self.normal }
    }
}
