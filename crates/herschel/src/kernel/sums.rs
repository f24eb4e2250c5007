//! Counting neighbours with adders, one for each bit of a vector.

use super::Bits;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<B> {
    ones: B,
    twos: B,
}

impl<B: Bits> Sum<B> {
    #[inline(always)]
    fn of(a: B, b: B, c: B) -> Self {
        Self { ones: a ^ b ^ c, twos: a & b | (a ^ b) & c }
    }
}

/// The bits of the number of live neighbours among nine cells, given row by row: ones, twos, fours and eights.
#[inline(always)]
pub(super) fn count<B: Bits>([nw, n, ne, w, _, e, sw, s, se]: [B; 9]) -> [B; 4] {
    let (above, below) = (Sum::of(nw, ne, n), Sum::of(sw, se, s));
    let (units, pairs) = (Sum::of(above.ones, below.ones, w ^ e), Sum::of(above.twos, below.twos, w & e));
    let carry = pairs.ones & units.twos;
    [units.ones, pairs.ones ^ units.twos, pairs.twos ^ carry, pairs.twos & carry]
}
