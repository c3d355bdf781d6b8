//! Finds changed components by scanning whole columns of change ticks, which is about ten times as
//! quick as a `Changed` filter while few have changed.

use bevy::{
    ecs::{
        change_detection::{ContiguousRef, Tick},
        query::ArchetypeFilter,
    },
    prelude::*,
};
use hitbox_core::buffers::set_bits;

/// The rows that are tested at once, with no branch: the bits of a `u64`.
pub(super) const RUN: usize = 64;

/// The runs of a column's rows in which any has changed: the first row, and a bit for each that has.
#[inline(always)]
pub(super) fn changed_runs<T>(column: &ContiguousRef<T>) -> impl Iterator<Item = (usize, u64)> {
    // Unlike `is_newer_than`, this compiles to SIMD. It passes every tick that that does.
    let (last_run, this_run) = (column.last_run_tick(), column.this_run_tick());
    // Ticks wrap. The shift takes the first tick after the last run to `i32::MIN`, so one signed comparison tests the range.
    let shift = i32::MAX.cast_unsigned().wrapping_sub(last_run.get());
    let shifted = move |tick: &Tick| tick.get().wrapping_add(shift).cast_signed();
    let end = shifted(&this_run).wrapping_add(1);
    let is_new = move |tick: &Tick| shifted(tick) < end;
    // Most runs have no change. If `last_run - tick` is not negative for any of its ticks, none is newer than the last run.
    let is_recent = this_run.get().wrapping_sub(last_run.get()).cast_signed() >= 0;
    let signs = move |all: u32, tick: &Tick| all | last_run.get().wrapping_sub(tick.get());
    column.changed_ticks_slice().chunks(RUN).enumerate().filter_map(move |(run, ticks)| {
        let whole = <&[Tick; RUN]>::try_from(ticks);
        if is_recent && whole.is_ok_and(|it| it.iter().fold(0, signs).cast_signed() >= 0) {
            return None;
        }
        let rows = match ticks.iter().map(|tick| u32::from(is_new(tick))).sum() {
            0 => return None,
            u64::BITS => u64::MAX,
            _ => ticks.iter().rev().fold(0, |rows, tick| rows << 1 | u64::from(is_new(tick))),
        };
        Some((run * RUN, rows))
    })
}

pub(in crate::step) type Watched<'w, 's, T, F> = Query<'w, 's, (Entity, Ref<'static, T>), F>;

/// Calls `found` with each entity whose `T` has changed.
pub(in crate::step) fn for_changed<T: Component, F: ArchetypeFilter>(
    query: &Watched<T, F>,
    mut found: impl FnMut(Entity, &T),
) {
    match query.contiguous_iter() {
        Ok(tables) => tables.for_each(|(entities, column)| {
            for (first, rows) in changed_runs(&column) {
                set_bits(rows).for_each(|row| found(entities[first + row], &column[first + row]));
            }
        }),
        // A disabling component in a sparse set leaves no whole columns.
        Err(_) => {
            query.iter().filter(|it| it.1.is_changed()).for_each(|it| found(it.0, &it.1));
        }
    }
}

/// Adds those entities to a list.
pub(super) fn list_changed<T: Component, F: ArchetypeFilter>(
    query: &Watched<T, F>,
    list: &mut Vec<Entity>,
) {
    for_changed(query, |entity, _| list.push(entity));
}
