//! One generation of a rule that sums its neighbours, in one box.

use super::Plan;
use super::area::{Area, ByteGrid};
use super::patch::{Patch, Splitter};
use super::sum_int::SumInt;
use super::sums::{Stencil, Sums};
use super::taps::{CHUNK, in_chunks};
use super::visit::{Sighting, Visit};
use crate::kernel::dispatch;
use crate::pattern::State;
use crate::rule::{LiveSums, LongRange};
use fearless_simd::{Level, Simd};

/// A compiled long-range rule.
pub(super) struct LongRangePlan {
    reach: i64,
    level: Level,
    /// On a triangular grid there is a second, for the cells whose x + y is odd.
    stencils: Vec<Stencil>,
    values: Option<Vec<i32>>,
    /// The outcomes for dead and live cells, in even and then in odd generations.
    outcomes: [[LiveSums; 2]; 2],
    last_state: State,
    /// Whether every sum fits 16 bits.
    is_narrow: bool,
}

impl LongRangePlan {
    pub fn new(rule: &LongRange, level: Level) -> Self {
        let turns = &[false, true][..1 + usize::from(rule.is_triangular())];
        let stencils: Vec<_> = turns.iter().map(|&upside_down| Stencil::new(rule, upside_down)).collect();
        let values = rule.values();
        let most = rule.total_weight() * values.iter().flatten().map(|value| value.abs()).max().unwrap_or(1);
        let outcome = |state, odd| {
            let LiveSums { sums, inverted } = rule.outcome(state, odd);
            let possible = sums.into_iter().map(|(low, high)| (low.max(-most), high.min(most)));
            LiveSums { sums: possible.filter(|(low, high)| low <= high).collect(), inverted }
        };
        Self {
            reach: rule.reach().into(),
            level,
            stencils,
            values,
            outcomes: [false, true].map(|odd| [0, 1].map(|state| outcome(state, odd))),
            last_state: (rule.states - 1) as State,
            is_narrow: most <= i16::MAX.into(),
        }
    }
}

impl Plan for LongRangePlan {
    fn reach(&self) -> i64 {
        self.reach
    }

    fn cost(&self) -> usize {
        self.stencils.iter().map(Stencil::cost).sum()
    }

    fn working_bytes(&self, area: Area) -> usize {
        let sums = self.stencils.iter().map(|stencil| stencil.working_bytes(in_chunks(area)));
        area.grown(self.reach + self.margin(), self.reach).cells() + sums.sum::<usize>()
    }

    fn run(&self, visit: &Visit, odd: bool) -> Vec<Patch> {
        dispatch!(self.level, simd => if self.is_narrow {
            self.next::<_, i16>(simd, visit, odd)
        } else {
            self.next::<_, i32>(simd, visit, odd)
        })
    }
}

impl LongRangePlan {
    fn margin(&self) -> i64 {
        self.stencils.iter().map(Stencil::margin).max().unwrap_or(0)
    }

    #[inline(always)]
    fn next<S: Simd, T: SumInt>(&self, simd: S, visit: &Visit, odd: bool) -> Vec<Patch> {
        let (area, values) = (in_chunks(visit.area), self.values_around(visit));
        let mut sums: Vec<Sums<T>> =
            self.stencils.iter().map(|stencil| stencil.sums(&values, area)).collect();
        let (mut grid, mut splitter, mut mixed) =
            (ByteGrid::blank(area), Splitter::new(area, self.reach), Vec::new());
        // Nothing is born in the columns that only pad the last chunk.
        let can_be_born: Vec<u8> = (area.left..area.right).map(|x| (x < visit.area.right).into()).collect();
        let ([birth, survival], last_state) = (&self.outcomes[usize::from(odd)], self.last_state);
        visit.replaced().for_each(|old| grid.copy(&old.patch.cells, old.patch.extent));
        for y in area.rows() {
            let (upright, others) = sums.split_first_mut().expect("there is a stencil");
            let mut sums = upright.row(simd, area, y);
            if let [upside_down] = others {
                sums.clone_into(&mut mixed);
                let pairs = mixed.iter_mut().zip(upside_down.row(simd, area, y));
                pairs.skip(((area.left + y + 1) & 1) as usize).step_by(2).for_each(|(sum, &odd)| *sum = odd);
                sums = &mixed;
            }
            let (mut changes, mut used) = ([0; CHUNK], [0; CHUNK]);
            let chunks = grid.row_mut(area, y).as_chunks_mut::<CHUNK>().0.iter_mut().zip(sums.as_chunks().0);
            let columns = splitter
                .columns
                .as_chunks_mut::<CHUNK>()
                .0
                .iter_mut()
                .zip(can_be_born.as_chunks::<CHUNK>().0);
            for ((cells, sums), (used_columns, &can_be_born)) in chunks.zip(columns) {
                let (born, survives) = (matches_outcome(birth, sums), matches_outcome(survival, sums));
                let (old, mut new, mut columns) = (*cells, [0; CHUNK], *used_columns);
                for at in 0..CHUNK {
                    let older = if old[at] == last_state { 0 } else { old[at].wrapping_add(1) };
                    let if_not_dead = if old[at] == survives[at] { 1 } else { older };
                    new[at] = if old[at] == 0 { born[at] & can_be_born[at] } else { if_not_dead };
                    changes[at] |= old[at] ^ new[at];
                    used[at] |= old[at] | new[at];
                    columns[at] |= old[at] | new[at];
                }
                (*cells, *used_columns) = (new, columns);
            }
            splitter.row(y, used != [0; CHUNK], changes != [0; CHUNK]);
        }
        splitter.patches(grid)
    }

    /// What each cell that the visit can see adds to a sum, as a signed byte.
    #[inline(always)]
    fn values_around(&self, visit: &Visit) -> ByteGrid {
        let window = visit.area.grown(self.reach, self.reach);
        let part = |seen: &Sighting| seen.patch.extent.moved(seen.shift).intersection(window);
        let filled = visit.seen().map(part).fold(Area::EMPTY, Area::union);
        let mut grid = ByteGrid::blank(filled.grown(self.margin(), 0));
        for seen @ &Sighting { patch, shift: (dx, dy), .. } in visit.seen() {
            let part = part(seen);
            for y in part.rows() {
                let (row, states) = (grid.row_mut(part, y), patch.cells.row(part.moved((-dx, 0)), y - dy));
                match &self.values {
                    None if self.last_state == 1 => row.copy_from_slice(states),
                    None => {
                        row.iter_mut().zip(states).for_each(|(value, &state)| *value = u8::from(state == 1))
                    }
                    Some(values) => {
                        row.iter_mut()
                            .zip(states)
                            .for_each(|(value, &state)| *value = values[usize::from(state)] as u8);
                    }
                }
            }
        }
        grid
    }
}

/// 1 for each sum that the outcome includes, and 0 for the others.
#[inline(always)]
fn matches_outcome<T: SumInt>(outcome: &LiveSums, sums: &[T; CHUNK]) -> [u8; CHUNK] {
    // Counting in the sums' own width keeps whole vectors busy.
    let mut spans = [T::of(outcome.inverted.into()); CHUNK];
    for &(low, high) in &outcome.sums {
        for (spans, sum) in spans.iter_mut().zip(sums) {
            *spans = spans.plus(T::of(sum.is_within(T::of(low), T::of(high)).into()));
        }
    }
    let mut answers = [0; CHUNK];
    answers.iter_mut().zip(spans).for_each(|(answer, spans)| *answer = u8::from(spans == T::of(1)));
    answers
}
