//! The solids that press a body, which is crushed if it has no room to give way.

use std::ops::Deref;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    level::{Mobility, Obstacle},
    obstacles::{Obstacles, center::Breach},
    sweep::{Hit, Sweep},
};
use crate::{
    Side,
    bounds::{face, ordered, rank},
    plane::Plane,
    shape::BodyId,
    tolerance::NEARLY_SQUARE,
    up::Up,
};

/// A solid that ends beside a body has gone through it if it was in it by this share of half its shortest side. Less is a
/// corner that the body's bent path has gone round.
const RUN_THROUGH: f32 = 0.5;

/// A solid that pushes a body.
#[derive(Clone, Copy)]
pub struct Press {
    /// The solid.
    pub by: Obstacle,
    /// The way that it pushes.
    pub side: Side,
    /// What keeps the body from giving way, once that is known.
    pub against: Option<BodyId>,
    /// There is one if it ran into the body in this step.
    blow: Option<Blow>,
}

/// Where a body was when a solid struck it, and the face that did, as seen from where the solid ends.
#[derive(Clone, Copy)]
struct Blow {
    at: Vec3,
    face: Plane,
}

impl Press {
    pub(super) fn new(by: Obstacle, side: Side, against: Option<BodyId>) -> Self {
        Self { by, side, against, blow: None }
    }

    /// The coordinate to which it would push the body from a position. One that it was left in comes
    /// out by half its shortest side in a step, so it does not leap however deep it was.
    fn target(&self, position: Vec3, obstacles: &Obstacles) -> f32 {
        let (Self { by, side, .. }, axis) = (*self, self.side.axis());
        let part = obstacles.part(by.part, position);
        let flush = obstacles.flush(&part, &by, side);
        let Some(previous) = obstacles.previous.filter(|_| self.blow.is_none()) else {
            return flush;
        };
        let advance = by
            .start
            .map_or(0.0, |start| side.sign() * (face(&by.bounds, side) - face(&start, side)));
        let eased = previous[axis]
            + side.sign() * (advance.max(0.0) + obstacles.envelope(position).half().min_element());
        side.opposite().furthest(flush, side.furthest(position[axis], eased))
    }

    /// How far the body at a position is from being clear of the solid.
    pub fn depth(&self, position: Vec3, obstacles: &Obstacles) -> f32 {
        let passing =
            (!self.is_due(position, obstacles)).then(|| self.depth_in_passing(position, obstacles));
        let part = obstacles.part(self.by.part, position);
        passing
            .flatten()
            .unwrap_or_else(|| obstacles.with_pair(&part, &self.by, |pair| pair.depth(self.side)))
    }

    /// How deep a solid that struck the body was in it on the way, if the body had no room to keep ahead of it.
    fn depth_in_passing(&self, position: Vec3, obstacles: &Obstacles) -> Option<f32> {
        let (struck, part) = (self.blow?.at.as_dvec3(), obstacles.part(self.by.part, position));
        obstacles.with_pair(&part, &self.by, |pair| {
            let face = pair.moved_to(struck).separator();
            if pair.is_clear_along(face.normal) || pair.is_in() {
                return None;
            }
            let depth_at = |index: u8| {
                pair.moved_to(struck.lerp(position.into(), f64::from(index) / 8.0))
                    .penetration()
                    .depth
            };
            let deepest = (1..8).map(depth_at).fold(0.0, f64::max) as f32;
            (deepest > RUN_THROUGH * part.half().min_element()).then_some(deepest)
        })
    }

    /// If the body has slid off the leaf that struck it, has the next leaf of the same face press it.
    fn pass_on(&mut self, position: Vec3, obstacles: &Obstacles) {
        let Some(Blow { at, face }) = self.blow.filter(|_| self.by.id.is_leaf()) else { return };
        let (struck, part, mut most) = (self.by, obstacles.part(self.by.part, position), 0.0);
        obstacles.around(struck.part, part.bounds().union(&part.at(at).bounds()), |&leaf| {
            let press = Self { by: leaf, ..*self };
            if leaf.id.slot == struck.id.slot
                && obstacles.is_behind(&leaf, face)
                && press.is_due(position, obstacles)
            {
                let depth = press.depth(position, obstacles);
                if depth > most {
                    (*self, most) = (press, depth);
                }
            }
        });
    }

    /// Whether the body at a position has yet to get out of its way.
    fn is_due(&self, position: Vec3, obstacles: &Obstacles) -> bool {
        obstacles.with_pair(&obstacles.part(self.by.part, position), &self.by, |pair| {
            pair.is_short_of(self.side)
        })
    }
}

/// The solids that push one body in this step.
#[derive(Default)]
pub struct Presses(SmallVec<[Press; 2]>);

impl Deref for Presses {
    type Target = [Press];

    #[inline]
    fn deref(&self) -> &[Press] {
        &self.0
    }
}

impl Presses {
    /// Forgets them all.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a solid that pushes towards a side, unless it is known.
    pub fn add(&mut self, by: Obstacle, side: Side) {
        if !self.iter().any(|press| press.by.ids() == by.ids()) {
            self.0.push(Press::new(by, side, None));
        }
    }

