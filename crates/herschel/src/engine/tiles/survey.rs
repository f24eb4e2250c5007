//! What analysis asks of tiles many times a soup.

use super::{Tile, Tiles};
use crate::kernel::woven::Woven;
use fearless_simd::dispatch;
use std::sync::atomic::Ordering;

impl Tiles {
    pub fn planes(&self) -> usize {
        self.kernel.planes()
    }

    /// Removes every cell and goes to an even or `odd` generation.
    pub fn restart(&mut self, odd: bool) {
        self.clear();
        self.odd = odd;
    }

    /// Calls `see` for each tile, with its top-left cell, the number of its set bits and whether it is awake.
    pub fn survey(&self, mut see: impl FnMut(Tile, (i64, i64), u32, bool)) {
        // Bits are counted many times faster with the processor's own instructions.
        dispatch!(self.kernel.level(), _ => {
            for (tile, corner) in self.tiles() {
                let planes = &self.cells[self.index(tile, 0)..self.index(tile + 1, 0)];
                let bits = planes.iter().map(|plane| plane.0.iter().map(|word| word.count_ones()).sum::<u32>()).sum();
                see(tile, corner, bits, self.woken[tile as usize].load(Ordering::Relaxed) != 0);
            }
        })
    }

    /// Gives up a tile with its cells. Its neighbours are not woken, so they must go too.
    pub fn discard(&mut self, tile: Tile) {
        let planes = self.index(tile, 0)..self.index(tile + 1, 0);
        self.cells[planes.clone()].fill(Woven::BLANK);
        self.other[planes].fill(Woven::BLANK);
        *self.woken[tile as usize].get_mut() = 0;
        self.release(tile);
    }
}
