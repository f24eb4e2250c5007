//! Falling back to one thread while more lose time, as they do when other programs have the cores.

use super::Pool;
use std::time::Duration;

/// One thread is timed for this many seconds first, since its first work is slowed by cold caches.
const FIRST_PAUSE: f64 = 0.0005;
/// Threads that have gained this many seconds may lose them again, so one stall starts no pause.
const MOST_CREDIT: f64 = 0.03;
/// A pause lasts this many times as long as the loss before it. The factor doubles while threads keep losing.
const PAUSE_PER_LOSS: std::ops::RangeInclusive<f64> = 2.0..=32.0;
/// The share of the time that may go on timing one thread again.
const RETIMING: f64 = 0.01;

pub(in crate::engine) struct Backoff {
    /// The seconds that one thread takes for a unit of work.
    alone: f64,
    /// The seconds for which to go on alone.
    pause: f64,
    credit: f64,
    pause_per_loss: f64,
    runs: u64,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { alone: 0.0, pause: FIRST_PAUSE, credit: 0.0, pause_per_loss: *PAUSE_PER_LOSS.start(), runs: 0 }
    }
}

impl Backoff {
    /// Tests ignore the clock, and pause at every fourth run.
    pub fn allows_threads(&self, pool: &Pool) -> bool {
        if pool.is_eager() { self.runs % 4 != 3 } else { self.pause <= 0.0 }
    }

    /// Records a run that had work for several threads, and used them if [`Self::allows_threads`] said so.
    pub fn record(&mut self, units: u64, time: Duration) {
        let (units, seconds) = (units.max(1) as f64, time.as_secs_f64());
        self.runs += 1;
        if self.pause > 0.0 {
            (self.alone, self.pause) = (seconds / units, self.pause - seconds);
            return;
        }
        self.credit = MOST_CREDIT.min(self.credit + self.alone * units - seconds);
        // The estimate drifts down until it starts a pause, which corrects it.
        self.alone -= RETIMING * seconds / units;
        if self.credit < 0.0 {
            self.pause = -std::mem::take(&mut self.credit) * self.pause_per_loss;
            self.pause_per_loss = PAUSE_PER_LOSS.end().min(2.0 * self.pause_per_loss);
        } else if self.credit == MOST_CREDIT {
            self.pause_per_loss = *PAUSE_PER_LOSS.start();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The speed of 2,000 runs against one thread's, if in each run threads have some gain.
    fn speed(gain: impl Fn(u32) -> f64) -> f64 {
        let (mut backoff, pool) = (Backoff::default(), Pool::new(2));
        let times = (0..2000).map(|run| {
            let seconds = if backoff.allows_threads(&pool) { 0.02 / gain(run) } else { 0.02 };
            backoff.record(100, Duration::from_secs_f64(seconds));
            seconds
        });
        2000.0 * 0.02 / times.sum::<f64>()
    }

    #[test]
    fn threads_keep_nearly_all_of_a_gain_and_cost_little_of_a_loss() {
        for gain in [0.1, 0.7, 1.0, 1.3, 2.0, 16.0] {
            assert!(speed(|_| gain) > 0.9 * gain.max(1.05), "{gain}");
        }
    }

    #[test]
    fn threads_come_back_when_they_gain_again() {
        assert!(speed(|run| if run < 1000 { 0.5 } else { 4.0 }) > 1.5);
    }
}
