//! A grid as a body for each class of its tiles. Those of a kinematic one are also the parts of its entity, and
//! so move, carry and are remembered as a compound is.

use std::{borrow::Cow, sync::Arc};

use bevy::{math::DVec3, prelude::*};
use hitbox_core::shape::{Placed, Shape};
use smallvec::SmallVec;

use super::{Body, NO_SLOT, Piece, Role, Slot, Store};
use crate::{
    Bounds, Part, Solid, TileGrid,
    grid::{Cells, ClassInUse, Tiling, Turn},
};

pub(super) type GridSlots = SmallVec<[Slot; 4]>;

/// Where a grid lies in the world.
pub(crate) struct Layout {
    /// Its bodies' position, with any box.
    pub(crate) anchor: Placed,
    /// From there to the lowest corner of cell (0, 0), and from one cell to the next.
    pub(crate) origin: DVec3,
    pub(crate) step: DVec3,
    /// Unless it is upright. The step is then along its own axes.
    pub(crate) turn: Option<Arc<Turn>>,
    /// The directions of its axes, if it is kinematic.
    pub(crate) orientation: Option<Mat3>,
}

impl Store {
    #[inline]
    pub(crate) fn has_grid(&self, entity: Entity) -> bool {
        !self.grids.is_empty() && self.grids.contains_key(&entity)
    }

    pub(crate) fn grid_bodies(&self, entity: Entity) -> impl Iterator<Item = Body<'_>> {
        self.grids.get(&entity).into_iter().flatten().map(|&slot| self.body(slot))
    }

    /// The number that an entity's grid has for a cell.
    pub(crate) fn number_of_cell(&self, entity: Entity, cell: UVec3) -> Option<u32> {
        self.grid_bodies(entity).next()?.cells()?.number_of(cell)
    }

    pub(crate) fn remove_grid(&mut self, entity: Entity) {
        if self.has_grid(entity) {
            self.unlist_grid(entity);
            let slots = self.grids.remove(&entity).unwrap_or_default();
            self.touch_near(&slots, self.reach_of_ladders(&slots));
            slots.into_iter().for_each(|slot| self.remove(slot));
        }
    }

    fn unlist_grid(&mut self, entity: Entity) {
        if self.of(entity).is_some_and(|first| first.role().is_in_grid) {
            self.slots[entity.index_u32() as usize] = NO_SLOT;
        }
    }

    /// Makes an entity's grid this one, which has a finite layout. `role` is that of its solid tiles.
    pub(crate) fn set_grid(&mut self, role: Role, grid: &TileGrid, layout: &Layout) {
        self.unlist_grid(role.entity);
        let mut slots = self.grids.remove(&role.entity).unwrap_or_default();
        let old = slots.first().and_then(|&slot| self.cells.get(slot)).cloned();
        let old_reach = self.reach_of_ladders(&slots);
        let tiling = Tiling::new(grid, layout.step, old.as_ref().map(|old| &old.tiling));
        let cells = Cells {
            tiling: tiling.clone(),
            origin: layout.origin,
            turn: layout.turn.clone(),
            class: 0,
        };
        self.dirty.has_resized_grid |=
            old.as_ref().is_some_and(|old| old.tiling.size() != tiling.size());
        let whole = layout.anchor.with_extent(cells.extent());
        let classes = if grid.size().min_element() == 0 { &[] } else { tiling.classes() };

        // The first part stands for the entity and holds its history, so it is the same body after any edit, and
        // one that blocks.
        let mut ordered = SmallVec::<[_; 4]>::from_iter(classes.iter().zip(0..));
        ordered.sort_by_key(|(in_use, _)| !in_use.class.is_solid);
        for (index, (in_use, class)) in ordered.into_iter().enumerate() {
            let mut role = role_of(in_use, role);
            role.has_shaped_tiles |= layout.turn.is_some();
            match slots.get(index) {
                Some(&slot) => {
                    self.set_role(slot, role);
                    self.set_figure(slot, (whole, None));
                }
                None => slots.push(self.add(role, Piece::WHOLE, (whole, None))),
            }
            self.set_orientation(slots[index], layout.orientation.filter(|_| index == 0));
            self.cells.insert(slots[index], Cells { class, ..cells.clone() });
        }
        slots.drain(classes.len()..).for_each(|slot| self.remove(slot));
        if role.solid == Some(Solid::Kinematic) && !slots.is_empty() {
            let parts = SmallVec::<[_; 4]>::from_iter(slots.iter().map(|&slot| (slot, 0)));
            self.list_parts(role.entity, &parts);
        } else {
            slots.iter().for_each(|&slot| self.set_piece(slot, Piece::WHOLE));
        }
        if let Some(old) =
            old.filter(|old| !Arc::ptr_eq(&old.tiling, &tiling) || !old.lies_as(&cells))
        {
            match old.edits(&cells, &whole) {
                // An edit changes only the pairs of what is near it, however large the grid is.
                Some(regions) => {
                    self.touch_near(&slots, regions);
                    self.dirty.edited.extend(slots.iter().copied());
                }
                None => slots.iter().for_each(|&slot| self.touch(slot)),
            }
        }
        let reach = self.reach_of_ladders(&slots);
        if reach != old_reach {
            self.touch_near(&slots, old_reach.into_iter().chain(reach));
        }
        self.grids.insert(role.entity, slots);
    }

    /// Where a grid, if it has ladders, can decide whether those of another end.
    fn reach_of_ladders(&self, slots: &[Slot]) -> Option<Bounds> {
        let body = slots.iter().map(|&slot| self.body(slot)).find(|it| it.has_ladder_tops())?;
        Some(body.bounds().grown(body.cells()?.cell_size()))
    }

    /// Has all that can move in some regions judged again, but for a grid's own bodies.
    fn touch_near(&mut self, slots: &[Slot], regions: impl IntoIterator<Item = Bounds>) {
        let (mut near, mut all) = (Vec::new(), None::<Bounds>);
        for region in regions {
            near.extend(self.dynamic_tree().query(region));
            all = Some(all.map_or(region, |all| all.union(&region)));
        }
        let Some(all) = all else { return };
        near.extend(self.loose().iter().filter(|&slot| self.body(slot).bounds().touches(&all)));
        near.into_iter().filter(|slot| !slots.contains(slot)).for_each(|slot| self.touch(slot));
    }
}

