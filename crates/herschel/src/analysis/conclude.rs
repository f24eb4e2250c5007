//! From an explanation to the facts that it implies.

use super::arithmetic::common_period;
use super::census::DocumentFrame;
use super::growth::Growth;
use super::lifespan::cycle_entry;
use super::parts::{Part, cells_at, cells_of, divide, pattern_of};
use super::{Cutoff, Explanation, Fate, FateKind, FateSearch, TimedPattern, grid, portrait, settling_time};
use crate::num::{Coord, Generation};
use crate::rule::Transition;

impl FateSearch<'_, '_> {
    /// It fails if the budget ends before the lifespan is known. If it ends later, the remaining facts are left out.
    pub(super) fn conclude(
        &mut self,
        explanation: Explanation,
        frame: &DocumentFrame,
    ) -> Result<Fate, Cutoff> {
        match explanation {
            Explanation::Grows(growth) => Ok(self.grows(&growth, frame)),
            Explanation::Parts { parts, time } => {
                let FateSearch { timeline, snapshots, recogniser, monitor, .. } = self;
                let end = settling_time(timeline, snapshots, (&parts, time), recogniser, monitor)?;
                let fate = self.ends(&end, Some(&parts), frame);
                let Some(velocity) = parts.first().map(Part::velocity) else {
                    return Ok(Fate { fate: FateKind::Dies, ..fate });
                };
                if end.time > frame.start || !parts.iter().all(|part| part.velocity().equals(velocity)) {
                    let period = common_period(parts.iter().filter(|part| !part.velocity().moves()));
                    return Ok(Fate { period: Some(period), shift: Some(Default::default()), ..fate });
                }
                let period = common_period(parts.iter());
                let laps = Coord((&period.0 / velocity.period.unsigned_abs()).into());
                Ok(self.repeats(fate, period, velocity.shift.map(|shift| &laps * shift).into(), true))
            }
            Explanation::Repeats { from, period, shift } => self.cycles(&from, period, shift, frame),
        }
    }

    fn cycles(
        &mut self,
        from: &TimedPattern,
        period: i64,
        shift: [i64; 2],
        frame: &DocumentFrame,
    ) -> Result<Fate, Cutoff> {
        let timeline = self.timeline;
        let end = cycle_entry(timeline, &self.snapshots, (from, period, shift), self.monitor)?;
        let (whole_period, [dx, dy]) = grid::round_trip(timeline, from, (period, shift), self.monitor)?;
        // A great ship is one part, and too large to list.
        let is_great_ship = shift != [0, 0] && !portrait::can_follow(&from.pattern, period);
        let parts = if is_great_ship || self.monitor.is_brief {
            None
        } else {
            self.parts_of_cycle(from, period).ok().flatten()
        };
        let fate = self.ends(&end, parts.as_deref(), frame);
        let (on_plane, whole_period) = (timeline.topology.is_plane(), whole_period.unsigned_abs().into());
        Ok(if end.time == frame.start {
            // On a grid, only what would do the same on the plane has an apgcode.
            let stays_clear = |parts: &[Part]| {
                !parts.iter().any(|part| part.velocity().moves())
                    && (0..period)
                        .flat_map(|time| cells_at(parts, time))
                        .all(|cell| grid::wrapped(cell, &timeline.topology) == cell)
            };
            let has_code = on_plane || parts.as_deref().is_some_and(stays_clear);
            self.repeats(fate, whole_period, (dx.into(), dy.into()), has_code)
        } else if on_plane && shift != [0, 0] {
            Fate { period: Some(1u32.into()), shift: Some(Default::default()), ..fate }
        } else {
            Fate { period: Some(whole_period), shift: Some((dx.into(), dy.into())), ..fate }
        })
    }

    /// The parts of cells that repeat as a whole, if they can be found.
    pub(crate) fn parts_of_cycle(
        &mut self,
        from: &TimedPattern,
        period: i64,
    ) -> Result<Option<Vec<Part>>, Cutoff> {
        let (recogniser, topology, time) = (&mut *self.recogniser, &self.timeline.topology, from.time);
        let Some(cells) = cells_of(&from.pattern, recogniser.most_cells()) else { return Ok(None) };
        let cells = grid::unwrapped(cells, topology, recogniser.reach());
        let longest = period.max(16);
        let parts = self.monitor.during(|should_continue| {
            divide(recogniser, &cells, time, longest, should_continue)
                .and_then(|parts| recogniser.kept_apart(parts, time, longest, should_continue).ok())
                .or_else(|| Some(vec![recogniser.recognise_while(&cells, time, period, should_continue)?]))
        })?;
        let Some(parts) = parts else { return Ok(None) };
        if topology.is_plane() {
            return Ok(Some(parts));
        }
        if !portrait::can_follow(&from.pattern, period) {
            return Ok(None);
        }
        // The parts were found on the plane. An edge may disturb them at any generation of the period, so check each.
        let mut run = self.timeline.enter(from)?;
        for time in time..=time + period {
            run.go_to(time, self.monitor)?;
            let cells = cells_at(&parts, time).into_iter().map(|cell| grid::wrapped(cell, topology));
            if run.population() != cells.len().into() || run.snapshot().pattern != pattern_of(cells) {
                return Ok(None);
            }
        }
        Ok(Some(parts))
    }

    /// The facts of a pattern that is these parts from the snapshot `end` on.
    fn ends(&mut self, end: &TimedPattern, parts: Option<&[Part]>, frame: &DocumentFrame) -> Fate {
        Fate {
            fate: FateKind::Settles,
            proved: true,
            lifespan: Some((end.time - frame.start).unsigned_abs().into()),
            final_population: Some(self.timeline.rule.counted(&end.pattern).population()),
            census: parts.filter(|_| !self.monitor.is_brief).and_then(|parts| self.census(parts, frame)),
            ..Fate::default()
        }
    }

    fn repeats(&mut self, fate: Fate, period: Generation, shift: (Coord, Coord), has_code: bool) -> Fate {
        let kind = match (shift == Default::default(), period == 1u32.into() || self.never_changes(&period)) {
            (false, _) => FateKind::Spaceship,
            (true, true) => FateKind::StillLife,
            (true, false) => FateKind::Oscillator,
        };
        let moves = kind == FateKind::Spaceship;
        let measured =
            if self.monitor.is_brief { None } else { portrait::measure(self, &period, moves, has_code) };
        let (portrait, apgcode) = measured.map_or((None, None), |(portrait, code)| (Some(portrait), code));
        Fate { fate: kind, period: Some(period), shift: Some(shift), portrait, apgcode, ..fate }
    }

    /// Where rules or blocks alternate, even a still life takes two generations to repeat.
    fn never_changes(&mut self, period: &Generation) -> bool {
        let (timeline, first) = (self.timeline, &self.snapshots[0]);
        *period == 2u32.into()
            && timeline.rule.strobes()
            && !Transition::new(&timeline.rule, false).has_live_background()
            && timeline
                .later(first, first.time + 1, self.monitor)
                .is_ok_and(|next| next.pattern == first.pattern)
    }

    fn grows(&mut self, growth: &Growth, frame: &DocumentFrame) -> Fate {
        Fate {
            fate: growth.fate(),
            proved: true,
            period: Some(growth.period.unsigned_abs().into()),
            shift: Some(growth.shift.map(Coord::from).into()),
            cells_per_period: Some(growth.cells_per_period),
            output: self.output(growth, frame),
            ..Fate::default()
        }
    }
}
