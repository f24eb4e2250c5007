//! The search for an explanation: how far to run, and what to try when.

use super::growth::{self, Growth};
use super::parts::{Part, Recogniser, cells_of, divide, kept_apart};
use super::timeline::Run;
use super::trend::SWING;
use super::{Clock, Cutoff, Moment, Timeline};
use crate::num::Population;
use crate::pattern::Pattern;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// No pattern is run further, so that whatever flies still has coordinates in machine integers.
pub(super) const LAST_TIME: i64 = 1 << 56;

/// The length of the first round, and the fewest generations that any round watches one by one.
const FIRST_ROUND: i64 = 64;

/// The latest moments are kept, because a lifespan is usually among them.
const MOMENTS_KEPT: usize = 4;

pub(crate) enum Finding {
    /// The whole repeats from this moment on, moved by `shift`. On a torus the true period may be a divisor.
    Repeats {
        from: Moment,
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

pub(crate) struct Inquiry<'a, 'c> {
    pub timeline: &'a Timeline,
    pub recogniser: &'a mut Recogniser,
    pub clock: &'a mut Clock<'c>,
    /// The last time to look at.
    pub horizon: i64,
    /// The population at which to give up.
    pub most_cells: Option<u64>,
    /// The first moment and some later ones, in order.
    pub moments: Vec<Moment>,
    /// The population at the end of each round, and before any crash just ahead of it.
    pub populations: BTreeMap<i64, Population>,
}

/// One way through the rounds.
struct Watcher {
    run: Run,
    /// When the current round ends.
    until: i64,
    /// How long it is, not counting a leap to a meeting. It doubles each time.
    length: i64,
    /// A scout watches only briefly, and so gets as far as HashLife can carry it.
    is_scout: bool,
}

impl Inquiry<'_, '_> {
    /// Watches a quarter of all generations, so that every period is found in the end.
    pub fn patiently(&mut self) -> Result<Finding, Cutoff> {
        let mut watcher = self.watcher(0, false)?;
        loop {
            if let Some(finding) = self.round(&mut watcher)? {
                return Ok(finding);
            }
        }
    }

    /// The same, but once that is slow a scout gets a third of the time to look far ahead.
    pub(super) fn with_scout(&mut self) -> Result<Finding, Cutoff> {
        const SLOW: Duration = Duration::from_millis(30);
        let mut watcher = self.watcher(0, false)?;
        let mut scout: Option<Watcher> = None;
        let mut scout_ended: Option<Cutoff> = None;
        loop {
            let began = Instant::now();
            match self.round(&mut watcher) {
                Ok(Some(finding)) => return Ok(finding),
                Ok(None) => {}
                // More time would take it no further.
                Err(Cutoff::Time) if scout_ended == Some(Cutoff::Generations) => {
                    return Err(Cutoff::Generations);
                }
                Err(cutoff) => return Err(cutoff),
            }
            if scout_ended.is_some() || began.elapsed() < SLOW {
                continue;
            }
            let mut ahead = match scout.take().filter(|scout| scout.run.time() > watcher.run.time()) {
                Some(scout) => scout,
                None => self.watcher(self.moments.len() - 1, true)?,
            };
            self.clock.turn_ends = Some(Instant::now() + began.elapsed() / 2);
            let verdict = std::iter::repeat_with(|| self.round(&mut ahead)).find_map(Result::transpose);
            self.clock.turn_ends = None;
            match verdict {
                Some(Ok(finding)) => return Ok(finding),
                Some(Err(Cutoff::Time)) => scout = Some(ahead),
                ending => scout_ended = ending.and_then(Result::err),
            }
        }
    }

    fn watcher(&self, moment: usize, is_scout: bool) -> Result<Watcher, Cutoff> {
        let moment = &self.moments[moment];
        let length = FIRST_ROUND.max(moment.time - self.timeline.start);
        Ok(Watcher { run: self.timeline.enter(moment)?, until: moment.time + length, length, is_scout })
    }

    /// Leaps, watches the last generations of the round, and tries to explain what it sees.
    fn round(&mut self, watcher: &mut Watcher) -> Result<Option<Finding>, Cutoff> {
        let Watcher { run, until, length, is_scout } = watcher;
        let end = self.horizon.min(*until).max(run.time());
        let window = if *is_scout { FIRST_ROUND } else { FIRST_ROUND.max(*length / 4) };
        run.go_to(end - window, self.clock)?;
        let population = run.population();
        if self.most_cells.is_some_and(|most| population > most.into()) {
            return Err(Cutoff::Memory);
        }

        let mut populations = Vec::new();
        if !*is_scout || population <= self.recogniser.most_cells().into() {
            if let Some(finding) = self.watch(run, end, &mut populations)? {
                return Ok(Some(finding));
            }
        } else {
            run.go_to(end, self.clock)?;
        }
        self.populations.insert(end, run.population());
        // Rounds end at powers of two, which is just when a replicator has the fewest cells.
        if end > window + self.timeline.start && population.to_f64() > SWING * run.population().to_f64() {
            self.populations.insert(end - window, population);
        }
        *length = (end - self.timeline.start).min(2 * *length).max(FIRST_ROUND);
        *until = end + *length;
        if !populations.is_empty() {
            let now = run.moment();
            self.keep(&now);
            if let Some(finding) = self.explain(&now, window, &populations, until)? {
                return Ok(Some(finding));
            }
        }
        if end == self.horizon { Err(Cutoff::Generations) } else { Ok(None) }
    }

    /// Notes the population of each generation up to `end`, unless the whole repeats before then.
    fn watch(
        &mut self,
        run: &mut Run,
        end: i64,
        populations: &mut Vec<i64>,
    ) -> Result<Option<Finding>, Cutoff> {
        let (from, first) = (run.moment(), run.population());
        let small = |population: &Population| i64::try_from(&population.0).unwrap_or(i64::MAX);
        populations.push(small(&first));
        for period in 1..=end - from.time {
            run.go_to(from.time + period, self.clock)?;
            let population = run.population();
            populations.push(small(&population));
            let same_table = period % 2 == 0 || !self.timeline.rule.strobes();
            if population.is_zero() {
                return Ok(Some(Finding::Parts { parts: Vec::new(), time: run.time() }));
            } else if population == first
                && same_table
                && let Some(shift) = self.shift_between(&from.pattern, &run.moment().pattern)
            {
                return Ok(Some(Finding::Repeats { from, period, shift }));
            }
        }
        Ok(None)
    }

    /// How far a pattern has moved, if it is otherwise the same and the grid looks the same from there.
    fn shift_between(&self, before: &Pattern, after: &Pattern) -> Option<[i64; 2]> {
        let (old, new) = (before.bounds()?, after.bounds()?);
        let shift = [(&(new.left - old.left)).try_into().ok()?, (&(new.top - old.top)).try_into().ok()?];
        let topology = &self.timeline.topology;
        let glides = |shift, side: Option<u32>| shift == 0 || side.is_none() || topology.is_plain_torus();
        let same = (old.width, old.height) == (new.width, new.height)
            && self.timeline.rule.ignores_shift(shift)
            && glides(shift[0], topology.width())
            && glides(shift[1], topology.height())
            && before.shifted(shift[0], shift[1]) == *after;
        same.then_some(shift)
    }

    /// Tries the explanations by parts. If parts are bound to meet, the next round lasts `until` they have.
    fn explain(
        &mut self,
        now: &Moment,
        window: i64,
        populations: &[i64],
        until: &mut i64,
    ) -> Result<Option<Finding>, Cutoff> {
        if !self.timeline.topology.is_plane() || !self.timeline.rule.ignores_shift([1, 0]) {
            return Ok(None);
        }
        if let Some(beat) = growth::beat(populations)
            && let Some(growth) = growth::explain(self, now, beat, 4 * window)?
        {
            return Ok(Some(Finding::Grows(growth)));
        }
        let Some(cells) = cells_of(&now.pattern, self.recogniser.most_cells()) else { return Ok(None) };
        let (recogniser, time) = (&mut *self.recogniser, now.time);
        let Some(parts) = self.clock.during(|go_on| divide(recogniser, &cells, time, window, go_on))? else {
            return Ok(None);
        };
        match self.clock.during(|go_on| kept_apart(recogniser, parts, time, window, go_on))? {
            Ok(parts) => return Ok(Some(Finding::Parts { parts, time })),
            Err(meeting) => *until = (meeting + FIRST_ROUND).max(*until),
        }
        Ok(None)
    }

    fn keep(&mut self, moment: &Moment) {
        let place = self.moments.partition_point(|kept| kept.time <= moment.time);
        self.moments.insert(place, moment.clone());
        if self.moments.len() > 1 + MOMENTS_KEPT {
            // The scout's moments lie far ahead, and must not crowd out the watcher's.
            self.moments.remove(if place > 2 { 1 } else { self.moments.len() - 1 });
        }
    }
}
