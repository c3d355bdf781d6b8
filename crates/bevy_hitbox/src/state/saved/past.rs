//! The past of the hitboxes with `KeepsPast`, as it is stored.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    CollisionLayers, Hitbox, Solid,
    state::past::{self, PastHitbox, PastStep},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Past {
    latest: u64,
    /// Oldest first.
    steps: Vec<Vec<Kept>>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    entity: Entity,
    owner: Entity,
    layers: CollisionLayers,
    solid: Option<Solid>,
    /// There is none if it is the one that the entity had in the step before.
    hitbox: Option<Hitbox>,
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
    next: Option<(Vec3, Quat)>,
}

fn hitbox_in(step: Option<&Arc<PastStep>>, entity: Entity) -> Option<&Hitbox> {
    Some(&step?.hitboxes[step?.index_of(entity)?].hitbox)
}

impl From<&past::Past> for Past {
    fn from(past: &past::Past) -> Self {
        let (mut steps, mut before) = (Vec::new(), None);
        for step in &past.steps {
            steps.push(Vec::from_iter(step.hitboxes.iter().map(|it| Kept {
                entity: it.entity,
                owner: it.owner,
                layers: it.layers,
                solid: it.solid,
                hitbox:
                    (hitbox_in(before, it.entity) != Some(&it.hitbox)).then(|| it.hitbox.clone()),
                translation: it.transform.translation,
                rotation: it.transform.rotation,
                scale: it.transform.scale,
                next: it.next,
            })));
            before = Some(step);
        }
        Self { latest: past.latest, steps }
    }
}

impl TryFrom<Past> for past::Past {
    type Error = &'static str;

    fn try_from(saved: Past) -> Result<Self, Self::Error> {
        let mut past = Self { latest: saved.latest, ..default() };
        for step in saved.steps {
            let hitboxes = step.into_iter().map(|it| {
                let Kept {
                    entity, owner, layers, solid, translation, rotation, scale, next, ..
                } = it;
                let hitbox = it.hitbox.or_else(|| hitbox_in(past.steps.back(), entity).cloned())?;
                let transform = Transform { translation, rotation, scale };
                Some(PastHitbox { entity, owner, layers, solid, hitbox, transform, next })
            });
            let hitboxes = Option::from_iter(hitboxes)
                .ok_or("this `CollisionState` has the past of a hitbox whose shape it lacks")?;
            past.steps.push_back(Arc::new(PastStep::new(hitboxes)));
        }
        Ok(past)
    }
}
