//! Fast queries that a soup search makes many times for each soup.

use super::{HALO, Tile, Tiles, visit};
use crate::kernel::dispatch;
use crate::kernel::interleaved::Interleaved;
use crate::pattern::Bitmap;
use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask, mask32x16, u32x16};
use std::sync::atomic::Ordering;

impl Tiles {
    pub fn planes(&self) -> usize {
        self.kernel.planes()
    }

    pub fn level(&self) -> Level {
        self.kernel.level()
    }

    /// Calls `see` for each tile, with its top-left cell, the number of its set bits and whether it is awake.
    pub fn survey(&self, mut see: impl FnMut(Tile, (i64, i64), u32, bool)) {
        // Bits are counted many times faster with the processor's own instructions.
        dispatch!(self.kernel.level(), _simd => {
            for (tile, corner) in self.tiles() {
                let planes = &self.cells[self.index(tile, 0)..self.index(tile + 1, 0)];
                let bits = planes.iter().map(|plane| plane.0.iter().map(|word| word.count_ones()).sum::<u32>()).sum();
                see(tile, corner, bits, self.woken[tile as usize].load(Ordering::Relaxed) != 0);
            }
        })
    }

    /// Calls `found` with each group of a tile's cells that are linked by steps of at most two columns and rows:
    /// its shape, the corner of its box, and whether no cell of another tile belongs to it. There is one plane.
    pub fn clusters(&self, tile: Tile, mut found: impl FnMut(&Bitmap, [i64; 2], bool)) {
        let (left, top) = self.corner(tile);
        dispatch!(self.kernel.level(), simd => {
            let all = visit::HaloMasks::new(simd).around(simd, &self.links[tile as usize], |tile| &self.cells[tile as usize]);
            let (all, mut rest) = (halves(simd, all.to_rows(self.lanes)), halves(simd, self.cells[tile as usize].to_rows(self.lanes)));
            while rows_used(rest) != 0 {
                let cluster = flooded(simd, first_cell(simd, rest), all);
                let own = [cluster[0] & rest[0], cluster[1] & rest[1]];
                rest = [rest[0] ^ own[0], rest[1] ^ own[1]];
                let x = (own[0] | own[1]).as_slice().iter().fold(0, |any, row| any | row).trailing_zeros();
                let y = rows_used(own).trailing_zeros();
                let mut rows = [0; 64];
                (own[0] >> x).store_slice(&mut rows[..16]);
                (own[1] >> x).store_slice(&mut rows[16..32]);
                let corner = [left + i64::from(x) - HALO as i64, top + i64::from(y) - HALO as i64];
                let is_whole = rows_used([cluster[0] ^ own[0], cluster[1] ^ own[1]]) == 0;
                found(rows[y as usize..].first_chunk().expect("blank rows follow"), corner, is_whole);
            }
        })
    }

    /// Frees a tile with its cells. Its neighbours are not woken, so they must go too.
    pub fn discard(&mut self, tile: Tile) {
        let planes = self.index(tile, 0)..self.index(tile + 1, 0);
        self.cells[planes.clone()].fill(Interleaved::BLANK);
        self.other[planes].fill(Interleaved::BLANK);
        *self.woken[tile as usize].get_mut() = 0;
        self.release(tile);
    }
}

/// The upper and lower rows of a bitmap.
type Halves<S> = [u32x16<S>; 2];

#[inline(always)]
fn halves<S: Simd>(simd: S, rows: Bitmap) -> Halves<S> {
    [u32x16::from_slice(simd, &rows[..16]), u32x16::from_slice(simd, &rows[16..])]
}

/// A bit for each row that has a cell.
#[inline(always)]
fn rows_used<S: Simd>([upper, lower]: Halves<S>) -> u64 {
    upper.simd_ne(0).to_bitmask() | lower.simd_ne(0).to_bitmask() << 16
}

#[inline(always)]
fn first_cell<S: Simd>(simd: S, mut cells: Halves<S>) -> Halves<S> {
    let (row, blank) = (1 << rows_used(cells).trailing_zeros(), u32x16::splat(simd, 0));
    for (half, rows) in cells.iter_mut().enumerate() {
        *rows =
            mask32x16::from_bitmask(simd, row >> (16 * half) & 0xffff).select(*rows & (blank - *rows), blank);
    }
    cells
}

/// Flood fill: the cells of `all` that can be reached from `reached` by steps of at most two columns and rows.
#[inline(always)]
fn flooded<S: Simd>(simd: S, mut reached: Halves<S>, all: Halves<S>) -> Halves<S> {
    let blank = u32x16::splat(simd, 0);
    loop {
        let mut wide = reached;
        for rows in &mut wide {
            *rows |= *rows << 1 | *rows << 2 | *rows >> 1 | *rows >> 2;
        }
        let mut next = all;
        for (next, [above, rows, below]) in
            next.iter_mut().zip([[blank, wide[0], wide[1]], [wide[0], wide[1], blank]])
        {
            *next &= above.slide::<14>(rows)
                | above.slide::<15>(rows)
                | rows
                | rows.slide::<1>(below)
                | rows.slide::<2>(below);
        }
        if (next[0] ^ reached[0] | next[1] ^ reached[1]).simd_eq(0).all_true() {
            return reached;
        }
        reached = next;
    }
}
