//! World boxes from the chain of `Transform`s as it is now. `GlobalTransform` may be stale.

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*};
use smallvec::SmallVec;

use crate::{bodies::Bodies, prelude::*};

/// A longer chain of parents is taken for a loop, and the hitboxes below it are left out.
const DEEPEST: usize = 4096;

/// What a parent and its ancestors mean for the hitboxes just below it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Above {
    to_world: Affine3A,
    /// The same with z left out of every link, for rectangles.
    to_plane: Affine3A,
    pub(crate) scale: Vec3,
    /// The sum of the sizes of the translations in the chain.
    pub(super) coarseness: Vec3,
    /// The parent and its ancestors, in that order.
    pub(crate) lineage: SmallVec<[Entity; 6]>,
    pub(crate) owner: Option<Entity>,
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
            lineage: SmallVec::new(),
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
            above.lineage.push(entity.id());
            if above.lineage.len() > DEEPEST {
                let nowhere = Affine3A::NAN;
                return Self { to_world: nowhere, to_plane: nowhere, scale: Vec3::NAN, ..above };
            }
            next = entity.get().map(ChildOf::parent);
        }
        let Affine3A { matrix3, translation } = above.to_plane;
        let [x, y, translation] =
            [matrix3.x_axis, matrix3.y_axis, translation].map(|column| column.with_z(0.0));
        Self { to_plane: Affine3A::from_cols(x, y, Vec3A::Z, translation), ..above }
    }

    /// The map from the parent's space to the world. For a rectangle it keeps z at zero.
    #[inline]
    pub(crate) fn to_world(&self, is_rectangle: bool) -> &Affine3A {
        if is_rectangle { &self.to_plane } else { &self.to_world }
    }
}

fn flattened(transform: &Transform) -> Transform {
    Transform {
        translation: transform.translation.with_z(0.0),
        scale: transform.scale.with_z(1.0),
        ..*transform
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

    pub(super) fn get(&self, parent: Entity) -> Option<&Above> {
        self.0.get(&parent)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Above> {
        self.0.values()
    }

    /// Makes this the lineage and the scale that a watched parent is next compared with.
    pub(super) fn recall(&mut self, lineage: &[Entity], scale: Vec3) {
        if let Some(above) = lineage.first().and_then(|parent| self.0.get_mut(parent)) {
            (above.lineage, above.scale) = (lineage.into(), scale);
        }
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
            if now == *before && !now.teleports {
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
