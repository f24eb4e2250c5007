//! Some of the board's columns, which one thread steps.

use super::BITS;
use super::cut::Cut;
use super::ghosts::Route;
use super::lines::{Column, Lines};
use crate::kernel::{Logic, Scratch, Strip, Vector, load, store};
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Canvas, Pattern};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

#[repr(align(128))]
pub(super) struct Band {
    /// The generation that it holds, as the post counts them.
    pub date: u64,
    /// The numbers of the routes to it and from it.
    inward: Vec<usize>,
    outward: Vec<usize>,
    cut: Cut,
    /// The pieces' columns, between two of ghosts.
    columns: Vec<Column>,
    spare: [Column; 2],
    scratch: Scratch,
}

/// A pattern's leaves by their place on the board, for reading any square of 32×32 cells.
pub(super) struct Leaves<'a> {
    /// Column by column.
    grid: Vec<&'a [Bitmap]>,
    rows: usize,
    /// How far into its leaf the board's top-left cell is.
    inset: (usize, usize),
}

impl<'a> Leaves<'a> {
    pub fn new(pattern: &'a Pattern, left: i64, top: i64, width: usize, height: usize) -> Self {
        let inset = (left.rem_euclid(32) as usize, (top - 1).rem_euclid(32) as usize);
        let rows = height / 32 + 2;
        let mut grid: Vec<&[Bitmap]> = vec![&[]; rows * (width / 32 + 3)];
        for (corner, planes) in pattern.leaves(None) {
            let index = |at, start: i64| {
                (i64::try_from(at).expect("the cells are on the board") - start + 31) as usize / 32
            };
            grid[index(&corner.x, left) * rows + index(&corner.y, top)] = planes;
        }
        Self { grid, rows, inset }
    }

    fn square(&self, plane: usize, x: usize, y: usize) -> Bitmap {
        let (x, y) = (x + self.inset.0, y + self.inset.1);
        let first = x / 32 * self.rows + y / 32;
        let quad =
            [0, self.rows, 1, self.rows + 1].map(|at| self.grid[first + at].get(plane).unwrap_or(&BLANK));
        bitmap::window(quad, x % 32, y % 32)
    }
}

impl Band {
    pub fn new(number: usize, cut: Cut, routes: &[Route]) -> Self {
        let those =
            |end: fn(&Route) -> usize| (0..routes.len()).filter(|&at| end(&routes[at]) == number).collect();
        let (inward, outward) = (those(|route| route.to), those(|route| route.from));
        let column = Lines::blank(cut.planes * (cut.piece_height + 2), cut.lanes);
        let columns = vec![column.clone(); cut.piece_width + 2];
        Self {
            date: 0,
            inward,
            outward,
            cut,
            columns,
            spare: [column.clone(), column],
            scratch: Scratch::default(),
        }
    }

    /// Up to 32 columns at a time: their lane, the pieces' columns, the first on the board, and the plane.
    fn blocks(cut: &Cut) -> impl Iterator<Item = (usize, Range<usize>, usize, usize)> {
        (0..cut.piece_width).step_by(32).flat_map(move |first| {
            (0..cut.lanes * cut.planes).filter_map(move |at| {
                let (lane, plane) = (at / cut.planes, at % cut.planes);
                let x = cut.left(lane) + first;
                let count = (cut.piece_width - first).min(32).min(cut.region.end.saturating_sub(x));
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
                *square = leaves.square(plane, x, y);
            }
            for row in 0..cut.piece_height {
                let words = bitmap::transpose(std::array::from_fn(|bit| runs[bit * cut.piece_height + row]));
                for (column, word) in self.columns[columns.clone()].iter_mut().zip(words) {
                    column[cut.word(plane, row, lane)] = word;
                }
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): (i64, i64)) {
        let cut = &self.cut;
        let mut runs = vec![0; BITS * cut.piece_height];
        for (lane, columns, x, plane) in Self::blocks(cut) {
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

    #[inline(always)]
    pub fn has_post(&self, routes: &[Route]) -> bool {
        self.inward.iter().all(|&route| routes[route].has_come(self.date))
    }

    #[inline(always)]
    pub fn send<S: Simd>(&mut self, routes: &[Route]) {
        for &route in &self.outward {
            routes[route].send::<S>(&mut self.columns, self.date);
        }
    }

    /// One generation, for which it has its post.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, logic: &impl Logic, routes: &[Route]) {
        for &route in &self.inward {
            routes[route].receive(simd, &mut self.columns, self.date);
        }
        self.sweep(simd, logic, self.date % 2 == 1);
        self.date += 1;
    }

    /// Each new column takes the place of the old one as soon as the next has been computed from that.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, logic: &impl Logic, odd: bool) {
        let [new, waiting] = &mut self.spare;
        let len = self.cut.piece_height + 2;
        let size = len * logic.planes() * Vector::<S>::LEN;
        // Knowing this, the compiler checks no bounds in the kernel's loop.
        assert!(len > 2 && len <= size / Vector::<S>::LEN / logic.planes());
        let last = self.cut.piece_width;
        for x in 1..=last {
            let old = [&self.columns[x - 1][..size], &self.columns[x][..size], &self.columns[x + 1][..size]];
            logic.step(
                simd,
                odd,
                &mut Columns { simd, old, new: &mut new[..size], len, planes: logic.planes() },
                &mut self.scratch,
            );
            std::mem::swap(&mut self.columns[x - 1], waiting);
            std::mem::swap(new, waiting);
        }
        std::mem::swap(&mut self.columns[last], waiting);
    }
}

/// A column with those on either side, and the place for its next generation.
struct Columns<'a, S> {
    simd: S,
    old: [&'a [u32]; 3],
    new: &'a mut [u32],
    len: usize,
    planes: usize,
}

impl<S: Simd> Strip<S> for Columns<'_, S> {
    const LONGEST: usize = usize::MAX;

    #[inline(always)]
    fn len(&self) -> usize {
        self.len - 2
    }

    #[inline(always)]
    fn row(&self, plane: usize, row: usize) -> [Vector<S>; 3] {
        let (at, [west, centre, east]) = (row * self.planes + plane, self.old);
        [load(self.simd, west, at), load(self.simd, centre, at), load(self.simd, east, at)]
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, row: usize, cells: Vector<S>) {
        store::<S>(self.new, row * self.planes + plane, cells);
    }
}
