//! How the bands' threads keep in step, and when they had better not try.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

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
