use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{Part, Swept};

/// The faces that a body's move met in the last step, in order. Add it to a dynamic solid, and the plugin keeps it up to date.
///
/// Unlike a contact, it tells a wall from a floor of the same mesh or grid. A ledge that the body stepped up, or a corner that it
/// was nudged round, is not listed.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// #[derive(Component)]
/// struct Speed(Vec3);
///
/// fn stop_at_walls(mut bodies: Query<(&mut Speed, &MoveHits)>) {
///     for (mut speed, hits) in &mut bodies {
///         for hit in hits.iter() {
///             let into = speed.0.dot(hit.normal).min(0.0);
///             speed.0 -= hit.normal * into;
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, MapEntities, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct MoveHits {
    #[entities]
    pub(crate) hits: Vec<FaceHit>,
}

impl MoveHits {
    /// Each hit, the earliest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &FaceHit> + ExactSizeIterator + Clone {
        self.hits.iter()
    }

    /// Whether the move met nothing.
    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }
}

/// One face in [`MoveHits`], which the step fills in. The queries `move_box` and `move_hitbox` give a [`MoveHit`](crate::MoveHit) instead.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FaceHit {
    /// The solid.
    #[entities]
    pub entity: Entity,
    /// Its part, or its cell if it is a grid.
    pub part: Part,
    /// The middle of where the two touched.
    pub point: Vec3,
    /// The outward direction of the face.
    pub normal: Vec3,
    /// How far through the move it was met, from 0 to 1. It is 1 for a dynamic solid that gave way.
    pub fraction: f32,
    /// Whether the face is a floor to this body, or the edge of a ledge that held it up.
    pub is_floor: bool,
    /// How far the face moved there in that step, in the world.
    pub moved: Vec3,
    /// How far it would have carried a body that stood on it, as a platform or a conveyor.
    pub carry: Vec3,
}
