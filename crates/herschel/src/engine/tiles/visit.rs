//! The inner loop: pull a tile's halo, step it, and flag what must wake. It has one branch, which is rarely taken.

use super::{GROUP, HALO, Hand, Links, NOWHERE, SIDE, Tile};
use crate::kernel::woven::{self, Woven};
use crate::kernel::{Job, Logic, Vector};
use crate::pattern::{Bitmap, MAX_PLANES};
use fearless_simd::{Simd, SimdBase, SimdMask};
use std::sync::atomic::{AtomicU8, Ordering};

/// The columns that a tile owns.
const OWN: u32 = ((1 << SIDE) - 1) << HALO;
const HALF: u32 = SIDE as u32 / 2;

/// For each side, the columns of a tile that the neighbour there sees.
const SEEN_BY: [u32; 6] = {
    let (west, east) = (OWN & OWN >> (SIDE - HALO), OWN & OWN << (SIDE - HALO));
    let (left, right) = (OWN & u32::MAX >> HALF, OWN & u32::MAX << HALF);
    [west, left, right, east, right, left]
};

/// A tile that changed beside a place with no tile, and a bit for each side that must wake.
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
        let (mut square, mut between) = ([Woven::BLANK; MAX_PLANES], [Woven::BLANK; MAX_PLANES]);

        for &tile in tiles {
            let around = &links[tile as usize];
            for (plane, square) in square[..planes].iter_mut().enumerate() {
                *square = with_halo(simd, around, |tile| &from[tile as usize * planes + plane]);
            }
            woven::step(simd, logic, odd, &square, &mut between, &mut hand.scratch);
            if twice {
                woven::step(simd, logic, !odd, &between, &mut square, &mut hand.scratch);
            } else {
                square[..planes].copy_from_slice(&between[..planes]);
            }

            let mut changed = Vector::<S>::splat(simd, 0);
            for (plane, square) in square[..planes].iter().enumerate() {
                let old = &from[tile as usize * planes + plane];
                let new = &mut to[(tile - first) as usize * planes + plane];
                for vector in 0..32 / lanes {
                    let cells = square.get(simd, vector) & own.get(simd, vector);
                    changed |= cells ^ old.get(simd, vector);
                    new.set::<S>(vector, cells);
                }
            }

            // The lanes that hold the top and bottom rows may hold others, which at worst wakes a tile in vain.
            let (top, bottom) = (changed[word(HALO) % lanes], changed[word(SIDE) % lanes]);
            let sees = [
                any_in::<S>(changed, SEEN_BY[0]),
                top & SEEN_BY[1] != 0,
                top & SEEN_BY[2] != 0,
                any_in::<S>(changed, SEEN_BY[3]),
                bottom & SEEN_BY[4] != 0,
                bottom & SEEN_BY[5] != 0,
                any_in::<S>(changed, OWN),
            ];
            let mut lowest = Tile::MAX;
            for (&sees, &link) in sees.iter().zip(around) {
                let target = std::hint::select_unpredictable(sees, link, spare_flag);
                woken[target as usize].store(1, Ordering::Relaxed);
                lowest = lowest.min(target);
            }
            if lowest == NOWHERE {
                let sides = (0..SEEN_BY.len()).map(|side| u8::from(sees[side]) << side).sum();
                hand.growth.push(Growth { tile, sides });
            }
        }
    }
}

#[inline(always)]
fn any_in<S: Simd>(rows: Vector<S>, columns: u32) -> bool {
    !(rows & columns).simd_eq(0).all_true()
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
