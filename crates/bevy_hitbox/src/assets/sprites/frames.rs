//! Child hitboxes that follow a sprite's atlas index.
//!
//! Each step derives them anew from the sprite and keeps nothing, so a rollback, a clone or a saved
//! scene cannot leave them stale.

use std::sync::LazyLock;

use bevy::{prelude::*, sprite::Anchor};
use hitbox_core::bounds::ordered;

use super::{Canvas, facing, sheet::HitboxSheet};
use crate::{frame::parent_chain::ParentChain, prelude::*};

/// Gives the entity a child hitbox for each group of a [`HitboxSheet`]. They follow the atlas index
/// of the entity's [`Sprite`], and mirror as it flips.
///
/// The entity becomes their [`HitboxOwner`], unless it or an ancestor is an owner already.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[require(Transform)]
pub struct HitboxFrames(pub Handle<HitboxSheet>);

/// Marks a child that [`HitboxFrames`] made. In a frame in which its group has no shape, its hitbox
/// has no parts.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Hitbox = NOTHING.clone(), CollisionLayers)]
pub struct HitboxGroup {
    name: String,
}

impl HitboxGroup {
    /// The name of its group in the sheet.
    pub fn name(&self) -> &str {
        &self.name
    }
}

static NOTHING: LazyLock<Hitbox> = LazyLock::new(|| Hitbox::compound([]));

pub(super) fn run(
    world: &mut World,
    animated: &mut QueryState<(Entity, &HitboxFrames, &Transform)>,
    groups: &mut QueryState<(Entity, &HitboxGroup, &ChildOf)>,
    mut children: Local<Vec<(Entity, Option<Pose>)>>,
) {
    add_missing_groups(world, animated);
    let view: &World = world;
    children.extend(groups.iter(view).map(|(child, group, child_of)| {
        let is_enabled = animated.get(view, child_of.parent()).is_ok();
        (child, pose(view, child_of.parent(), group, is_enabled))
    }));
    for (child, pose) in children.drain(..) {
        let Ok(mut child) = world.get_entity_mut(child) else { continue };
        let Some((hitbox, layers, transform)) = pose else {
            child.despawn();
            continue;
        };
        child.get_mut().map(|mut own: Mut<Hitbox>| own.set_if_neq(hitbox));
        child.get_mut().map(|mut own: Mut<CollisionLayers>| own.set_if_neq(layers));
        child.get_mut().map(|mut own: Mut<Transform>| own.set_if_neq(transform));
    }
}

fn sheet<'a>(world: &'a World, frames: &HitboxFrames) -> Option<&'a HitboxSheet> {
    world.resource::<Assets<HitboxSheet>>().get(&frames.0)
}

fn add_missing_groups(
    world: &mut World,
    animated: &mut QueryState<(Entity, &HitboxFrames, &Transform)>,
) {
    let mut missing = Vec::new();
    for (entity, frames, transform) in animated.iter(world) {
        // Read through the world, because a query would hide a group that the game has disabled.
        let children = world.get::<Children>(entity).map_or(&[][..], |children| children);
        let has = |name: &&String| {
            children.iter().any(|&child| {
                world.get::<HitboxGroup>(child).is_some_and(|group| group.name == **name)
            })
        };
        let names = sheet(world, frames)
            .into_iter()
            .flat_map(|sheet| sheet.groups.keys())
            .filter(|name| !has(name));
        missing.extend(
            names.map(|name| (transform.translation.to_array().map(ordered), entity, name.clone())),
        );
    }
    // By place, because a rollback library numbers entities in the order of their spawning.
    missing.sort_by_key(|&(place, ..)| place);
    for (_, entity, name) in missing {
        if ParentChain::read(entity, world).owner.is_none() {
            world.entity_mut(entity).insert(HitboxOwner);
        }
        world.spawn((Name::new(name.clone()), HitboxGroup { name }, ChildOf(entity)));
    }
}

type Pose = (Hitbox, CollisionLayers, Transform);

/// What a group's child should be now. There is none if it should be gone.
fn pose(world: &World, parent: Entity, group: &HitboxGroup, is_enabled: bool) -> Option<Pose> {
    let Some(sheet) = sheet(world, world.get(parent)?) else {
        return Some((NOTHING.clone(), default(), default()));
    };
    let (group, sprite) = (sheet.groups.get(&group.name)?, world.get::<Sprite>(parent));
    let index =
        sprite.and_then(|sprite| sprite.texture_atlas.as_ref()).map_or(0, |atlas| atlas.index);
    let hitbox = group.frames.get(&index).filter(|_| is_enabled).unwrap_or(&NOTHING);

    // A sprite flips about its own middle, which an anchor moves away from the origin.
    let facing = sprite.map_or(Vec2::ONE, facing);
    let canvas = sprite.zip(world.get::<Anchor>(parent)).and_then(|(sprite, anchor)| {
        let image =
            world.get_resource::<Assets<Image>>().and_then(|images| images.get(&sprite.image));
        Canvas::of(sprite, anchor, image, world.get_resource())
    });
    let shift = canvas.map_or(Vec2::ZERO, |canvas| canvas.center * (1.0 - facing)) + 0.0;
    Some((
        hitbox.clone(),
        group.layers,
        Transform::from_translation(shift.extend(0.0)).with_scale(facing.extend(1.0)),
    ))
}
