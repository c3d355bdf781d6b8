use std::collections::BTreeSet;

use bevy::{platform::collections::HashSet, prelude::*};

/// The warnings that have been given, so that a level that is spawned again repeats none.
#[derive(Default)]
pub(crate) struct Warnings(HashSet<String>);

impl Warnings {
    pub(crate) fn once(&mut self, warning: String) {
        if !self.0.contains(&warning) {
            warn!("{warning}");
            self.0.insert(warning);
        }
    }
}

/// Each name once, in order.
pub(crate) fn list(names: impl IntoIterator<Item = String>) -> String {
    let names = Vec::from_iter(BTreeSet::from_iter(names));
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// An asset as a warning names it.
pub(crate) fn file<A: Asset>(handle: &Handle<A>) -> String {
    handle.path().map_or_else(|| handle.id().to_string(), ToString::to_string)
}
