//! The mover and the crowd solvers, on a level that is a plain list.

mod bands;
mod crowd;
mod level;
mod mover;
mod shortcuts;
mod up;
mod uprights;
