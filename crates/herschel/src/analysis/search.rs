//! The search for an explanation: how far to run, and what to try when.

use super::growth::{self, Attempt, Growth};
use super::parts::{Part, Recogniser, cells_of, divide};
use super::timeline::TimelineRun;
use super::trend::CRASH_FACTOR;
use super::{Cutoff, Monitor, TimedPattern, Timeline};
use crate::num::Population;
use std::collections::BTreeMap;

/// No pattern is run further, so that a spaceship's coordinates still fit machine integers.
pub(super) const LAST_TIME: i64 = 1 << 56;

/// The runs that share the memory: the main one, the lookahead, a trial, and three of the strides.
pub(super) const MOST_RUNS: usize = 6;

/// The length of the first round, and the fewest generations that any round watches one by one.
const FIRST_ROUND: i64 = 64;

/// The latest snapshots are kept, because a lifespan is usually among them.
const SNAPSHOTS_KEPT: usize = 4;

pub(crate) enum Explanation {
    /// The whole repeats from this snapshot on, moved by `shift`. On a torus the true period may be a divisor.
    Repeats {
        from: TimedPattern,
        period: i64,
        shift: [i64; 2],
    },
    /// The cells are these parts from `time` on.
    Parts {
        parts: Vec<Part>,
        time: i64,
    },
    Grows(Growth),
}

pub(crate) struct FateSearch<'a, 'c> {
    pub timeline: &'a Timeline,
    pub recogniser: &'a mut Recogniser,
    pub monitor: &'a mut Monitor<'c>,
    /// The last time to look at.
    pub horizon: i64,
    /// The population at which to give up.
    pub most_cells: Option<u64>,
    /// The first snapshot and some later ones, in order.
    pub snapshots: Vec<TimedPattern>,
    /// The population at the end of each round, and before any crash just ahead of it.
    pub populations: BTreeMap<i64, Population>,
    /// The latest meeting that was foreseen for the output or the core of a growing pattern.
    pub meeting: Option<i64>,
}

/// The state of one run through the rounds. An interrupted round resumes where it stopped.
pub(super) struct Rounds {
    pub(super) run: TimelineRun,
    /// When the current round ends.
    until: i64,
    /// How long it is, not counting a jump to a meeting. It doubles each time.
    length: i64,
    /// What has been watched of it.
    window: Option<WatchedGenerations>,
    /// A [lookahead](super::lookahead) watches only a few generations of each round.
    is_lookahead: bool,
}

/// The last generations of a round.
struct WatchedGenerations {
    from: TimedPattern,
    population: Population,
    /// The population of each generation so far, unless there are too many cells for a lookahead to watch.
    populations: Option<Vec<i64>>,
}

impl FateSearch<'_, '_> {
    /// Watches a quarter of all generations, so that every period is found in the end.
    pub fn run(&mut self) -> Result<Explanation, Cutoff> {
        self.rounds(&mut self.new_rounds(false)?)
    }

    pub(super) fn new_rounds(&self, is_lookahead: bool) -> Result<Rounds, Cutoff> {
        let run = self.timeline.enter(&self.snapshots[0])?;
        Ok(Rounds { until: run.time() + FIRST_ROUND, length: FIRST_ROUND, run, window: None, is_lookahead })
    }

    pub(super) fn rounds(&mut self, rounds: &mut Rounds) -> Result<Explanation, Cutoff> {
        loop {
            if let Some(explanation) = self.round(rounds)? {
                return Ok(explanation);
            }
        }
    }

    /// Jumps ahead, steps through the round's last generations one by one, and tries to explain them.
    pub(super) fn round(&mut self, rounds: &mut Rounds) -> Result<Option<Explanation>, Cutoff> {
        let Rounds { run, until, length, window, is_lookahead } = rounds;
        let end = self.horizon.min(*until).max(run.time());
        let width = if *is_lookahead { FIRST_ROUND } else { FIRST_ROUND.max(*length / 4) };
        let seen = match window {
            Some(seen) => seen,
            None => {
                run.go_to(end - width, self.monitor)?;
                window.insert(self.start_watching(run, *is_lookahead)?)
            }
        };
        if let Some(explanation) = self.watch(run, end, seen)? {
            return Ok(Some(explanation));
        }
        self.populations.insert(end, run.population());
        // Rounds end at powers of two, which is just when a replicator has the fewest cells.
        if end > width + self.timeline.start
            && seen.population.to_f64() > CRASH_FACTOR * run.population().to_f64()
        {
            self.populations.insert(seen.from.time, seen.population.clone());
        }
        let next_length = (end - self.timeline.start).min(2 * *length).max(FIRST_ROUND);
        let mut next_end = end + next_length;
        if let Some(populations) = &seen.populations {
            let now = run.snapshot();
            self.keep(&now);
            let population_period = growth::population_period(populations).filter(|_| !*is_lookahead);
            if let Some(explanation) = self.explain(&now, width, population_period, &mut next_end)? {
                return Ok(Some(explanation));
            }
        }
        (*until, *length, *window) = (next_end, next_length, None);
        if end == self.horizon { Err(Cutoff::Generations) } else { Ok(None) }
    }

