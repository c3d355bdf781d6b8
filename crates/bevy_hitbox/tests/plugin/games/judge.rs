//! Judges a game that has been played, by geometry that shares no code with the plugin.

use std::collections::HashSet;

use super::game::{Change, Extra, Frame, Game, SNAP, Shape, Shot};
use crate::{
    oracle::{Form, Posed, meet},
    scene::*,
};

const TOLERANCE: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A body is in an immovable solid with no crush, or a kinematic one has pressed it into a static one.
    Inside,
    /// A body has gone through the wall of the room, or with no crush through that of a ship.
    Through,
    /// A body that was above the middle of a one-way has sunk into it, with no crush.
    Sunk,
    /// A body has moved much further than anything pushed it.
    Leap,
    /// A shot has passed through a static solid, or has stopped short with hits left.
    Shot,
    /// A contact has started twice, or ended with no start.
    Unpaired,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) kind: Kind,
    pub(super) step: usize,
    pub(super) things: [usize; 2],
}

/// One step, between the frames before and after it.
struct Step<'a> {
    game: &'a Game,
    number: usize,
    frames: [&'a Frame; 2],
}

pub(super) fn first_fault(game: &Game, frames: &[Frame]) -> Option<Fault> {
    let mut open = HashSet::new();
    (0..frames.len()).find_map(|number| {
        let step =
            Step { game, number, frames: [&frames[number.saturating_sub(1)], &frames[number]] };
        let unpaired = frames[number].events.iter().find(|&&([a, b], is_start)| {
            let pair = [a.min(b), a.max(b)];
            !if is_start { open.insert(pair) } else { open.remove(&pair) }
        });
        let (kind, things) = unpaired.map(|it| (Kind::Unpaired, it.0)).or_else(|| step.fault())?;
        Some(Fault { kind, step: number, things })
    })
}

/// A body that is smaller all round by a margin.
fn shrunk((shape, pose): &(Shape, Transform), margin: f32) -> Posed {
    let form = match *shape {
        Shape::Convex(Form::Box(size)) => Form::Box(size - 2.0 * margin),
        Shape::Convex(Form::Ball(radius)) => Form::Ball(radius - margin),
        Shape::Convex(Form::Capsule(radius, length)) => Form::Capsule(radius - margin, length),
        _ => unreachable!("no body has such a shape"),
    };
    Posed { form, pose: *pose }
}

/// Whether any body begins in another solid. A game that is shrunk must not.
pub(super) fn begins_in_overlap(game: &Game) -> bool {
    let things = || game.things.iter().enumerate();
    things().filter(|(_, it)| it.solid == Solid::Dynamic).any(|(index, body)| {
        let body = shrunk(&(body.shape.clone(), body.pose), TOLERANCE);
        let others = things().filter(|&(other, it)| other != index && it.solid != Solid::Dynamic);
        others
            .flat_map(|(_, it)| it.shape.pieces(it.pose, game.is_2d))
            .any(|it| meet(&it, &body, game.is_2d))
    })
}

