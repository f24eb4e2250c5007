//! When parts of different velocities disturb each other.

use super::cells::{Cell, Extent, REACH};
use super::{Part, Recogniser, ShouldContinue, Velocity, cells_at};
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

/// The generations from now, before and after, in which two moving boxes are within [`REACH`] of each other.
pub(crate) fn near_times(a: (Extent, Velocity), b: (Extent, Velocity)) -> Option<RangeInclusive<i64>> {
    // Nothing is run this far, and a ship that flies for so long still has coordinates that fit.
    const EVER: i128 = 1 << 61;
    let scale = i128::from(a.1.period) * i128::from(b.1.period);
    let (mut first, mut last) = (-EVER, EVER);
    for axis in 0..2 {
        for (ahead, behind) in [(a, b), (b, a)] {
            // `ahead` is not clear of `behind` while speed × time ≤ slack.
            let slack = i128::from(behind.0.high[axis] + REACH - ahead.0.low[axis]) * scale;
            match ahead.1.excess(behind.1, axis) {
                0 if slack < 0 => return None,
                0 => {}
                speed @ 1.. => last = last.min(slack.div_euclid(speed)),
                speed => first = first.max(-slack.div_euclid(-speed)),
            }
        }
        if first > last {
            return None;
        }
    }
    Some(first as i64..=last as i64)
}

impl Recogniser {
    /// The last time, from `earliest` on, at which parts overlap or together fail to give their next phases. Each
    /// part's hull is measured at `now`.
    pub fn last_meeting(
        &mut self,
        parts: &[Part],
        earliest: i64,
        now: i64,
        should_continue: ShouldContinue,
    ) -> Option<i64> {
        let hulls: Vec<_> = parts.iter().map(|part| self.course(part, now)).collect();
        let mut passes = BinaryHeap::new();
        for a in (0..parts.len()).filter(|&a| hulls[a].1.moves()).take_while(|_| should_continue()) {
            let may_meet = |&b: &usize| (b < a || !hulls[b].1.moves()) && !hulls[a].1.equals(hulls[b].1);
            for b in (0..parts.len()).filter(may_meet) {
                let Some(times) = near_times(hulls[a], hulls[b]) else { continue };
                let (first, last) = (earliest.max(now + times.start()), now + times.end());
                if first <= last {
                    passes.push((last, first, a, b));
                }
            }
        }
        while let Some((time, first, a, b)) = passes.pop().filter(|_| should_continue()) {
            let [seen_a, seen_b] = [a, b].map(|index| parts[index].hull_at(time).grown(self.rule().range()));
            if self.is_disturbed(parts, seen_a.intersection(seen_b), time) {
                return Some(time);
            }
            if time > first {
                passes.push((time - 1, first, a, b));
            }
        }
        None
    }

    /// The same cells as parts that never meet from `time` on, or else the last time at which these parts would.
    ///
    /// If they are bound to meet, they may be a loop, such as a glider between reflectors. So all but the ships that
    /// escape are tried as one part, of a period up to `longest`.
    pub fn kept_apart(
        &mut self,
        parts: Vec<Part>,
        time: i64,
        longest: i64,
        should_continue: ShouldContinue,
    ) -> Result<Vec<Part>, i64> {
        let Some(meeting) = self.last_meeting(&parts, time, time, should_continue) else { return Ok(parts) };
        let nears = |ship: &Part, other: &Part| {
            !ship.velocity().equals(other.velocity())
                && near_times(self.course(ship, time), self.course(other, time))
                    .is_some_and(|near| *near.end() >= 0)
        };
        let (mut apart, rest): (Vec<Part>, Vec<Part>) = parts.iter().cloned().partition(|part| {
            part.velocity().moves() && should_continue() && !parts.iter().any(|other| nears(part, other))
        });
        if apart.is_empty() {
            // It can then only repeat as a whole, which is looked for anyway.
            return Err(meeting);
        }
        let mut cells = cells_at(&rest, time);
        cells.sort_unstable_by_key(Cell::place);
        let joined = self.recognise_while(&cells, time, longest, should_continue);
        // Meetings are sought only between parts of different velocities.
        let joined =
            joined.filter(|joined| !apart.iter().any(|ship| ship.velocity().equals(joined.velocity())));
        apart.push(joined.ok_or(meeting)?);
        self.last_meeting(&apart, time, time, should_continue).map_or(Ok(apart), |_| Err(meeting))
    }

    /// A part's moving box, grown so that [`near_times`] holds for the rule's range.
    fn course(&self, part: &Part, time: i64) -> (Extent, Velocity) {
        (part.hull_at(time).grown(self.rule().range() - 1), part.velocity())
    }

    /// Whether in a region the parts overlap, or the rule takes them to other than their next phases. All parts
    /// count, because three may give a birth that no two of them would.
    fn is_disturbed(&mut self, parts: &[Part], region: Extent, time: i64) -> bool {
        let range = self.rule().range();
        let near: Vec<&Part> =
            parts.iter().filter(|part| part.hull_at(time).is_within(range, region)).collect();
        let cells_in = |region: Extent, time| {
            let cells = near.iter().flat_map(|part| part.cells_at(time));
            let mut cells: Vec<Cell> = cells.filter(|cell| region.contains(cell)).collect();
            cells.sort_unstable_by_key(Cell::place);
            cells
        };
        let cells = cells_in(region.grown(range), time);
        let overlap = cells.windows(2).any(|pair| (pair[0].x, pair[0].y) == (pair[1].x, pair[1].y));
        overlap || {
            let next = self.step(&cells, time);
            !next.into_iter().filter(|cell| region.contains(cell)).eq(cells_in(region, time + 1))
        }
    }
}
