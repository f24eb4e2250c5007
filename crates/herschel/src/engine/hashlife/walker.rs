//! The recursion, as one thread runs it.

use super::base::{self, Sheets};
use super::store::{Future, Halt, Spare, Store};
use crate::kernel::Kernel;
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, Quad, towards_middle};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// The level whose squares the kernel steps.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// Below this level it is cheaper for two threads to do the same work than to agree who does it.
const CLAIM_LEVEL: u32 = BASE_LEVEL + 1;

/// The clock is read after this many squares of Conway's rule.
const SQUARES_PER_LOOK: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Square {
    pub id: Id,
    pub level: u32,
}

/// What all threads share during one attempt at a step.
pub(super) struct Step<'a> {
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub log2: u32,
    pub odd: bool,
    /// Whether more than one thread is at work.
    pub shared: bool,
    pub deadline: Instant,
    pub halted: AtomicBool,
}

/// What one thread keeps between attempts.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Hand {
    pub spare: Spare,
    sheets: Sheets,
    /// The squares that the recursion was working from when it was halted.
    pub held: Vec<Id>,
    pub outcome: Option<Square>,
}

pub(super) struct Walker<'a> {
    step: &'a Step<'a>,
    store: &'a Store,
    hand: &'a mut Hand,
    until_look: usize,
}

/// The four overlapping quads of nine squares laid three by three.
fn four_of(nine: [Id; 9]) -> [Quad; 4] {
    let [a, b, c, d, e, f, g, h, i] = nine;
    [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]
}

/// The quad in the middle of four.
fn middle_of([nw, ne, sw, se]: [Quad; 4]) -> Quad {
    [nw[3], ne[2], sw[1], se[0]]
}

impl<'a> Walker<'a> {
    pub fn new(step: &'a Step<'a>, hand: &'a mut Hand) -> Self {
        Self { step, store: step.store, hand, until_look: SQUARES_PER_LOOK }
    }

    /// The root after the step, unless something halted it. The first thread to return halts the others.
    pub fn advance(mut self, root: Square) -> Option<Square> {
        let outcome = self.try_advance(root).ok();
        self.step.halted.store(true, Ordering::Relaxed);
        outcome
    }

    fn try_advance(&mut self, mut root: Square) -> Result<Square, Halt> {
        // In a root this large, no cell can reach the edge of the result.
        let level = (root.level + 2).max(self.step.log2 + 3);
        while root.level < level {
            let quad = self.store.quad(root.id);
            let quarters =
                self.join::<4>(std::array::from_fn(|corner| towards_middle(corner, quad[corner])))?;
            root = Square { id: self.join([quarters])?[0], level: root.level + 1 };
        }
        root = Square { id: self.results([root.id], level)?[0], level: level - 1 };
        while root.level > BASE_LEVEL {
            let quarters = self.store.quad(root.id).map(|id| self.store.quad(id));
            let middle = middle_of(quarters);
            if (0..4).any(|corner| quarters[corner] != towards_middle(corner, middle[corner])) {
                break;
            }
            root = Square { id: self.join([middle])?[0], level: root.level - 1 };
        }
        Ok(root)
    }

    #[inline(always)]
    fn join<const N: usize>(&mut self, quads: [Quad; N]) -> Result<[Id; N], Halt> {
        self.store.branches(quads, &mut self.hand.spare, self.step.shared)
    }

    /// Names the span of a result at this level, so that one kept from another step is not mistaken for it.
    fn span(&self, level: u32) -> u32 {
        let log2 = if self.step.log2 + 2 >= level { 0 } else { self.step.log2 + 1 };
        Future::FIRST_SPAN + (log2 << 1 | u32::from(self.step.odd))
    }

