//! Counting neighbours with adders, one for each bit of a vector.

use super::Bits;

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
