//! A whole move at once, for games with a controller of their own.

use std::cell::RefCell;

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::{
    bounds::intersection,
    mover::{Course, Faces, Hit, Listener, Move, Mover, Obstacles, Settings, Sweep},
    shape::Shape,
    surface::is_filled,
    tolerance::CAST_MARGIN,
};
use hitbox_tree::Vector;

use super::{HitboxFilter, HitboxQuery, placed};
use crate::{
    Bounds, Part, Response,
    grid::Group,
    rules,
    solids::Solids,
    store::{Body, Store},
};

/// The number of the box among the mover's parts.
const ONLY_PART: u32 = 0;

/// The result of [`HitboxQuery::move_box`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved<V = Vec3> {
    /// Where the centre of the box ends.
    pub center: V,
    /// What it hit, in order.
    pub hits: Vec<MoveHit<V>>,
}

/// One thing that a moving box or hitbox hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveHit<V = Vec3> {
    /// The hitbox.
    pub entity: Entity,
    /// Its owner, which may be the hitbox itself.
    pub owner: Entity,
    /// Its part that was hit, or its cell if it is a grid.
    pub part: Part,
    /// What the box did there.
    pub response: Response,
    /// How far through the whole move it happened, from 0 to 1.
    pub fraction: f32,
    /// Where the centre of the box was, or the translation of the hitbox.
    pub center: V,
    /// The middle of where the shapes touched.
    pub point: V,
    /// The outward direction of the face that was hit.
    pub normal: V,
}

impl<V: Vector> MoveHit<V> {
    pub(super) fn new(body: Body, hit: &Hit, sweep: &Sweep, response: Response) -> Self {
        Self {
            entity: body.entity(),
            owner: body.role().owner,
            part: body.part_at(hit.face.point),
            response,
            fraction: sweep.fraction(hit) as f32,
            center: V::from_3d(sweep.at(hit).position),
            point: V::from_3d(hit.face.point),
            normal: V::from_3d(hit.normal()),
        }
    }
}

impl HitboxQuery<'_, '_> {
    /// Works out where a box of this full size would end if it moved by `movement`. It changes
    /// nothing. `respond` is asked about each hitbox, and the part that is hit, as the box reaches it.
    /// An answer that passes through holds for the rest of the move: for that part of a hitbox, or for
    /// all of a grid's tiles of that tag and kind.
    ///
    /// The box can leave what it starts in, and that is not listed. It meets a
    /// [`OneWay`](crate::OneWay) only on the blocking side. After 256 turns it stops where it is.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// #[derive(Component)]
    /// struct Ball(Vec2);
    ///
    /// fn bounce(mut balls: Query<(&mut Transform, &mut Ball)>, hitboxes: HitboxQuery) {
    ///     for (mut transform, mut ball) in &mut balls {
    ///         let (center, size) = (transform.translation.xy(), Vec2::splat(8.0));
    ///         let walls = HitboxFilter::solids();
    ///         let moved = hitboxes.move_box(center, size, ball.0, &walls, |_, _| Response::Bounce);
    ///         transform.translation = moved.center.extend(0.0);
    ///         for hit in moved.hits {
    ///             ball.0 = ball.0.reflect(hit.normal);
    ///         }
    ///     }
    /// }
    /// ```
    pub fn move_box<V: Vector>(
        &self,
        center: V,
        size: V,
        movement: V,
        filter: &HitboxFilter,
        respond: impl FnMut(Entity, Part) -> Response,
    ) -> Moved<V> {
        let start = placed(center, size);
        let (store, goal) = (&self.trees.store, start.position + movement.to_3d());
        if !start.is_finite() || !start.at(goal).is_finite() {
            return Moved { center, hits: Vec::new() };
        }
        let passed = &RefCell::default();
        let mut listener =
            Answers { store, respond, passed, sunk_in: Vec::new(), hits: Vec::new() };
        let admit = |part, body: Body| {
            let is_obstacle = self.admits(body, filter) && !is_passed(body, passed);
            is_obstacle
                .then(|| body.as_obstacle(part, Faces::from_outside(rules::blocking_sides(body))))
        };
        let level = Solids::new(store, self.trees(filter), &admit);
        let mut obstacles = Obstacles::new(&level, [(ONLY_PART, start, None)]);
        obstacles.around(ONLY_PART, start.bounds(), |it| {
            listener.sunk_in.extend(obstacles.is_in(&start, it).then(|| store.at(it.id)));
        });
        let course = Course {
            kind: Move::Push,
            start: start.position,
            goal,
            settings: &Settings::default(),
            is_grounded: false,
            rises: false,
        };
        let end = Mover::default().move_body(&course, &mut obstacles, &mut listener).end;
        Moved { center: V::from_3d(end), hits: listener.hits }
    }
}

