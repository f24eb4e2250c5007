//! Some columns of a segment, few enough for a wave's rows to stay in the cache.

use super::patch::{Patch, Paving};
use super::segment::Segment;
use crate::kernel::Kernel;
use fearless_simd::dispatch;
use std::ops::Range;

pub(super) struct Window {
    /// Its first column, as its segment counts them.
    pub left: usize,
    margin: usize,
    /// The rows of the upper margin, the board and the lower margin, each with the patches that fill them.
    parts: [(Range<i64>, Vec<Patch>); 3],
}

impl Window {
    pub fn of(paving: &Paving, columns: Range<usize>) -> Self {
        let (margin, height) = (paving.margin as i64, paving.cut.height as i64);
        let parts = [-margin..0, 0..height, height..height + margin];
        let parts = parts.map(|rows| (rows.clone(), paving.patches(&columns, rows)));
        Self { left: columns.start % paving.segment_width, margin: paving.margin, parts }
    }

    /// The patches of a row, and which of their rows it is.
    fn patches(&self, y: i64) -> (&[Patch], usize) {
        let part = self.parts.iter().find(|(rows, _)| rows.contains(&y));
        part.map_or((&[], 0), |(rows, patches)| (patches, (y - rows.start) as usize))
    }

    /// A row with its margin, if one of `all` the segments has it whole, as most are. Any other is put in `copy`.
    pub fn row<'a>(
        &self,
        kernel: &Kernel,
        all: &'a [Segment],
        y: i64,
        copy: &mut [u32],
    ) -> Option<&'a [u32]> {
        match self.patches(y) {
            ([whole], row) if whole.is_unmoved() => Some(whole.words(all, row)),
            (patches, row) => {
                dispatch!(kernel.level(), simd => for patch in patches {
                    patch.fill(simd, patch.words(all, row), kernel.planes(), copy);
                });
                None
            }
        }
    }

    /// Where a row comes from, but for scraps at its ends.
    pub fn sources<'a>(&self, all: &'a [Segment], y: i64) -> impl Iterator<Item = &'a [u32]> {
        let (patches, row) = self.patches(y);
        patches
            .iter()
            .filter(|patch| patch.columns.len() > self.margin)
            .map(move |patch| patch.words(all, row))
    }
}
