//! Moves one body among obstacles. It changes nothing but itself, so a step and a query share it, on any thread.
//!
//! [`Mover::move_body`] has these phases:
//!
//! 1. If all the solids near it go one way, they take it along. It leaves those that it starts in.
//! 2. It travels. At each hit it tries each kind of help before it slides.
//! 3. The solids that moved into it push it, and so do the sheets that have got past its centre unseen.
//! 4. It follows a curve that has bent away, and settles onto a floor.
//! 5. It leaves whatever it is still in, or is crushed.
//!
//! Being stopped and being pushed are one thing: after a hit, the body's goal is held flush with where that face is at
//! the end of the step.

mod barriers;
mod corner;
mod course;
mod crush;
mod curve;
mod depenetrate;
mod gather;
mod groove;
pub mod ground;
mod ledge;
mod level;
mod log;
mod moves;
mod narrow_gap;
mod obstacles;
mod push;
mod settings;
mod shortcut;
mod sidestep;
mod slide;
mod snap;
mod step_up;
mod sweep;
mod travel;

pub use barriers::Barriers;
pub use course::{Course, Move};
pub use crush::{Press, Presses};
pub use depenetrate::nearest_free;
pub use gather::{Gathered, MOST_GATHERED};
pub use ledge::feet;
pub use level::{Faces, Grounds, Level, Mobility, Obstacle};
pub use log::{Entry, Log, TraceAction};
pub use moves::{Listener, Mover, Outcome, Response};
pub use obstacles::Obstacles;
pub use push::{lower, push_along, push_level};
pub use settings::Settings;
pub use shortcut::{Edge, MOST_EDGES, Single, Strolled};
pub(crate) use slide::FURTHEST_SQUEEZE;
pub use sweep::{Hit, Sweep};
