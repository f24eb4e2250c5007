//! How the rows of all a ship's phases form one sequence, and what its symmetry asks of them.
//!
//! Let the ship move `k` rows in `p` generations, and let `g` be their greatest common divisor. Row `y` of generation
//! `t` has the index `p·y + k·t + t / (p/g)`, for `t` below `p`. So the row below is always `p` further on, and the
//! same row one generation later is about `k` further on. The sequence falls into *blocks* of `g` rows, which would be
//! equal if the ship's period were `p/g`.

use super::Row;
use crate::problem::RowProblem;
use crate::table::Table;
use crate::{Cell, Symmetry};
use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    table: Table,
    symmetry: Symmetry,
    pub width: u32,
    /// The unused columns on the left, if this is narrower than was asked for.
    margin: u32,
    /// The bits in a row. With a mirror, they are the right half, from the middle outwards.
    pub columns: u32,
    pub period: usize,
    pub shift: usize,
    pub block: usize,
    /// For each index modulo the period, how far back the same row is one generation earlier.
    earlier: Vec<usize>,
    /// Likewise, how far on it is one generation later.
    later: Vec<usize>,
    /// The block's length over each of its prime factors. Equal rows so far apart mean a shorter period.
    strides: Vec<usize>,
}

/// The symmetries that the rows so far have without being asked to: bit 0 for a mirror, then one for each stride.
pub(super) type Spare = u32;
const MIRROR: Spare = 1;

/// What two empty rows in every phase mean.
pub(super) enum Gap {
    /// The rows before them are a ship.
    Ship,
    /// They are a ship of a shorter period, which is of no help to what follows.
    Useless,
    /// They have a shorter period, but a second ship of another period could make up the whole.
    Partial,
}

impl Layout {
    pub fn new(problem: &RowProblem) -> Layout {
        let (period, shift, width) = (problem.period as usize, problem.shift as usize, problem.width as u32);
        let block = (1..=shift).rfind(|n| period % n == 0 && shift % n == 0).unwrap_or(1);
        let index = |t: usize| shift * t + t % period / (period / block);
        let (mut earlier, mut later) = (vec![0; period], vec![0; period]);
        for t in 0..period {
            later[index(t) % period] = index(t + 1) - index(t);
            earlier[index(t + 1) % period] = index(t + 1) - index(t);
        }
        let primes = (2..=block).filter(|&n| block % n == 0 && (2..n).all(|factor| n % factor != 0));
        let strides = primes.map(|prime| block / prime).collect();
        let columns = match problem.symmetry {
            Symmetry::D2Plus => width.div_ceil(2),
            Symmetry::Gutter => width / 2,
            _ => width,
        };
        let (table, symmetry) = (problem.table.clone(), problem.symmetry);
        Layout { table, symmetry, width, margin: 0, columns, period, shift, block, earlier, later, strides }
    }

    /// The same with fewer bits in a row, if that can keep to the same axis.
    pub fn narrowed(&self, columns: u32) -> Option<Layout> {
        let lost = (self.columns - columns) << u32::from(self.is_halved());
        let narrowed = Layout { columns, width: self.width - lost, margin: lost / 2, ..self.clone() };
        (self.symmetry != Symmetry::Glide || lost.is_multiple_of(2)).then_some(narrowed)
    }

    pub fn earlier(&self, index: usize) -> usize {
        index.saturating_sub(self.earlier[index % self.period])
    }

    pub fn later(&self, index: usize) -> usize {
        index + self.later[index % self.period]
    }

    fn is_halved(&self) -> bool {
        matches!(self.symmetry, Symmetry::D2Plus | Symmetry::Gutter)
    }

    fn mirror(&self, row: Row) -> Row {
        row.reverse_bits() >> (Row::BITS - self.columns)
    }

    /// A row across the full width.
    fn unfold(&self, row: Row) -> u64 {
        let left = if self.is_halved() && row != 0 { self.mirror(row) } else { 0 };
        u64::from(row) << (self.width - self.columns) | u64::from(left)
    }

