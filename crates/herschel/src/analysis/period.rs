//! Whether a pattern has the period that is claimed for it.

use super::budget::SIDE_QUESTION_WORK;
use super::{Monitor, TimedPattern, Timeline};
use crate::geometry::Topology;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simulation::Options;

/// Whether on the plane it first has its shape again after exactly this period, moved or not as said. It is `None` if
/// that takes too much work to tell.
pub(crate) fn has_period(
    pattern: &Pattern,
    rule: &Rule,
    period: u64,
    moves: bool,
    memory: usize,
) -> Option<bool> {
    let options = Options::default().memory(memory);
    let timeline = Timeline { rule: rule.clone(), topology: Topology::PLANE, options, start: 0 };
    let mut run = timeline.enter(&TimedPattern { time: 0, pattern: pattern.clone() }).ok()?;
    let (mut monitor, shape) =
        (Monitor::default().metered(Some(SIDE_QUESTION_WORK), rule), pattern.at_origin());
    // Stopping at powers of two keeps the work charged in proportion to a growing population.
    for time in (1..=period).filter(|&time| period.is_multiple_of(time) || time.is_power_of_two()) {
        run.go_to(time.try_into().ok()?, &mut monitor).ok()?;
        let now = run.snapshot().pattern;
        // Where odd generations differ, the same shape in one of them does not cut an even period short.
        let is_in_step = !rule.strobes() || time % 2 == period % 2;
        if now.at_origin() == shape && period.is_multiple_of(time) && is_in_step {
            return Some(time == period && moves == (now != *pattern));
        }
    }
    Some(false)
}
