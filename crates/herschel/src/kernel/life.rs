//! Conway's rule, in 16 logic instructions a vector, or in 9 where an instruction can take three inputs.

use super::sums::Sum;
use super::ternary::{self, gate};
use super::trios::{Nine, step_by_trios};
use super::{Logic, Scratch, Strip, Vector};
use fearless_simd::Simd;

pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, _: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        if const { ternary::is_native::<S>() } {
            return step_by_totals(simd, strip);
        }
        step_by_trios(
            strip,
            #[inline(always)]
            |Nine { centre, pair: [a, b], outer, uneven, .. }| {
                let (odd, mixed) = (a.ones ^ b.ones ^ outer.ones, (a.ones ^ b.ones) | uneven);
                // `other` is clear for totals of 3 and 4, and of 0, 7 and 8, which `in_range` tells apart.
                let other = mixed ^ outer.twos ^ (a.twos ^ b.twos);
                let in_range = (mixed | outer.mixed) ^ (a.twos & b.twos);
                (odd | centre) & in_range & !other
            },
        );
    }
}

/// Counts a cell with its neighbours. It lives if the total is 3, or if that is 4 and it is alive.
#[inline(always)]
fn step_by_totals<S: Simd>(simd: S, strip: &mut impl Strip<S>) {
    let mut above = sum(simd, strip.row(0, 0));
    let row = strip.row(0, 1);
    let (mut level, mut centre) = (sum(simd, row), row[1]);
    for at in 0..strip.len() {
        let row = strip.row(0, at + 2);
        let below = sum(simd, row);
        let units = sum(simd, [above.ones, level.ones, below.ones]);
        let pairs = sum(simd, [above.twos, level.twos, below.twos]);
        // The tables were found by search. `other` is clear for totals of 3 and 4, and of 0, where the cell is dead.
        let just_one = gate::<S, 0x16>(simd, [units.ones, units.twos, pairs.twos]);
        let other = gate::<S, 0xd6>(simd, [pairs.ones, pairs.twos, just_one]);
        strip.put(0, at + 1, gate::<S, 0x0e>(simd, [other, units.ones, centre]));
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
