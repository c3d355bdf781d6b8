//! Exact answers about where the hitboxes are.

mod cast;
mod filter;
mod geometry;
mod move_box;
mod nearest;
mod overlap;
mod past;
mod polygons;
mod walk;

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemParam},
    platform::collections::HashSet,
    prelude::*,
};
use hitbox_core::{
    bounds::{ordered, rank},
    shape::{Outline, Placed, Shape},
};
use hitbox_tree::{Cast, Next, Tree, Vector};

use crate::{
    Bounds, Hitbox, HitboxTrees, Part,
    collisions::Alive,
    frame::{PartFigure, figures},
    store::Body,
};

pub use filter::HitboxFilter;
pub use move_box::{MoveHit, Moved};
pub use overlap::Overlap;
pub use past::{Moment, PastHitboxes};
pub use walk::{Walked, Walking, WalkingComponents, WalkingComponentsItem};

/// A system parameter for spatial queries. Each takes [`Vec2`]s in 2D, where z is ignored, or
/// [`Vec3`]s.
///
/// It sees hitboxes where the last step or [`refresh_hitboxes`](crate::refresh_hitboxes) left them,
/// less those that were despawned or disabled since. It does not borrow `Transform`. Results come
/// in an order that depends only on the boxes, and input that is not finite finds nothing.
#[derive(SystemParam)]
pub struct HitboxQuery<'w, 's> {
    trees: Res<'w, HitboxTrees>,
    alive: Query<'w, 's, (), Alive>,
}

/// A hitbox that a ray, a cast or a search for the nearest found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<V = Vec3> {
    /// The hitbox.
    pub entity: Entity,
    /// Its owner, which may be the hitbox itself.
    pub owner: Entity,
    /// Its part that was reached, or its cell if it is a grid.
    pub part: Part,
    /// How far the query went to reach it.
    pub distance: f32,
    /// Where it was reached. For a cast, the middle of where the shapes touch.
    pub point: V,
    /// The outward direction of its surface there, or `None` if the query started inside it.
    pub normal: Option<V>,
}

impl<V: Vector> Hit<V> {
    /// Whether the query started inside the hitbox. The distance is then zero.
    pub fn started_inside(&self) -> bool {
        self.normal.is_none()
    }

    fn new(body: Body, distance: f32, point: Vec3, normal: Option<Vec3>) -> Self {
        Self {
            entity: body.entity(),
            owner: body.role().owner,
            part: body.part_at(point),
            distance,
            point: V::from_3d(point),
            normal: normal.map(V::from_3d),
        }
    }
}

impl HitboxQuery<'_, '_> {
    /// The hitboxes that contain a point, if only on their surface.
    pub fn at_point<V: Vector>(&self, point: V, filter: &HitboxFilter) -> Vec<Entity> {
        let point = Bounds::from_corners(point, point);
        self.in_order(point, filter, |body| Shape::from(point).touches(&body.shape()))
    }

    /// Each part of a hitbox, and each cell of a grid, that is at a point. One on a surface counts.
    pub fn parts_at_point<V: Vector>(
        &self,
        point: V,
        filter: &HitboxFilter,
    ) -> Vec<(Entity, Part)> {
        let (point, mut found) = (Bounds::from_corners(point, point), Vec::new());
        self.for_each_touching(point, filter, |body| {
            overlap::for_each_part(body, &point.grown(body.placed().rounding()), |part, shape| {
                if Shape::from(point).touches(&shape) {
                    found.push((rank(&shape.bounds), body.entity(), part));
                }
            });
        });
        found.sort_unstable();
        let mut listed = HashSet::new();
        found
            .into_iter()
            .map(|(_, entity, part)| (entity, part))
            .filter(|&it| listed.insert(it))
            .collect()
    }

    /// The hitboxes that overlap a box of this full size. Sharing a face is not overlap.
    pub fn in_box<V: Vector>(&self, center: V, size: V, filter: &HitboxFilter) -> Vec<Entity> {
        let bounds = Bounds::from_center_size(center, size);
        self.in_order(bounds, filter, |body| {
            Shape::from(bounds).overlaps(&body.shape()) || body.has_in_seam(bounds)
        })
    }

    /// Whether a dynamic solid of this full size would be left in peace here: it is in no solid,
    /// one-ways and rounding aside. To ask about a solid that exists, exclude it.
    pub fn fits<V: Vector>(&self, center: V, size: V, filter: &HitboxFilter) -> bool {
        self.has_room_for(&placed(center, size), None, filter)
    }

    /// The same for any hitbox, were its entity to have the transform `pose` in the world.
    pub fn fits_hitbox(&self, hitbox: &Hitbox, pose: Transform, filter: &HitboxFilter) -> bool {
        let fits = |it: &PartFigure| self.has_room_for(&it.figure.0, it.figure.1.as_ref(), filter);
        figures(hitbox, &pose).is_some_and(|figures| figures.iter().all(fits))
    }

