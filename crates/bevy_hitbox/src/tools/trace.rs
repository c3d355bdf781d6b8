//! What a step did to one hitbox.

use std::fmt;

use bevy::prelude::*;

use crate::{Part, TraceAction};

/// Why a hitbox ended a step where it did, from [`CollisionRecorder::trace`](crate::CollisionRecorder::trace). It
/// displays as a line for each entry. All its positions are those of the entity, in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// What happened, in order. There is nothing if the hitbox did not move.
    pub entries: Vec<TraceEntry>,
    /// Where the step left it.
    pub end: Vec3,
    pub(crate) is_2d: bool,
    /// Of the entities that it names, as they were then.
    pub(crate) names: Vec<(Entity, Name)>,
}

/// One thing that a step did to a hitbox.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceEntry {
    /// What it was.
    pub action: TraceAction,
    /// The position before.
    pub from: Vec3,
    /// The position after. For `Ask` and `Carry`, both are goals.
    pub to: Vec3,
    /// The solid that caused it, if one did.
    pub other: Option<Entity>,
    /// The part or cell of that, if it is known.
    pub other_part: Option<Part>,
    /// The outward direction of the face that was met, if one was.
    pub normal: Option<Vec3>,
}

impl TraceEntry {
    pub(crate) fn new(action: TraceAction, from: Vec3, to: Vec3) -> Self {
        Self { action, from, to, other: None, other_part: None, normal: None }
    }

    /// The move, without what is only the rounding of its ends.
    pub(crate) fn distinct_move(&self) -> Vec3 {
        let (by, rounding) = (self.to - self.from, f32::EPSILON * self.to.abs());
        Vec3::select(by.abs().cmple(rounding) & by.is_finite_mask(), Vec3::ZERO, by)
    }

    /// Whether it is a wish, and not a part of the way that the hitbox went.
    pub(crate) fn is_wish(&self) -> bool {
        matches!(self.action, TraceAction::Ask | TraceAction::Carry)
    }
}

impl Trace {
    /// An entry as a sentence.
    pub fn describe(&self, entry: &TraceEntry) -> String {
        self.sentence(entry, |entity, name| match name {
            Some(name) => format!("{name} ({entity})"),
            None => entity.to_string(),
        })
    }

    pub(crate) fn sentence(
        &self,
        entry: &TraceEntry,
        call: impl Fn(Entity, Option<&Name>) -> String,
    ) -> String {
        let name = |entity| self.names.iter().find(|it| it.0 == entity).map(|it| &it.1);
        let other = entry.other.map_or("a solid".into(), |entity| call(entity, name(entity)));
        let other = other + &entry.other_part.map(|part| self.part(part)).unwrap_or_default();
        let by = self.vector(entry.distinct_move().map(rounded));
        let normal = self.vector(entry.normal.unwrap_or_default().map(rounded));
        match entry.action {
            TraceAction::Ask => format!("Asked to move {by} from {}.", self.vector(entry.from)),
            TraceAction::Carry => format!("Carried a further {by} by {other}."),
            TraceAction::Jump => format!("Moved {by} with no path."),
            TraceAction::Travel => format!("Moved {by}."),
            TraceAction::Hit => format!("Hit {other}, with normal {normal}."),
            TraceAction::Land => format!("Stood on {other}, with normal {normal}."),
            TraceAction::Slide => format!("Slid {by}."),
            TraceAction::Bounce => format!("Bounced off {other}, with normal {normal}."),
            TraceAction::StepUp if entry.from == entry.to => {
                format!("Held up by the ledge of {other}.")
            }
            TraceAction::StepUp => format!("Stepped up {by} onto {other}."),
            TraceAction::Nudge => format!("Nudged {by} round {other}."),
            TraceAction::Snap => format!("Snapped {by} onto the floor."),
            TraceAction::PushOut => format!("Pushed {by} out of {other}."),
            TraceAction::Push => format!("Pushed {by} by {other}."),
            TraceAction::Follow => format!("Moved {by} with {other}."),
            TraceAction::Stop => format!("Put back {by} to where it stopped."),
            TraceAction::Crush => format!("Crushed by {other}, towards {normal}."),
            action => format!("{action:?} {by}."),
        }
    }

    fn vector(&self, vector: Vec3) -> String {
        let Vec3 { x, y, z } = vector + 0.0;
        if self.is_2d { format!("({x}, {y})") } else { format!("({x}, {y}, {z})") }
    }

    /// It is empty for a first part, which most are.
    fn part(&self, part: Part) -> String {
        match (part.cell().zip(part.tag()), part.triangle(), part.index()) {
            (Some((cell, tag)), ..) => format!(", cell {}, tag {tag}", self.vector(cell.as_vec3())),
            (_, Some(triangle), _) => format!(", triangle {triangle}"),
            (.., Some(index @ 1..)) => format!(", part {index}"),
            _ => String::new(),
        }
    }
}

/// To four digits, which leaves out the rounding in a difference of two positions.
fn rounded(number: f32) -> f32 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for entry in &self.entries {
            writeln!(f, "{}", self.describe(entry))?;
        }
        let verb = if self.entries.is_empty() { "Stayed" } else { "Ended" };
        write!(f, "{verb} at {}.", self.vector(self.end))
    }
}
