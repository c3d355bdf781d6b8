//! Shares work among the compute threads, with results in an order that they cannot change.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
};

use bevy::tasks::ComputeTaskPool;
use hitbox_core::{buffers::recycle, threads};

/// A loop is cut into at most this many jobs. More would even out the threads' loads further, and
/// keep more buffers.
const MOST_JOBS: usize = 16;

/// The jobs of a search add up their counts this many finds at a time.
const TALLY: usize = 1024;

/// An output for each job. They are kept, so that a steady step does not allocate them.
#[derive(Default)]
pub(crate) struct Jobs<O>(Vec<O>);

impl<O: Default + Send> Jobs<O> {
    /// Runs `work` on runs of the items, and returns the outputs in their order. A run has `least`
    /// items or more, which should be about 0.05 ms of work: less is not worth waking a thread for.
    pub(crate) fn share<T: Sync>(
        &mut self,
        items: &[T],
        least: usize,
        work: impl Fn(&[T], &mut O) + Sync,
    ) -> &mut [O] {
        let runs = items.chunks(items.len().div_ceil(MOST_JOBS).max(least));
        self.0.resize_with(self.0.len().max(runs.len()), O::default);
        let outputs = &mut self.0[..runs.len()];
        let helpers = (items.len() / least).saturating_sub(1);
        for_each(runs.zip(outputs.iter_mut()), helpers, |(run, output)| work(run, output));
        outputs
    }

    /// The output of the first job, even if there has been none.
    pub(crate) fn first_output(&mut self) -> &mut O {
        self.0.resize_with(self.0.len().max(1), O::default);
        &mut self.0[0]
    }

    /// The outputs of all the jobs that there have been.
    pub(crate) fn outputs(&mut self) -> &mut [O] {
        &mut self.0
    }
}

impl<F: Copy + Send> Jobs<Vec<F>> {
    /// Shares some searches, and adds what they find to `all`. If that would then be longer than `limit`, it breaks off and
    /// adds nothing.
    pub(crate) fn search<S: Sync>(
        &mut self,
        searches: &[S],
        least: usize,
        all: &mut Vec<F>,
        limit: usize,
        run: impl Fn(&S, &mut Finds<F>) + Sync,
    ) -> ControlFlow<()> {
        let tally = &AtomicUsize::new(all.len());
        let lists = self.share(searches, least, |searches, list| {
            recycle(list);
            let mut finds = Finds { list, tally, limit, is_over: false };
            searches.iter().for_each(|search| run(search, &mut finds));
        });
        if all.len() + lists.iter().map(Vec::len).sum::<usize>() > limit {
            self.0 = Vec::new();
            return ControlFlow::Break(());
        }
        lists.iter().for_each(|list| all.extend(list));
        ControlFlow::Continue(())
    }
}

/// What one job of a [search](Jobs::search) has found.
pub(crate) struct Finds<'a, F> {
    list: &'a mut Vec<F>,
    tally: &'a AtomicUsize,
    limit: usize,
    is_over: bool,
}

impl<F> Finds<'_, F> {
    /// Breaks once the jobs together are past their limit.
    #[inline(always)]
    pub(crate) fn add(&mut self, find: F) -> ControlFlow<()> {
        self.list.push(find);
        self.is_over |= self.list.len().is_multiple_of(TALLY)
            && self.tally.fetch_add(TALLY, Ordering::Relaxed) > self.limit;
        if self.is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Runs `work` on each job, on this thread and on at most so many `helpers`.
pub(crate) fn for_each<J>(
    jobs: impl Iterator<Item = J> + Send,
    helpers: usize,
    work: impl Fn(J) + Sync,
) {
    threads::share(on_compute_threads, jobs, helpers, work);
}

/// Runs `work` here and on up to so many of Bevy's compute threads. It is the plugin's [`Threads`](threads::Threads).
pub(crate) fn on_compute_threads(helpers: usize, work: &(dyn Fn() + Sync)) {
    let Some(pool) = ComputeTaskPool::try_get() else { return work() };
    pool.scope(|scope| {
        for _ in 0..helpers.min(pool.thread_num()) {
            scope.spawn(async { work() });
        }
        work();
    });
}

/// Runs two pieces of work, side by side if they are large.
pub(crate) fn join(are_large: bool, mut a: impl FnMut() + Send, mut b: impl FnMut() + Send) {
    let both: [&mut (dyn FnMut() + Send); 2] = [&mut a, &mut b];
    for_each(both.into_iter(), usize::from(are_large), |work| work());
}
