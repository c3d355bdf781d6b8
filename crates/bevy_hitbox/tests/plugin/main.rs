//! The plugin, driven through a real `App`.

mod app;
mod crowds;
mod events;
mod model;
mod move_box;
mod outside;
mod paths;
mod platforms;
mod push_out;
mod queries;
mod rooms;
mod scene;
mod transforms;
