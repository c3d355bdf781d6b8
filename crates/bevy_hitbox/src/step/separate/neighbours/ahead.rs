//! Finds more neighbours along a push: what is ahead of the pushed body, and what is ahead of that.

use hitbox_core::{
    bounds::{depth, face},
    crowd::{Member, first_of, parts_of},
    tolerance::CONTACT_MARGIN,
};

use super::Neighbours;
use crate::{
    Bounds, Side, rules,
    store::{Body, Store},
};

/// A search along a push stops short of more bodies than this. The nearest pass the push on.
const MOST_AHEAD: usize = 32;

impl Neighbours {
    /// Finds what backs the resting bodies that an active one comes up against.
    pub(super) fn wake(&mut self, store: &Store, first_pair: usize) {
        for &[active, resting] in &self.pairs[first_pair..] {
            let [own, other] = [active, resting].map(|index| &self.members[index as usize]);
            if own.reach().touches(&other.placed.padded(CONTACT_MARGIN)) {
                let sides = other.sides().iter().filter(|&&side| own.began_clear_of(other, side));
                self.waiting.extend(sides.map(|side| (resting, side.opposite(), other.margin)));
            }
        }
        while let Some((index, towards, distance)) = self.waiting.pop() {
            self.look_ahead(store, index, towards, distance, |_, ahead, _| !ahead.is_active);
        }
    }

    /// Looks for neighbours wherever a member has been pushed past those that are known, unless that
    /// `can_wait`. Returns whether any is in the way.
    pub(in crate::step::separate) fn widen_along_pushes(
        &mut self,
        store: &Store,
        can_wait: impl Fn(u32, &Member) -> bool,
    ) -> bool {
        let known = self.pairs.len();
        for index in 0..self.members.len() as u32 {
            let member = &self.members[index as usize];
            if member.is_active && !member.has_left_region {
                continue;
            }
            let (from, to) = (member.bounds(), member.end_bounds());
            if self.searched(index).contains(&to) || can_wait(index, member) {
                continue;
            }
            for &side in member.sides() {
                let distance = side.sign() * (face(&to, side) - face(&from, side));
                // An active neighbour that was known has had the push already.
                self.look_ahead(store, index, side, distance, |is_new, ahead, gap| {
                    (is_new || !ahead.is_active) && gap < distance
                });
            }
        }
        while let Some((index, towards, distance)) = self.waiting.pop() {
            self.look_ahead(store, index, towards, distance, |_, _, _| true);
        }

        let mut is_any_in_the_way = false;
        for pair in &self.pairs[known..] {
            let [a, b] = pair.map(|index| &self.members[index as usize]);
            if a.bounds().union(&a.end_bounds()).overlaps(&b.bounds().union(&b.end_bounds())) {
                self.members[pair[0] as usize].is_unsolved = true;
                is_any_in_the_way = true;
            }
        }
        is_any_in_the_way
    }

    /// Pairs a member with what is ahead of it, and has those wait their turn to which it `passes_on` the
    /// push. That is told whether the first search missed the pair, the one ahead, and the gap.
    fn look_ahead(
        &mut self,
        store: &Store,
        index: u32,
        towards: Side,
        distance: f32,
        passes_on: impl Fn(bool, &Member, f32) -> bool,
    ) {
        let Some(distance) = self.widen(index, towards, distance) else { return };
        self.fill_tree(store);
        let member = self.members[index as usize];
        if !member.is_whole {
            let parts = parts_of(&self.members, first_of(&self.members, index));
            self.waiting.extend(parts.map(|part| (part, towards, distance)));
        }
        let body = store.body(member.slot);
        let Some(region) = self.uncrowded_region(body, &member, towards, distance) else { return };
        let mut found = std::mem::take(&mut self.found);
        found.extend(self.resting_in(body, region));
        found.iter_mut().for_each(|slot| *slot = self.join(store.body(*slot)));
        found.extend(self.active_in(body, region));
        for other in found.drain(..) {
            let ahead = &self.members[other as usize];
            if !rules::can_block(body, store.body(ahead.slot)) {
                continue;
            }
            let pair = [index.min(other), index.max(other)];
            let is_new = !self.was_found_at_first(pair);
            let gap = -depth(&ahead.bounds(), &member.bounds(), towards);
            if member.placed.is_in_line_with(&ahead.bounds(), towards.axis())
                && (-member.margin..distance).contains(&gap)
                && passes_on(is_new, ahead, gap)
            {
                self.waiting.push((other, towards, distance - gap.max(0.0)));
            }
            if is_new && self.added.insert(pair) {
                self.pairs.push(pair);
            }
        }
        self.found = found;
    }

    fn active_in(&self, body: Body, region: Bounds) -> impl Iterator<Item = u32> {
        self.tree.query(region).on_layers(rules::layers_blocking(body).filters)
    }

    /// Notes a search to at least a distance, and returns how far it goes, unless one has been made.
    /// That is a power of two, so that a member has few, and their order makes no difference.
    fn widen(&mut self, index: u32, towards: Side, distance: f32) -> Option<f32> {
        let (member, searched) = (&self.members[index as usize], self.searched(index));
        let front = face(&member.bounds(), towards);
        if !towards.is_beyond(front + towards.sign() * distance, face(&searched, towards)) {
            return None;
        }
        let mantissa = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
        let rounded = (distance.max(member.margin).to_bits() + mantissa) & !mantissa;
        let distance = f32::from_bits(rounded).min(f32::MAX);
        let wider = searched.union(&stretched(member.bounds(), towards, distance));
        self.searched.insert(index, wider);
        (wider != searched).then_some(distance)
    }

    /// The box in which a member's neighbours have been looked for.
    fn searched(&self, index: u32) -> Bounds {
        self.searched.get(index).copied().unwrap_or(self.members[index as usize].region)
    }

    /// As much of the way ahead of a member as is not crowded.
    fn uncrowded_region(
        &self,
        body: Body,
        member: &Member,
        towards: Side,
        mut distance: f32,
    ) -> Option<Bounds> {
        let is_crowded = |region| {
            self.active_in(body, region)
                .chain(self.resting_in(body, region))
                .nth(MOST_AHEAD)
                .is_some()
        };
        if is_crowded(member.region) {
            // An active member's region has been searched.
            return (!member.is_active).then_some(member.region);
        }
        let ahead = |distance| stretched(member.bounds(), towards, distance);
        let region = |distance| member.region.union(&ahead(distance));
        while is_crowded(region(distance)) {
            distance /= 2.0;
        }
        Some(region(distance))
    }

    /// The lower place comes first.
    fn was_found_at_first(&self, pair: [u32; 2]) -> bool {
        let [low, high] = pair.map(|index| &self.members[index as usize]);
        low.is_active
            && low.region.touches(&if high.is_active { high.region } else { high.bounds() })
    }
}

/// A box with one face moved outwards, as far as `f32` goes.
fn stretched(mut bounds: Bounds, towards: Side, distance: f32) -> Bounds {
    let corner = if towards.is_positive() { &mut bounds.max } else { &mut bounds.min };
    let face = &mut corner[towards.axis()];
    *face = (*face + towards.sign() * distance).clamp(f32::MIN, f32::MAX);
    bounds
}
