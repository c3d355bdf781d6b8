//! Shares work among threads that the caller lends.

use std::sync::Mutex;

use crate::buffers::reserve_sparingly;

/// Calls a function on this thread and on at most so many others, and waits for all.
pub type Threads = fn(usize, &(dyn Fn() + Sync));

/// Runs `work` on each job, on this thread and on at most so many `helpers`.
pub fn share<J>(
    threads: Threads,
    jobs: impl Iterator<Item = J> + Send,
    helpers: usize,
    work: impl Fn(J) + Sync,
) {
    if helpers == 0 {
        return jobs.for_each(work);
    }
    let jobs = Mutex::new(jobs);
    threads(helpers, &|| {
        // The guard ends in the closure, so the lock is held only to take the next.
        while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
            work(job);
        }
    });
}

/// A loop over fewer items than this, each of about a hundred instructions, is not worth waking a thread for.
const LEAST_TO_SHARE: usize = 1600;

/// For such a loop over so many items: the length of the runs to [`share`], and how many helpers they are worth.
pub fn runs(count: usize) -> (usize, usize) {
    (LEAST_TO_SHARE / 2, (count / LEAST_TO_SHARE).saturating_sub(1))
}

/// Gives a list an item for each of some others. `set` writes it over an old one, or over `any`.
#[inline(always)]
pub fn set_each<T: Sync, U: Clone + Send>(
    threads: Threads,
    items: &[T],
    list: &mut Vec<U>,
    any: U,
    set: impl Fn(&mut U, &T) + Sync,
) {
    list.truncate(items.len());
    reserve_sparingly(list, items.len() - list.len());
    list.resize(items.len(), any);
    let (length, helpers) = runs(items.len());
    let jobs = list.chunks_mut(length).zip(items.chunks(length));
    share(threads, jobs, helpers, |(places, items)| {
        places.iter_mut().zip(items).for_each(|(place, item)| set(place, item));
    });
}
