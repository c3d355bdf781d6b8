//! Nearly every change is a move of one shape, which needs no more than this.

use bevy::prelude::*;

use super::changes::for_changed_rows;
use crate::{
    Hitbox,
    components::hitbox::Form,
    store::{
        Store,
        frame::{Figure, Frame, is_finite},
        parent_chain::ParentChain,
    },
};

pub(super) type Placing<'w, 's> =
    Query<'w, 's, (Entity, &'static Hitbox, Ref<'static, Transform>, Option<&'static ChildOf>)>;

/// Moves the bodies whose transforms have changed, and adds those that need more to `stale`.
pub(super) fn read(placing: &Placing, store: &mut Store, stale: &mut Vec<Entity>) {
    let Ok(tables) = placing.contiguous_iter() else {
        return stale.extend(placing.iter().filter(|it| it.2.is_changed()).map(|it| it.0));
    };
    for (entities, hitboxes, transforms, parents) in tables {
        match parents {
            None => for_changed_rows(
                &transforms,
                #[inline(always)]
                |row| {
                    let figure = place(&hitboxes[row], &transforms[row], None);
                    apply(entities[row], figure, store, stale);
                },
            ),
            Some(parents) => for_changed_rows(&transforms, |row| {
                let (entity, transform) = (entities[row], &transforms[row]);
                if let Some(member) = store.hierarchy.member_mut(entity) {
                    member.translation = transform.translation;
                }
                let chain = store.hierarchy.chain(parents[row].parent());
                let figure = chain.and_then(|chain| place(&hitboxes[row], transform, Some(chain)));
                apply(entity, figure, store, stale);
            }),
        }
    }
}

/// There is none for a compound, or if it is not finite.
#[inline(always)]
fn place(hitbox: &Hitbox, transform: &Transform, parents: Option<&ParentChain>) -> Option<Figure> {
    if matches!(hitbox.form, Form::Compound(_)) {
        return None;
    }
    Some(Frame::new(transform, parents, hitbox.is_2d()).place(hitbox)).filter(is_finite)
}

#[inline(always)]
fn apply(entity: Entity, figure: Option<Figure>, store: &mut Store, stale: &mut Vec<Entity>) {
    match (store.slot_at_index(entity), figure) {
        (Some(slot), Some(figure)) => store.set_figure(slot, figure),
        _ => stale.push(entity),
    }
}
