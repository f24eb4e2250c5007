//! What analysis asks of tiles many times a soup.

use super::{Tile, Tiles};
use fearless_simd::dispatch;

impl Tiles {
    pub fn planes(&self) -> usize {
        self.kernel.planes()
    }

    /// Removes every cell and goes to an even or `odd` generation.
    pub fn restart(&mut self, odd: bool) {
        self.clear();
        self.odd = odd;
    }

    /// Calls `see` for each tile that has cells, with its top-left cell, its set bits and whether it is awake.
    pub fn survey(&self, mut see: impl FnMut(Tile, (i64, i64), u32, bool)) {
        // Bits are counted many times faster with the processor's own instructions.
        dispatch!(self.kernel.level(), _ => {
            for (planes, tile) in self.cells.chunks_exact(self.planes()).zip(0..) {
                let bits = planes.iter().map(|plane| plane.0.iter().map(|word| word.count_ones()).sum::<u32>()).sum();
                if bits != 0 {
                    let is_awake = self.woken[tile as usize].load(std::sync::atomic::Ordering::Relaxed) != 0;
                    see(tile, self.corner(tile), bits, is_awake);
                }
            }
        })
    }
}
