//! A whole move at once, for games with a controller of their own.

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_tree::Vector;

use super::{HitboxFilter, HitboxQuery, placed};
use crate::{
    Part,
    geometry::{path::Leg, placed::Placed, shape::refine},
    mover::{
        Turn,
        obstacles::{Obstacle, Obstacles},
        push_out::Search,
        sweep::{Hit, Sweep},
        travel,
    },
    rules::Faces,
    store::Body,
};

/// The number of the box among the mover's parts.
const ONLY_PART: u32 = 0;

/// What a moving box does at something that it hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// The move ends there.
    Stop,
    /// It goes on with the part of the move that runs along the face.
    Slide,
    /// It goes on with the rest of the move mirrored in the face.
    Bounce,
    /// It passes through, and the hit is listed.
    Cross,
    /// It passes through, and the hit is not listed.
    Ignore,
}

/// The result of [`HitboxQuery::move_box`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved<V = Vec3> {
    /// Where the centre of the box ends.
    pub center: V,
    /// What it hit, in order.
    pub hits: Vec<MoveHit<V>>,
}

/// One thing that a moving box hit.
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
    /// Where the centre of the box was.
    pub center: V,
    /// The middle of where the boxes touched.
    pub point: V,
    /// The outward direction of the face that was hit.
    pub normal: V,
}

impl HitboxQuery<'_, '_> {
    /// Works out where a box of this full size would end if it moved by `movement`. It changes
    /// nothing. `respond` is asked about each hitbox, and the part that is hit, as the box reaches it.
    /// An answer that passes through holds for the rest of the move: for that part of a hitbox, or for
    /// all of a grid's tiles of that tag and kind.
    ///
    /// The box can leave what it starts in, and that is not listed. It meets a
    /// [`OneWay`](crate::OneWay) only on the blocking side. It meets other shapes at their upright
    /// bounds: solid ones always, and the rest if it would touch the shape itself. After 256 turns
    /// it stops where it is.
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
        mut respond: impl FnMut(Entity, Part) -> Response,
    ) -> Moved<V> {
        let start = placed(center, size);
        let mut sweeps = [Sweep::new(&start, start.position + movement.to_3d())];
        let (store, mut hits) = (&self.trees.store, Vec::new());
        if !start.bounds().is_finite() || !sweeps[0].goal.bounds().is_finite() {
            return Moved { center, hits };
        }
        let admit = |part, body: Body| {
            self.admit(body.slot, filter).map(|body| Obstacle::resting(part, body, Faces::of(body)))
        };
        let obstacles = Obstacles::new(store, self.trees(filter), [(ONLY_PART, start)], &admit);
        let mut passed = HashSet::new();
        travel(&mut sweeps, |sweeps| {
            for hit in self.hits_in_order(&sweeps[0], &obstacles) {
                let body = store.body(hit.obstacle.slot);
                if passed.contains(&Passed::of(body)) {
                    continue;
                }
                let part = body.part_at(hit.impact.point);
                let response = respond(body.entity(), part);
                if response != Response::Ignore {
                    hits.push(MoveHit {
                        entity: body.entity(),
                        owner: body.role().owner,
                        part,
                        response,
                        fraction: sweeps[0].fraction(&hit) as f32,
                        center: V::from_3d(sweeps[0].at(&hit).position),
                        point: V::from_3d(hit.impact.point),
                        normal: V::from_3d(hit.side.normal()),
                    });
                }
                match response {
                    Response::Stop => return Some((hit, Turn::Stop)),
                    Response::Slide => return Some((hit, Turn::Slide)),
                    Response::Bounce => return Some((hit, Turn::Bounce)),
                    Response::Cross | Response::Ignore => _ = passed.insert(Passed::of(body)),
                }
            }
            None
        });

        // A move that ends within rounding of a face has not hit it, but must not end in it.
        let is_sliver = |part: &Placed, obstacle: &Obstacle| {
            let body = store.body(obstacle.slot);
            body.role().solid.is_some()
                && !passed.contains(&Passed::of(body))
                && part.bounds().overlaps(&obstacle.bounds)
                && !part.is_in(&obstacle.bounds)
        };
        let goal = sweeps[0].goal;
        let end = Search::default().polish(goal, |at| obstacles.blocker(at, at, is_sliver));
        Moved { center: V::from_3d(end.unwrap_or(goal.position)), hits }
    }

    /// All that the current leg meets. What is not solid counts only if its exact shape is met.
    fn hits_in_order(&self, sweep: &Sweep, obstacles: &Obstacles) -> Vec<Hit> {
        let mut hits = Vec::new();
        obstacles.hits(ONLY_PART, sweep, |hit| {
            let body = self.trees.store.body(hit.obstacle.slot);
            let outline = body.outline().filter(|_| body.role().solid.is_none());
            let legs = [&sweep.leg(), &Leg::new(body.bounds(), body.bounds())];
            if refine(hit.impact, [None, outline], legs).is_some_and(|impact| impact.time < 1.0) {
                hits.push(hit);
            }
            1.0
        });
        hits.sort_unstable_by(Hit::compare);
        hits
    }
}

/// What one answer that passes through holds for: a part of a hitbox, or a group of a grid's cells.
#[derive(PartialEq, Eq, Hash)]
struct Passed {
    entity: Entity,
    group: u32,
    part: Option<usize>,
}

impl Passed {
    fn of(body: Body) -> Self {
        let part = body.part_at(Vec3::ZERO).index();
        Self { entity: body.entity(), group: body.role().group, part }
    }
}
