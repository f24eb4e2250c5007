//! One cell's next state, worked out on its own, and the reason for it in words.

use super::life_like::background;
use super::neighbourhood::Neighbourhood;
use super::print::{births_and_deaths, fading, one_of};
use super::{Diagram, LifeLike, LiveSums, LongRange, Margolus, Marks, Rule, RuleOrigin, Table};
use crate::pattern::State;
use crate::text::{grouped, printable};

/// The state of the cell that is so far to the right and below.
pub(crate) type Around<'a> = &'a dyn Fn(i32, i32) -> State;

/// A rule, made ready for an even or an odd generation and for the cells of one [parity](Rule::parity_of).
pub(crate) struct Transition<'a> {
    rule: &'a Rule,
    is_odd: bool,
    /// Whether `rule` is one of two that alternate.
    alternates: bool,
    lookup: Lookup<'a>,
    /// The places that it reads, each with its weight. The cell's own may be among them.
    pub places: Vec<(i32, i32, i32)>,
    /// Whether the background is alive now, and in the next generation.
    background: (bool, bool),
}

enum Lookup<'a> {
    Table(Table),
    Diagram(&'a Diagram),
    Sums {
        rule: &'a LongRange,
        values: Vec<i32>,
        outcomes: [LiveSums; 2],
    },
    /// With the cell's own column and row in its block.
    Block(Margolus, (i32, i32)),
    Cyclic {
        threshold: i32,
    },
}

/// A cell's future in a few words, its count if the rule has one, and the sentences that lead from one to the other.
pub(crate) type Reason = (String, Option<i32>, Vec<String>);

/// The offset of a place of a 3×3 square, which are counted by rows.
fn offset(place: usize) -> (i32, i32) {
    (place as i32 % 3 - 1, place as i32 / 3 - 1)
}

/// The index in a [`Table`] of the cells that pass a test.
fn index(at: Around, is_alive: impl Fn(State) -> bool) -> usize {
    (0..9).map(offset).fold(0, |index, (x, y)| index << 1 | usize::from(is_alive(at(x, y))))
}