impl Step<'_> {
    fn all(&self, test: impl Fn(Solid) -> bool) -> impl Iterator<Item = usize> {
        (0..self.game.things.len()).filter(move |&it| test(self.game.things[it].solid))
    }

    fn fault(&self) -> Option<(Kind, [usize; 2])> {
        for body in self.all(|it| it == Solid::Dynamic) {
            for solid in self.all(|it| it != Solid::Dynamic) {
                if let Some(kind) = self.fault_between(body, solid) {
                    return Some((kind, [body, solid]));
                }
            }
            if self.has_leapt(body) {
                return Some((Kind::Leap, [body; 2]));
            }
        }
        self.frames[1].shots.iter().find_map(|it| self.fault_of(it)).map(|it| (Kind::Shot, [it; 2]))
    }

    fn fault_between(&self, body: usize, solid: usize) -> Option<Kind> {
        let thing = &self.game.things[solid];
        let is_crushed = self.frames.map(|frame| {
            let mut own = frame.crushes.iter().filter(|it| it.body == body);
            // Only another static solid can leave a body in a static one.
            let is_static = |it: usize| self.game.things[it].solid == Solid::Static;
            own.any(|it| !is_static(solid) || it.by == solid && is_static(it.against))
        });
        if is_crushed[1] {
            return None;
        }
        // The body's centre, as the solid sees it.
        let [from, to] = self.frames.map(|frame| {
            let [body, solid] = [body, solid].map(|it| frame.things[it].1);
            solid.rotation.inverse() * (body.translation - solid.translation)
        });
        let is_in =
            |frame: &Frame, margin| self.meets(&shrunk(&frame.things[body], margin), frame, solid);
        if let (true, &Shape::Convex(Form::Box(size))) = (thing.has(Extra::OneWay), &thing.shape) {
            let is_over = |at: Vec3| at.xz().abs().cmplt(size.xz() / 2.0 - 16.0).all();
            let was_above = from.y > 0.0 && is_over(from) && !is_in(self.frames[0], 1e-4);
            let has_sunk = is_over(to) && (to.y < 0.0 || is_in(self.frames[1], TOLERANCE));
            return (was_above && has_sunk && !is_crushed[0]).then_some(Kind::Sunk);
        }
        if is_in(self.frames[1], TOLERANCE) {
            // A body that has grown where there is no room can be in several solids, and its event names only the deepest.
            let has_no_room = self.has_changed_shape(body) || is_in(self.frames[0], TOLERANCE);
            let is_reported = self.frames[1].crushes.iter().any(|it| it.body == body);
            return (!has_no_room || !is_reported).then_some(Kind::Inside);
        }
        let &Shape::Hollow(size) = &thing.shape else { return None };
        let [was_within, is_within] = [from, to].map(|it| it.abs().cmplt(size / 2.0).all());
        (was_within != is_within && !is_crushed[0]).then_some(Kind::Through)
    }

    fn has_changed_shape(&self, body: usize) -> bool {
        let action =
            self.number.checked_sub(1).and_then(|it| self.game.things[body].script.get(it));
        action.is_some_and(|it| matches!(it.change, Some(Change::Shape(_))))
    }

    fn meets(&self, posed: &Posed, frame: &Frame, thing: usize) -> bool {
        let ((shape, pose), is_2d) = (&frame.things[thing], self.game.is_2d);
        shape.pieces(*pose, is_2d).iter().any(|piece| meet(piece, posed, is_2d))
    }

    /// A push moves a body at most four times as far as the pusher moves. Help and belts add to that.
    fn has_leapt(&self, body: usize) -> bool {
        let actions =
            self.game.things.iter().filter_map(|it| it.script.get(self.number.checked_sub(1)?));
        // No point of a solid that turns is further than 75 from its axis, and no side of a body grows by more than 4.
        let speeds = actions.map(|it| {
            let growth = if matches!(it.change, Some(Change::Shape(_))) { 4.0 } else { 0.0 };
            it.by.length() + 75.0 * it.turn.length() + growth
        });
        let [from, to] = self.frames.map(|it| it.things[body].1.translation);
        from.distance(to) > 5.0 * speeds.fold(0.0, f32::max) + 2.0 * SNAP + 1.0
    }

    /// The static solid that a shot has passed through, or else the first thing.
    fn fault_of(&self, shot: &Shot) -> Option<usize> {
        let way = shot.end - shot.from;
        let turn = Quat::from_rotation_arc(Vec3::Y, way.normalize_or(Vec3::Y));
        let pose = Transform::from_translation(shot.from + way / 2.0).with_rotation(turn);
        let path = Posed { form: Form::Capsule(0.25, way.length()), pose };
        let passed =
            self.all(|it| it == Solid::Static).find(|&it| self.meets(&path, self.frames[1], it));
        passed.or((!shot.has_hit && shot.end != shot.goal).then_some(0))
    }
}
