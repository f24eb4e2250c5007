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
//! Nothing grows, moves or is freed during a step. When a table fills or time is up, the recursion unwinds and
//! notes the squares that it was holding. The store then grows or collects, and the step starts again from the
//! root; all that was finished is found in the cache, so it is soon back where it was.
//!
//! Threads all start from the root. Each marks the square that it is working on; another that needs the same
//! square does its other work first, and then joins in further down. Nobody waits, and there is no queue.
//!
//! A branch takes 24 bytes and a leaf 128 for each plane, and each has 8 more in an index.

mod base;
mod store;
mod walker;

use super::{Budget, Engine, Shortage};
use crate::kernel::Kernel;
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, MAX_LEVEL, Pattern};
use num_bigint::BigUint;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use store::Store;
use walker::{Hand, Square, Step, Walker};

/// The first step is as long as that of the kernel.
const FIRST_STEP_LOG2: u32 = LEAF_LEVEL - 1;

/// A step that takes less than this is not worth threads, and may be followed by one four times as long.
const QUICK: Duration = Duration::from_micros(500);

/// Deeper recursion than this may not fit the caller's stack.
const SHALLOW: u32 = 200;

pub(super) struct HashLife {
    kernel: Kernel,
    store: Store,
    root: Square,
    odd: bool,
    hands: Vec<Hand>,
    longest_step_log2: u32,
    /// The time so far spent on the step that is under way.
    step_time: Duration,
    /// The same for the last one that was finished.
    last_step_time: Duration,
}

impl HashLife {
    pub fn new(kernel: Kernel) -> Self {
        Self {
            store: Store::new(kernel.planes()),
            kernel,
            root: Square { id: EMPTY, level: LEAF_LEVEL + 1 },
            odd: false,
            hands: vec![Hand::default()],
            longest_step_log2: FIRST_STEP_LOG2,
            step_time: Duration::ZERO,
            last_step_time: Duration::ZERO,
        }
    }

    /// Works on a step until it is done, a table is full, or the deadline has passed.
    fn attempt(&mut self, step_log2: u32, budget: &Budget) -> Option<Square> {
        let start = Instant::now();
        let work = (self.step_time.max(self.last_step_time).as_micros() / QUICK.as_micros()) as usize;
        let hands = budget.crew.hands_for(work + 1, 1);
        self.hands.iter_mut().for_each(|hand| hand.held.clear());
        self.hands.resize_with(hands.max(self.hands.len()), Hand::default);

        let step = Step {
            store: &self.store,
            kernel: &self.kernel,
            log2: step_log2,
            odd: self.odd && self.kernel.alternates(),
            shared: hands > 1,
            deadline: budget.deadline,
            halted: AtomicBool::new(false),
        };
        let walk = |hand: &mut Hand| hand.outcome = Walker::new(&step, hand).advance(self.root);
        if self.root.level.max(step_log2) > SHALLOW {
            budget.crew.each_in_pool(&mut self.hands[..hands], walk);
        } else {
            budget.crew.each(&mut self.hands[..hands], walk);
        }
        self.step_time += start.elapsed();
        self.hands[..hands].iter().find_map(|hand| hand.outcome)
    }

    /// Grows the store or collects it, keeping the root and what an unfinished step holds.
    fn make_room(&mut self, wanted: store::Counts, budget: &Budget) -> Result<(), Shortage> {
        if self.store.grow(wanted, budget.memory) {
            return Ok(());
        }
        let held: Vec<Id> = self.hands.iter_mut().flat_map(|hand| std::mem::take(hand).held).collect();
        self.store.collect(&mut self.root.id, &held, wanted, budget.memory)
    }

    fn step(&mut self, step_log2: u32, budget: &Budget) -> Result<bool, Shortage> {
        loop {
            if let Some(root) = self.attempt(step_log2, budget) {
                self.root = root;
                self.odd ^= step_log2 == 0;
                self.last_step_time = std::mem::take(&mut self.step_time);
                return Ok(true);
            }
            if self.store.is_full() {
                self.make_room(store::Counts::default(), budget)?;
            }
            if budget.is_spent() {
                return Ok(false);
            }
        }
    }
}

impl Engine for HashLife {
    fn load(&mut self, pattern: &Pattern, odd: bool, budget: &Budget) -> Result<(), Shortage> {
        let levels = LEAF_LEVEL + 1..=pattern.level();
        let branches = levels.clone().map(|level| pattern.branches(level).len()).sum();
        self.make_room(store::Counts { leaves: pattern.distinct_leaves().len(), branches }, budget)?;

        let (store, spare) = (&self.store, &mut self.hands[0].spare);
        let leaves = pattern
            .distinct_leaves()
            .map(|planes| store.leaf(&base::pack(planes)[..store.planes()], spare, false));
        let mut ids: Vec<Id> = leaves.collect::<Result<_, _>>().map_err(|_| Shortage::Memory)?;
        for level in levels {
            let quads = pattern.branches(level).iter().map(|quad| quad.map(|id| ids[id as usize]));
            let branches = quads.map(|quad| store.branches([quad], spare, false).map(|[id]| id));
            ids = branches.collect::<Result<_, _>>().map_err(|_| Shortage::Memory)?;
        }
        self.root = Square { id: ids[pattern.root() as usize], level: pattern.level() };
        self.odd = odd;
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, budget: &Budget) -> Result<BigUint, Shortage> {
        // The lowest bit goes first, so that a run ends with its longest steps.
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        loop {
            let step_log2 = lowest_bit.min(self.longest_step_log2.into()) as u32;
            if self.root.level.max(step_log2) + 3 > MAX_LEVEL {
                return Err(Shortage::Space);
            }
            match self.step(step_log2, budget) {
                Ok(false) => return Ok(BigUint::ZERO),
                Ok(true) => {
                    let faster = if self.last_step_time < QUICK { 2 } else { 1 };
                    self.longest_step_log2 = self.longest_step_log2.max(step_log2 + faster);
                    return Ok(BigUint::from(1u32) << step_log2);
                }
                // A shorter step holds less at once.
                Err(_) if step_log2 > 0 => self.longest_step_log2 = step_log2 / 2,
                Err(shortage) => return Err(shortage),
            }
        }
    }

    fn pattern(&self) -> Pattern {
        let store = &self.store;
        let leaf = |id| base::unpack(store.bitmaps(id));
        Pattern::from_squares(self.root.level, store.quad(self.root.id), |_, id| store.quad(id), leaf)
    }

    fn bytes(&self) -> usize {
        self.store.bytes()
    }
}
