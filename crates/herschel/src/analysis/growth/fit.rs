//! Guesses the chains of a formula from a few samples. A wrong guess only fails its proof.

use super::formula::{Chain, Ends, Shift, carried};
use super::samples::{Sample, persists};
use crate::analysis::parts::Cell;
use crate::analysis::{Cutoff, Monitor};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The most velocities in a formula.
const MOST_SHIFTS: usize = u32::BITS as usize;
/// About this many cells choose between the shifts that would explain one.
const VOTERS: usize = 1024;

/// The cells of the first two samples, in order.
pub(super) type Listed<'a> = [&'a [Cell]; 2];

/// Shifts of at most `light` cells, such that one of them brings each cell of the second sample from the first and
/// on through the rest.
pub(super) fn shifts(
    samples: &[Sample],
    [first, second]: Listed,
    light: i64,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Shift>>, Cutoff> {
    let explains = |shift: Shift, cell: &Cell| persists(samples, carried(*cell, shift, -1), shift);
    let (mut shifts, mut left) = (Vec::new(), second.to_vec());
    while let Some(cell) = left.first() {
        let rows = &first[first.partition_point(|from| from.y < cell.y - light)..];
        let sources = rows.iter().take_while(|from| from.y <= cell.y + light);
        let candidates = sources.map(|from| [cell.x - from.x, cell.y - from.y]);
        let mut best = None;
        for shift in candidates.filter(|&shift| shift[0].abs() <= light && explains(shift, cell)) {
            monitor.check()?;
            let voters = left.iter().take(VOTERS / 8).chain(left.iter().step_by(1 + left.len() / VOTERS));
            best = best.max(Some((voters.filter(|cell| explains(shift, cell)).count(), shift)));
        }
        let Some((_, shift)) = best.filter(|_| shifts.len() < MOST_SHIFTS) else { return Ok(None) };
        left.retain(|cell| !explains(shift, cell));
        shifts.push(shift);
    }
    Ok(Some(shifts))
}

/// Chains that hold all `cells` of the first sample. A cell that persists under two shifts is in a chain that grows.
pub(super) fn chains(
    samples: &[Sample],
    cells: &[Cell],
    shifts: Vec<Shift>,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Chain>>, Cutoff> {
    let motions = Motions::of(samples, cells, shifts, monitor)?;
    if motions.sets.contains(&0) {
        return Ok(None);
    }
    let mut by_set = BTreeMap::<u32, Vec<usize>>::new();
    motions.sets.iter().enumerate().for_each(|(index, &set)| by_set.entry(set).or_default().push(index));
    let mut by_ends = BTreeMap::<Ends, Vec<usize>>::new();
    for (&set, members) in &by_set {
        for ends in motions.neighbouring_pairs(set) {
            monitor.check()?;
            let fills = |&&index: &&usize| {
                let midway =
                    |periods: i64| carried(carried(cells[index], ends.0, periods), ends.step(), periods / 2);
                samples.iter().all(|sample| sample.has(midway(sample.periods)))
            };
            by_ends.entry(ends).or_default().extend(members.iter().filter(fills));
        }
    }

    let (mut chains, mut is_alone) = (Vec::new(), vec![true; cells.len()]);
    for (ends, members) in by_ends {
        monitor.check()?;
        let step = ends.step();
        let steps_to =
            |cell: Cell| if step[0] == 0 { cell.y.div_euclid(step[1]) } else { cell.x.div_euclid(step[0]) };
        let line_of = |cell: Cell| {
            let back = |along: i64, step: i64| along.wrapping_sub(step.wrapping_mul(steps_to(cell)));
            (back(cell.x, step[0]), back(cell.y, step[1]))
        };
        let mut members: Vec<_> = members.into_iter().map(|index| (line_of(cells[index]), index)).collect();
        members.sort_unstable_by_key(|&(line, index)| (line, steps_to(cells[index])));
        for run in members.chunk_by(|a, b| carried(cells[a.1], step, 1) == cells[b.1]) {
            let chain = Chain { first: cells[run[0].1], ends, length: run.len() as i64 };
            // A stream inside a long core persists under two shifts for a while, but adds nothing.
            let adds = motions.is_new(carried(chain.first, ends.0, 1))
                || motions.is_new(carried(chain.last(), ends.1, 1));
            // A stream also persists backwards, until it runs out. Its end then depends on how far the samples reach.
            let runs_out = |cell: Cell, shift: Shift| {
                persists(&samples[..samples.len() - 1], cell, shift) && !persists(samples, cell, shift)
            };
            if adds && !runs_out(chain.cell(-1), ends.0) && !runs_out(chain.cell(chain.length), ends.1) {
                chains.push(chain);
                run.iter().for_each(|&(_, index)| is_alone[index] = false);
            }
        }
    }
    chains.extend((0..cells.len()).filter(|&index| is_alone[index]).map(|index| {
        let shift = motions.likeliest(index);
        Chain { first: cells[index], ends: Ends(shift, shift), length: 1 }
    }));
    Ok(Some(chains))
}

/// The shifts under which each cell persists.
struct Motions<'a> {
    cells: &'a [Cell],
    /// Those that suit the most cells come first.
    shifts: Vec<Shift>,
    /// For each cell, a bit for each shift.
    sets: Vec<u32>,
}

impl<'a> Motions<'a> {
    fn of(
        samples: &[Sample],
        cells: &'a [Cell],
        shifts: Vec<Shift>,
        monitor: &mut Monitor,
    ) -> Result<Self, Cutoff> {
        let mut suited = Vec::new();
        for shift in shifts {
            monitor.check()?;
            suited.push((
                shift,
                Vec::from_iter(cells.iter().map(|&cell| persists(&samples[1..], cell, shift))),
            ));
        }
        suited.sort_by_cached_key(|(_, suits)| Reverse(suits.iter().filter(|&&it| it).count()));
        let set = |index: usize| {
            suited.iter().zip(0..).map(|((_, suits), bit)| u32::from(suits[index]) << bit).sum()
        };
        let sets = (0..cells.len()).map(set).collect();
        Ok(Motions { cells, shifts: suited.iter().map(|&(shift, _)| shift).collect(), sets })
    }

    fn likeliest(&self, index: usize) -> Shift {
        self.shifts[self.sets[index].trailing_zeros() as usize]
    }

    /// Whether no cell comes here in a period by its likeliest shift.
    fn is_new(&self, cell: Cell) -> bool {
        !self.shifts.iter().any(|&shift| {
            self.cells
                .binary_search(&carried(cell, shift, -1))
                .is_ok_and(|index| self.likeliest(index) == shift)
        })
    }

    /// The pairs of shifts in a set that have no third one between them.
    fn neighbouring_pairs(&self, set: u32) -> Vec<Ends> {
        let shifts =
            || (0..self.shifts.len()).filter(move |bit| set >> bit & 1 == 1).map(|bit| self.shifts[bit]);
        let is_between = |Ends(a, b): Ends, c: Shift| {
            a < c && c < b && (c[0] - a[0]) * (b[1] - a[1]) == (c[1] - a[1]) * (b[0] - a[0])
        };
        let pairs = shifts().flat_map(|a| shifts().filter(move |&b| a < b).map(move |b| Ends(a, b)));
        pairs.filter(|&ends| !shifts().any(|third| is_between(ends, third))).collect()
    }
}
