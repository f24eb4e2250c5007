//! A pattern that repeats, at any generation.

use super::apgcode::{Canonical, WIDEST};
use super::parts::cells_of;
use super::{AnalysisError, Budget, Cutoff, Fate, Speed, marks};
use crate::format::Document;
use crate::geometry::Topology;
use crate::num::{Coord, Generation};
use crate::rule::{Marks, Rule};
use crate::simulation::{Options, RunError, Simulation};
use num_bigint::BigInt;
use num_integer::Integer;
use std::ops::ControlFlow;

/// The most cells in all the phases of a pattern whose apgcode is sought.
const MOST_CODED_CELLS: u32 = 1 << 26;
/// The most in one phase.
const MOST_CODED_AT_ONCE: usize = 1 << 21;

/// A still life, oscillator or spaceship, which is known at every generation, past and future.
///
/// In a History or Super rule it is the cycle of the live cells, and its phases have no marks but walls.
///
/// ```
/// use herschel::{Cycle, Document};
///
/// let glider = Document::resolve("glider")?;
/// let cycle = Cycle::of(&glider)?;
/// assert_eq!((cycle.period(), cycle.apgcode()?), (&4u32.into(), Some("xq4_153".into())));
/// assert_eq!(cycle.phases().count(), 4);
/// assert_eq!(cycle.at(-40)?.pattern, glider.pattern.shifted(-10, -10));
/// assert!(Cycle::of(&Document::resolve("r-pentomino")?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cycle {
    /// The pattern as it is run, which is without trails.
    first: Document,
    /// The rule that it was given in.
    rule: Rule,
    period: Generation,
    shift: (Coord, Coord),
    options: Options,
}

impl Cycle {
    /// Finds the period of a document's pattern, with the default budget and options.
    pub fn of(document: &Document) -> Result<Cycle, AnalysisError> {
        Self::of_with(document, &Budget::default(), &Options::default(), |_| ControlFlow::Continue(()))
    }

