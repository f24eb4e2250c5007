//! Which of the board's cells a band holds, and how they are cut into pieces.

use super::BITS;
use crate::kernel::Kernel;
use std::ops::Range;

/// What a band is part of: see [`rim`](super::rim).
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sheet {
    Board,
    Rim,
}

#[derive(Clone)]
pub(super) struct Cut {
    pub sheet: Sheet,
    pub lanes: usize,
    pub planes: usize,
    /// The board's columns that it holds.
    pub columns: Range<usize>,
    pub height: usize,
    pub piece_width: usize,
    pub piece_height: usize,
}

impl Cut {
    /// At most so many bands side by side, whose pieces are all of one size.
    pub fn into_bands(bands: usize, kernel: &Kernel, width: usize, height: usize) -> Vec<Cut> {
        let (lanes, planes) = (kernel.lanes(), kernel.planes());
        let (piece_width, piece_height) = (width.div_ceil(lanes * bands), height.div_ceil(BITS));
        let band = |left| {
            let columns = left..width.min(left + lanes * piece_width);
            Cut { sheet: Sheet::Board, lanes, planes, columns, height, piece_width, piece_height }
        };
        (0..width).step_by(lanes * piece_width).map(band).collect()
    }

    /// The same columns of a rim.
    pub fn of_rim(&self, height: usize) -> Cut {
        Cut { sheet: Sheet::Rim, height, piece_height: height.div_ceil(BITS), ..self.clone() }
    }

    /// The board's column at which a lane's pieces start.
    pub fn left(&self, lane: usize) -> usize {
        self.columns.start + lane * self.piece_width
    }

    /// The band of its sheet and the lane that have one of the board's columns, and how far into their pieces it is.
    pub fn place_of(&self, x: usize) -> (usize, usize, usize) {
        let lane = x / self.piece_width;
        (lane / self.lanes, lane % self.lanes, x % self.piece_width)
    }

    /// Where in a column one lane of a row of the pieces is.
    pub fn word(&self, plane: usize, row: usize, lane: usize) -> usize {
        ((row + 1) * self.planes + plane) * self.lanes + lane
    }
}
