//! Nearly every change is a move of one shape, which needs no more than this.

use bevy::prelude::*;
use hitbox_core::buffers::set_bits;

use super::changes::changed_runs;
use crate::{
    Hitbox,
    frame::{Figure, Frame, is_finite, parent_chain::ParentChain},
    store::{Slot, Store},
};

pub(super) type Placing<'w, 's> =
    Query<'w, 's, (Entity, &'static Hitbox, Ref<'static, Transform>, Option<&'static ChildOf>)>;

/// Moves the bodies whose transforms have changed, and adds those that need more to `stale`.
pub(super) fn read(placing: &Placing, store: &mut Store, stale: &mut Vec<Entity>) {
    let Ok(tables) = placing.contiguous_iter() else {
        return stale.extend(placing.iter().filter(|it| it.2.is_changed()).map(|it| it.0));
    };
    for (entities, hitboxes, transforms, parents) in tables {
        for (first, mut rows) in changed_runs(&transforms) {
            if parents.is_none() {
                rows = store.translate(rows, &entities[first..], &transforms[first..]);
            }
            for row in set_bits(rows).map(|row| first + row) {
                let (entity, hitbox, transform) = (entities[row], &hitboxes[row], &transforms[row]);
                let is_done = match parents {
                    None => place_root(entity, hitbox, transform, store),
                    Some(parents) => place_child(entity, hitbox, transform, &parents[row], store),
                };
                if !is_done {
                    stale.push(entity);
                }
            }
        }
    }
}

/// Returns whether that was all that the hitbox needs.
fn place_child(
    entity: Entity,
    hitbox: &Hitbox,
    transform: &Transform,
    child_of: &ChildOf,
    store: &mut Store,
) -> bool {
    if let Some(member) = store.hierarchy.member_mut(entity) {
        member.translation = transform.translation;
    }
    let chain = store.hierarchy.chain(child_of.parent());
    let figure = chain.and_then(|chain| figure(hitbox, transform, Some(chain)));
    let Some((slot, figure)) = store.slot_at_index(entity).zip(figure) else { return false };
    store.set_figure(slot, figure);
    !store.needs_rotation(slot)
}

/// The same for one with no parent.
fn place_root(entity: Entity, hitbox: &Hitbox, transform: &Transform, store: &mut Store) -> bool {
    let figure = figure(hitbox, transform, None);
    let Some((slot, figure)) = store.slot_at_index(entity).zip(figure) else { return false };
    store.set_figure(slot, figure);
    if store.needs_rotation(slot) {
        return false;
    }
    note_if_rigid(slot, hitbox, transform, store);
    true
}

/// Marks a body as rigid if its entity's rotation cannot change it, so that later steps copy only the translation. The entity
/// must have no parent and no other body.
pub(super) fn note_if_rigid(slot: Slot, hitbox: &Hitbox, transform: &Transform, store: &mut Store) {
    if hitbox.offset() == Vec3::ZERO && (hitbox.is_ball() || !hitbox.turns()) {
        store.set_rigid(slot, transform.scale);
    }
}

/// There is none for a hitbox of several bodies, or if it is not finite.
fn figure(hitbox: &Hitbox, transform: &Transform, parents: Option<&ParentChain>) -> Option<Figure> {
    Frame::new(transform, parents, hitbox.is_2d()).place(hitbox).filter(is_finite)
}