/// The offsets of the cells of a block, by rows, from the one in this column and row of it.
fn block((column, row): (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
    (0..4).map(move |at| (at % 2 - column, at / 2 - row))
}

fn block_number(at: Around, own: (i32, i32), is_alive: impl Fn(State) -> bool) -> usize {
    block(own).enumerate().map(|(bit, (x, y))| usize::from(is_alive(at(x, y))) << bit).sum()
}

impl<'a> Transition<'a> {
    pub fn new(rule: &'a Rule, is_odd: bool) -> Self {
        Self::with_parity(rule, is_odd, [0, 0])
    }

    pub fn with_parity(whole: &'a Rule, is_odd: bool, parity: [i64; 2]) -> Self {
        let (rule, alternates) = (whole.at(is_odd), whole.at(false) != whole.at(true));
        let with =
            |lookup, places, background| Transition { rule, is_odd, alternates, lookup, places, background };
        if let Some(blocks) = rule.margolus() {
            let own = parity.map(|at| at as i32 ^ i32::from(is_odd)).into();
            let places = block(own).map(|(x, y)| (x, y, 1)).collect();
            return with(Lookup::Block(blocks, own), places, blocks.background(is_odd));
        }
        if let Some(far) = rule.long_range() {
            let span = || -far.reach()..=far.reach();
            let way_up = if parity == [0, 0] { 1 } else { -1 };
            let places = span().flat_map(|y| span().map(move |x| (x, y, far.weight(x, way_up * y))));
            let values = far.values().unwrap_or_else(|| (0..far.states).map(|it| (it == 1).into()).collect());
            let outcomes = [0, 1].map(|state| far.outcome(state, is_odd));
            let sums = Lookup::Sums { rule: far, values, outcomes };
            let lookup = far.cyclic_threshold().map_or(sums, |threshold| Lookup::Cyclic { threshold });
            let places = places.filter(|&(.., weight)| weight != 0).collect();
            return with(lookup, places, far.background(is_odd));
        }
        let (lookup, read) = match (rule.life_like(), rule.tabular()) {
            (None, Some(tabular)) => {
                let diagram = tabular.diagram(is_odd);
                (Lookup::Diagram(diagram), diagram.order().iter().map(|place| 1 << (8 - place)).sum())
            }
            (plain, _) => {
                let plain = plain.expect("no other family is left");
                (Lookup::Table(plain.table_at(is_odd)), plain.neighbours().mask())
            }
        };
        let places = (0..9).filter(|place| read >> (8 - place) & 1 == 1).map(offset);
        let flashes = |LifeLike { table, .. }| background(table.get(0), table.get(Table::FULL), is_odd);
        let background = rule.plain().life_like().map(flashes).unwrap_or_default();
        with(lookup, places.map(|(x, y)| (x, y, 1)).collect(), background)
    }

    pub fn next(&self, at: Around) -> State {
        let state = at(0, 0);
        let lives = match &self.lookup {
            Lookup::Diagram(diagram) => {
                return diagram.next(|place| at(offset(place).0, offset(place).1));
            }
            Lookup::Cyclic { threshold } => {
                let next = ((u16::from(state) + 1) % self.rule.states()) as State;
                let count = self.places.iter().filter(|&&(x, y, _)| at(x, y) == next).count();
                return if count as i32 >= *threshold { next } else { state };
            }
            _ if state > 1 => false,
            Lookup::Table(table) => table.get(index(at, |state| state == 1)),
            &Lookup::Block(rule, own) => {
                let next = rule.table_at(self.is_odd)[block_number(at, own, |state| state == 1)];
                next >> (own.0 + 2 * own.1) & 1 == 1
            }
            Lookup::Sums { values, outcomes, .. } => {
                let (LiveSums { sums, inverted }, sum) =
                    (&outcomes[usize::from(state)], self.sum(values, at));
                sums.iter().any(|&(low, high)| (low..=high).contains(&sum)) != *inverted
            }
        };
        if lives || state == 0 {
            lives.into()
        } else {
            ((u16::from(state) + 1) % self.rule.states()) as State
        }
    }

    fn sum(&self, values: &[i32], at: Around) -> i32 {
        self.places.iter().map(|&(x, y, weight)| weight * values[usize::from(at(x, y))]).sum()
    }

    pub fn is_wireworld(&self) -> bool {
        self.rule.tabular().is_some_and(|rule| matches!(rule.origin, RuleOrigin::WireWorld))
    }

    /// Whether it has many states that are not just alive, dying or dead, as a rule file may.
    pub fn is_opaque(&self) -> bool {
        matches!(self.lookup, Lookup::Diagram(_) | Lookup::Cyclic { .. })
            && self.rule.marks().is_none()
            && !self.is_wireworld()
    }

    /// Whether a cell is drawn as alive. In WireWorld only the heads of electrons are.
    pub fn looks_alive(&self, state: State) -> bool {
        if self.is_wireworld() { state == 1 } else { self.rule.is_alive(state) }
    }

    /// Whether a neighbour in this state adds to the count.
    pub fn counts(&self, state: State) -> bool {
        match &self.lookup {
            Lookup::Sums { values, .. } => (values[usize::from(state)] != 0) != self.background.0,
            _ => !self.is_opaque() && self.looks_alive(state) != self.background.0,
        }
    }

    pub fn has_live_background(&self) -> bool {
        self.background != (false, false)
    }

    pub fn reason(&self, at: Around) -> Reason {
        let (state, next) = (at(0, 0), self.next(at));
        if self.is_opaque() || self.is_wireworld() {
            return self.reason_by_state(at, state, next);
        }
        if state > 1 && self.rule.marks().is_none() {
            let verdict = if next == 0 { "It will have faded" } else { "It goes on fading" };
            let sentences = ["This cell is dying.".into()].into_iter().chain(fading(self.rule.states()));
            return (verdict.into(), None, sentences.collect());
        }
        let (before, after) = self.background;
        let (is_alive, lives) = (self.looks_alive(state) != before, self.looks_alive(next) != after);
        let (count, has, decides) = match &self.lookup {
            Lookup::Sums { rule, values, .. } => {
                let (count, wanted) = rule.count(state, self.sum(values, at), self.is_odd);
                let sign = if count < 0 { "-" } else { "" };
                let has = format!("a count of {sign}{}", grouped(count.abs()));
                (count, has, deciding_sentence(is_alive, lives, wanted))
            }
            &Lookup::Block(rule, own) => {
                let number = block_number(at, own, |state| self.counts(state));
                let count = number.count_ones() as i32 - i32::from(is_alive);
                (count, format!("{} in its block", live_neighbours(count as usize)), rule.sentence(number))
            }
            _ => self.count_next_to(at, lives),
        };
        let now = if is_alive { "alive" } else { "dead" };
        let mut sentences = vec![format!("This cell is {now}, and has {has}."), decides];
        if self.rule.marks().is_some() && state != next && state.max(next) > 1 {
            sentences.push(format!("Its state goes from “{}” to “{}”.", self.name(state), self.name(next)));
        }
        if self.alternates {
            let parity = if self.is_odd { "odd" } else { "even" };
            sentences.push(format!("This generation is {parity}, so it follows {}.", self.rule));
        }
        if self.has_live_background() {
            let when = match self.background {
                (true, true) => "Now and next",
                (true, false) => "In this generation",
                _ => "In the next generation",
            };
            sentences.push(format!("{when} the background is alive, so the dead cells are the ones drawn."));
        }
        let verdict = match (is_alive, lives) {
            (false, false) => "It stays dead",
            (false, true) => "It will be born",
            (true, false) => "It will die",
            (true, true) => "It will survive",
        };
        (verdict.into(), Some(count), sentences)
    }

    /// The live neighbours in a rule of range 1, as a number and in words, and the sentence that decides.
    fn count_next_to(&self, at: Around, lives: bool) -> (i32, String, String) {
        let plain = self.rule.plain().life_like().expect("the other rules have reasons of their own");
        let (cells, around) = (index(at, |state| self.counts(state)), plain.neighbours());
        let (count, centre) = (around.count(cells), cells & Table::CENTRE);
        let mut has = live_neighbours(count);
        let is_walled =
            self.rule.marks().is_some() && at(0, 0) == Marks::WALL || plain.table.get(cells) != lives;
        let decides = match plain.spelt_by_counts() {
            _ if is_walled => "A wall never changes, and clears the cells next to it that are alive.".into(),
            Some(_) => deciding_sentence(centre != 0, lives, one_of(&plain.counts(centre, around))),
            None => plain.describe().lines().take(1).collect(),
        };
        if plain.spelt_by_counts().is_some() && Neighbourhood::counted_by(&plain.table).is_none() {
            let is_alike = |&(_, other): &(char, usize)| around.class(other | centre) == around.class(cells);
            let letter = around.letters(count).into_iter().find(is_alike);
            has.extend(letter.map(|(letter, _)| format!(", arranged as {count}{letter}")));
        }
        (count as i32, has, decides)
    }

    /// For the rules whose states are not just alive or dead.
    fn reason_by_state(&self, at: Around, state: State, next: State) -> Reason {
        let [from, to] = [state, next].map(|state| self.name(state));
        let verdict = if state == next { format!("It stays {from}") } else { format!("From {from} to {to}") };
        if self.is_opaque() && self.rule.file().is_none() {
            return (verdict, None, self.rule.describe().lines().map(Into::into).collect());
        } else if self.is_opaque() {
            let rule = printable(&self.rule.to_string());
            let sentence =
                format!("{rule}.rule gives the next state for each arrangement of the neighbours.");
            return (verdict, None, vec![sentence]);
        }
        let heads = Neighbourhood::Moore.count(index(at, |state| self.counts(state)));
        let sentences = match state {
            0 => vec!["An empty cell never changes.".into()],
            1 => vec!["An electron's head always becomes a tail.".into()],
            2 => vec!["An electron's tail always becomes wire.".into()],
            _ => vec![
                format!("This wire has {heads} head{} next to it.", if heads == 1 { "" } else { "s" }),
                "Wire becomes a head if exactly 1 or 2 of its neighbours are heads.".into(),
            ],
        };
        (verdict, Some(heads as i32), sentences)
    }

    fn name(&self, state: State) -> String {
        let name = self.rule.tabular().and_then(|rule| rule.styles[usize::from(state)].name.clone());
        name.unwrap_or_else(|| format!("state {state}"))
    }
}

fn live_neighbours(count: usize) -> String {
    match count {
        0 => "no live neighbours".into(),
        1 => "1 live neighbour".into(),
        _ => format!("{count} live neighbours"),
    }
}

/// The sentence of the rule that applies. `wanted` is what would let this cell live, if anything would.
fn deciding_sentence(is_alive: bool, lives: bool, wanted: Option<String>) -> String {
    let [born, survives] = births_and_deaths(wanted.clone(), wanted.clone());
    match (is_alive, lives, wanted) {
        (true, ..) => survives,
        (false, false, Some(_)) => format!("{}; any other stays dead.", born.trim_end_matches('.')),
        _ => born,
    }
}
