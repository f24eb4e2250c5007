//! Snapshots a whole number of periods apart, in which single cells are looked up.

use super::formula::{Shift, carried};
use crate::analysis::parts::Cell;
use crate::pattern::Pattern;
use crate::pattern::bitmap::{self, Bitmap, SIDE};
use foldhash::HashMap;

/// A pattern whose cells can be looked up in constant time.
pub(super) struct Sample<'a> {
    /// The periods since the first sample.
    pub periods: i64,
    /// The corner of some leaf, from which the others are numbered.
    origin: [i64; 2],
    leaves: HashMap<[i64; 2], &'a [Bitmap]>,
}

impl<'a> Sample<'a> {
    pub fn new(periods: i64, pattern: &'a Pattern) -> Sample<'a> {
        let origin = pattern.near_leaves().next().map_or([0, 0], |(corner, _)| corner);
        let leaves =
            pattern.near_leaves().map(|([x, y], leaf)| (Self::leaf_of(x - origin[0], y - origin[1]), leaf));
        Sample { periods, origin, leaves: leaves.collect() }
    }

    /// One for each pattern, with the periods after which it was taken.
    pub fn all(periods: &[i64], patterns: &'a [Pattern]) -> Vec<Sample<'a>> {
        periods.iter().zip(patterns).map(|(&periods, pattern)| Sample::new(periods, pattern)).collect()
    }

    pub fn has(&self, cell: Cell) -> bool {
        let (x, y) = (cell.x - self.origin[0], cell.y - self.origin[1]);
        let within = |along: i64| along.rem_euclid(SIDE as i64) as usize;
        let leaf = self.leaves.get(&Self::leaf_of(x, y));
        leaf.is_some_and(|leaf| bitmap::state(leaf, within(x), within(y)) == cell.state)
    }

    fn leaf_of(x: i64, y: i64) -> [i64; 2] {
        [x.div_euclid(SIDE as i64), y.div_euclid(SIDE as i64)]
    }
}

/// Whether a cell that starts here and moves so is in every sample.
pub(super) fn persists(samples: &[Sample], cell: Cell, shift: Shift) -> bool {
    samples.iter().all(|sample| sample.has(carried(cell, shift, sample.periods)))
}
