//! A box of cells, and how one comes apart when they drift away from each other.

use super::area::{Area, Sheet};
use super::taps::RUN;

/// So many rows take about as long as starting a visit does.
const ROWS_PER_VISIT: i64 = 8;

/// It lies within one square, and overlaps no other.
pub(super) struct Patch {
    pub cells: Sheet,
    /// It holds the cells of this generation and the last, so that whatever saw one of those is visited.
    pub extent: Area,
    pub changed: bool,
}

/// Finds the patches on a sheet as its rows are computed. They are cut wherever the gap is worth a second visit.
pub(super) struct Cutter {
    area: Area,
    reach: i64,
    /// Whether each column has had a cell in the rows since the last cut.
    pub columns: Vec<u8>,
    /// The top and bottom of those rows, and whether a cell there changed.
    stripe: Option<(i64, i64, bool)>,
    found: Vec<(Area, bool)>,
}

impl Cutter {
    pub fn new(area: Area, reach: i64) -> Self {
        Self { area, reach, columns: vec![0; area.width()], stripe: None, found: Vec::new() }
    }

    /// Takes note of a row, whose columns have been marked.
    #[inline(always)]
    pub fn row(&mut self, y: i64, is_used: bool, has_changed: bool) {
        if is_used {
            let (top, _, changed) = self.stripe.unwrap_or((y, y, false));
            self.stripe = Some((top, y + 1, changed | has_changed));
        } else if self.stripe.is_some_and(|(_, bottom, _)| y - bottom >= 2 * self.reach + ROWS_PER_VISIT) {
            self.cut();
        }
    }

    fn cut(&mut self) {
        let Some((top, bottom, changed)) = self.stripe.take() else { return };
        let (first, gap) = (self.found.len(), 2 * self.reach + RUN as i64);
        for (x, _) in (self.area.left..).zip(&self.columns).filter(|&(_, &used)| used != 0) {
            match self.found[first..].last_mut() {
                Some((extent, _)) if x - extent.right < gap => extent.right = x + 1,
                _ => self.found.push((Area { left: x, top, right: x + 1, bottom }, changed)),
            }
        }
        self.columns.fill(0);
    }

    pub fn patches(mut self, cells: Sheet) -> Vec<Patch> {
        self.cut();
        if let [(extent, changed)] = self.found[..] {
            return vec![Patch { cells, extent, changed }];
        }
        let patch = |(extent, changed)| {
            let mut own = Sheet::blank(extent);
            own.copy(&cells, extent);
            Patch { cells: own, extent, changed }
        };
        self.found.into_iter().map(patch).collect()
    }
}
