//! Catches what a test logs.

use std::{cell::RefCell, fmt::Debug, sync::Once};

use bevy::log::{
    Level,
    tracing::{Event, Subscriber, field::Field},
    tracing_subscriber::{Layer, layer::Context, prelude::*, registry},
};

thread_local!(static LINES: RefCell<Vec<String>> = RefCell::default());

struct Capture;

impl<S: Subscriber> Layer<S> for Capture {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if *event.metadata().level() <= Level::WARN {
            event.record(&mut |_: &Field, value: &dyn Debug| {
                LINES.with_borrow_mut(|lines| lines.push(format!("{value:?}")));
            });
        }
    }
}

/// The warnings and errors that are logged on this thread while `work` runs.
pub(crate) fn warnings(work: impl FnOnce()) -> Vec<String> {
    // One for all threads, because `tracing` remembers for all of them whether anyone listens.
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| registry().with(Capture).init());
    LINES.take();
    work();
    LINES.take()
}

/// The one warning that is logged while `work` runs.
#[track_caller]
pub(crate) fn one_warning(work: impl FnOnce()) -> String {
    let [warning] = warnings(work).try_into().expect("there is one warning");
    warning
}
