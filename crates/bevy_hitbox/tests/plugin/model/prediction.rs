//! Where a dynamic solid must end, from the manual's rules and by trying every solid. It uses
//! nothing of the plugin's, and its numbers are exact in `f64`.

use bevy::math::{DVec2, dvec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Wall,
    /// A one-way that blocks from above.
    Shelf,
    Platform,
    Body,
}

/// A rectangle's centre after the last step, where the game has put it, and after this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thing {
    pub(super) kind: Kind,
    pub(super) is_swept: bool,
    pub(super) half: DVec2,
    pub(super) start: DVec2,
    pub(super) goal: DVec2,
    pub(super) end: DVec2,
}

/// The rule that a prediction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    Free,
    Slide,
    PushOut,
    OneWay,
    Carry,
    Share,
}

impl Thing {
    /// How deep this is in `other` on each axis, with the two at these places.
    pub(super) fn depths(&self, at: DVec2, other: &Self, other_at: DVec2) -> DVec2 {
        self.half + other.half - (at - other_at).abs()
    }

    fn is_in(&self, at: DVec2, solid: &Self) -> bool {
        self.depths(at, solid, solid.goal).min_element() > 0.0
    }

    /// Whether the boxes round all that the two pass through share a point.
    fn comes_near(&self, other: &Self) -> bool {
        let low = |it: &Self| it.start.min(it.goal).min(it.end) - it.half;
        let high = |it: &Self| it.start.max(it.goal).max(it.end) + it.half;
        (low(self).cmple(high(other)) & low(other).cmple(high(self))).all()
    }

    fn started_above(&self, solid: &Self) -> bool {
        self.start.y - self.half.y >= solid.start.y + solid.half.y
    }

    fn stood_on(&self, solid: &Self) -> bool {
        let depths = self.depths(self.start, solid, solid.start);
        self.started_above(solid) && depths.y == 0.0 && depths.x > 0.0
    }
}

/// Where a body must end. There is no answer where several rules meet, or where a tie decides.
pub(super) fn predict(index: usize, all: &[Thing]) -> Option<(Rule, DVec2)> {
    let (body, near) = (&all[index], neighbours(index, all));
    let things = Vec::from_iter(near.iter().map(|&other| &all[other]));
    match things[..] {
        [other] if other.kind == Kind::Platform => ride(body, other),
        [other] if other.kind == Kind::Body && neighbours(near[0], all) == [index] => {
            share(body, other)
        }
        _ if things.iter().any(|it| matches!(it.kind, Kind::Platform | Kind::Body)) => None,
        _ => {
            let solids = all.iter().filter(|it| matches!(it.kind, Kind::Wall | Kind::Shelf));
            let solids = Vec::from_iter(solids);
            if solids.iter().any(|it| it.kind == Kind::Wall && body.is_in(body.start, it)) {
                return None;
            }
            let found = if body.is_swept { slide(body, &solids) } else { push_out(body, &solids) };
            // A platform may be in the way to that place, though it is near no other.
            let mut platforms = all.iter().filter(|it| it.kind == Kind::Platform);
            found.filter(|&(_, end)| !platforms.any(|it| Thing { end, ..*body }.comes_near(it)))
        }
    }
}

pub(super) fn neighbours(index: usize, all: &[Thing]) -> Vec<usize> {
    (0..all.len()).filter(|&other| other != index && all[index].comes_near(&all[other])).collect()
}

/// The body stops at the first face on its way, and goes on along the other axis.
fn slide(body: &Thing, solids: &[&Thing]) -> Option<(Rule, DVec2)> {
    let (mut from, mut to, mut rule) = (body.start, body.goal, Rule::Free);
    loop {
        let mut hits = Vec::from_iter(solids.iter().filter_map(|it| entry(body, from, to, it)));
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(time, axis, solid)) = hits.first() else { return Some((rule, to)) };
        if hits.iter().any(|hit| hit.0 < time + 1e-9 && hit.1 != axis) {
            return None;
        }
        let (axis, way) = (axis?, to - from);
        from += way * time;
        from[axis] = solid.goal[axis] - way[axis].signum() * (body.half + solid.half)[axis];
        to[axis] = from[axis];
        rule = if solid.kind == Kind::Shelf { Rule::OneWay } else { Rule::Slide };
    }
}

