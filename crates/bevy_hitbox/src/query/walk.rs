//! A walker's whole move at once, by the rules of the step.

use std::cell::Cell;

use bevy::{ecs::query::QueryData, prelude::*};
use hitbox_core::{
    bounds::ordered,
    mover::{
        Course, Faces, Hit, Listener, Move, Mover, Obstacle, Obstacles, Settings, Single, Sweep,
        ground,
    },
    tolerance::{CAST_MARGIN, GATHER_MARGIN, NEARLY_SQUARE},
};
use hitbox_tree::Vector;
use smallvec::SmallVec;

use super::{HitboxFilter, HitboxQuery, MoveHit};
use crate::{
    CornerForgiveness, CornerNudge, FloorSnap, Ground, Hitbox, MaxSlope, Response, StepUp, Up,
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
    up: Up,
    carry: Vec3,
}

/// The components that [`Walking::of`] reads. Put it in a query.
#[derive(QueryData)]
pub struct WalkingComponents {
    max_slope: Option<&'static MaxSlope>,
    floor_snap: Option<&'static FloorSnap>,
    step_up: Option<&'static StepUp>,
    corner_nudge: Option<&'static CornerNudge>,
    corner_forgiveness: Option<&'static CornerForgiveness>,
    up: Option<&'static Up>,
}

impl Walking {
    /// The help that an entity's components give it, and its [`Up`].
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::{Walking, WalkingComponents, prelude::*};
    /// fn predict(mut players: Query<(Entity, WalkingComponents, &Hitbox, &mut Transform)>, hitboxes: HitboxQuery) {
    ///     for (player, components, hitbox, mut pose) in &mut players {
    ///         let (help, walls) = (Walking::of(&components), HitboxFilter::blocking(player));
    ///         pose.translation = hitboxes.move_hitbox(hitbox, *pose, vec3(0.2, -0.1, 0.0), help, &walls).translation;
    ///     }
    /// }
    /// # bevy::ecs::system::assert_is_system(predict);
    /// ```
    pub fn of(components: &WalkingComponentsItem) -> Self {
        Self {
            max_slope: components.max_slope.copied(),
            floor_snap: components.floor_snap.copied(),
            step_up: components.step_up.copied(),
            corner_nudge: components.corner_nudge.copied(),
            corner_forgiveness: components.corner_forgiveness.copied(),
            up: components.up.copied().unwrap_or_default(),
            carry: Vec3::ZERO,
        }
    }

    /// Says which way is up.
    #[must_use]
    pub const fn with_up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Sets how far a platform or a conveyor carries the hitbox in this move, as [`Ground::carried`] would report afterwards.
    /// The query must already see the platform at the end of its own move.
    #[must_use]
    pub const fn with_carry(self, carry: Vec3) -> Self {
        Self { carry, ..self }
    }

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

    fn settings(self, is_2d: bool) -> Settings {
        Settings {
            up: self.up.exact(is_2d).unwrap_or_default(),
            min_floor_dot: self.max_slope.map(MaxSlope::min_floor_dot),
            floor_snap: self.floor_snap.map(|it| it.0),
            step_up: self.step_up.map(|it| it.0),
            corner_nudge: self.corner_nudge.map(|it| it.0),
            corner_forgiveness: self.corner_forgiveness.map(|it| it.0),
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
    /// The floor that it ends on, and how far it stepped.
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
        let (store, settings) = (&self.trees.store, &walking.settings(hitbox.is_2d()));
        let flat = |by: Vec3| if hitbox.is_2d() { by.with_z(0.0) } else { by };
        let (start, own, carry) =
            (figures[0].figure.0.position, flat(movement.to_3d()), flat(walking.carry));
        let platform = Cell::new(None);
        let admit = |part, body: Body| {
            let is_obstacle = body.role().solid.is_some() && self.admits(body, filter);
            let has_moved = platform.get() == Some(body.entity());
            is_obstacle.then(|| Obstacle {
                start: has_moved.then(|| body.placed().at(body.position() - carry).bounds()),
                ..body.as_obstacle(
                    part,
                    Faces {
                        came_from_outside: has_moved || body.role().one_way.is_none(),
                        ..rules::faces_as_found(body)
                    },
                )
            })
        };
        let level = Solids::new(store, [&**store.static_tree(), &**store.dynamic_tree()], &admit);
        let parts =
            figures.iter().zip(0..).map(|(it, part)| (part, it.figure.0, it.figure.1.as_ref()));
        let mut obstacles = Obstacles::new(&level, parts);

        let goal = start + own + carry;
        if !obstacles.envelope(goal).is_finite() {
            return walked;
        }
        if carry != Vec3::ZERO {
            platform.set(platform_under(start + carry, settings, &obstacles, store));
            obstacles.has_moving_solids = platform.get().is_some();
        }
        let course = Course {
            kind: Move::Walk,
            start,
            goal,
            settings,
            is_grounded: platform.get().is_some()
                || ground::find(start, settings, &obstacles).is_some(),
            rises: settings.up.height(start + own - start) > 0.0,
        };
        let mut listener = Hits { store, hits: &mut walked.hits };
        let mut mover = Mover::default();
        let strolled = match &figures[..] {
            [only] => stroll(&mut mover, &course, &only.figure, &obstacles, store, &mut listener),
            _ => None,
        };
        let (end, stepped) = strolled.unwrap_or_else(|| {
            let outcome = mover.move_body(&course, &mut obstacles, &mut listener);
            (outcome.end, outcome.stepped)
        });
        let support = ground::find(end, settings, &obstacles);
        let floor =
            support.map(|it| floor_of(&it, &obstacles.part(it.part, end), &settings.up, store));
        walked.ground = Ground { floor, carried: carry, stepped, ..Ground::NONE };
        walked.translation =
            V::from_3d(if hitbox.is_2d() { end.with_z(pose.translation.z) } else { end });
        walked
    }
}

/// The platform that a body would stand on at a position, give or take the rounding of a carry or a turn.
fn platform_under(
    position: Vec3,
    settings: &Settings,
    obstacles: &Obstacles,
    store: &Store,
) -> Option<Entity> {
    let body = obstacles.envelope(position);
    let leeway =
        NEARLY_SQUARE as f32 * body.half().min_element() + CAST_MARGIN * body.slack().length();
    let mut nearest = None::<(i32, Entity)>;
    for (number, part) in obstacles.parts(position) {
        obstacles.around(number, part.bounds().grown(Vec3::splat(leeway)), |obstacle| {
            let (solid, way) = (
                store.at(obstacle.id),
                obstacles.with_pair(&part, obstacle, |it| it.penetration()),
            );
            if solid.role().carries
                && way.depth.abs() <= leeway.into()
                && settings.is_floor(way.normal)
            {
                let found = (ordered(way.depth.abs() as f32), solid.entity());
                nearest = nearest.into_iter().chain([found]).min();
            }
        });
    }
    nearest.map(|it| it.1)
}

/// Takes the shortcut that a step would, since that is rounded in its own way.
fn stroll(
    mover: &mut Mover,
    course: &Course,
    (placed, outline): &Figure,
    obstacles: &Obstacles,
    store: &Store,
    listener: &mut dyn Listener,
) -> Option<(Vec3, f32)> {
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
    let strolled = mover.stroll(course, &body, (&polyline, &mut edges), &region, Some(listener))?;
    Some((strolled.end, strolled.stepped))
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
