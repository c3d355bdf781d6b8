//! Nearly every change is a move of one shape, which needs no more than this.

use bevy::prelude::*;

use super::{
    ancestry::{Above, Ancestry},
    changes::for_changed_rows,
    frame::{Frame, is_finite},
};
use crate::{
    Hitbox,
    bodies::{Bodies, hitboxes::Mover},
    components::hitbox::Form,
};

pub(super) type Placing<'w, 's> =
    Query<'w, 's, (Entity, &'static Hitbox, Ref<'static, Transform>, Option<&'static ChildOf>)>;

/// Moves the bodies whose transforms have changed, and adds those that need more to `stale`.
pub(super) fn read(
    placing: &Placing,
    ancestry: &Ancestry,
    bodies: &mut Bodies,
    stale: &mut Vec<Entity>,
) {
    let Ok(tables) = placing.contiguous_iter() else {
        return stale.extend(placing.iter().filter(|it| it.2.is_changed()).map(|it| it.0));
    };
    for (entities, hitboxes, transforms, parents) in tables {
        let Some(parents) = parents else {
            for_changed_rows(
                &transforms,
                #[inline(always)]
                |row| {
                    if place(bodies, entities[row], &hitboxes[row], &transforms[row], None)
                        .is_none()
                    {
                        stale.push(entities[row]);
                    }
                },
            );
            continue;
        };
        let mut last = (Entity::PLACEHOLDER, None);
        for_changed_rows(&transforms, |row| {
            if last.0 != parents[row].parent() {
                last = (parents[row].parent(), ancestry.get(parents[row].parent()));
            }
            let (hitbox, transform) = (&hitboxes[row], &transforms[row]);
            if last
                .1
                .and_then(|above| place(bodies, entities[row], hitbox, transform, Some(above)))
                .is_none()
            {
                stale.push(entities[row]);
            }
        });
    }
}

/// Returns nothing if the entity has to be read in full.
#[inline(always)]
fn place(
    bodies: &mut Bodies,
    entity: Entity,
    hitbox: &Hitbox,
    transform: &Transform,
    above: Option<&Above>,
) -> Option<()> {
    let slot = bodies.slot(entity).filter(|_| !matches!(hitbox.form, Form::Compound(_)))?;
    let frame = Frame::new(transform, above, hitbox.is_2d());
    if let Some(shape) = frame.place_box(hitbox) {
        shape.bounds().is_finite().then_some(())?;
        bodies.set_figure(slot, (shape, None), Mover::Game);
    } else {
        let figure = Some(frame.place(hitbox)).filter(is_finite)?;
        bodies.set_figure(slot, figure, Mover::Game);
    }
    Some(())
}
