//! Life and the rules like it, in which only the live cells next to a cell decide whether it lives.

use super::neighbourhood::Neighbourhood;
use super::{Table, hensel};

/// With more than two states it is a Generations rule: only state 1 counts as alive, a live cell that the table
/// kills goes to state 2, and each later state goes to the next and at last to 0, whatever its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    pub table: Table,
    pub states: u16,
}

impl LifeLike {
    /// Wolfram's one-dimensional rule, with time running down the plane.
    pub(super) fn wolfram(number: u8) -> Self {
        let table = Table::from_fn(|cells| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self { table, states: 2 }
    }

    pub(super) fn wolfram_number(&self) -> Option<u8> {
        let number = (1..8).map(|above| u8::from(self.table.get(above << 6)) << above).sum();
        (Self::wolfram(number) == *self).then_some(number)
    }

    pub(super) fn is_isotropic(&self) -> bool {
        self.table.ignores(hensel::class)
    }

    pub(super) fn is_wolfram(&self) -> bool {
        self.spelt_by_counts().is_none() && self.wolfram_number().is_some()
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        // The first test is quick, and settles most rules.
        self.table.ignores(|cells| Neighbourhood::Hexagonal.within(cells))
            && self.neighbourhood() == Neighbourhood::Hexagonal
            && !self.is_wolfram()
    }

    /// Whether a cell with no live neighbour is born.
    pub(super) fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    pub(super) fn strobes(&self) -> bool {
        self.has_b0() && !self.table.get(Table::FULL)
    }

    /// The table that takes the stored cells from an even or an odd generation to the next. Stored cells are
    /// those that differ from the background, so this table never fills an empty neighbourhood, even with B0.
    pub fn table_at(&self, odd: bool) -> Table {
        let table = self.table;
        let (before, after) = background(table.get(0), table.get(Table::FULL), odd);
        Table::from_fn(|cells| table.get(if before { Table::FULL ^ cells } else { cells }) != after)
    }
}

/// Whether the background is alive in an even or `odd` generation and in the next, given whether empty space
/// comes alive and whether full space stays so.
pub(super) fn background(fills: bool, stays_full: bool, odd: bool) -> (bool, bool) {
    match (fills, stays_full) {
        (false, _) => (false, false),
        (true, true) => (true, true),
        (true, false) => (odd, !odd),
    }
}
