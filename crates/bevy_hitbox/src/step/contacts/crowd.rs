//! The contacts within a crowd, from the list of near pairs that it was separated by. Each body is in several of those, so all
//! that they need of it is read once.

use arrayvec::ArrayVec;
use bevy::math::Vec2;
use hitbox_core::{
    buffers::recycle,
    pair::{Meeting, Upright},
    threads::set_each,
};
use hitbox_tree::Layers;

use super::{Blocking, BodyContact, READ_AHEAD, add_contacts_of_pairs};
use crate::{
    parallel::{Jobs, on_compute_threads},
    rules,
    state::{contacts::Key, pressed::Pressed},
    step::separate::NearPairs,
    store::{Body, Slot, SlotSet, Store},
};

/// Fewer near pairs than this are not worth waking a thread for.
const LEAST_TO_SHARE: usize = 2000;

/// A dynamic solid of a simple shape, which nothing but its layers lets through another.
#[derive(Clone)]
struct Digest {
    shape: Upright,
    slot: Slot,
    layers: Layers,
    entity_index: u32,
    /// The beginning of its [precedence](Body::precedence): whether it lacks `Swept`, and its least x and y.
    order: (bool, f32, f32),
    has_footing: bool,
}

/// By place in the list.
#[derive(Default)]
pub(super) struct Digests(Vec<Option<Digest>>);

impl Digests {
    /// Adds the contacts among the `listed` bodies to the outputs of some jobs.
    pub(super) fn add_contacts(
        &mut self,
        near: &NearPairs,
        listed: &SlotSet,
        store: &Store,
        pressed: &Pressed,
        jobs: &mut Jobs<Vec<BodyContact>>,
    ) {
        if listed.is_empty() {
            return recycle(&mut self.0);
        }
        set_each(on_compute_threads, &near.slots, &mut self.0, None, |digest, &slot| {
            let is_simple = listed.contains(slot) && pressed.is_empty();
            *digest = if is_simple { Digest::of(store.body(slot)) } else { None };
        });
        let digests = &self.0[..];
        jobs.share(&near.pairs, LEAST_TO_SHARE, |pairs, contacts| {
            let mut others = ArrayVec::<_, READ_AHEAD>::new();
            for &[a, b] in pairs {
                if let (Some(first), Some(second)) = (&digests[a as usize], &digests[b as usize])
                    && add_contact([first, second], near.all_block, store, contacts)
                {
                    continue;
                }
                let slots = [near.slots[a as usize], near.slots[b as usize]];
                let [own, other] = slots.map(|slot| store.body(slot).tree_bounds());
                if slots.iter().all(|&slot| listed.contains(slot)) && own.touches(&other) {
                    others.push(slots);
                }
                if others.is_full() {
                    add_contacts_of_pairs(&others.take(), store, pressed, contacts);
                }
            }
            add_contacts_of_pairs(&others, store, pressed, contacts);
        });
    }
}

/// Adds the contact of a pair, if it has one. Returns whether their digests were enough to tell.
#[inline(always)]
fn add_contact(
    [first, second]: [&Digest; 2],
    all_block: bool,
    store: &Store,
    contacts: &mut Vec<BodyContact>,
) -> bool {
    if first.shape.is_plainly_apart(&second.shape) {
        return true;
    } else if !all_block && !first.layers.meets(second.layers) || first.order == second.order {
        return false;
    }
    let (body, solid) = if first.order < second.order { (first, second) } else { (second, first) };
    let (touch, cover) = match body.shape.meet(&solid.shape, true) {
        Meeting::Touch(touch, cover) => (touch, cover),
        Meeting::Apart => return true,
        Meeting::Unclear => return false,
    };
    let blocking = match body.has_footing || solid.has_footing {
        true => Blocking::of(store.body(body.slot), store.body(solid.slot), &touch, cover),
        false => Blocking::on_side(touch.side, &touch, cover),
    };
    let key = Key::of_indices([body.entity_index, solid.entity_index]);
    contacts.push(BodyContact {
        key,
        ids: [body.slot.into(), solid.slot.into()],
        blocking: Some(blocking),
    });
    true
}

impl Digest {
    #[inline(always)]
    fn of(body: Body) -> Option<Self> {
        if !rules::blocks_by_layers_alone(body) || body.role().pushes_sideways {
            return None;
        }
        let shape = body.upright()?;
        let Vec2 { x, y } = shape.min().truncate();
        Some(Self {
            shape,
            slot: body.slot,
            layers: rules::layers_blocking(body),
            entity_index: body.entity_index(),
            order: (!body.role().swept, x, y),
            has_footing: body.role().has_footing,
        })
    }
}
