//! A whole move at once, for games with a controller of their own.

use bevy::{platform::collections::HashSet, prelude::*};
use hitbox_core::{
    bounds::intersection,
    shape::{Shape, placed::Placed},
    surface::is_covered,
};
use hitbox_tree::Vector;

use super::{HitboxFilter, HitboxQuery, placed};
use crate::{
    Bounds, Part,
    grid::Group,
    mover::{
        Turn,
        obstacles::{Obstacle, Obstacles},
        push_out::Search,
        slide::Slide,
        sweep::{Hit, Sweep},
        travel,
    },
    rules,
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
            part: body.part_at(hit.impact.point),
            response,
            fraction: sweep.fraction(hit) as f32,
            center: V::from_3d(sweep.at(hit).position),
            point: V::from_3d(hit.impact.point),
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
        mut respond: impl FnMut(Entity, Part) -> Response,
    ) -> Moved<V> {
        let start = placed(center, size);
        let mut sweeps = [Sweep::new(&start, start.position + movement.to_3d())];
        let (store, mut hits) = (&self.trees.store, Vec::new());
        if !start.bounds().is_finite() || !sweeps[0].goal.bounds().is_finite() {
            return Moved { center, hits };
        }
        let admit = |part, body: Body| {
            self.admits(body, filter).then(|| Obstacle::resting(part, body, Faces::of(body)))
        };
        let obstacles =
            Obstacles::new(store, self.trees(filter), [(ONLY_PART, start, None)], &admit);
        let mut passed = HashSet::new();
        let mut sunk_in = Vec::new();
        obstacles.touching(ONLY_PART, &start, start.bounds(), |it| {
            sunk_in.extend(obstacles.is_in(&start, it).then(|| store.at(it.id)));
        });
        let mut slide = Slide::new([start.position, sweeps[0].goal.position], None);
        travel(&mut sweeps, &mut slide, |sweeps| {
            for hit in self.hits_in_order(&sweeps[0], &obstacles) {
                let body = store.at(hit.obstacle.id);
                if passed.contains(&Passed::of(body)) {
                    continue;
                }
                if is_under_the_surface(&hit, &sweeps[0], &sunk_in, &obstacles) {
                    sunk_in.push(body);
                    continue;
                }
                let hit = obstacles.on_surface(hit, &sweeps[0]);
                let part = body.part_at(hit.impact.point);
                let response = respond(body.entity(), part);
                if response != Response::Ignore {
                    hits.push(MoveHit::new(body, &hit, &sweeps[0], response));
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
        let is_sliver = |obstacles: &Obstacles, part: &Placed, obstacle: &Obstacle| {
            let body = store.at(obstacle.id);
            body.role().solid.is_some()
                && !passed.contains(&Passed::of(body))
                && obstacles.is_sliver(part, obstacle)
        };
        let goal = sweeps[0].goal;
        let end = Search::default().polish(goal.position, &obstacles, is_sliver);
        Moved { center: V::from_3d(end.unwrap_or(goal.position)), hits }
    }

    /// All that the current leg meets.
    fn hits_in_order(&self, sweep: &Sweep, obstacles: &Obstacles) -> Vec<Hit> {
        let mut hits = Vec::new();
        obstacles.hits(ONLY_PART, sweep, |hit| {
            hits.push(hit);
            1.0
        });
        hits.sort_unstable_by(Hit::compare);
        hits
    }
}

/// Whether a box has hit a face that is covered by the solids which it is `sunk_in`.
fn is_under_the_surface(hit: &Hit, sweep: &Sweep, sunk_in: &[Body], obstacles: &Obstacles) -> bool {
    let (body, there) = (obstacles.store.at(hit.obstacle.id), sweep.at(hit));
    let covers = || {
        sunk_in
            .iter()
            .filter(|&&cover| body.role().solid.is_some() && rules::can_cover(cover, body))
    };
    let out = 4.0 * there.slack().element_sum() * hit.normal();
    let Bounds { min, max } = intersection(&there.bounds(), &body.bounds());
    let patch = Bounds::from_corners(min + out / 2.0, max + out);
    let has_area = patch.min.cmplt(patch.max).all();
    if hit.is_between_boxes() && has_area && covers().all(|cover| cover.stored_outline().is_none())
    {
        return is_covered(patch, &Vec::from_iter(covers().map(|cover| cover.bounds())));
    }
    let before = Shape::from(Bounds::from_corners(hit.impact.point + out, hit.impact.point + out));
    covers().any(|cover| before.touches(&cover.shape()))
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
