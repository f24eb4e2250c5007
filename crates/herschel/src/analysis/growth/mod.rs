//! Guns and puffers.
//!
//! Once the population rises regularly, a [`formula`] for all later cells is [`fit`]ted to a few snapshots. The
//! [`proof`] tests it in the finitely many [`critical`] periods in which anything new can happen. Only those three
//! decide whether an answer is given: [`cores`] then puts it in the terms of guns and puffers.

mod cores;
mod critical;
mod fit;
mod formula;
mod population;
mod proof;
mod samples;
#[cfg(test)]
mod tests;
mod zone;

use super::parts::{Part, cells_of};
use super::timeline::TimelineRun;
use super::{Cutoff, FateKind, FateSearch, Monitor, TimedPattern, Timeline};
use crate::pattern::Pattern;
use crate::simulation::EngineChoice;
use formula::Formula;
use num_integer::Integer;
use proof::Verdict;
use samples::Sample;

pub(super) use population::population_period;

/// A formula's period is tried as these multiples of the population's, which gliders and symmetry shorten.
const MULTIPLES: [i64; 4] = [1, 2, 4, 12];
/// The fewest periods between the first sample and the far ones.
const FEWEST_PERIODS: i64 = 3;

pub(crate) struct Growth {
    pub period: i64,
    /// That of the largest core, if there are several.
    pub shift: [i64; 2],
    pub(super) cells_per_period: f64,
    /// The separate objects at two times, if all that was added between them is such, and the periods between them.
    pub(super) parts: [Vec<Part>; 2],
    pub(super) periods: i64,
}

impl Growth {
    pub fn fate(&self) -> FateKind {
        if self.shift == [0, 0] { FateKind::Gun } else { FateKind::Puffer }
    }
}

/// What came of trying to prove that a pattern grows for ever.
pub(super) enum Attempt {
    Proved(Growth),
    /// It goes on as it does until about this time, when something is disturbed.
    Meeting(i64),
    /// It is worth trying again only after this time.
    Postponed(i64),
    /// No formula fits.
    Irregular,
}

/// Tries to prove regular growth from `now`, given the population's period. Samples reach about a `span` further.
pub(super) fn explain(
    search: &mut FateSearch,
    now: &TimedPattern,
    population_period: i64,
    span: i64,
) -> Result<Attempt, Cutoff> {
    if now.pattern.population() > search.recogniser.most_cells().into() {
        return Ok(Attempt::Irregular);
    }
    let stride = 1 + i64::from(search.timeline.rule.strobes());
    let periods = MULTIPLES.map(|multiple| multiple * population_period.lcm(&stride));
    for period in periods {
        match attempt(search, now, period, span)? {
            Attempt::Irregular => {}
            attempt => return Ok(attempt),
        }
    }
    // An object whose population is constant may have any period.
    let [.., longest] = periods;
    if longest > span {
        return Ok(Attempt::Irregular);
    }
    let cells = cells_of(&now.pattern, search.recogniser.most_cells()).unwrap_or_default();
    let parts = cores::parts_among(search, &cells, now.time, &cores::REACHES[1..], |_| true)?;
    let common =
        |common: i64, part: &Part| Some(common.lcm(&part.velocity().period)).filter(|&it| it <= 2 * span);
    match parts.iter().try_fold(longest, common) {
        Some(period) if period > longest => attempt(search, now, period, span),
        _ => Ok(Attempt::Irregular),
    }
}

/// Fits a formula with this period, and tests it.
fn attempt(search: &mut FateSearch, now: &TimedPattern, period: i64, span: i64) -> Result<Attempt, Cutoff> {
    let (far, light) = (FEWEST_PERIODS.max(span / period), period * search.timeline.rule.range());
    // Ships differ in population from phase to phase, and the gain must not depend on when it is measured.
    let time = now.time + (search.timeline.start - now.time).rem_euclid(period);
    let sampled = [0, 1, 2, far, far + 1];
    // A chain takes a period to appear, so a longer one than the pattern has run is seldom worth its samples.
    if period > 2 * span || time + (far + 1) * period > search.horizon {
        return Ok(Attempt::Irregular);
    }
    let (mut run, mut patterns) = (enter(search.timeline, now)?, Vec::new());
    let mut take = |periods: &[i64], patterns: &mut Vec<Pattern>, monitor: &mut Monitor| {
        periods.iter().try_for_each(|periods| {
            run.go_to(time + periods * period, monitor).map(|()| patterns.push(run.snapshot().pattern))
        })
    };

    // The near samples rule out most periods.
    take(&sampled[..3], &mut patterns, search.monitor)?;
    let [Some(cells), Some(next)] = [0, 1].map(|at| cells_of(&patterns[at], search.recogniser.most_cells()))
    else {
        return Ok(Attempt::Irregular);
    };
    let listed = [&cells[..], &next];
    if fit::shifts(&Sample::all(&sampled, &patterns), listed, light, search.monitor)?.is_none() {
        return Ok(Attempt::Irregular);
    }
    take(&sampled[3..], &mut patterns, search.monitor)?;
    let samples = Sample::all(&sampled, &patterns);
    let Some(shifts) = fit::shifts(&samples, listed, light, search.monitor)? else {
        return Ok(Attempt::Irregular);
    };
    let chains = fit::chains(&samples, &cells, shifts, search.monitor)?.unwrap_or_default();
    let (population, gain) = (cells.len() as i64, next.len() as i64 - cells.len() as i64);
    if gain <= 0 || !chains.iter().any(|chain| chain.ends.grows()) {
        return Ok(Attempt::Irregular);
    }

    let formula = Formula { time, period, chains, population, gain };
    Ok(match proof::prove(search, &formula, run, far + 1)? {
        Verdict::Proved => Attempt::Proved(cores::describe(
            search,
            &formula,
            [&patterns[0], &patterns[1]],
            listed,
            &samples[3..],
        )?),
        // A formula that fails so soon may only have been a bad guess.
        Verdict::Fails(periods) if periods <= 2 * far => Attempt::Postponed(formula.time_after(periods)),
        Verdict::Fails(periods) => Attempt::Meeting(formula.time_after(periods) + period / 2),
        Verdict::Untested(periods) => Attempt::Postponed(formula.time_after(periods)),
    })
}

/// A run of cells that grow regularly. They suit HashLife, which a run with many stops would be slow to choose.
fn enter(timeline: &Timeline, snapshot: &TimedPattern) -> Result<TimelineRun, Cutoff> {
    let mut timeline = timeline.clone();
    if timeline.options.engine == EngineChoice::Auto && timeline.rule.has_kernel() {
        timeline.options.engine = EngineChoice::HashLife;
    }
    timeline.enter(snapshot)
}