    pub fn population(&self, row: Row) -> u32 {
        self.unfold(row).count_ones()
    }

    /// The population of each phase.
    pub fn populations(&self, rows: &[Row]) -> Vec<u32> {
        let phase =
            |first| rows.iter().skip(first).step_by(self.period).map(|&row| self.population(row)).sum();
        (0..self.period).map(phase).collect()
    }

    /// Generation 0.
    pub fn cells(&self, rows: &[Row]) -> Vec<Cell> {
        let rows = (0..).zip(rows.iter().step_by(self.period).map(|&row| self.unfold(row)));
        let columns = |row: u64| (0..self.width as i32).filter(move |x| row >> x & 1 == 1);
        rows.flat_map(|(y, row)| columns(row).map(move |x| (self.margin as i32 + x, y))).collect()
    }

    /// A row's columns, and one beyond each end.
    pub fn span(&self) -> RangeInclusive<i32> {
        -1..=self.columns as i32
    }

    /// What the middle row becomes in some columns of the span, or `None` if a cell is born there outside the row.
    pub fn evolve(&self, [above, middle, below]: [Row; 3], columns: RangeInclusive<i32>) -> Option<Row> {
        let offset = (self.width - self.columns) as i32;
        let mut next = 0;
        let [above, middle, below] = [self.unfold(above), self.unfold(middle), self.unfold(below)];
        for x in columns {
            let three = |row: u64| (row << 2 >> (offset + x + 1) & 7) as usize;
            next |=
                Row::from(self.table.next(three(above) | three(middle) << 3 | three(below) << 6)) << (x + 1);
        }
        let is_born_left = next & 1 == 1 && self.symmetry != Symmetry::D2Plus;
        (!is_born_left && next >> 1 >> self.columns == 0).then_some(next >> 1)
    }

    /// The spare symmetries of no rows at all.
    pub fn all_spare(&self) -> Spare {
        (2 << self.strides.len()) - 1 - Spare::from(self.is_halved())
    }

    /// The symmetries that are still spare once `row` follows `rows`. It is `None` if the row breaks the glide
    /// symmetry, or if the search meets the same ships as mirror images or in another phase.
    pub fn admit(&self, rows: &[Row], row: Row, mut spare: Spare) -> Option<Spare> {
        if spare == 0 && rows.len() >= self.block && self.symmetry != Symmetry::Glide {
            return Some(0);
        }
        let back = |stride| (rows.len() % self.block >= stride).then(|| rows[rows.len() - stride]);
        let rank = |row: Row| if self.is_halved() { row } else { row.max(self.mirror(row)) };
        let is_other_phase = match rows.first() {
            None => row == 0,
            Some(&first) => rows.len() < self.block && rank(row) > rank(first),
        };
        let is_mirror_image = spare & MIRROR != 0 && row > self.mirror(row);
        let breaks_glide = self.symmetry == Symmetry::Glide
            && back(self.block / 2).is_some_and(|twin| row != self.mirror(twin));
        if spare & MIRROR != 0 && row != self.mirror(row) {
            spare &= !MIRROR;
        }
        for (bit, &stride) in self.strides.iter().enumerate() {
            spare &= !(Spare::from(back(stride).is_some_and(|twin| row != twin)) << (bit + 1));
        }
        (!is_other_phase && !is_mirror_image && !breaks_glide).then_some(spare)
    }

    /// Whether the last two periods of rows are empty. Half a block does not count: at the speed of light, it may
    /// force a birth in the other half.
    pub fn ends_in_gap(&self, rows: &[Row]) -> bool {
        rows.iter().rev().take(2 * self.period).all(|&row| row == 0) && rows.len().is_multiple_of(self.block)
    }

    pub fn gap(&self, spare: Spare) -> Gap {
        match (spare & !MIRROR).count_ones() as usize {
            0 => Gap::Ship,
            shorter if shorter == self.strides.len() => Gap::Useless,
            _ => Gap::Partial,
        }
    }
}
