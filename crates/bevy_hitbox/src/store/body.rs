//! One body, read across the columns.

use std::{borrow::Cow, iter};

use bevy::prelude::*;
use hitbox_core::{
    bounds::{ordered, rank},
    mover::{Settings, feet},
    pair::{Pair, Pairing, Upright},
    shape::{BodyId, Outline, Placed, Shape, composite::Leaf},
    up::Up,
};

use super::{NO_SLOT, Role, Slot, Store, Walker};
use crate::{Bounds, Part, Side, Solid, grid::Block};

/// A part of a hitbox, or a leaf of a dynamic solid. They form a list, and share a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    /// Its place in the list, and that of the compound's part that it belongs to.
    pub(super) index: u32,
    pub(super) part: u32,
    pub(super) first: Slot,
    pub(super) next: Slot,
}

impl Piece {
    /// The only part of a hitbox.
    pub(super) const WHOLE: Self = Self { index: 0, part: 0, first: NO_SLOT, next: NO_SLOT };
}

/// What the game calls a body or a leaf.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    Part(Part),
    Cells(Block),
}

impl Label {
    /// The part that is at a point, when the body has these bounds and this outline.
    #[inline]
    pub(crate) fn part_at(&self, point: Vec3, bounds: &Bounds, outline: Option<&Outline>) -> Part {
        match self {
            Self::Part(part) => *part,
            Self::Cells(block) => block.part_at(point, bounds, outline),
        }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Option<u16> {
        if let Self::Cells(block) = self { Some(block.tag) } else { None }
    }
}

/// The lesser body of a pair is the `entity` of its events: the more mobile, and then by place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence {
    pub(crate) event_rank: u8,
    pub(crate) place: [i32; 6],
}

