//! All the figures of a hitbox.

use std::ops::ControlFlow;

use bevy::prelude::*;
use hitbox_core::shape::{Outline, Placed, composite::Leaf};
use smallvec::SmallVec;

use super::{Figure, Frame, parent_chain::ParentChain};
use crate::{Bounds, Hitbox};

pub(crate) type Figures = SmallVec<[PartFigure; 1]>;

/// One part of a hitbox, or one leaf of that, in the world.
#[derive(Clone)]
pub(crate) struct PartFigure {
    /// The part's position among [`Hitbox::parts`].
    pub(crate) part: u32,
    pub(crate) figure: Figure,
}

impl PartFigure {
    /// Calls `found` with its convex pieces: itself, or at least those of its leaves that touch a region. A triangle of
    /// a mesh comes with its number.
    pub(crate) fn for_each_piece(self, region: Bounds, mut found: impl FnMut(Self, Option<Leaf>)) {
        let (whole, Some(Outline::Composite(instance))) = &self.figure else {
            return found(self, None);
        };
        if let Some((placed, outline)) = instance.as_convex(whole) {
            return found(Self { figure: (placed, Some(outline)), ..self }, None);
        }
        _ = instance.query(region, whole, |leaf| {
            let (placed, outline) = instance.leaf(leaf, whole);
            found(
                Self { figure: (placed, Some(outline)), ..self },
                instance.has_faces().then_some(leaf),
            );
            ControlFlow::Continue(())
        });
    }
}

/// Lists the parts of a hitbox. A hitbox with a [fault](Hitbox::fault) has none.
pub(crate) fn add_figures(
    hitbox: &Hitbox,
    transform: &Transform,
    parents: Option<&ParentChain>,
    figures: &mut impl Extend<PartFigure>,
) {
    if hitbox.fault().is_some() {
        return;
    }
    let frame = Frame::new(transform, parents, hitbox.is_2d());
    for (part, index) in hitbox.parts().zip(0..) {
        let figure = match part.composite() {
            Some(composite) => frame.place_composite(&part, composite),
            None => frame.place(&part),
        };
        figures.extend(figure.map(|figure| PartFigure { part: index, figure }));
    }
}

#[inline(always)]
pub(crate) fn is_finite((placed, _): &Figure) -> bool {
    placed.is_finite()
}

/// The parts of a hitbox whose entity has a transform in the world, unless it has none or is not finite.
#[inline]
pub(crate) fn parts(hitbox: &Hitbox, pose: &Transform) -> Option<Figures> {
    let mut parts = Figures::new();
    add_figures(hitbox, pose, None, &mut parts);
    (!parts.is_empty() && parts.iter().all(|it| is_finite(&it.figure))).then_some(parts)
}

/// The same as convex pieces.
pub(crate) fn figures(hitbox: &Hitbox, pose: &Transform) -> Option<Figures> {
    let parts = parts(hitbox, pose)?;
    Some(split(hull(&parts).bounds(), parts))
}

/// The box around some parts, of which there is at least one.
pub(crate) fn hull(parts: &[PartFigure]) -> Placed {
    parts.iter().fold(parts[0].figure.0, |hull, it| hull.union(it.figure.0))
}

/// The convex pieces of some parts, but for leaves that are clear of a region.
pub(crate) fn split(region: Bounds, parts: impl IntoIterator<Item = PartFigure>) -> Figures {
    let mut pieces = Figures::new();
    for part in parts {
        part.for_each_piece(region, |piece, _| pieces.push(piece));
    }
    pieces
}
