//! The live cells of History and Super.

use super::parts::{Part, cells_at};
use super::{Canonical, Fate, FateKind, Object};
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
        return Fate { fate: FateKind::Dies, period: None, shift: None, portrait: None, ..fate };
    }
    fate
}

/// The code that an object has in the plain rule, unless it depends on a wall.
pub(super) fn apgcode_of(object: &Part, rule: &Rule) -> Option<String> {
    rule.marks().filter(|_| Canonical::exists_in(&rule.plain()))?;
    let (velocity, mut code) = (object.velocity(), Canonical::new(&rule.plain()));
    for time in (0..velocity.period).step_by(1 + usize::from(rule.strobes())) {
        let mut cells = cells_at(std::slice::from_ref(object), time);
        if cells.iter().any(|cell| cell.state == Marks::WALL) {
            return None;
        }
        cells.retain(|cell| rule.is_alive(cell.state));
        code.offer(&cells);
    }
    Some(code.finish(velocity.period, velocity.moves()))
}

/// The live cells alone, if their fate among the walls shows that no wall ever affects them.
pub(super) fn clear_of_walls(document: &Document, fate: &Fate) -> Option<Document> {
    let Document { rule, pattern, topology, .. } = document;
    rule.marks().and(fate.lifespan.as_ref()).filter(|lifespan| lifespan.is_zero())?;
    // On a grid, a spaceship's whole path has not been checked.
    let is_clear = |object: &Object| {
        rule.counted(&object.pattern).population() == object.pattern.population()
            && (topology.is_plane() || !object.moves())
    };
    let alone = || Document { rule: rule.plain(), pattern: rule.counted(pattern), ..document.clone() };
    fate.census.as_ref()?.iter().all(is_clear).then(alone)
}
