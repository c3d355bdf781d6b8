//! A whole move at once, for games with a controller of their own.

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_tree::Vector;

use super::{HitboxFilter, HitboxQuery, placed};
use crate::{
    Part,
    body::Body,
    geometry::impact::Leg,
    step::resolve::push_out::{Blocker, Search},
    sweep::{MOST_TURNS, Struck, Sweep},
};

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
        let mut sweep = Sweep::new(&start, start.position + movement.to_3d());
        let (mut hits, mut passed) = (Vec::new(), HashSet::new());
        let name = |body: &Body| (body.entity, body.group(), body.part_at(Vec3::ZERO).index());
        if !start.bounds().is_finite() || !sweep.goal.bounds().is_finite() {
            return Moved { center, hits };
        }
        'legs: for turn in 0.. {
            if turn == MOST_TURNS {
                sweep.goal = sweep.here();
                break;
            }
            for struck in self.along(&sweep, filter) {
                let body = &self.trees.bodies[struck.slot];
                let Some(side) = struck.impact.side.filter(|_| !passed.contains(&name(body)))
                else {
                    continue;
                };
                let part = body.part_at(struck.impact.point);
                let (response, there) = (respond(body.entity, part), sweep.at(&struck, side));
                hits.extend((response != Response::Ignore).then(|| MoveHit {
                    entity: body.entity,
                    owner: body.role.owner,
                    part,
                    response,
                    fraction: sweep.fraction(&struck) as f32,
                    center: V::from_3d(there.position),
                    point: V::from_3d(struck.impact.point),
                    normal: V::from_3d(side.normal()),
                }));
                match response {
                    Response::Cross | Response::Ignore => {
                        passed.insert(name(body));
                        continue;
                    }
                    Response::Stop => {
                        sweep.goal = there;
                        break 'legs;
                    }
                    Response::Slide => sweep.slide(&struck, side, true),
                    Response::Bounce => sweep.bounce(&struck, side),
                }
                continue 'legs;
            }
            break;
        }
        // A move that ends within rounding of a face has not hit it, but must not end in it.
        let end = Search::default().polish(sweep.goal, |position| {
            let (at, mut least) = (start.at(position), None);
            let solids = self
                .touching(at.bounds(), filter)
                .filter(|body| body.role.solid.is_some() && !passed.contains(&name(body)));
            let slivers = solids
                .filter(|body| body.bounds().overlaps(&at.bounds()) && !at.is_in(&body.bounds()));
            slivers.for_each(|body| Blocker::new(at, body).keep_if_less(&mut least));
            least
        });
        Moved { center: V::from_3d(end.unwrap_or(sweep.goal).position), hits }
    }

    /// All that the current leg meets, in order.
    fn along(&self, sweep: &Sweep, filter: &HitboxFilter) -> Vec<Struck> {
        let mut found = Vec::new();
        for tree in self.trees.bodies.both() {
            sweep.search(tree, |slot| {
                let body = self.admit(slot, filter);
                found.extend(body.and_then(|body| {
                    let still = Leg::new(body.bounds(), body.bounds());
                    let outline = body.outline.as_deref().filter(|_| body.role.solid.is_none());
                    sweep.strike(slot, body, &still).filter(|struck| {
                        struck
                            .impact
                            .refined([None, outline], [&sweep.leg(), &still])
                            .is_some_and(|touch| touch.time < 1.0)
                    })
                }));
                1.0
            });
        }
        found.sort_unstable_by(Struck::compare);
        found
    }
}
