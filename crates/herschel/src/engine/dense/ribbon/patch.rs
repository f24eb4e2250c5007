//! Where each cell of a window and its margin is copied from.
//!
//! Cells whose sources are in one line, the same number of stacks away, are copied together.

use super::segment::Segment;
use crate::engine::dense::BITS;
use crate::engine::dense::cut::{Cut, Stack};
use crate::engine::dense::ghosts::Mask;
use crate::engine::dense::lines::MOST_LANES;
use crate::geometry::Topology;
use crate::kernel::{Vector, load, store};
use fearless_simd::{Bytes, Simd, SimdBase, SimdInt};
use std::array::from_fn;
use std::ops::Range;

/// Some bits of some columns, which count from the left of the margin.
pub(super) struct Patch {
    pub columns: Range<usize>,
    /// Whether no other has filled those columns yet, so that it may spoil the other bits.
    is_first: bool,
    source: Source,
    mask: Mask,
    /// For each lane, the numbers of the four bytes that it takes from the source, and the bits by which they rotate.
    bytes: [u32; MOST_LANES],
    rotations: [u32; MOST_LANES],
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
    /// The left of its stack, less that of the patch's; or plus that, if it is reversed.
    offset: usize,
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
            let (mut group, mut end) = (Vec::<Patch>::new(), width);
            let x_of = |stack: &Stack| (stack.left + columns.start + start) as i64 - self.margin as i64;
            for stack in self.cut.stacks().take_while(|stack| x_of(stack) < last_x) {
                let (source, from, room) = self.source(stack, x_of(&stack), &rows);
                let at = group.iter().position(|patch| patch.source == source).unwrap_or_else(|| {
                    group.push(Patch::empty(source, group.is_empty()));
                    group.len() - 1
                });
                group[at].add(stack, from);
                end = end.min(start + room);
            }
            patches.extend(group.into_iter().map(|patch| Patch { columns: start..end, ..patch }));
            start = end;
        }
        patches
    }

    /// The source of a stack's cells at `x`, its stack, and the columns that it has before it leaves its segment or
    /// the board.
    fn source(&self, stack: Stack, x: i64, rows: &Range<i64>) -> (Source, Stack, usize) {
        let [(from_x, row), (_, last_row)] = [rows.start, rows.end - 1].map(|y| self.topology.unrolled(x, y));
        let (_, from, column) = self.cut.place_of(from_x as usize);
        let (segment, column) = (column / self.segment_width, column % self.segment_width);
        let is_reversed = self.topology.is_top_twisted() && rows.start != 0;
        let (offset, room) = if is_reversed {
            (from.left + stack.left, column + 1)
        } else {
            let room = (self.segment_width - column).min(self.cut.columns.end - from_x as usize);
            (from.left.wrapping_sub(stack.left), room)
        };
        let rows_down = (last_row - row).signum() as isize;
        (Source { segment, column, row: row as usize, rows_down, is_reversed, offset }, from, room)
    }
}

impl Patch {
    fn empty(source: Source, is_first: bool) -> Self {
        let none = [0; MOST_LANES];
        Self { columns: 0..0, is_first, source, mask: none, bytes: none, rotations: none }
    }

    fn add(&mut self, Stack { lane, first_bit, .. }: Stack, from: Stack) {
        let from_bit = if self.source.is_reversed { BITS - 1 - from.first_bit } else { from.first_bit };
        self.mask[lane] |= 1 << first_bit;
        self.bytes[lane] = u32::from_ne_bytes(from_fn(|byte| (4 * from.lane + byte) as u8));
        self.rotations[lane] = (first_bit.wrapping_sub(from_bit) % BITS) as u32;
    }

    /// Whether its source has each cell in the right bit already.
    pub fn is_unmoved(&self) -> bool {
        matches!(self.source, Source { is_reversed: false, offset: 0, .. })
    }

    /// The words among `all` the segments that one of its rows is copied from.
    #[inline(always)]
    pub fn words<'a>(&self, all: &'a [Segment], row: usize) -> &'a [u32] {
        let Source { segment, column, row: first_row, rows_down, is_reversed, .. } = self.source;
        let (segment, width) = (&all[segment], self.columns.len());
        let column = if is_reversed { column + 1 - width } else { column };
        let start = segment.word(first_row.wrapping_add_signed(row as isize * rows_down), column);
        &segment.cells[start..][..width * segment.step]
    }

    /// Copies those words into a row.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, from: &[u32], planes: usize, row: &mut [u32]) {
        let (is_reversed, width) = (self.source.is_reversed, self.columns.len());
        let to = &mut row[self.columns.start * planes * Vector::<S>::LEN..][..from.len()];
        if self.is_first && self.is_unmoved() {
            return to.copy_from_slice(from);
        }
        let [mask, bytes, left] =
            [&self.mask, &self.bytes, &self.rotations].map(|words| load(simd, words, 0));
        let right = (!left + 1) & 31;
        for plane in 0..planes {
            for column in 0..width {
                let [at, opposite] = [column, width - 1 - column].map(|column| column * planes + plane);
                let line = if is_reversed {
                    load(simd, from, opposite).reverse_bits()
                } else {
                    load(simd, from, at)
                };
                let line = line.swizzle_dyn(bytes.to_bytes());
                let (old, new) = (load(simd, to, at), line << left | line >> right);
                store::<S>(to, at, old ^ (old ^ new) & mask);
            }
        }
    }
}
