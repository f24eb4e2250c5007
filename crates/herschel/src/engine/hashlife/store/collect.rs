//! Making room in the store: growing while memory allows, and then collecting garbage.

use super::marks::Marks;
use super::table::{Item, LOT, Table};
use super::{Branch, Counts, Future, LEAF, Store};
use crate::engine::{Crew, Shortage};
use crate::pattern::{EMPTY, Id};

const SMALLEST: usize = 4 * LOT as usize;
/// Ids have 31 bits.
const LARGEST: usize = 1 << 30;
/// Below this many squares a table grows fourfold, since rebuilding its index costs more than the memory.
const SMALL: usize = 1 << 19;
/// What the four arrays usually take beyond their size, once they are in huge pages of 2 MiB.
const ROUNDING: usize = 4 << 20;

impl Store {
    fn bytes_for(&self, counts: Counts) -> usize {
        counts.leaves * self.leaves.bytes_per_square() + counts.branches * self.branches.bytes_per_square()
    }

    fn capacity(&self) -> Counts {
        Counts { leaves: self.leaves.capacity(), branches: self.branches.capacity() }
    }

    fn len(&self) -> Counts {
        Counts { leaves: self.leaves.len(), branches: self.branches.len() }
    }

    pub fn bytes(&self) -> usize {
        self.bytes_for(self.capacity())
    }

    /// What the tables may have of the memory. The rest is for marking, for taking the pattern out of the
    /// store, by when it may have doubled, and for the tables' last pages.
    pub fn share_of(&self, memory: usize, root: Id, crew: &Crew) -> usize {
        let pattern = self.bytes_for(Marks::new(self, &[root], false, crew).counts());
        memory.saturating_sub((memory / 8).max(2 * pattern) + (memory / 4).min(ROUNDING))
    }

    pub fn has_room_for(&self, wanted: Counts) -> bool {
        self.leaves.has_room_for(wanted.leaves) && self.branches.has_room_for(wanted.branches)
    }

    /// Makes room for the `wanted` squares and some more without collecting, if memory allows.
    pub fn grow(&mut self, wanted: Counts, memory: usize, crew: &Crew) -> bool {
        fn grown<T: Item>(table: &Table<T>, wanted: usize) -> usize {
            let factor = if table.capacity() < SMALL { 4 } else { 2 };
            let larger = (table.capacity() * factor).max(table.len() + 2 * wanted + SMALLEST);
            if table.has_room_for(wanted) { table.capacity() } else { larger }
        }
        let mut capacity = Counts {
            leaves: grown(&self.leaves, wanted.leaves),
            branches: grown(&self.branches, wanted.branches),
        };
        if self.bytes_for(capacity) > memory {
            let needed = Counts {
                leaves: self.len().leaves + wanted.leaves,
                branches: self.len().branches + wanted.branches,
            };
            capacity = self.spread(needed, needed, memory);
            if self.bytes_for(needed) > self.bytes_for(capacity) / 8 * 7 {
                return false;
            }
        }
        capacity.leaves.max(capacity.branches) <= LARGEST && self.resize(capacity, false, crew)
    }

    /// Capacities that hold `needed`, and share the rest of the memory in the proportions of `demand`.
    fn spread(&self, needed: Counts, demand: Counts, memory: usize) -> Counts {
        let least = Counts { leaves: needed.leaves + SMALLEST, branches: needed.branches + SMALLEST };
        let rest = memory.saturating_sub(self.bytes_for(least)) as f64;
        let more =
            |demand_of_kind: usize| (rest * demand_of_kind as f64 / self.bytes_for(demand) as f64) as usize;
        Counts {
            leaves: (least.leaves + more(demand.leaves)).min(LARGEST),
            branches: (least.branches + more(demand.branches)).min(LARGEST),
        }
    }

    /// The table that shrinks goes first, so that both fit at every moment. If the system refuses the memory,
    /// the old capacity comes back.
    fn resize(&mut self, capacity: Counts, moved: bool, crew: &Crew) -> bool {
        fn resize<T: Item>(table: &mut Table<T>, capacity: usize, moved: bool, crew: &Crew) -> bool {
            let old = table.capacity();
            !moved && capacity == old
                || table.resize(capacity, crew).is_ok()
                || table.resize(old, crew).is_ok() && moved
        }
        let leaves_first = capacity.leaves < self.leaves.capacity();
        let early = !leaves_first || resize(&mut self.leaves, capacity.leaves, moved, crew);
        let branches = resize(&mut self.branches, capacity.branches, moved, crew);
        let late = leaves_first || resize(&mut self.leaves, capacity.leaves, moved, crew);
        early && branches && late
    }

    /// Frees what the `held` squares and their results do not lead to, and renumbers the rest. Other squares that
    /// stay keep their results too, unless those would fill the store again.
    pub fn collect(
        &mut self,
        held: &mut [&mut Id],
        wanted: Counts,
        memory: usize,
        crew: &Crew,
    ) -> Result<(), Shortage> {
        if self.capacity().leaves == 0 || self.capacity().branches == 0 {
            return Err(Shortage::Memory);
        }
        // The tables may be smaller than the limit allows, if the system would not let them grow.
        let memory = memory.min(self.bytes().max(self.bytes_for(wanted)).saturating_mul(2));
        let with_wanted = |marks: &Marks| {
            let Counts { leaves, branches } = marks.counts();
            Counts { leaves: leaves + wanted.leaves, branches: branches + wanted.branches }
        };
        let with_result = |id: Id| [id, if id & LEAF == 0 { self.future(id).result } else { EMPTY }];
        let roots: Vec<Id> = held.iter().flat_map(|id| with_result(**id)).collect();
        let mut marks = Marks::new(self, &roots, true, crew);
        if self.bytes_for(with_wanted(&marks)) > memory / 4 * 3 {
            marks = Marks::new(self, &roots, false, crew);
        }
        let (needed, demand) = (with_wanted(&marks), self.len());

        self.leaves.compact(&marks.leaves, crew, |plane| *plane);
        self.branches.compact(&marks.branches, crew, |branch| {
            let Future { result, span } = branch.future();
            let future = if marks.has(result) {
                Future { result: marks.new_id(result), span }
            } else {
                Future::UNKNOWN
            };
            Branch::with_future(branch.quad.map(|id| marks.new_id(id)), future)
        });
        held.iter_mut().for_each(|id| **id = marks.new_id(**id));

        // With less to spare, nearly all the time would go in collecting.
        let fits = self.bytes_for(needed) <= memory / 8 * 7;
        let capacity = if fits { self.spread(needed, demand, memory) } else { self.capacity() };
        self.resize(capacity, true, crew);
        let roomy = |len: usize, capacity: usize| len + len / 32 <= capacity;
        let capacity = self.capacity();
        let has_room = roomy(needed.leaves, capacity.leaves) && roomy(needed.branches, capacity.branches);
        if fits && has_room { Ok(()) } else { Err(Shortage::Memory) }
    }
}
