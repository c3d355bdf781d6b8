//! Where the bodies that have a history were after the last step. It is a copy of what the bodies
//! hold, by entity, which is read only after a restore.

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{
    Bounds,
    bodies::{Bodies, slots},
    body::Slot,
    step::read_transforms::ancestry::Ancestry,
};

#[derive(Clone, Default, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct History {
    /// The parts of a hitbox follow each other, in order.
    #[entities]
    places: Vec<Place>,
    /// Each parent of a hitbox, followed by its ancestors.
    #[entities]
    ancestors: Vec<Entity>,
    /// For each of those parents, the length of its run in `ancestors`, and its scale in the world.
    lineages: Vec<(u32, Vec3)>,
}

#[derive(Clone, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
struct Place {
    #[entities]
    entity: Entity,
    #[entities]
    parent: Option<Entity>,
    position: Vec3,
    corners: [Vec3; 2],
}

impl History {
    pub(crate) fn record(&mut self, bodies: &Bodies, ancestry: &Ancestry) {
        self.places.clear();
        for first in slots(&bodies.with_history).filter(|&slot| bodies.first(slot) == slot) {
            self.places.extend(bodies.parts(first).map(|slot| {
                let (body, Bounds { min, max }) = (&bodies[slot], bodies[slot].bounds());
                Place {
                    entity: body.entity,
                    parent: body.role.parent,
                    position: body.shape.position,
                    corners: [min, max],
                }
            }));
        }
        self.ancestors.clear();
        self.lineages.clear();
        for above in ancestry.iter() {
            self.ancestors.extend(&above.lineage);
            self.lineages.push((above.lineage.len() as u32, above.scale));
        }
    }

    /// Gives the bodies this history, and has all their pairs looked for again.
    pub(crate) fn recall(&self, bodies: &mut Bodies, mut lineage: impl FnMut(&[Entity], Vec3)) {
        let all: Vec<Slot> = bodies.mobile().chain(slots(&bodies.with_history)).collect();
        bodies.is_restored = true;
        for slot in all {
            bodies.body_mut(slot).set_previous(None);
            bodies.touch(slot);
        }
        for places in self.places.chunk_by(|a, b| a.entity == b.entity) {
            let Place { entity, parent, position, .. } = places[0];
            let is_same = |&first: &Slot| {
                bodies[first].role.has_history() && bodies[first].role.parent == parent
            };
            let Some(first) = bodies.slot(entity).filter(is_same).filter(|_| position.is_finite())
            else {
                continue;
            };
            let mut known =
                places.iter().map(|&Place { corners: [min, max], .. }| Bounds { min, max });
            bodies.for_parts(first, |bodies, slot| {
                let body = bodies.body_mut(slot);
                let bounds = known.next().unwrap_or(body.shape.at(position).bounds());
                body.set_previous(Some((position, bounds)));
            });
        }
        let mut rest = self.ancestors.as_slice();
        for &(length, scale) in &self.lineages {
            lineage(rest.split_off(..length as usize).unwrap_or_default(), scale);
        }
    }
}
