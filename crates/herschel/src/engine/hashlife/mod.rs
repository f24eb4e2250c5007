//! Gosper's HashLife: each distinct square is stored once, and remembers its future.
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
//! The time goes in waiting for memory, and plain recursion waits for one square at a time. So the recursion
//! here is over *batches*: all the squares of a level whose results are missing go through each stage together.
//! Their trips to memory overlap, and threads share a stage with no work done twice.
//!
//! The stack of batches is a value, [`Step`]. Between stages the engine can stop for a deadline, or let the store
//! grow or collect its garbage, and then go on where it was.
//!
//! A branch takes 24 bytes and a leaf 128 for each plane, and each has 8 more in an index.

mod leaves;
mod root;
mod stage;
mod step;
mod store;

use super::{Budget, Engine, Shortage, near_origin};
use crate::geometry::Point;
use crate::kernel::Kernel;
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, MAX_LEVEL, Pattern};
use leaves::Leaves;
use num_bigint::BigUint;
use root::Root;
use stage::Hand;
use std::time::{Duration, Instant};
use step::{Pause, Step};
use store::{Counts, Store};

/// The lowest level of a root. The kernel steps these squares, unless the rule has small [`leaves`].
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// A step that takes less than this is not worth threads, and may be followed by one four times as long.
const QUICK: Duration = Duration::from_micros(500);

pub(super) struct HashLife {
    leaves: Leaves,
    store: Store,
    root: Root,
    /// Where the root's cell (0, 0) is. A small pattern far away would otherwise need a deep tree.
    origin: Point,
    odd: bool,
    hands: Vec<Hand>,
    step: Step,
    longest_step_log2: u32,
    /// The time spent on the step that is under way, or else on the last.
    step_time: Duration,
}

impl HashLife {
    pub fn new(kernel: Kernel) -> Self {
        let leaves = Leaves::new(kernel);
        Self {
            store: Store::new(leaves.planes()),
            leaves,
            root: Root { id: EMPTY, level: BASE_LEVEL },
            origin: Point::default(),
            odd: false,
            hands: vec![Hand::default()],
            step: Step::default(),
            longest_step_log2: BASE_LEVEL - 2,
            step_time: Duration::ZERO,
        }
    }

    /// Grows the store or collects it, if it has no room for so many more squares.
    fn make_room(&mut self, wanted: Counts, budget: &Budget) -> Result<(), Shortage> {
        let wanted = wanted.for_hands(self.hands.len());
        if self.store.has_room_for(wanted) {
            return Ok(());
        }
        let memory = self.store.share_of(budget.memory, self.root.id, budget.crew);
        if self.store.grow(wanted, memory, budget.crew) {
            return Ok(());
        }
        self.hands.iter_mut().for_each(|hand| hand.spare = store::Spare::default());
        let mut held: Vec<&mut Id> = self.step.held().chain([&mut self.root.id]).collect();
        self.store.collect(&mut held, wanted, memory, budget.crew)
    }

    /// Works on a step, and returns whether it is done.
    fn work_on(&mut self, log2: u32, budget: &Budget) -> Result<bool, Shortage> {
        // In a root this large, no cell can reach the edge of the result.
        let level = (self.root.level + 2).max(log2 + 3);
        let room_for_roots = Counts { leaves: 0, branches: 5 * (level - self.root.level) as usize };
        if !self.step.is_under_way(log2) {
            self.step.abandon(&self.store);
            self.make_room(room_for_roots, budget)?;
            let grown = self.root.grown(level, &self.store, &mut self.hands[0].spare);
            self.step.start(grown, log2, self.odd && self.leaves.kernel.alternates(), &self.store);
            self.step_time = Duration::ZERO;
        }
        loop {
            let start = Instant::now();
            let hands =
                budget.crew.hands_for(1 + (self.step_time.as_micros() / QUICK.as_micros()) as usize, 1);
            self.hands.resize_with(hands.max(self.hands.len()), Hand::default);
            let mut run = || self.step.run(&self.store, &self.leaves, &mut self.hands[..hands], budget);
            let pause = if hands > 1 {
                budget.crew.briskly(hands, || rayon::join(run, || self.store.prepare()).0)
            } else {
                run()
            };
            self.step_time += start.elapsed();
            match pause {
                Pause::Deadline => return Ok(false),
                Pause::Room(wanted) => self.make_room(wanted, budget)?,
                Pause::Done => break,
            }
        }
        self.make_room(Counts { leaves: 0, branches: 1 }, budget)?;
        self.root = self.step.finish(&self.store).trimmed(&self.store, &mut self.hands[0].spare);
        self.odd ^= log2 == 0;
        Ok(true)
    }
}

impl Engine for HashLife {
    fn load(&mut self, pattern: &Pattern, odd: bool, budget: &Budget) -> Result<(), Shortage> {
        self.step.abandon(&self.store);
        let (origin, pattern) = near_origin(pattern).unwrap_or_else(|_| (Point::default(), pattern.clone()));
        let cut = self.leaves.cut(&pattern);
        let levels = (BASE_LEVEL..=pattern.level()).map(|level| pattern.branches(level));
        let mut wanted = cut.counts();
        wanted.branches += levels.clone().map(<[_]>::len).sum::<usize>();
        self.make_room(wanted, budget)?;

        let (store, spare) = (&self.store, &mut self.hands[0].spare);
        let ids = store.levels(cut.store(store, spare), levels, spare);
        self.root = Root { id: ids[pattern.root() as usize], level: pattern.level() };
        (self.origin, self.odd) = (origin, odd);
        // Even the shortest step visits every level, so a vast pattern does not start with short ones.
        self.longest_step_log2 = self.longest_step_log2.max(pattern.level().saturating_sub(u64::BITS));
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, budget: &Budget) -> Result<BigUint, Shortage> {
        // The lowest bit goes first, so that a run ends with its longest steps.
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        let reach = self.origin.x.0.bits().max(self.origin.y.0.bits()) as u32;
        loop {
            let log2 = lowest_bit.min(self.longest_step_log2.into()) as u32;
            if self.root.level.max(log2).max(reach) + 4 > MAX_LEVEL {
                return Err(Shortage::Space);
            }
            match self.work_on(log2, budget) {
                Ok(false) => return Ok(BigUint::ZERO),
                Ok(true) => {
                    let doublings = if self.step_time < QUICK { 2 } else { 1 };
                    self.longest_step_log2 = self.longest_step_log2.max(log2 + doublings);
                    return Ok(BigUint::from(1u32) << log2);
                }
                // A shorter step holds less at once.
                Err(_) if log2 > 0 => self.longest_step_log2 = log2 / 2,
                Err(shortage) => return Err(shortage),
            }
        }
    }

    fn pattern(&self) -> Pattern {
        let (store, leaf) = (&self.store, |id| self.leaves.bitmaps(&self.store, id));
        Pattern::from_squares(self.root.level, store.quad(self.root.id), |_, id| store.quad(id), leaf)
            .shifted(&self.origin.x, &self.origin.y)
    }

    fn bytes(&self) -> usize {
        self.store.bytes()
    }
}
