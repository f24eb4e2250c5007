//! Tests a formula in each of its critical periods, which proves it for all time.

use super::critical::critical_periods;
use super::enter;
use super::formula::{Forecast, Formula};
use crate::analysis::search::LAST_TIME;
use crate::analysis::timeline::TimelineRun;
use crate::analysis::{Cutoff, FateSearch, TimedPattern};

/// After testing this many periods it is quicker to run the pattern past the rest.
const MOST_TESTED: i64 = 2048;
/// A forecast may take one part in this many of a run's memory. Each operation on it makes a few times as much.
const FORECAST_SHARE: usize = 8;

pub(super) enum Verdict {
    Proved,
    /// It holds for this many periods, and fails in the next.
    Fails(i64),
    /// There is too much to test before this many periods have passed.
    Untested(i64),
}

/// `run` is the pattern itself, `start` periods after the formula's time.
pub(super) fn prove(
    search: &mut FateSearch,
    formula: &Formula,
    mut run: TimelineRun,
    start: i64,
) -> Result<Verdict, Cutoff> {
    let FateSearch { timeline, monitor, horizon, .. } = search;
    let last_period = (LAST_TIME - formula.time) / formula.period;
    let untested = |periods: i128| Ok(Verdict::Untested(periods.min(last_period.into()) as i64));
    let mut forecast = Forecast::new(formula, timeline.options.memory / FORECAST_SHARE);
    match forecast.after(start, monitor)? {
        Some(cells) if cells == run.snapshot().pattern => {}
        _ => return untested(start.into()),
    }

    // `run` has the formula's cells after `now` periods, and those are the pattern's.
    let (mut now, mut tests) = (start, 0..MOST_TESTED.min((*horizon - timeline.start) / formula.period));
    for periods in critical_periods(formula, start, timeline.rule.range(), monitor)? {
        let (first, last) = periods.into_inner();
        if first >= last_period.into() {
            return untested(first);
        }
        if first > now.into() {
            now = first as i64;
            let cells =
                forecast.after(now, monitor)?.map(|pattern| TimedPattern { time: formula.time, pattern });
            let Some(later) = cells.and_then(|cells| enter(timeline, &cells).ok()) else {
                return untested(first);
            };
            run = later;
        }
        while i128::from(now) <= last {
            if tests.next().is_none() {
                return untested(last);
            }
            // These generations are not the pattern's own, so they do not count in how far it was run.
            let furthest = monitor.furthest;
            let outcome = run.go_to(run.time() + formula.period, monitor);
            monitor.furthest = furthest;
            let expected = match outcome {
                Err(Cutoff::Memory) => None,
                outcome => outcome.and_then(|()| forecast.after(now + 1, monitor))?,
            };
            let Some(expected) = expected else { return untested(last) };
            // Chains that merge without a trace would leave the cells right and the gain wrong.
            let population = i128::from(formula.population) + i128::from(formula.gain) * i128::from(now + 1);
            if run.population().0 != population.unsigned_abs().into() || run.snapshot().pattern != expected {
                return Ok(Verdict::Fails(now));
            }
            now += 1;
        }
    }
    Ok(Verdict::Proved)
}
