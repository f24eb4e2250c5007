//! The inner loop: pull a tile's halo, step it, and flag what must wake. It has one branch, which is rarely taken.

use super::{GROUP, HALO, Hand, Links, NOWHERE, SIDE, Tile};
use crate::kernel::woven::{self, Woven};
use crate::kernel::{Job, Logic, Vector};
use crate::pattern::Bitmap;
use fearless_simd::{Select, Simd, SimdBase, SimdMask, u32x8};
use std::sync::atomic::{AtomicU8, Ordering};

/// The columns that a tile owns.
const OWN: u32 = ((1 << SIDE) - 1) << HALO;
const HALF: u32 = SIDE as u32 / 2;

/// A visit is one long chain of dependent instructions, of which a processor overlaps hardly two. So each stage
/// is done for this many tiles before the next.
pub(super) const BATCH: usize = 16;

/// For each of a tile's links, the columns of it that the linked tile sees.
const SEEN_BY: [u32; 8] = {
    let (west, east) = (OWN & OWN >> (SIDE - HALO), OWN & OWN << (SIDE - HALO));
    let (left, right) = (OWN & u32::MAX >> HALF, OWN & u32::MAX << HALF);
    [west, left, right, east, right, left, OWN, OWN]
};

/// A tile that changed beside a place with no tile, and a bit for each such side.
pub(super) struct Growth {
    pub tile: Tile,
    pub sides: u8,
}

/// A bit for each side whose neighbour has one of these cells in its halo.
pub(super) fn sides_touched(rows: &Bitmap) -> u8 {
    let any = rows.iter().fold(0, |any, row| any | row);
    let (top, bottom) = (rows[HALO] | rows[HALO + 1], rows[SIDE] | rows[SIDE + 1]);
    let facing = [any, top, top, any, bottom, bottom];
    (0..facing.len()).map(|side| u8::from(facing[side] & SEEN_BY[side] != 0) << side).sum()
}

/// One thread's share of a step.
pub(super) struct Visits<'a> {
    /// In rising order.
    pub tiles: &'a [Tile],
    pub from: &'a [Woven<32>],
    /// The other copy, from the tile `first` on.
    pub to: &'a mut [Woven<32>],
    pub first: Tile,
    pub links: &'a [Links],
    pub woken: &'a [AtomicU8],
    /// A flag that nobody reads, set in place of those of tiles that may sleep.
    pub spare_flag: Tile,
    pub twice: bool,
    pub odd: bool,
}

impl Visits<'_> {
    pub fn split(mut self, parts: usize, planes: usize) -> Vec<Self> {
        let mut shares = Vec::with_capacity(parts);
        for part in (1..parts).rev() {
            let (head, tiles) = self.tiles.split_at(self.tiles.len() * part / (part + 1));
            let Some(&first) = tiles.first() else { continue };
            let (kept, to) = self.to.split_at_mut(first as usize * planes);
            shares.push(Visits {
                tiles,
                to,
                first,
                spare_flag: self.spare_flag + (part * GROUP) as Tile,
                ..self
            });
            self = Visits { tiles: head, to: kept, ..self };
        }
        shares.push(self);
        shares
    }
}

