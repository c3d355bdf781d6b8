//! One part of a dynamic solid, with all that separating it from others reads.

use glam::Vec3;

use super::{Ground, STUCK_DEPTH, Scene};
use crate::{
    Bounds, Side,
    bounds::{ordered, rank},
    mover::{Course, Move, push_along},
    pair::{Pair, Pairing},
    path::Path,
    shape::Placed,
};

/// One part of a dynamic solid.
#[derive(Clone, Copy)]
pub struct Member {
    /// The caller's number for it.
    pub slot: u32,
    /// How many places before it in the list the first part of its hitbox is.
    pub part: u32,
    /// Its box, where it is.
    pub placed: Placed,
    /// Its position when its move began. After a jump, that is where it landed.
    pub start: Vec3,
    /// Its position after the last step.
    pub previous: Vec3,
    /// Where the game then put it.
    pub intended: Vec3,
    /// Its position once it is separated.
    pub end: Vec3,
    /// The box in which its neighbours are looked for at first: that round its move, with some room for a push.
    pub region: Bounds,
    /// The length of an ordinary push, by its size. Its region has at most this much room, unless it gets help at corners or steps.
    pub margin: f32,
    /// Of two, the heavier gives way less.
    pub weight: f32,
    /// The side of its box that is most nearly its top.
    pub top: Side,
    /// Whether the round began with it. Any other rests, and was found as a neighbour.
    pub is_active: bool,
    /// Whether it got here with no path.
    pub has_jumped: bool,
    /// Whether the game has put it somewhere new, or changed its size. Only then can it be deep in another with no push.
    pub is_placed: bool,
    /// Whether others meet its path, and not only its end.
    pub is_swept: bool,
    /// Whether its path is not the straight one from `start`.
    pub bends: bool,
    /// Whether it is the only part of its hitbox.
    pub is_whole: bool,
    /// Whether it blocks as something other than its box.
    pub has_outline: bool,
    /// Whether it separates from its like only along x.
    pub pushes_sideways: bool,
    /// Whether it [walks](crate::mover::Settings::walks).
    pub walks: bool,
    /// Whether a push sideways can change its height, at a ledge or on a slope.
    pub steps_up: bool,
    /// Whether a push sideways has changed its height.
    pub has_stepped_up: bool,
    /// Whether its end is outside its region.
    pub has_left_region: bool,
    /// A bit for each axis along which its hitbox is being crushed.
    pub held_axes: u8,
    /// Whether an immovable solid may be in its way: one is in its region, it has left that, or its hitbox has other parts.
    pub is_near_wall: bool,
    /// Whether it has neighbours that `end` takes no account of.
    pub is_unsolved: bool,
}

impl Member {
    /// The same member, with a straight path from where it was before it was carried.
    pub fn carried_from(self, start: Vec3) -> Self {
        let region =
            self.region.union(&self.placed.at(start).bounds().grown(Vec3::splat(self.margin)));
        Self { start, region, has_jumped: false, is_swept: true, ..self }
    }

    /// The same member at another position.
    #[inline]
    pub(super) fn at(&self, position: Vec3) -> Self {
        Self { placed: self.placed.at(position), ..*self }
    }

