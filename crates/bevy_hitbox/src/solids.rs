//! The store, as the mover sees it.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::math::DVec3;
use hitbox_core::{
    mover::{Edge, Faces, Grounds, Level, MOST_EDGES, Mobility, Obstacle, ground::Support},
    pair::Pairing,
    path::{Exact, Leg},
    shape::{BodyId, Outline, Placed},
    spin::Spin,
    up::Up,
};
use hitbox_tree::{Next, Tree};

use crate::{
    Bounds, Solid,
    components::ground::Floor,
    store::{Body, Slot, Store},
};

/// One question looks at no more leaves of one body, so that a huge mover in a grid takes a bounded time.
const MOST_LEAVES: usize = 1 << 15;

/// Says what obstacle a body is to a part of the mover, if it is any.
pub(crate) type Admit<'a> = &'a dyn Fn(Slot, Body) -> Option<Obstacle>;

pub(crate) struct Solids<'a> {
    store: &'a Store,
    /// They hold each obstacle once, by a box around its path.
    trees: ArrayVec<&'a Tree, 3>,
    admit: Admit<'a>,
}

impl<'a> Solids<'a> {
    #[inline(always)]
    pub(crate) fn new(
        store: &'a Store,
        trees: impl IntoIterator<Item = &'a Tree>,
        admit: Admit<'a>,
    ) -> Self {
        Self { store, trees: trees.into_iter().filter(|tree| !tree.is_empty()).collect(), admit }
    }
}

impl Level for Solids<'_> {
    fn for_each_in(&self, part: Slot, region: Bounds, found: &mut dyn FnMut(Obstacle)) {
        for slot in self.trees.iter().flat_map(|tree| tree.query(region)) {
            let mut count = 0;
            _ = self.store.body(slot).for_each_leaf(region, |body| {
                (self.admit)(part, body).into_iter().for_each(&mut *found);
                count += 1;
                if count < MOST_LEAVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
    }

    fn for_each_along(
        &self,
        part: Slot,
        leg: Leg,
        past: &dyn Fn(&Obstacle) -> (Exact, DVec3),
        found: &mut dyn FnMut(Obstacle) -> f32,
    ) {
        let (cast, mut until) = (leg.cast(), 1.0 + f32::EPSILON);
        for tree in &self.trees {
            tree.cast(&cast, |slot, _| {
                let body = self.store.body(slot);
                match (self.admit)(part, body) {
                    Some(whole) if body.has_leaves() => {
                        body.cast_leaves(past(&whole), until, |leaf| {
                            until = (self.admit)(part, leaf).map_or(until, &mut *found);
                            Next::Within(until)
                        })
                    }
                    obstacle => until = obstacle.map_or(until, &mut *found),
                }
                Next::Within(2.0 * until)
            });
        }
    }

    fn pair(&self, body: &Placed, outline: Option<&Outline>, solid: BodyId, into: &mut Pairing) {
        self.store.at(solid).pair_into(body, outline, into);
    }

    fn spin(&self, part: Slot, solid: Slot) -> Spin {
        self.store.body(solid).spin_beside(self.store.body(part)).expect("it turns")
    }

    fn whole(&self, slot: Slot) -> Bounds {
        self.store.body(slot).bounds()
    }

    fn grounds(&self) -> &dyn Grounds {
        self.store
    }
}

impl Grounds for Store {
    #[inline]
    fn bounds(&self, solid: BodyId) -> Bounds {
        self.at(solid).bounds()
    }

    #[inline]
    fn is_fixed(&self, solid: BodyId) -> bool {
        self.kinds().fixed.contains(solid.slot) && self.at(solid).conveyor().is_none()
    }

    #[inline]
    fn can_carry(&self, solid: BodyId) -> bool {
        let solid = self.at(solid);
        solid.role().carries || solid.is_dynamic() || solid.conveyor().is_some()
    }
}

impl Body<'_> {
    /// The obstacle that it is to a part of the mover, if it stands still.
    #[inline]
    pub(crate) fn as_obstacle(self, part: Slot, faces: Faces) -> Obstacle {
        let mobility = match self.role().solid {
            Some(Solid::Static) => Mobility::Static,
            Some(Solid::Kinematic) => Mobility::Kinematic,
            Some(Solid::Dynamic) => Mobility::Dynamic,
            None => Mobility::Trigger,
        };
        Obstacle::resting(part, self.id(), self.bounds(), mobility, faces, !self.has_outline())
    }
}

/// The edges near a stroll.
pub(crate) type Edges = ArrayVec<Edge, MOST_EDGES>;

/// If some bodies are a few edges of one static polyline, adds those to `edges` and returns the whole as an obstacle.
#[inline(always)]
pub(crate) fn as_polyline<'a>(
    near: &[BodyId],
    store: &'a Store,
    admit: impl FnOnce(Body<'a>) -> Option<Obstacle>,
    edges: &mut Edges,
) -> Option<Obstacle> {
    let whole = store.body(near.first().filter(|it| it.is_leaf())?.slot);
    let Outline::Composite(instance) = whole.stored_outline()? else { return None };
    for &id in near {
        let ends = (id.slot == whole.slot).then(|| instance.edge(id.leaf, whole.position()))??;
        edges.try_push(Edge::new(id, ends)).ok()?;
    }
    admit(whole).filter(|it| it.mobility == Mobility::Static && it.faces.are_all())
}

/// Names what the `part` of a body stands on. Of merged cells, it is the one that is nearest below the part's middle.
pub(crate) fn floor_of(support: &Support, part: &Placed, up: &Up, store: &Store) -> Floor {
    let solid = store.at(support.solid);
    // A slanted body's box says little of its feet, but a floor's cells lie across its up.
    let depth = if up.is_axis() { up.reach(part.half()) } else { part.half().min_element().into() };
    let feet = (part.center().as_dvec3() - up.vector() * depth).as_vec3();
    Floor { entity: solid.entity(), part: solid.part_at(feet), normal: support.normal }
}
