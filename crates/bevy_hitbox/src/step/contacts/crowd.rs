//! The contacts within a crowd. Each body is in several pairs, so all that those need of it is read once.

use hitbox_core::{
    bounds::ordered,
    pair::{Meeting, Upright},
};
use hitbox_tree::Layers;

use super::{Blocking, BodyContact};
use crate::{
    rules,
    state::{contacts::Key, pressed::Pressed},
    store::{Body, Slot, Sparse, Store},
};

/// There are digests only if the step has this many pairs for each dynamic solid that has changed.
const LEAST_PAIRS_EACH: usize = 2;

/// A dynamic solid of a simple shape, which nothing but its layers lets through another.
struct Digest {
    shape: Upright,
    layers: Layers,
    entity_index: u32,
    /// The beginning of its precedence.
    order: i64,
    has_footing: bool,
}

#[derive(Default)]
pub(super) struct Digests(Sparse<Digest>);

impl Digests {
    pub(super) fn read(&mut self, store: &Store, pairs: usize, pressed: &Pressed) {
        self.0.clear();
        let (changed, dynamic) = (&store.dirty().changed, &store.kinds().dynamic);
        if pressed.is_empty() && pairs >= LEAST_PAIRS_EACH * changed.count_in(dynamic) {
            for body in changed.and(dynamic).map(|slot| store.body(slot)) {
                self.0.set(body.slot, Digest::of(body));
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.keys().is_empty()
    }

    /// Adds the contact of a pair, if it has one. Returns whether their digests were enough to tell.
    #[inline(always)]
    pub(super) fn add_contact(
        &self,
        [a, b]: [Slot; 2],
        store: &Store,
        contacts: &mut Vec<BodyContact>,
    ) -> bool {
        let (Some(first), Some(second)) = (self.0.get(a), self.0.get(b)) else { return false };
        if first.shape.is_plainly_apart(&second.shape) {
            return true;
        } else if !first.layers.meets(second.layers) || first.order == second.order {
            return false;
        }
        let (slots, body, solid) = if first.order < second.order {
            ([a, b], first, second)
        } else {
            ([b, a], second, first)
        };
        let (touch, cover) = match body.shape.meet(&solid.shape, true) {
            Meeting::Touch(touch, cover) => (touch, cover),
            Meeting::Apart => return true,
            Meeting::Unclear => return false,
        };
        let blocking = match body.has_footing || solid.has_footing {
            true => Blocking::of(store.body(slots[0]), store.body(slots[1]), &touch, cover),
            false => Blocking::on_side(touch.side, &touch, cover),
        };
        let key = Key::of_indices([body.entity_index, solid.entity_index]);
        contacts.push(BodyContact { key, ids: slots.map(Into::into), blocking: Some(blocking) });
        true
    }
}

impl Digest {
    #[inline]
    fn of(body: Body) -> Option<Self> {
        Some(Self {
            shape: body
                .upright()
                .filter(|_| rules::blocks_by_layers_alone(body) && !body.role().pushes_sideways)?,
            layers: rules::layers_blocking(body),
            entity_index: body.entity_index(),
            order: i64::from(body.event_rank()) << 32
                | i64::from(ordered(body.bounds().min.x).cast_unsigned() ^ 1 << 31),
            has_footing: body.role().has_footing,
        })
    }
}
