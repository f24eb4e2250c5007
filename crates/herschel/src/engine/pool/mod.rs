//! The thread pool of one simulation. Its threads start when an engine first has enough work for them.
//!
//! Engines fork and join every few microseconds, and keep each share of their cells in one core's cache. So the same
//! thread gets the same share each time, and spins between them. A pool that steals work does neither.

mod backoff;
mod helper;

pub(super) use backoff::Backoff;

use helper::Helper;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// WebAssembly has none, and knowing that when compiling keeps their code out of its download.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

pub(crate) struct Pool {
    threads: usize,
    /// The threads that have started, besides the caller's.
    helpers: Mutex<Vec<Helper>>,
    /// Set by tests, to use threads however small the work is.
    eager: bool,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, helpers: Mutex::default(), eager: false }
    }

    #[cfg(test)]
    pub fn eager(threads: usize) -> Self {
        Self { eager: true, ..Self::new(threads) }
    }

    pub fn is_eager(&self) -> bool {
        self.eager
    }

    fn helpers(&self) -> MutexGuard<'_, Vec<Helper>> {
        self.helpers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many threads to use for `work`, if each needs at least `share` of it to repay its overhead. It is fewer if
    /// the system refuses to start them.
    #[inline]
    pub fn workers_for(&self, work: usize, share: usize) -> usize {
        let wanted = if self.eager { work } else { work / share }.min(self.threads);
        if HAS_THREADS && wanted > 1 { self.start(wanted) } else { 1 }
    }

    fn start(&self, workers: usize) -> usize {
        let mut helpers = self.helpers();
        let missing = (workers - 1).saturating_sub(helpers.len());
        helpers.extend((0..missing).map_while(|_| Helper::spawn().ok()));
        workers.min(1 + helpers.len())
    }

    /// Splits `0..count` into one range for each worker, each at least `share` long.
    pub fn ranges(&self, count: usize, share: usize) -> Vec<Range<usize>> {
        let workers = self.workers_for(count, share);
        let start = |worker: usize| if worker == workers { count } else { count / workers * worker };
        (0..workers).map(|worker| start(worker)..start(worker + 1)).collect()
    }

    /// Calls `task` on all items in parallel, one thread each. There must be no more items than [`Self::workers_for`]
    /// allowed, and the tasks must not use the pool.
    #[inline]
    pub fn for_each<T: Send>(&self, items: &mut [T], task: impl Fn(&mut T) + Sync) {
        if HAS_THREADS && items.len() > 1 {
            helper::for_each(&mut self.helpers(), items, &task);
        } else {
            items.iter_mut().for_each(task);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;
    use std::time::Duration;

    #[test]
    fn each_item_is_visited_once_whether_its_thread_spins_or_sleeps() {
        let (pool, mut visits, mut expected) = (Pool::eager(16), [0; 16], [0; 16]);
        for turn in 0..3000 {
            let workers = pool.workers_for(1 + turn * 7 % 16, 1);
            pool.for_each(&mut visits[..workers], |visits| *visits += 1);
            expected[..workers].iter_mut().for_each(|visits| *visits += 1);
            assert_eq!(visits, expected);
            if turn % 300 == 0 {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_once_all_tasks_have_ended() {
        let (pool, all_running) = (Pool::eager(4), Barrier::new(4));
        assert_eq!(pool.workers_for(9, 1), 4);
        for broken in 0..4 {
            let mut items = [0, 1, 2, 3].map(|number| (number, false));
            let task = |(number, has_ended): &mut (usize, bool)| {
                all_running.wait();
                assert_ne!(*number, broken);
                std::thread::sleep(Duration::from_millis(5));
                *has_ended = true;
            };
            assert!(catch_unwind(AssertUnwindSafe(|| pool.for_each(&mut items, task))).is_err());
            assert_eq!(items, [0, 1, 2, 3].map(|number| (number, number != broken)));
        }
    }
}
