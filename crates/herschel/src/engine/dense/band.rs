//! One thread's columns of the board.

use super::BITS;
use super::ghosts::Route;
use super::lines::{Column, Lines};
use super::team::Barrier;
use crate::kernel::{Job, Logic, Scratch, Strip, Vector, load, store};
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Canvas, Pattern};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// How a band is cut into pieces.
#[derive(Clone)]
pub(super) struct Cut {
    pub lanes: usize,
    /// The board's columns that it holds.
    pub columns: Range<usize>,
    pub height: usize,
    pub piece_width: usize,
    pub piece_height: usize,
}

impl Cut {
    /// At most so many bands side by side, whose pieces are all of one size.
    pub fn into_bands(bands: usize, lanes: usize, width: usize, height: usize) -> Vec<Cut> {
        let (piece_width, piece_height) = (width.div_ceil(lanes * bands), height.div_ceil(BITS));
        let band = |left| Cut {
            lanes,
            columns: left..width.min(left + lanes * piece_width),
            height,
            piece_width,
            piece_height,
        };
        (0..width).step_by(lanes * piece_width).map(band).collect()
    }

    /// The lines of a column that belong to one plane.
    pub fn plane_len(&self) -> usize {
        self.piece_height + 2
    }

    /// Where in a column one lane of a row of the pieces is.
    fn word(&self, plane: usize, row: usize, lane: usize) -> usize {
        (plane * self.plane_len() + row + 1) * self.lanes + lane
    }
}

#[repr(align(128))]
pub(super) struct Band {
    number: usize,
    cut: Cut,
    planes: usize,
    /// The pieces' columns, between two of ghosts.
    columns: Vec<Column>,
    spare: [Column; 2],
    scratch: Scratch,
}

/// A pattern's leaves by their place on the board, for reading any run of 32 cells.
pub(super) struct Leaves<'a> {
    grid: Vec<&'a [Bitmap]>,
    columns: usize,
    /// How far into its leaf the board's top-left cell is.
    inset: (usize, usize),
}

impl<'a> Leaves<'a> {
    pub fn new(pattern: &'a Pattern, left: i64, top: i64, width: usize, height: usize) -> Self {
        let inset = (left.rem_euclid(32) as usize, (top - 1).rem_euclid(32) as usize);
        let columns = width / 32 + 3;
        let mut grid: Vec<&[Bitmap]> = vec![&[]; columns * (height / 32 + 2)];
        for (corner, planes) in pattern.leaves(None) {
            let index = |at, start: i64| {
                (i64::try_from(at).expect("the cells are on the board") - start + 31) as usize / 32
            };
            grid[index(&corner.y, top) * columns + index(&corner.x, left)] = planes;
        }
        Self { grid, columns, inset }
    }

    fn run(&self, plane: usize, x: usize, y: usize) -> u32 {
        let (x, y) = (x + self.inset.0, y + self.inset.1);
        let word = |column: usize| {
            u64::from(self.grid[y / 32 * self.columns + column].get(plane).map_or(0, |rows| rows[y % 32]))
        };
        ((word(x / 32 + 1) << 32 | word(x / 32)) >> (x % 32)) as u32
    }
}

impl Band {
    pub fn new(number: usize, cut: Cut, planes: usize) -> Self {
        let column = Lines::blank(planes * cut.plane_len(), cut.lanes);
        let columns = vec![column.clone(); cut.piece_width + 2];
        Self { number, cut, planes, columns, spare: [column.clone(), column], scratch: Scratch::default() }
    }

