//! `@TABLE`: settings, variables, and transitions of which the first that matches counts.

use super::expand::{Cases, TableSymmetry};
use super::{number_of_states, statements};
use crate::format::Diagnostic;
use crate::format::limits::MemoryBudget;
use crate::format::read::text::{after_word, split_while};
use crate::pattern::State;
use crate::rule::Diagram;
use crate::text::{printable, quoted};
use std::collections::BTreeMap;

struct TableNeighbourhood {
    name: &'static str,
    /// The cell and then its neighbours, in the order of a transition.
    order: &'static [u8],
    /// Those beyond `none` and `permute`.
    symmetries: &'static [&'static str],
}

const NEIGHBOURHOODS: [TableNeighbourhood; 4] = [
    TableNeighbourhood {
        name: "vonNeumann",
        order: &[4, 1, 5, 7, 3],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    TableNeighbourhood {
        name: "Moore",
        order: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    },
    TableNeighbourhood {
        name: "hexagonal",
        order: &[4, 1, 5, 8, 7, 3, 0],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    TableNeighbourhood { name: "oneDimensional", order: &[4, 3, 5], symmetries: &["reflect"] },
];

/// The table's diagram, and whether its symmetry is that of a square.
pub(super) fn read(heading: &str, body: &str, budget: MemoryBudget) -> Result<(Diagram, bool), Diagnostic> {
    let mut lines = statements(body).peekable();
    let (mut states, mut around, mut symmetry) = (None, None, None);
    while let Some((key, value)) = lines.peek().and_then(|line| line.split_once(':')) {
        let value = value.trim();
        match key.trim().to_ascii_lowercase().as_str() {
            "n_states" => states = Some(number_of_states(value)?),
            "neighborhood" | "neighbourhood" => around = Some(neighbourhood(value)?),
            "symmetries" => symmetry = Some(value),
            _ => return Err(Diagnostic::malformed(key, "expected n_states, neighborhood or symmetries")),
        }
        lines.next();
    }
    let (Some(states), Some(around), Some(symmetry)) = (states, around, symmetry) else {
        let message = "a table starts with n_states:, neighborhood: and symmetries:";
        return Err(Diagnostic::malformed(lines.next().unwrap_or(heading), message));
    };
    let symmetry = around.symmetry(symmetry)?;
    let is_isotropic = matches!(around.order.len(), 5 | 9)
        && matches!(symmetry, TableSymmetry::Permute | TableSymmetry::Ring { turns: 4 | 8, reflects: true });

    let (inputs, cases) = (around.order.len(), Cases::new(states, around.order, symmetry, budget));
    let mut table = TableParser { states, inputs, variables: BTreeMap::new(), cases, widest: (1, heading) };
    for line in lines {
        match after_word(line, "var").filter(|rest| rest.contains(['=', '{'])) {
            Some(definition) => table.define(definition)?,
            None if line.contains(':') => {
                let message = "settings come before all variables and transitions";
                return Err(Diagnostic::malformed(line, message));
            }
            None => table.add(line)?,
        }
    }
    Ok((table.cases.into_diagram().map_err(|error| error.at(table.widest.1))?, is_isotropic))
}

fn neighbourhood(name: &str) -> Result<&'static TableNeighbourhood, Diagnostic> {
    NEIGHBOURHOODS.iter().find(|around| around.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = NEIGHBOURHOODS.map(|around| around.name).join(", ");
        Diagnostic::malformed(name, format!("{} is not a neighbourhood; those are {names}", quoted(name)))
    })
}

impl TableNeighbourhood {
    fn symmetry(&self, name: &str) -> Result<TableSymmetry, Diagnostic> {
        let lower = name.to_ascii_lowercase();
        if !["none", "permute"].iter().chain(self.symmetries).any(|&known| known == lower) {
            let (around, known) = (self.name, self.symmetries.join(", "));
            let message =
                format!("{} is not a symmetry of {around}, which has none, permute, {known}", quoted(name));
            return Err(Diagnostic::malformed(name, message));
        }
        let turns = lower.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
        Ok(match lower.as_str() {
            "permute" | "reflect" => TableSymmetry::Permute,
            _ => TableSymmetry::Ring { turns, reflects: lower.contains("reflect") },
        })
    }
}