    fn start_watching(&self, run: &TimelineRun, is_lookahead: bool) -> Result<WatchedGenerations, Cutoff> {
        let population = run.population();
        if self.most_cells.is_some_and(|most| population > most.into()) {
            return Err(Cutoff::Memory);
        }
        let is_watched = !is_lookahead || population <= self.recogniser.most_cells().into();
        let populations = is_watched.then(|| vec![small(&population)]);
        Ok(WatchedGenerations { from: run.snapshot(), population, populations })
    }

    /// Notes the population of each generation up to `end`, unless the whole repeats before then.
    fn watch(
        &mut self,
        run: &mut TimelineRun,
        end: i64,
        window: &mut WatchedGenerations,
    ) -> Result<Option<Explanation>, Cutoff> {
        let WatchedGenerations { from, population: first, populations: Some(populations) } = window else {
            return run.go_to(end, self.monitor).map(|()| None);
        };
        for period in run.time() + 1 - from.time..=end - from.time {
            run.go_to(from.time + period, self.monitor)?;
            let population = run.population();
            populations.push(small(&population));
            if population.is_zero() {
                return Ok(Some(Explanation::Parts { parts: Vec::new(), time: run.time() }));
            } else if population == *first
                && let Some(shift) = self.timeline.shift_between(from, &run.snapshot())
            {
                return Ok(Some(Explanation::Repeats { from: from.clone(), period, shift }));
            }
        }
        Ok(None)
    }

    /// Tries the explanations by parts. If anything is bound to meet, the next round lasts `until` it has.
    fn explain(
        &mut self,
        now: &TimedPattern,
        window: i64,
        population_period: Option<i64>,
        until: &mut i64,
    ) -> Result<Option<Explanation>, Cutoff> {
        if !self.timeline.topology.is_plane() || !self.timeline.rule.ignores_shift([1, 0]) {
            return Ok(None);
        }
        if let Some(population_period) = population_period {
            let wait = match growth::explain(self, now, population_period, 4 * window)? {
                Attempt::Proved(growth) => return Ok(Some(Explanation::Grows(growth))),
                Attempt::Meeting(time) => *self.meeting.insert(time),
                Attempt::Postponed(time) => time,
                Attempt::Irregular => now.time,
            };
            *until = (wait + FIRST_ROUND).max(*until);
        }
        let Some(cells) = cells_of(&now.pattern, self.recogniser.most_cells()) else { return Ok(None) };
        let (recogniser, time) = (&mut *self.recogniser, now.time);
        let Some(parts) = self
            .monitor
            .during(|should_continue| divide(recogniser, &cells, time, window, should_continue))?
        else {
            return Ok(None);
        };
        match self
            .monitor
            .during(|should_continue| recogniser.kept_apart(parts, time, window, should_continue))?
        {
            Ok(parts) => return Ok(Some(Explanation::Parts { parts, time })),
            Err(meeting) => *until = (meeting + FIRST_ROUND).max(*until),
        }
        Ok(None)
    }

    fn keep(&mut self, snapshot: &TimedPattern) {
        let Err(place) = self.snapshots.binary_search_by_key(&snapshot.time, |kept| kept.time) else {
            return;
        };
        self.snapshots.insert(place, snapshot.clone());
        if self.snapshots.len() > 1 + SNAPSHOTS_KEPT {
            // The lookahead's snapshots lie far ahead, and must not displace the main run's.
            self.snapshots.remove(if place > 2 { 1 } else { self.snapshots.len() - 1 });
        }
    }
}

fn small(population: &Population) -> i64 {
    i64::try_from(&population.0).unwrap_or(i64::MAX)
}
