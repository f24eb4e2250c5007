//! Making room in the store: growing while memory allows, and then collecting garbage.

use super::marks::MarkBits;
use super::table::{Item, RESERVATION, SquareTable};
use super::{Branch, CachedResult, LEAF, SquareCounts, Store};
use crate::engine::{EngineError, Pool};
use crate::pattern::{EMPTY, Id};

const SMALLEST: usize = 4 * RESERVATION as usize;
/// Numbers have 30 bits, so that a key can hold two more beside one.
const LARGEST: usize = 1 << 30;
/// Below this many squares a table grows fourfold, since rebuilding its index costs more than the memory.
const SMALL: usize = 1 << 19;
/// The usual overhead of rounding the four arrays up to huge pages of 2 MiB.
const ROUNDING: usize = 4 << 20;

impl Store {
    fn bytes_for(&self, counts: SquareCounts) -> usize {
        // With 32-bit addresses, a doubled table can overflow this.
        let leaves = counts.leaves.saturating_mul(self.leaves.bytes_per_square());
        leaves.saturating_add(counts.branches.saturating_mul(self.branches.bytes_per_square()))
    }

    fn capacity(&self) -> SquareCounts {
        SquareCounts { leaves: self.leaves.capacity(), branches: self.branches.capacity() }
    }

    pub fn len(&self) -> SquareCounts {
        SquareCounts { leaves: self.leaves.len(), branches: self.branches.len() }
    }

    pub fn bytes(&self) -> usize {
        self.bytes_for(self.capacity())
    }

    /// How much of `memory` the tables may use. The rest is reserved for marking, for rounding to whole pages, and for
    /// extracting the pattern, which may have doubled by then.
    pub fn table_memory(&self, memory: usize, root: Id, pool: &Pool) -> usize {
        let pattern = self.bytes_for(MarkBits::new(self, &[root], false, pool).counts());
        memory.saturating_sub((memory / 8).max(2 * pattern) + (memory / 4).min(ROUNDING))
    }

    pub fn has_room_for(&self, wanted: SquareCounts) -> bool {
        self.leaves.has_room_for(wanted.leaves) && self.branches.has_room_for(wanted.branches)
    }

    /// Makes room for the `wanted` squares and some more without collecting, if memory allows.
    pub fn grow(&mut self, wanted: SquareCounts, memory: usize, pool: &Pool) -> bool {
        fn grown<T: Item>(table: &SquareTable<T>, wanted: usize) -> usize {
            let factor = if table.capacity() < SMALL { 4 } else { 2 };
            let larger = (table.capacity() * factor).max(table.len() + 2 * wanted + SMALLEST);
            if table.has_room_for(wanted) { table.capacity() } else { larger }
        }
        let mut capacity = SquareCounts {
            leaves: grown(&self.leaves, wanted.leaves),
            branches: grown(&self.branches, wanted.branches),
        };
        if self.bytes_for(capacity) > memory {
            let needed = self.len().plus(wanted);
            capacity = self.spread(needed, needed, memory);
            if self.bytes_for(needed) > self.bytes_for(capacity) / 8 * 7 {
                return false;
            }
        }
        capacity.leaves.max(capacity.branches) <= LARGEST && self.resize(capacity, false, pool)
    }

    /// Capacities that hold `needed`, and share the rest of the memory in the proportions of `demand`.
    fn spread(&self, needed: SquareCounts, demand: SquareCounts, memory: usize) -> SquareCounts {
        let least = SquareCounts { leaves: needed.leaves + SMALLEST, branches: needed.branches + SMALLEST };
        let rest = memory.saturating_sub(self.bytes_for(least)) as f64;
        let more =
            |demand_of_kind: usize| (rest * demand_of_kind as f64 / self.bytes_for(demand) as f64) as usize;
        SquareCounts {
            leaves: (least.leaves + more(demand.leaves)).min(LARGEST),
            branches: (least.branches + more(demand.branches)).min(LARGEST),
        }
    }

    /// The table that shrinks goes first, so that both fit at every moment. If the system refuses the memory,
    /// the old capacity comes back.
    fn resize(&mut self, capacity: SquareCounts, moved: bool, pool: &Pool) -> bool {
        fn resize<T: Item>(table: &mut SquareTable<T>, capacity: usize, moved: bool, pool: &Pool) -> bool {
            let old = table.capacity();
            !moved && capacity == old
                || table.resize(capacity, pool).is_ok()
                || table.resize(old, pool).is_ok() && moved
        }
        let leaves_first = capacity.leaves < self.leaves.capacity();
        let early = !leaves_first || resize(&mut self.leaves, capacity.leaves, moved, pool);
        let branches = resize(&mut self.branches, capacity.branches, moved, pool);
        let late = leaves_first || resize(&mut self.leaves, capacity.leaves, moved, pool);
        early && branches && late
    }

    /// Frees every square that is unreachable from the `held` squares and their results, and renumbers the rest.
    /// Surviving squares keep their results too, unless those would nearly fill the store.
    pub fn collect(
        &mut self,
        held: &mut [&mut Id],
        wanted: SquareCounts,
        memory: usize,
        pool: &Pool,
    ) -> Result<(), EngineError> {
        if self.capacity().leaves == 0 || self.capacity().branches == 0 {
            return Err(EngineError::OutOfMemory);
        }
        // The tables may be smaller than the limit allows, if the system would not let them grow.
        let memory = memory.min(self.bytes().max(self.bytes_for(wanted)).saturating_mul(2));
        let with_result = |id: Id| [id, if id & LEAF == 0 { self.cached(id).square() } else { EMPTY }];
        let roots: Vec<Id> = held.iter().flat_map(|id| with_result(**id)).collect();
        let mut marks = MarkBits::new(self, &roots, true, pool);
        if self.bytes_for(marks.counts().plus(wanted)) > memory / 4 * 3 {
            marks = MarkBits::new(self, &roots, false, pool);
        }
        let (needed, demand) = (marks.counts().plus(wanted), self.len());

        self.leaves.compact(&marks.leaves, pool, |plane| *plane);
        self.branches.compact(&marks.branches, pool, |branch| {
            let cached = match branch.cached() {
                claim if claim.waiter().is_some() => claim,
                cached if marks.has(cached.result) => {
                    CachedResult { result: marks.new_id(cached.result), ..cached }
                }
                _ => CachedResult::UNKNOWN,
            };
            Branch::with_cached(branch.quad.map(|id| marks.new_id(id)), cached)
        });
        held.iter_mut().for_each(|id| **id = marks.new_id(**id));

        // In a fuller store, nearly all the time would go on collecting.
        let fits = self.bytes_for(needed) <= memory / 8 * 7;
        let capacity = if fits { self.spread(needed, demand, memory) } else { self.capacity() };
        self.resize(capacity, true, pool);
        let roomy = |len: usize, capacity: usize| len + len / 32 <= capacity;
        let capacity = self.capacity();
        let has_room = roomy(needed.leaves, capacity.leaves) && roomy(needed.branches, capacity.branches);
        if fits && has_room { Ok(()) } else { Err(EngineError::OutOfMemory) }
    }
}