struct TableParser<'a> {
    states: usize,
    inputs: usize,
    variables: BTreeMap<&'a str, Vec<State>>,
    cases: Cases,
    /// The most choices that a transition's repeated variables have, and its line, which a refusal points at.
    widest: (usize, &'a str),
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",{}".contains(c)).filter(|word| !word.is_empty())
}

impl<'a> TableParser<'a> {
    /// The states that a variable or a number stands for.
    fn values(&self, word: &str) -> Result<Vec<State>, Diagnostic> {
        // Golly lets a wrong bracket close a list, as in `{8]`.
        let fault = match (self.variables.get(word), word.trim_end_matches([']', ')']).parse::<usize>()) {
            (Some(values), _) => return Ok(values.clone()),
            (_, Ok(state)) if state < self.states => return Ok(vec![state as State]),
            (_, Ok(state)) => format!("there is no state {state}: the last is {}", self.states - 1),
            (_, Err(_)) => format!("{} is neither a state nor a variable defined above", quoted(word)),
        };
        Err(Diagnostic::malformed(word, fault))
    }

    /// Reads `a={0,1,b}`, in which Golly needs no `=`.
    fn define(&mut self, definition: &'a str) -> Result<(), Diagnostic> {
        let (name, list) = split_while(definition, |c| c != '=' && c != '{');
        let (mut values, mut listed) = (Vec::new(), [false; 256]);
        for word in words(&list[1..]) {
            let is_new = |state: &State| !std::mem::replace(&mut listed[usize::from(*state)], true);
            values.extend(self.values(word)?.into_iter().filter(is_new));
        }
        // A save would write any other name with escapes, which are no part of a table.
        let is_plain = printable(name.trim()) == name.trim();
        if words(name).count() != 1 || !is_plain || values.is_empty() {
            return Err(Diagnostic::malformed(definition, "a variable is defined as in var a={0,1}"));
        }
        self.variables.insert(name.trim(), values);
        Ok(())
    }

    /// Adds a transition once for each value of the variables that it repeats.
    fn add(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let is_tight = self.states <= 10 && line.bytes().all(|byte| byte.is_ascii_digit());
        let words: Vec<&str> =
            if is_tight { (0..line.len()).map(|at| &line[at..=at]).collect() } else { words(line).collect() };
        if words.len() != self.inputs + 1 || line.contains(['{', '}']) {
            let message = format!(
                "a transition is {} states or variables: the cell, its neighbours and its next state",
                self.inputs + 1
            );
            return Err(Diagnostic::malformed(line, message));
        }
        let mut values: Vec<Vec<State>> =
            words.iter().map(|word| self.values(word)).collect::<Result<_, _>>()?;
        let output = words[self.inputs];
        if values[self.inputs].len() > 1 && !words[..self.inputs].contains(&output) {
            return Err(Diagnostic::malformed(output, "the next state is a variable that no input fixes"));
        }
        // Where two values match one neighbourhood the earlier counts, and the variable whose name sorts first varies
        // fastest.
        let is_repeated = |word: &&str| words.iter().filter(|other| *other == word).count() > 1;
        let mut bound = BTreeMap::new();
        bound.extend(words.iter().copied().zip(values.clone()).filter(|(word, _)| is_repeated(word)));
        let choices = bound.values().fold(1usize, |choices, values| choices.saturating_mul(values.len()));
        if choices > self.widest.0 {
            self.widest = (choices, line);
        }
        let too_many = |error: Diagnostic| error.at(line);
        self.cases.reserve(choices).map_err(too_many)?;
        for mut choice in 0..choices {
            for (name, states) in &bound {
                let places = values.iter_mut().zip(&words).filter(|(_, word)| *word == name);
                places.for_each(|(values, _)| *values = vec![states[choice % states.len()]]);
                choice /= states.len();
            }
            self.cases.add(&values[..self.inputs], values[self.inputs][0]).map_err(too_many)?;
        }
        Ok(())
    }
}
