//! All that the mover knows of the world.

use glam::DVec3;

use crate::{
    Bounds,
    pair::{Pair, Pairing},
    path::{Exact, Leg},
    shape::{BodyId, Outline, Placed},
    side::Sides,
    spin::Spin,
};

/// The solids that a body can meet. Its parts have numbers of the caller's choice.
pub trait Level {
    /// Calls `found` with each obstacle to a part that touches a region. It may add a few that do not.
    fn for_each_in(&self, part: u32, region: Bounds, found: &mut dyn FnMut(Obstacle));

    /// Calls `found` with each obstacle that a part's box may meet on a leg. `found` returns the share of the leg that
    /// is still of interest. `past` gives the box and its move as a moving obstacle sees them.
    fn for_each_along(
        &self,
        part: u32,
        leg: Leg,
        past: &dyn Fn(&Obstacle) -> (Exact, DVec3),
        found: &mut dyn FnMut(Obstacle) -> f32,
    );

    /// Pairs a shape with a solid, where that ends the step.
    fn pair(&self, body: &Placed, outline: Option<&Outline>, solid: BodyId, into: &mut Pairing);

    /// The way of a solid that [turns](Obstacle::turns), as a part sees it.
    fn spin(&self, part: u32, solid: u32) -> Spin;

    /// The box around all the leaves of a body.
    fn whole(&self, slot: u32) -> Bounds;

    /// What the choice of a ground reads.
    fn grounds(&self) -> &dyn Grounds;
}

impl dyn Level + '_ {
    /// Returns what [`pair`](Level::pair) sets.
    #[inline]
    pub(super) fn pairing(
        &self,
        body: &Placed,
        outline: Option<&Outline>,
        solid: BodyId,
    ) -> Pairing {
        let mut pairing = Pairing::default();
        self.pair(body, outline, solid, &mut pairing);
        pairing
    }
}

/// What the choice of a ground reads of the solids.
pub trait Grounds {
    /// A solid's box. Ties go by it.
    fn bounds(&self, solid: BodyId) -> Bounds;

    /// Whether a solid is static, and no conveyor.
    fn is_fixed(&self, solid: BodyId) -> bool;

    /// Whether standing on a solid can move a body.
    fn can_carry(&self, solid: BodyId) -> bool;
}

/// What moves an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// Nothing.
    Static,
    /// The game.
    Kinematic,
    /// The game, and other solids.
    Dynamic,
    /// It is no solid. A query can still meet it.
    Trigger,
}

/// A body, as one part of the mover meets it.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// The mover's part.
    pub part: u32,
    /// The body.
    pub id: BodyId,
    /// Where it is at the end of the step.
    pub bounds: Bounds,
    /// Where its path starts, if it has one.
    pub start: Option<Bounds>,
    /// Whether it also turns on that path.
    pub turns: bool,
    /// What moves it.
    pub mobility: Mobility,
    /// Which of its faces block.
    pub faces: Faces,
    /// Whether it is its bounds, so that a part which is a box too needs no [`Pairing`].
    pub is_box: bool,
    /// The place of its pairing among those that are [gathered](super::Gathered). A level leaves it empty.
    pub pairing: Option<u8>,
}

impl Obstacle {
    /// One that stands still.
    #[inline]
    pub fn resting(
        part: u32,
        id: BodyId,
        bounds: Bounds,
        mobility: Mobility,
        faces: Faces,
        is_box: bool,
    ) -> Self {
        Self { part, id, bounds, start: None, turns: false, mobility, faces, is_box, pairing: None }
    }

    /// The mover's part, and the body.
    #[inline]
    pub fn ids(&self) -> [BodyId; 2] {
        [self.part.into(), self.id]
    }

    /// Its move in this step.
    #[inline]
    pub(super) fn travel(&self) -> DVec3 {
        let center = |bounds| Exact::from(bounds).center();
        self.start.map_or(DVec3::ZERO, |start| center(self.bounds) - center(start))
    }

    /// Whether its path may come into a region.
    #[inline]
    pub(super) fn may_reach(&self, region: &Bounds) -> bool {
        self.bounds.touches(region)
            || self.start.is_some_and(|it| self.turns || it.union(&self.bounds).touches(region))
    }
}

/// The faces of a solid that block a body: all, the one of a one-way, or those of a dynamic solid that cannot give way.
#[derive(Clone, Copy, Debug)]
pub struct Faces {
    /// The sides that they are on.
    pub sides: Sides,
    /// Whether the body came from outside those, so that it is held even while it is inside.
    pub came_from_outside: bool,
}

impl Faces {
    /// Faces that block a body wherever it is.
    #[inline]
    pub fn from_outside(sides: Sides) -> Self {
        Self { sides, came_from_outside: true }
    }

    /// Faces that stop a body which crosses them, but do not push out one that is already inside.
    #[inline]
    pub fn on_path(sides: Sides) -> Self {
        Self { sides, came_from_outside: false }
    }

    /// Whether no face lets a body in.
    #[inline]
    pub fn are_all(self) -> bool {
        self.sides == Sides::ALL
    }

    /// Whether they block the body where it is.
    #[inline]
    pub fn hold(self, pair: &Pair) -> bool {
        self.came_from_outside || pair.is_outside(self.sides)
    }
}
