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
pub(super) struct Domain {
    start: u32,
    end: u32,
    /// Whether their `earlier` halves mean anything.
    is_paired: bool,
}

impl Domain {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn is_empty(self) -> bool {
        self.start == self.end
    }
}

struct Slot {
    domain: Domain,
    /// The indices of the same row one generation earlier and later.
    earlier: usize,
    later: usize,
}

/// How things stood when a row was chosen.
struct Level {
    /// The heights of the two stacks.
    top: usize,
    trail: usize,
    untried: Domain,
}

pub(super) struct Lookahead {
    layout: Layout,
    windows: Arc<[Window]>,
    /// Three periods of empty rows, then the chosen ones.
    rows: Vec<Row>,
    /// For those rows and at least two more periods.
    slots: Vec<Slot>,
    levels: Vec<Level>,
    /// The next row's values that have not been tried.
    untried: Domain,
    /// The domain of a row that nothing chosen bears on yet.
    unconstrained: Domain,
    pairs: Pairs,
    /// The domains that were replaced, and where.
    trail: Vec<(usize, Domain)>,
    marks: Marks,
    /// Scratch space for `pair_up`.
    values: Vec<Row>,
    partners: Vec<Row>,
    producible: Vec<u64>,
    /// All the work so far.
    pub work: u64,
}

impl Lookahead {
    /// A generous estimate: only rows that follow nearly empty ones have many values.
    pub fn bytes(layout: &Layout) -> usize {
        let values = 1usize << layout.columns;
        let pairs = values.saturating_mul(values).min(MOST_PAIRS) + values;
        ((layout.period + 1) * size_of::<Pair>()).saturating_mul(pairs)
    }

    pub fn new(layout: Layout, windows: Arc<[Window]>) -> Lookahead {
        let is_light_speed = layout.shift == layout.period;
        let fits = |&row: &Row| is_light_speed || layout.evolve([0, 0, row], layout.span()) == Some(0);
        let mut pairs = Pairs::default();
        let unconstrained = pairs.push_unpaired(&(0..1 << layout.columns).filter(fits).collect::<Vec<_>>());
        let empty_row = pairs.push_unpaired(&[0]);
        let mut lookahead = Lookahead {
            windows,
            rows: vec![0; 3 * layout.period],
            slots: Vec::new(),
            levels: Vec::new(),
            untried: unconstrained,
            unconstrained,
            pairs,
            trail: Vec::new(),
            marks: Marks { stamps: Box::new([[0; 2]; Marks::PLACES]), stamp: 1 },
            values: Vec::new(),
            partners: Vec::new(),
            producible: Vec::new(),
            work: 0,
            layout,
        };
        lookahead.add_slots();
        lookahead.slots[..lookahead.rows.len()].iter_mut().for_each(|slot| slot.domain = empty_row);
        lookahead
    }

    #[inline]
    fn add_slots(&mut self) {
        for at in self.slots.len()..self.rows.len() + 2 * self.layout.period {
            let (earlier, later) = (self.layout.earlier(at), self.layout.later(at));
            self.slots.push(Slot { domain: self.unconstrained, earlier, later });
        }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows[3 * self.layout.period..]
    }

    /// Makes the next row's untried values those from `least` up.
    pub fn seek(&mut self, least: Row) {
        self.untried = self.slots[self.rows.len()].domain;
        self.untried.start += self.pairs.of(self.untried).partition_point(|pair| pair.value < least) as u32;
    }

    /// The least untried value of the next row.
    pub fn peek(&self) -> Option<Row> {
        self.pairs.of(self.untried).first().map(|pair| pair.value)
    }

    /// Passes over that value, and gives its pairs.
    pub fn skip(&mut self) -> Domain {
        let (start, pairs) = (self.untried.start, self.pairs.of(self.untried));
        self.untried.start += pairs.iter().take_while(|pair| pair.value == pairs[0].value).count() as u32;
        Domain { start, end: self.untried.start, ..self.untried }
    }

    /// Whether a chosen row has untried values.
    pub fn has_untried(&self, at: usize) -> bool {
        !self.levels[at].untried.is_empty()
    }

