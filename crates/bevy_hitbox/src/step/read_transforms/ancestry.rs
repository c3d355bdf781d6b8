//! World boxes from the chain of `Transform`s as it is now. `GlobalTransform` may be stale.

use std::hash::BuildHasher;

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, platform::hash::FixedHasher, prelude::*};

use crate::{bodies::Bodies, geometry::placed::Placed, prelude::*};

/// A longer chain of parents is taken for a loop, and the hitboxes below it are left out.
const DEEPEST: u32 = 4096;

/// What a parent and its ancestors mean for the hitboxes just below it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Above {
    to_world: Affine3A,
    /// The same with z left out of every link, for rectangles.
    to_plane: Affine3A,
    scale: Vec3,
    /// The sum of the sizes of the translations in the chain.
    coarseness: Vec3,
    /// A hash of the chain's entities, which changes if any of them is reparented.
    lineage: u64,
    pub(crate) depth: u32,
    pub(super) owner: Option<Entity>,
    pub(super) teleports: bool,
}

impl Above {
    /// Reads the chain through the world, because a query would hide a disabled ancestor.
    pub(crate) fn read(parent: Entity, world: &World) -> Self {
        let mut above = Self {
            to_world: Affine3A::IDENTITY,
            to_plane: Affine3A::IDENTITY,
            scale: Vec3::ONE,
            coarseness: Vec3::ZERO,
            lineage: 0,
            depth: 0,
            owner: None,
            teleports: false,
        };
        let mut next = Some(parent);
        while let Some(entity) = next.and_then(|entity| world.get_entity(entity).ok()) {
            if let Some(transform) = entity.get::<Transform>() {
                above.to_world = transform.compute_affine() * above.to_world;
                above.to_plane = flattened(transform).compute_affine() * above.to_plane;
                above.scale *= transform.scale;
                above.coarseness += transform.translation.abs();
            }
            if entity.contains::<Solid>() || entity.contains::<HitboxOwner>() {
                above.owner.get_or_insert(entity.id());
            }
            above.teleports |= entity.contains::<Teleport>();
            above.lineage = FixedHasher.hash_one((above.lineage, entity.id()));
            above.depth += 1;
            if above.depth > DEEPEST {
                return Self { scale: Vec3::NAN, ..above };
            }
            next = entity.get().map(ChildOf::parent);
        }
        above
    }

    /// The map from the parent's space to the world. For a rectangle it keeps z at zero.
    pub(crate) fn to_world(&self, is_rectangle: bool) -> Affine3A {
        if !is_rectangle {
            return self.to_world;
        }
        let Affine3A { matrix3, translation } = self.to_plane;
        Affine3A::from_cols(
            matrix3.x_axis.with_z(0.0),
            matrix3.y_axis.with_z(0.0),
            Vec3A::Z,
            translation.with_z(0.0),
        )
    }
}

fn flattened(transform: &Transform) -> Transform {
    Transform {
        translation: transform.translation.with_z(0.0),
        scale: transform.scale.with_z(1.0),
        ..*transform
    }
}

/// A hitbox's box in the world.
#[inline]
pub(crate) fn place(hitbox: &Hitbox, transform: &Transform, above: Option<&Above>) -> Placed {
    let is_rectangle = hitbox.is_rectangle();
    let own = |vector: Vec3| if is_rectangle { vector.with_z(0.0) } else { vector };
    let mut placed =
        Placed::new(transform.translation, hitbox.size() * transform.scale, is_rectangle);
    if hitbox.offset() != Vec3::ZERO {
        placed.offset = own(transform.rotation * own(transform.scale * hitbox.offset()));
    }
    let Some(above) = above else { return placed };
    let to_world = above.to_world(is_rectangle);
    Placed {
        offset: to_world.transform_vector3(placed.offset),
        coarseness: own(above.coarseness) + to_world.matrix3.abs() * placed.position.abs(),
        ..Placed::new(
            to_world.transform_point3(placed.position),
            hitbox.size() * transform.scale * above.scale,
            is_rectangle,
        )
    }
}

/// The parents of hitboxes, as they were last read. A level of tiles under one entity costs one
/// entry.
#[derive(Default)]
pub(crate) struct Ancestry(EntityHashMap<Above>);

impl Ancestry {
    /// What is above the children of `parent`, which is watched from now on.
    pub(super) fn watch(&mut self, parent: Entity, world: &World) -> &Above {
        self.0.entry(parent).or_insert_with(|| Above::read(parent, world))
    }

    /// Has a parent read again when one of its children next is.
    pub(crate) fn forget(&mut self, parent: Entity) {
        self.0.remove(&parent);
    }

    /// Adds the hitboxes whose ancestors have changed to `changed`, and cuts the paths that only a
    /// new ancestor or scale would explain.
    pub(super) fn find_changes(
        &mut self,
        world: &World,
        bodies: &mut Bodies,
        changed: &mut Vec<Entity>,
    ) {
        self.0.retain(|&parent, before| {
            let Some(children) = world.get::<Children>(parent) else { return false };
            let now = Above::read(parent, world);
            if now == *before {
                return true;
            }
            let count = changed.len();
            changed.extend(children.iter().filter(|&child| world.get::<Hitbox>(child).is_some()));
            for &child in &changed[count..] {
                let Some(slot) = bodies.slot(child) else { continue };
                let rescaled = now.scale.cmpne(before.scale);
                if now.lineage != before.lineage
                    || rescaled.x
                    || rescaled.y
                    || rescaled.z && !bodies[slot].shape.is_rectangle()
                {
                    bodies.cut_path(slot);
                }
            }
            *before = now;
            changed.len() > count
        });
    }
}