    fn has_room_for(
        &self,
        shape: &Placed,
        outline: Option<&Outline>,
        filter: &HitboxFilter,
    ) -> bool {
        let is_wall = |body: Body| body.role().solid.is_some() && body.role().one_way.is_none();
        let is_in = |body: Body| body.met_by(shape, outline).at(shape).is_in();
        let is_in_the_way = |body: Body| {
            is_wall(body) && (is_in(body) || outline.is_none() && body.has_in_seam(shape.bounds()))
        };
        shape.bounds().is_finite()
            && self.meeting(shape.bounds(), filter, is_in_the_way).next().is_none()
    }

    /// Whether a body is still there, and passes the filter.
    fn admits(&self, body: Body, filter: &HitboxFilter) -> bool {
        self.alive.contains(body.entity()) && filter.admits(body)
    }

    /// The trees that hold all that can pass a filter. That of the loose bodies costs a build, so it
    /// is asked for only if it has to be.
    fn trees(&self, filter: &HitboxFilter) -> impl Iterator<Item = &Tree> + use<'_> {
        let store = &self.trees.store;
        let wants_loose = !store.loose().is_empty()
            && filter.admits_triggers_on(store.loose_layers().memberships);
        let both: [&Tree; 2] = [store.static_tree(), store.dynamic_tree()];
        both.into_iter().chain(wants_loose.then(|| store.loose_tree()))
    }

    fn touching(&self, bounds: Bounds, filter: &HitboxFilter) -> impl Iterator<Item = Body<'_>> {
        let trees = self.trees(filter).filter(move |_| bounds.is_finite());
        let slots = trees.flat_map(move |tree| match filter.layers {
            Some(mask) => tree.query(bounds).on_layers(mask),
            None => tree.query(bounds),
        });
        slots.map(|slot| self.trees.store.body(slot)).filter(|&body| self.admits(body, filter))
    }

    /// Those of them that pass a test, or that have a leaf that does.
    fn meeting(
        &self,
        bounds: Bounds,
        filter: &HitboxFilter,
        test: impl Fn(Body) -> bool,
    ) -> impl Iterator<Item = Body<'_>> {
        self.touching(bounds, filter).filter(move |body| {
            body.any_leaf(bounds, |leaf| filter.admits_leaf(leaf) && test(leaf))
        })
    }

    /// Their entities, each once. A grid has the place of its first cell that passes.
    fn in_order(
        &self,
        bounds: Bounds,
        filter: &HitboxFilter,
        test: impl Fn(Body) -> bool,
    ) -> Vec<Entity> {
        let place = |body: Body| {
            let mut least = None;
            if body.role().is_in_grid {
                _ = body.for_each_leaf(bounds, |leaf| {
                    let place = rank(&leaf.bounds());
                    if least.is_none_or(|least| place < least)
                        && filter.admits_leaf(leaf)
                        && test(leaf)
                    {
                        least = Some(place);
                    }
                });
            }
            least.unwrap_or_else(|| rank(&body.bounds()))
        };
        let mut bodies =
            Vec::from_iter(self.meeting(bounds, filter, &test).map(|body| (place(body), body)));
        bodies.sort_unstable_by_key(|&(place, _)| place);
        let mut listed = EntityHashSet::default();
        bodies.retain(|(_, body)| body.is_whole() || listed.insert(body.entity()));
        bodies.into_iter().map(|(_, body)| body.entity()).collect()
    }

    /// Calls `found` with each convex body and each leaf that touches some bounds.
    fn for_each_touching<'a>(
        &'a self,
        bounds: Bounds,
        filter: &HitboxFilter,
        mut found: impl FnMut(Body<'a>),
    ) {
        for body in self.touching(bounds, filter) {
            _ = body.for_each_leaf(bounds, |leaf| {
                if filter.admits_leaf(leaf) {
                    found(leaf);
                }
            });
        }
    }

    /// Runs a cast on the trees. `found` is given the distance that is of interest, and returns it anew, if
    /// any still is.
    fn search<'a>(
        &'a self,
        cast: Cast,
        filter: &HitboxFilter,
        mut found: impl FnMut(Body<'a>, f32) -> Option<f32>,
    ) {
        let cast = filter.layers.map_or(cast, |mask| cast.on_layers(mask));
        let mut limit = Some(f32::INFINITY);
        for tree in self.trees(filter) {
            tree.cast(&cast, |slot, distance| {
                let body = self.trees.store.body(slot);
                if let Some(within) =
                    limit.filter(|&limit| distance <= limit && self.admits(body, filter))
                {
                    limit = found(body, within);
                }
                limit.map_or(Next::Stop, Next::Within)
            });
        }
    }
}

/// Hits sort by distance, then by a number that is lower for the better of two, and then by place.
type Order = (i32, i32, [i32; 6]);

fn order<V>(hit: &Hit<V>, tie: f32, bounds: &Bounds) -> Order {
    (ordered(hit.distance), ordered(tie), rank(bounds))
}

fn placed<V: Vector>(center: V, size: V) -> Placed {
    Placed::new(center.to_3d(), Bounds::from_center_size(Vec3::ZERO, size.to_3d()), V::IS_2D)
}
