//! Where busy workers leave squares for idle ones.

use super::task::Square;
use crate::os::Instant;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// An idle worker sleeps after this long. Waking it costs its giver a system call.
const LONGEST_SPIN: Duration = Duration::from_micros(200);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// The atomics mirror what the lock guards, so that workers can poll it cheaply.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Exchange {
    pub workers: usize,
    state: Mutex<State>,
    woken: Condvar,
    /// The idle workers, less the shares that wait for them.
    demand: AtomicIsize,
    has_shares: AtomicBool,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct State {
    shares: Vec<Vec<Square>>,
    sleepers: usize,
}

impl Exchange {
    pub fn new(workers: usize) -> Self {
        Self { workers, ..Self::default() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no worker panicked")
    }

    pub fn has_demand(&self) -> bool {
        self.demand.load(Relaxed) > 0
    }

    /// Whether only the caller has work. Then all that the others wrote is visible, and they rest until it gives them some.
    pub fn are_others_idle(&self) -> bool {
        self.demand.load(Acquire) == self.workers as isize - 1
    }

    pub fn give(&self, share: Vec<Square>) {
        let mut state = self.lock();
        state.shares.push(share);
        self.demand.fetch_sub(1, Relaxed);
        self.has_shares.store(true, Relaxed);
        // Those that spin may be enough for all the shares.
        if self.demand.load(Relaxed) < state.sleepers as isize {
            self.woken.notify_one();
        }
    }

    /// Waits for a share, or until it is closed. In a long wait it does a `chore` now and then.
    pub fn take(&self, chore: impl Fn()) -> Option<Vec<Square>> {
        self.demand.fetch_add(1, Release);
        let start = Instant::now();
        while !self.is_closed() {
            let is_tired = start.elapsed() > LONGEST_SPIN;
            if !is_tired && !self.has_shares.load(Relaxed) {
                std::hint::spin_loop();
                continue;
            }
            if is_tired {
                chore();
            }
            let mut state = self.lock();
            if let Some(share) = state.shares.pop() {
                self.has_shares.store(!state.shares.is_empty(), Relaxed);
                return Some(share);
            }
            if is_tired && !self.is_closed() {
                state.sleepers += 1;
                self.woken.wait_timeout(state, LONGEST_SLEEP).expect("no worker panicked").0.sleepers -= 1;
            }
        }
        None
    }

    /// Tells every worker to stop.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
        if self.lock().sleepers > 0 {
            self.woken.notify_all();
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// What was given and not taken.
    pub fn into_squares(self) -> impl Iterator<Item = Square> {
        std::mem::take(&mut self.lock().shares).into_iter().flatten()
    }
}
