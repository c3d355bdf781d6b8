//! One part of a dynamic solid, with all that parting it from others reads.

use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    pair::ShapePair,
    path::Path,
    shape::placed::Placed,
};

use crate::{
    Bounds, Side,
    step::moves::Moved,
    store::{Body, Slot, Sparse, Store, Walker},
};

/// The paths by which the members of a round came to where they are.
#[derive(Clone, Copy)]
pub(super) enum Paths<'a> {
    /// Their moves in this step.
    Moves,
    /// Straight ones from these positions, for the hitboxes that have one.
    From(&'a Sparse<Vec3>),
    None,
}

/// Neighbours are looked for this far round a body, as a share of its shortest side.
const MARGIN: f32 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) slot: Slot,
    /// How many places before it in the list the first part of its hitbox is.
    pub(super) part: u32,
    pub(super) placed: Placed,
    /// Its position when its move began. After a jump, that is where it landed.
    pub(super) start: Vec3,
    /// Its position after the last step, and where the game then put it.
    pub(super) previous: Vec3,
    pub(super) intended: Vec3,
    /// Its position once it is parted.
    pub(super) end: Vec3,
    /// The box round its move, with the margin.
    pub(super) region: Bounds,
    /// The box in which its neighbours have been looked for.
    pub(super) searched: Bounds,
    pub(super) margin: f32,
    pub(super) weight: f32,
    /// Whether the round began with it. Any other rests, and was found as a neighbour.
    pub(super) is_active: bool,
    pub(super) has_jumped: bool,
    pub(super) is_swept: bool,
    /// Whether its path is not the straight one from `start`.
    pub(super) bends: bool,
    pub(super) is_whole: bool,
    /// Whether it blocks as something other than its box.
    pub(super) has_outline: bool,
    pub(super) pushes_sideways: bool,
    /// Whether it has `MaxSlope`.
    pub(super) walks: bool,
    /// Whether a push sideways can change its height, at a ledge or on a slope.
    pub(super) steps_up: bool,
    pub(super) has_stepped_up: bool,
    /// Whether an immovable solid may be in its region.
    pub(super) is_near_wall: bool,
    /// Whether it has neighbours that `end` takes no account of.
    pub(super) is_unsolved: bool,
}

impl Member {
    /// Only in the first round of a step is there a `moved`: after that, the paths have been dealt with.
    #[inline(always)]
    pub(super) fn new(body: Body, part: u32, is_active: bool, moved: Option<&Moved>) -> Self {
        let (first, placed, role) = (body.first(), body.placed(), body.role());
        let (no_help, position) = (Walker::default(), placed.position);
        let walker = first.walker().unwrap_or(&no_help);
        let (previous, intended) = (body.previous(), moved.map_or(position, |_| body.intended()));
        let start = previous.filter(|&start| moved.is_some() && first.is_a_move_from(start));

        // A box with no thickness has a margin too. A rectangle is longest along z.
        let half = first.placed().half();
        let middle = half.x.max(half.y).min(half.x.min(half.y).max(half.z));
        let margin = (MARGIN * 2.0 * half.min_element().max(middle / 16.0))
            .max(16.0 * first.placed().slack().max_element())
            .max(f32::MIN_POSITIVE);
        let mut reach = placed.bounds();
        let mut padding = Vec3::splat(margin);
        if let Some((start, moved)) = start.zip(moved) {
            reach = reach.union(&placed.at(start).bounds()).union(&placed.at(intended).bounds());
            // Where its ground would have carried it, had it not moved by itself.
            reach = reach.union(&placed.at(position - (intended - start)).bounds());
            if !moved.is_straight(body) {
                reach = reach.union(&moved.reach(body));
            }
            let [nudge, step] = [walker.corner_nudge, walker.step_up].map(|it| it.unwrap_or(0.0));
            padding = padding.max(vec3(margin.max(nudge), margin.max(step), margin.max(nudge)));
        }
        let region = if reach.is_finite() { reach } else { placed.bounds() }.grown(padding);
        Self {
            slot: body.slot,
            part,
            placed,
            start: start.unwrap_or(position),
            previous: previous.unwrap_or(intended),
            intended,
            end: position,
            region,
            searched: if is_active { region } else { placed.bounds() },
            margin,
            weight: walker.weight.unwrap_or(1.0),
            is_active,
            has_jumped: start.is_none(),
            is_swept: role.swept && start.is_some(),
            bends: moved.is_some_and(|moved| !moved.is_straight(body)),
            is_whole: body.is_whole(),
            has_outline: body.has_outline(),
            pushes_sideways: role.pushes_sideways,
            walks: walker.least_rise.is_some(),
            steps_up: walker.ground().is_some()
                && (walker.step_up.or(walker.floor_snap).is_some() || body.store.has_outlines()),
            has_stepped_up: false,
            is_near_wall: true,
            is_unsolved: false,
        }
    }