/// Asks the game about each hit, and lists them.
struct Answers<'a, V, F> {
    store: &'a Store,
    respond: F,
    passed: &'a RefCell<HashSet<Passed>>,
    /// The bodies that the box started in, and those that it has reached under their surface.
    sunk_in: Vec<Body<'a>>,
    hits: Vec<MoveHit<V>>,
}

impl<V: Vector, F: FnMut(Entity, Part) -> Response> Listener for Answers<'_, V, F> {
    fn may_pass(&self) -> bool {
        true
    }

    fn respond(&mut self, hit: &Hit, sweep: &Sweep) -> Response {
        let body = self.store.at(hit.obstacle.id);
        if is_passed(body, self.passed) {
            return Response::Ignore;
        }
        if is_under_the_surface(body, hit, sweep, &self.sunk_in) {
            self.sunk_in.push(body);
            return Response::Ignore;
        }
        let response = (self.respond)(body.entity(), body.part_at(hit.face.point));
        if response != Response::Ignore {
            self.hits.push(MoveHit::new(body, hit, sweep, response));
        }
        if response.passes_through() {
            self.passed.borrow_mut().insert(Passed::of(body));
        }
        response
    }
}

/// A body with leaves is passed leaf by leaf.
fn is_passed(body: Body, passed: &RefCell<HashSet<Passed>>) -> bool {
    let (passed, is_convex) = (passed.borrow(), body.id().is_leaf() || !body.has_leaves());
    is_convex && !passed.is_empty() && passed.contains(&Passed::of(body))
}

/// Whether a box has hit a face that is covered by the solids which it is `sunk_in`.
fn is_under_the_surface(body: Body, hit: &Hit, sweep: &Sweep, sunk_in: &[Body]) -> bool {
    let can_cover = |cover: &&Body| body.role().solid.is_some() && rules::can_cover(**cover, body);
    let (covers, there) = (sunk_in.iter().filter(can_cover), sweep.at(hit));
    let holds = |point| {
        covers
            .clone()
            .any(|cover| Shape::from(Bounds::from_corners(point, point)).touches(&cover.shape()))
    };
    let out = CAST_MARGIN * there.slack().element_sum() * hit.normal();
    let Bounds { min, max } = intersection(&there.bounds(), &body.bounds());
    let patch = Bounds::from_corners(min + out / 2.0, max + out);
    if hit.face.plane.is_slanted() || !patch.min.cmplt(patch.max).all() {
        return holds(hit.face.point + out);
    }
    is_filled(patch, &Vec::from_iter(covers.clone().map(|cover| cover.bounds())), holds)
}

/// What one answer that passes through holds for: a part of a hitbox, or a group of a grid's cells.
#[derive(PartialEq, Eq, Hash)]
struct Passed {
    unit: (Entity, Group),
    part: Option<usize>,
}

impl Passed {
    fn of(body: Body) -> Self {
        let part = body.part_at(Vec3::ZERO).index();
        Self { unit: body.unit(), part }
    }
}
