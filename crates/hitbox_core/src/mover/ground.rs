//! What a body stands on: a floor, or else a low ledge that it is part way up, or else the steep faces that it is wedged
//! between.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    ledge,
    ledge::Riser,
    level::{Grounds, Mobility, Obstacle},
    obstacles::Obstacles,
    settings::Settings,
};
use crate::{
    bounds::{ordered, rank},
    plane::{Plane, project},
    shape::BodyId,
    surface::LatestSurface,
};

/// Fixed floors that cover this share of what a platform does are as good. The rest is the rounding of tiles.
const AS_FULLY: f64 = 0.999;

/// In radians: a shaft that narrows by this much can wedge a body. With less, rounding could ground one that falls down a shaft
/// of its own width.
const LEAST_TAPER: f64 = 1.0 / 2048.0;

/// A contact that may hold a body up.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The body's part.
    pub part: u32,
    /// What it touches.
    pub solid: BodyId,
    /// The outward direction of the solid's surface.
    pub normal: Vec3,
    /// How much of the part it [covers](crate::pair::Pair::cover).
    pub cover: f32,
}

/// Of some solids on one side of a body, the one that covers most of it.
#[derive(Clone, Copy)]
pub struct Widest {
    /// It is negative while there is none.
    cover: f32,
    solid: BodyId,
}

impl Default for Widest {
    fn default() -> Self {
        Self { cover: -1.0, solid: 0.into() }
    }
}

impl Widest {
    /// Takes in one more.
    #[inline(always)]
    pub fn add(&mut self, solid: BodyId, cover: f32, grounds: &(impl Grounds + ?Sized)) {
        if self.cover < cover || self.cover == cover && self.loses_tie(solid, grounds) {
            *self = Self { cover, solid };
        }
    }

    #[inline(never)]
    fn loses_tie(&self, solid: BodyId, grounds: &(impl Grounds + ?Sized)) -> bool {
        let (own, others) = (grounds.bounds(self.solid), grounds.bounds(solid));
        // The first number nearly always decides.
        if own.min.x == others.min.x {
            rank(&own) < rank(&others)
        } else {
            own.min.x < others.min.x
        }
    }

    /// The solid, if there was any.
    #[inline]
    pub fn solid(&self) -> Option<BodyId> {
        (self.cover >= 0.0).then_some(self.solid)
    }
}

/// Of the floors under a body, the one that it stands on.
#[derive(Clone, Copy, Default)]
pub struct Floors {
    any: Widest,
    fixed: Widest,
    /// How much all the fixed ones cover together.
    fixed_cover: f64,
}

impl Floors {
    /// Takes in one more.
    #[inline]
    pub fn add(&mut self, solid: BodyId, cover: f32, grounds: &(impl Grounds + ?Sized)) {
        self.any.add(solid, cover, grounds);
        if grounds.is_fixed(solid) {
            self.fixed.add(solid, cover, grounds);
            self.fixed_cover += f64::from(cover);
        }
    }

    /// The one that covers most. But a body that fixed floors support as fully as anything that could carry it stays with
    /// those.
    #[inline]
    pub fn solid(&self, grounds: &(impl Grounds + ?Sized)) -> Option<BodyId> {
        let (cover, widest) = (self.any.cover, self.any.solid()?);
        let stays = self.fixed_cover >= AS_FULLY * f64::from(cover) && grounds.can_carry(widest);
        self.fixed.solid().filter(|_| stays).or(Some(widest))
    }
}

/// The support that a body stands on, with the normal of its ground. `as_ledge` is [`Support::as_ledge`].
pub fn choose(
    supports: impl Iterator<Item = Support> + Clone,
    settings: &Settings,
    grounds: &(impl Grounds + ?Sized),
    as_ledge: impl Fn(Support) -> Option<Support>,
) -> Option<Support> {
    let up = &settings.up;
    let upwards = || supports.clone().filter(|it| settings.can_bear(it.normal));
    let (floors, mut widest) =
        (upwards().filter(|it| settings.is_floor(it.normal)), Floors::default());
    floors.clone().for_each(|it| widest.add(it.solid, it.cover, grounds));
    if let Some(solid) = widest.solid(grounds) {
        return floors
            .filter(|it| it.solid == solid)
            .max_by_key(|it| (ordered(it.cover), it.normal.to_array().map(ordered)));
    }
    let key = |it: &Support| {
        (ordered(it.cover), rank(&grounds.bounds(it.solid)), it.normal.to_array().map(ordered))
    };
    let narrowing = || {
        let taper: f64 = supports.clone().map(|it| up.height(it.normal)).sum();
        supports
            .clone()
            .filter(|it| taper > LEAST_TAPER && up.height(it.normal) > 0.0)
            .max_by_key(key)
    };
    let steep = upwards().max_by_key(key).or_else(narrowing)?;
    if let Some(ledge) =
        settings.step_up.and_then(|_| upwards().filter_map(as_ledge).max_by_key(key))
    {
        return Some(ledge);
    }
    let faces =
        supports.clone().map(|it| Plane { normal: it.normal.as_dvec3().normalize(), offset: 0.0 });
    let fall = project(-up.vector(), &SmallVec::<[_; 4]>::from_iter(faces));
    // What is left of a fall is the sine of the slope that it would go down. In a groove that is less than a face's.
    let is_gentle =
        |least: f32| fall.is_none_or(|fall| 1.0 - fall.length_squared() > f64::from(least * least));
    let is_wedged = settings.min_floor_dot.is_some_and(is_gentle);
    is_wedged.then_some(Support { normal: up.vector().as_vec3(), ..steep })
}

/// What a body at a position stands on, among its obstacles. A step has the contacts already, and only [chooses](choose).
pub fn find(position: Vec3, settings: &Settings, obstacles: &Obstacles) -> Option<Support> {
    let (mut supports, mut latest) = (SmallVec::<[Support; 4]>::new(), LatestSurface::default());
    obstacles.for_each_touch(position, |obstacle, pair, mut touch| {
        let (part, solid) = (obstacle.part, obstacle.id);
        if touch.is_at_corner {
            let is_wall = |it: &Obstacle| it.mobility != Mobility::Dynamic;
            let surface = latest
                .round(part, || obstacles.surface(part, &obstacles.part(part, position), is_wall));
            touch = surface.rest_on(pair, obstacle.faces.sides, touch, settings);
        }
        supports.push(Support { part, solid, normal: touch.normal, cover: pair.cover(&touch) });
    });
    choose(supports.iter().copied(), settings, obstacles.level.grounds(), |it| {
        it.as_ledge(position, settings, obstacles)
    })
}

impl Support {
    /// The same support with the normal of the top, if a body at a position is part way up a ledge here.
    pub fn as_ledge(
        self,
        position: Vec3,
        settings: &Settings,
        obstacles: &Obstacles,
    ) -> Option<Self> {
        let part = obstacles.part(self.part, position);
        let pairing = obstacles.level.pairing(&part, obstacles.outline(self.part), self.solid);
        let pair = pairing.at(&part);
        let unlike = |face: &DVec3| ordered(face.as_vec3().distance_squared(self.normal));
        let face = pair.faces().into_iter().min_by_key(unlike);
        let normal = face.unwrap_or_else(|| pair.penetration().normal);
        let riser = Riser {
            part: self.part,
            position,
            point: pair.touching_point(normal),
            normal,
            footing: f64::MIN,
        };
        Some(Self { normal: ledge::find(&riser, settings, obstacles)?.normal, ..self })
    }
}