/// When a move enters a solid, and across which axis. A corner has no axis.
fn entry<'a>(
    body: &Thing,
    from: DVec2,
    to: DVec2,
    solid: &'a Thing,
) -> Option<(f64, Option<usize>, &'a Thing)> {
    let (way, reach, offset) = (to - from, body.half + solid.half, solid.goal - from);
    let mut spans = [[f64::NEG_INFINITY, f64::INFINITY]; 2];
    for axis in 0..2 {
        if way[axis] != 0.0 {
            let side = way[axis].signum() * reach[axis];
            spans[axis] = [offset[axis] - side, offset[axis] + side].map(|it| it / way[axis]);
        } else if offset[axis].abs() >= reach[axis] {
            return None;
        }
    }
    let [[enter_x, leave_x], [enter_y, leave_y]] = spans;
    let (enter, leave) = (enter_x.max(enter_y), leave_x.min(leave_y));
    let is_corner = (enter_x - enter_y).abs() < 1e-9 || (enter - leave).abs() < 1e-9;
    let axis = (!is_corner).then_some(usize::from(enter_y > enter_x));
    let is_blocking = solid.kind == Kind::Wall || axis != Some(0) && way.y < 0.0;
    (is_blocking && (0.0..1.0).contains(&enter) && enter < leave + 1e-9)
        .then_some((enter, axis, solid))
}

/// The body goes to the nearest free place, which is flush with a face on each axis that it moves on.
fn push_out(body: &Thing, solids: &[&Thing]) -> Option<(Rule, DVec2)> {
    let blocks = |it: &&&Thing| it.kind == Kind::Wall || body.started_above(it);
    let solids = Vec::from_iter(solids.iter().filter(blocks));
    let is_free = |at: &DVec2| solids.iter().all(|solid| !body.is_in(*at, solid));
    let overlapped = Vec::from_iter(solids.iter().filter(|it| body.is_in(body.goal, it)));
    match overlapped[..] {
        [] => return Some((Rule::Free, body.goal)),
        [shelf] if shelf.kind == Kind::Shelf => {
            let top = body.goal.with_y(shelf.goal.y + shelf.half.y + body.half.y);
            return is_free(&top).then_some((Rule::OneWay, top));
        }
        _ => {}
    }
    let stops = |axis: usize| {
        let faces = solids.iter().flat_map(move |it| {
            [-1.0, 1.0].map(|sign| it.goal[axis] + sign * (it.half + body.half)[axis])
        });
        faces.chain([body.goal[axis]])
    };
    let places = stops(0).flat_map(|x| stops(1).map(move |y| dvec2(x, y)));
    let order = |at: &DVec2| {
        let push = *at - body.goal;
        [push.length_squared(), -push.y.abs(), -push.y, -push.x]
    };
    let nearest = places.filter(is_free).min_by(|a, b| order(a).partial_cmp(&order(b)).unwrap())?;
    // A short move never leaves a solid by its far side. Where the nearest place would, there is no answer.
    let is_across = |solid: &Thing| {
        let [from, to] =
            [body.start, nearest].map(|at| (at - solid.goal) / (solid.half + body.half));
        (0..2).any(|axis| from[axis].abs() >= 1.0 && to[axis] * from[axis].signum() <= -1.0)
    };
    if overlapped.iter().any(|solid| is_across(solid)) {
        return None;
    }
    // Further than this it may be crushed instead, and a one-way is left only by its top.
    let reach = body.goal.distance(body.start).max(body.half.min_element());
    let passed = Thing { start: body.goal, end: nearest, ..*body };
    let meets_shelf = solids.iter().any(|it| it.kind == Kind::Shelf && passed.comes_near(it));
    (nearest.distance(body.goal) <= reach && !meets_shelf).then_some((Rule::PushOut, nearest))
}

/// A body that stays over its platform gets that one's move too, and does not sink into it.
fn ride(body: &Thing, platform: &Thing) -> Option<(Rule, DVec2)> {
    let own = body.goal - body.start;
    let end = body.start + own.with_y(own.y.max(0.0)) + platform.goal - platform.start;
    let is_carried = body.is_swept || own.abs().cmple(2.0 * body.half).all();
    let stays = body.depths(end, platform, platform.goal).x > 0.0;
    let is_moving = platform.goal != platform.start;
    (body.stood_on(platform) && is_carried && stays && is_moving).then_some((Rule::Carry, end))
}

/// Two that have met face to face, and not deeply, each go back by half.
fn share(body: &Thing, other: &Thing) -> Option<(Rule, DVec2)> {
    // To a path, one that jumps stands where it lands.
    let beside = |own: &Thing, path: &Thing| {
        let jumps = !own.is_swept && (own.goal - own.start).abs().cmpgt(2.0 * own.half).any();
        Thing { start: if jumps && path.is_swept { own.goal } else { own.start }, ..*own }
    };
    let (body, other) = (&beside(body, other), &beside(other, body));
    let before = body.depths(body.start, other, other.start);
    let now = body.depths(body.goal, other, other.goal);
    let axis = usize::from(now.y <= now.x);
    let side = (body.start - other.start)[axis].signum();
    let is_plain = before[axis] <= 0.0
        && before[1 - axis] > 0.0
        && now[axis] > 0.0
        && (body.goal - other.goal)[axis] * side > 0.0;
    is_plain.then(|| (Rule::Share, body.goal + DVec2::AXES[axis] * side * now[axis] / 2.0))
}