    /// The results of squares of one level, from the cache or else computed.
    #[inline(always)]
    fn results<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let span = self.span(level);
        let mut results = [EMPTY; N];
        let mut missing = 0u32;
        for at in 0..N {
            let future = self.store.future(squares[at]);
            results[at] = future.result;
            missing |= u32::from(future.span != span && squares[at] != EMPTY) << at;
        }
        if missing != 0 && self.compute_missing(&squares, &mut results, missing, level).is_err() {
            self.hand.held.extend(squares);
            return Err(Halt);
        }
        Ok(results)
    }

    #[inline(always)]
    fn compute_missing(
        &mut self,
        squares: &[Id],
        results: &mut [Id],
        mut missing: u32,
        level: u32,
    ) -> Result<(), Halt> {
        let span = self.span(level);
        for at in crate::pattern::bitmap::ones(missing.into()) {
            self.store.prefetch_quarters(squares[at], level == BASE_LEVEL);
        }
        let claims = self.step.shared && level >= CLAIM_LEVEL;
        // Squares that another thread has claimed go round once more, in the high bits.
        while missing != 0 {
            let (at, second_round) = (missing.trailing_zeros() as usize % 16, missing.trailing_zeros() >= 16);
            missing &= missing - 1;
            let future = self.store.future(squares[at]);
            if future.span == span {
                results[at] = future.result;
                continue;
            }
            if claims && !second_round {
                if future == Future::CLAIMED {
                    missing |= 1 << (16 + at);
                    continue;
                }
                self.store.set_future(squares[at], Future::CLAIMED);
            }
            let quad = self.store.quad(squares[at]);
            results[at] = if level == BASE_LEVEL { self.base(quad)? } else { self.compute(quad, level)? };
            self.store.set_future(squares[at], Future { result: results[at], span });
            self.look_up_from_work(if level == BASE_LEVEL { self.step.kernel.cost() } else { 1 })?;
        }
        Ok(())
    }

    fn compute(&mut self, quad: Quad, level: u32) -> Result<Id, Halt> {
        let quarters = [
            self.store.quad(quad[0]),
            self.store.quad(quad[1]),
            self.store.quad(quad[2]),
            self.store.quad(quad[3]),
        ];
        let [nw, ne, sw, se] = quarters;
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            middle_of(quarters),
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let nine = if self.step.log2 + 2 >= level {
            let [n, w, middle, e, s] = self.join(between)?;
            self.results([quad[0], n, quad[1], w, middle, e, quad[2], s, quad[3]], level - 1)?
        } else {
            let [n, w, middle, e, s] = between;
            self.middles([nw, n, ne, w, middle, e, sw, s, se], level - 1)?
        };
        let outcome = self.second_half(nine, level);
        if outcome.is_err() {
            self.hold_first_half(quad, between);
        }
        outcome
    }

    #[inline(always)]
    fn second_half(&mut self, nine: [Id; 9], level: u32) -> Result<Id, Halt> {
        let four = self.join(four_of(nine))?;
        let quad = self.results(four, level - 1)?;
        self.join([quad]).map(|[id]| id).inspect_err(|_| self.hand.held.extend(four))
    }

    /// Without the results of the nine squares, the next attempt would have to start this one afresh.
    #[cold]
    fn hold_first_half(&mut self, quad: Quad, between: [Quad; 5]) {
        self.hand.held.extend(quad);
        self.hand.held.extend(between.into_iter().filter_map(|quad| self.store.find_branch(quad)));
    }

    /// The middle halves of the squares with these quarters, as they are now.
    #[inline(never)]
    fn middles(&mut self, quads: [Quad; 9], level: u32) -> Result<[Id; 9], Halt> {
        if level > BASE_LEVEL {
            return self.join(quads.map(|quad| middle_of(quad.map(|id| self.store.quad(id)))));
        }
        let mut middles = [EMPTY; 9];
        for (middle, quad) in middles.iter_mut().zip(quads).filter(|(_, quad)| *quad != [EMPTY; 4]) {
            *middle = self.run_kernel(quad, 0)?;
        }
        Ok(middles)
    }

    #[inline(never)]
    fn base(&mut self, quad: Quad) -> Result<Id, Halt> {
        self.run_kernel(quad, 1 << self.step.log2.min(BASE_LEVEL - 2))
    }

    #[inline(always)]
    fn run_kernel(&mut self, quad: Quad, generations: u32) -> Result<Id, Halt> {
        let (store, Hand { sheets, spare, .. }) = (self.store, &mut *self.hand);
        let quarters =
            [store.bitmaps(quad[0]), store.bitmaps(quad[1]), store.bitmaps(quad[2]), store.bitmaps(quad[3])];
        self.step.kernel.run(base::Run { quarters, generations, odd: self.step.odd, sheets });
        store.leaf(&sheets.result[..store.planes()], spare, self.step.shared)
    }

    /// Halts if the deadline has passed or another thread has halted. Only finished squares count, so that
    /// every attempt gets somewhere.
    #[inline(always)]
    fn look_up_from_work(&mut self, cost: usize) -> Result<(), Halt> {
        self.until_look = self.until_look.saturating_sub(cost);
        if self.until_look == 0 {
            self.until_look = SQUARES_PER_LOOK;
            if self.step.halted.load(Ordering::Relaxed) || Instant::now() >= self.step.deadline {
                return Err(Halt);
            }
        }
        Ok(())
    }
}
