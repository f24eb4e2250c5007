//! The node store: every square that HashLife knows, and the result of each that it has computed.
//!
//! It has `unsafe` code. Callers must pass only ids that this store gave out since its last collection, and each thread
//! must have its own [`ThreadAllocator`].
#![allow(unsafe_code)]

mod array;
mod bit_set;
mod collect;
mod marks;
mod table;

use super::task::Waiter;
use crate::kernel::interleaved::Interleaved;
use crate::pattern::{EMPTY, Id, Quad};
use std::sync::atomic::{AtomicU64, Ordering};
use table::{Inserter, Item, SquareTable};

/// Set in the id of every leaf but the empty one, so that squares of all levels can share a table.
const LEAF: Id = 1 << 31;

/// An id that no square has, and that a collection leaves as it is.
pub(super) const NO_SQUARE: Id = LEAF;

/// One plane of a leaf, in whatever order is quickest to step.
pub(super) type Leaf = Interleaved<32>;

/// The most squares that are looked up together.
pub(super) const BLOCK: usize = 1024;

/// A thread must move or index at least this many squares to repay waking it.
const SQUARES_PER_THREAD: usize = 1 << 14;

/// A square's cached result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CachedResult {
    pub result: Id,
    /// Encodes how many generations ahead the result is: see [`Self::span`].
    pub span: u32,
}

impl CachedResult {
    pub const UNKNOWN: CachedResult = CachedResult { result: EMPTY, span: 0 };
    const CLAIMED_SPAN: u32 = 1;

    /// The current step is computing the result, in whose place is the first of those that wait for it.
    pub fn claimed(waiter: Waiter) -> Self {
        Self { result: waiter.0, span: Self::CLAIMED_SPAN }
    }

    fn waiter(self) -> Option<Waiter> {
        (self.span == Self::CLAIMED_SPAN).then_some(Waiter(self.result))
    }

    /// The square that it names, or else the empty one.
    fn square(self) -> Id {
        if self.span == Self::CLAIMED_SPAN { EMPTY } else { self.result }
    }

    /// The span of one level's results in a step of 2^`log2` generations. A level that already advances by its maximum
    /// has the same span in every longer step, so a new step size invalidates only the levels above it.
    pub fn span(log2: u32, odd: bool, level: u32) -> u32 {
        let short_step = if log2 + 2 >= level { 0 } else { log2 + 1 };
        2 + (short_step << 1 | u32::from(odd))
    }

    fn bits(self) -> u64 {
        u64::from(self.span) << 32 | u64::from(self.result)
    }

    fn from_bits(bits: u64) -> Self {
        Self { result: bits as Id, span: (bits >> 32) as u32 }
    }
}

/// What became of a request for a square's result.
pub(super) enum Request {
    Known(Id),
    /// The first to wait has claimed the square, and must see that its result is computed.
    Waits {
        is_first: bool,
    },
}

#[repr(C)]
struct Branch {
    quad: Quad,
    cached: AtomicU64,
}

impl Branch {
    #[inline(always)]
    fn with_cached(quad: Quad, cached: CachedResult) -> Self {
        Self { quad, cached: AtomicU64::new(cached.bits()) }
    }

    #[inline(always)]
    fn cached(&self) -> CachedResult {
        CachedResult::from_bits(self.cached.load(Ordering::Acquire))
    }
}

/// Mixes 128 bits into 64 with one wide multiplication.
#[inline(always)]
fn mix(seed: u64, [a, b, c, d]: [u32; 4]) -> u64 {
    let (first, second) = (u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32);
    if cfg!(target_family = "wasm") {
        // There a wide multiplication is a call, so two narrow ones are quicker.
        let round = |word: u64| {
            let product = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 32
        };
        return round(round(first ^ seed) ^ second);
    }
    let product = u128::from(first ^ seed) * u128::from(second ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

const SEED: u64 = 0xa409_3822_299f_31d1;

impl Item for Branch {
    type Key = Quad;
    const BLANK: Quad = [EMPTY; 4];

    #[inline(always)]
    fn new(quad: &Quad) -> Self {
        Self::with_cached(*quad, CachedResult::UNKNOWN)
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.quad
    }

    #[inline(always)]
    fn same(a: &Quad, b: &Quad) -> bool {
        bytemuck::cast::<_, u128>(*a) == bytemuck::cast(*b)
    }

    #[inline(always)]
    fn hash<'a>(square: impl IntoIterator<Item = &'a Quad>) -> u64 {
        square.into_iter().fold(0, |_, &quad| mix(SEED, quad))
    }
}

impl Item for Leaf {
    type Key = Leaf;
    const BLANK: Leaf = Leaf::BLANK;

    #[inline(always)]
    fn new(plane: &Leaf) -> Self {
        *plane
    }

    #[inline(always)]
    fn key(&self) -> &Leaf {
        self
    }

    #[inline(always)]
    fn same(a: &Leaf, b: &Leaf) -> bool {
        a.0.iter().zip(b.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }

    #[inline(always)]
    fn hash<'a>(square: impl IntoIterator<Item = &'a Leaf>) -> u64 {
        square.into_iter().fold(0, |hash: u64, plane| {
            let parts = plane.0.as_chunks::<4>().0.iter().zip(1u64..);
            parts.fold(hash.rotate_left(23), |hash, (&words, at)| {
                hash.wrapping_add(mix(SEED.wrapping_mul(at), words))
            })
        })
    }
}

/// What one thread needs to add squares. A collection invalidates it.
#[derive(Default)]
pub(super) struct ThreadAllocator {
    leaves: Inserter,
    branches: Inserter,
}

impl ThreadAllocator {
    /// Says whether other threads are adding squares too.
    pub fn share(&mut self, shared: bool) {
        (self.leaves.shared, self.branches.shared) = (shared, shared);
    }
}

/// A number of squares of each kind.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SquareCounts {
    pub leaves: usize,
    pub branches: usize,
}

