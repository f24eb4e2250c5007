//! One generation of one patch.

use super::Patch;
use super::area::{Area, Sheet};
use super::sums::{Stencil, Sums};
use crate::pattern::State;
use crate::rule::{LongRange, Outcome};
use fearless_simd::{Level, dispatch};

/// A rule in the form that is run.
pub(super) struct Plan {
    pub reach: i64,
    level: Level,
    /// On a triangular grid there is a second, for the cells whose x + y is odd.
    stencils: Vec<Stencil>,
    values: Option<Vec<i32>>,
    /// For even and odd generations: that of state 0, and that of state 1.
    outcomes: [[Outcome; 2]; 2],
    last_state: State,
}

/// A part of a patch's square that may hold cells next, and all that it can see.
pub(super) struct Visit<'a> {
    pub area: Area,
    pub old: Option<&'a Patch>,
    /// Each patch within reach, and how far it is moved by being seen round a torus.
    pub seen: Vec<(&'a Patch, (i64, i64))>,
}

impl Plan {
    pub fn new(rule: &LongRange, level: Level) -> Self {
        let turns = &[false, true][..1 + usize::from(rule.is_triangular())];
        Self {
            reach: rule.reach().into(),
            level,
            stencils: turns.iter().map(|&upside_down| Stencil::new(rule, upside_down)).collect(),
            values: rule.values(),
            outcomes: [false, true].map(|odd| [0, 1].map(|state| rule.outcome(state, odd))),
            last_state: (rule.states - 1) as State,
        }
    }

    /// Roughly the work for one cell, where that of a square neighbourhood is 1.
    pub fn cost(&self) -> usize {
        self.stencils.iter().map(Stencil::cost).sum()
    }

    /// The most that a visit to this area holds beside the patch that it makes.
    pub fn working_bytes(&self, area: Area) -> usize {
        area.grown(self.reach + self.stencils[0].margin(), self.reach).cells()
    }

    pub fn run(&self, visit: &Visit, odd: bool) -> Patch {
        dispatch!(self.level, _ => self.next(visit, odd))
    }

    #[inline(always)]
    fn next(&self, visit: &Visit, odd: bool) -> Patch {
        let (area, values) = (visit.area, self.values_around(visit));
        let mut sums: Vec<Sums> = self.stencils.iter().map(|stencil| Sums::new(stencil, &values)).collect();
        let mut patch = Patch { cells: Sheet::blank(area), extent: Area::EMPTY, changed: false };
        let [mut born, mut survives, mut used_columns] = [(); 3].map(|()| vec![0u8; area.width()]);
        let mut mixed = Vec::new();
        for y in area.rows() {
            let (upright, others) = sums.split_first_mut().expect("there is a stencil");
            let mut sums = upright.row(area, y);
            if let [upside_down] = others {
                sums.clone_into(&mut mixed);
                let odd_cells = mixed.iter_mut().zip(upside_down.row(area, y));
                odd_cells
                    .skip(((area.left + y + 1) & 1) as usize)
                    .step_by(2)
                    .for_each(|(sum, &odd)| *sum = odd);
                sums = &mixed;
            }
            let [birth, survival] = &self.outcomes[usize::from(odd)];
            judge(birth, sums, &mut born);
            judge(survival, sums, &mut survives);

            if let Some(old) = visit.old.filter(|old| old.extent.rows().contains(&y)) {
                patch.cells.row_mut(old.extent, y).copy_from_slice(old.cells.row(old.extent, y));
            }
            let (mut changes, mut used) = (0, 0);
            let cells = patch.cells.row_mut(area, y).iter_mut().zip(&mut used_columns);
            for ((cell, used_column), (&born, &survives)) in cells.zip(born.iter().zip(&survives)) {
                let older = if *cell == self.last_state { 0 } else { cell.wrapping_add(1) };
                let next = if *cell == 0 {
                    born
                } else if *cell == survives {
                    1
                } else {
                    older
                };
                changes |= *cell ^ next;
                used |= *cell | next;
                *used_column |= *cell | next;
                *cell = next;
            }
            patch.changed |= changes != 0;
            if used != 0 {
                (patch.extent.top, patch.extent.bottom) = (patch.extent.top.min(y), y + 1);
            }
        }
        let is_used = |&used: &u8| used != 0;
        if let Some((first, last)) =
            used_columns.iter().position(is_used).zip(used_columns.iter().rposition(is_used))
        {
            (patch.extent.left, patch.extent.right) = (area.left + first as i64, area.left + last as i64 + 1);
        }
        patch
    }

    /// What each cell that the visit can see adds to a sum, as a signed byte.
    #[inline(always)]
    fn values_around(&self, visit: &Visit) -> Sheet {
        let sight = visit.area.grown(self.reach, self.reach);
        let part = |&(patch, shift): &(&Patch, _)| patch.extent.moved(shift).intersection(sight);
        let filled = visit.seen.iter().map(part).fold(Area::EMPTY, Area::union);
        let mut sheet = Sheet::blank(filled.grown(self.stencils[0].margin(), 0));
        for seen @ &(patch, (dx, dy)) in &visit.seen {
            let part = part(seen);
            for y in part.rows() {
                let cells =
                    sheet.row_mut(part, y).iter_mut().zip(patch.cells.row(part.moved((-dx, 0)), y - dy));
                match &self.values {
                    None => cells.for_each(|(value, &state)| *value = u8::from(state == 1)),
                    Some(values) => {
                        cells.for_each(|(value, &state)| *value = values[usize::from(state)] as u8)
                    }
                }
            }
        }
        sheet
    }
}

/// Sets each answer to 1 if the outcome has its sum, and else to 0.
#[inline(always)]
fn judge(outcome: &Outcome, sums: &[i32], answers: &mut [u8]) {
    answers.fill(outcome.inverted.into());
    for &(low, high) in &outcome.sums {
        for (answer, sum) in answers.iter_mut().zip(sums) {
            *answer ^= u8::from(sum.wrapping_sub(low) as u32 <= high.abs_diff(low));
        }
    }
}
