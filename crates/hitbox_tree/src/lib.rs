#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bounds;
mod dynamic_tree;
mod error;
mod layers;
mod shape;
mod static_tree;
mod tree;
mod vector;

pub use bounds::{Bounds, Penetration};
pub use dynamic_tree::{DynamicTree, Padding};
pub use error::TreeError;
pub use glam;
pub use layers::Layers;
pub use shape::{BoxShape, Pose, Shape, SphereShape};
pub use static_tree::StaticTree;
pub use tree::{
    Tree,
    cast::{Cast, Next},
    frozen::FrozenTree,
    gather::Stretch,
    inspect::{Child, NodeView, Object, TreeStats},
    pairs::{Flow, Pairs},
    query::Candidates,
    upkeep::{Rebuilt, Upkeep},
    validate::InvalidTree,
};
pub use vector::Vector;
