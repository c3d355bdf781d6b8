//! Plays bodies and characters in a real app.

mod abilities;
mod bodies;
mod characters;
mod game;
mod helpers;
mod level;
mod random_play;
mod saving;
