//! Falling back to one thread while other programs have the cores.

use crate::engine::Pool;
use std::time::Duration;

/// Threads wait for each other in every generation, so they are slower than one thread unless each has a core.
#[derive(Default)]
pub(super) struct Backoff {
    /// The seconds that one thread took for a unit of work.
    alone: Option<f64>,
    /// The seconds for which to go on alone.
    pause: f64,
    /// Tests keep their threads, however slow.
    is_disabled: bool,
}

impl Backoff {
    /// Threads that keep losing time thus cost a fifth of the run at most.
    const PAUSE_PER_LOSS: f64 = 4.0;

    /// One thread is timed for this many seconds first, since its first generations are slowed by cold caches.
    const FIRST_PAUSE: f64 = 0.0005;

    pub fn of(pool: &Pool) -> Self {
        Self { alone: None, pause: Self::FIRST_PAUSE, is_disabled: pool.is_eager() }
    }

    pub fn allows_threads(&self) -> bool {
        self.alone.is_some() && (self.pause <= 0.0 || self.is_disabled)
    }

    /// Records work that was done with or without threads, as [`Self::allows_threads`] said.
    pub fn record(&mut self, units: u64, time: Duration) {
        let (units, seconds) = (units as f64, time.as_secs_f64());
        match self.alone.filter(|_| self.allows_threads()) {
            Some(alone) => self.pause = (seconds - alone * units) * Self::PAUSE_PER_LOSS,
            None => (self.alone, self.pause) = (Some(seconds / units), self.pause - seconds),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_lose_time_are_paused_and_then_tried_again() {
        let mut backoff = Backoff::default();
        let allowed_after = [100, 60, 130, 100, 100, 60].map(|milliseconds| {
            backoff.record(10, Duration::from_millis(milliseconds));
            backoff.allows_threads()
        });
        assert_eq!(allowed_after, [true, true, false, false, true, true]);
    }
}
