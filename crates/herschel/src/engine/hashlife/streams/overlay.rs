//! A square that is kept as two, one for each direction of its streams, so that their cells need not be merged.
//!
//! An overlay is a branch whose first two quarters are its halves, which have its own level and contain no overlay.
//! Their results cannot come to contain one either: a rigid half has one velocity, so no part of it is split into two
//! that both have a result.

use crate::engine::hashlife::leaves::Leaves;
use crate::engine::hashlife::store::{Leaf, NO_SQUARE, SquareCounts, Store, ThreadAllocator};
use crate::engine::hashlife::task::Square;
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, Pattern, Quad, derive};

/// Smaller squares are merged, so the kernel never meets an overlay.
const SMALLEST_OVERLAY: u32 = LEAF_LEVEL + 2;

/// The most that [`quarters`] makes.
pub(in crate::engine::hashlife) const MOST_NEW_SQUARES: SquareCounts =
    SquareCounts { leaves: 16, branches: 4 };

#[inline(always)]
pub(super) fn halves(quad: Quad) -> Option<[Id; 2]> {
    (quad[3] == NO_SQUARE).then_some([quad[0], quad[1]])
}

/// The square of `level` that has the cells of both halves.
pub(in crate::engine::hashlife) fn of(
    store: &Store,
    level: u32,
    [a, b]: [Id; 2],
    allocator: &mut ThreadAllocator,
) -> Id {
    if a == EMPTY || b == EMPTY {
        a | b
    } else if level >= SMALLEST_OVERLAY {
        store.branch([a, b, EMPTY, NO_SQUARE], allocator)
    } else if level > LEAF_LEVEL {
        store.branch(open(store, level, [a, b], allocator), allocator)
    } else {
        let [a, b] = [a, b].map(|leaf| store.bitmaps(leaf)[0].0);
        store.leaf(&[Leaf { 0: std::array::from_fn(|at| a[at] | b[at]) }], allocator)
    }
}

fn quarters_of_half(store: &Store, half: Id) -> Quad {
    let quad = store.quad(half);
    assert!(halves(quad).is_none(), "overlays do not nest");
    quad
}

#[cold]
fn open(store: &Store, level: u32, halves: [Id; 2], allocator: &mut ThreadAllocator) -> Quad {
    let [a, b] = halves.map(|half| quarters_of_half(store, half));
    std::array::from_fn(|at| of(store, level - 1, [a[at], b[at]], allocator))
}

/// The quarters of a branch or an overlay.
#[inline(always)]
pub(in crate::engine::hashlife) fn quarters(
    store: &Store,
    square: Square,
    allocator: &mut ThreadAllocator,
) -> Quad {
    let quad = store.quad(square.id);
    halves(quad).map_or(quad, |halves| open(store, square.level, halves, allocator))
}

/// The cells of a branch that may contain overlays.
pub(in crate::engine::hashlife) fn flattened(store: &Store, leaves: &Leaves, root: Square) -> Pattern {
    let quarters = |_, [a, b]: [Id; 2]| {
        let [a, b] = halves(store.quad(a)).unwrap_or([a, b]).map(|half| quarters_of_half(store, half));
        std::array::from_fn(|at| [a[at], b[at]])
    };
    derive(1, root.level, quarters(root.level, [root.id, EMPTY]), quarters, |halves, planes| {
        let [a, b] = halves.map(|half| leaves.rows(store, half));
        planes[0] = std::array::from_fn(|y| a[y] | b[y]);
    })
}
