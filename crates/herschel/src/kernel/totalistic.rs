//! Any rule that looks only at a cell and its number of neighbours.

use super::sums::step_by_counts;
use super::{Logic, Scratch, Strip, Vector};
use crate::rule::Table;
use fearless_simd::{Simd, SimdBase};

/// The rule as a polynomial over GF(2), so that one piece of code with no branches serves every such rule.
/// Term i is the product of the bits set in i, where bit 0 is the cell and the others are its count.
/// A coefficient is a word of all zeros or all ones. There is one polynomial for each parity.
pub(super) struct Totalistic([[u32; TERMS]; 2]);

const TERMS: usize = 2 * 9;

impl Totalistic {
    pub fn new(tables: &[Table; 2]) -> Option<Self> {
        Some(Self([polynomial(&tables[0])?, polynomial(&tables[1])?]))
    }
}

fn polynomial(table: &Table) -> Option<[u32; TERMS]> {
    let case = |cells: usize| {
        (cells & !Table::CENTRE).count_ones() as usize * 2 + usize::from(cells & Table::CENTRE != 0)
    };
    let mut alive = [false; TERMS];
    (0..=Table::FULL).for_each(|cells| alive[case(cells)] = table.get(cells));
    let coefficient =
        |term: usize| (0..=term).filter(|&part| part & !term == 0 && alive[part]).count() as u32 % 2;
    (Table::from_fn(|cells| alive[case(cells)]) == *table)
        .then(|| std::array::from_fn(|term| coefficient(term) * u32::MAX))
}

impl Logic for Totalistic {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, odd: bool, strip: &mut impl Strip<S>, _: &mut Scratch) {
        let mut terms = [Vector::<S>::splat(simd, 0); TERMS];
        for (term, &coefficient) in terms.iter_mut().zip(&self.0[usize::from(odd)]) {
            *term = Vector::<S>::splat(simd, coefficient);
        }
        step_by_counts(
            strip,
            #[inline(always)]
            |neighbours| {
                let [ones, twos, fours, eights] = neighbours.count();
                let mut by_count = [ones; TERMS / 2];
                for (count, term) in by_count.iter_mut().enumerate() {
                    *term = terms[2 * count] ^ neighbours.centre & terms[2 * count + 1];
                }
                let [c0, c1, c2, c3, c4, c5, c6, c7, c8] = by_count;
                let low = c0 ^ ones & c1 ^ twos & (c2 ^ ones & c3);
                let high = c4 ^ ones & c5 ^ twos & (c6 ^ ones & c7);
                low ^ fours & high ^ eights & c8
            },
        );
    }
}
