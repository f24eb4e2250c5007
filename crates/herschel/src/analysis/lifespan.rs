//! The exact generation from which an explanation holds.

use super::grid::moved;
use super::parts::{Part, Recogniser, cells_at, pattern_of};
use super::{Cutoff, Monitor, TimedPattern, Timeline};

/// The first snapshot from which the cells are these parts, given that they are from `time` on. `snapshots` are
/// known ones, in order, from the very first.
pub(crate) fn settling_time(
    timeline: &Timeline,
    snapshots: &[TimedPattern],
    (parts, time): (&[Part], i64),
    recogniser: &mut Recogniser,
    monitor: &mut Monitor,
) -> Result<TimedPattern, Cutoff> {
    // Run backwards, the parts meet. Cells that match them after their last meeting match them for ever.
    let meeting = monitor
        .during(|should_continue| recogniser.last_meeting(parts, snapshots[0].time, time, should_continue))?;
    first_snapshot(timeline, snapshots, time, monitor, &mut |snapshot, _| {
        if meeting.is_some_and(|meeting| snapshot.time <= meeting) {
            return Ok(false);
        }
        let cells = cells_at(parts, snapshot.time);
        Ok(snapshot.pattern.population() == cells.len().into() && snapshot.pattern == pattern_of(cells))
    })
}

/// The first snapshot of a cycle that `from` is in.
pub(super) fn cycle_entry(
    timeline: &Timeline,
    snapshots: &[TimedPattern],
    (from, period, shift): (&TimedPattern, i64, [i64; 2]),
    monitor: &mut Monitor,
) -> Result<TimedPattern, Cutoff> {
    // A period after the latest snapshot that was too early. The bisection asks only about later ones.
    let mut ahead: Option<TimedPattern> = None;
    first_snapshot(timeline, snapshots, from.time, monitor, &mut |snapshot, monitor| {
        if snapshot.time == from.time {
            return Ok(true);
        }
        let time = snapshot.time + period;
        let known = [from].into_iter().chain(&ahead).filter(|known| known.time <= time);
        let nearest = known.fold(snapshot, |a, b| if a.time < b.time { b } else { a });
        let later = timeline.later(nearest, time, monitor)?;
        let repeats = later.pattern == moved(&snapshot.pattern, shift.map(i128::from), &timeline.topology)?;
        if !repeats {
            ahead = Some(later);
        }
        Ok(repeats)
    })
}

/// The first snapshot that `holds`, given that it does at the time `known` and that it never stops holding.
fn first_snapshot(
    timeline: &Timeline,
    snapshots: &[TimedPattern],
    mut known: i64,
    monitor: &mut Monitor,
    holds: &mut dyn FnMut(&TimedPattern, &mut Monitor) -> Result<bool, Cutoff>,
) -> Result<TimedPattern, Cutoff> {
    let (mut before, mut found) = (None, None);
    for snapshot in snapshots[..snapshots.partition_point(|snapshot| snapshot.time <= known)].iter().rev() {
        if !holds(snapshot, monitor)? {
            before = Some(snapshot.clone());
            break;
        }
        (known, found) = (snapshot.time, Some(snapshot.clone()));
    }
    let Some(mut before) = before else { return Ok(snapshots[0].clone()) };
    let mut run = None;
    while known - before.time > 1 {
        // While the answer lies ahead, the same run continues and keeps its engine's cache.
        let mut going = run.take().map_or_else(|| timeline.enter(&before), Ok)?;
        going.go_to(before.time.midpoint(known), monitor)?;
        let middle = going.snapshot();
        if holds(&middle, monitor)? {
            (known, found) = (middle.time, Some(middle));
        } else {
            (before, run) = (middle, Some(going));
        }
    }
    found.map_or_else(|| timeline.later(&before, known, monitor), Ok)
}
