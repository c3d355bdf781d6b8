//! Separates dynamic solids from each other.
//!
//! The caller lists the [`Member`]s and the pairs that a push could bring together. A [`Partition`] sorts them into
//! islands, and an [`Island`] separates each by itself, on any thread. Upright boxes go in rows, which leave no overlap.
//! Other shapes are relaxed.

mod bands;
mod encounter;
mod escape;
mod groups;
mod heap;
mod island;
mod member;
mod partition;
mod relax;
mod retreat;
mod row;
mod settle;

pub use bands::Bands;
pub use groups::Groups;
pub use island::{End, Island};
pub use member::{Member, first_of, parts_of};
pub use partition::Partition;

use glam::Vec3;

use crate::{
    Bounds,
    mover::{Obstacles, Settings},
    path::Path,
    shape::Outline,
    threads::Threads,
};

/// However slowly a body moves, it is given this share of its margin as room for a push. Less would let the overlap in a slow
/// jam push bodies into neighbours that they are not paired with.
pub const LEAST_ROOM: f32 = 0.25;

/// With nothing to drive it, a body that is in another moves by this share of its margin in a step.
const EASE: f32 = 0.5;

/// A push that is passed on is no longer than the longest so far, but for rounding.
const PASSED_ON: f32 = 1.125;

/// Two are stuck in each other if they are deeper than this share of their margin.
const STUCK_DEPTH: f32 = 1.0 / 8.0;

/// What the solvers read of a member beyond its own fields. Each method takes the member's slot.
pub trait Scene: Sync {
    /// Whether the members are where their own moves left them, and no push has yet.
    fn is_first_round(&self) -> bool;

    /// Where the game put it, before any round.
    fn intended(&self, slot: u32) -> Vec3;

    /// How far its ground has carried its hitbox.
    fn carried(&self, slot: u32) -> Vec3;

    /// Its outline, unless it is an upright box.
    fn outline(&self, slot: u32) -> Option<&Outline>;

    /// Its way through the step, if that [bends](Member::bends).
    fn path(&self, slot: u32) -> Path;

    /// How its hitbox moves.
    fn settings(&self, slot: u32) -> &Settings;

    /// What its hitbox stood on after the last step.
    fn ground(&self, slot: u32) -> Ground;

    /// Lends the immovable solids that its hitbox must stay out of.
    fn with_obstacles(&self, slot: u32, work: &mut dyn FnMut(&mut Obstacles));

    /// All the parts of each dynamic solid that comes into a region and blocks it, in or out of its island.
    fn neighbours(&self, slot: u32, region: Bounds) -> Vec<Member>;

    /// The threads among which a large island is shared.
    fn threads(&self) -> Threads;
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Nothing.
    None,
    /// A static or a kinematic solid.
    Immovable,
    /// The dynamic solid in this slot.
    Dynamic(u32),
}
