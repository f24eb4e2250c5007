//! Counting a cell with its neighbours, where an instruction can take three inputs: see [`ternary`].

use super::sums::Sum;
use super::ternary::{self, gate};
use super::{Strip, Vector};
use fearless_simd::Simd;

/// How many of nine cells are alive: the `units`, and twice the `pairs`.
pub(super) struct Total<B> {
    pub centre: B,
    pub units: Sum<B>,
    pub pairs: Sum<B>,
}

/// Steps a strip by a rule that needs only counts. Each row is summed once and used three times.
#[inline(always)]
pub(super) fn step_by_totals<S: Simd>(
    simd: S,
    strip: &mut impl Strip<S>,
    mut next: impl FnMut(Total<Vector<S>>) -> Vector<S>,
) {
    let mut above = sum(simd, strip.row(0, 0));
    let row = strip.row(0, 1);
    let (mut level, mut centre) = (sum(simd, row), row[1]);
    for at in 0..strip.len() {
        let row = strip.row(0, at + 2);
        let below = sum(simd, row);
        let units = sum(simd, [above.ones, level.ones, below.ones]);
        let pairs = sum(simd, [above.twos, level.twos, below.twos]);
        strip.put(0, at + 1, next(Total { centre, units, pairs }));
        (above, level, centre) = (level, below, row[1]);
    }
}

#[inline(always)]
fn sum<S: Simd>(simd: S, three: [Vector<S>; 3]) -> Sum<Vector<S>> {
    Sum {
        ones: gate::<S, { ternary::ODD }>(simd, three),
        twos: gate::<S, { ternary::MAJORITY }>(simd, three),
    }
}
