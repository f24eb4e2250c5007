//! The rows chosen so far, and the values that are left for the next period of rows.
//!
//! Choosing a row fixes what the same row of the generation before must become, and so lists the values for the row
//! under that one, almost a period ahead. Those future rows form chains, from one generation to the next. Two values
//! that are neighbours in a chain make a *pair* if some row can lie under the earlier one and turn it into the later,
//! and if, as far as each window can tell, the generation before can produce that row. The chains are kept arc
//! consistent: a value that has lost its last partner on either side is dropped, long before its turn comes.

use super::Row;
use super::layout::Layout;
use super::windows::{MOST_WINDOWS, RowSet, Window};
use std::ops::Range;
use std::sync::Arc;

/// Two rows with more combinations than this are left unpaired, which only prunes less.
const MOST_PAIRS: usize = 1 << 16;
/// The work of choosing a row, in units of testing one pair.
const WORK_OF_ROW: u64 = 40;

/// A value of a row, with one that the same row can have a generation earlier.
#[derive(Clone, Copy, Default)]
struct Pair {
    value: Row,
    earlier: Row,
}

/// A row's values, as a run of `pairs` in rising order.
#[derive(Clone, Copy)]
struct Domain {
    start: usize,
    end: usize,
    /// Whether their `earlier` halves mean anything.
    is_paired: bool,
}

impl Domain {
    fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

struct Slot {
    domain: Domain,
    /// The indices of the same row one generation earlier and later.
    earlier: usize,
    later: usize,
}

/// How things stood before a row was chosen.
struct Level {
    /// The lengths of the two stacks.
    pairs: usize,
    trail: usize,
    /// The row's greatest value.
    greatest: Row,
}

pub(super) struct Lookahead {
    layout: Layout,
    windows: Arc<[Window]>,
    /// Three periods of empty rows, then the chosen ones.
    rows: Vec<Row>,
    /// For those rows and at least two more periods.
    slots: Vec<Slot>,
    /// A stack: a narrowed domain is a copy at its end.
    pairs: Vec<Pair>,
    /// The domain of a row that nothing chosen bears on yet.
    unconstrained: Domain,
    /// The domains that were replaced, and where.
    trail: Vec<(usize, Domain)>,
    levels: Vec<Level>,
    marks: Marks,
    values: Vec<Row>,
    /// All the work so far.
    pub work: u64,
}

impl Lookahead {
    /// A generous estimate: only rows that follow nearly empty ones have many values.
    pub fn bytes(layout: &Layout) -> usize {
        let values = 1usize << layout.columns;
        let pairs = values.saturating_mul(values).min(MOST_PAIRS) + values;
        (values * size_of::<u32>()).saturating_add((layout.period * size_of::<Pair>()).saturating_mul(pairs))
    }

    pub fn new(layout: Layout, windows: Arc<[Window]>) -> Lookahead {
        let is_light_speed = layout.shift == layout.period;
        let fits = |&row: &Row| is_light_speed || layout.evolve([0, 0, row], layout.span()) == Some(0);
        let values = (0..1 << layout.columns).filter(fits);
        let pairs: Vec<_> = values.map(|value| Pair { value, earlier: 0 }).collect();
        let mut lookahead = Lookahead {
            windows,
            rows: vec![0; 3 * layout.period],
            slots: Vec::new(),
            unconstrained: Domain { start: 0, end: pairs.len(), is_paired: false },
            pairs,
            trail: Vec::new(),
            levels: Vec::new(),
            marks: Marks { stamps: vec![0; 1 << layout.columns], stamp: 0 },
            values: Vec::new(),
            work: 0,
            layout,
        };
        lookahead.add_slots();
        // The first pair is the empty row.
        lookahead.slots[..lookahead.rows.len()].iter_mut().for_each(|slot| slot.domain.end = 1);
        lookahead
    }

    fn add_slots(&mut self) {
        for at in self.slots.len()..=self.rows.len() + 2 * self.layout.period {
            let (earlier, later) = (self.layout.earlier(at), self.layout.later(at));
            self.slots.push(Slot { domain: self.unconstrained, earlier, later });
        }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows[3 * self.layout.period..]
    }

    /// The least value, from `least` up, that is left for the next row.
    pub fn next_value(&self, least: Row) -> Option<Row> {
        let pairs = &self.pairs[self.slots[self.rows.len()].domain.range()];
        pairs.get(pairs.partition_point(|pair| pair.value < least)).map(|pair| pair.value)
    }

    /// Whether a greater value was left for a chosen row.
    pub fn has_values_left(&self, at: usize) -> bool {
        self.levels[at].greatest > self.rows()[at]
    }

    /// Chooses one of the values that are left for the next row, unless it is seen to lead nowhere.
    pub fn push(&mut self, row: Row) -> bool {
        let at = self.rows.len();
        self.work += WORK_OF_ROW;
        let greatest = self.pairs[self.slots[at].domain.end - 1].value;
        self.levels.push(Level { pairs: self.pairs.len(), trail: self.trail.len(), greatest });
        self.rows.push(row);
        self.add_slots();
        const { assert!(MOST_WINDOWS == 5) };
        let is_possible = match self.windows.len() {
            _ if self.layout.shift == self.layout.period => self.follow_at_light_speed(at),
            1 => self.propagate::<1>(at),
            2 => self.propagate::<2>(at),
            3 => self.propagate::<3>(at),
            4 => self.propagate::<4>(at),
            _ => self.propagate::<5>(at),
        };
        if !is_possible {
            self.pop();
        }
        is_possible
    }

    /// Takes back the last choice.
    pub fn pop(&mut self) -> Option<Row> {
        let Level { pairs, trail, .. } = self.levels.pop()?;
        for (at, domain) in self.trail.drain(trail..).rev() {
            self.slots[at].domain = domain;
        }
        self.pairs.truncate(pairs);
        self.rows.pop()
    }

