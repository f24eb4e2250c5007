//! The threads of one simulation. They start when an engine first has enough work for them.

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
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

/// Says when to work alone. Threads that meet all the time are slower than one if other programs have their cores.
#[derive(Default)]
pub(super) struct Teamwork {
    /// The seconds that one thread took for a unit of work.
    alone: Option<f64>,
    /// The seconds for which to go on alone.
    respite: f64,
}

impl Teamwork {
    /// So a team that keeps losing costs a fifth of the time at most.
    const RESPITE_PER_LOSS: f64 = 4.0;

    pub fn is_on(&self) -> bool {
        self.alone.is_some() && self.respite <= 0.0
    }

    /// Takes note of work that was done as it said.
    pub fn record(&mut self, units: u64, time: Duration) {
        let (units, seconds) = (units as f64, time.as_secs_f64());
        match self.alone.filter(|_| self.is_on()) {
            Some(alone) => self.respite = (seconds - alone * units) * Self::RESPITE_PER_LOSS,
            None => (self.alone, self.respite) = (Some(seconds / units), self.respite - seconds),
        }
    }
}

/// A barrier for threads that meet every few microseconds, which is too often to sleep.
#[repr(align(128))]
pub(super) struct Barrier {
    threads: usize,
    arrivals: AtomicUsize,
}

impl Barrier {
    pub fn new(threads: usize) -> Self {
        Self { threads, arrivals: AtomicUsize::new(0) }
    }

    pub fn wait(&self) {
        let all_here = (self.arrivals.fetch_add(1, Ordering::AcqRel) / self.threads + 1) * self.threads;
        let mut spins = 0u32;
        while self.arrivals.load(Ordering::Acquire) < all_here {
            spins = spins.saturating_add(1);
            if spins < 500 { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_rests_after_it_has_lost_time_and_is_then_tried_again() {
        let mut teamwork = Teamwork::default();
        let is_on_after = [100, 60, 130, 100, 100, 60].map(|milliseconds| {
            teamwork.record(10, Duration::from_millis(milliseconds));
            teamwork.is_on()
        });
        assert_eq!(is_on_after, [true, true, false, false, true, true]);
    }
}