#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub(crate) store: &'a Store,
    pub(crate) slot: Slot,
    pub(super) leaf: Leaf,
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub(crate) fn role(self) -> &'a Role {
        &self.store.roles[self.slot as usize]
    }

    #[inline(always)]
    pub(crate) fn entity(self) -> Entity {
        self.role().entity
    }

    #[inline(always)]
    pub(crate) fn entity_index(self) -> u32 {
        self.store.entity_indices[self.slot as usize]
    }

    /// Its upright box.
    #[inline(always)]
    pub(crate) fn placed(self) -> Placed {
        if self.id().is_leaf() { self.leaf_box() } else { self.store.boxes.get(self.slot) }
    }

    #[inline(always)]
    pub(crate) fn position(self) -> Vec3 {
        self.store.boxes.position(self.slot)
    }

    #[inline(always)]
    pub(crate) fn bounds(self) -> Bounds {
        if self.id().is_leaf() {
            self.placed().bounds()
        } else {
            self.store.boxes.bounds(self.slot)
        }
    }

    /// Whether the two shapes share more than their surfaces.
    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        if self.id().is_leaf() || other.id().is_leaf() {
            return self.shape().overlaps(&other.shape());
        }
        let boxes = &self.store.boxes;
        let ([min, max], [others_min, others_max]) =
            (boxes.corners(self.slot), boxes.corners(other.slot));
        (min.cmplt(others_max) & others_min.cmplt(max)).all()
            && (!self.has_outline() && !other.has_outline()
                || self.shape().overlaps(&other.shape()))
    }

    /// The corners of a box around its [`reach`](Self::reach), found without reading its role.
    #[inline(always)]
    pub(crate) fn rough_reach(self) -> [Vec3A; 2] {
        let (store, first) = (self.store, self.first().slot);
        let (end, [low, high]) = (Vec3A::from(self.position()), store.boxes.extent(self.slot));
        let start = store.history_of(first).map_or(end, |&it| it.into());
        let (mut least, mut most) = (start.min(end), start.max(end));
        if let Some(drift) = store.drifts.bodies.get(first) {
            let drifted = start + Vec3A::from(drift.by);
            (least, most) = (least.min(drifted), most.max(drifted));
        }
        [least + low, most + high]
    }

    #[inline(always)]
    pub(crate) fn has_outline(self) -> bool {
        if self.id().is_leaf() && self.store.kinds.with_shaped_tiles.contains(self.slot) {
            return self.tile_has_outline();
        }
        self.store.outlines.get(self.slot).is_some()
    }

    /// For a leaf of a composite, it is that of the whole. For one of a turned grid, it is not yet turned.
    #[inline(always)]
    pub(crate) fn stored_outline(self) -> Option<&'a Outline> {
        if self.id().is_leaf() && self.store.kinds.with_shaped_tiles.contains(self.slot) {
            return self.tile_outline();
        }
        self.store.outlines.get(self.slot)
    }

    #[inline(always)]
    pub(crate) fn outline(self) -> Option<Cow<'a, Outline>> {
        match self.made_leaf() {
            Some((_, outline)) => Some(Cow::Owned(outline)),
            None => self.stored_outline().map(Cow::Borrowed),
        }
    }

    /// Lends the pair of it, where it is, and a solid. Only the solid can be a leaf.
    #[inline(always)]
    pub(crate) fn with_pair<T>(self, solid: Self, work: impl FnOnce(Pair) -> T) -> T {
        let (placed, outline) = (self.placed(), self.stored_outline());
        if outline.is_none() && !solid.has_outline() {
            return work(Pair::of_boxes(&placed, &solid.bounds()));
        }
        let mut pairing = Pairing::default();
        solid.pair_into(&placed, outline, &mut pairing);
        work(pairing.at(&placed))
    }

    /// Its shape, if that is as simple as most are.
    #[inline(always)]
    pub(crate) fn upright(self) -> Option<Upright> {
        if self.id().is_leaf() {
            return None;
        }
        let [center, half] = self.store.boxes.centered(self.slot)?;
        Upright::new(center, half, self.store.outlines.get(self.slot))
    }

    /// A shape in a box, paired with this solid as it blocks.
    #[inline(always)]
    pub(crate) fn met_by(self, placed: &Placed, outline: Option<&Outline>) -> Pairing {
        let mut pairing = Pairing::default();
        self.pair_into(placed, outline, &mut pairing);
        pairing
    }

    /// Does what [`met_by`](Self::met_by) does in place.
    #[inline]
    pub(crate) fn pair_into(self, placed: &Placed, outline: Option<&Outline>, into: &mut Pairing) {
        let leaf = self.made_leaf();
        let (own, own_outline) = match &leaf {
            Some((own, outline)) => (*own, Some(outline)),
            None => (self.placed(), self.stored_outline()),
        };
        into.set(placed, outline, &own, own_outline);
    }

    /// Whether it is in a solid by more than rounding.
    pub(crate) fn is_in(self, solid: Self) -> bool {
        self.placed().is_in(&solid.bounds()) && self.with_pair(solid, |pair| pair.is_in())
    }

    /// Its box and its outline, for the price of one.
    #[inline(always)]
    pub(crate) fn figure(self) -> (Placed, Option<Cow<'a, Outline>>) {
        match self.made_leaf() {
            Some((placed, outline)) => (placed, Some(Cow::Owned(outline))),
            None => (self.placed(), self.stored_outline().map(Cow::Borrowed)),
        }
    }

    #[inline(always)]
    pub(crate) fn shape(self) -> Shape<'a> {
        if let Some((placed, outline)) = self.made_leaf() {
            return Shape { bounds: placed.bounds(), outline: Some(Cow::Owned(outline)) };
        }
        Shape { bounds: self.bounds(), outline: self.outline() }
    }

    #[inline(always)]
    pub(super) fn piece(self) -> Piece {
        self.store.pieces.get(self.slot).copied().unwrap_or(Piece::WHOLE)
    }

    /// How many bodies of its hitbox come before it.
    #[inline(always)]
    pub(crate) fn number(self) -> u32 {
        self.piece().index
    }

    #[inline(always)]
    pub(crate) fn label(self) -> Label {
        let part = Part::of_hitbox(self.piece().part);
        if self.id().is_leaf() { self.leaf_label(part) } else { Label::Part(part) }
    }

    fn leaf_label(self, part: Part) -> Label {
        match self.cells() {
            Some(cells) => Label::Cells(cells.block(self.leaf)),
            None => {
                Label::Part(part.with_triangle(self.instance().0.has_faces().then_some(self.leaf)))
            }
        }
    }

    /// The part of its entity that is at a point of it.
    pub(crate) fn part_at(self, point: Vec3) -> Part {
        match self.label() {
            Label::Part(part) => part,
            Label::Cells(block) => {
                let Shape { bounds, outline } = self.shape();
                block.part_at(point, &bounds, outline.as_deref())
            }
        }
    }

    /// Whether it is convex, and the only body of its entity.
    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.store.pieces.get(self.slot).is_none() && !self.has_leaves()
    }

    /// The first part of the hitbox that it belongs to.
    #[inline(always)]
    pub(crate) fn first(self) -> Self {
        match self.piece() {
            Piece { first, .. } if first != NO_SLOT => self.store.body(first),
            _ => Self { leaf: BodyId::WHOLE, ..self },
        }
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Option<Self> {
        match self.piece() {
            Piece { next, .. } if next != NO_SLOT => Some(self.store.body(next)),
            _ => None,
        }
    }

    /// This part and those after it.
    #[inline]
    pub(crate) fn parts(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(self), |part| part.next())
    }

    /// The box around this part and those after it.
    #[inline(always)]
    pub(crate) fn envelope(self) -> Placed {
        let (mut all, mut part) = (self.placed(), self);
        while let Some(next) = part.next() {
            (all, part) = (all.union(next.placed()), next);
        }
        all
    }

    /// For the first part of a dynamic solid.
    pub(crate) fn walker(self) -> Option<&'a Walker> {
        self.store.walkers.get(self.slot)
    }

    /// For the first part of a dynamic solid: what it stood on after the last step.
    #[inline]
    pub(crate) fn ground(self) -> Option<Self> {
        self.store.of(self.walker()?.ground()?)
    }

    /// For a dynamic solid, its up. For any other, +y.
    #[inline]
    pub(crate) fn up(self) -> &'a Up {
        &self.settings().up
    }

    /// How its hitbox moves.
    #[inline]
    pub(crate) fn settings(self) -> &'a Settings {
        self.first().walker().map_or(&Settings::NONE, |walker| &walker.settings)
    }

    /// The height of its lowest point along its up, with its entity at a position.
    pub(crate) fn feet_at(self, position: Vec3) -> f64 {
        let of = |part: Self| feet(&part.placed().at(position), part.stored_outline(), self.up());
        self.parts().map(of).fold(f64::MAX, f64::min)
    }

    /// The direction in the world of the side that a one-way blocks or reports on.
    #[inline]
    pub(crate) fn direction_of(self, side: Side) -> Vec3 {
        self.store.side_turns.get(self.slot).map_or(side.normal(), |turn| *turn * side.normal())
    }

    /// For the first part of a hitbox with `HitsLeft`.
    pub(crate) fn hits_left(self) -> Option<u32> {
        self.store.hits_left.get(self.slot).copied()
    }

    /// How far its entity's `Conveyor` moves what stands on it.
    #[inline]
    pub(crate) fn conveyor(self) -> Option<Vec3> {
        self.store.conveyors.get(self.slot).copied()
    }

    /// The entities and owners in its `Ignores`, sorted.
    #[inline(always)]
    pub(crate) fn ignored(self) -> &'a [Entity] {
        self.store.ignored.get(self.slot).map_or(&[], |entities| entities)
    }

    #[inline]
    pub(crate) fn is_dynamic(self) -> bool {
        self.role().solid == Some(Solid::Dynamic)
    }

    #[inline]
    pub(crate) fn is_static(self) -> bool {
        self.role().solid == Some(Solid::Static)
    }

    #[inline]
    pub(crate) fn is_immovable(self) -> bool {
        matches!(self.role().solid, Some(Solid::Static | Solid::Kinematic))
    }

    /// The position that the game gave it, before this step pushed it.
    #[inline]
    pub(crate) fn intended(self) -> Vec3 {
        self.pushed_from().unwrap_or(self.position())
    }

    /// The same, if this step has pushed it.
    #[inline(always)]
    pub(crate) fn pushed_from(self) -> Option<Vec3> {
        self.store.intended.get(self.slot).copied()
    }

    /// Its bounds, with its entity at a position.
    #[inline(always)]
    pub(crate) fn bounds_at(self, position: Vec3) -> Bounds {
        if self.id().is_leaf() {
            return self.placed().at(position).bounds();
        }
        let [min, max] = self.store.boxes.extent(self.slot).map(|it| it + Vec3A::from(position));
        Bounds { min: min.into(), max: max.into() }
    }

    /// For the first part of a dynamic solid: whether it went from a position to where the game put it
    /// without a jump. Without `Swept`, a move that is longer than the hitbox is one.
    #[inline(always)]
    pub(crate) fn is_a_move_from(self, start: Vec3) -> bool {
        self.role().swept || self.is_no_shorter_than(self.intended() - start)
    }

    /// Whether this part and those after it are as long as a move, on each axis.
    #[inline(always)]
    pub(super) fn is_no_shorter_than(self, way: Vec3) -> bool {
        let [low, high] = self.extent();
        Vec3A::from(way).abs().cmple(high - low).all()
    }

    /// The corners of its [envelope](Self::envelope), from its position.
    #[inline(always)]
    pub(super) fn extent(self) -> [Vec3A; 2] {
        let ([mut low, mut high], mut part) = (self.store.boxes.extent(self.slot), self);
        while let Some(next) = part.next() {
            let extent = self.store.boxes.extent(next.slot);
            (low, high, part) = (low.min(extent[0]), high.max(extent[1]), next);
        }
        [low, high]
    }

    /// Whether it would have a path in this step, were that to start there.
    #[inline]
    pub(super) fn is_path_from(self, start: Vec3) -> bool {
        (self.role().swept
            || self.role().solid == Some(Solid::Kinematic)
            || self.role().moves_with_grid)
            && (start != self.position() || start != self.intended())
    }

    /// Whether it has one, as any other sees it.
    #[inline]
    pub(crate) fn has_path(self) -> bool {
        self.previous().is_some_and(|start| self.is_path_from(start))
            || self.start_bounds_outside().is_some()
    }

    /// Its bounds at the start of that path. Without one, it stands where it is now.
    #[inline(always)]
    pub(crate) fn start_bounds(self) -> Bounds {
        let start = self.previous().filter(|&start| self.is_path_from(start));
        self.placed().at(start.unwrap_or(self.position())).bounds()
    }

    /// The box around a straight path, as any other sees it.
    #[inline(always)]
    pub(crate) fn reach(self) -> Bounds {
        let reach = self.start_bounds().union(&self.bounds());
        self.start_bounds_outside().map_or(reach, |start| reach.union(&start))
    }

    /// How readily it moves, from 0 for a swept dynamic solid.
    #[inline]
    pub(crate) fn event_rank(self) -> u8 {
        let role = self.role();
        let kind = match role.solid {
            Some(Solid::Dynamic) => 0,
            None if !role.is_in_grid => 2,
            Some(Solid::Kinematic) => 4,
            _ => 6,
        };
        kind + u8::from(!role.swept)
    }

    #[inline]
    pub(crate) fn precedence(self) -> Precedence {
        Precedence { event_rank: self.event_rank(), place: rank(&self.bounds()) }
    }

    /// The two, the lesser by [`Precedence`] first. Slots break ties between identical boxes.
    #[inline(always)]
    pub(crate) fn in_order(self, other: Self) -> [Self; 2] {
        // The first two numbers nearly always decide.
        let (mut own, mut others) = ((self.event_rank(), 0), (other.event_rank(), 0));
        if own == others {
            (own.1, others.1) = (ordered(self.bounds().min.x), ordered(other.bounds().min.x));
        }
        let is_lesser = if own == others { self.precedes(other) } else { own < others };
        if is_lesser { [self, other] } else { [other, self] }
    }

    fn precedes(self, other: Self) -> bool {
        (self.precedence(), self.slot) < (other.precedence(), other.slot)
    }
}