impl Job for (Visits<'_>, &mut Hand) {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let (Visits { tiles, from, to, first, links, woken, spare_flag, twice, odd }, hand) = self;
        let (planes, lanes) = (logic.planes(), Vector::<S>::LEN);
        let word = |row| woven::place(row, 32, lanes);
        let mut own = Woven([OWN; 32]);
        for row in [0, 1, 30, 31] {
            own.0[word(row)] = 0;
        }
        let Hand { scratch, growth, squares, targets } = hand;
        squares.iter_mut().for_each(|squares| squares.resize(BATCH * planes, Woven::BLANK));
        let [mut square, mut next] = squares.each_mut().map(|squares| &mut squares[..]);

        for batch in tiles.chunks(BATCH) {
            for (&tile, square) in batch.iter().zip(square.chunks_exact_mut(planes)) {
                for (plane, square) in square.iter_mut().enumerate() {
                    *square =
                        with_halo(simd, &links[tile as usize], |tile| &from[tile as usize * planes + plane]);
                }
            }
            for generation in 0..1 + usize::from(twice) {
                for (square, next) in
                    square.chunks_exact(planes).zip(next.chunks_exact_mut(planes)).take(batch.len())
                {
                    woven::step(simd, logic, odd ^ (generation == 1), square, next, scratch);
                }
                std::mem::swap(&mut square, &mut next);
            }

            for ((&tile, square), targets) in batch.iter().zip(square.chunks_exact(planes)).zip(&mut *targets)
            {
                let mut changed = Woven::<32>::BLANK;
                let mut any = Vector::<S>::splat(simd, 0);
                for (plane, square) in square.iter().enumerate() {
                    let old = &from[tile as usize * planes + plane];
                    let new = &mut to[(tile - first) as usize * planes + plane];
                    for vector in 0..32 / lanes {
                        let cells = square.get(simd, vector) & own.get(simd, vector);
                        let change = cells ^ old.get(simd, vector);
                        new.set::<S>(vector, cells);
                        changed.set::<S>(vector, changed.get(simd, vector) | change);
                        any |= change;
                    }
                }
                let top = changed.0[word(HALO)] | changed.0[word(HALO + 1)];
                let bottom = changed.0[word(SIDE)] | changed.0[word(SIDE + 1)];
                let seen = seen_from(simd, union_of_lanes::<S>(any), [0, 3, 6, 7])
                    | seen_from(simd, top, [1, 2])
                    | seen_from(simd, bottom, [4, 5]);
                let around = u32x8::from_slice(simd, &links[tile as usize]);
                let chosen = seen.simd_eq(0).select(u32x8::splat(simd, spare_flag), around);
                chosen.store_slice(targets);
                let missing = chosen.simd_eq(NOWHERE);
                if missing.any_true() {
                    growth.push(Growth { tile, sides: missing.to_bitmask() as u8 });
                }
            }
            for targets in &targets[..batch.len()] {
                targets[..7].iter().for_each(|&target| woken[target as usize].store(1, Ordering::Relaxed));
            }
        }
    }
}

/// For each of these links, the columns of a row that the linked tile sees.
#[inline(always)]
fn seen_from<S: Simd, const N: usize>(simd: S, row: u32, sides: [usize; N]) -> u32x8<S> {
    let mut columns = [0; 8];
    sides.into_iter().for_each(|side| columns[side] = SEEN_BY[side]);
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

#[inline(always)]
fn with_halo<'a, S: Simd>(simd: S, links: &Links, cells: impl Fn(Tile) -> &'a Woven<32>) -> Woven<32> {
    let lanes = Vector::<S>::LEN;
    let (own, west, east) = (cells(links[6]), cells(links[0]), cells(links[3]));
    let (above, below) = ((cells(links[1]), cells(links[2])), (cells(links[5]), cells(links[4])));
    let mut square = Woven::BLANK;
    for vector in 0..32 / lanes {
        let sides = west.get(simd, vector) >> SIDE as u32 | east.get(simd, vector) << SIDE as u32;
        square.set::<S>(vector, own.get(simd, vector) | sides);
    }
    add_row(simd, &mut square, 0, above, SIDE);
    add_row(simd, &mut square, 1, above, SIDE + 1);
    add_row(simd, &mut square, 30, below, HALO);
    add_row(simd, &mut square, 31, below, HALO + 1);
    square
}

/// Fills a row of the halo from a row of the two tiles above or below.
#[inline(always)]
fn add_row<S: Simd>(
    simd: S,
    square: &mut Woven<32>,
    row: usize,
    (left, right): (&Woven<32>, &Woven<32>),
    theirs: usize,
) {
    let lanes = Vector::<S>::LEN;
    let (to, from) = (woven::place(row, 32, lanes), woven::place(theirs, 32, lanes));
    let cells =
        Vector::<S>::splat(simd, left.0[from]) >> HALF | Vector::<S>::splat(simd, right.0[from]) << HALF;
    let mut lane = Woven::<32>::BLANK;
    lane.0[to] = u32::MAX;
    square.set::<S>(to / lanes, square.get(simd, to / lanes) | cells & lane.get(simd, to / lanes));
}
