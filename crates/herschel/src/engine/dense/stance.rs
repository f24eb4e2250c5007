//! Which way up the board stands in its bands, and how squares of cells pass between it and a pattern.
//!
//! Long columns are quicker than many short ones, and a twist at the sides needs no rim. So a board may be turned,
//! by swapping x and y, if its rule cannot tell.

use super::BITS;
use super::rim::Rim;
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Canvas, Pattern};

/// Starting a column takes as long as this many of its lines.
const LINES_PER_START: usize = 16;
/// A column's part of a rim takes as long as this many.
const LINES_PER_RIM: usize = 48;
/// A band's post takes as long as this many columns.
const COLUMNS_PER_POST: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The grid as the bands have it.
    pub topology: Topology,
    is_turned: bool,
}

impl Stance {
    /// The board as it is given. Both its sides must be finite.
    pub fn of(topology: Topology) -> Self {
        Self { topology, is_turned: false }
    }

    /// This stance or the other, whichever is clearly quicker in waves of this depth, with the `hands` that each gets.
    /// Only an isotropic rule has the choice.
    pub fn quickest(self, kernel: &Kernel, depth: u64, hands: impl Fn(Self) -> usize) -> Self {
        // In lines, for one thread and one generation.
        let time = |stance: Self| {
            let [width, height] = stance.size();
            let columns = width.div_ceil(kernel.lanes() * hands(stance));
            let rim = Rim::of(&stance.topology, height, depth).map_or(0, |_| LINES_PER_RIM);
            (columns + COLUMNS_PER_POST) * (height.div_ceil(BITS) + LINES_PER_START + rim)
        };
        // Turning costs a little at each load and drawing, so it must save a tenth.
        let turned = self.turned();
        if kernel.is_isotropic() && time(turned) < time(self) / 10 * 9 { turned } else { self }
    }

    fn turned(self) -> Self {
        Self { topology: self.topology.transposed(), is_turned: !self.is_turned }
    }

    /// The width and height in the bands.
    pub fn size(self) -> [usize; 2] {
        [self.topology.width(), self.topology.height()].map(|side| side.expect("a board") as usize)
    }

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
        for (corner, planes) in pattern.leaves(None) {
            let index = |at, start: i64| {
                (i64::try_from(at).expect("the cells are on the board") - start + 31) as usize / 32
            };
            grid[index(&corner.x, left) * rows + index(&corner.y, top)] = planes;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_board_is_turned_unless_its_rule_can_tell_or_threads_would_go_idle() {
        let is_turned = |rule: &str, grid: &str, threads: usize| {
            let (kernel, stance) = (Kernel::new(&rule.parse().unwrap()), Stance::of(grid.parse().unwrap()));
            stance.quickest(&kernel, 16, |stance| (stance.size()[0] / 256).min(threads)).is_turned
        };
        assert!(is_turned("Life", "T90000,300", 1) && is_turned("345/2/4", "K90000*,300", 1));
        assert!(is_turned("Life", "K5000*,5000", 1) && !is_turned("Life", "K5000,5000*", 1));
        assert!(!is_turned("Life", "T300,90000", 1) && !is_turned("Life", "T9000,8999", 1));
        assert!(!is_turned("Life", "T90000,300", 64) && !is_turned("W110", "T90000,300", 1));
    }
}
