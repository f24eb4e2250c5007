//! The sum over a neighbourhood at every cell, for a cost that follows its corners and not its area.
//!
//! Take the difference of the weights along each direction that their edges run in, and nearly all cancel: a
//! square of any size leaves four *taps*, and a hexagon six. So we add up only the taps, and undo each difference
//! with a running sum in its direction. A circle's edge runs every way, so it keeps two taps for each column.

use super::area::{Area, Sheet};
use crate::rule::LongRange;

/// The differences spread the weights by this much at most.
const SPREAD: i64 = 4;
/// Taps are added up for this many cells at a time, in registers.
const RUN: usize = 32;

pub(super) struct Stencil {
    reach: i64,
    taps: Vec<Tap>,
    grain: &'static [(i32, i32)],
}

struct Tap {
    x: i64,
    y: i64,
    weight: i32,
}

impl Stencil {
    pub fn new(rule: &LongRange, upside_down: bool) -> Self {
        let far = rule.reach() + SPREAD as i32;
        let side = 2 * far + 1;
        let places = || (-far..=far).flat_map(|y| (-far..=far).map(move |x| (x, y)));
        let mut weights: Vec<i32> =
            places().map(|(x, y)| rule.weight(x, if upside_down { -y } else { y })).collect();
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
pub(super) struct Sums<'a> {
    stencil: &'a Stencil,
    values: &'a Sheet,
    /// The row that comes next, and the column of the first sum.
    y: i64,
    left: i64,
    row: Vec<i32>,
    /// The last two rows of each running sum.
    earlier: Vec<[Vec<i32>; 2]>,
    /// The taps that fall on the sheet: where each starts reading, and its weight.
    reads: Vec<(usize, i32)>,
}

impl<'a> Sums<'a> {
    pub fn new(stencil: &'a Stencil, values: &'a Sheet) -> Self {
        // Running sums must start where every sum is 0.
        let reached = values.area.grown(stencil.reach + SPREAD - stencil.margin(), stencil.reach);
        let row = vec![0; reached.width().next_multiple_of(RUN)];
        let earlier = vec![[row.clone(), row.clone()]; stencil.grain.len()];
        Self { stencil, values, y: reached.top, left: reached.left, row, earlier, reads: Vec::new() }
    }

    /// The sums of row `y` in the columns of `part`, which is within reach of the values. Rows must rise.
    #[inline(always)]
    pub fn row(&mut self, part: Area, y: i64) -> &[i32] {
        while self.y <= y {
            self.add_taps();
            self.integrate();
            self.y += 1;
        }
        &self.row[(part.left - self.left) as usize..][..part.width()]
    }

    #[inline(always)]
    fn add_taps(&mut self) {
        self.reads.clear();
        for tap in self.stencil.taps.iter().filter(|tap| self.values.area.rows().contains(&(self.y + tap.y)))
        {
            self.reads.push((self.values.index(self.left + tap.x, self.y + tap.y), tap.weight));
        }
        for (run, sums) in self.row.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let mut total = [0i32; RUN];
            for &(start, weight) in &self.reads {
                let values = &self.values.bytes[start + run * RUN..][..RUN];
                for at in 0..RUN {
                    total[at] = total[at].wrapping_add(i32::from(values[at] as i8) * weight);
                }
            }
            *sums = total;
        }
    }

    #[inline(always)]
    fn integrate(&mut self) {
        for (&(dx, dy), earlier) in self.stencil.grain.iter().zip(&mut self.earlier) {
            match (dx, dy) {
                (1, 0) => run_along::<1>(&mut self.row),
                (_, 0) => run_along::<2>(&mut self.row),
                _ => {
                    let above = &mut earlier[self.y.rem_euclid(dy.into()) as usize];
                    let (ours, theirs) = (dx.max(0) as usize, (-dx).max(0) as usize);
                    for (sum, &above) in self.row[ours..].iter_mut().zip(&above[theirs..]) {
                        *sum = sum.wrapping_add(above);
                    }
                    above.copy_from_slice(&self.row);
                }
            }
        }
    }
}

#[inline(always)]
fn run_along<const STEP: usize>(row: &mut [i32]) {
    let mut totals = [0i32; STEP];
    for sums in row.as_chunks_mut::<STEP>().0 {
        totals = std::array::from_fn(|at| totals[at].wrapping_add(sums[at]));
        *sums = totals;
    }
}
