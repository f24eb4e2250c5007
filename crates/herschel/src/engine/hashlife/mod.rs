//! Gosper's HashLife: each distinct square is stored once, and its result is cached.
//!
//! ```text
//! ┌───┬───┬───┬───┐     The *result* of a square of level L is its middle half, up to 2^(L−2) generations
//! │   │   │   │   │     on. It is made from the results of nine overlapping squares of the level below,
//! ├───╔═══╪═══╗───┤     which gives half of the time, and then of four made from those nine. A square of
//! │   ║   │   ║   │     64×64 cells is stepped directly by the kernel.
//! ├───╫───┼───╫───┤
//! │   ║   │   ║   │     A run is a series of steps, each a power of two. They start short and double, so
//! ├───╚═══╪═══╝───┤     that there is always a recent whole generation to stop at.
//! │   │   │   │   │
//! └───┴───┴───┴───┘
//! ```
//!
//! Most of the time goes on cache misses, and plain recursion waits for one at a time. So the recursion is a graph of
//! [tasks](task). A square without a result is claimed once, and its task waits for the results of its parts. A worker
//! takes many squares that are ready, of any level, through one stage together in a [`round`], so that their misses
//! overlap.
//!
//! A busy worker gives an idle one some of its highest squares, and with them all the work below. No worker waits for a
//! result: whoever delivers a task's last part goes on with that task. Between rounds the whole [`Step`] is a value, so
//! the engine can stop for a deadline, or let the store grow or collect its garbage, and then resume.
//!
//! Opposite [`streams`] of ships are stepped apart.
//!
//! A branch takes 24 bytes and a leaf 128 for each plane, and each has 8 more in an index.

mod agenda;
mod context;
mod exchange;
mod leaves;
mod queue;
mod root;
mod round;
mod step;
mod store;
mod streams;
mod task;
#[cfg(test)]
mod tests;
mod worker;

use super::pool::Backoff;
use super::{Engine, EngineError, Resources, near_origin};
use crate::geometry::Point;
use crate::kernel::Kernel;
use crate::os::Instant;
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, MAX_LEVEL, Pattern};
use leaves::Leaves;
use num_bigint::BigUint;
use std::time::Duration;
use step::{Pause, Step};
use store::{SquareCounts, Store};
use task::Square;

/// The lowest level of a root. The kernel steps these squares, unless the rule has small [`leaves`].
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// A step that takes less than this is not worth threads, and may be followed by one four times as long.
const QUICK_STEP: Duration = Duration::from_micros(500);

/// Results of steps shorter than the kernel's are seldom used again. While it takes such steps, as for a viewer, a store
/// of this size is collected before it grows.
const ENOUGH_FOR_SHORT_STEPS: usize = 256 << 20;

pub(super) struct HashLife {
    leaves: Leaves,
    store: Store,
    root: Square,
    /// Where the root's cell (0, 0) is. A small pattern far away would otherwise need a deep tree.
    origin: Point,
    odd: bool,
    step: Step,
    longest_step_log2: u32,
    /// The time spent on the step that is under way, or else on the last.
    step_time: Duration,
    /// The time of the step before that.
    last_step_time: Duration,
    backoff: Backoff,
}

impl HashLife {
    pub fn new(kernel: Kernel) -> Self {
        let leaves = Leaves::new(kernel);
        Self {
            store: Store::new(leaves.planes()),
            leaves,
            root: Square { id: EMPTY, level: BASE_LEVEL },
            origin: Point::default(),
            odd: false,
            step: Step::new(),
            longest_step_log2: BASE_LEVEL - 2,
            step_time: Duration::ZERO,
            last_step_time: Duration::ZERO,
            backoff: Backoff::default(),
        }
    }

    /// Grows the store or collects it, if the `wanted` squares do not fit.
    fn make_room(&mut self, wanted: SquareCounts, resources: &Resources) -> Result<(), EngineError> {
        if self.store.has_room_for(wanted) {
            return Ok(());
        }
        let memory = self.store.table_memory(
            resources.memory.saturating_sub(self.step.bytes()),
            self.root.id,
            resources.pool,
        );
        let enough = if resources.pool.is_eager() { 0 } else { ENOUGH_FOR_SHORT_STEPS };
        let is_collected = self.step.log2() < self.leaves.base_level() - 2
            && (enough..memory / 2).contains(&self.store.bytes())
            && self.collect(wanted, self.store.bytes(), resources).is_ok();
        // A store that stays over half full would soon be collected again.
        let room = if is_collected { wanted.plus(self.store.len()) } else { wanted };
        if self.store.grow(room, memory, resources.pool) || is_collected {
            return Ok(());
        }
        self.collect(wanted, memory, resources)
    }

