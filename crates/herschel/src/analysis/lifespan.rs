//! The exact generation from which an explanation holds.

use super::parts::{Part, Recogniser, cells_at, last_meeting, pattern_of};
use super::{Clock, Cutoff, Moment, Timeline};

/// The first moment from which the cells are these parts, given that they are from `time` on. `moments` are
/// known ones, in order, from the very first.
pub(crate) fn settling_time(
    timeline: &Timeline,
    moments: &[Moment],
    (parts, time): (&[Part], i64),
    recogniser: &mut Recogniser,
    clock: &mut Clock,
) -> Result<Moment, Cutoff> {
    // Flown backwards, the parts meet. Cells that match them after their last meeting match them for ever.
    let meeting = clock.during(|go_on| last_meeting(recogniser, parts, moments[0].time, time, go_on))?;
    first_moment(timeline, moments, time, clock, |moment, _| {
        if meeting.is_some_and(|meeting| moment.time <= meeting) {
            return Ok(false);
        }
        let cells = cells_at(parts, moment.time);
        Ok(moment.pattern.population() == cells.len().into() && moment.pattern == pattern_of(cells))
    })
}

/// The first moment that `holds`, given that it does at the time `known` and that it never stops holding.
pub(super) fn first_moment(
    timeline: &Timeline,
    moments: &[Moment],
    mut known: i64,
    clock: &mut Clock,
    mut holds: impl FnMut(&Moment, &mut Clock) -> Result<bool, Cutoff>,
) -> Result<Moment, Cutoff> {
    let (mut before, mut found) = (None, None);
    for moment in moments.iter().rev().filter(|moment| moment.time <= known).collect::<Vec<_>>() {
        if !holds(moment, clock)? {
            before = Some(moment.clone());
            break;
        }
        (known, found) = (moment.time, Some(moment.clone()));
    }
    let Some(mut before) = before else { return Ok(moments[0].clone()) };
    let mut run = None;
    while known - before.time > 1 {
        // While the answer lies ahead, the same run goes on, with all that its engine has learnt.
        let mut going = run.take().map_or_else(|| timeline.enter(&before), Ok)?;
        going.go_to(before.time.midpoint(known), clock)?;
        let middle = going.moment();
        if holds(&middle, clock)? {
            (known, found) = (middle.time, Some(middle));
        } else {
            (before, run) = (middle, Some(going));
        }
    }
    found.map_or_else(|| timeline.later(&before, known, clock), Ok)
}
