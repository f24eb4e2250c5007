//! Runs an engine in slices of time, and keeps track of its pace.

use super::Kind;
use crate::engine::{Budget, Crew, Engine, Shortage};
use num_bigint::BigUint;
use std::time::{Duration, Instant};

const SHORTEST_SLICE: Duration = Duration::from_micros(200);
const LONGEST_SLICE: Duration = Duration::from_millis(20);

/// An engine and its recent pace.
pub(super) struct Runner {
    pub kind: Kind,
    pub engine: Box<dyn Engine>,
    /// In seconds.
    pub time_run: f64,
    time_since_progress: f64,
    /// Sums in which older runs count for less.
    recent_generations: f64,
    recent_time: f64,
}

impl Runner {
    pub fn new(kind: Kind, engine: Box<dyn Engine>) -> Self {
        Self {
            kind,
            engine,
            time_run: 0.0,
            time_since_progress: 0.0,
            recent_generations: 0.0,
            recent_time: 0.0,
        }
    }

    /// The slice is in proportion to the seconds that the caller has `waited`.
    pub fn run(
        &mut self,
        generations: &BigUint,
        memory: usize,
        crew: &Crew,
        waited: f64,
    ) -> Result<BigUint, Shortage> {
        let start = Instant::now();
        let slice =
            Duration::from_secs_f64(self.time_run.min(waited) / 4.0).clamp(SHORTEST_SLICE, LONGEST_SLICE);
        let done = self.engine.advance(generations, &Budget { deadline: start + slice, memory, crew })?;
        let time = start.elapsed().as_secs_f64();
        self.time_run += time;
        self.time_since_progress += time;
        if done != BigUint::ZERO {
            // The pace covers about the last quarter of the run, since HashLife's grows as it learns.
            let time = std::mem::take(&mut self.time_since_progress);
            let weight = (1.0 - 4.0 * time / self.time_run).max(0.0);
            self.recent_generations = self.recent_generations * weight + approximately(&done);
            self.recent_time = self.recent_time * weight + time;
        }
        Ok(done)
    }

    #[cfg(test)]
    pub fn stall(&mut self) {
        self.recent_generations = 0.0;
    }

    pub fn pace(&self) -> f64 {
        self.recent_generations / self.recent_time.max(1e-9)
    }
}

pub(super) fn approximately(number: &BigUint) -> f64 {
    u64::try_from(number).map_or_else(|_| (number.bits().min(900) as f64).exp2(), |number| number as f64)
}
