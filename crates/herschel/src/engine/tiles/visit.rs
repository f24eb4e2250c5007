//! The inner loop: pull a tile's halo, step it, and flag what must wake. It has one branch, which is rarely taken.

use super::range::{BATCH, MissingNeighbours, StepRange, TileWorker, Visits};
use super::{HALO, Links, NO_TILE, SIDE, Tile};
use crate::kernel::interleaved::{self, Interleaved};
use crate::kernel::{KernelJob, Logic, Vector};
use crate::pattern::{Bitmap, MAX_PLANES};
use fearless_simd::{Select, Simd, SimdBase, SimdMask, u32x8};
use std::sync::atomic::Ordering;

/// The columns that a tile owns.
const OWN: u32 = ((1 << SIDE) - 1) << HALO;
const HALF: u32 = SIDE as u32 / 2;

/// For each of a tile's links, the columns of it that the linked tile sees.
const SEEN_BY: [u32; 8] = {
    let (west, east) = (OWN & OWN >> (SIDE - HALO), OWN & OWN << (SIDE - HALO));
    let (left, right) = (OWN & u32::MAX >> HALF, OWN & u32::MAX << HALF);
    [west, left, right, east, right, left, OWN, OWN]
};

/// A bit for each side whose neighbour has one of these cells in its halo.
pub(super) fn sides_touched(rows: &Bitmap) -> u8 {
    let any = rows.iter().fold(0, |any, row| any | row);
    let (top, bottom) = (rows[HALO] | rows[HALO + 1], rows[SIDE] | rows[SIDE + 1]);
    let facing = [any, top, top, any, bottom, bottom];
    (0..facing.len()).map(|side| u8::from(facing[side] & SEEN_BY[side] != 0) << side).sum()
}

impl KernelJob for Visits<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self(mut range, TileWorker { tiles, visits, missing_neighbours, scratch, changes, targets, .. }) =
            self;
        let due = range.take_due(simd, tiles);
        *visits = due.len();
        let StepRange { from, to, first, links, woken, dummy_flag, twice, odd, .. } = range;
        let (planes, lanes) = (logic.planes(), Vector::<S>::LEN);
        let word = |row| interleaved::place(row, 32, lanes);
        let (own, halo) = (rows_of::<S>(HALO..HALO + SIDE, OWN), HaloMasks::new(simd));
        let (mut square, mut next) =
            ([Interleaved::<32>::BLANK; MAX_PLANES], [Interleaved::BLANK; MAX_PLANES]);

        for batch in due.chunks(BATCH) {
            for (&tile, changes) in batch.iter().zip(&mut *changes) {
                for (plane, square) in square[..planes].iter_mut().enumerate() {
                    *square = halo
                        .around(simd, &links[tile as usize], |tile| &from[tile as usize * planes + plane]);
                }
                for generation in 0..1 + usize::from(twice) {
                    interleaved::step(simd, logic, odd ^ (generation == 1), &square, &mut next, scratch);
                    square[..planes].copy_from_slice(&next[..planes]);
                }
                let mut changed = Interleaved::<32>::BLANK;
                for (plane, square) in square[..planes].iter().enumerate() {
                    let old = &from[tile as usize * planes + plane];
                    let new = &mut to[(tile - first) as usize * planes + plane];
                    for vector in 0..32 / lanes {
                        let cells = square.get(simd, vector) & own.get(simd, vector);
                        let change = cells ^ old.get(simd, vector);
                        new.set::<S>(vector, cells);
                        changed.set::<S>(vector, changed.get(simd, vector) | change);
                    }
                }
                *changes = changed;
            }
            for ((&tile, changed), targets) in batch.iter().zip(&*changes).zip(&mut *targets) {
                let mut any = changed.get(simd, 0);
                for vector in 1..32 / lanes {
                    any |= changed.get(simd, vector);
                }
                let top = changed.0[word(HALO)] | changed.0[word(HALO + 1)];
                let bottom = changed.0[word(SIDE)] | changed.0[word(SIDE + 1)];
                let seen = seen_from(simd, union_of_lanes::<S>(any), [0, 3, 6, 7])
                    | seen_from(simd, top, [1, 2])
                    | seen_from(simd, bottom, [4, 5]);
                let around = u32x8::from_slice(simd, &links[tile as usize]);
                seen.simd_eq(0).select(u32x8::splat(simd, dummy_flag), around).store_slice(targets);
            }
            for (&tile, targets) in batch.iter().zip(&*targets) {
                targets[..7].iter().for_each(|&target| woken[target as usize].store(1, Ordering::Relaxed));
                let missing = u32x8::from_slice(simd, targets).simd_eq(NO_TILE);
                if missing.any_true() {
                    missing_neighbours.push(MissingNeighbours { tile, sides: missing.to_bitmask() as u8 });
                }
            }
        }
    }
}

