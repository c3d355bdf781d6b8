//! Shares a loop among the compute threads, with the results in the order of the items.

use bevy::tasks::ComputeTaskPool;

/// What a loop produces.
pub(crate) trait Output: Default + Send {
    /// Moves all that `later` holds to the end of this.
    fn take_in(&mut self, later: &mut Self);
}

impl<T: Send> Output for Vec<T> {
    fn take_in(&mut self, later: &mut Self) {
        self.append(later);
    }
}

/// The outputs of the other threads, which are kept so that a steady step does not allocate them.
#[derive(Default)]
pub(crate) struct Helpers<O>(Vec<O>);

impl<O: Output> Helpers<O> {
    /// Runs `work` on runs of the items. A thread is woken only for `least` items or more, which
    /// should be about 0.1 ms of work.
    pub(crate) fn share<T: Sync>(
        &mut self,
        items: &[T],
        least: usize,
        output: &mut O,
        work: impl Fn(&[T], &mut O) + Sync,
    ) {
        let Some(pool) = ComputeTaskPool::try_get().filter(|_| items.len() >= 2 * least) else {
            return work(items, output);
        };
        // This thread works too.
        let threads = (items.len() / least).min(pool.thread_num() + 1);
        let (own, others) = items.split_at(items.len().div_ceil(threads));
        self.0.resize_with(self.0.len().max(threads - 1), O::default);
        pool.scope(|scope| {
            let work = &work;
            for (run, output) in others.chunks(own.len()).zip(&mut self.0) {
                scope.spawn(async move { work(run, output) });
            }
            work(own, output);
        });
        self.0.iter_mut().for_each(|later| output.take_in(later));
    }
}
