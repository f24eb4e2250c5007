//! Cyclic rules, in which each state counts a different one. A histogram of the neighbourhood slides along each row.

use super::Plan;
use super::area::{Area, ByteGrid};
use super::patch::{Patch, Splitter};
use super::visit::Visit;
use crate::pattern::State;
use crate::rule::LongRange;

pub(super) struct Cyclic {
    threshold: i32,
    last_state: State,
    /// How far the neighbourhood reaches to either side, in each of its rows.
    half_widths: Vec<usize>,
}

impl Cyclic {
    pub fn new(rule: &LongRange) -> Option<Self> {
        let (threshold, reach) = (rule.cyclic_threshold()?, rule.reach());
        let half_widths = (-reach..=reach).map(|y| (1..=reach).filter(|&x| rule.weight(x, y) != 0).count());
        Some(Self { threshold, last_state: (rule.states - 1) as State, half_widths: half_widths.collect() })
    }
}

impl Plan for Cyclic {
    fn reach(&self) -> i64 {
        self.half_widths.len() as i64 / 2
    }

    fn cost(&self) -> usize {
        2 * self.half_widths.len()
    }

    fn working_bytes(&self, area: Area) -> usize {
        area.grown(self.reach(), self.reach()).cells()
    }

    fn run(&self, visit: &Visit, _odd: bool) -> Vec<Patch> {
        let (area, reach) = (visit.area, self.reach());
        let (middle, window) = (reach as usize, area.grown(reach, reach));
        let old = visit.cells_in(window);
        let (mut new, mut splitter) = (ByteGrid::blank(area), Splitter::new(area, reach));
        for y in area.rows() {
            // Each row of the first cell's neighbourhood, with all that follows it, and the place of its last cell.
            let row = |(y, &half): (i64, &usize)| (&old.row(window, y)[middle - half..], 2 * half);
            let rows: Vec<_> = (y - reach..).zip(&self.half_widths).map(row).collect();
            let (mut counts, mut is_used, mut has_changed) = ([0; 256], false, false);
            rows.iter()
                .flat_map(|&(row, last)| &row[..last])
                .for_each(|&state| counts[usize::from(state)] += 1);
            for (x, (next, &state)) in new.row_mut(area, y).iter_mut().zip(old.row(area, y)).enumerate() {
                rows.iter().for_each(|&(row, last)| counts[usize::from(row[x + last])] += 1);
                let successor = if state == self.last_state { 0 } else { state + 1 };
                *next = if counts[usize::from(successor)] >= self.threshold { successor } else { state };
                rows.iter().for_each(|&(row, _)| counts[usize::from(row[x])] -= 1);
                splitter.columns[x] |= state | *next;
                is_used |= state | *next != 0;
                has_changed |= state != *next;
            }
            splitter.row(y, is_used, has_changed);
        }
        splitter.patches(new)
    }
}
