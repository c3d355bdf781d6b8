use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::Swept;

/// Begins a new flight: this step's path starts at this translation in the world, and the hitbox's old
/// contacts end, even those that it is still in. The step removes it.
///
/// Insert it when a shot is spawned or taken from a pool. The hitboxes below the entity begin anew with it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn shot(shooter: Entity, muzzle: Vec3) -> impl Bundle {
///     let at = Transform::from_translation(muzzle);
///     (Hitbox::circle(2.0), at, SweptFrom(muzzle), Ignores::new([shooter]))
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet")]
#[require(Swept)]
pub struct SweptFrom(pub Vec3);

/// The entities, or owners, that this entity's hitbox or grid never pairs with. They neither report nor block.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, MapEntities, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct Ignores(#[entities] Vec<Entity>);

impl Ignores {
    /// Each pair is still found before it is ignored, so use [`CollisionLayers`](crate::CollisionLayers) for a whole team.
    pub fn new(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self(entities.into_iter().collect())
    }

    /// Those that are ignored.
    pub fn entities(&self) -> &[Entity] {
        &self.0
    }
}

/// The entity's turn since the last step is part of its path, and so are the turns of its ancestors.
///
/// Each of them turns the short way round, at an even rate. That counts for what the hitbox reports, and not
/// for what it blocks or bounces off. A box or a capsule needs to be [`rotating`](crate::Hitbox::rotating)
/// too, or else only its offset turns.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// let blade = Hitbox::rectangle(40.0, 4.0).with_offset(vec3(20.0, 0.0, 0.0)).rotating();
/// let sword = (blade, SweptRotation);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct SweptRotation;

/// The hitbox bounces off the static and kinematic solids on its path, and goes on with the rest of its move
/// mirrored. Each bounce sends a [`BounceEvent`](crate::BounceEvent) with its new direction.
///
/// It is for a dynamic solid, or for a hitbox that is not solid. Both pass through the solids that their
/// [`blocked_by`](crate::CollisionLayers::blocked_by) leaves out.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct Bounce;

/// How many more owners a hitbox that is not solid can hit. What it [bounces](Bounce) off does not count.
///
/// The step counts it down just before observers hear of each hit. At the last one the hitbox stops where it
/// touched, unless it swings below a parent, as a sword does. It meets nothing while this is zero. A static or
/// kinematic solid that it is [`blocked_by`](crate::CollisionLayers::blocked_by) takes all its hits.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn despawn_spent(shots: Query<(Entity, &HitsLeft)>, mut commands: Commands) {
///     for (shot, _) in shots.iter().filter(|(_, left)| left.0 == 0) {
///         commands.entity(shot).despawn();
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Swept)]
pub struct HitsLeft(pub u32);

/// Has the plugin remember where the hitboxes on and below this entity were, for
/// [`PastHitboxes`](crate::PastHitboxes). It needs [`with_past_steps`](crate::CollisionPlugin::with_past_steps).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct KeepsPast;
