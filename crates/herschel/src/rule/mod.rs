//! What a rule is. There are three families: [`LifeLike`], [`Tabular`] and [`LongRange`].

mod hensel;
mod life_like;
mod long_range;
mod map;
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
pub use parse::RuleError;
pub use rulestring::Rulestring;
pub(crate) use table::Table;
pub(crate) use tabular::{
    AutomatonStates, Diagram, Marks, Nodes, RuleOrigin, StateStyle, Tabular, TooLarge, Walker,
};
pub(crate) use transition::Transition;

use crate::geometry::Topology;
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
        }
    }

    /// The name that it is known by, such as "HighLife", if it is printed as something else.
    pub fn name(&self) -> Option<&'static str> {
        // A suffix alone, such as "History", is read but is no better a name.
        names::name_of(&self.to_string()).filter(|_| self.tabular().is_none())
    }

    /// Whether the text is one of LifeViewer's names, perhaps with marks. Any rule file comes before those.
    pub(crate) fn is_alias(text: &str) -> bool {
        let plain = Marks::split(text).map(|(plain, _)| plain.trim()).filter(|plain| !plain.is_empty());
        !names::aliases_like(plain.unwrap_or(text)).is_empty()
    }

    /// The rule in words: a few whole sentences, one to a line.
    pub fn describe(&self) -> String {
        match &self.0 {
            Family::LifeLike(rule) => rule.describe(),
            Family::Tabular(rule) => rule.describe(),
            Family::LongRange(rule) => rule.describe(),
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

    /// The grid that it runs on when it is given this one. That is the same, but for a rule of long range: there
    /// a short side is raised to twice the range, and edges with a twist or a shift are refused.
    pub fn fit(&self, topology: Topology) -> Result<Topology, RuleError> {
        let fitted = self.long_range().map_or(Some(topology), |rule| rule.fitted(topology));
        fitted.ok_or(RuleError::UnsuitableGrid(topology))
    }

    /// How many columns and rows away a cell's neighbours can be.
    pub(crate) fn range(&self) -> i64 {
        self.long_range().map_or(1, |rule| rule.reach().into())
    }

    /// The life-like rule that it acts as, which a rule file of two states has too.
    pub(crate) fn life_like(&self) -> Option<LifeLike> {
        match &self.0 {
            Family::LifeLike(rule) => Some(*rule),
            Family::Tabular(rule) => rule.life_like,
            Family::LongRange(_) => None,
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
        }
    }

    /// Whether a pattern that is moved this far has the same future. On a triangular grid only half do.
    pub(crate) fn ignores_shift(&self, [dx, dy]: [i64; 2]) -> bool {
        (dx ^ dy) & 1 == 0 || !self.long_range().is_some_and(|rule| rule.is_triangular())
    }

    /// Whether the background is alive in odd generations only, so that the same cells have another future then.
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
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
