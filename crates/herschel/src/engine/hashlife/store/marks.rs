//! Finding the squares that a collection keeps, and their new numbers.

use super::table::SQUARES_PER_THREAD;
use super::{Counts, LEAF, Store};
use crate::engine::Crew;
use crate::pattern::{EMPTY, Id, bitmap};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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

/// Numbers as bits. It always has the empty square's.
pub(super) struct Set {
    words: Vec<AtomicU64>,
    /// How many members come before each word, and in all, once they are numbered.
    before: Vec<u32>,
    count: usize,
}

impl Set {
    fn new(len: usize) -> Self {
        let words = (0..len.div_ceil(64)).map(|at| AtomicU64::new(u64::from(at == 0) << EMPTY));
        Self { words: words.collect(), before: Vec::new(), count: 0 }
    }

    fn word(&self, at: usize) -> u64 {
        self.words[at].load(Relaxed)
    }

    fn has(&self, number: u32) -> bool {
        self.word(number as usize / 64) >> (number % 64) & 1 == 1
    }

    /// Returns whether the number is new. Other threads may be inserting if it is `shared`.
    #[inline(always)]
    fn insert(&self, number: u32, shared: bool) -> bool {
        let (word, bit) = (&self.words[number as usize / 64], 1 << (number % 64));
        let bits = word.load(Relaxed);
        if shared {
            return bits & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0;
        }
        word.store(bits | bit, Relaxed);
        bits & bit == 0
    }

    /// Its members in a range, rising.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let words = range.start / 64..range.end.div_ceil(64);
        let members = words.flat_map(|at| bitmap::ones(self.word(at)).map(move |bit| at * 64 + bit));
        members.filter(move |number| range.contains(number))
    }

    fn number(&mut self) {
        self.before.reserve_exact(self.words.len());
        for word in &mut self.words {
            self.before.push(self.count as u32);
            self.count += word.get_mut().count_ones() as usize;
        }
    }

    fn rank(&self, number: u32) -> u32 {
        let at = number as usize / 64;
        self.before[at] + (self.word(at) & ((1 << (number % 64)) - 1)).count_ones()
    }
}
