//! Runs cells alone to see whether they repeat, and remembers those that do.

use super::ShouldContinue;
use super::cells::{Cell, REACH, by_axis, normalise};
use super::cycle::{Cycle, Part};
use super::scratch::ScratchUniverse;
use super::separate::separate;
use crate::rule::Rule;
use foldhash::HashMap;
use std::sync::Arc;

/// The most cells that are cached. Past this the cache is cleared, and common shapes soon return.
const REMEMBERED_CELLS: usize = 200_000;

/// Its answers never depend on what is cached.
pub(crate) struct Recogniser {
    rule: Rule,
    /// The most cells in all the phases of one cycle.
    most_cells: usize,
    scratch: ScratchUniverse,
    /// The cycles by their first phase, for each of the rule's tables.
    known: [HashMap<Vec<Cell>, Arc<Cycle>>; 2],
    remembered_cells: usize,
    shape: Vec<Cell>,
}

impl Recogniser {
    pub fn new(rule: &Rule, most_cells: usize) -> Self {
        let (scratch, known) = (ScratchUniverse::new(rule), Default::default());
        Self { rule: rule.clone(), most_cells, scratch, known, remembered_cells: 0, shape: Vec::new() }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Cells this many columns and rows apart, or fewer, may have a neighbour in common.
    pub fn reach(&self) -> i64 {
        REACH * self.rule.range()
    }

    pub fn most_cells(&self) -> usize {
        self.most_cells
    }

    /// The part that these ordered cells are at `time`, if alone they repeat within `longest` generations.
    pub fn recognise(&mut self, cells: &[Cell], time: i64, longest: i64) -> Option<Part> {
        self.recognise_while(cells, time, longest, &mut || true)
    }

    /// The same, but it gives up as soon as `should_continue` returns false.
    pub fn recognise_while(
        &mut self,
        cells: &[Cell],
        time: i64,
        longest: i64,
        should_continue: ShouldContinue,
    ) -> Option<Part> {
        // Shapes are run at the origin, which among triangles or blocks may have the wrong parity.
        if !self.rule.ignores_shift([1, 0]) {
            return None;
        }
        cells.clone_into(&mut self.shape);
        let corner = normalise(&mut self.shape);
        let odd = self.is_odd(time);
        let cycle = match self.known[usize::from(odd)].get(&self.shape) {
            Some(cycle) => cycle.clone(),
            None => self.learn(odd, longest, should_continue)?,
        };
        (cycle.velocity.period <= longest).then_some(Part { cycle, corner, since: time })
    }

    /// Calls `found` with each object of a part.
    pub fn objects(&mut self, part: &Part, found: &mut impl FnMut(&Part)) {
        let start = i64::from(self.is_odd(part.since));
        let pieces = part.cycle.pieces.get_or_init(|| {
            let pieces = separate(&part.cycle, &self.rule, start);
            // The pieces have fewer cells and no longer a period, so each is recognised.
            pieces.iter().filter_map(|cells| self.recognise(cells, start, part.velocity().period)).collect()
        });
        if pieces.is_empty() {
            return found(part);
        }
        for piece in pieces {
            let corner = by_axis(|axis| part.corner[axis] + piece.corner[axis]);
            self.objects(&piece.placed(corner, part.since), found);
        }
    }

    /// The generation after these cells at `time`, in order.
    pub fn step(&mut self, cells: &[Cell], time: i64) -> Vec<Cell> {
        self.scratch.start(cells, self.is_odd(time));
        self.scratch.step(1);
        self.scratch.read()
    }

    fn is_odd(&self, time: i64) -> bool {
        time % 2 != 0 && self.rule.strobes()
    }

    fn learn(&mut self, odd: bool, longest: i64, should_continue: ShouldContinue) -> Option<Arc<Cycle>> {
        let (period, shift) = self.first_repeat(odd, longest, should_continue)?;
        let (mut phases, mut total) = (Vec::new(), 0);
        self.scratch.start(&self.shape, odd);
        for _ in 0..period {
            let cells = self.scratch.read();
            total += cells.len();
            if total > self.most_cells {
                return None;
            }
            phases.push(cells);
            self.scratch.step(1);
        }
        if self.remembered_cells > REMEMBERED_CELLS {
            (self.known, self.remembered_cells) = Default::default();
        }
        self.remembered_cells += total + self.shape.len();
        let cycle = Arc::new(Cycle::new(phases, shift));
        self.known[usize::from(odd)].insert(self.shape.clone(), cycle.clone());
        Some(cycle)
    }

    fn first_repeat(
        &mut self,
        odd: bool,
        longest: i64,
        should_continue: ShouldContinue,
    ) -> Option<(i64, [i64; 2])> {
        self.scratch.start(&self.shape, odd);
        let stride = 1 + i64::from(self.rule.strobes());
        let mut total = 0;
        for period in (1..=longest / stride).map(|steps| steps * stride) {
            self.scratch.step(stride as u64);
            let population = self.scratch.population();
            if population == self.shape.len() {
                let mut cells = self.scratch.read();
                let shift = normalise(&mut cells);
                if cells == self.shape {
                    return Some((period, shift));
                }
            }
            total += population;
            if self.scratch.is_asleep() || total > self.most_cells || !should_continue() {
                break;
            }
        }
        None
    }
}
