//! What one body must stay out of, and the questions that the mover asks about it.

pub(super) mod center;
mod frame;
mod hits;
mod ignored;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{
    gather::{Gathered, Kept, MOST_GATHERED, Prepared},
    level::{Level, Mobility, Obstacle},
    settings::Settings,
};
use crate::{
    Bounds, Side,
    bounds::{ordered, rank},
    pair::{Pair, Pairing, Resting, Touch},
    plane::{Plane, is_slanted},
    shape::{BodyId, Outline, Placed},
    side::Sides,
    spin::Spin,
    surface::Surface,
    tolerance::CONTACT_MARGIN,
};

/// A part that is in an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Blocker {
    pub(super) part: Placed,
    pub(super) obstacle: Obstacle,
}

/// Where a move along an axis ends early.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) coordinate: f32,
    pub(super) normal: DVec3,
    pub(super) solid: BodyId,
}

/// A body, and the solids that it must stay out of.
pub struct Obstacles<'a> {
    pub(super) level: &'a dyn Level,
    /// Obstacles that the level does not know of.
    pub others: &'a [Obstacle],
    /// Where the body was after the last step.
    pub previous: Option<Vec3>,
    /// Whether any solid near the move has a path. It counts only if they are too many to be gathered.
    pub has_moving_solids: bool,
    /// Each with its number.
    parts: SmallVec<[(u32, Placed); 1]>,
    /// The outlines of those that are no upright boxes, in the order of their numbers.
    outlines: SmallVec<[(u32, &'a Outline); 1]>,
    /// Pairs of part and solid to skip. For a triangle or an edge, the plane also skips the other leaves behind it.
    ignored: SmallVec<[([BodyId; 2], Option<Plane>); 2]>,
    /// Leaves out the solids with a path, for questions about the start of the step.
    pub(super) only_resting: bool,
    /// A region, and all the obstacles that reach into it.
    gathered: Option<(Bounds, &'a Gathered)>,
    kept: Kept,
}

impl<'a> Obstacles<'a> {
    /// Each of the body's parts has a number, a box and maybe an outline. They share a position.
    #[inline(always)]
    pub fn new(
        level: &'a dyn Level,
        parts: impl IntoIterator<Item = (u32, Placed, Option<&'a Outline>)>,
    ) -> Self {
        let mut parts = parts.into_iter();
        let (number, placed, outline) = parts.next().expect("a body has a part");
        let mut obstacles = Self {
            level,
            others: &[],
            previous: None,
            has_moving_solids: false,
            parts: SmallVec::from_buf([(number, placed)]),
            outlines: outline.map_or_else(SmallVec::new, |it| SmallVec::from_buf([(number, it)])),
            ignored: SmallVec::new(),
            only_resting: false,
            gathered: None,
            kept: Kept::default(),
        };
        for (part, placed, outline) in parts {
            obstacles.parts.push((part, placed));
            obstacles.outlines.extend(outline.map(|it| (part, it)));
        }
        if obstacles.outlines.len() > 1 {
            obstacles.outlines.sort_unstable_by_key(|&(part, _)| part);
        }
        obstacles
    }

    /// Takes in all the bodies that come into a region, so that no question about the region needs a search. `admit` says
    /// what obstacle each is to a part.
    #[inline]
    pub fn gather(
        &mut self,
        region: Bounds,
        near: &[BodyId],
        admit: impl Fn(u32, BodyId) -> Option<Obstacle>,
        list: &'a mut Gathered,
    ) {
        list.obstacles.clear();
        let mut count = 0;
        for &id in near {
            for (number, part) in &self.parts {
                let Some(mut obstacle) = admit(*number, id) else { continue };
                if list.obstacles.len() == MOST_GATHERED {
                    return;
                }
                if !self.are_boxes(&obstacle) {
                    if count == list.pairings.len() {
                        list.pairings.push(Prepared::default());
                    }
                    let Prepared { pairing, separator } = &mut list.pairings[count];
                    self.level.pair(part, self.outline(*number), id, pairing);
                    separator.set(None);
                    (obstacle.pairing, count) = (Some(count as u8), count + 1);
                }
                list.obstacles.push(obstacle);
            }
        }
        self.gathered = Some((region, list));
    }

    /// The body's parts, were it at a position.
    #[inline]
    pub fn parts(&self, position: Vec3) -> impl Iterator<Item = (u32, Placed)> {
        self.parts.iter().map(move |(part, placed)| (*part, placed.at(position)))
    }

    /// One of the body's parts, were it at a position.
    pub fn part(&self, part: u32, position: Vec3) -> Placed {
        self.parts(position).find(|it| it.0 == part).expect("it is a part of the body").1
    }

    #[inline]
    pub(super) fn outline(&self, part: u32) -> Option<&'a Outline> {
        let index = self.outlines.binary_search_by_key(&part, |&(part, _)| part).ok()?;
        Some(self.outlines[index].1)
    }

    /// The box around the body's parts, were it at a position.
    #[inline]
    pub fn envelope(&self, position: Vec3) -> Placed {
        let first = self.parts[0].1.at(position);
        self.parts[1..].iter().fold(first, |all, (_, part)| all.union(*part))
    }

    #[inline(always)]
    fn are_boxes(&self, obstacle: &Obstacle) -> bool {
        obstacle.is_box && self.outline(obstacle.part).is_none()
    }

    #[inline]
    fn pairing(&self, part: &Placed, obstacle: &Obstacle) -> Pairing {
        let (kept, prepared) = (self.kept.get(obstacle), self.prepared(obstacle));
        match kept.as_deref().or(prepared.map(|it| &it.pairing)) {
            Some(pairing) if pairing.is_worth_keeping() => pairing.clone(),
            _ => self.level.pairing(part, self.outline(obstacle.part), obstacle.id),
        }
    }

    #[inline(always)]
    fn prepared(&self, obstacle: &Obstacle) -> Option<&Prepared> {
        let index = match obstacle.pairing {
            None if obstacle.is_box && self.outlines.is_empty() => return None,
            None => self.gathered_twin(obstacle)?.pairing?,
            Some(index) => index,
        };
        self.gathered?.1.pairings.get(usize::from(index))
    }

    /// A search beyond the gathered region finds many of the same obstacles again.
    #[inline(never)]
    fn gathered_twin(&self, obstacle: &Obstacle) -> Option<&Obstacle> {
        self.gathered?.1.obstacles.iter().find(|it| it.ids() == obstacle.ids())
    }

    /// Lends the pair of a part and its obstacle, where that ends the step.
    #[inline(always)]
    pub fn with_pair<T>(
        &self,
        part: &Placed,
        obstacle: &Obstacle,
        work: impl FnOnce(Pair) -> T,
    ) -> T {
        if self.are_boxes(obstacle) {
            return work(Pair::of_boxes(part, &obstacle.bounds));
        }
        match self.prepared(obstacle) {
            Some(prepared) => work(prepared.pairing.at(part)),
            None => self.with_fresh_pair(part, obstacle, work),
        }
    }

    #[inline(never)]
    fn with_fresh_pair<T>(
        &self,
        part: &Placed,
        obstacle: &Obstacle,
        work: impl FnOnce(Pair) -> T,
    ) -> T {
        if let Some(kept) = self.kept.get(obstacle) {
            return work(kept.at(part));
        }
        let (own, mut pairing) = (self.part(obstacle.part, part.position), Pairing::default());
        self.level.pair(&own, self.outline(obstacle.part), obstacle.id, &mut pairing);
        if pairing.is_worth_keeping() {
            return work(self.kept.add(obstacle, pairing).at(part));
        }
        work(pairing.at(part))
    }

    /// Whether a part is known to be out of an obstacle.
    #[inline(always)]
    fn is_plainly_clear(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        self.prepared(obstacle)
            .is_some_and(|it| it.clear_until(part.position.into(), part).is_none())
    }

    /// Whether a part and its obstacle share more than their surfaces.
    #[inline]
    pub fn overlaps(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        !self.is_plainly_clear(part, obstacle)
            && self.with_pair(
                part,
                obstacle,
                #[inline(always)]
                |pair| pair.overlaps(),
            )
    }

    /// Whether they overlap by more than rounding explains.
    #[inline]
    pub fn is_in(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        !self.is_plainly_clear(part, obstacle)
            && self.with_pair(
                part,
                obstacle,
                #[inline(always)]
                |pair| pair.is_in(),
            )
    }

    /// Whether a part was in an obstacle, when that was at the start of its path.
    pub fn was_in(&self, part: &Placed, obstacle: &Obstacle) -> bool {
        let start =
            part.position.as_dvec3() + self.carry(part, part.position.into(), 0.0, obstacle);
        self.with_pair(part, obstacle, |pair| pair.moved_to(start).is_deeper_than(1.0))
    }

    /// How far an obstacle would take a part along, from a position at a time to the end of the step. The part is heading
    /// for its `goal`.
    #[inline]
    pub(super) fn carry(
        &self,
        goal: &Placed,
        from: DVec3,
        time: f64,
        obstacle: &Obstacle,
    ) -> DVec3 {
        if obstacle.turns {
            self.carry_round(goal, from, time, obstacle)
        } else {
            obstacle.travel() * (1.0 - time)
        }
    }

    #[inline(never)]
    fn carry_round(&self, goal: &Placed, from: DVec3, time: f64, obstacle: &Obstacle) -> DVec3 {
        let spin = self.level.spin(obstacle.part, obstacle.id.slot);
        let start = from + spin.carry(goal, from, time);
        let leeway = spin.leeway(goal, start.distance(goal.position.into()));
        self.with_pair(goal, obstacle, |pair| Spin::surfaced(&pair.moved_to(start), leeway)) - from
    }

    /// The coordinate that takes a part out through a side of an obstacle, or its own if it would pass by.
    pub(super) fn flush(&self, part: &Placed, obstacle: &Obstacle, side: Side) -> f32 {
        self.with_pair(part, obstacle, |pair| pair.flush(side))
            .unwrap_or(part.position[side.axis()])
    }

    #[inline]
    fn counts(&self, obstacle: &Obstacle) -> bool {
        let is_left_out = self.only_resting && obstacle.start.is_some();
        !is_left_out && !self.is_ignored(obstacle)
    }

    /// Those of a part's obstacles that pass a test, if all in a region are known without a search.
    #[inline(always)]
    fn gathered_in(
        &self,
        part: u32,
        region: Bounds,
        test: impl Fn(&Obstacle) -> bool,
    ) -> Option<impl Iterator<Item = &Obstacle>> {
        let (_, list) = self.gathered.filter(|(known, _)| known.contains(&region))?;
        Some(list.obstacles.iter().filter(move |it| it.part == part && test(it) && self.counts(it)))
    }

    #[inline]
    fn others(&self, part: u32) -> impl Iterator<Item = &Obstacle> {
        self.others.iter().filter(move |it| it.part == part && self.counts(it))
    }

    /// Calls `found` with the obstacles that touch a region and block a part when it is `placed`.
    #[inline]
    pub fn touching(
        &self,
        part: u32,
        placed: &Placed,
        region: Bounds,
        mut found: impl FnMut(&Obstacle),
    ) {
        self.around(part, region, |obstacle @ Obstacle { faces, .. }| {
            if faces.came_from_outside || self.with_pair(placed, obstacle, |pair| faces.hold(&pair))
            {
                found(obstacle);
            }
        });
    }

    /// Calls `found` with a part's obstacles that touch a region, one-ways that let it through included.
    #[inline]
    pub fn around(&self, part: u32, region: Bounds, mut found: impl FnMut(&Obstacle)) {
        let touches = |obstacle: &Obstacle| obstacle.bounds.touches(&region);
        self.others(part).filter(|it| touches(it)).for_each(&mut found);
        if let Some(near) = self.gathered_in(part, region, touches) {
            return near.for_each(found);
        }
        self.level.for_each_in(part, region, &mut |obstacle| {
            if touches(&obstacle) && self.counts(&obstacle) {
                found(&obstacle);
            }
        });
    }

    /// Calls `found` with each part at a position and each obstacle that it is in contact with.
    #[inline]
    pub fn for_each_touch(&self, position: Vec3, mut found: impl FnMut(&Obstacle, Pair, Touch)) {
        for (number, part) in self.parts(position) {
            self.touching(number, &part, part.padded(CONTACT_MARGIN), |obstacle| {
                let solids_slack = (obstacle.mobility == Mobility::Dynamic).then(|| part.slack());
                let resting = Resting { solids_slack, ..Resting::on(obstacle.faces.sides) };
                self.with_pair(
                    &part,
                    obstacle,
                    #[inline(always)]
                    |pair| {
                        if let Some(touch) = pair.touch(resting) {
                            found(obstacle, pair, touch);
                        }
                    },
                );
            });
        }
    }

    /// The obstacles that have been [gathered](Self::gather), if they are all that come into a region and none is ignored.
    #[inline]
    pub fn all_in(&self, region: &Bounds) -> Option<&[Obstacle]> {
        let (known, list) = self.gathered?;
        (known.contains(region) && self.ignored.is_empty()).then_some(&list.obstacles[..])
    }

    /// The surface that those of a part's obstacles which pass a test make round it.
    pub(super) fn surface(
        &self,
        number: u32,
        part: &Placed,
        test: impl Fn(&Obstacle) -> bool,
    ) -> Surface {
        let mut surface = Surface::new(*part);
        self.around(number, surface.region(), |other| {
            if test(other) {
                surface.add(other.id, self.pairing(part, other));
            }
        });
        surface
    }

    /// An obstacle that passes `test` for some part at `position`. The one-ways among them are those that block at
    /// `start`.
    ///
    /// Any would do, but taking the least by place makes the work, and so each limit, repeatable.
    #[inline]
    pub(super) fn blocker(
        &self,
        position: Vec3,
        start: Vec3,
        test: impl Fn(&Self, &Placed, &Obstacle) -> bool,
    ) -> Option<Blocker> {
        let mut least = None::<Blocker>;
        for (part, placed) in self.parts(position) {
            self.touching(part, &placed.at(start), placed.bounds(), |obstacle| {
                if test(self, &placed, obstacle)
                    && least.is_none_or(|it| rank(&obstacle.bounds) < rank(&it.obstacle.bounds))
                {
                    least = Some(Blocker { part: placed, obstacle: *obstacle });
                }
            });
        }
        least
    }

    /// Whether the body at a position is in no obstacle by more than rounding.
    pub fn is_free(&self, position: Vec3) -> bool {
        self.blocker(position, position, Self::is_in).is_none()
    }

    /// The sides of obstacles that the body lies flush on at a position, and cannot slide off: upright faces, and the
    /// floors that it walks on.
    pub fn flush_sides(&self, position: Vec3, settings: &Settings) -> Sides {
        let mut all = Sides::NONE;
        self.for_each_touch(position, |_, _, touch| {
            if touch.is_flush && !is_slanted(touch.normal.into()) {
                all = all.union(Sides::only(touch.side));
            } else if touch.is_flush && settings.walks() && settings.is_floor(touch.normal) {
                all = all.union(Sides::only(settings.up.side()));
            }
        });
        all
    }

    /// What stops the body on its way from a position towards one side, before the coordinate `target`. What it starts in
    /// does not.
    pub(super) fn stop(&self, position: Vec3, towards: Side, target: f32) -> Option<Stop> {
        let (axis, mut first) = (towards.axis(), None::<(Stop, Bounds)>);
        let order = |(stop, bounds): &(Stop, Bounds)| {
            (ordered(towards.sign() * stop.coordinate), rank(bounds))
        };
        for (part, placed) in self.parts(position) {
            let region = placed.bounds().union(&placed.with(axis, target).bounds());
            self.touching(part, &placed, region, |obstacle| {
                let found = self.with_pair(&placed, obstacle, |it| {
                    it.stop(obstacle.faces.sides, towards, target)
                });
                if let Some((coordinate, normal)) = found {
                    let stop = (Stop { coordinate, normal, solid: obstacle.id }, obstacle.bounds);
                    if first.is_none_or(|first| order(&stop) < order(&first)) {
                        first = Some(stop);
                    }
                }
            });
        }
        let (stop, _) = first.filter(|(stop, _)| towards.is_beyond(target, stop.coordinate))?;
        Some(Stop { coordinate: towards.furthest(position[axis], stop.coordinate), ..stop })
    }
}
