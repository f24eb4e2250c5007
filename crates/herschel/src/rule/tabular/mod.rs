//! Rules in which every state may act in its own way: rule files, WireWorld, marked Life and more.

mod diagram;
mod investigator;
mod marked;
mod von_neumann;

pub(crate) use diagram::{AutomatonStates, Diagram, Nodes, TooLarge, Walker};
pub(crate) use marked::Marks;

use super::{LifeLike, Table};
use crate::pattern::State;
use std::hash::{Hash, Hasher};

pub(crate) struct Tabular {
    pub name: String,
    pub origin: RuleOrigin,
    /// One for each state.
    pub styles: Vec<StateStyle>,
    /// For each state, whether it is *quiet*. A neighbourhood of quiet states never changes its cell.
    pub quiet: Vec<bool>,
    pub(super) is_isotropic: bool,
    pub(super) life_like: Option<LifeLike>,
    /// One, or one for even generations and one for odd.
    diagrams: Vec<Diagram>,
}

/// Where a rule comes from, which says whether a saved pattern must carry it.
pub(crate) enum RuleOrigin {
    WireWorld,
    Marked(LifeLike, Marks),
    Investigator(LifeLike),
    /// Any other that its name or spelling gives in full, with the rule in words.
    BuiltIn(String),
    /// A file among an installed Golly's own, with its text after the `@RULE` line.
    Golly(String),
    /// Any other file, with the same.
    File(String),
}

/// What a rule calls a state, and its red, green and blue.
#[derive(Clone, Default)]
pub(crate) struct StateStyle {
    pub name: Option<String>,
    pub colour: Option<[u8; 3]>,
}

impl StateStyle {
    fn new(state: usize, name: String, colour: u32) -> StateStyle {
        let [_, rgb @ ..] = colour.to_be_bytes();
        StateStyle { name: Some(name), colour: (state != 0).then_some(rgb) }
    }

    fn list(styles: &[(&str, u32)]) -> Vec<StateStyle> {
        styles
            .iter()
            .enumerate()
            .map(|(state, &(name, colour))| Self::new(state, name.into(), colour))
            .collect()
    }
}

impl Tabular {
    /// The rule of a file. `is_isotropic` is whether the file says so.
    pub fn new(
        name: &str,
        origin: RuleOrigin,
        diagram: Diagram,
        is_isotropic: bool,
        styles: Vec<StateStyle>,
    ) -> Self {
        let alive = |cells: usize| diagram.next(|place| (cells >> (8 - place) & 1) as State) == 1;
        let life_like = (diagram.states() == 2).then(|| LifeLike { table: Table::from_fn(alive), states: 2 });
        let is_isotropic = life_like.map_or(is_isotropic, |rule| rule.is_isotropic());
        let (name, diagrams) = (name.into(), vec![diagram]);
        Self { name, origin, styles, quiet: quiet_states(&diagrams), is_isotropic, life_like, diagrams }
    }

    /// Brian Silverman's rule for circuits.
    pub(super) fn wireworld() -> Self {
        const HEAD: State = 1;
        const TAIL: State = 2;
        const WIRE: State = 3;
        let read = |(centre, heads): (State, u8), depth, state| {
            if depth == 0 { (state, 0) } else { (centre, heads + u8::from(state == HEAD)) }
        };
        let answer = |memory| match memory {
            (HEAD, _) => TAIL,
            (WIRE, 1 | 2) => HEAD,
            (TAIL | WIRE, _) => WIRE,
            _ => 0,
        };
        let diagram = folded(4, &[4, 1, 2, 5, 8, 7, 6, 3, 0], read, answer);
        let styles =
            [("empty", 0), ("electron head", 0x3c9bff), ("electron tail", 0xffffff), ("wire", 0xe08a1e)];
        Self::new("WireWorld", RuleOrigin::WireWorld, diagram, true, StateStyle::list(&styles))
    }

    /// The diagram that takes an even or an `odd` generation to the next.
    pub fn diagram(&self, odd: bool) -> &Diagram {
        &self.diagrams[usize::from(odd && self.strobes())]
    }

    pub fn strobes(&self) -> bool {
        self.diagrams.len() > 1
    }

    pub(super) fn describe(&self) -> String {
        match &self.origin {
            RuleOrigin::WireWorld => {
                "An electron's head (state 1) becomes a tail (2), and a tail becomes wire (3).\n\
                Wire becomes a head if exactly 1 or 2 of its neighbours are heads."
                    .into()
            }
            RuleOrigin::Marked(plain, marks) => format!("{}\n{}", plain.describe(), marks.describe()),
            RuleOrigin::Investigator(plain) => format!("{}\n{}", plain.describe(), investigator::DESCRIPTION),
            RuleOrigin::BuiltIn(description) => description.clone(),
            _ => {
                let (states, neighbours) = (self.diagrams[0].states(), self.diagrams[0].order().len() - 1);
                format!(
                    "A cell has {states} states and {neighbours} neighbours.\n\
                     The file {}.rule gives its next state for each arrangement of them.",
                    self.name
                )
            }
        }
    }
}

/// Finds the quiet states. Many rules have several, such as wire or the colours that a turmite leaves.
fn quiet_states(diagrams: &[Diagram]) -> Vec<bool> {
    let mut quiet = Vec::new();
    let is_quiet = |state| {
        quiet.push(state);
        let is_still = diagrams.iter().all(|diagram| diagram.is_still_among(&quiet));
        quiet.truncate(quiet.len() - usize::from(!is_still));
        is_still
    };
    (0..diagrams[0].states() as u32).map(is_quiet).collect()
}

/// The diagram of a built-in rule. `read` takes what is remembered, the number of cells read so far and the next
/// cell's state, and gives what is remembered then.
pub(super) fn folded<M: Copy + Default + Hash + Eq>(
    states: usize,
    order: &[u8],
    read: impl Fn(M, usize, State) -> M,
    answer: impl Fn(M) -> State,
) -> Diagram {
    let read = |&memory: &M, depth, next: &mut AutomatonStates<M>| {
        Ok((0..states).map(|state| next.number(read(memory, depth, state as State))).collect())
    };
    small(Diagram::of_machine(states, order, M::default(), read, |&memory| answer(memory)))
}

fn small(diagram: Result<Diagram, TooLarge>) -> Diagram {
    diagram.unwrap_or_else(|TooLarge| unreachable!("the built-in rules are far below the limit"))
}

impl PartialEq for Tabular {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.diagrams == other.diagrams
    }
}

impl Eq for Tabular {}

impl Hash for Tabular {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}
