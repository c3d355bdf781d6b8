//! The plugin, driven through a real `App`.

mod app;
#[cfg(all(feature = "frames", feature = "sprite"))]
mod art;
mod compounds;
mod crowds;
mod events;
mod grids;
mod logs;
mod model;
mod move_box;
mod outside;
mod paths;
mod platforms;
mod push_out;
mod queries;
mod rooms;
mod scene;
mod shapes;
mod transforms;
