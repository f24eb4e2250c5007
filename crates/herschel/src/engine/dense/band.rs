//! One thread's columns of the board, and how cells get in and out of them.

use super::BITS;
use super::cut::Cut;
use super::ghosts::{Hem, Route, patched};
use super::lines::{Column, Lines};
use super::routes::Plan;
use super::stance::{Leaves, Stance};
use super::wave::{self, Stroke};
use crate::kernel::{Scratch, Vector, load, store};
use crate::pattern::Canvas;
use crate::pattern::bitmap::{self, BLANK};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

#[repr(align(128))]
pub(super) struct Band {
    pub cut: Cut,
    /// The numbers of the routes to it and from it.
    pub inward: Vec<usize>,
    pub outward: Vec<usize>,
    pub hems: Vec<Hem>,
    pub rounds: Vec<Vec<Stroke>>,
    /// The pieces' columns, between two of ghosts, at even and at odd dates. A column has both only while a
    /// neighbour is behind it. Between runs the first holds them all.
    pub versions: [Vec<Column>; 2],
    /// How far each column has come. The two of ghosts have the last date, so that they hold nothing up.
    pub dates: Vec<u64>,
    pub spare: Vec<Column>,
    pub scratch: Scratch,
}

impl Band {
    pub fn new(number: usize, cut: Cut, Plan { hems, is_seam }: Plan, depth: u64, routes: &[Route]) -> Self {
        let those =
            |end: fn(&Route) -> usize| (0..routes.len()).filter(|&at| end(&routes[at]) == number).collect();
        let (inward, outward) = (those(|route| route.to), those(|route| route.from));
        let column = Lines::blank(cut.planes * (cut.piece_height + 2), cut.lanes);
        let count = cut.piece_width + 2;
        let ghost = |x| if x == 0 || x + 1 == count { column.clone() } else { Column::default() };
        let versions = [vec![column.clone(); count], (0..count).map(ghost).collect()];
        let (dates, spare, scratch) = (vec![u64::MAX; count], Vec::new(), Scratch::default());
        let rounds = wave::rounds(&is_seam, depth);
        Self { cut, inward, outward, hems, rounds, versions, dates, spare, scratch }
    }

    /// Up to 32 columns at a time: their lane, the pieces' columns, the first on the board, and the plane.
    fn blocks(cut: &Cut) -> impl Iterator<Item = (usize, Range<usize>, usize, usize)> {
        (0..cut.piece_width).step_by(32).flat_map(move |first| {
            (0..cut.lanes * cut.planes).filter_map(move |at| {
                let (lane, plane) = (at / cut.planes, at % cut.planes);
                let x = cut.left(lane) + first;
                let count = (cut.piece_width - first).min(32).min(cut.columns.end.saturating_sub(x));
                (count > 0).then_some((lane, first + 1..first + 1 + count, x, plane))
            })
        })
    }

    /// A run of cells from the same row of 32 pieces, transposed, is a word for each of 32 columns.
    pub fn load(&mut self, leaves: &Leaves) {
        let cut = &self.cut;
        let mut runs = vec![0; BITS * cut.piece_height];
        for (lane, columns, x, plane) in Self::blocks(cut) {
            for (square, y) in runs.as_chunks_mut().0.iter_mut().zip((0..cut.height).step_by(32)) {
                *square = leaves.square(plane, [x, y]);
            }
            for row in 0..cut.piece_height {
                let words = bitmap::transpose(std::array::from_fn(|bit| runs[bit * cut.piece_height + row]));
                for (column, word) in self.versions[0][columns.clone()].iter_mut().zip(words) {
                    column[cut.word(plane, row, lane)] = word;
                }
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, stance: Stance) {
        let cut = &self.cut;
        let mut runs = vec![0; BITS * cut.piece_height];
        for (lane, columns, x, plane) in Self::blocks(cut) {
            for row in 0..cut.piece_height {
                let mut words = BLANK;
                for (word, column) in words.iter_mut().zip(&self.versions[0][columns.clone()]) {
                    *word = column[cut.word(plane, row, lane)];
                }
                for (bit, run) in bitmap::transpose(words).into_iter().enumerate() {
                    runs[bit * cut.piece_height + row] = run;
                }
            }
            runs[cut.height..].fill(0);
            for (square, y) in runs.as_chunks().0.iter().zip((0..cut.height).step_by(32)) {
                if !bitmap::is_blank(square) {
                    stance.stamp(canvas, plane, [x, y], *square);
                }
            }
        }
    }

    /// Copies rows from a band of the other sheet. Its columns lie in the same lanes, so a row is one bit of a line
    /// in each.
    #[inline(always)]
    pub fn copy_rows<S: Simd>(
        &mut self,
        simd: S,
        from: &Band,
        rows: impl Iterator<Item = (i64, i64)>,
        date: u64,
    ) {
        let (planes, parity) = (self.cut.planes, date as usize % 2);
        let place =
            |cut: &Cut, y: i64| (y as usize % cut.piece_height + 1, (y as usize / cut.piece_height) as u32);
        let rows: Vec<_> =
            rows.map(|(source, row)| (place(&from.cut, source), place(&self.cut, row))).collect();
        for x in 1..=self.cut.piece_width {
            let (sources, column) = (&from.versions[parity][x][..], &mut self.versions[parity][x][..]);
            for plane in 0..planes {
                for &((source, source_bit), (row, bit)) in &rows {
                    let (at, rotate) = (row * planes + plane, bit.wrapping_sub(source_bit) % 32);
                    let (old, line) = (load(simd, column, at), load(simd, sources, source * planes + plane));
                    store::<S>(
                        column,
                        at,
                        patched::<S>(old, line, rotate, Vector::<S>::splat(simd, 1 << bit)),
                    );
                }
            }
            for stitch in &*self.hems[x] {
                stitch.fill(simd, column, planes);
            }
        }
    }

    /// One column of every piece: cells from all over the band.
    pub fn sample(&self) -> &[u32] {
        &self.versions[0][1][self.cut.word(0, 0, 0)..self.cut.word(0, self.cut.piece_height, 0)]
    }
}
