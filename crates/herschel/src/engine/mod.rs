//! The ways to compute generations, and the choice among them.

mod auto;
mod crew;
mod dense;
mod edges;
mod hashlife;
mod repeats;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;

pub(crate) use auto::{Auto, Kind};
pub(crate) use crew::Crew;

use crate::num::Population;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::time::Instant;

trait Engine: Send {
    /// Replaces the cells with those of an even or `odd` generation. What it has learnt about the rule stays.
    fn load(&mut self, pattern: &Pattern, odd: bool, budget: &Budget) -> Result<(), Shortage>;

    /// Advances by at most `generations`, and returns how many that was. It returns soon after the deadline,
    /// perhaps with none, but calls for the same distance add up to progress. On an error it has not moved.
    fn advance(&mut self, generations: &BigUint, budget: &Budget) -> Result<BigUint, Shortage>;

    fn pattern(&self) -> Pattern;

    fn population(&self) -> Population {
        self.pattern().population()
    }

    /// The memory that it holds, and that taking its pattern would need.
    fn bytes(&self) -> usize;
}

/// What an engine may use.
#[derive(Clone, Copy)]
struct Budget<'a> {
    deadline: Instant,
    memory: usize,
    crew: &'a Crew,
}

impl Budget<'_> {
    fn is_spent(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn afford(&self, bytes: usize) -> Result<(), Shortage> {
        if bytes <= self.memory { Ok(()) } else { Err(Shortage::Memory) }
    }
}

/// Why an engine cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortage {
    Memory,
    /// The cells are too far apart for its coordinates.
    Space,
}

/// A distance for an engine that counts in machine integers, and could never finish a longer one.
fn at_most(limit: u64, generations: &BigUint) -> u64 {
    u64::try_from(generations).map_or(limit, |generations| generations.min(limit))
}
