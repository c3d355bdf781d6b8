//! What a game puts on its entities.

pub(crate) mod combat;
pub(crate) mod ground;
pub(crate) mod hitbox;
pub(crate) mod layer_names;
pub(crate) mod layers;
pub(crate) mod move_hits;
pub(crate) mod movement;
pub(crate) mod platform;
pub(crate) mod solid;
pub(crate) mod table;
pub(crate) mod touching;
pub(crate) mod up;
