//! Finding the squares that a collection keeps, and their new numbers.

use super::set::Set;
use super::{Counts, LEAF, SQUARES_PER_THREAD, Store};
use crate::engine::Crew;
use crate::pattern::{EMPTY, Id};

/// A branch is fetched so many turns before it is opened.
const AHEAD: usize = 16;

pub(super) struct Marks {
    pub leaves: Set,
    pub branches: Set,
}

impl Marks {
    /// All that the roots lead to, in waves that threads share. Each wave is a level below the last.
    pub fn new(store: &Store, roots: &[Id], with_results: bool, crew: &Crew) -> Self {
        let mut marks =
            Marks { leaves: Set::new(store.leaves.len()), branches: Set::new(store.branches.len()) };
        let mut wave: Vec<Id> = roots.iter().copied().filter(|&id| marks.visit(id, false)).collect();
        while !wave.is_empty() {
            let ranges = crew.ranges(wave.len(), SQUARES_PER_THREAD / 4);
            let shared = ranges.len() > 1;
            let mut shares: Vec<_> = ranges.into_iter().map(|range| (&wave[range], Vec::new())).collect();
            crew.each(&mut shares, |(branches, next)| {
                let mut found = Vec::new();
                for (at, &id) in branches.iter().enumerate() {
                    store.prefetch_branch(*branches.get(at + AHEAD).unwrap_or(&id));
                    let result = if with_results { store.future(id).result } else { EMPTY };
                    let [nw, ne, sw, se] = store.quad(id);
                    found.extend([nw, ne, sw, se, result].into_iter().filter(|&id| marks.visit(id, shared)));
                }
                *next = found;
            });
            wave = shares.into_iter().flat_map(|(_, next)| next).collect();
        }
        marks.leaves.number();
        marks.branches.number();
        marks
    }

    /// Marks a square, and returns whether it is a branch that is yet to be opened.
    #[inline(always)]
    fn visit(&self, id: Id, shared: bool) -> bool {
        let set = if id & LEAF != 0 { &self.leaves } else { &self.branches };
        set.insert(id & !LEAF, shared) && id & LEAF == 0
    }

    pub fn counts(&self) -> Counts {
        Counts { leaves: self.leaves.count, branches: self.branches.count }
    }

    pub fn has(&self, id: Id) -> bool {
        if id & LEAF != 0 { self.leaves.has(id & !LEAF) } else { self.branches.has(id) }
    }

    pub fn new_id(&self, id: Id) -> Id {
        if id & LEAF != 0 { self.leaves.rank(id & !LEAF) | LEAF } else { self.branches.rank(id) }
    }
}
