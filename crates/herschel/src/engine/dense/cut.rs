//! Which of the board's cells each band holds.
//!
//! Each thread has an upright *region* of the board, which is dealt out among the lanes. If that is too large for
//! the cache, it is several bands: the first has the first few columns of every lane, and so on. A band's ghost
//! columns are then plain copies of its neighbours' lines.

use super::BITS;
use crate::kernel::Kernel;
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Cut {
    pub lanes: usize,
    pub planes: usize,
    /// The board's columns that are in its region.
    pub region: Range<usize>,
    pub height: usize,
    /// The columns from one lane to the next.
    pub pitch: usize,
    /// How far into each lane its pieces start.
    pub offset: usize,
    pub piece_width: usize,
    pub piece_height: usize,
}

impl Cut {
    /// The bands of at most so many regions, in order. All pieces are of one size.
    pub fn into_bands(
        regions: usize,
        widest_piece: usize,
        kernel: &Kernel,
        width: usize,
        height: usize,
    ) -> Vec<Cut> {
        let (lanes, planes) = (kernel.lanes(), kernel.planes());
        let lane_width = width.div_ceil(lanes * regions);
        let bands = lane_width.div_ceil(widest_piece);
        let (piece_width, piece_height) = (lane_width.div_ceil(bands), height.div_ceil(BITS));
        let pitch = bands * piece_width;
        let band = |left, offset| {
            let region = left..width.min(left + lanes * pitch);
            Cut { lanes, planes, region, height, pitch, offset, piece_width, piece_height }
        };
        let regions = (0..width).step_by(lanes * pitch);
        regions
            .flat_map(|left| (0..pitch).step_by(piece_width).map(move |offset| band(left, offset)))
            .collect()
    }

    pub fn bands_per_region(&self) -> usize {
        self.pitch / self.piece_width
    }

    /// The board's column at which a lane's pieces start.
    pub fn left(&self, lane: usize) -> usize {
        self.region.start + lane * self.pitch + self.offset
    }

    /// The band and the lane that have one of the board's columns, and how far into their pieces it is.
    pub fn place_of(&self, x: usize) -> (usize, usize, usize) {
        let (lane, within) = (x / self.pitch, x % self.pitch);
        let band = lane / self.lanes * self.bands_per_region() + within / self.piece_width;
        (band, lane % self.lanes, within % self.piece_width)
    }

    /// Where in a column one lane of a row of the pieces is.
    pub fn word(&self, plane: usize, row: usize, lane: usize) -> usize {
        ((row + 1) * self.planes + plane) * self.lanes + lane
    }
}
