//! What lets a wave pass over a board whose top edge is twisted, shifted or joined to a side.
//!
//! ```text
//!   the board        its rim
//! ┌───────────┐   ┌───────────┐    Such an edge makes every column wait for others, far away. So the board takes
//! │░░░░░░░░░░░│◀──│           │    its top and bottom edges for dead, and each generation spoils one more row
//! │           │──▶│░░░░░░░░░░░│    there. Before a wave, twice as many rows as it will spoil are copied to a low
//! │           │   ├───────────┤    board, the *rim*, which has the true edges and is stepped a generation at a
//! ┆           ┆ ┌▶│░░░░░░░░░░░│    time. The rim spoils from its middle. Afterwards its outer rows replace the
//! │           │─┘ │           │    board's, and meanwhile ghosts copy from whichever of the two is sound.
//! │░░░░░░░░░░░│◀──└───────────┘
//! └───────────┘
//! ```

use super::cut::Sheet;
use crate::geometry::Topology;

#[derive(Clone, Copy)]
pub(super) struct Rim {
    /// The generations in a wave. The rim is four times as high: a sound and a spoilt part at each edge.
    depth: i64,
    board_height: i64,
}

impl Rim {
    /// A board must be this many times as high as its rim, or that would cost more than it saves.
    const BOARD_PER_RIM: usize = 4;
    /// A rule with shallower waves is dear enough for memory to keep up with it.
    const LEAST_DEPTH: u64 = 4;

    /// The rim for waves of this depth, if the board needs one and is high enough.
    pub fn of(topology: &Topology, height: usize, depth: u64) -> Option<Self> {
        // Two columns are tried, since on a sphere the first sees itself.
        let is_crooked = [0, 1].iter().any(|&x| topology.seen_at(x, -1).is_some_and(|seen| seen.0 != x));
        let rim = Self { depth: depth as i64, board_height: height as i64 };
        (depth >= Self::LEAST_DEPTH && is_crooked && rim.height() <= height / Self::BOARD_PER_RIM)
            .then_some(rim)
    }

    pub fn height(self) -> usize {
        4 * self.depth as usize
    }

    /// The board's row that one of the rim's, or one just outside it, stands for.
    fn board_row(self, y: i64) -> i64 {
        if y < 2 * self.depth { y } else { y + self.board_height - 4 * self.depth }
    }

    /// The rim's row for one of the board's that a wave spoils.
    fn sound_row(self, y: i64) -> Option<i64> {
        let from_bottom = self.board_height - y;
        (y < self.depth).then_some(y).or((from_bottom <= self.depth).then_some(4 * self.depth - from_bottom))
    }

    /// As [`Topology::seen_at`], for a place just outside one sheet and a cell that is sound in either.
    pub fn seen_at(self, topology: &Topology, sheet: Sheet, x: i64, y: i64) -> Option<(Sheet, i64, i64)> {
        let y = match sheet {
            Sheet::Board => (0..self.board_height).contains(&y).then_some(y)?,
            Sheet::Rim => self.board_row(y),
        };
        let (x, y) = topology.seen_at(x, y)?;
        Some(self.sound_row(y).map_or((Sheet::Board, x, y), |y| (Sheet::Rim, x, y)))
    }

    /// The board's rows that are copied before a wave, each with its row in the rim.
    pub fn taken_rows(self) -> impl Iterator<Item = (i64, i64)> {
        (0..4 * self.depth).map(move |y| (self.board_row(y), y))
    }

    /// The rim's rows that are copied back afterwards, each with its row in the board.
    pub fn sound_rows(self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.depth).chain(3 * self.depth..4 * self.depth).map(move |y| (y, self.board_row(y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_has_a_rim_if_its_top_edge_is_crooked_and_it_is_high_enough() {
        let has_rim = |grid: &str| {
            let grid: Topology = grid.parse().unwrap();
            Rim::of(&grid, grid.height().unwrap() as usize, 8).is_some()
        };
        for grid in ["K9*,128", "K10*+1,128", "T9+1,128", "C9,128", "S128"] {
            assert!(has_rim(grid), "{grid}");
        }
        for grid in ["P9,128", "T9,128", "T9,128+1", "K9,128*", "K9*,127"] {
            assert!(!has_rim(grid), "{grid}");
        }
    }
}
