//! Conway's rule, in 16 logic instructions a vector, or in 9 where an instruction can take three inputs.

use super::ternary::{self, gate};
use super::totals::{Total, step_by_totals};
use super::trios::{Nine, step_by_trios};
use super::{Logic, Scratch, Strip};
use fearless_simd::Simd;

pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, _: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        if const { ternary::is_native::<S>() } {
            return step_by_totals(
                simd,
                strip,
                #[inline(always)]
                |Total { centre, units, pairs }| {
                    // The tables were found by search. `other` is clear for totals of 3 and 4, and of 0, where
                    // the cell is dead.
                    let just_one = gate::<S, 0x16>(simd, [units.ones, units.twos, pairs.twos]);
                    let other = gate::<S, 0xd6>(simd, [pairs.ones, pairs.twos, just_one]);
                    gate::<S, 0x0e>(simd, [other, units.ones, centre])
                },
            );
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
