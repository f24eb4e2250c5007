//! The 3×3 squares of cells that occur in a pattern, found on its distinct squares.

use super::bitmap::{BLANK, SIDE, ones};
use super::{EMPTY, LEAF_LEVEL, Pattern, Quad};
use foldhash::HashSet;

impl Pattern {
    /// Marks each 3×3 square of its first plane that has a cell, unless the middle cell is set in its second plane.
    /// The index holds the rows from the top, each from the left, from the low bit up.
    pub(crate) fn mark_neighbourhoods(&self, seen: &mut [bool; 512]) {
        for [nw, ne, sw, se] in self.leaf_blocks() {
            let rows = |plane: usize| -> [u64; SIDE + 2] {
                let [nw, ne, sw, se] = [nw, ne, sw, se].map(|id| self.leaf(id).get(plane).unwrap_or(&BLANK));
                std::array::from_fn(|y| {
                    let (west, east) = if y < SIDE { (nw, ne) } else { (sw, se) };
                    u64::from(west[y % SIDE]) | u64::from(east[y % SIDE]) << SIDE
                })
            };
            let (cells, skipped) = (rows(0), rows(1));
            for (y, &[above, row, below]) in cells.array_windows().enumerate() {
                let any = above | row | below;
                let corners = (any | any >> 1 | any >> 2) & !(skipped[y + 1] >> 1) & u64::from(u32::MAX);
                for x in ones(corners) {
                    seen[(above >> x & 7 | (row >> x & 7) << 3 | (below >> x & 7) << 6) as usize] = true;
                }
            }
        }
    }

    /// Each distinct block of 2×2 leaves that has a cell. Every 3×3 square starts in the first leaf of one.
    fn leaf_blocks(&self) -> HashSet<Quad> {
        let around_root =
            |at: usize| std::array::from_fn(|place| if place == at { self.root() } else { EMPTY });
        let mut blocks: HashSet<Quad> = (0..4).map(around_root).collect();
        for level in (LEAF_LEVEL + 1..=self.level()).rev() {
            let starting_in_first = |block: &Quad| {
                let quarters = block.map(|id| self.quad(level, id));
                [0, 1, 2, 3].map(|start| {
                    [0, 1, 2, 3].map(|part| {
                        let (column, row) = ((start & 1) + (part & 1), (start >> 1) + (part >> 1));
                        quarters[row & 2 | column >> 1][(row & 1) << 1 | column & 1]
                    })
                })
            };
            blocks = blocks.iter().flat_map(starting_in_first).filter(|&block| block != [EMPTY; 4]).collect();
        }
        blocks
    }
}