    /// Finds the period as [`Fate::of_with`] does, but takes no census and no measures. It fails unless the pattern as
    /// given is seen to repeat within the budget.
    pub fn of_with(
        document: &Document,
        budget: &Budget,
        options: &Options,
        mut progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Cycle, AnalysisError> {
        let first = marks::without_trails(document, options)?;
        let mut budget = budget.clone();
        budget.is_brief = true;
        let fate = Fate::search(&first, &budget, options, &mut progress)?;
        if let Some(seen) = fate.observation {
            let reached = &first.generation + &seen.generations;
            return Err(match seen.cutoff {
                Cutoff::Memory => RunError::OutOfMemory(reached).into(),
                Cutoff::Stopped => RunError::Stopped(reached).into(),
                cutoff => AnalysisError::Undecided(seen.generations, cutoff),
            });
        }
        let repeat = fate.period.zip(fate.shift).filter(|_| fate.fate.repeats());
        let (period, shift) = repeat.ok_or(AnalysisError::NotRepeating(fate.fate))?;
        Ok(Cycle { first, rule: document.rule.clone(), period, shift, options: options.clone() })
    }

    /// The fewest generations after which it repeats. On a bounded grid that is when the whole board does.
    pub fn period(&self) -> &Generation {
        &self.period
    }

    /// How far it moves in a period, right and down.
    pub fn shift(&self) -> &(Coord, Coord) {
        &self.shift
    }

    /// Its speed, if it moves.
    pub fn speed(&self) -> Option<Speed> {
        Speed::of(&self.shift, &self.period)
    }

    /// The document this many generations later, or earlier if that is negative. It runs for less than a period.
    ///
    /// The result's generation stops at 0, or at 1 if it is odd and the rule [strobes](Rule::strobes).
    pub fn at(&self, generations: impl Into<Coord>) -> Result<Document, RunError> {
        self.at_with(generations, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::at`], and calls `progress` as [`Simulation::advance_with`] does.
    pub fn at_with(
        &self,
        generations: impl Into<Coord>,
        progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Document, RunError> {
        let Coord(generations) = generations.into();
        let (laps, phase) = generations.div_mod_floor(&self.period.0.clone().into());
        let mut simulation = Simulation::with_options(&self.first, &self.options)?;
        simulation.advance_with(Generation(phase.into_parts().1), progress)?;
        let pattern =
            simulation.pattern().shifted(Coord(&laps * &self.shift.0.0), Coord(&laps * &self.shift.1.0));
        let generation = generations + BigInt::from(self.first.generation.0.clone());
        let earliest = u32::from(generation.is_odd() && self.rule.strobes());
        let generation = Generation(generation.try_into().unwrap_or(earliest.into()));
        Ok(self.in_given_rule(Document { pattern, generation, ..self.first.clone() }))
    }

    /// The document at each generation of one period, lazily, from the one that was given.
    pub fn phases(&self) -> impl Iterator<Item = Result<Document, RunError>> + Send + use<> {
        let (cycle, period) = (self.clone(), usize::try_from(&self.period).unwrap_or(usize::MAX));
        self.run_on(self.first.topology).take(period).map(move |phase| Ok(cycle.in_given_rule(phase?)))
    }

    /// Catagolue's code for it, if the rule has two states and the square's symmetry, and it would do the same on the
    /// plane. It fails beyond 2^21 cells in a phase, 2^26 in all phases, or 2^24 a side.
    pub fn apgcode(&self) -> Result<Option<String>, AnalysisError> {
        self.apgcode_with(|_| ControlFlow::Continue(()))
    }

    /// As [`Self::apgcode`], and calls `progress` at each phase. It fails if that breaks.
    pub fn apgcode_with(
        &self,
        mut progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Option<String>, AnalysisError> {
        let Document { rule, topology, pattern, .. } = &self.first;
        if !Canonical::exists_in(rule) {
            return Ok(None);
        }
        let too_large =
            || AnalysisError::TooLarge("2^21 cells in a phase, 2^26 in all phases, and 2^24 a side".into());
        let is_wide = pattern.bounds().is_some_and(|bounds| bounds.width.max(bounds.height) > WIDEST.into());
        if is_wide || pattern.population().0 * &self.period.0 > MOST_CODED_CELLS.into() {
            return Err(too_large());
        }
        let (mut code, mut on_plane) = (Canonical::new(rule), self.run_on(Topology::PLANE));
        let period = usize::try_from(&self.period).map_err(|_| too_large())?;
        // The last step, back to the first phase, may need an edge too.
        for phase in self.run_on(*topology).take(period + 1) {
            let Document { pattern, generation, .. } = phase?;
            if progress(&generation).is_break() {
                return Err(RunError::Stopped(generation).into());
            }
            if !topology.is_plane() && on_plane.next().transpose()?.is_none_or(|free| free.pattern != pattern)
            {
                return Ok(None);
            }
            if !(rule.strobes() && generation.0.bit(0)) {
                code.offer(&cells_of(&pattern.at_origin(), MOST_CODED_AT_ONCE).ok_or_else(too_large)?);
            }
        }
        Ok(Some(code.finish(period as i64, self.shift != Default::default())))
    }

    /// Every generation on a grid, from the one that was given, until one fails.
    fn run_on(&self, topology: Topology) -> impl Iterator<Item = Result<Document, RunError>> + Send + use<> {
        let mut run =
            Some(Simulation::with_options(&Document { topology, ..self.first.clone() }, &self.options));
        let mut step = 0u32;
        std::iter::from_fn(move || {
            Some(run.take()?.and_then(|mut simulation| {
                simulation.advance(std::mem::replace(&mut step, 1))?;
                let phase = simulation.document();
                run = Some(Ok(simulation));
                Ok(phase)
            }))
        })
    }

    fn in_given_rule(&self, mut phase: Document) -> Document {
        if phase.rule.marks().is_some() {
            phase.pattern =
                phase.pattern.map_states(|state| if state == Marks::WALL { state } else { state % 2 });
        }
        Document { rule: self.rule.clone(), ..phase }
    }
}