/// For each of these links, the columns of a row that the linked tile sees.
#[inline(always)]
fn seen_from<S: Simd, const N: usize>(simd: S, row: u32, sides: [usize; N]) -> u32x8<S> {
    let mut columns = [0; 8];
    for side in sides {
        columns[side] = SEEN_BY[side];
    }
    u32x8::splat(simd, row) & u32x8::from_slice(simd, &columns)
}

/// Left to itself, the compiler takes the lanes out one at a time.
#[inline(always)]
fn union_of_lanes<S: Simd>(mut rows: Vector<S>) -> u32 {
    if Vector::<S>::LEN > 8 {
        rows |= rows.slide::<8>(rows);
    }
    if Vector::<S>::LEN > 4 {
        rows |= rows.slide::<4>(rows);
    }
    rows |= rows.slide::<2>(rows);
    (rows | rows.slide::<1>(rows)).as_slice()[0]
}

/// The cells of these rows.
#[inline(always)]
fn rows_of<S: Simd>(rows: std::ops::Range<usize>, cells: u32) -> Interleaved<32> {
    let mut interleaved = Interleaved::BLANK;
    rows.for_each(|row| interleaved.0[interleaved::place(row, 32, Vector::<S>::LEN)] = cells);
    interleaved
}

/// The rows of the halo above and below.
pub(super) struct HaloMasks([Interleaved<32>; 2]);

impl HaloMasks {
    #[inline(always)]
    pub fn new<S: Simd>(_: S) -> HaloMasks {
        // If the compiler knows the masks, it moves the rows with three shuffles where one gate would do.
        HaloMasks(std::hint::black_box([
            rows_of::<S>(0..HALO, u32::MAX),
            rows_of::<S>(HALO + SIDE..32, u32::MAX),
        ]))
    }

    /// A tile's cells with those around it.
    #[inline(always)]
    pub fn around<'a, S: Simd>(
        &self,
        simd: S,
        links: &Links,
        cells: impl Fn(Tile) -> &'a Interleaved<32>,
    ) -> Interleaved<32> {
        let lanes = Vector::<S>::LEN;
        let (own, west, east) = (cells(links[6]), cells(links[0]), cells(links[3]));
        let pairs = [[cells(links[1]), cells(links[2])], [cells(links[5]), cells(links[4])]];
        let mut square = Interleaved::BLANK;
        for vector in 0..32 / lanes {
            // Each row takes cells from a tile on its left and one on its right. Above and below, they are half as far.
            let (mut left, mut right) = (west.get(simd, vector), east.get(simd, vector));
            let (mut cells, mut shifts) = (own.get(simd, vector), Vector::<S>::splat(simd, SIDE as u32));
            for (row, theirs) in [(0, SIDE), (1, SIDE + 1), (30, HALO), (31, HALO + 1)] {
                let (to, from) = (interleaved::place(row, 32, lanes), interleaved::place(theirs, 32, lanes));
                if to / lanes == vector {
                    let (pair, lane) = (pairs[row / 16], self.0[row / 16].get(simd, vector));
                    // WebAssembly and SSE2 cannot shift each lane by its own amount.
                    if lanes == 4 {
                        cells |= lane & (pair[0].0[from] >> HALF | pair[1].0[from] << HALF);
                        continue;
                    }
                    left |= lane & pair[0].0[from];
                    right |= lane & pair[1].0[from];
                    shifts.as_mut_slice()[to % lanes] = HALF;
                }
            }
            let sides = match lanes {
                4 => left >> SIDE as u32 | right << SIDE as u32,
                _ => left >> shifts | right << shifts,
            };
            square.set::<S>(vector, cells | sides);
        }
        square
    }
}
