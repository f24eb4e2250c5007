//! How fast to run: first more steps a second, then longer steps.

use std::fmt;
use std::time::Duration;

/// The steps a second that Faster and Slower pass through. Beyond the last they double the step.
const RATES: [f64; 7] = [1.0, 2.0, 4.0, 8.0, 15.0, 30.0, MOST_STEPS];
const MOST_STEPS: f64 = 60.0;
const LONGEST_STEP_LOG2: u32 = 120;
/// A longer wait would overflow a browser's timer.
const LOWEST_RATE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct PlaybackSpeed {
    /// Generations a second.
    rate: f64,
    /// Reduced flicker: at most two pictures a second, an even number of generations apart, so that blinkers and
    /// flashing backgrounds hold still.
    pub calm: bool,
}

impl Default for PlaybackSpeed {
    fn default() -> PlaybackSpeed {
        PlaybackSpeed { rate: 15.0, calm: false }
    }
}

fn usual_rates() -> impl DoubleEndedIterator<Item = f64> {
    RATES.into_iter().chain((1..=LONGEST_STEP_LOG2).map(|log| MOST_STEPS * (1u128 << log) as f64))
}

impl PlaybackSpeed {
    pub fn reset(&mut self) {
        *self = PlaybackSpeed { calm: self.calm, ..Default::default() };
    }

    pub fn set_rate(&mut self, rate: f64) {
        self.rate = rate.clamp(LOWEST_RATE, MOST_STEPS * (1u128 << LONGEST_STEP_LOG2) as f64);
    }

    pub fn faster(&mut self) {
        self.rate = usual_rates().find(|&rate| rate > self.rate).unwrap_or(self.rate);
    }

    pub fn slower(&mut self) {
        self.rate = usual_rates().rfind(|&rate| rate < self.rate).unwrap_or(self.rate);
    }

    pub fn step(self) -> u128 {
        (self.rate / MOST_STEPS).ceil() as u128
    }

    /// The generations from one picture to the next, and the time.
    pub fn stride(self) -> (u128, Duration) {
        let steps_a_second = self.rate / self.step() as f64;
        let steps = if self.calm { (steps_a_second / 4.0).ceil() * 2.0 } else { 1.0 };
        (self.step() * steps as u128, Duration::from_secs_f64(steps / steps_a_second))
    }
}

impl fmt::Display for PlaybackSpeed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let step = self.step();
        match self.rate {
            ..0.01 => f.write_str("<0.01/s"),
            rate if step == 1 || step < 100 && rate != MOST_STEPS * step as f64 => {
                write!(f, "{}/s", (rate * 100.0).round() / 100.0)
            }
            _ if step.is_power_of_two() && step > 1024 => write!(f, "step 2^{}", step.ilog2()),
            _ => write!(f, "step {}", crate::captions::count(step)),
        }
    }
}
