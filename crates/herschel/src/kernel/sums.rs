//! Counting neighbours with adders, one for each bit of a vector.

use super::{Bits, Strip, Vector};
use fearless_simd::Simd;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(super) struct Sum<B> {
    pub ones: B,
    pub twos: B,
}

impl<B: Bits> Sum<B> {
    #[inline(always)]
    pub fn of_two(a: B, b: B) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    /// Only for a sum that is at most 2.
    #[inline(always)]
    pub fn plus(self, c: B) -> Self {
        Self { ones: self.ones ^ c, twos: self.twos | self.ones & c }
    }
}

/// A cell and its live neighbours, counted by row.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<B> {
    pub above: Sum<B>,
    pub beside: Sum<B>,
    pub below: Sum<B>,
    pub centre: B,
}

impl<B: Bits> Neighbours<B> {
    /// Of nine cells, row by row.
    #[inline(always)]
    pub fn of([nw, n, ne, w, centre, e, sw, s, se]: [B; 9]) -> Self {
        Self {
            above: Sum::of_two(nw, ne).plus(n),
            beside: Sum::of_two(w, e),
            below: Sum::of_two(sw, se).plus(s),
            centre,
        }
    }

    /// The bits of the count: ones, twos, fours and eights.
    #[inline(always)]
    pub fn count(self) -> [B; 4] {
        let units = Sum::of_two(self.above.ones, self.below.ones).plus(self.beside.ones);
        let pairs = Sum::of_two(self.above.twos, self.below.twos).plus(self.beside.twos);
        let carry = pairs.ones & units.twos;
        [units.ones, pairs.ones ^ units.twos, pairs.twos ^ carry, pairs.twos & carry]
    }
}

/// Steps a strip by a rule that needs only counts. Each row is summed once and used three times.
#[inline(always)]
pub(super) fn step_by_counts<S: Simd>(
    strip: &mut impl Strip<S>,
    mut next: impl FnMut(Neighbours<Vector<S>>) -> Vector<S>,
) {
    let [west, centre, east] = strip.row(0, 0);
    let mut above = Sum::of_two(west, east).plus(centre);
    let [west, mut centre, east] = strip.row(0, 1);
    let mut beside = Sum::of_two(west, east);
    let mut level = beside.plus(centre);
    let len = strip.len();
    let mut step = std::convert::identity(
        #[inline(always)]
        |row: usize| {
            let [west, under, east] = strip.row(0, row + 2);
            let beside_under = Sum::of_two(west, east);
            let below = beside_under.plus(under);
            strip.put(0, row + 1, next(Neighbours { above, beside, below, centre }));
            (above, level, beside, centre) = (level, below, beside_under, under);
        },
    );
    // Two rows at a time, the sums change places without being moved between registers.
    for pair in 0..len / 2 {
        step(2 * pair);
        step(2 * pair + 1);
    }
    if len % 2 == 1 {
        step(len - 1);
    }
}
