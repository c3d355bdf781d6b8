//! Offers the plain walks to the mover's shortcuts.

use arrayvec::ArrayVec;
use hitbox_core::mover::{Listener, Mobility, Single, Strolled};

use super::{Hits, Outcomes, note_bends};
use crate::{
    Bounds,
    solids::{Edges, as_polyline},
    state::pressed::Pressed,
    step::moves::{immovables::admit, journal, plan::Plan},
};

/// With more boxes than this near a move, a shortcut is not tried.
const MOST_BOXES: usize = 8;

impl Outcomes {
    /// Makes a body's move, if that is a plain one. Otherwise it changes nothing.
    #[inline(always)]
    pub(super) fn take_shortcut(
        &mut self,
        plan: &Plan,
        region: &Bounds,
        index: usize,
        pressed: &Pressed,
    ) -> Option<()> {
        let Self { mover, crossings, touches, near, .. } = self;
        let (body, store, near) = (plan.body, plan.body.store, &near[index]);
        let (walker, is_alone) = (body.walker()?, plan.carry.is_none() && plan.firm.is_empty());
        let walks = body.role().swept && plan.start != plan.goal && !walker.bounces;
        if !walks
            || !is_alone
            || !body.is_whole()
            || !region.is_finite()
            || pressed.on(body.entity()).next().is_some()
        {
            return None;
        }
        let single =
            Single { part: body.slot, placed: plan.envelope, outline: body.stored_outline() };
        let (course, known) = (plan.course(true, &walker.settings), crossings.len());
        let mut listener = Hits { crossings: Some(&mut *crossings), bounces: false };
        mover.log.begin(self.is_recorded.then_some(plan.start));

        let end = if single.outline.is_some() {
            let mut edges = Edges::new();
            let polyline = as_polyline(near, store, |it| admit(body.slot, it), &mut edges)?;
            // Unless the hits are listed, a crossing only tells how a contact began.
            let is_in_contact = walker.ground() == Some(store.at(polyline.id).entity());
            let listener = (!is_in_contact || body.role().lists_hits)
                .then_some(&mut listener as &mut dyn Listener);
            let Strolled { end, stepped, touch } =
                mover.stroll(&course, &single, (&polyline, &mut edges), region, listener)?;
            if stepped != 0.0 {
                self.stepped.push((body.slot, stepped));
            }
            match touch {
                Some((edge, touch)) => touches.note_only(body, end, edge, touch),
                None => touches.note_among(
                    body,
                    end,
                    edges.iter().filter(|it| it.may_touch).map(|it| it.id),
                ),
            }
            end
        } else {
            let mut solids = ArrayVec::<_, MOST_BOXES>::new();
            for &id in near {
                let solid = admit(body.slot, store.at(id))?;
                let is_plain =
                    solid.is_box && solid.mobility == Mobility::Static && solid.faces.are_all();
                is_plain.then(|| solids.try_push(solid).ok())??;
            }
            let Some(outcome) = mover.slide_among_boxes(&course, &single, &solids, &mut listener)
            else {
                crossings.truncate(known);
                mover.log.entries.clear();
                return None;
            };
            touches.note_among_boxes(body, outcome.end, &solids);
            outcome.end
        };

        note_bends(body, mover.sweeps(), &mut self.bends, &mut self.corners);
        if self.is_recorded {
            journal::record(plan, &mut mover.log, &mut self.entries);
        }
        if end != plan.envelope.position {
            self.ends.push((body.slot, end));
        }
        Some(())
    }
}
