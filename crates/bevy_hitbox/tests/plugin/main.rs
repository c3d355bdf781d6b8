//! The plugin, driven through a real `App`.

mod app;
#[cfg(all(feature = "frames", feature = "sprite"))]
mod art;
mod assumptions;
mod bad_input;
mod compounds;
mod crates;
mod crowd_properties;
mod crowds;
mod crushing;
mod events;
mod grids;
mod history;
mod limits;
mod logs;
mod mistakes;
mod model;
mod move_box;
mod outside;
mod paths;
mod platforms;
mod push_out;
mod queries;
mod rooms;
#[cfg(feature = "serialize")]
mod saving;
mod scene;
mod shapes;
mod transforms;
mod weights;
