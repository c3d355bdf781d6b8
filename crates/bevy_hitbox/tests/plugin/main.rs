//! The plugin, driven through a real `App`.

mod app;
#[cfg(all(feature = "frames", feature = "sprite"))]
mod art;
mod assumptions;
mod bad_input;
mod bounces;
mod combat_properties;
mod combinations;
mod compounds;
mod corners;
mod crates;
mod crowd_properties;
mod crowds;
mod crushing;
mod events;
mod explanations;
mod flights;
mod games;
mod geometry;
mod grid_properties;
mod grids;
mod history;
mod hitbox_queries;
mod hits_left;
mod hulls;
mod ignores;
mod joined_grids;
mod kerbs;
mod limits;
mod logs;
mod mesh_properties;
mod meshes;
mod mistakes;
mod model;
mod moving_grids;
// A glTF scene has the components of `bevy_camera`, which `gizmos` brings.
#[cfg(all(feature = "mesh", feature = "gizmos"))]
mod models;
mod move_box;
mod one_way_triggers;
mod oracle;
mod outlines;
mod outside;
mod past;
mod paths;
#[cfg(feature = "picking")]
mod picking;
mod platforms;
mod porting;
mod push_out;
mod queries;
mod recorder;
mod rooms;
mod round_crowds;
#[cfg(feature = "serialize")]
mod saving;
mod scene;
mod seams;
mod shaped_platforms;
mod shapes;
mod slope_properties;
mod slopes;
mod space;
mod stairs;
mod swings;
mod terrain;
mod tiles;
mod transforms;
mod trial;
mod twins;
mod ups;
mod weights;
