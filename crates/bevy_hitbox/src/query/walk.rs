//! A walker's whole move at once, by the rules of the step.

use bevy::prelude::*;
use hitbox_core::{
    mover::{Course, Hit, Listener, Move, Mover, Obstacles, Settings, Single, Sweep, ground},
    tolerance::GATHER_MARGIN,
};
use hitbox_tree::Vector;
use smallvec::SmallVec;

use super::{HitboxFilter, HitboxQuery, MoveHit};
use crate::{
    CornerForgiveness, CornerNudge, FloorSnap, Ground, Hitbox, MaxSlope, Response, StepUp,
    frame::{Figure, figures},
    rules,
    solids::{Edges, Solids, as_polyline, floor_of},
    store::{Body, Store},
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

    fn settings(self) -> Settings {
        Settings {
            min_floor_dot: self.max_slope.map(MaxSlope::min_floor_dot),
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
        let (store, settings) = (&self.trees.store, &walking.settings());
        let admit = |part, body: Body| {
            let is_obstacle = body.role().solid.is_some() && self.admits(body, filter);
            is_obstacle.then(|| body.as_obstacle(part, rules::faces_as_found(body)))
        };
        let level = Solids::new(store, [&**store.static_tree(), &**store.dynamic_tree()], &admit);
        let parts =
            figures.iter().zip(0..).map(|(it, part)| (part, it.figure.0, it.figure.1.as_ref()));
        let mut obstacles = Obstacles::new(&level, parts);

        let start = figures[0].figure.0.position;
        let goal =
            start + if hitbox.is_2d() { movement.to_3d().with_z(0.0) } else { movement.to_3d() };
        if !obstacles.envelope(goal).is_finite() {
            return walked;
        }
        let is_grounded = ground::find(start, settings, &obstacles).is_some();
        let course = Course {
            kind: Move::Walk,
            start,
            goal,
            settings,
            is_grounded,
            rises: goal.y > start.y,
        };
        let mut listener = Hits { store, hits: &mut walked.hits };
        let mut mover = Mover::default();
        let strolled = match &figures[..] {
            [only] => stroll(&mut mover, &course, &only.figure, &obstacles, store, &mut listener),
            _ => None,
        };
        let end =
            strolled.unwrap_or_else(|| mover.move_body(&course, &mut obstacles, &mut listener).end);
        let support = ground::find(end, settings, &obstacles);
        walked.ground.floor = support.map(|it| floor_of(&it, &obstacles.part(it.part, end), store));
        walked.translation =
            V::from_3d(if hitbox.is_2d() { end.with_z(pose.translation.z) } else { end });
        walked
    }
}

/// Takes the shortcut that a step would, since that is rounded in its own way.
fn stroll(
    mover: &mut Mover,
    course: &Course,
    (placed, outline): &Figure,
    obstacles: &Obstacles,
    store: &Store,
    listener: &mut dyn Listener,
) -> Option<Vec3> {
    let body = Single {
        part: 0,
        placed: *placed,
        outline: Some(outline.as_ref().filter(|_| placed.is_rectangle())?),
    };
    let way = placed.at(course.goal).padded_way(course.start, GATHER_MARGIN);
    let region = course.settings.with_room_for_floors(way, course.goal - course.start);
    let (mut near, mut any, mut edges) = (SmallVec::<[_; 8]>::new(), None, Edges::new());
    obstacles.around(body.part, region, |solid| {
        near.push(solid.id);
        any = Some(*solid);
    });
    let polyline = as_polyline(&near, store, |_| any, &mut edges)?;
    Some(mover.stroll(course, &body, (&polyline, &mut edges), &region, Some(listener))?.end)
}

struct Hits<'a, V> {
    store: &'a Store,
    hits: &'a mut Vec<MoveHit<V>>,
}

impl<V: Vector> Listener for Hits<'_, V> {
    fn blocked(&mut self, hit: &Hit, sweep: &Sweep) {
        self.hits.push(MoveHit::new(self.store.at(hit.obstacle.id), hit, sweep, Response::Slide));
    }
}