    fn replace(&mut self, at: usize, domain: Domain) {
        self.trail.push((at, std::mem::replace(&mut self.slots[at].domain, domain)));
    }

    /// At the speed of light there is nothing to look ahead to: each row of a block decides the next, in a ring.
    fn follow_at_light_speed(&mut self, at: usize) -> bool {
        let period = self.layout.period;
        let rows = [2, 1, 0].map(|above| self.rows[at - above * period]);
        let Some(value) = self.layout.evolve(rows, self.layout.span()) else { return false };
        if (at + 1) % period == 0 {
            return value == self.rows[at + 1 - period];
        }
        self.pairs.push(Pair { value, earlier: 0 });
        self.replace(at + 1, Domain { start: self.pairs.len() - 1, end: self.pairs.len(), is_paired: false });
        true
    }

    fn propagate<const N: usize>(&mut self, at: usize) -> bool {
        let (period, earlier) = (self.layout.period, self.slots[at].earlier);
        self.values.clear();
        let rows = [self.rows[earlier - period], self.rows[earlier], self.rows[at]];
        RowSet::<N>::below(sized(&self.windows), rows).list(&mut self.values);
        if self.values.is_empty() {
            return false;
        }
        self.narrow_forwards(at);
        let domain = self.pair_up::<N>(earlier + period);
        if domain.range().is_empty() {
            return false;
        }
        self.replace(earlier + period, domain);
        self.narrow_backwards(earlier + period);
        true
    }

    /// The domain of row `at`: those of `values` that have a partner.
    fn pair_up<const N: usize>(&mut self, at: usize) -> Domain {
        let (windows, period, earlier) =
            (sized::<N>(&self.windows), self.layout.period, self.slots[at].earlier);
        let (above, above_earlier) =
            (self.rows[earlier - period], self.rows[self.slots[earlier].earlier - period]);
        let (start, partners) = (self.pairs.len(), self.slots[earlier].domain);
        let mut next = partners.start;
        let mut most = MOST_PAIRS;
        while next < partners.end {
            let partner = self.pairs[next].value;
            let mut producible = if partners.is_paired { RowSet::EMPTY } else { RowSet::ALL };
            while next < partners.end && self.pairs[next].value == partner {
                let rows = [above_earlier, self.pairs[next].earlier, partner];
                producible = producible.hull(RowSet::below_next(windows, rows));
                next += 1;
            }
            if most < self.values.len() {
                self.pairs.truncate(start);
                self.pairs.extend(self.values.iter().map(|&value| Pair { value, earlier: 0 }));
                return Domain { start, end: self.pairs.len(), is_paired: false };
            }
            most -= self.values.len();
            self.work += self.values.len() as u64;
            for &value in &self.values {
                if !RowSet::below(windows, [above, partner, value]).intersection(producible).is_empty() {
                    self.pairs.push(Pair { value, earlier: partner });
                }
            }
        }
        self.pairs[start..].sort_unstable_by_key(|pair| pair.value);
        Domain { start, end: self.pairs.len(), is_paired: true }
    }

    /// Narrows the domain of a chosen row to its value, and those of later generations to what can follow.
    fn narrow_forwards(&mut self, mut at: usize) {
        let (domain, row) = (self.slots[at].domain, self.rows[at]);
        let pairs = &self.pairs[domain.range()];
        let start = domain.start + pairs.partition_point(|pair| pair.value < row);
        let end = domain.start + pairs.partition_point(|pair| pair.value <= row);
        let mut is_narrowed = (start..end) != domain.range();
        self.replace(at, Domain { start, end, ..domain });
        while is_narrowed && self.slots[self.slots[at].later].domain.is_paired {
            self.marks.set(self.pairs[self.slots[at].domain.range()].iter().map(|pair| pair.value));
            at = self.slots[at].later;
            is_narrowed = self.keep_marked(at, |pair| pair.earlier);
        }
    }

    /// Narrows the domains of earlier generations to what can lead to that of row `at`.
    fn narrow_backwards(&mut self, mut at: usize) {
        let mut is_narrowed = true;
        while is_narrowed && self.slots[at].domain.is_paired && self.slots[at].earlier >= self.rows.len() {
            self.marks.set(self.pairs[self.slots[at].domain.range()].iter().map(|pair| pair.earlier));
            at = self.slots[at].earlier;
            is_narrowed = self.keep_marked(at, |pair| pair.value);
        }
    }

    /// Whether any pair was dropped.
    fn keep_marked(&mut self, at: usize, half: impl Fn(Pair) -> Row) -> bool {
        let (domain, start) = (self.slots[at].domain, self.pairs.len());
        self.pairs.extend_from_within(domain.range());
        let (copy, mut kept) = (&mut self.pairs[start..], 0);
        // With no branch on the marks, which no processor could predict.
        for next in 0..copy.len() {
            copy[kept] = copy[next];
            kept += usize::from(self.marks.has(half(copy[next])));
        }
        let is_narrowed = kept < copy.len();
        self.pairs.truncate(start + if is_narrowed { kept } else { 0 });
        if is_narrowed {
            self.replace(at, Domain { start, end: start + kept, ..domain });
        }
        is_narrowed
    }
}

fn sized<const N: usize>(windows: &[Window]) -> &[Window; N] {
    windows.first_chunk().expect("N is the number of windows")
}

/// A set of rows that takes no time to clear.
struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Marks {
    fn set(&mut self, rows: impl Iterator<Item = Row>) {
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        rows.for_each(|row| self.stamps[row as usize] = self.stamp);
    }

    fn has(&self, row: Row) -> bool {
        self.stamps[row as usize] == self.stamp
    }
}
