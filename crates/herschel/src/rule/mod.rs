//! What a rule is. The families are [`LifeLike`], [`Tabular`], [`LongRange`] and [`Margolus`], and two rules may
//! [alternate](alternating).

mod alternating;
mod hensel;
mod hexagonal;
mod life_like;
mod long_range;
mod map;
mod margolus;
mod mcell;
mod names;
mod neighbourhood;
mod parse;
mod print;
mod range;
mod rulestring;
mod table;
mod tabular;
#[cfg(test)]
mod tests;
mod transition;
mod unsupported;

pub(crate) use life_like::LifeLike;
pub(crate) use long_range::{LiveSums, LongRange, weighted_shape};
pub(crate) use margolus::Margolus;
pub use parse::RuleError;
pub use rulestring::Rulestring;
pub(crate) use table::Table;
pub(crate) use tabular::{
    AutomatonStates, Diagram, Marks, Nodes, RuleOrigin, StateStyle, Tabular, TooLarge, Walker,
};
pub(crate) use transition::Transition;

use crate::geometry::{Lattice, Point, Topology};
use crate::pattern::{Pattern, State};
use std::fmt;
use std::sync::Arc;

/// How a cell's next state follows from its neighbourhood. The default is Conway's. It is cheap to clone.
///
/// It is read from any usual spelling or well-known name, and printed in one. Life-like rules that act alike are
/// equal. A rule that needs a `.rule` file comes from [`ReadOptions::rulestring`](crate::ReadOptions::rulestring).
///
/// ```
/// use herschel::Rule;
///
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!((rule.to_string().as_str(), rule.name()), ("B36/S23", Some("HighLife")));
/// # Ok::<(), herschel::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule(pub(crate) Family);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    LifeLike(LifeLike),
    Tabular(Arc<Tabular>),
    LongRange(Arc<LongRange>),
    Margolus(Margolus),
    /// For even and for odd generations.
    Alternating(Arc<[Rule; 2]>),
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Rule = Rule::from_table(Table::LIFE, 2);

    pub(crate) const fn from_table(table: Table, states: u16) -> Rule {
        Rule(Family::LifeLike(LifeLike { table, states }))
    }

    /// The number of states that a cell can have, from 2 to 256.
    pub fn states(&self) -> u16 {
        match &self.0 {
            Family::LifeLike(rule) => rule.states,
            Family::Tabular(rule) => rule.diagram(false).states() as u16,
            Family::LongRange(rule) => rule.states,
            Family::Margolus(_) => 2,
            Family::Alternating(halves) => halves[0].states(),
        }
    }

    /// The name that it is known by, such as "HighLife", if it is printed as something else.
    pub fn name(&self) -> Option<&'static str> {
        // Names such as "History" and "Linear A" are read, but LifeHistory and W90 are better known as they are printed.
        let is_wolfram = || self.life_like().is_some_and(|rule| rule.wolfram_number().is_some());
        names::name_of(&self.to_string()).filter(|_| self.tabular().is_none() && !is_wolfram())
    }

    /// Whether the text is one of LifeViewer's names, perhaps with marks. Any rule file comes before those.
    pub(crate) fn is_alias(text: &str) -> bool {
        let plain = Marks::split(text).map(|(plain, _)| plain.trim()).filter(|plain| !plain.is_empty());
        !names::aliases_like(plain.unwrap_or(text)).is_empty()
    }

    /// The next state for each 3×3 neighbourhood, if the rule is spelt out and is no more than that. The bits of an index
    /// are the cells by rows, from the highest bit down.
    ///
    /// ```
    /// assert!(herschel::Rule::LIFE.table().unwrap()[0b111_000_000]);
    /// assert_eq!("Star Wars".parse::<herschel::Rule>()?.table(), None);
    /// # Ok::<(), herschel::RuleError>(())
    /// ```
    pub fn table(&self) -> Option<[bool; 512]> {
        let Family::LifeLike(LifeLike { table, states: 2 }) = self.0 else { return None };
        Some(std::array::from_fn(|cells| table.get(cells)))
    }

    /// The rule in words: a few whole sentences, one to a line.
    pub fn describe(&self) -> String {
        match &self.0 {
            Family::LifeLike(rule) => rule.describe(),
            Family::Tabular(rule) => rule.describe(),
            Family::LongRange(rule) => rule.describe(),
            Family::Margolus(rule) => rule.describe(),
            Family::Alternating(halves) => alternating::describe(halves),
        }
    }

    /// A pattern of this rule, in the states of another. The odd states of a History or Super rule become live
    /// cells, and its marks stay as far as the other rule has them. A rule table takes states as they are. Any
    /// state that the other rule lacks goes.
    ///
    /// ```
    /// use herschel::{Document, Rule};
    ///
    /// let marked: Document = "x = 4, y = 1, rule = LifeHistory\nABCD!".parse()?;
    /// assert_eq!(marked.rule.convert(&marked.pattern, &Rule::LIFE), [(0, 0), (2, 0)].into_iter().collect());
    /// # Ok::<(), herschel::Diagnostic>(())
    /// ```
    pub fn convert(&self, pattern: &Pattern, other: &Rule) -> Pattern {
        if self.marks().is_some() && other.folds_marks() {
            return pattern.map_states(|state| Marks::fold(state, other.marks()));
        }
        pattern.map_states(|state| if u16::from(state) < other.states() { state } else { 0 })
    }

    /// Whether it knows which of its states are alive, and so what to make of a marked cell.
    pub(crate) fn folds_marks(&self) -> bool {
        let has_plain =
            |rule: &Arc<Tabular>| matches!(rule.origin, RuleOrigin::Marked(..) | RuleOrigin::Investigator(_));
        self.life_like().is_some() || self.tabular().is_none_or(has_plain)
    }

    /// The grid that it runs on when it is given this one. That is the same, but for a long-range, triangular or Margolus
    /// rule. There edges with a twist or a shift are refused, a short side is raised to twice the range, and an odd side
    /// is raised by one if triangles or blocks must fit round a torus.
    pub fn fit(&self, topology: Topology) -> Result<Topology, RuleError> {
        if self.has_kernel() || topology.is_plane() {
            return Ok(topology);
        }
        let (wraps, range) = (topology.is_plain_torus(), self.spelt_range());
        // As in Golly, an infinite side counts as 0.
        if !wraps && !topology.has_dead_border() || range.is_none() && topology.board().is_none() {
            return Err(RuleError::UnsuitableGrid(topology));
        }
        let unit = if wraps && !self.ignores_shift([1, 0]) { 2 } else { 1 };
        let side = |side: Option<u32>| side.unwrap_or(0).max(2 * range.unwrap_or(1)).next_multiple_of(unit);
        Ok(Topology::with_sides(side(topology.width()), side(topology.height()), wraps))
    }

    /// The range in its spelling, if that is one of Golly's for a rule of long range.
    pub(crate) fn spelt_range(&self) -> Option<u32> {
        [false, true].into_iter().filter_map(|odd| self.at(odd).long_range()?.spelt_range()).max()
    }

    /// The shape of its cells.
    ///
    /// ```
    /// use herschel::{Lattice, Rule};
    ///
    /// assert_eq!("B2o/S2m34H".parse::<Rule>()?.lattice(), Lattice::Hexagonal);
    /// # Ok::<(), herschel::RuleError>(())
    /// ```
    pub fn lattice(&self) -> Lattice {
        match &self.0 {
            Family::LifeLike(rule) if rule.is_hexagonal() => Lattice::Hexagonal,
            Family::Tabular(rule) if rule.diagram(false).order().len() == 7 => Lattice::Hexagonal,
            Family::LongRange(rule) => rule.lattice(),
            Family::Alternating(halves) => {
                // A half such as B/S suits any lattice.
                let mut lattices = halves.iter().filter(|half| half.has_neighbours()).map(Rule::lattice);
                let first = lattices.next().unwrap_or_default();
                if lattices.all(|other| other == first) { first } else { Lattice::Square }
            }
            _ => Lattice::Square,
        }
    }

    fn has_neighbours(&self) -> bool {
        !self.life_like().is_some_and(|rule| rule.table.ignores(|cells| cells & Table::CENTRE))
    }

    /// The rule that takes an even or an `odd` generation to the next: itself, unless it alternates.
    pub(crate) fn at(&self, odd: bool) -> &Rule {
        if let Family::Alternating(halves) = &self.0 { &halves[usize::from(odd)] } else { self }
    }

    /// Whether every cell follows from the 3×3 cells around it in the same way, as a kernel needs.
    pub(crate) fn has_kernel(&self) -> bool {
        !matches!(self.at(false).0, Family::LongRange(_) | Family::Margolus(_))
    }

    /// If it is life-like in each generation, the tables for the stored cells of an even and of an odd one.
    pub(crate) fn tables(&self) -> Option<[Table; 2]> {
        let table = |odd| Some(self.at(odd).life_like()?.table_at(odd));
        Some([table(false)?, table(true)?])
    }

    pub(crate) fn margolus(&self) -> Option<Margolus> {
        if let Family::Margolus(rule) = self.0 { Some(rule) } else { None }
    }

    /// How many columns and rows away a cell's neighbours can be.
    pub(crate) fn range(&self) -> i64 {
        let reach = |odd| self.at(odd).long_range().map_or(1, |rule| rule.reach().into());
        reach(false).max(reach(true))
    }

    /// The life-like rule that it acts as, which a rule file of two states has too.
    pub(crate) fn life_like(&self) -> Option<LifeLike> {
        match &self.0 {
            Family::LifeLike(rule) => Some(*rule),
            Family::Tabular(rule) => rule.life_like,
            _ => None,
        }
    }

    /// Whether it is a life-like rule whose cells take some generations to die.
    pub(crate) fn is_generations(&self) -> bool {
        matches!(self.0, Family::LifeLike(LifeLike { states: 3.., .. }))
    }

    /// Whether it is known to give every pattern the same future as another rule does.
    pub(crate) fn acts_as(&self, other: &Rule) -> bool {
        match (self.life_like(), self.tabular().zip(other.tabular())) {
            (Some(rule), _) => other.life_like() == Some(rule),
            (None, pair) => pair.is_some_and(|(ours, theirs)| ours.diagram(false) == theirs.diagram(false)),
        }
    }

    pub(crate) fn tabular(&self) -> Option<&Arc<Tabular>> {
        if let Family::Tabular(rule) = &self.0 { Some(rule) } else { None }
    }

    /// The `.rule` file that it came from, if any, for [`ReadOptions::read_rule`](crate::ReadOptions::read_rule).
    pub fn file(&self) -> Option<String> {
        match &self.tabular()?.origin {
            RuleOrigin::File(text) | RuleOrigin::Golly(text) => Some(format!("@RULE {self}{text}")),
            _ => None,
        }
    }

    /// The text of its rule file, if a saved pattern must carry that.
    pub(crate) fn file_text(&self) -> Option<&str> {
        if let RuleOrigin::File(text) = &self.tabular()?.origin { Some(text) } else { None }
    }

    pub(crate) fn long_range(&self) -> Option<&Arc<LongRange>> {
        if let Family::LongRange(rule) = &self.0 { Some(rule) } else { None }
    }

    pub(crate) fn marks(&self) -> Option<Marks> {
        self.unmarked().map(|(_, marks)| marks)
    }

    /// The cells that are more than marks.
    pub(crate) fn counted(&self, pattern: &Pattern) -> Pattern {
        if self.marks().is_some() { pattern.map_states(|state| state % 2) } else { pattern.clone() }
    }

    /// The rule that those cells follow, where no wall is near.
    pub(crate) fn plain(&self) -> Rule {
        self.unmarked().map_or_else(|| self.clone(), |(plain, _)| plain.into())
    }

    /// The plain rule under a History or Super rule, and which of the two it is.
    pub(crate) fn unmarked(&self) -> Option<(LifeLike, Marks)> {
        match self.tabular()?.origin {
            RuleOrigin::Marked(plain, marks) => Some((plain, marks)),
            _ => None,
        }
    }

    /// Whether its states follow each other round a circle, so that none is dead or dying.
    pub(crate) fn is_cyclic(&self) -> bool {
        self.long_range().is_some_and(|rule| rule.cyclic_threshold().is_some())
    }

    /// Whether a cell in this state counts as alive. A rule table does not say, so there all do.
    pub(crate) fn is_alive(&self, state: State) -> bool {
        match (self.tabular(), self.marks()) {
            (None, _) if !self.is_cyclic() => state == 1,
            (_, None) => state != 0,
            _ => state % 2 == 1,
        }
    }

    /// Whether a turned or reflected pattern is known to have the turned or reflected future.
    pub(crate) fn is_isotropic(&self) -> bool {
        match &self.0 {
            Family::LifeLike(rule) => rule.is_isotropic(),
            Family::Tabular(rule) => rule.is_isotropic,
            Family::LongRange(rule) => rule.is_isotropic(),
            Family::Margolus(_) => false,
            Family::Alternating(halves) => halves.iter().all(Rule::is_isotropic),
        }
    }

    /// Whether a pattern that is moved this far has the same future.
    pub(crate) fn ignores_shift(&self, shift: [i64; 2]) -> bool {
        self.parity(shift) == [0, 0]
    }

    /// [`Self::parity_of`], in machine integers.
    pub(crate) fn parity(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        match &self.at(false).0 {
            Family::LongRange(rule) if rule.is_triangular() => [(x ^ y) & 1, 0],
            Family::Margolus(_) => [x & 1, y & 1],
            _ => [0, 0],
        }
    }

    /// The cell nearest to (0, 0) that this one is like, as 0 or 1 to the right and below. A pattern that is moved
    /// keeps its future if its cells keep their parity. That is (0, 0) everywhere, except for triangles that point
    /// up and within the blocks of a Margolus rule.
    ///
    /// ```
    /// assert_eq!("B456/S34L".parse::<herschel::Rule>()?.parity_of(&(4, 7).into()), [1, 0]);
    /// # Ok::<(), herschel::RuleError>(())
    /// ```
    pub fn parity_of(&self, cell: &Point) -> [i64; 2] {
        self.parity([&cell.x, &cell.y].map(|at| at.0.bit(0).into()))
    }

    /// Whether the same cells have another future in odd generations: the background is alive only then, or two rules
    /// alternate, or the blocks of a Margolus rule have moved.
    ///
    /// ```
    /// assert!("B03/S23".parse::<herschel::Rule>()?.strobes());
    /// # Ok::<(), herschel::RuleError>(())
    /// ```
    pub fn strobes(&self) -> bool {
        match &self.0 {
            Family::LifeLike(rule) => rule.strobes(),
            Family::Tabular(rule) => rule.strobes(),
            Family::LongRange(rule) => rule.strobes(),
            Family::Margolus(_) | Family::Alternating(_) => true,
        }
    }
}

impl From<LifeLike> for Rule {
    fn from(rule: LifeLike) -> Rule {
        Rule(Family::LifeLike(rule))
    }
}

impl From<Tabular> for Rule {
    fn from(rule: Tabular) -> Rule {
        Rule(Family::Tabular(Arc::new(rule)))
    }
}

impl From<LongRange> for Rule {
    fn from(rule: LongRange) -> Rule {
        Rule(Family::LongRange(Arc::new(rule)))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Family::LifeLike(rule) => write!(f, "{rule}"),
            Family::Tabular(rule) => f.write_str(&rule.name),
            Family::LongRange(rule) => write!(f, "{rule}"),
            Family::Margolus(rule) => write!(f, "{rule}"),
            Family::Alternating(halves) => write!(f, "{}|{}", halves[0], halves[1]),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
