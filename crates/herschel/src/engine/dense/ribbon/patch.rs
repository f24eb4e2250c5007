//! Where each cell of a window and its margin is copied from.
//!
//! As with ghosts, cells whose sources are in one line, the same number of lanes and bits away, are copied together.

use super::segment::Segment;
use crate::engine::dense::BITS;
use crate::engine::dense::cut::{Cut, Stack};
use crate::engine::dense::ghosts::{Mask, View, patched};
use crate::geometry::Topology;
use crate::kernel::{Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// Some bits of some columns, which count from the left of the margin.
pub(super) struct Patch {
    pub columns: Range<usize>,
    mask: Mask,
    /// Whether no other has filled those columns yet, so that it may spoil the other bits.
    is_first: bool,
    source: Source,
}

/// Where the first column of a patch comes from in its first row.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    segment: usize,
    column: usize,
    row: usize,
    /// How the source moves from one row to the next, since a twist at the sides shows it upside down.
    rows_down: isize,
    is_reversed: bool,
    lanes_away: isize,
    bits_away: u32,
}

/// A ribbon's cells, as they pave the plane.
pub(super) struct Paving<'a> {
    pub topology: Topology,
    pub cut: &'a Cut,
    pub segment_width: usize,
    pub margin: usize,
}

impl Paving<'_> {
    /// The patches for some of the pieces' columns, with a margin on either side, in rows on one side of any edge.
    pub fn patches(&self, columns: &Range<usize>, rows: Range<i64>) -> Vec<Patch> {
        let (width, last_x) = (columns.len() + 2 * self.margin, (self.cut.columns.end + self.margin) as i64);
        let (mut patches, mut start) = (Vec::new(), 0);
        while start < width {
            let (mut groups, mut end) = (Vec::<(Source, Mask)>::new(), width);
            let x_of = |stack: &Stack| (stack.left + columns.start + start) as i64 - self.margin as i64;
            for stack in self.cut.stacks().take_while(|stack| x_of(stack) < last_x) {
                let (source, room) = self.source(stack, x_of(&stack), &rows);
                let group = groups.iter().position(|group| group.0 == source).unwrap_or_else(|| {
                    groups.push((source, Mask::default()));
                    groups.len() - 1
                });
                groups[group].1[stack.lane] |= 1 << stack.first_bit;
                end = end.min(start + room);
            }
            patches.extend(groups.into_iter().enumerate().map(|(at, (source, mask))| Patch {
                columns: start..end,
                mask,
                is_first: at == 0,
                source,
            }));
            start = end;
        }
        patches
    }

    /// The source of a stack's cells at `x`, and the columns that it has before it leaves its segment or the board.
    fn source(&self, stack: Stack, x: i64, rows: &Range<i64>) -> (Source, usize) {
        let [(from_x, row), (_, last_row)] = [rows.start, rows.end - 1].map(|y| self.topology.unrolled(x, y));
        let (_, from, column) = self.cut.place_of(from_x as usize);
        let (segment, column) = (column / self.segment_width, column % self.segment_width);
        let is_reversed = self.topology.is_top_twisted() && rows.start != 0;
        let (lane, bit, room) = if is_reversed {
            (self.cut.lanes - 1 - from.lane, BITS - 1 - from.first_bit, column + 1)
        } else {
            (
                from.lane,
                from.first_bit,
                (self.segment_width - column).min(self.cut.columns.end - from_x as usize),
            )
        };
        let source = Source {
            segment,
            column,
            row: row as usize,
            rows_down: (last_row - row).signum() as isize,
            is_reversed,
            lanes_away: lane as isize - stack.lane as isize,
            bits_away: (stack.first_bit.wrapping_sub(bit) % BITS) as u32,
        };
        (source, room)
    }
}

impl Patch {
    /// Whether its source has each cell in the right bit already.
    pub fn is_unmoved(&self) -> bool {
        matches!(self.source, Source { is_reversed: false, lanes_away: 0, bits_away: 0, .. })
    }

    /// The words among `all` the segments that one of its rows is copied from.
    #[inline(always)]
    pub fn words<'a>(&self, all: &'a [Segment], row: usize) -> &'a [u32] {
        let Source { segment, column, row: first_row, rows_down, is_reversed, lanes_away, .. } = self.source;
        let (segment, width) = (&all[segment], self.columns.len());
        let (column, lanes_away) =
            if is_reversed { (column + 1 - width, -lanes_away) } else { (column, lanes_away) };
        let start = segment.word(first_row.wrapping_add_signed(row as isize * rows_down), column);
        &segment.cells[start.wrapping_add_signed(lanes_away)..][..width * segment.step]
    }

    /// Copies those words into a row.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, from: &[u32], planes: usize, row: &mut [u32]) {
        let (lanes, rotate, mask) = (Vector::<S>::LEN, self.source.bits_away, load(simd, &self.mask, 0));
        let to = &mut row[self.columns.start * planes * lanes..][..from.len()];
        if self.is_first && self.is_unmoved() {
            return to.copy_from_slice(from);
        }
        if !self.source.is_reversed {
            for at in 0..from.len() / lanes {
                store::<S>(to, at, patched::<S>(load(simd, to, at), load(simd, from, at), rotate, mask));
            }
            return;
        }
        for plane in 0..planes {
            for (to, from) in to.chunks_exact_mut(planes * lanes).zip(from.rchunks_exact(planes * lanes)) {
                let line = View::REVERSED.line::<S>(load(simd, from, plane));
                store::<S>(to, plane, patched::<S>(load(simd, to, plane), line, rotate, mask));
            }
        }
    }
}
