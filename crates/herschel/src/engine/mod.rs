//! The ways to compute generations, and the choice among them.

mod auto;
mod dense;
mod edges;
mod hashlife;
mod long_range;
mod pool;
mod repeats;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;

pub(crate) use auto::{Auto, EngineKind};
pub(crate) use edges::with_ghosts;
pub(crate) use long_range::Patches;
pub(crate) use pool::Pool;

use crate::geometry::{Point, Rect};
use crate::num::{Coord, Population};
use crate::os::Instant;
use crate::pattern::Pattern;
use num_bigint::BigUint;

pub(crate) trait Engine: Send {
    /// Replaces the cells with those of an even or `odd` generation. Cached results are kept.
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError>;

    /// Advances by at most `generations`, and returns how many it did. It returns soon after the deadline, perhaps with
    /// 0, but repeated calls with the same argument make progress. After an error the cells are unchanged.
    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError>;

    fn pattern(&self) -> Pattern;

    // An engine that holds no tree answers these three without building one.

    fn pattern_in(&self, window: &Rect) -> Pattern {
        self.pattern().cropped(window)
    }

    fn population(&self) -> Population {
        self.pattern().population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.pattern().bounds()
    }

    /// Whether cells that are moved this far on a uniform grid have the same future.
    fn ignores_shift(&self, _shift: &Point) -> bool {
        true
    }

    /// Whether nearly all of its work goes on cells that no longer change.
    fn is_idling(&self) -> bool {
        false
    }

    /// The memory that it holds, plus what extracting its pattern would need.
    fn bytes(&self) -> usize;
}

/// What an engine may use.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    deadline: Instant,
    memory: usize,
    pool: &'a Pool,
}

impl Resources<'_> {
    fn is_past_deadline(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn check_memory(&self, bytes: usize) -> Result<(), EngineError> {
        if bytes <= self.memory { Ok(()) } else { Err(EngineError::OutOfMemory) }
    }
}

/// Why an engine cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineError {
    OutOfMemory,
    /// The cells are too far apart for its coordinates.
    TooWide,
}

/// Clamps a number of generations, for an engine that could never finish a longer run.
fn at_most(limit: u64, generations: &BigUint) -> u64 {
    u64::try_from(generations).map_or(limit, |generations| generations.min(limit))
}

/// Picks an origin with even coordinates near the pattern, and returns it with the pattern relative to it. All cells
/// are then within 2^60 of the origin, so no run can overflow machine integers.
fn near_origin(pattern: &Pattern) -> Result<(Point, Pattern), EngineError> {
    const NEAR_BITS: u32 = 60;
    let Some(bounds) = (pattern.level() > NEAR_BITS).then(|| pattern.bounds()).flatten() else {
        return Ok((Point::default(), pattern.clone()));
    };
    if bounds.width.0.bits().max(bounds.height.0.bits()) > NEAR_BITS.into() {
        return Err(EngineError::TooWide);
    }
    let [x, y] = [bounds.left, bounds.top].map(|at| Coord(at.0 >> 1 << 1));
    let near = pattern.shifted(-&x, -&y);
    if near.level() > NEAR_BITS { Err(EngineError::TooWide) } else { Ok((Point { x, y }, near)) }
}
