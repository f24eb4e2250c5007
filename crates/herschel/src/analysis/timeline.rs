//! A pattern's history, which can be resumed from any snapshot.

use super::{Cutoff, Monitor};
use crate::format::Document;
use crate::geometry::Topology;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simulation::{Options, RunError, Simulation};
use std::ops::ControlFlow;

/// The cells at one time.
#[derive(Clone, Debug)]
pub(crate) struct TimedPattern {
    pub time: i64,
    pub pattern: Pattern,
}

#[derive(Clone)]
pub(crate) struct Timeline {
    pub rule: Rule,
    pub topology: Topology,
    pub options: Options,
    /// The time of the pattern as given.
    pub start: i64,
}

impl Timeline {
    pub(super) fn try_enter(&self, snapshot: &TimedPattern) -> Result<TimelineRun, RunError> {
        let document = Document {
            rule: self.rule.clone(),
            topology: self.topology,
            generation: snapshot.time.unsigned_abs().into(),
            ..snapshot.pattern.clone().into()
        };
        let simulation = Simulation::with_options(&document, &self.options)?;
        Ok(TimelineRun { simulation, start: self.start })
    }

    /// Cells that have been run before can fail to start only for lack of memory.
    pub(super) fn enter(&self, snapshot: &TimedPattern) -> Result<TimelineRun, Cutoff> {
        self.try_enter(snapshot).map_err(|_| Cutoff::Memory)
    }

    /// The snapshot at a later time.
    pub(super) fn later(
        &self,
        snapshot: &TimedPattern,
        time: i64,
        monitor: &mut Monitor,
    ) -> Result<TimedPattern, Cutoff> {
        let mut run = self.enter(snapshot)?;
        run.go_to(time, monitor)?;
        Ok(run.snapshot())
    }
}

/// A simulation that counts in machine integers and stops when a [`Monitor`] says.
pub(super) struct TimelineRun {
    simulation: Simulation,
    start: i64,
}

impl TimelineRun {
    pub fn time(&self) -> i64 {
        i64::try_from(&self.simulation.generation().0).unwrap_or(i64::MAX)
    }

    /// Advances to a time, unless it is already past.
    pub fn go_to(&mut self, time: i64, monitor: &mut Monitor) -> Result<(), Cutoff> {
        let mut verdict = monitor.check();
        verdict?;
        let distance = u64::try_from(time - self.time()).unwrap_or(0);
        monitor.charge(distance, self)?;
        let result = self.simulation.continue_with(distance, |generation| {
            monitor.furthest =
                monitor.furthest.max(i64::try_from(&generation.0).unwrap_or(time) - self.start);
            verdict = monitor.check();
            verdict.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        monitor.furthest = monitor.furthest.max(self.time() - self.start);
        result.map_err(|_| verdict.err().unwrap_or(Cutoff::Memory))
    }

    pub fn population(&self) -> crate::num::Population {
        self.simulation.population()
    }

    pub fn snapshot(&self) -> TimedPattern {
        TimedPattern { time: self.time(), pattern: self.simulation.pattern() }
    }
}