    /// Tries that value, and keeps it unless it is seen to lead nowhere.
    pub fn push(&mut self) -> bool {
        let (at, chosen) = (self.rows.len(), self.skip());
        self.work += WORK_OF_ROW;
        self.levels.push(Level { top: self.pairs.top, trail: self.trail.len(), untried: self.untried });
        self.rows.push(self.pairs.of(chosen)[0].value);
        self.add_slots();
        const { assert!(MOST_WINDOWS == 5) };
        let is_possible = match self.windows.len() {
            _ if self.layout.shift == self.layout.period => self.follow_at_light_speed(at),
            1 => self.propagate::<1>(at, chosen),
            2 => self.propagate::<2>(at, chosen),
            3 => self.propagate::<3>(at, chosen),
            4 => self.propagate::<4>(at, chosen),
            _ => self.propagate::<5>(at, chosen),
        };
        if is_possible {
            self.untried = self.slots[at + 1].domain;
        } else {
            self.pop();
        }
        is_possible
    }

    /// Takes back the last choice.
    #[inline]
    pub fn pop(&mut self) {
        let Some(Level { top, trail, untried }) = self.levels.pop() else { return };
        for &(at, domain) in self.trail[trail..].iter().rev() {
            self.slots[at].domain = domain;
        }
        self.trail.truncate(trail);
        self.rows.pop();
        (self.pairs.top, self.untried) = (top, untried);
    }

    #[inline]
    fn replace(&mut self, at: usize, domain: Domain) {
        self.trail.push((at, std::mem::replace(&mut self.slots[at].domain, domain)));
    }

    /// At the speed of light there is nothing to look ahead to: each row of a block decides the next, in a ring.
    fn follow_at_light_speed(&mut self, at: usize) -> bool {
        let period = self.layout.period;
        let rows = [2, 1, 0].map(|above| self.rows[at - above * period]);
        let Some(value) = self.layout.evolve(rows, self.layout.span()) else { return false };
        if (at + 1).is_multiple_of(period) {
            return value == self.rows[at + 1 - period];
        }
        let domain = self.pairs.push_unpaired(&[value]);
        self.replace(at + 1, domain);
        true
    }

    fn propagate<const N: usize>(&mut self, at: usize, chosen: Domain) -> bool {
        let (period, earlier) = (self.layout.period, self.slots[at].earlier);
        self.values.clear();
        let rows = [self.rows[earlier - period], self.rows[earlier], self.rows[at]];
        RowSet::<N>::below(sized(&self.windows), rows).list(&mut self.values);
        if self.values.is_empty() {
            return false;
        }
        if chosen.range() != self.slots[at].domain.range() {
            self.replace(at, chosen);
            self.narrow_forwards(at);
        }
        let domain = self.pair_up::<N>(earlier + period);
        if domain.is_empty() {
            return false;
        }
        self.replace(earlier + period, domain);
        self.narrow_backwards(earlier + period);
        true
    }

    /// The domain of row `at`, which is those of `values` that have a partner. It marks the partners.
    fn pair_up<const N: usize>(&mut self, at: usize) -> Domain {
        let (windows, period, earlier) =
            (sized::<N>(&self.windows), self.layout.period, self.slots[at].earlier);
        let (above, above_earlier) =
            (self.rows[earlier - period], self.rows[self.slots[earlier].earlier - period]);
        let domain = self.slots[earlier].domain;
        self.partners.clear();
        self.producible.clear();
        for pairs in self.pairs.of(domain).chunk_by(|one, other| one.value == other.value) {
            let each = pairs
                .iter()
                .map(|pair| RowSet::below_next(windows, [above_earlier, pair.earlier, pair.value]));
            let producible =
                if domain.is_paired { each.fold(RowSet::EMPTY, RowSet::hull) } else { RowSet::ALL };
            self.partners.push(pairs[0].value);
            self.producible.extend(producible.0);
        }
        let combinations = self.values.len().saturating_mul(self.partners.len());
        self.work += (domain.range().len() + self.values.len()) as u64;
        if combinations > MOST_PAIRS {
            return self.pairs.push_unpaired(&self.values);
        }
        self.work += combinations as u64;
        self.marks.turn();
        let (pairs, mut kept) = (self.pairs.split(combinations).1, 0);
        for &value in &self.values {
            for (&earlier, &producible) in self.partners.iter().zip(self.producible.as_chunks().0) {
                // With no branch, so that many cache misses overlap.
                let below = RowSet::below(windows, [above, earlier, value]);
                let is_pair = !below.intersection(RowSet(producible)).is_empty();
                pairs[kept] = Pair { value, earlier };
                kept += usize::from(is_pair);
            }
        }
        pairs[..kept].iter().for_each(|pair| self.marks.insert_if(pair.earlier, true));
        self.pairs.keep(kept, true)
    }