    /// The same member, with a straight path from where it was before it was carried.
    pub(super) fn carried_from(self, start: Vec3) -> Self {
        let region =
            self.region.union(&self.placed.at(start).bounds().grown(Vec3::splat(self.margin)));
        Self { start, region, searched: region, has_jumped: false, is_swept: true, ..self }
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        self.placed.bounds()
    }

    #[inline]
    pub(super) fn start_bounds(&self) -> Bounds {
        self.placed.at(self.start).bounds()
    }

    #[inline]
    pub(super) fn end_bounds(&self) -> Bounds {
        self.placed.at(self.end).bounds()
    }

    /// The box round its move.
    #[inline]
    pub(super) fn reach(&self) -> Bounds {
        self.start_bounds().union(&self.bounds())
    }

    /// Its way from its start to where it is.
    pub(super) fn path(&self, store: &Store, moved: &Moved) -> Path {
        if self.bends {
            return moved.path(store.body(self.slot));
        }
        Path::through(&[(0.0, self.start_bounds().into()), (1.0, self.bounds().into())])
    }

    /// It and another where they are, as shapes, unless both are upright boxes.
    #[inline]
    pub(super) fn shapes_with(&self, other: &Self, store: &Store) -> Option<ShapePair> {
        let outline = |member: &Self| store.body(member.slot).stored_outline();
        (self.has_outline || other.has_outline)
            .then(|| ShapePair::new(&self.placed, outline(self), &other.placed, outline(other)))
    }

    /// Its place in the order along an axis. The slot parts only boxes that coincide exactly.
    #[inline]
    pub(super) fn order(&self, axis: usize) -> impl Ord + use<> {
        let [now, before] = [self.placed.position, self.previous]
            .map(|at| ordered(self.placed.at(at).center()[axis]));
        (now, before, rank(&self.bounds()), self.slot)
    }

    /// Whether two part only along x.
    #[inline]
    pub(super) fn parts_sideways(&self, other: &Self) -> bool {
        self.pushes_sideways && other.pushes_sideways
    }

    /// Whether its move has taken it towards a side.
    pub(super) fn advances(&self, side: Side) -> bool {
        side.is_beyond(self.placed.position[side.axis()], self.start[side.axis()])
    }

    pub(super) fn sides(&self) -> &'static [Side] {
        Side::usable(self.placed.is_rectangle())
    }

    /// Whether it was wholly on one side of another when their moves began.
    #[inline]
    pub(super) fn began_clear_of(&self, other: &Self, side: Side) -> bool {
        self.placed.at(self.start).is_clear_of(&other.start_bounds(), side)
    }
}

/// The place in a list of the first part of a member's hitbox.
#[inline]
pub(super) fn first_of(members: &[Member], index: u32) -> u32 {
    index - members[index as usize].part
}

/// The places of all the parts of a hitbox, given its first.
#[inline]
pub(super) fn parts_of(members: &[Member], first: u32) -> std::ops::Range<u32> {
    let others = members[first as usize + 1..].iter().take_while(|member| member.part > 0);
    first..first + 1 + others.count() as u32
}
