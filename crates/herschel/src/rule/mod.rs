//! What a rule is.

mod hensel;
mod map;
mod names;
mod neighbourhood;
mod parse;
mod print;
mod rulestring;
mod table;
#[cfg(test)]
mod tests;

pub use parse::RuleError;
pub(crate) use parse::unmarked;
pub use rulestring::Rulestring;
pub(crate) use table::Table;

/// How a cell's next state follows from its neighbourhood. The default is Conway's.
///
/// It is read from any usual spelling or well-known name, and printed in one. Rules that act alike are equal.
///
/// ```
/// use herschel::Rule;
///
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!((rule.to_string().as_str(), rule.name()), ("B36/S23", Some("HighLife")));
/// # Ok::<(), herschel::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
    states: u16,
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Rule = Rule { table: Table::LIFE, states: 2 };

    /// The rule with this table. With more than two states it is a Generations rule: only state 1 counts as
    /// alive, a live cell that the table kills goes to state 2, and each later state goes to the next and at
    /// last to 0, whatever its neighbours.
    pub(crate) fn from_table(table: Table, states: u16) -> Rule {
        Rule { table, states }
    }

    /// The number of states that a cell can have, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.states
    }

    /// Whether a turned or reflected pattern always has the turned or reflected future.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.table.ignores(hensel::class)
    }

    /// Whether a cell with no live neighbour is born.
    pub(crate) fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether the background is alive in odd generations only, so that they have a table of their own.
    pub(crate) fn strobes(&self) -> bool {
        self.has_b0() && !self.table.get(Table::FULL)
    }

    /// The table that takes the stored cells from an even or an odd generation to the next. Stored cells are
    /// those that differ from the background, so this table never fills an empty neighbourhood, even with B0.
    pub(crate) fn table_at(&self, odd: bool) -> Table {
        let table = self.table;
        let (before, after) = match (table.get(0), table.get(Table::FULL)) {
            (false, _) => (false, false),
            (true, true) => (true, true),
            (true, false) => (odd, !odd),
        };
        Table::from_fn(|cells| table.get(if before { Table::FULL ^ cells } else { cells }) != after)
    }
}
