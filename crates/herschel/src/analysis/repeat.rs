//! When two snapshots are a repeat. A fingerprint may suggest one, but only the cells confirm it.

use super::arithmetic::prime_factors;
use super::fingerprint::fingerprint;
use super::search::MOST_RUNS;
use super::{Cutoff, Explanation, FateSearch, Monitor, TimedPattern, Timeline};
use crate::geometry::{Point, Rect};
use crate::num::Generation;
use std::hash::BuildHasher;

impl FateSearch<'_, '_> {
    /// The repeat of the pattern as given, if it has one with a period that divides this.
    pub(super) fn test_period(&mut self, period: Option<&Generation>) -> Result<Option<Explanation>, Cutoff> {
        let periods = 1..=self.horizon - self.timeline.start;
        let period = period.and_then(|period| i64::try_from(&period.0).ok());
        let Some(period) = period.filter(|period| periods.contains(period)) else { return Ok(None) };
        // No other run has begun.
        let mut alone = self.timeline.clone();
        alone.options.memory *= MOST_RUNS;
        alone.least_repeat(&self.snapshots[0], period, &[], self.monitor)
    }
}

impl Timeline {
    /// How far the cells have moved, if they are otherwise the same and have the same future from there.
    pub(super) fn shift_between(&self, before: &TimedPattern, after: &TimedPattern) -> Option<[i64; 2]> {
        let (old, new) = (before.pattern.bounds()?, after.pattern.bounds()?);
        if self.setting(before.time, &old) != self.setting(after.time, &new) {
            return None;
        }
        let shift = [(&(new.left - old.left)).try_into().ok()?, (&(new.top - old.top)).try_into().ok()?];
        (before.pattern.shifted(shift[0], shift[1]) == after.pattern).then_some(shift)
    }

    /// A number that is the same for two snapshots if one repeats the other, and seldom otherwise.
    pub(super) fn key(&self, snapshot: &TimedPattern, bounds: &Rect) -> u64 {
        let facts = (fingerprint(&snapshot.pattern, bounds), self.setting(snapshot.time, bounds));
        foldhash::quality::FixedState::default().hash_one(facts)
    }

    /// What must agree besides the cells: the box's size, its place wherever the grid does not look the same from all
    /// places, and the parities that the rule depends on.
    fn setting<'a>(&self, time: i64, bounds: &'a Rect) -> impl Eq + std::hash::Hash + use<'a> {
        let Timeline { rule, topology, .. } = self;
        let place = |at, side: Option<u32>| (side.is_some() && !topology.is_plain_torus()).then_some(at);
        (
            [&bounds.width, &bounds.height],
            [place(&bounds.left, topology.width()), place(&bounds.top, topology.height())],
            rule.strobes() && time % 2 != 0,
            rule.parity_of(&Point::new(&bounds.left, &bounds.top)),
        )
    }

    /// The repeat from a snapshot with the least period that divides `multiple`, if there is one. The
    /// `known` snapshots, in order, spare it some of the run.
    pub(super) fn least_repeat(
        &self,
        from: &TimedPattern,
        mut multiple: i64,
        known: &[TimedPattern],
        monitor: &mut Monitor,
    ) -> Result<Option<Explanation>, Cutoff> {
        let mut least = None;
        'shorter: loop {
            // Any shorter period divides the quotient by some prime.
            let mut periods: Vec<i64> =
                prime_factors(multiple).iter().rev().map(|it| multiple / it).collect();
            periods.dedup();
            periods.extend(least.is_none().then_some(multiple));
            let mut run = self.enter(from)?;
            for period in periods {
                let time = from.time + period;
                if let Some(nearer) = known.iter().rfind(|it| (run.time() + 1..=time).contains(&it.time)) {
                    run = self.enter(nearer)?;
                }
                run.go_to(time, monitor)?;
                let Some(shift) = self.shift_between(from, &run.snapshot()) else { continue };
                least = Some(Explanation::Repeats { from: from.clone(), period, shift });
                if period < multiple {
                    multiple = period;
                    continue 'shorter;
                }
            }
            return Ok(least);
        }
    }
}
