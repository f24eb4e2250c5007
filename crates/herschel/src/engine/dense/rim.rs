//! What lets a wave pass over a board whose top edge is twisted, shifted or joined to a side.
//!
//! ```text
//!   the board        its rim
//! ┌───────────┐   ┌───────────┐    Such an edge makes every column wait for others, far away. So the board takes
//! │░░░░░░░░░░░│◀──│           │    its top and bottom edges for dead, and each generation spoils one more row
//! │           │──▶│░░░░░░░░░░░│    there. A low board, the *rim*, has twice as many of those rows as a wave will
//! │           │   ├───────────┤    spoil. It has the true edges, is stepped a generation at a time, and spoils
//! ┆           ┆ ┌▶│░░░░░░░░░░░│    from its middle. After a wave each mends the other's spoilt rows, and
//! │           │─┘ │           │    meanwhile ghosts copy from whichever of the two is sound.
//! │░░░░░░░░░░░│◀──└───────────┘
//! └───────────┘
//! ```

use super::cut::{Cut, Sheet};
use super::ghosts::Stitch;
use crate::geometry::Topology;

/// Whether the top edge is joined to other columns than its own.
pub(super) fn is_crooked(topology: &Topology) -> bool {
    // Two columns are tried, since on a sphere the first sees itself.
    [0, 1].iter().any(|&x| topology.seen_at(x, -1).is_some_and(|seen| seen.0 != x))
}

/// A lower board has no rim.
pub(super) const LEAST_HEIGHT: usize = 512;

/// The deepest wave, up to `depth`, for which a rim saves more than it costs. Without one that is 1.
pub(super) fn worthwhile_depth(depth: u64, height: usize) -> u64 {
    const LEAST_DEPTH: u64 = 4;
    /// So the rim is at most a sixteenth of the board.
    const ROWS_PER_GENERATION: usize = 64;
    if depth < LEAST_DEPTH || height < LEAST_HEIGHT {
        1
    } else {
        depth.min(1 << (height / ROWS_PER_GENERATION).ilog2())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rim {
    /// The generations in a wave. The rim is four times as high: a sound and a spoilt part at each edge.
    depth: i64,
    board_height: i64,
}

impl Rim {
    /// The rim for waves of this depth, if the board needs one and has room for it.
    pub fn of(topology: &Topology, depth: u64) -> Option<Self> {
        let (depth, board_height) = (depth as i64, topology.height()?.into());
        (depth > 1 && is_crooked(topology) && 4 * depth <= board_height)
            .then_some(Self { depth, board_height })
    }

    pub fn height(self) -> usize {
        4 * self.depth as usize
    }

    /// The board's row that one of the rim's, or one just outside it, stands for.
    fn board_row(self, y: i64) -> i64 {
        if y < 2 * self.depth { y } else { y + self.board_height - 4 * self.depth }
    }

    /// The rim's row for one of the board's that a wave spoils.
    fn stand_in(self, y: i64) -> Option<i64> {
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
        Some(self.stand_in(y).map_or((Sheet::Board, x, y), |y| (Sheet::Rim, x, y)))
    }

    /// What mends the spoilt rows of a band on each sheet from the other. A board that `is_fresh` fills the whole rim.
    pub fn mends(self, [board, rim]: [&Cut; 2], is_fresh: bool) -> [Vec<Stitch>; 2] {
        let (mut of_board, mut of_rim) = (Vec::new(), Vec::new());
        for y in 0..4 * self.depth {
            let (in_rim, in_board) = (rim.row_of(y as usize), board.row_of(self.board_row(y) as usize));
            if is_fresh || (self.depth..3 * self.depth).contains(&y) {
                of_rim.push(Stitch::of_row(rim, in_rim, in_board));
            } else {
                of_board.push(Stitch::of_row(board, in_board, in_rim));
            }
        }
        [of_board, of_rim]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_has_a_rim_if_its_top_edge_is_crooked_and_it_has_room() {
        let has_rim = |grid: &str| Rim::of(&grid.parse().unwrap(), 8).is_some();
        for grid in ["K9*,32", "K10*+1,32", "T9+1,32", "C9,32", "S32"] {
            assert!(has_rim(grid), "{grid}");
        }
        for grid in ["P9,32", "T9,32", "T9,32+1", "K9,32*", "K9*,31"] {
            assert!(!has_rim(grid), "{grid}");
        }
    }

    #[test]
    fn a_low_board_gets_shallow_waves_or_none() {
        assert_eq!(
            [511, 512, 1023, 1024, 9000].map(|height| worthwhile_depth(16, height)),
            [1, 8, 8, 16, 16]
        );
        assert_eq!([1, 2, 4].map(|depth| worthwhile_depth(depth, 9000)), [1, 1, 4]);
    }
}