impl SquareCounts {
    pub fn plus(self, other: SquareCounts) -> SquareCounts {
        SquareCounts { leaves: self.leaves + other.leaves, branches: self.branches + other.branches }
    }

    pub const fn times(self, factor: usize) -> SquareCounts {
        SquareCounts { leaves: self.leaves * factor, branches: self.branches * factor }
    }

    /// The room for each of these threads to make this many, with the ids that it may reserve and leave unused.
    pub fn for_threads(self, threads: usize) -> SquareCounts {
        let unused = table::RESERVATION as usize;
        self.plus(SquareCounts { leaves: unused, branches: unused }).times(threads)
    }
}

/// Callers must check that there is room before they add squares.
pub(super) struct Store {
    leaves: SquareTable<Leaf>,
    branches: SquareTable<Branch>,
}

impl Store {
    /// A store with no room yet.
    pub fn new(planes: usize) -> Self {
        Self { leaves: SquareTable::new(planes), branches: SquareTable::new(1) }
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.leaves.stride
    }

    #[inline(always)]
    pub fn bitmaps(&self, leaf: Id) -> &[Leaf] {
        self.leaves.items.run((leaf & !LEAF) as usize * self.planes(), self.planes())
    }

    #[inline(always)]
    pub fn quad(&self, branch: Id) -> Quad {
        self.branches.items.get(branch as usize).quad
    }

    #[inline(always)]
    pub fn cached(&self, branch: Id) -> CachedResult {
        self.branches.items.get(branch as usize).cached()
    }

    #[inline(always)]
    pub fn set_cached(&self, branch: Id, cached: CachedResult) {
        self.branches.items.get(branch as usize).cached.store(cached.bits(), Ordering::Release);
    }

    /// Puts a waiter first in the list of a square that has no result of this `span`. `link` is told the next in it.
    #[inline(always)]
    pub fn request(
        &self,
        square: Id,
        span: u32,
        waiter: Waiter,
        link: impl Fn(Waiter),
        shared: bool,
    ) -> Request {
        let (branch, claimed) =
            (self.branches.items.get(square as usize), CachedResult::claimed(waiter).bits());
        loop {
            let cached = branch.cached();
            if cached.span == span {
                return Request::Known(cached.result);
            }
            link(std::hint::select_unpredictable(
                cached.waiter().is_some(),
                Waiter(cached.result),
                Waiter::NONE,
            ));
            if !shared {
                branch.cached.store(claimed, Ordering::Relaxed);
            } else if branch
                .cached
                .compare_exchange(cached.bits(), claimed, Ordering::AcqRel, Ordering::Relaxed)
                .is_err()
            {
                continue;
            }
            return Request::Waits { is_first: cached.waiter().is_none() };
        }
    }

    /// Gives a claimed square its result, and returns the first of those that wait for it.
    #[inline(always)]
    pub fn publish(&self, square: Id, cached: CachedResult, shared: bool) -> Waiter {
        let word = &self.branches.items.get(square as usize).cached;
        if shared {
            return Waiter(word.swap(cached.bits(), Ordering::AcqRel) as u32);
        }
        let claim = word.load(Ordering::Relaxed);
        word.store(cached.bits(), Ordering::Relaxed);
        Waiter(claim as u32)
    }

    #[inline(always)]
    pub fn prefetch_branch(&self, branch: Id) {
        self.branches.prefetch(branch, 1);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: Id) {
        self.leaves.prefetch(leaf & !LEAF, self.planes());
    }

    /// Pre-faults a page that new squares will use, up to so many pages `ahead`.
    pub fn prefault(&self, ahead: usize) {
        self.branches.items.prefault(self.branches.len(), ahead);
        self.leaves.items.prefault(self.leaves.len() * self.planes(), ahead);
    }

    pub fn leaf(&self, planes: &[Leaf], allocator: &mut ThreadAllocator) -> Id {
        leaf_id(self.leaves.intern(planes, &mut allocator.leaves))
    }

    pub fn branch(&self, quad: Quad, allocator: &mut ThreadAllocator) -> Id {
        self.branches.intern(&[quad], &mut allocator.branches)
    }

    /// Adds levels of branches, whose quarters are indices into the level below, on top of the squares with these
    /// `ids`. Returns the ids of the last.
    pub fn levels<'a>(
        &self,
        ids: Vec<Id>,
        levels: impl Iterator<Item = &'a [Quad]>,
        allocator: &mut ThreadAllocator,
    ) -> Vec<Id> {
        levels.fold(ids, |ids, quads| {
            quads.iter().map(|quad| self.branch(quad.map(|at| ids[at as usize]), allocator)).collect()
        })
    }

    /// Fills `ids` with those of a block of leaves, whose planes are side by side.
    pub fn leaves(&self, planes: &[Leaf], ids: &mut [Id], allocator: &mut ThreadAllocator) {
        self.leaves.intern_block(planes, self.planes(), ids, &mut allocator.leaves);
        ids.iter_mut().for_each(|id| *id = leaf_id(*id));
    }

    /// Fills `ids` with those of a block of branches.
    #[inline(never)]
    pub fn branches(&self, quads: &[Quad], ids: &mut [Id], allocator: &mut ThreadAllocator) {
        self.branches.intern_block(quads, 1, ids, &mut allocator.branches);
    }
}

fn leaf_id(number: u32) -> Id {
    if number == 0 { EMPTY } else { number | LEAF }
}
