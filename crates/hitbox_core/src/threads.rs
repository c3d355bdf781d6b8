//! Shares work among threads that the caller lends.

use std::sync::Mutex;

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
