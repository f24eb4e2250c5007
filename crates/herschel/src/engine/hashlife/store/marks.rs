//! Finding the squares that a collection keeps, and their new numbers.

use super::bit_set::BitSet;
use super::{LEAF, SQUARES_PER_THREAD, SquareCounts, Store};
use crate::engine::Pool;
use crate::pattern::{EMPTY, Id};

/// A branch is prefetched this many iterations before it is read.
const PREFETCH_DISTANCE: usize = 16;

pub(super) struct MarkBits {
    pub leaves: BitSet,
    pub branches: BitSet,
}

impl MarkBits {
    /// Marks everything reachable from the roots, breadth first and in parallel.
    pub fn new(store: &Store, roots: &[Id], with_results: bool, pool: &Pool) -> Self {
        let mut marks =
            MarkBits { leaves: BitSet::new(store.leaves.len()), branches: BitSet::new(store.branches.len()) };
        let mut frontier: Vec<Id> = roots.iter().copied().filter(|&id| marks.visit(id, false)).collect();
        while !frontier.is_empty() {
            let ranges = pool.ranges(frontier.len(), SQUARES_PER_THREAD / 4);
            let shared = ranges.len() > 1;
            let mut shares: Vec<_> = ranges.into_iter().map(|range| (&frontier[range], Vec::new())).collect();
            pool.for_each(&mut shares, |(branches, next)| {
                let mut found = Vec::new();
                for (at, &id) in branches.iter().enumerate() {
                    store.prefetch_branch(*branches.get(at + PREFETCH_DISTANCE).unwrap_or(&id));
                    let result = if with_results { store.cached(id).square() } else { EMPTY };
                    let [nw, ne, sw, se] = store.quad(id);
                    found.extend([nw, ne, sw, se, result].into_iter().filter(|&id| marks.visit(id, shared)));
                }
                *next = found;
            });
            frontier = shares.into_iter().flat_map(|(_, next)| next).collect();
        }
        marks.leaves.number();
        marks.branches.number();
        marks
    }

    /// Marks a square, and returns whether it is a newly marked branch.
    #[inline(always)]
    fn visit(&self, id: Id, shared: bool) -> bool {
        let set = if id & LEAF != 0 { &self.leaves } else { &self.branches };
        set.insert(id & !LEAF, shared) && id & LEAF == 0
    }

    pub fn counts(&self) -> SquareCounts {
        SquareCounts { leaves: self.leaves.count, branches: self.branches.count }
    }

    pub fn has(&self, id: Id) -> bool {
        if id & LEAF != 0 { self.leaves.has(id & !LEAF) } else { self.branches.has(id) }
    }

    pub fn new_id(&self, id: Id) -> Id {
        if id & LEAF != 0 { self.leaves.rank(id & !LEAF) | LEAF } else { self.branches.rank(id) }
    }
}
