//! The threads of one simulation. They start when an engine first has enough work for them.

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub(crate) struct Crew {
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
    /// Tests share out work however small it is.
    eager: bool,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.max(1), pool: OnceLock::new(), eager: false }
    }

    #[cfg(test)]
    pub fn eager(threads: usize) -> Self {
        Self { eager: true, ..Self::new(threads) }
    }

    pub fn is_eager(&self) -> bool {
        self.eager
    }

    /// The pool, unless the system refuses to start threads.
    fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.threads).build().ok()).as_ref()
    }

    /// How many threads to put on `work`, if each needs `share` of it to be worth its cost.
    pub fn hands_for(&self, work: usize, share: usize) -> usize {
        let wanted = if self.eager { work } else { work / share }.min(self.threads);
        if wanted > 1 && self.pool().is_some() { wanted } else { 1 }
    }

    /// Runs a task in the pool, from where its parallel loops reach the other threads quickly.
    pub fn within<T: Send>(&self, task: impl FnOnce() -> T + Send) -> T {
        self.pool().expect("more than one hand was given").install(task)
    }

    /// The same for a task with many short loops, for which so many `hands` in all stay awake.
    pub fn briskly<T: Send>(&self, hands: usize, task: impl FnOnce() -> T + Send) -> T {
        let is_done = AtomicBool::new(false);
        self.pool().expect("more than one hand was given").scope(|scope| {
            let (is_done, leader) = (&is_done, rayon::current_thread_index().unwrap_or(0));
            scope.spawn_broadcast(move |_, thread| {
                if (1..hands).contains(&((thread.index() + self.threads - leader) % self.threads)) {
                    stand_by(is_done);
                }
            });
            let output = task();
            is_done.store(true, Ordering::Relaxed);
            output
        })
    }

    /// Cuts the numbers below `count` into a range for each thread that gets a `share` of them or more.
    pub fn ranges(&self, count: usize, share: usize) -> Vec<Range<usize>> {
        let hands = self.hands_for(count, share);
        (0..hands)
            .map(|hand| {
                count / hands * hand..if hand + 1 == hands { count } else { count / hands * (hand + 1) }
            })
            .collect()
    }

    /// Calls `task` on every item at once, each on its own thread. There are no more than [`Self::hands_for`] gave.
    pub fn each<T: Send>(&self, items: &mut [T], task: impl Fn(&mut T) + Sync) {
        match items {
            [] => {}
            [only] => task(only),
            // The caller keeps its core and takes an item, so that no two helpers are woken on the same core.
            [first, rest @ ..] => {
                self.pool().expect("more than one hand was given").in_place_scope(|scope| {
                    rest.iter_mut().for_each(|item| scope.spawn(|_| task(item)));
                    task(first);
                })
            }
        }
    }
}

/// Takes work from the pool without falling asleep, since waking a thread takes longer than most loops do.
fn stand_by(is_done: &AtomicBool) {
    const PATIENCE: Duration = Duration::from_millis(1);
    let mut last_work = Instant::now();
    while !is_done.load(Ordering::Relaxed) && last_work.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_work = Instant::now(),
            _ => std::hint::spin_loop(),
        }
    }
}
