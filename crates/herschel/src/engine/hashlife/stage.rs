//! The stages that take a square to its result, each run on a block of squares at a time.
//!
//! Every loop over a block either starts trips to memory or uses those that an earlier loop started.

use super::BASE_LEVEL;
use super::base::{self, Leaf};
use super::store::{BLOCK, Counts, Future, Spare, Store};
use crate::kernel::{Kernel, Scratch};
use crate::pattern::{EMPTY, Id, Quad, middle_of};

/// Nine squares laid three by three, or four followed by empty ones.
pub(super) type Parts = [Id; 9];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    /// Finds the nine overlapping squares.
    #[default]
    FirstHalf,
    /// Makes four squares from their results.
    SecondHalf,
    /// Joins the results of those four.
    Join,
    /// The only stage at the lowest level.
    Kernel,
}

/// What one thread works with.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Hand {
    pub spare: Spare,
    /// The squares that it has found to lack a result, and claimed.
    pub missing: Vec<Id>,
    quads: Vec<Quad>,
    ids: Vec<Id>,
    leaves: Vec<Leaf>,
    scratch: Scratch,
}

/// One stage at one level of a step.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub stage: Stage,
    pub level: u32,
    pub log2: u32,
    pub odd: bool,
}

impl Work<'_> {
    /// Whether the step is too short for both halves, so that no time passes in the first.
    fn is_short(&self) -> bool {
        self.log2 + 2 < self.level
    }

    pub fn most_new_squares(&self, squares: usize) -> Counts {
        let (leaves, branches) = match self.stage {
            Stage::FirstHalf if self.is_short() && self.level == BASE_LEVEL + 1 => (9, 0),
            Stage::FirstHalf => (0, 9),
            Stage::SecondHalf => (0, 4),
            Stage::Join => (0, 1),
            Stage::Kernel => (1, 0),
        };
        Counts { leaves: leaves * squares, branches: branches * squares }
    }

    pub fn run(&self, squares: &[Id], parts: &mut [Parts], hand: &mut Hand, shared: bool) {
        hand.spare.shared = shared;
        let block = BLOCK / if self.stage == Stage::FirstHalf { 9 } else { 4 };
        for (squares, parts) in squares.chunks(block).zip(parts.chunks_mut(block)) {
            hand.quads.clear();
            match self.stage {
                Stage::FirstHalf if self.is_short() => self.nine_middles(squares, parts, hand),
                Stage::FirstHalf => self.first_half(squares, parts, hand),
                Stage::SecondHalf => self.second_half(parts, hand),
                Stage::Join => self.join(squares, parts, hand),
                Stage::Kernel => self.step_directly(squares, hand),
            }
        }
    }

    fn fetch_quarters(&self, squares: &[Id]) {
        squares.iter().for_each(|&id| self.store.prefetch_branch(id));
        squares
            .iter()
            .flat_map(|&id| self.store.quad(id))
            .for_each(|quarter| self.store.prefetch_branch(quarter));
    }

    /// The quarters of the nine overlapping squares.
    #[inline(always)]
    fn nine_quads(&self, square: Id) -> [Quad; 9] {
        let [nw, ne, sw, se] = self.store.quad(square);
        let [nw, ne, sw, se] =
            [self.store.quad(nw), self.store.quad(ne), self.store.quad(sw), self.store.quad(se)];
        let (north, south) = ([nw[1], ne[0], nw[3], ne[2]], [sw[1], se[0], sw[3], se[2]]);
        let (west, east) = ([nw[2], nw[3], sw[0], sw[1]], [ne[2], ne[3], se[0], se[1]]);
        [nw, north, ne, west, middle_of([nw, ne, sw, se]), east, sw, south, se]
    }

    fn first_half(&self, squares: &[Id], parts: &mut [Parts], hand: &mut Hand) {
        self.fetch_quarters(squares);
        for &square in squares {
            let [_, north, _, west, middle, east, _, south, _] = self.nine_quads(square);
            hand.quads.extend([north, west, middle, east, south]);
        }
        self.store.branches(&hand.quads, &mut hand.ids, &mut hand.spare);
        for ((&square, parts), &[north, west, middle, east, south]) in
            squares.iter().zip(parts).zip(hand.ids.as_chunks().0)
        {
            let [nw, ne, sw, se] = self.store.quad(square);
            *parts = [nw, north, ne, west, middle, east, sw, south, se];
            self.claim_missing(parts, &mut hand.missing, hand.spare.shared);
        }
    }

    /// In place of the nine results, the middles of the nine squares as they are.
    fn nine_middles(&self, squares: &[Id], parts: &mut [Parts], hand: &mut Hand) {
        self.fetch_quarters(squares);
        hand.quads.extend(squares.iter().flat_map(|&square| self.nine_quads(square)));
        if self.level == BASE_LEVEL + 1 {
            self.run_kernel(0, hand);
        } else {
            hand.quads.as_flattened().iter().for_each(|&id| self.store.prefetch_branch(id));
            hand.quads.iter_mut().for_each(|quad| *quad = middle_of(quad.map(|id| self.store.quad(id))));
            self.store.branches(&hand.quads, &mut hand.ids, &mut hand.spare);
        }
        parts.as_flattened_mut().copy_from_slice(&hand.ids);
    }

    fn second_half(&self, parts: &mut [Parts], hand: &mut Hand) {
        for parts in &*parts {
            let [a, b, c, d, e, f, g, h, i] = if self.is_short() { *parts } else { self.results(parts) };
            hand.quads.extend([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        }
        self.store.branches(&hand.quads, &mut hand.ids, &mut hand.spare);
        for (parts, four @ &[nw, ne, sw, se]) in parts.iter_mut().zip(hand.ids.as_chunks().0) {
            *parts = [nw, ne, sw, se, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY];
            self.claim_missing(four, &mut hand.missing, hand.spare.shared);
        }
    }

    fn join(&self, squares: &[Id], parts: &[Parts], hand: &mut Hand) {
        hand.quads.extend(parts.iter().map(|&[nw, ne, sw, se, ..]| self.results(&[nw, ne, sw, se])));
        self.store.branches(&hand.quads, &mut hand.ids, &mut hand.spare);
        self.publish(squares, &hand.ids);
    }

    fn step_directly(&self, squares: &[Id], hand: &mut Hand) {
        hand.quads.extend(squares.iter().map(|&square| self.store.quad(square)));
        self.run_kernel(1 << self.log2.min(BASE_LEVEL - 2), hand);
        self.publish(squares, &hand.ids);
    }

    /// Turns the hand's quads of leaves into the ids of their middles, some generations on.
    fn run_kernel(&self, generations: u32, hand: &mut Hand) {
        let Hand { quads, leaves, scratch, ids, spare, .. } = hand;
        leaves.clear();
        self.kernel.run(base::Run { store: self.store, quads, generations, odd: self.odd, leaves, scratch });
        self.store.leaves(leaves, ids, spare);
    }

    #[inline(always)]
    fn results<const N: usize>(&self, squares: &[Id; N]) -> [Id; N] {
        std::array::from_fn(|at| self.store.future(squares[at]).result)
    }

    #[inline(always)]
    fn claim_missing<const N: usize>(&self, parts: &[Id; N], missing: &mut Vec<Id>, shared: bool) {
        let span = Future::span(self.log2, self.odd, self.level - 1);
        let mut lacking = 0;
        for (at, &id) in parts.iter().enumerate() {
            let known = self.store.future(id).span;
            lacking |= u64::from((known != span) & (known != Future::CLAIMED.span) & (id != EMPTY)) << at;
        }
        for at in crate::pattern::bitmap::ones(lacking) {
            if self.store.claim(parts[at], shared) {
                missing.push(parts[at]);
            }
        }
    }

    fn publish(&self, squares: &[Id], results: &[Id]) {
        let span = Future::span(self.log2, self.odd, self.level);
        squares
            .iter()
            .zip(results)
            .for_each(|(&square, &result)| self.store.set_future(square, Future { result, span }));
    }
}
