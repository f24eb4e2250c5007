//! A closed form for the cells of a pattern that grows linearly, after any number of periods.

use crate::analysis::parts::{Cell, pattern_of};
use crate::analysis::{Cutoff, Monitor};
use crate::pattern::{Pattern, State};
use std::collections::BTreeMap;

/// How far something moves in one period of a formula.
pub(super) type Shift = [i64; 2];

/// The cell after it has moved for some periods.
pub(super) fn carried(cell: Cell, [dx, dy]: Shift, periods: i64) -> Cell {
    cell.moved(dx * periods, dy * periods)
}

/// How the first and the last cell of a [`Chain`] move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ends(pub Shift, pub Shift);

impl Ends {
    /// From each cell of the chain to the next.
    pub fn step(self) -> Shift {
        [self.1[0] - self.0[0], self.1[1] - self.0[1]]
    }

    pub fn grows(self) -> bool {
        self.0 != self.1
    }
}

/// Evenly spaced cells of one state. The ends move apart by one step in each period, so it gains a cell.
/// If they move alike, it is a single cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chain {
    pub first: Cell,
    pub ends: Ends,
    pub length: i64,
}

impl Chain {
    pub fn cell(&self, index: i64) -> Cell {
        carried(self.first, self.ends.step(), index)
    }

    pub fn last(&self) -> Cell {
        self.cell(self.length - 1)
    }
}

/// The claim that `n` periods after `time`, the cells are those of the chains after `n` periods.
pub(super) struct Formula {
    pub time: i64,
    /// It is even if the rule strobes.
    pub period: i64,
    pub chains: Vec<Chain>,
    /// The population at `time`, and what each period adds.
    pub population: i64,
    pub gain: i64,
}

impl Formula {
    pub fn time_after(&self, periods: i64) -> i64 {
        self.time + periods * self.period
    }
}

/// The cells that a formula gives for one period after another. Skipping far ahead takes logarithmic time.
pub(super) struct Forecast {
    /// The cells of the chains that have the same ends and state. Where layers overlap, the last counts.
    layers: Vec<(Ends, Pattern)>,
    periods: i64,
    /// The bytes that the layers may take.
    memory: usize,
}

impl Forecast {
    pub fn new(formula: &Formula, memory: usize) -> Forecast {
        let mut layers = BTreeMap::<(Ends, State), Vec<Cell>>::new();
        for chain in &formula.chains {
            let cells = (0..chain.length).map(|index| chain.cell(index));
            layers.entry((chain.ends, chain.first.state)).or_default().extend(cells);
        }
        let layers = layers.into_iter().map(|((ends, _), cells)| (ends, pattern_of(cells))).collect();
        Forecast { layers, periods: 0, memory }
    }

    /// The cells after this many periods, which are no fewer than the last time. `None` if they outgrow the memory.
    pub fn after(&mut self, periods: i64, monitor: &mut Monitor) -> Result<Option<Pattern>, Cutoff> {
        let ahead = periods - std::mem::replace(&mut self.periods, periods);
        let moved = |cells: &Pattern, [dx, dy]: Shift, times: i64| {
            cells.shifted(i128::from(dx) * i128::from(times), i128::from(dy) * i128::from(times))
        };
        let (mut all, mut bytes) = (Pattern::empty(), 0);
        for (ends, cells) in &mut self.layers {
            let mut added = 0;
            while ends.grows() && added < ahead {
                monitor.check()?;
                let more = (added + 1).min(ahead - added);
                *cells = cells.union(&moved(cells, ends.step(), more));
                added += more;
                if bytes + cells.bytes() > self.memory {
                    return Ok(None);
                }
            }
            monitor.check()?;
            *cells = moved(cells, ends.0, ahead);
            (all, bytes) = (all.union(cells), bytes + cells.bytes());
        }
        Ok(Some(all))
    }
}
