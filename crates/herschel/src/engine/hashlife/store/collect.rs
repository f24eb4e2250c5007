//! Making room in the store: growing while memory allows, and then collecting garbage.

use super::table::{Item, LOT, Table};
use super::{Branch, Counts, Future, LEAF, Store};
use crate::engine::Shortage;
use crate::pattern::{EMPTY, Id, bitmap};

const SMALLEST: usize = 4 * LOT as usize;
/// Ids have 31 bits.
const LARGEST: usize = 1 << 30;
/// Below this many squares a table grows fourfold, since rebuilding its index costs more than the memory.
const SMALL: usize = 1 << 19;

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

    /// What the tables may have of the memory. The rest is for marking, and for taking the pattern out of the
    /// store, by when it may have doubled.
    pub fn share_of(&self, memory: usize, root: Id) -> usize {
        let Marks { leaves, branches } = self.mark([root].into_iter(), false);
        let pattern = self.bytes_for(Counts { leaves: leaves.count(), branches: branches.count() });
        memory.saturating_sub((memory / 8).max(2 * pattern))
    }

    pub fn has_room_for(&self, wanted: Counts) -> bool {
        self.leaves.has_room_for(wanted.leaves) && self.branches.has_room_for(wanted.branches)
    }

    /// Makes room for the `wanted` squares and some more without collecting, if memory allows.
    pub fn grow(&mut self, wanted: Counts, memory: usize) -> bool {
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
        capacity.leaves.max(capacity.branches) <= LARGEST && self.resize(capacity, false)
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
    fn resize(&mut self, capacity: Counts, moved: bool) -> bool {
        fn resize<T: Item>(table: &mut Table<T>, capacity: usize, moved: bool) -> bool {
            let old = table.capacity();
            !moved && capacity == old || table.resize(capacity).is_ok() || table.resize(old).is_ok() && moved
        }
        let leaves_first = capacity.leaves < self.leaves.capacity();
        let early = !leaves_first || resize(&mut self.leaves, capacity.leaves, moved);
        let branches = resize(&mut self.branches, capacity.branches, moved);
        let late = leaves_first || resize(&mut self.leaves, capacity.leaves, moved);
        early && branches && late
    }

    /// Frees what the `held` squares and their results do not lead to, and renumbers the rest. Other squares that
    /// stay keep their results too, unless those would fill the store again.
    pub fn collect(&mut self, held: &mut [&mut Id], wanted: Counts, memory: usize) -> Result<(), Shortage> {
        if self.capacity().leaves == 0 || self.capacity().branches == 0 {
            return Err(Shortage::Memory);
        }
        // The tables may be smaller than the limit allows, if the system would not let them grow.
        let memory = memory.min(self.bytes().max(self.bytes_for(wanted)).saturating_mul(2));
        let with_wanted = |marks: &Marks| Counts {
            leaves: marks.leaves.count() + wanted.leaves,
            branches: marks.branches.count() + wanted.branches,
        };
        let roots = || {
            held.iter().flat_map(|id| [**id, if **id & LEAF == 0 { self.future(**id).result } else { EMPTY }])
        };
        let mut marks = self.mark(roots(), true);
        if self.bytes_for(with_wanted(&marks)) > memory / 4 * 3 {
            marks = self.mark(roots(), false);
        }
        let (needed, demand) = (with_wanted(&marks), self.len());

        marks.leaves.number();
        marks.branches.number();
        self.leaves.compact(marks.leaves.iter(), |plane| *plane);
        self.branches.compact(marks.branches.iter(), |branch| {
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
        self.resize(capacity, true);
        let roomy = |len: usize, capacity: usize| len + len / 32 <= capacity;
        let capacity = self.capacity();
        let has_room = roomy(needed.leaves, capacity.leaves) && roomy(needed.branches, capacity.branches);
        if fits && has_room { Ok(()) } else { Err(Shortage::Memory) }
    }

    fn mark(&self, roots: impl Iterator<Item = Id>, with_results: bool) -> Marks {
        let mut marks =
            Marks { leaves: Set::new(self.leaves.len()), branches: Set::new(self.branches.len()) };
        // A queue and not a stack, so that a branch has arrived from memory by the time that it is opened.
        let mut pending = std::collections::VecDeque::new();
        let mut visit = |id: Id, pending: &mut std::collections::VecDeque<Id>| {
            if id & LEAF != 0 {
                marks.leaves.insert(id & !LEAF);
            } else if marks.branches.insert(id) {
                self.prefetch_branch(id);
                pending.push_back(id);
            }
        };
        roots.for_each(|id| visit(id, &mut pending));
        while let Some(id) = pending.pop_front() {
            self.quad(id).into_iter().for_each(|quarter| visit(quarter, &mut pending));
            if with_results {
                visit(self.future(id).result, &mut pending);
            }
        }
        marks
    }
}

/// The squares that a collection keeps.
struct Marks {
    leaves: Set,
    branches: Set,
}

impl Marks {
    fn has(&self, id: Id) -> bool {
        if id & LEAF != 0 { self.leaves.has(id & !LEAF) } else { self.branches.has(id) }
    }

    fn new_id(&self, id: Id) -> Id {
        if id & LEAF != 0 { self.leaves.rank(id & !LEAF) | LEAF } else { self.branches.rank(id) }
    }
}

/// Numbers as bits. It always has the empty square's.
struct Set {
    words: Vec<u64>,
    /// How many members come before each word, once they are numbered.
    before: Vec<u32>,
}

impl Set {
    fn new(len: usize) -> Self {
        let mut set = Self { words: vec![0; len.div_ceil(64)], before: Vec::new() };
        set.insert(EMPTY);
        set
    }

    fn has(&self, number: u32) -> bool {
        self.words[number as usize / 64] >> (number % 64) & 1 == 1
    }

    fn insert(&mut self, number: u32) -> bool {
        let is_new = !self.has(number);
        self.words[number as usize / 64] |= 1 << (number % 64);
        is_new
    }

    fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(at, &word)| bitmap::ones(word).map(move |bit| at * 64 + bit))
    }

    fn number(&mut self) {
        let totals = self
            .words
            .iter()
            .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones())));
        self.before = totals.collect();
    }

    fn rank(&self, number: u32) -> u32 {
        let word = number as usize / 64;
        self.before[word] + (self.words[word] & ((1 << (number % 64)) - 1)).count_ones()
    }
}