    /// Up to 32 columns at a time from each lane: the lane, the pieces' columns, and the first on the board.
    fn blocks(cut: &Cut) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
        (0..cut.piece_width).step_by(32).flat_map(move |first| {
            (0..cut.lanes).filter_map(move |lane| {
                let x = cut.columns.start + lane * cut.piece_width + first;
                let count = (cut.piece_width - first).min(32).min(cut.columns.end.saturating_sub(x));
                (count > 0).then_some((lane, first + 1..first + 1 + count, x))
            })
        })
    }

    /// A run of cells from the same row of 32 pieces, transposed, is a word for each of 32 columns.
    pub fn load(&mut self, leaves: &Leaves) {
        let cut = &self.cut;
        for (lane, columns, x) in Self::blocks(cut) {
            for (plane, row) in
                (0..self.planes).flat_map(|plane| (0..cut.piece_height).map(move |row| (plane, row)))
            {
                let mut runs = BLANK;
                for (run, y) in runs.iter_mut().zip((row..cut.height).step_by(cut.piece_height)) {
                    *run = leaves.run(plane, x, y);
                }
                for (column, word) in self.columns[columns.clone()].iter_mut().zip(bitmap::transpose(runs)) {
                    column[cut.word(plane, row, lane)] = word;
                }
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): (i64, i64)) {
        let cut = &self.cut;
        let mut runs = vec![0; BITS * cut.piece_height];
        for ((lane, columns, x), plane) in
            Self::blocks(cut).flat_map(|block| (0..self.planes).map(move |plane| (block.clone(), plane)))
        {
            for row in 0..cut.piece_height {
                let mut words = BLANK;
                for (word, column) in words.iter_mut().zip(&self.columns[columns.clone()]) {
                    *word = column[cut.word(plane, row, lane)];
                }
                for (bit, run) in bitmap::transpose(words).into_iter().enumerate() {
                    runs[bit * cut.piece_height + row] = run;
                }
            }
            runs[cut.height..].fill(0);
            for (square, y) in runs.as_chunks().0.iter().zip((0..cut.height).step_by(32)) {
                if !bitmap::is_blank(square) {
                    canvas.stamp(plane, left + x as i64, top + y as i64, square);
                }
            }
        }
    }

    /// One column of every piece: cells from all over the band.
    pub fn sample(&self) -> &[u32] {
        &self.columns[1]
    }

    /// Each new column takes the place of the old one as soon as the next has been computed from that.
    /// Odd generations go from east to west, and so start with the columns that are still in the cache.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, logic: &impl Logic, odd: bool) {
        let [new, waiting] = &mut self.spare;
        let len = self.cut.plane_len();
        let size = len * logic.planes() * Vector::<S>::LEN;
        // Knowing this, the compiler checks no bounds in the kernel's loop.
        assert!(len > 2 && len <= size / Vector::<S>::LEN / logic.planes());
        let last = self.cut.piece_width;
        let column = |step: usize| if odd { last + 1 - step } else { step };
        for step in 1..=last {
            let x = column(step);
            let old = [&self.columns[x - 1][..size], &self.columns[x][..size], &self.columns[x + 1][..size]];
            logic.step(simd, odd, &mut Columns { simd, old, new: &mut new[..size], len }, &mut self.scratch);
            std::mem::swap(&mut self.columns[column(step - 1)], waiting);
            std::mem::swap(new, waiting);
        }
        std::mem::swap(&mut self.columns[column(last)], waiting);
    }
}

/// Some generations of some bands, in step with the others.
pub(super) struct Run<'a> {
    pub bands: &'a mut [Band],
    pub routes: &'a [Route],
    pub barrier: &'a Barrier,
    pub generations: u64,
    pub odd: bool,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { bands, routes, barrier, generations, mut odd } = self;
        let plane_len = bands[0].cut.plane_len();
        for _ in 0..generations {
            for band in &*bands {
                for route in routes.iter().filter(|route| route.from == band.number) {
                    route.send::<S>(&band.columns, plane_len, odd);
                }
            }
            barrier.wait();
            for band in &mut *bands {
                for route in routes.iter().filter(|route| route.to == band.number) {
                    route.receive(simd, &mut band.columns, plane_len, odd);
                }
                band.sweep(simd, logic, odd);
            }
            odd = !odd;
        }
    }
}

/// A column with those on either side, and the place for its next generation.
struct Columns<'a, S> {
    simd: S,
    old: [&'a [u32]; 3],
    new: &'a mut [u32],
    len: usize,
}

impl<S: Simd> Strip<S> for Columns<'_, S> {
    const LONGEST: usize = usize::MAX;

    #[inline(always)]
    fn len(&self) -> usize {
        self.len - 2
    }

    #[inline(always)]
    fn row(&self, plane: usize, row: usize) -> [Vector<S>; 3] {
        let (at, [west, centre, east]) = (plane * self.len + row, self.old);
        [load(self.simd, west, at), load(self.simd, centre, at), load(self.simd, east, at)]
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, row: usize, cells: Vector<S>) {
        store::<S>(self.new, plane * self.len + row, cells);
    }
}
