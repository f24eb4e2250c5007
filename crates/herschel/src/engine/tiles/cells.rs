//! Reading and writing the cells of tiles. Coordinates stay within 2^61 of the origin.

use super::{HALO, SIDE, Tile, TilePosition, Tiles, visit};
use crate::kernel::dispatch;
use crate::kernel::interleaved::Interleaved;
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Canvas, Pattern};
use std::ops::Range;

const WIDTH: i64 = SIDE as i64;
const ROW: u32 = (1 << SIDE) - 1;

/// A tile's top-left cell.
fn corner((column, row): TilePosition) -> (i64, i64) {
    (column * WIDTH + row * (WIDTH / 2), row * WIDTH)
}

/// The part of a block of cells that falls in one tile.
struct Overlap {
    place: TilePosition,
    /// The block's rows in the tile, and the tile's row, halo included, of the first.
    rows: Range<usize>,
    first_row: usize,
    /// How far right of the tile's first own column the block starts.
    offset: i64,
}

/// The tiles under a block that is 32 columns wide and has its top-left cell at (`x`, `y`).
fn overlaps(x: i64, y: i64, height: usize) -> impl Iterator<Item = Overlap> {
    let bottom = y + height as i64;
    (y.div_euclid(WIDTH)..=(bottom - 1).div_euclid(WIDTH)).flat_map(move |row| {
        let (left, top) = corner((0, row));
        let rows = (top.max(y) - y) as usize..((top + WIDTH).min(bottom) - y) as usize;
        ((x - left).div_euclid(WIDTH)..=(x + 31 - left).div_euclid(WIDTH)).map(move |column| Overlap {
            place: (column, row),
            rows: rows.clone(),
            first_row: (top.max(y) - top) as usize + HALO,
            offset: x - left - column * WIDTH,
        })
    })
}

/// A row moved right by −31 to 31 columns.
fn moved(row: u32, by: i64) -> u32 {
    (u64::from(row) << 32 >> (32 - by)) as u32
}

impl Tiles {
    /// Replaces the cells with those of an even or `odd` generation.
    pub fn load(&mut self, pattern: &Pattern, odd: bool) {
        self.restart(odd);
        for ([x, y], planes) in pattern.near_leaves() {
            for (plane, rows) in planes.iter().enumerate() {
                self.flip(plane, x, y, rows);
            }
        }
    }

    /// Flips the bits of one plane that are set in `rows`, whose top-left cell is (`x`, `y`).
    pub fn flip(&mut self, plane: usize, x: i64, y: i64, rows: &[u32]) {
        for Overlap { place, rows: within, first_row, offset } in overlaps(x, y, rows.len()) {
            let mut change = BLANK;
            for (change, &row) in change[first_row..].iter_mut().zip(&rows[within]) {
                *change = (moved(row, offset) & ROW) << HALO;
            }
            if !bitmap::is_blank(&change) {
                let tile = self.by_place.get(&place).copied().unwrap_or_else(|| self.create(place));
                let (index, changes) = (self.index(tile, plane), Interleaved::from_rows(&change, self.lanes));
                self.cells[index].0.iter_mut().zip(changes.0).for_each(|(cells, change)| *cells ^= change);
                self.wake_around(tile, visit::sides_touched(&change));
            }
        }
    }

    /// Each tile, with its top-left cell. Some are empty.
    pub fn tiles(&self) -> impl Iterator<Item = (Tile, (i64, i64))> {
        (1..self.links.len() as Tile)
            .filter(|&tile| self.is_in_use(tile))
            .map(|tile| (tile, self.corner(tile)))
    }

    pub fn corner(&self, tile: Tile) -> (i64, i64) {
        corner(self.places[tile as usize])
    }

    /// One plane of a tile, in the first 28 rows and columns of a bitmap.
    pub fn rows(&self, tile: Tile, plane: usize) -> Bitmap {
        let rows = self.cells[self.index(tile, plane)].to_rows(self.lanes);
        std::array::from_fn(|y| rows[(y + HALO) % bitmap::SIDE] >> HALO)
    }

    pub fn population(&self) -> u64 {
        let occupied = |planes: &[Interleaved<32>]| {
            planes.iter().fold(BLANK, |any, plane| std::array::from_fn(|word| any[word] | plane.0[word]))
        };
        dispatch!(self.kernel.level(), _simd => {
            let mut population = 0;
            for planes in self.cells.chunks_exact(self.kernel.planes()) {
                population += u64::from(bitmap::population(&occupied(planes)));
            }
            population
        })
    }

    /// The first column and row with a cell, and those just past the last.
    pub fn bounds(&self) -> Option<[i64; 4]> {
        let [mut left, mut top, mut right, mut bottom] = [i64::MAX, i64::MAX, i64::MIN, i64::MIN];
        for (tile, (x, y)) in self.tiles() {
            if left <= x && top <= y && x + WIDTH <= right && y + WIDTH <= bottom {
                continue;
            }
            for plane in 0..self.kernel.planes() {
                for (cells, y) in self.rows(tile, plane).into_iter().zip(y..).filter(|&(cells, _)| cells != 0)
                {
                    (left, top) = (left.min(x + i64::from(cells.trailing_zeros())), top.min(y));
                    (right, bottom) = (right.max(x + i64::from(cells.ilog2()) + 1), bottom.max(y + 1));
                }
            }
        }
        (left < right).then_some([left, top, right, bottom])
    }

    /// The cells of the tiles whose top-left cell is wanted.
    pub fn pattern_of(&self, is_wanted: impl Fn((i64, i64)) -> bool) -> Pattern {
        let mut canvas = Canvas::default();
        for (tile, (x, y)) in self.tiles().filter(|&(_, corner)| is_wanted(corner)) {
            for plane in (0..self.kernel.planes())
                .filter(|&plane| self.cells[self.index(tile, plane)] != Interleaved::BLANK)
            {
                canvas.stamp(plane, x, y, &self.rows(tile, plane));
            }
        }
        canvas.into_pattern()
    }
}
