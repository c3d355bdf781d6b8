//! A walker's whole move at once, by the rules of the step.

use bevy::prelude::*;
use hitbox_tree::Vector;
use smallvec::SmallVec;

use super::{HitboxFilter, HitboxQuery, MoveHit, Response};
use crate::{
    CornerForgiveness, CornerNudge, FloorSnap, Ground, Hitbox, MaxSlope, StepUp,
    frame::figures,
    mover::{
        crush::Presses,
        footing::{self, Footing},
        obstacles::{Obstacle, Obstacles},
        push_out::{Search, push_out},
        walk::{Course, walk},
    },
    rules::Faces,
    store::{Body, Walker},
};

/// The help that [`HitboxQuery::move_hitbox`] gives, as the components of a dynamic solid would. By default
/// there is none, and the hitbox slides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walking {
    max_slope: Option<MaxSlope>,
    floor_snap: Option<FloorSnap>,
    step_up: Option<StepUp>,
    corner_nudge: Option<CornerNudge>,
    corner_forgiveness: Option<CornerForgiveness>,
}

impl Walking {
    /// Makes it walk on floors.
    #[must_use]
    pub const fn with_max_slope(self, max_slope: MaxSlope) -> Self {
        Self { max_slope: Some(max_slope), ..self }
    }

    /// Keeps it on floors that drop.
    #[must_use]
    pub const fn with_floor_snap(self, floor_snap: FloorSnap) -> Self {
        Self { floor_snap: Some(floor_snap), ..self }
    }

    /// Takes it up low ledges.
    #[must_use]
    pub const fn with_step_up(self, step_up: StepUp) -> Self {
        Self { step_up: Some(step_up), ..self }
    }

    /// Takes it round the corners that it clips as it rises.
    #[must_use]
    pub const fn with_corner_nudge(self, corner_nudge: CornerNudge) -> Self {
        Self { corner_nudge: Some(corner_nudge), ..self }
    }

    /// Takes it round the corners that it clips in any direction.
    #[must_use]
    pub const fn with_corner_forgiveness(self, corner_forgiveness: CornerForgiveness) -> Self {
        Self { corner_forgiveness: Some(corner_forgiveness), ..self }
    }

    fn walker(self) -> Walker {
        Walker {
            least_rise: self.max_slope.map(MaxSlope::least_rise),
            floor_snap: self.floor_snap.map(|it| it.0),
            step_up: self.step_up.map(|it| it.0),
            corner_nudge: self.corner_nudge.map(|it| it.0),
            corner_forgiveness: self.corner_forgiveness.map(|it| it.0),
            ..default()
        }
    }
}

/// The result of [`HitboxQuery::move_hitbox`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walked<V = Vec3> {
    /// Where the hitbox's entity would end.
    pub translation: V,
    /// What it slid along or stood on, in order.
    pub hits: Vec<MoveHit<V>>,
    /// The floor that it ends on. Its `carried` is zero.
    pub ground: Ground,
}

impl HitboxQuery<'_, '_> {
    /// Works out where a swept dynamic solid with this hitbox would end, if it moved by `movement` from the
    /// transform `pose` in the world. It changes nothing, and takes each solid to stand still.
    ///
    /// As in a step, it first leaves the solids that it starts in. To ask about a solid that exists, use
    /// [`HitboxFilter::blocking`].
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::{Walking, prelude::*};
    /// fn would_fall(hitboxes: &HitboxQuery, entity: Entity, hitbox: &Hitbox, at: Transform) -> bool {
    ///     let help = Walking::default().with_max_slope(MaxSlope::degrees(50.0)).with_floor_snap(FloorSnap(4.0));
    ///     let ahead = hitboxes.move_hitbox(hitbox, at, vec2(8.0, 0.0), help, &HitboxFilter::blocking(entity));
    ///     ahead.ground.entity().is_none()
    /// }
    /// ```
    pub fn move_hitbox<V: Vector>(
        &self,
        hitbox: &Hitbox,
        pose: Transform,
        movement: V,
        walking: Walking,
        filter: &HitboxFilter,
    ) -> Walked<V> {
        let mut walked = Walked {
            translation: V::from_3d(pose.translation),
            hits: Vec::new(),
            ground: default(),
        };
        let Some(figures) = figures(hitbox, &pose) else { return walked };
        let (store, walker) = (&self.trees.store, &walking.walker());
        let admit = |part, body: Body| {
            let is_obstacle = body.role().solid.is_some() && self.admits(body, filter);
            is_obstacle.then(|| Obstacle::resting(part, body, Faces::as_found(body)))
        };
        let parts =
            figures.iter().zip(0..).map(|(it, part)| (part, it.figure.0, it.figure.1.as_ref()));
        let mut obstacles =
            Obstacles::new(store, [&**store.static_tree(), &**store.dynamic_tree()], parts, &admit);
        obstacles.least_rise = walker.least_rise;

        let start = figures[0].figure.0.position;
        let goal =
            start + if hitbox.is_2d() { movement.to_3d().with_z(0.0) } else { movement.to_3d() };
        if !obstacles.hull(goal).is_finite() {
            return walked;
        }
        let is_grounded = footing_at(start, walker, &obstacles).is_some();
        let course = Course { start, goal, walker, is_grounded, rises: goal.y > start.y };
        let (presses, search) = (&mut Presses::default(), &mut Search::default());
        let end = walk(
            course,
            &mut obstacles,
            presses,
            search,
            &mut Vec::new(),
            &mut default(),
            |hit, sweep| {
                walked.hits.push(MoveHit::new(
                    store.at(hit.obstacle.id),
                    hit,
                    sweep,
                    Response::Slide,
                ));
            },
        );
        let end = push_out(end.end, &mut obstacles, presses, search);
        walked.ground.floor = footing_at(end, walker, &obstacles)
            .map(|it| it.floor(&obstacles.part(it.part, end), store));
        walked.translation =
            V::from_3d(if hitbox.is_2d() { end.with_z(pose.translation.z) } else { end });
        walked
    }
}

fn footing_at(position: Vec3, walker: &Walker, obstacles: &Obstacles) -> Option<Footing> {
    let (at, mut footings) = (position.as_dvec3(), SmallVec::<[Footing; 4]>::new());
    for (part, placed) in obstacles.parts(position) {
        let mut near = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        obstacles.touching(part, &placed, placed.padded(4.0), |it| {
            near.extend([(*it, obstacles.pair(&placed, it))])
        });
        for (Obstacle { id, faces, .. }, pair) in near.0.iter().zip(&near.1) {
            if let Some(touch) = faces.touch(pair, at, 1) {
                let surface =
                    touch.is_at_corner.then(|| faces.resting_normal(pair, at, &near.1)).flatten();
                let normal = surface.unwrap_or(touch.normal).as_vec3() + 0.0;
                footings.push(Footing { part, solid: *id, normal, cover: touch.depth as f32 });
            }
        }
    }
    let footings = footings.iter().copied().filter(|it| it.normal.y >= 0.0);
    footing::choose(footings, None, walker, obstacles.store, |it| {
        it.as_ledge(position, walker, obstacles)
    })
}
