//! The live cells of History and Super.

use super::{Fate, Verdict};
use crate::format::Document;
use crate::pattern::{Pattern, State};
use crate::rule::{Marks, Rule, Tabular};
use crate::simulation::{Options, RunError, Simulation};

/// A document whose live cells have the same future, with as few marks as that allows.
pub(super) fn without_trails(document: &Document, options: &Options) -> Result<Document, RunError> {
    let Some((plain, _)) = document.rule.unmarked() else { return Ok(document.clone()) };
    Simulation::with_options(document, options)?;
    let with = |rule: &Rule, new_state: &dyn Fn(State) -> State| Document {
        rule: rule.clone(),
        pattern: document.pattern.map_states(new_state),
        ..document.clone()
    };
    if document.pattern.map_states(|state| (state == Marks::WALL).into()).is_empty() {
        return Ok(with(&plain.into(), &|state| state % 2));
    }
    // Walls kill, so they stay. Super has live states that leave no trail.
    let rule = Tabular::marked(plain, Marks::Super).into();
    let [bare, labelled] = [0, Marks::VANISHING].map(|label| {
        with(&rule, &|state| match state {
            Marks::WALL => state,
            _ if state % 2 == 1 => Marks::NO_TRAIL,
            _ if Marks::is_erased_by_walls(state) => label,
            _ => 0,
        })
    });
    // A label beside a wall keeps a cell from being born in the first generation.
    let next = |document: &Document| -> Result<Pattern, RunError> {
        let mut simulation = Simulation::with_options(document, options)?;
        simulation.advance(1u32).map(|()| simulation.pattern())
    };
    Ok(if bare == labelled || next(&bare)? == next(&labelled)? { bare } else { labelled })
}

/// Walls are no objects, and a pattern with nothing else left has died.
pub(super) fn without_walls(mut fate: Fate, rule: &Rule) -> Fate {
    if rule.marks().is_none() {
        return fate;
    }
    if let Some(census) = &mut fate.census {
        census.retain(|object| !rule.counted(&object.pattern).is_empty());
    }
    if fate.final_population.as_ref().is_some_and(|cells| cells.is_zero()) {
        return Fate { verdict: Verdict::Dies, period: None, shift: None, portrait: None, ..fate };
    }
    fate
}
