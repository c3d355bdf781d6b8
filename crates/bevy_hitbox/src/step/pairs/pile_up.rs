//! Keeps a step bounded when there are more pairs than [`HitboxTrees::pair_limit`].
//!
//! A body is crowded if it touches more than its share of the limit, and the crowded lose their pairs
//! with each other. Every other pair has a side with few neighbours, and is found from that side, so
//! the search takes O(limit). Solids are counted apart, so that a heap of coins parts no two solids.
//!
//! [`HitboxTrees::pair_limit`]: crate::HitboxTrees::pair_limit

use hitbox_tree::{DynamicTree, Padding, Tree};

use crate::{
    rules,
    store::{Body, Piles, Slot, Store},
};

/// Replaces `pairs` with all that the piles leave, and tells the store of the piles.
pub(super) fn search(store: &mut Store, limit: usize, pairs: &mut Vec<[Slot; 2]>) {
    let mobile = || store.in_dynamic_tree().iter().map(|slot| store.body(slot));
    let mut solids = DynamicTree::with_padding(Padding::Absolute(0.0));
    let entries = mobile().filter(|&body| is_solid(body)).map(Body::tree_entry);
    solids.extend(entries).expect("slots are distinct");

    let (share, mut piles) = (limit / store.dynamic_tree().len().max(1), Piles::default());
    for body in mobile() {
        let level = || neighbours(body, store.static_tree());
        if neighbours(body, store.dynamic_tree()).chain(level()).nth(share).is_some() {
            piles.crowded.insert(body.slot);
            let mut near = neighbours(body, &solids).chain(level().filter(|&it| is_solid(it)));
            piles.crowded_solids.set(body.slot, is_solid(body) && near.nth(share).is_some());
        }
    }

    pairs.clear();
    for body in mobile() {
        add_mobile_pairs(body, &piles, &solids, pairs);
    }
    // Only if that is not enough do the crowded lose their pairs with level geometry too.
    let mobile_pairs = pairs.len();
    let with_level = |body| neighbours(body, store.static_tree()).map(move |it| [body, it]);
    let slots = |pair: [Body; 2]| pair.map(|body| body.slot);
    pairs.extend(mobile().flat_map(with_level).map(slots).take(limit.saturating_add(1)));
    if pairs.len() - mobile_pairs > limit {
        piles.includes_level = true;
        pairs.truncate(mobile_pairs);
        let may_keep_any = |body: &Body| {
            !piles.crowded.contains(body.slot)
                || is_solid(*body) && !piles.crowded_solids.contains(body.slot)
        };
        let all = mobile().filter(may_keep_any).flat_map(with_level);
        pairs.extend(all.filter(|&[a, b]| !piles.drops_pair(a, b)).map(slots));
    }

    // The trees have tested the layers of one side only.
    pairs.retain(|&[a, b]| {
        rules::is_on_layers(store.body(a).role(), rules::layers_met_by(store.body(b)))
    });

    // Their contacts have to be judged again.
    piles.crowded.iter().for_each(|slot| store.touch(slot));
    store.flush();
    store.piles = piles;
}

/// Adds a body's pairs in the dynamic tree, but for those that the other side adds.
fn add_mobile_pairs(body: Body, piles: &Piles, solids: &Tree, pairs: &mut Vec<[Slot; 2]>) {
    let Piles { crowded, crowded_solids, .. } = piles;
    let others = |tree| neighbours(body, tree).map(|other| other.slot);
    let pair = |other| [body.slot, other];
    if !crowded.contains(body.slot) {
        let all = others(body.store.dynamic_tree());
        pairs.extend(all.filter(|&it| crowded.contains(it) || body.slot < it).map(pair));
    } else if is_solid(body) && !crowded_solids.contains(body.slot) {
        let all = others(solids).filter(|&it| crowded.contains(it));
        pairs.extend(all.filter(|&it| crowded_solids.contains(it) || body.slot < it).map(pair));
    }
}

fn is_solid(body: Body) -> bool {
    body.role().solid.is_some()
}

fn neighbours<'a>(body: Body<'a>, tree: &'a Tree) -> impl Iterator<Item = Body<'a>> {
    let near = tree.query(body.tree_bounds()).on_layers(rules::layers_met_by(body));
    near.filter(move |&slot| slot != body.slot).map(move |slot| body.store.body(slot))
}
