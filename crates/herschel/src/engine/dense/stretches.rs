//! Finds the ghosts of many columns from those of a few.
//!
//! Along the top or bottom edge, the cells that ghosts copy move in step with the column, forwards or through a twist
//! backwards. They break step only where they pass into another piece, and never fall back into it. So a *stretch* of
//! columns is in step throughout if its two ends are, and halving finds the breaks.

use super::ghosts::Ghosts;
use std::ops::Range;

/// Some columns, and the ghosts of the first.
pub(super) type Stretch = (Range<usize>, Vec<Ghosts>);

/// Cuts columns into stretches. A column with ghosts down its length would go unseen, and must be given alone.
pub(super) fn stretches(columns: Range<usize>, ghosts_of: &impl Fn(usize) -> Vec<Ghosts>) -> Vec<Stretch> {
    let Range { start, end } = columns;
    if columns.is_empty() {
        return Vec::new();
    }
    let (first, last) = (ghosts_of(start), end - 1 - start);
    if last == 0 || first.iter().map(|&ghosts| moved(ghosts, last)).eq(ghosts_of(end - 1)) {
        return vec![(columns, first)];
    }
    let halves = [start..start.midpoint(end), start.midpoint(end)..end];
    halves.into_iter().flat_map(|half| stretches(half, ghosts_of)).collect()
}

/// The same ghosts so many columns further along a stretch.
pub(super) fn moved(((column, row), mut source, mask): Ghosts, by: usize) -> Ghosts {
    if let Some(((from, _), view)) = source.as_mut().map(|source| &mut source.line) {
        *from = if view.reverse_lanes { from.wrapping_sub(by as u32) } else { *from + by as u32 };
    }
    ((column + by as u32, row), source, mask)
}
