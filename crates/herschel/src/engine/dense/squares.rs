//! How squares of 32×32 cells pass between a pattern and a board in some stance.

use super::stance::Stance;
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Canvas, Pattern};

impl Stance {
    /// The pattern's x and y, or width and height, for those in the bands.
    fn outward<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_turned { [y, x] } else { [x, y] }
    }

    /// A square of the bands as the pattern has it, or the other way round.
    fn oriented(self, square: Bitmap) -> Bitmap {
        if self.is_turned { bitmap::transpose(square) } else { square }
    }

    /// The board's top-left cell in the pattern.
    fn corner(self) -> [i64; 2] {
        self.outward(self.topology.corner().into())
    }

    /// Draws a square that starts at this place in the bands.
    pub fn stamp(self, canvas: &mut Canvas, plane: usize, place: [usize; 2], square: Bitmap) {
        let ([left, top], [x, y]) = (self.corner(), self.outward(place));
        canvas.stamp(plane, left + x as i64, top + y as i64, &self.oriented(square));
    }
}

/// A pattern's leaves by their place on the board, for reading any square of 32×32 cells.
pub(super) struct Leaves<'a> {
    stance: Stance,
    /// Column by column.
    grid: Vec<&'a [Bitmap]>,
    rows: usize,
    /// How far into its leaf the board's top-left cell is.
    inset: (usize, usize),
}

impl<'a> Leaves<'a> {
    pub fn new(pattern: &'a Pattern, stance: Stance) -> Self {
        // A side may start and end within a leaf, and the last square reaches into one more.
        let ([left, top], [columns, rows]) =
            (stance.corner(), stance.outward(stance.size()).map(|side| side / 32 + 3));
        // Leaves start one row below a multiple of 32.
        let inset = (left.rem_euclid(32) as usize, (top - 1).rem_euclid(32) as usize);
        let mut grid: Vec<&[Bitmap]> = vec![&[]; rows * columns];
        for ([x, y], planes) in pattern.near_leaves() {
            let [column, row] = [x - left, y - top].map(|offset| (offset + 31) as usize / 32);
            grid[column * rows + row] = planes;
        }
        Self { stance, grid, rows, inset }
    }

    /// The square that starts at this place in the bands.
    pub fn square(&self, plane: usize, place: [usize; 2]) -> Bitmap {
        let [x, y] = self.stance.outward(place);
        let (x, y) = (x + self.inset.0, y + self.inset.1);
        let first = x / 32 * self.rows + y / 32;
        let quad =
            [0, self.rows, 1, self.rows + 1].map(|at| self.grid[first + at].get(plane).unwrap_or(&BLANK));
        self.stance.oriented(bitmap::window(quad, x % 32, y % 32))
    }
}
