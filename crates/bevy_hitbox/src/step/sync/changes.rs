//! Finds changed components by scanning whole columns of change ticks, which is about ten times as
//! quick as a `Changed` filter while few have changed.

use bevy::{
    ecs::{change_detection::ContiguousRef, query::ArchetypeFilter},
    prelude::*,
};

/// The rows that are tested at once, with no branch.
pub(super) const RUN: usize = 64;

/// Calls `found` with each row of a column that has changed.
#[inline(always)]
pub(super) fn for_changed_rows<T>(column: &ContiguousRef<T>, mut found: impl FnMut(usize)) {
    let (last_run, this_run) = (column.last_run_tick(), column.this_run_tick());
    // This passes every tick that `is_newer_than` does, and compiles to SIMD.
    let age = |tick: u32| this_run.get().wrapping_sub(tick);
    for (ticks, first) in column.changed_ticks_slice().chunks(RUN).zip((0..).step_by(RUN)) {
        let may_have_changed =
            ticks.iter().fold(false, |any, tick| any | (age(tick.get()) < age(last_run.get())));
        for (tick, row) in ticks.iter().zip(first..).take_while(|_| may_have_changed) {
            if tick.is_newer_than(last_run, this_run) {
                found(row);
            }
        }
    }
}

pub(super) type Watched<'w, 's, T, F> = Query<'w, 's, (Entity, Ref<'static, T>), F>;

/// Calls `found` with each entity whose `T` has changed.
pub(super) fn for_changed<T: Component, F: ArchetypeFilter>(
    query: &Watched<T, F>,
    mut found: impl FnMut(Entity, &T),
) {
    match query.contiguous_iter() {
        Ok(tables) => tables.for_each(|(entities, column)| {
            for_changed_rows(&column, |row| found(entities[row], &column[row]));
        }),
        // A disabling component in a sparse set leaves no whole columns.
        Err(_) => {
            query.iter().filter(|it| it.1.is_changed()).for_each(|it| found(it.0, &it.1));
        }
    }
}
