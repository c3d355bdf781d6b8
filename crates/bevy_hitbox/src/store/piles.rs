//! Which bodies a step found piled up, past the limit on pairs.

use super::{Body, SlotSet};

#[derive(Default)]
pub(crate) struct Piles {
    /// The bodies that touch more than their share of others.
    pub(crate) crowded: SlotSet,
    /// The solids among them that touch more than their share of solids.
    pub(crate) crowded_solids: SlotSet,
    /// Whether they have lost their pairs with level geometry too.
    pub(crate) includes_level: bool,
}

impl Piles {
    /// Whether two bodies have lost their pair. Two solids lose it only to a pile of solids.
    pub(crate) fn drops_pair(&self, a: Body, b: Body) -> bool {
        let are_solid = a.role().solid.is_some() && b.role().solid.is_some();
        let piled = if are_solid { &self.crowded_solids } else { &self.crowded };
        let is_piled =
            |body: Body| piled.contains(body.slot) || self.includes_level && body.role().is_level();
        !piled.is_empty() && is_piled(a) && is_piled(b)
    }
}