    /// Narrows the domains of a chosen row's later generations to what can follow it.
    fn narrow_forwards(&mut self, mut at: usize) {
        self.marks.turn();
        self.marks.insert_if(self.rows[at], true);
        while self.slots[self.slots[at].later].domain.is_paired {
            at = self.slots[at].later;
            if !self.narrow(at, |pair| (pair.earlier, pair.value)) {
                break;
            }
        }
    }

    /// Narrows the domains of a row's earlier generations to what can lead to it.
    fn narrow_backwards(&mut self, mut at: usize) {
        while self.slots[at].domain.is_paired && self.slots[at].earlier >= self.rows.len() {
            at = self.slots[at].earlier;
            if !self.narrow(at, |pair| (pair.value, pair.earlier)) {
                break;
            }
        }
    }

    /// Keeps the pairs of which one half is marked, and marks the other halves. It tells whether any were dropped.
    #[inline]
    fn narrow(&mut self, at: usize, halves: impl Fn(Pair) -> (Row, Row)) -> bool {
        let domain = self.slots[at].domain;
        let ((old, new), mut kept) = (self.pairs.split(domain.range().len()), 0);
        self.marks.turn();
        for &pair in &old[domain.range()] {
            let (half, other) = halves(pair);
            let is_marked = self.marks.contains(half);
            self.marks.insert_if(other, is_marked);
            new[kept] = pair;
            kept += usize::from(is_marked);
        }
        let is_narrowed = kept < new.len();
        if is_narrowed {
            let domain = self.pairs.keep(kept, domain.is_paired);
            self.replace(at, domain);
        }
        is_narrowed
    }
}

fn sized<const N: usize>(windows: &[Window]) -> &[Window; N] {
    windows.first_chunk().expect("N is the number of windows")
}

/// Two sets of rows that take no time to clear: one is read while the next is written. Rows of over 12 columns share
/// places, but a false member only keeps a pair that could have gone.
struct Marks {
    stamps: Box<[[u64; 2]; Marks::PLACES]>,
    /// That of the set that is being written.
    stamp: u64,
}

impl Marks {
    const PLACES: usize = 1 << 12;

    fn place(row: Row) -> usize {
        (row ^ row >> 12) as usize % Marks::PLACES
    }

    /// What was written can now be read.
    fn turn(&mut self) {
        self.stamp += 1;
    }

    fn insert_if(&mut self, row: Row, condition: bool) {
        let stamp = &mut self.stamps[Marks::place(row)][self.stamp as usize % 2];
        *stamp = (*stamp).max(self.stamp * u64::from(condition));
    }

    fn contains(&self, row: Row) -> bool {
        self.stamps[Marks::place(row)][(self.stamp as usize - 1) % 2] == self.stamp - 1
    }
}

/// A stack of domains. What lies above its top is kept as room to write in.
#[derive(Default)]
struct Pairs {
    pairs: Vec<Pair>,
    top: usize,
}

impl Pairs {
    fn of(&self, domain: Domain) -> &[Pair] {
        &self.pairs[domain.range()]
    }

    /// The stack, and room for a new domain.
    #[inline]
    fn split(&mut self, room: usize) -> (&[Pair], &mut [Pair]) {
        if self.pairs.len() < self.top + room {
            self.pairs.resize(self.top + room, Pair::default());
        }
        let (stack, free) = self.pairs.split_at_mut(self.top);
        (stack, &mut free[..room])
    }

    /// Makes a domain of what was written there.
    fn keep(&mut self, count: usize, is_paired: bool) -> Domain {
        self.top += count;
        Domain { start: (self.top - count) as u32, end: self.top as u32, is_paired }
    }

    fn push_unpaired(&mut self, values: &[Row]) -> Domain {
        for (pair, &value) in self.split(values.len()).1.iter_mut().zip(values) {
            pair.value = value;
        }
        self.keep(values.len(), false)
    }
}
