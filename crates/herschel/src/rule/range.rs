//! The isotropic rules that agree with one on some of its 102 transitions.

use super::{LifeLike, Rule, Table, hensel};

impl LifeLike {
    /// The least and the greatest isotropic rule that treat some neighbourhoods as this one does, and have its
    /// background. They are those of stored cells, in even and in odd generations, in any orientation.
    pub fn agreeing_on(&self, seen: &[[bool; 512]; 2]) -> [Rule; 2] {
        let mut is_fixed = [false; 512];
        (is_fixed[0], is_fixed[Table::FULL]) = (true, self.has_b0());
        for (seen, is_odd) in seen.iter().zip([false, true]) {
            let background = if self.has_b0() && (is_odd || !self.strobes()) { Table::FULL } else { 0 };
            for cells in (0..=Table::FULL).filter(|&cells| seen[cells]) {
                is_fixed[hensel::class(cells ^ background)] = true;
            }
        }
        let fixed = Table::from_fn(|cells| is_fixed[hensel::class(cells)]);
        [self.table & fixed, self.table | !fixed].map(|table| Rule::from_table(table, self.states))
    }

    /// The number of transitions in which two isotropic rules differ.
    pub fn transitions_from(&self, other: &LifeLike) -> usize {
        let differ = self.table ^ other.table;
        (0..=Table::FULL).filter(|&cells| differ.get(cells) && hensel::class(cells) == cells).count()
    }
}
