//! Any rule that looks only at a cell and its number of neighbours.

use super::trios::step_by_trios;
use super::{Logic, Scratch, Strip, Vector};
use crate::rule::Table;
use fearless_simd::{Simd, SimdBase};

/// The rule as a polynomial over GF(2), so that one piece of code with no branches serves every such rule.
/// Term i is the product of those bits of the total, the cell included, that are set in i. Its coefficient is one
/// of the four functions of the cell: bit 0 is its value for a dead cell, and bit 1 for a live one. There is one
/// polynomial for each parity.
pub(super) struct Totalistic([[u8; TERMS]; 2]);

const TERMS: usize = 9;

impl Totalistic {
    pub fn new(tables: &[Table; 2]) -> Option<Self> {
        Some(Self([polynomial(&tables[0])?, polynomial(&tables[1])?]))
    }
}

fn polynomial(table: &Table) -> Option<[u8; TERMS]> {
    let total = |cells: usize| cells.count_ones() as usize;
    let bit = |cells: usize| 1 << u8::from(cells & Table::CENTRE != 0);
    let mut lives = [0; TERMS + 1];
    (0..=Table::FULL).filter(|&cells| table.get(cells)).for_each(|cells| lives[total(cells)] |= bit(cells));
    // A live cell's total is never 0, and this choice for it spares the term for 9.
    lives[0] |= (lives[1] ^ lives[8] ^ lives[9]) & 2;
    let coefficient =
        |term: usize| (0..=term).filter(|&part| part & !term == 0).fold(0, |sum, part| sum ^ lives[part]);
    (Table::from_fn(|cells| lives[total(cells)] & bit(cells) != 0) == *table)
        .then(|| std::array::from_fn(coefficient))
}

impl Logic for Totalistic {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, odd: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        let coefficients = self.0[usize::from(odd)];
        // Picking a function is a load, which a processor does beside its logic.
        let never = Vector::<S>::splat(simd, 0);
        let mut functions = [never, never, never, !never];
        step_by_trios(
            strip,
            #[inline(always)]
            |nine| {
                let [ones, twos, fours, eights] = nine.total();
                (functions[1], functions[2]) = (!nine.centre, nine.centre);
                let c = |term: usize| functions[usize::from(coefficients[term] % 4)];
                let low = c(0) ^ ones & c(1) ^ twos & (c(2) ^ ones & c(3));
                let high = c(4) ^ ones & c(5) ^ twos & (c(6) ^ ones & c(7));
                low ^ fours & high ^ eights & c(8)
            },
        );
    }
}
