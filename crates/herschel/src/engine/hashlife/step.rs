//! One step of a power of two generations: a recursion over batches, whose stack can be put down and picked up.

use super::leaves::Leaves;
use super::root::Root;
use super::stage::{Hand, Parts, Stage, Work};
use super::store::{Counts, Future, Store};
use crate::engine::Budget;
use crate::pattern::{EMPTY, Id};
use rayon::prelude::*;

/// Larger batches gain nothing, and their squares fall out of the cache between stages.
const LARGEST_BATCH: usize = 4096;
/// A square in a batch keeps a dozen others from being collected, so a small memory gets small batches.
const BYTES_PER_SQUARE_IN_BATCH: usize = 32 << 10;
/// Fewer squares than this for each thread take less time than handing them out.
const SQUARES_PER_THREAD: usize = 32;
/// The clock is read after about this many squares.
const SQUARES_PER_LOOK: usize = 1000;

/// Why a step is not running.
pub(super) enum Pause {
    Done,
    Deadline,
    /// The next stage may make this many squares, and the store has no room for them.
    Room(Counts),
}

#[derive(Default)]
pub(super) struct Step {
    /// The square whose result is wanted, while the step is under way.
    target: Option<Root>,
    log2: u32,
    odd: bool,
    /// One for each level from the target's down. Those past `depth` only keep their memory.
    batches: Vec<Batch>,
    depth: usize,
}

/// Distinct squares of one level whose results are being made. Each is marked as claimed in the store.
#[derive(Default)]
struct Batch {
    squares: Vec<Id>,
    /// For each square, those of the level below whose results its next stage needs.
    parts: Vec<Parts>,
    /// The parts that have no result yet and are in no batch. They are claimed too.
    missing: Vec<Id>,
    stage: Stage,
}

impl Step {
    pub fn is_under_way(&self, log2: u32) -> bool {
        self.target.is_some() && self.log2 == log2
    }

    pub fn start(&mut self, target: Root, log2: u32, odd: bool, store: &Store) {
        (self.target, self.log2, self.odd) = (Some(target), log2, odd);
        if target.id != EMPTY && store.future(target.id).span != Future::span(log2, odd, target.level) {
            self.push().squares.push(target.id);
        }
    }

    /// Drops the step that is under way, if any. The results that it has finished stay in the store.
    pub fn abandon(&mut self, store: &Store) {
        for batch in &self.batches[..self.depth] {
            batch.squares.iter().chain(&batch.missing).for_each(|&id| store.set_future(id, Future::UNKNOWN));
        }
        (self.target, self.depth) = (None, 0);
    }

    /// The result of a step that is done.
    pub fn finish(&mut self, store: &Store) -> Root {
        let target = self.target.take().expect("a step is under way");
        Root { id: store.future(target.id).result, level: target.level - 1 }
    }

    /// Every square that a collection must keep with its result, and renumber.
    pub fn held(&mut self) -> impl Iterator<Item = &mut Id> {
        let batches = self.batches[..self.depth].iter_mut();
        let ids = batches.flat_map(|batch| {
            batch.squares.iter_mut().chain(batch.parts.as_flattened_mut()).chain(&mut batch.missing)
        });
        ids.chain(self.target.as_mut().map(|target| &mut target.id))
    }

    fn push(&mut self) -> &mut Batch {
        if self.depth == self.batches.len() {
            self.batches.push(Batch::default());
        }
        self.depth += 1;
        let batch = &mut self.batches[self.depth - 1];
        batch.squares.clear();
        batch.parts.clear();
        batch.missing.clear();
        batch.stage = Stage::FirstHalf;
        batch
    }

    /// Runs stages until there is a reason to pause. With several hands it must be called in their pool.
    pub fn run(&mut self, store: &Store, leaves: &Leaves, hands: &mut [Hand], budget: &Budget) -> Pause {
        let top_level = self.target.map_or(0, |target| target.level);
        let largest = (budget.memory / BYTES_PER_SQUARE_IN_BATCH).clamp(1, LARGEST_BATCH);
        let mut unclocked = 0;
        while let Some(top) = self.depth.checked_sub(1) {
            if !self.batches[top].missing.is_empty() {
                self.push();
                let [parent, child] = self.batches.get_disjoint_mut([top, top + 1]).expect("two batches");
                child.squares.extend(parent.missing.drain(parent.missing.len().saturating_sub(largest)..));
                continue;
            }
            let (batch, level) = (&mut self.batches[top], top_level - top as u32);
            let stage = if level == leaves.base_level() { Stage::Kernel } else { batch.stage };
            let work = Work { store, leaves, stage, level, log2: self.log2, odd: self.odd };
            let wanted = work.most_new_squares(batch.squares.len());
            if !store.has_room_for(wanted.for_hands(hands.len())) {
                return Pause::Room(wanted);
            }
            let cost = batch.squares.len() * if stage == Stage::Kernel { leaves.cost() } else { 1 };
            let busy = if hands.len() > 1 {
                budget.crew.hands_for(cost, SQUARES_PER_THREAD).min(hands.len())
            } else {
                1
            };
            batch.run(work, &mut hands[..busy]);
            match stage {
                Stage::FirstHalf => batch.stage = Stage::SecondHalf,
                Stage::SecondHalf => batch.stage = Stage::Join,
                Stage::Join | Stage::Kernel => self.depth -= 1,
            }
            unclocked += cost;
            if unclocked > SQUARES_PER_LOOK && self.depth > 0 {
                if budget.is_spent() {
                    return Pause::Deadline;
                }
                unclocked = 0;
            }
        }
        Pause::Done
    }
}

impl Batch {
    fn run(&mut self, work: Work, hands: &mut [Hand]) {
        self.parts.resize(self.squares.len(), Parts::default());
        if let [hand] = hands {
            work.run(&self.squares, &mut self.parts, hand, false);
        } else {
            let share = self.squares.len().div_ceil(hands.len());
            let shares =
                self.squares.par_chunks(share).zip(self.parts.par_chunks_mut(share)).zip(&mut *hands);
            shares.for_each(|((squares, parts), hand)| work.run(squares, parts, hand, true));
        }
        hands.iter_mut().for_each(|hand| self.missing.append(&mut hand.missing));
    }
}