impl<'a> Body<'a> {
    /// Where a cell is, if it is a body of a grid.
    pub(crate) fn cell_bounds(self, cell: UVec3) -> Option<Bounds> {
        Some(self.whole().with_extent(self.cells()?.extent_of(cell)).bounds())
    }

    /// How its grid is turned, if it is a body of one that is.
    pub(crate) fn grid_turn(self) -> Option<Mat3> {
        self.cells()?.rotation()
    }

    /// For a leaf of a grid: calls `found` with each of its cells that is near a region.
    pub(crate) fn for_each_cell(self, region: &Bounds, mut found: impl FnMut(Part, Shape<'a>)) {
        let Some(cells) = self.cells() else { return };
        if cells.turn.is_some() {
            return cells.for_each_turned_cell(
                self.leaf,
                &self.whole(),
                *region,
                |part, (placed, outline)| {
                    found(
                        part,
                        Shape { bounds: placed.bounds(), outline: outline.map(Cow::Owned) },
                    );
                },
            );
        }
        // Cells that are no boxes are merged only along z.
        cells.block(self.leaf).for_each_cell(&self.bounds(), region, |part, bounds| {
            found(part, Shape { bounds, ..self.shape() });
        });
    }

    #[inline(always)]
    fn has_ladder_tops(self) -> bool {
        self.cells().is_some_and(Cells::has_ladder_tops)
    }

    /// Whether it is the top of a ladder only as far as its own grid knows: another grid takes that ladder on.
    #[inline(always)]
    pub(super) fn is_false_top(self) -> bool {
        self.has_ladder_tops() && self.has_ladder_above()
    }

    #[inline(never)]
    fn has_ladder_above(self) -> bool {
        let above = self.cells().and_then(|cells| cells.beyond_ladder(self.leaf, &self.whole()));
        let (Some(point), store) = (above, self.store) else { return false };
        let has_ladder =
            |it: Body| it.cells().is_some_and(|cells| cells.has_ladder_at(point, &it.whole()));
        let region = Bounds::from_corners(point, point);
        let mut near = store.static_tree().query(region).chain(store.dynamic_tree().query(region));
        near.any(|slot| has_ladder(store.body(slot)))
    }
}

fn role_of(&ClassInUse { class, conveys, has_outlines, .. }: &ClassInUse, solid: Role) -> Role {
    let is_kinematic = solid.solid == Some(Solid::Kinematic);
    let role = if class.is_solid {
        Role { one_way: class.one_way, conveys: solid.conveys || conveys, ..solid }
    } else {
        Role {
            owner: solid.owner,
            trigger_side: class.trigger_side,
            moves_with_grid: is_kinematic,
            ..Role::of(solid.entity)
        }
    };
    Role {
        layers: class.layers,
        has_parent: solid.has_parent && is_kinematic,
        is_in_grid: true,
        is_joined: solid.is_joined,
        has_leaves: true,
        has_shaped_tiles: has_outlines,
        ..role
    }
}