    fn collect(
        &mut self,
        wanted: SquareCounts,
        memory: usize,
        resources: &Resources,
    ) -> Result<(), EngineError> {
        let mut held: Vec<&mut Id> = self.step.prepare_to_collect().chain([&mut self.root.id]).collect();
        self.store.collect(&mut held, wanted, memory, resources.pool)
    }

    /// Works on a step, and returns whether it is done.
    fn work_on(&mut self, log2: u32, resources: &Resources) -> Result<bool, EngineError> {
        // In a root this large, no cell can reach the edge of the result.
        let level = (self.root.level + 2).max(log2 + 3);
        let room_for_roots = SquareCounts { leaves: 0, branches: 5 * (level - self.root.level) as usize };
        if !self.step.is_under_way(log2) {
            self.step.abandon(&self.store);
            self.make_room(room_for_roots.for_threads(1), resources)?;
            let grown = self.root.grown(level, &self.store, self.step.allocator());
            self.step.start(grown, log2, self.odd && self.leaves.kernel.alternates(), &self.store);
            self.last_step_time = std::mem::take(&mut self.step_time);
        }
        loop {
            let start = Instant::now();
            let expected = QUICK_STEP + self.step_time.max(self.last_step_time);
            let wanted =
                resources.pool.workers_for(expected.as_micros() as usize, QUICK_STEP.as_micros() as usize);
            let threads = if self.backoff.allows_threads(resources.pool) { wanted } else { 1 };
            let pause = self.step.run(&self.store, &self.leaves, threads, resources);
            let (cost, time) = (self.step.take_cost(), start.elapsed());
            self.step_time += time;
            if wanted > 1 && cost > 0 {
                self.backoff.record(cost, time);
            }
            match pause {
                Pause::Deadline => return Ok(false),
                Pause::Room(wanted) => self.make_room(wanted, resources)?,
                Pause::Done => break,
            }
        }
        self.make_room(root::room_to_trim(level).for_threads(1), resources)?;
        self.root = self.step.finish(&self.store).trimmed(&self.store, self.step.allocator());
        self.odd ^= log2 == 0;
        Ok(true)
    }
}

impl Engine for HashLife {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        self.step.abandon(&self.store);
        let (origin, pattern) = near_origin(pattern).unwrap_or_else(|_| (Point::default(), pattern.clone()));
        let import = self.leaves.import(&pattern);
        let levels = (BASE_LEVEL..=pattern.level()).map(|level| pattern.branches(level));
        let mut wanted = import.counts();
        wanted.branches += levels.clone().map(<[_]>::len).sum::<usize>();
        self.make_room(wanted.for_threads(1), resources)?;

        let (store, allocator) = (&self.store, self.step.allocator());
        let ids = store.levels(import.store(store, allocator), levels, allocator);
        self.root = Square { id: ids[pattern.root() as usize], level: pattern.level() };
        (self.origin, self.odd) = (origin, odd);
        // Even the shortest step visits every level, so a vast pattern does not start with short ones.
        self.longest_step_log2 = self.longest_step_log2.max(pattern.level().saturating_sub(u64::BITS));
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        // The lowest bit is done first, so that a run ends with its longest steps.
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        let reach = self.origin.x.0.bits().max(self.origin.y.0.bits()) as u32;
        loop {
            let log2 = lowest_bit.min(self.longest_step_log2.into()) as u32;
            if self.root.level.max(log2).max(reach) + 4 > MAX_LEVEL {
                return Err(EngineError::TooWide);
            }
            match self.work_on(log2, resources) {
                Ok(false) => return Ok(BigUint::ZERO),
                Ok(true) => {
                    let doublings = if self.step_time < QUICK_STEP { 2 } else { 1 };
                    self.longest_step_log2 = self.longest_step_log2.max(log2 + doublings);
                    return Ok(BigUint::from(1u32) << log2);
                }
                // A shorter step needs less memory.
                Err(_) if log2 > 0 => self.longest_step_log2 = log2 / 2,
                Err(error) => return Err(error),
            }
        }
    }

    fn pattern(&self) -> Pattern {
        let (store, leaf) = (&self.store, |id| self.leaves.bitmaps(&self.store, id));
        let pattern = if self.step.has_overlays() {
            streams::overlay::flattened(store, &self.leaves, self.root)
        } else {
            Pattern::from_squares(self.root.level, store.quad(self.root.id), |_, id| store.quad(id), leaf)
        };
        pattern.shifted(&self.origin.x, &self.origin.y)
    }

    fn bytes(&self) -> usize {
        self.store.bytes() + self.step.bytes()
    }
}
