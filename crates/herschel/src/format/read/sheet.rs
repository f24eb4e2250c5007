//! A pen that draws runs of cells along rows, at a cost that follows the cells and not the gaps.
//!
//! Runs go into a window on the current row, a byte to a cell. When the pen leaves the window, each 32 bytes
//! become one word of each bit plane, and only words with a bit set reach the canvas.

use crate::format::limits::{Budget, MAX_CELLS, MAX_SQUARES};
use crate::format::{Cause, Diagnostic};
use crate::geometry::Rect;
use crate::pattern::bitmap::{self, SIDE};
use crate::pattern::{Canvas, Pattern, State};
use std::collections::BTreeMap;

/// The columns in which a run may start.
pub(super) const WINDOW: usize = 2048;
/// Those columns, and room for a short run to overshoot.
pub(super) type Window = [State; WINDOW + SIDE];

/// A canvas holds places of 62 bits, so each square this many bits wide has its own.
const REGION_BITS: u32 = 60;

// What is charged for the way to a finished and shifted tree.
const BYTES_PER_SQUARE: usize = 512;
const BYTES_PER_BRANCH: usize = 96;
const BYTES_PER_REGION: usize = 1 << 15;

pub(super) struct Sheet {
    /// Every cell from the pen on is dead.
    window: Window,
    /// The pen's column within the window.
    pen: usize,
    /// The window's first column, a multiple of 32, and its row.
    left: i128,
    row: i128,
    /// How far right and down the pen has drawn, dead cells included.
    width: i128,
    height: i128,
    regions: BTreeMap<(i128, i128), Canvas>,
    budget: Budget,
    expanded: u64,
    squares: u64,
    last_square: (i128, i128),
}

impl Sheet {
    pub fn new(budget: &Budget) -> Self {
        Self {
            window: [0; _],
            pen: 0,
            left: 0,
            row: 0,
            width: 0,
            height: 0,
            regions: BTreeMap::new(),
            budget: budget.clone(),
            expanded: 0,
            squares: 0,
            last_square: (0, 0),
        }
    }

    /// The window and the pen, for a reader that draws short runs itself.
    pub fn window(&mut self) -> (&mut Window, &mut usize) {
        (&mut self.window, &mut self.pen)
    }

    pub fn column(&self) -> i128 {
        self.left + self.pen as i128
    }

    pub fn row(&self) -> i128 {
        self.row
    }

    #[inline]
    pub fn run(&mut self, count: u64, state: State) -> Result<(), Diagnostic> {
        const SHORT: u64 = 256;
        if count > SHORT || self.pen + count as usize > WINDOW {
            return self.long_run(count, state);
        }
        if state != 0 {
            self.window[self.pen..][..count as usize].fill(state);
        }
        self.pen += count as usize;
        Ok(())
    }

    fn long_run(&mut self, mut count: u64, state: State) -> Result<(), Diagnostic> {
        if state == 0 {
            return self.move_to(self.column() + i128::from(count), self.row);
        }
        self.expanded = self.expanded.saturating_add(count);
        if self.expanded > MAX_CELLS {
            return Err(past_limit(format!("{MAX_CELLS} cells")));
        }
        // A hopeless run is refused before the first of its squares is drawn.
        let squares = count / SIDE as u64;
        check_squares(squares)?;
        self.budget.afford((squares as usize).saturating_mul(BYTES_PER_SQUARE))?;
        while count > 0 {
            self.move_to(self.column(), self.row)?;
            let part = count.min((WINDOW - self.pen) as u64);
            self.window[self.pen..][..part as usize].fill(state);
            (self.pen, count) = (self.pen + part as usize, count - part);
        }
        Ok(())
    }

    /// Goes to the start of a later row.
    pub fn skip_rows(&mut self, count: u64) -> Result<(), Diagnostic> {
        self.move_to(0, self.row + i128::from(count))
    }

    /// Goes anywhere. Where cells are drawn twice, the bits of their states are united.
    pub fn move_to(&mut self, column: i128, row: i128) -> Result<(), Diagnostic> {
        if self.column() > 0 {
            (self.width, self.height) = (self.width.max(self.column()), self.height.max(self.row + 1));
        }
        for word in 0..self.pen.div_ceil(SIDE) {
            let cells = std::mem::take(&mut self.window.as_chunks_mut::<SIDE>().0[word]);
            let eights: [u64; 4] = std::array::from_fn(|at| u64::from_le_bytes(cells.as_chunks().0[at]));
            let states = eights.iter().fold(0, |any, eight| any | eight);
            let planes = [32, 16, 8].iter().fold(states, |any, shift| any | any >> shift) & 0xff;
            for plane in bitmap::ones(planes) {
                // The product gathers the lowest bit of each byte in the top byte.
                let gather = |eight: u64| {
                    (eight >> plane & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
                };
                let bits = u32::from_le_bytes(eights.map(|eight| gather(eight) as u8));
                self.draw(plane, self.left + (word * SIDE) as i128, bits)?;
            }
        }
        self.pen = column as usize % SIDE;
        (self.left, self.row) = (column - self.pen as i128, row);
        Ok(())
    }

    #[inline]
    fn draw(&mut self, plane: usize, x: i128, bits: u32) -> Result<(), Diagnostic> {
        let split = |at: i128| {
            let origin = (at + (1 << (REGION_BITS - 1))) >> REGION_BITS << REGION_BITS;
            (origin, (at - origin) as i64)
        };
        let ((left, column), (top, row)) = (split(x), split(self.row));
        let canvas = self.regions.entry((left, top)).or_default();
        let before = canvas.bytes();
        canvas.add_row(plane, column, row, bits);
        if canvas.bytes() == before {
            return Ok(());
        }
        // A square that is far from the one before it shares few branches with it.
        let (last_x, last_y) = std::mem::replace(&mut self.last_square, (x, self.row));
        let branches =
            (x.abs_diff(last_x).max(self.row.abs_diff(last_y)) / SIDE as u128 + 1).ilog2() as usize;
        let region = if before == 0 { BYTES_PER_REGION } else { 0 };
        self.squares += u64::from(plane == 0);
        check_squares(self.squares)?;
        self.budget.spend(BYTES_PER_SQUARE + branches * BYTES_PER_BRANCH + region)
    }

    /// The cells, and the box from (0, 0) to the last column and row that were drawn.
    pub fn finish(mut self) -> Result<(Pattern, Rect), Diagnostic> {
        self.skip_rows(1)?;
        let regions = self.regions.into_iter().map(|((x, y), canvas)| canvas.into_pattern().shifted(x, y));
        Ok((Pattern::union_of(regions), Rect::new(0, 0, self.width, self.height)))
    }
}

fn check_squares(count: u64) -> Result<(), Diagnostic> {
    if count > MAX_SQUARES {
        Err(past_limit(format!("{MAX_SQUARES} occupied squares of 32×32")))
    } else {
        Ok(())
    }
}

fn past_limit(limit: String) -> Diagnostic {
    Diagnostic::new(Cause::Limit, format!("the pattern expands past the limit of {limit}"))
        .advise("a pattern this large needs the macrocell format")
}
