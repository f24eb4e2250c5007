//! The sum over a neighbourhood at every cell, for a cost that follows its corners and not its area.
//!
//! Take the difference of the weights along each direction that their edges run in, and nearly all cancel: a
//! square of any size leaves four *taps*, and a hexagon six. So we add up only the taps, and undo each difference
//! with a running sum in its direction. A circle's edge runs every way, so it keeps two taps for each column.

use super::area::{Area, Sheet};
use super::total::Total;
use crate::rule::LongRange;
use fearless_simd::Simd;

/// The differences spread the weights by this much at most.
const SPREAD: i64 = 4;
/// Cells are computed this many at a time, in registers.
pub(super) const RUN: usize = 32;

pub(super) struct Taps {
    reach: i64,
    taps: Vec<Tap>,
    grain: &'static [(i32, i32)],
}

struct Tap {
    x: i64,
    y: i64,
    weight: i32,
}

impl Taps {
    pub fn new(rule: &LongRange, weight: impl Fn(i32, i32) -> i32) -> Self {
        let far = rule.reach() + SPREAD as i32;
        let side = 2 * far + 1;
        let places = || (-far..=far).flat_map(|y| (-far..=far).map(move |x| (x, y)));
        let mut weights: Vec<i32> = places().map(|(x, y)| weight(x, y)).collect();
        for &(dx, dy) in rule.grain() {
            let step = (dy * side + dx) as usize;
            (step..weights.len()).for_each(|at| weights[at - step] -= weights[at]);
        }
        let taps = places().zip(weights).filter(|&(_, weight)| weight != 0);
        let taps = taps.map(|((x, y), weight)| Tap { x: x.into(), y: y.into(), weight }).collect();
        Self { reach: rule.reach().into(), taps, grain: rule.grain() }
    }

    /// Roughly the work for one cell, where a square's is 1.
    pub fn cost(&self) -> usize {
        1 + self.taps.len() / 16
    }

    /// The blank columns that a sheet of values needs on each side.
    pub fn margin(&self) -> i64 {
        2 * (self.reach + SPREAD) + RUN as i64
    }
}

/// The sums around the values on a sheet, a row at a time from the top.
pub(super) struct RunningSums<'a, T> {
    stencil: &'a Taps,
    values: &'a Sheet,
    /// Where a sum can be other than 0, in whole runs.
    reached: Area,
    next_row: i64,
    /// With a run to spare, for a caller who reads whole runs from anywhere.
    row: Vec<T>,
    /// For each step of the grain that goes down, the running sum of each line in its direction.
    lines: Vec<Vec<T>>,
    /// The taps that fall on the sheet: the runs that each reads, and its weight.
    reads: Vec<(&'a [[u8; RUN]], T)>,
}

impl<'a, T: Total> RunningSums<'a, T> {
    pub fn new(stencil: &'a Taps, values: &'a Sheet) -> Self {
        let reached = in_runs(values.area.grown(stencil.reach + SPREAD - stencil.margin(), stencil.reach));
        let row = vec![T::default(); reached.width() + RUN];
        let lines = vec![T::default(); 2 * reached.width() + reached.rows().count()];
        let lines = vec![lines; stencil.grain.iter().filter(|&&(_, dy)| dy > 0).count()];
        Self { stencil, values, reached, next_row: reached.top, row, lines, reads: Vec::new() }
    }

    /// The sums of row `y` from column `x` on. The cell is within reach of the values, and rows must rise.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, x: i64, y: i64) -> &[T] {
        while self.next_row <= y {
            self.add_taps();
            self.integrate(simd);
            self.next_row += 1;
        }
        &self.row[(x - self.reached.left) as usize..]
    }

    #[inline(always)]
    fn add_taps(&mut self) {
        let (values, y, width) = (self.values, self.next_row, self.reached.width());
        self.reads.clear();
        for tap in &self.stencil.taps {
            if values.area.rows().contains(&(y + tap.y)) {
                let bytes = &values.bytes[values.area.index(self.reached.left + tap.x, y + tap.y)..][..width];
                self.reads.push((bytes.as_chunks().0, T::of(tap.weight)));
            }
        }
        for (run, sums) in self.row[..width].as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let mut totals = [T::default(); RUN];
            for &(runs, weight) in &self.reads {
                for (total, &value) in totals.iter_mut().zip(&runs[run]) {
                    *total = total.plus(T::of((value as i8).into()).times(weight));
                }
            }
            *sums = totals;
        }
    }

    #[inline(always)]
    fn integrate<S: Simd>(&mut self, simd: S) {
        let (row, mut lines) = (&mut self.row[..self.reached.width()], self.lines.iter_mut());
        let (above, below) =
            ((self.next_row - self.reached.top) as usize, (self.reached.bottom - self.next_row) as usize);
        for &(dx, dy) in self.stencil.grain {
            let first_line = match (dx, dy) {
                (_, 0) => {
                    T::run_along(simd, row, dx == 1);
                    continue;
                }
                (0, 1) => 0,
                (0, _) => above % 2 * row.len(),
                (1, _) => below,
                _ => above,
            };
            let lines = &mut lines.next().expect("each step down has its lines")[first_line..];
            for (sums, lines) in row.as_chunks_mut::<RUN>().0.iter_mut().zip(lines.as_chunks_mut::<RUN>().0) {
                let mut totals = *lines;
                for (total, &sum) in totals.iter_mut().zip(&*sums) {
                    *total = total.plus(sum);
                }
                (*sums, *lines) = (totals, totals);
            }
        }
    }
}

/// The area, widened to a whole number of runs.
pub(super) fn in_runs(area: Area) -> Area {
    Area { right: area.left + area.width().next_multiple_of(RUN) as i64, ..area }
}