    /// Whether going in a direction would take the body deeper into one that it was left in. The move ignores those.
    pub(super) fn oppose(&self, direction: DVec3) -> bool {
        self.iter().any(|it| it.blow.is_none() && it.side == Side::towards(-direction.as_vec3()))
    }

    /// Whether a face would lift the body further into a static roof that it was left in.
    pub(super) fn forbid_climb(&self, hit: &Hit, sweep: &Sweep, up: &Up) -> bool {
        let is_roof =
            |it: &Press| it.by.mobility == Mobility::Static && it.side == up.side().opposite();
        let climbs = || {
            let (normal, rest) =
                (hit.face.plane.normal, sweep.goal.position - sweep.at(hit).position);
            let heading = up.level(rest).normalize_or_zero();
            up.height(normal) > NEARLY_SQUARE && normal.dot(heading) < -NEARLY_SQUARE
        };
        self.iter().any(is_roof) && !hit.is_moving && climbs()
    }

    /// Adds a solid that has just run into the body, and has the rest of the path ignore it.
    pub(super) fn add_blow(
        &mut self,
        hit: &Hit,
        side: Side,
        sweep: &Sweep,
        obstacles: &mut Obstacles,
    ) {
        let blow = Blow { at: obstacles.beside(sweep, hit).position, face: hit.face.plane };
        self.0.push(Press { blow: Some(blow), ..Press::new(hit.obstacle, side, None) });
        obstacles.ignore(&hit.obstacle, blow.face);
    }

    /// Adds a sheet that has got past the body's centre with no blow, and returns whether it is new.
    ///
    /// A cast misses a solid that the body starts in, and among solids that move a body can start a leg in one.
    pub(super) fn add_breach(
        &mut self,
        &Breach { sheet, at, normal }: &Breach,
        obstacles: &Obstacles,
    ) -> bool {
        let part = obstacles.part(sheet.part, at.as_vec3());
        let is_known = |it: &Press| {
            it.by.id.slot == sheet.id.slot && it.side.normal().as_dvec3().dot(normal) > 0.5
        };
        if self.iter().any(is_known) {
            return false;
        }
        let face = obstacles.with_pair(&part, &sheet, |pair| pair.plane(normal));
        let press = Press::new(sheet, Side::towards(normal.as_vec3()), None);
        self.0.push(Press { blow: Some(Blow { at: part.position, face }), ..press });
        true
    }

    /// At the end of a path, lets each press push the body as far as it will go, and keeps those
    /// that it is still in.
    #[inline]
    pub(super) fn push(&mut self, mut position: Vec3, obstacles: &mut Obstacles) -> Vec3 {
        // Sheets push first, so that they then stop the other pushes and the body is not taken through one.
        self.0.sort_by_key(|Press { by, .. }| {
            !obstacles.with_pair(&obstacles.part(by.part, position), by, |it| it.is_solid_a_sheet())
        });
        self.0.retain(|press| {
            if !press.is_due(position, obstacles) {
                press.pass_on(position, obstacles);
            }
            if !press.is_due(position, obstacles) {
                let has_gone_through = press.depth_in_passing(position, obstacles).is_some();
                if has_gone_through {
                    let (axis, reach) =
                        (press.side.axis(), obstacles.envelope(position).half().min_element());
                    press.against = obstacles
                        .stop(position, press.side, position[axis] + press.side.sign() * reach)
                        .map(|it| it.solid);
                }
                return has_gone_through && press.against.is_some();
            }
            let target = press.target(position, obstacles);
            // A thin solid that has gone right through the body does not stop it from behind.
            press.blow.inspect(|blow| obstacles.ignore(&press.by, blow.face));
            let stop = obstacles.stop(position, press.side, target);
            obstacles.ignore_nothing();
            position[press.side.axis()] = stop.map_or(target, |it| it.coordinate);
            press.against = stop.map(|it| it.solid);
            press.is_due(position, obstacles)
        });
        position
    }

    /// Leaves the body at a position in these solids too.
    pub(super) fn leave_in(
        &mut self,
        presses: &[Press],
        position: Vec3,
        obstacles: &mut Obstacles,
    ) {
        presses.iter().for_each(|it| obstacles.ignore_press(&it.by, it.side, position));
        self.0.extend_from_slice(presses);
    }

    /// Has the body at a position ignore them.
    #[inline]
    pub(super) fn ignore_in(&self, obstacles: &mut Obstacles, position: Vec3) {
        self.iter().for_each(|it| obstacles.ignore_press(&it.by, it.side, position));
    }

    /// Keeps the presses that crush the body where it ends, the deepest first.
    #[inline]
    pub(super) fn keep_crushing(&mut self, end: Vec3, obstacles: &mut Obstacles) {
        if self.is_empty() {
            return;
        }
        self.0.retain(|press| {
            let has_gone_through = press.blow.is_some() && press.is_due(end, obstacles)
                || press.depth_in_passing(end, obstacles).is_some();
            has_gone_through
                || obstacles.overlaps(&obstacles.part(press.by.part, end), &press.by)
                // The leaf that presses has gone by, and the body is still in one that lies behind it.
                || obstacles.is_in_any_leaf(&press.by, end)
        });
        self.0.sort_by_key(|press| (ordered(-press.depth(end, obstacles)), rank(&press.by.bounds)));
    }
}
