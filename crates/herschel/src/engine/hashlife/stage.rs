//! The stages that take a square to its result, each run on a block of squares at a time.
//!
//! Every loop over a block either starts trips to memory or uses those that an earlier loop started.

use super::leaves::Leaves;
use super::store::{BLOCK, Counts, Future, Leaf, Spare, Store};
use crate::kernel::Scratch;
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
#[repr(align(128))]
pub(super) struct Hand {
    pub spare: Spare,
    /// The squares that it has found to lack a result, and claimed.
    pub missing: Vec<Id>,
    quads: [Quad; BLOCK],
    ids: [Id; BLOCK],
    leaves: Vec<Leaf>,
    scratch: Scratch,
}

impl Default for Hand {
    fn default() -> Self {
        let (spare, missing, leaves, scratch) = Default::default();
        Self { spare, missing, quads: [[EMPTY; 4]; BLOCK], ids: [EMPTY; BLOCK], leaves, scratch }
    }
}

/// One stage at one level of a step.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub store: &'a Store,
    pub leaves: &'a Leaves,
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
            Stage::FirstHalf if self.is_short() && self.level == self.leaves.base_level() + 1 => (9, 0),
            Stage::FirstHalf => (0, 9),
            Stage::SecondHalf => (0, 4),
            Stage::Join => (0, 1),
            Stage::Kernel => (1, 0),
        };
        Counts { leaves: leaves * squares, branches: branches * squares }
    }

    pub fn run(&self, squares: &[Id], parts: &mut [Parts], hand: &mut Hand, shared: bool) {
        hand.spare.share(shared);
        let block = if self.stage == Stage::FirstHalf { BLOCK / 9 } else { BLOCK / 4 };
        let store = self.store;
        for (squares, parts) in squares.chunks(block).zip(parts.chunks_mut(block)) {
            match self.stage {
                Stage::FirstHalf if self.is_short() => self.nine_middles(store, squares, parts, hand),
                Stage::FirstHalf => self.first_half(store, squares, parts, hand),
                Stage::SecondHalf => self.second_half(store, parts, hand),
                Stage::Join => self.join(store, squares, parts, hand),
                Stage::Kernel => self.step_directly(squares, hand),
            }
        }
    }

    #[inline(never)]
    fn first_half(&self, store: &Store, squares: &[Id], parts: &mut [Parts], hand: &mut Hand) {
        fetch_quarters(store, squares);
        for (&square, five) in squares.iter().zip(hand.quads.as_chunks_mut().0) {
            let [_, north, _, west, middle, east, _, south, _] = nine_quads(store, square);
            *five = [north, west, middle, east, south];
        }
        let count = 5 * squares.len();
        store.branches(&hand.quads[..count], &mut hand.ids[..count], &mut hand.spare);
        for ((&square, parts), &[north, west, middle, east, south]) in
            squares.iter().zip(&mut *parts).zip(hand.ids.as_chunks().0)
        {
            let [nw, ne, sw, se] = store.quad(square);
            *parts = [nw, north, ne, west, middle, east, sw, south, se];
        }
        store.claim_missing(parts.as_flattened(), self.span(self.level - 1), &mut hand.missing, &hand.spare);
    }

    /// In place of the nine results, the middles of the nine squares as they are.
    #[inline(never)]
    fn nine_middles(&self, store: &Store, squares: &[Id], parts: &mut [Parts], hand: &mut Hand) {
        fetch_quarters(store, squares);
        for (&square, nine) in squares.iter().zip(hand.quads.as_chunks_mut().0) {
            *nine = nine_quads(store, square);
        }
        let count = 9 * squares.len();
        if self.level == self.leaves.base_level() + 1 {
            self.run_kernel(count, 0, hand);
        } else {
            let quads = &mut hand.quads[..count];
            quads.as_flattened().iter().for_each(|&id| store.prefetch_branch(id));
            quads.iter_mut().for_each(|quad| *quad = middle_of(quad.map(|id| store.quad(id))));
            store.branches(quads, &mut hand.ids[..count], &mut hand.spare);
        }
        parts.as_flattened_mut().copy_from_slice(&hand.ids[..count]);
    }

    #[inline(never)]
    fn second_half(&self, store: &Store, parts: &mut [Parts], hand: &mut Hand) {
        let is_short = self.is_short();
        for (parts, four) in parts.iter().zip(hand.quads.as_chunks_mut().0) {
            let [a, b, c, d, e, f, g, h, i] = if is_short { *parts } else { results(store, parts) };
            *four = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        }
        let ids = &mut hand.ids[..4 * parts.len()];
        store.branches(&hand.quads[..ids.len()], ids, &mut hand.spare);
        for (parts, &[nw, ne, sw, se]) in parts.iter_mut().zip(ids.as_chunks().0) {
            *parts = [nw, ne, sw, se, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY];
        }
        store.claim_missing(ids, self.span(self.level - 1), &mut hand.missing, &hand.spare);
    }

    #[inline(never)]
    fn join(&self, store: &Store, squares: &[Id], parts: &[Parts], hand: &mut Hand) {
        for (&[nw, ne, sw, se, ..], quad) in parts.iter().zip(&mut hand.quads) {
            *quad = results(store, &[nw, ne, sw, se]);
        }
        store.branches(&hand.quads[..parts.len()], &mut hand.ids[..parts.len()], &mut hand.spare);
        self.publish(squares, &hand.ids);
    }

    fn step_directly(&self, squares: &[Id], hand: &mut Hand) {
        squares.iter().zip(&mut hand.quads).for_each(|(&square, quad)| *quad = self.store.quad(square));
        self.run_kernel(squares.len(), 1 << self.log2.min(self.leaves.base_level() - 2), hand);
        self.publish(squares, &hand.ids);
    }

    /// Turns the hand's first quads of leaves into the ids of their middles, some generations on.
    fn run_kernel(&self, count: usize, generations: u32, hand: &mut Hand) {
        let Hand { quads, leaves, scratch, ids, spare, .. } = hand;
        let quads = &quads[..count];
        leaves.clear();
        self.leaves.run(self.store, quads, (generations, self.odd), leaves, scratch);
        self.store.leaves(leaves, &mut ids[..count], spare);
    }

    fn span(&self, level: u32) -> u32 {
        Future::span(self.log2, self.odd, level)
    }

    fn publish(&self, squares: &[Id], results: &[Id]) {
        let span = self.span(self.level);
        for (&square, &result) in squares.iter().zip(results) {
            self.store.set_future(square, Future { result, span });
        }
    }
}

#[inline(always)]
fn fetch_quarters(store: &Store, squares: &[Id]) {
    squares.iter().flat_map(|&id| store.quad(id)).for_each(|quarter| store.prefetch_branch(quarter));
}

/// The quarters of the nine overlapping squares.
#[inline(always)]
fn nine_quads(store: &Store, square: Id) -> [Quad; 9] {
    let [nw, ne, sw, se] = store.quad(square);
    let [nw, ne, sw, se] = [store.quad(nw), store.quad(ne), store.quad(sw), store.quad(se)];
    let (north, south) = ([nw[1], ne[0], nw[3], ne[2]], [sw[1], se[0], sw[3], se[2]]);
    let (west, east) = ([nw[2], nw[3], sw[0], sw[1]], [ne[2], ne[3], se[0], se[1]]);
    [nw, north, ne, west, middle_of([nw, ne, sw, se]), east, sw, south, se]
}

#[inline(always)]
fn results<const N: usize>(store: &Store, squares: &[Id; N]) -> [Id; N] {
    std::array::from_fn(|at| store.future(squares[at]).result)
}