    /// Its box, where it is.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.placed.bounds()
    }

    /// Its box at its start.
    #[inline]
    pub fn start_bounds(&self) -> Bounds {
        self.placed.at(self.start).bounds()
    }

    /// Its box at its end.
    #[inline]
    pub fn end_bounds(&self) -> Bounds {
        self.placed.at(self.end).bounds()
    }

    /// Whether it would be within its region at a position.
    #[inline(always)]
    pub(super) fn is_within_region_at(&self, position: Vec3) -> bool {
        let (Placed { low, high, .. }, Bounds { min, max }) = (&self.placed, &self.region);
        (0..3).all(|axis| {
            min[axis] <= position[axis] + low[axis] && position[axis] + high[axis] <= max[axis]
        })
    }

    /// Whether it is sure to meet no immovable solid on its way to a position.
    #[inline(always)]
    pub(super) fn is_in_the_open_at(&self, position: Vec3) -> bool {
        !self.is_near_wall && self.is_within_region_at(position)
    }

    /// The box round its move.
    #[inline]
    pub fn reach(&self) -> Bounds {
        self.start_bounds().union(&self.bounds())
    }

    /// Its way from its start to where it is.
    pub(super) fn path(&self, scene: &dyn Scene) -> Path {
        if self.bends {
            return scene.path(self.slot);
        }
        Path::through(&[(0.0, self.start_bounds().into()), (1.0, self.bounds().into())])
    }

    /// Lends the pair of a body and it, where they are.
    #[inline(always)]
    pub fn with_pair<T>(&self, body: &Self, scene: &dyn Scene, work: impl FnOnce(Pair) -> T) -> T {
        if !self.has_outline && !body.has_outline {
            return work(Pair::of_boxes(&body.placed, &self.bounds()));
        }
        let mut pairing = Pairing::default();
        let outline = |it: &Self| it.has_outline.then(|| scene.outline(it.slot)).flatten();
        pairing.set(&body.placed, outline(body), &self.placed, outline(self));
        work(pairing.at(&body.placed))
    }

    /// Whether it is in another by more than [`STUCK_DEPTH`].
    pub(super) fn is_stuck_in(&self, other: &Self, scene: &dyn Scene) -> bool {
        let least = f64::from(STUCK_DEPTH * self.margin.min(other.margin));
        self.bounds().overlaps(&other.bounds())
            && other.with_pair(self, scene, |it| it.penetration().depth > least)
    }

    /// For the first part of a hitbox: the course of a push from where it is to a goal.
    #[inline]
    pub(super) fn course_to<'a>(&self, goal: Vec3, scene: &'a dyn Scene) -> Course<'a> {
        let (start, settings) = (self.placed.position, scene.settings(self.slot));
        Course {
            kind: Move::Push,
            start,
            goal,
            settings,
            is_grounded: scene.ground(self.slot) == Ground::Immovable,
            rises: settings.up.height(goal - start) > 0.0,
        }
    }

    /// For the first part of a hitbox: where a push towards a coordinate takes it among the immovable solids.
    pub fn pushed(&self, towards: Side, target: f32, scene: &dyn Scene) -> Vec3 {
        let (mut position, settings) = (self.placed.position, scene.settings(self.slot));
        scene.with_obstacles(self.slot, &mut |obstacles| {
            position = push_along(position, towards, target, settings, self.steps_up, obstacles);
        });
        position
    }

    /// Its place in the order along an axis. The slot orders only boxes that coincide exactly.
    #[inline]
    pub fn order(&self, axis: usize) -> impl Ord + use<> {
        let [now, before] = [self.placed.position, self.previous]
            .map(|at| ordered(self.placed.at(at).center()[axis]));
        (now, before, rank(&self.bounds()), self.slot)
    }

    /// Its place in the order upwards.
    #[inline]
    pub fn order_upwards(&self) -> impl Ord + use<> {
        let height = self.top.sign() * self.placed.center()[self.top.axis()];
        (ordered(height), self.order(self.top.axis()))
    }

    /// Whether the game has moved it down.
    #[inline]
    pub fn falls(&self, scene: &dyn Scene) -> bool {
        scene.settings(self.slot).up.height(self.intended - self.previous) < 0.0
    }

    /// Whether two separate only along x.
    #[inline]
    pub fn separates_sideways(&self, other: &Self) -> bool {
        self.pushes_sideways && other.pushes_sideways
    }

    /// Whether its move has taken it towards a side.
    pub fn advances(&self, side: Side) -> bool {
        side.is_beyond(self.placed.position[side.axis()], self.start[side.axis()])
    }

    /// The sides that it can be left through.
    pub fn sides(&self) -> &'static [Side] {
        Side::usable(self.placed.is_rectangle())
    }

    /// Whether it was wholly on one side of another when their moves began.
    #[inline]
    pub fn began_clear_of(&self, other: &Self, side: Side) -> bool {
        self.placed.at(self.start).is_clear_of(&other.start_bounds(), side)
    }
}

/// The place in a list of the first part of a member's hitbox.
#[inline]
pub fn first_of(members: &[Member], index: u32) -> u32 {
    index - members[index as usize].part
}

/// The places of all the parts of a hitbox, given its first.
#[inline]
pub fn parts_of(members: &[Member], first: u32) -> std::ops::Range<u32> {
    let others = members[first as usize + 1..].iter().take_while(|member| member.part > 0);
    first..first + 1 + others.count() as u32
}

/// Puts all the parts of a hitbox at a position, given its first.
#[inline]
pub(super) fn put_hitbox(members: &mut [Member], first: u32, position: Vec3) {
    let member = &mut members[first as usize];
    member.placed.position = position;
    if !member.is_whole {
        parts_of(members, first).for_each(|part| members[part as usize].placed.position = position);
    }
}
