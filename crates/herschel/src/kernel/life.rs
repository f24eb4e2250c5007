//! Conway's rule, in 19 logic instructions a vector.

use super::sums::{Neighbours, Sum, step_by_counts};
use super::{Logic, Scratch, Strip};
use fearless_simd::Simd;

pub(super) struct Life;

impl Logic for Life {
    #[inline(always)]
    fn step<S: Simd>(&self, _: S, _: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        step_by_counts(
            strip,
            #[inline(always)]
            |Neighbours { above, beside, below, centre }| {
                let units = Sum::of_two(above.ones, beside.ones).plus(below.ones);
                // A count of 2 or 3 has exactly one of the four twos: an odd number, all on one side.
                let odd = above.twos ^ below.twos ^ beside.twos ^ units.twos;
                let one_side = (above.twos | below.twos) ^ (beside.twos | units.twos);
                odd & one_side & (units.ones | centre)
            },
        );
    }
}
