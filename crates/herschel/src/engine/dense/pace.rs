//! What a board learns from each run: how far the next may go, and whether its cells still change.

use crate::engine::at_most;
use num_bigint::BigUint;
use std::ops::Range;
use std::time::Instant;

/// A board is idle if it has this many live cells for each that changes.
const IDLE: u64 = 32;

#[derive(Default)]
pub(super) struct Pace {
    /// A run has two to this power of generations, so that checkpoints are a whole number of the commonest periods
    /// apart.
    doublings: u32,
    pub is_idling: bool,
}

impl Pace {
    /// How many of these generations to run before a look at the clock: a wave of this depth at least.
    pub fn batch(&self, depth: u64, generations: &BigUint) -> u64 {
        at_most(depth.max(1 << self.doublings), generations)
    }

    /// Takes note of a run that has just ended, the time that it was `allowed`, and some cells before and after it.
    pub fn record(&mut self, generations: u64, allowed: Range<Instant>, [before, after]: [&[u32]; 2]) {
        let (live, changed) = before.iter().zip(after).fold((0, 0), |(live, changed), (old, new)| {
            (live + u64::from(new.count_ones()), changed + u64::from((old ^ new).count_ones()))
        });
        self.is_idling = changed * IDLE < live;
        let Range { start, end } = allowed;
        let fits =
            end.saturating_duration_since(start).div_duration_f64(start.elapsed()) * generations as f64;
        self.doublings = (fits as u64).max(1).ilog2().min(self.doublings + 4).min(24);
    }
}
