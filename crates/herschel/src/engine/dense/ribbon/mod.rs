//! The layout for a long, low board whose long edges are twisted or shifted.
//!
//! ```text
//!   ┌╌╌╌╌╌╌╌╌╌╌╌╌┐        Such an edge makes every column wait for others, far away, and a [`rim`](super::rim)
//! ──┼─┬────────┬─┼────    would be much of the board. So the pieces, which lie side by side, are cut into
//!   ┆ │ window │ ┆ …      *windows*. For a wave each is given a *margin* all round: the cells that are seen there,
//! ──┼─┴────────┴─┼────    as far as the wave is deep. That is stepped with it, one cell narrower in each
//!   └╌╌╌╌╌╌╌╌╌╌╌╌┘        generation, and so a window needs nothing from any other until the wave is over.
//! ```
//!
//! The kernel runs along the rows, which are longer than the columns. The rule must only count, since the kernel
//! thus sees the board turned, and cells seen through a twist have their west in the east.
//!
//! Each thread has a *segment* of the windows. All read the last wave's cells while they write the next, so a cell
//! takes two bits for each plane.

mod patch;
mod segment;
mod sweep;
mod window;

use super::cut::Cut;
use super::pace::Pace;
use super::squares::Leaves;
use super::stance::{Stance, UNCACHED_BYTES};
use super::{rim, wave};
use crate::engine::{Budget, Crew, Engine, Shortage};
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::pattern::{Canvas, Pattern};
use num_bigint::BigUint;
use patch::Paving;
use segment::Segment;
use std::time::Instant;
use sweep::{Sweep, Wave};
use window::Window;

/// A wave's rows stay in the cache if it is no deeper than this, and each has no more words than that.
const DEEPEST: u64 = 8;
const WORDS_PER_ROW: usize = 3072;
/// A narrower window would be mostly margin.
const COLUMNS_PER_THREAD: usize = 32;

pub(in crate::engine) struct Ribbon {
    kernel: Kernel,
    stance: Stance,
    cut: Cut,
    /// The most columns in a window.
    widest: usize,
    /// The segments as they are, and room for them after the next wave.
    versions: [Vec<Segment>; 2],
    /// What each segment's thread needs.
    sweeps: Vec<(Sweep, Vec<Window>)>,
    odd: bool,
    pace: Pace,
}

impl Ribbon {
    /// A ribbon, for a board that would otherwise come from memory in each generation.
    pub fn if_quicker(kernel: &Kernel, topology: Topology) -> Option<Self> {
        let ribbon = Self::new(kernel, topology)?;
        let ([_, height], bytes) = (ribbon.stance.size(), ribbon.stance.bytes(kernel));
        (height < rim::LEAST_HEIGHT && bytes > UNCACHED_BYTES && wave::depth(kernel) > 1).then_some(ribbon)
    }

    /// A ribbon, if the rule and the edges allow one.
    pub fn new(kernel: &Kernel, topology: Topology) -> Option<Self> {
        let upright = Stance { storeys: 1, ..Stance::of(topology) };
        let crooked = [upright, upright.turned()].into_iter().filter(|it| rim::is_crooked(&it.topology));
        let stance = crooked.min_by_key(|stance| stance.size()[1])?;
        let [_, height] = stance.size();
        // A generation steps about `depth` more rows and fetches `height / depth`, each at several times the cost.
        let depth = wave::depth(kernel).min(DEEPEST).min(1 << (6 * height).isqrt().min(height).ilog2());
        (topology.joins_opposite_edges() && kernel.only_counts()).then(|| Self {
            kernel: kernel.clone(),
            stance: Stance { depth, ..stance },
            cut: stance.cuts(kernel, 1).swap_remove(0),
            widest: WORDS_PER_ROW / (kernel.planes() * kernel.lanes()),
            versions: Default::default(),
            sweeps: Vec::new(),
            odd: false,
            pace: Pace::default(),
        })
    }

    /// Takes windows and waves of any size, however slow.
    #[cfg(test)]
    pub fn posed(self, widest: usize, depth: u64) -> Self {
        Self { widest, stance: Stance { depth: depth.min(self.cut.height as u64), ..self.stance }, ..self }
    }

    /// Cuts the pieces into a segment for each thread, and those into windows, all of one width.
    fn lay_out(&mut self, crew: &Crew) {
        let (cut, margin) = (&mut self.cut, self.stance.depth as usize);
        let hands = crew.hands_for(cut.piece_width, COLUMNS_PER_THREAD);
        let windows = cut.piece_width.div_ceil(hands * self.widest);
        let width = cut.piece_width.div_ceil(hands * windows);
        cut.piece_width = hands * windows * width;
        let paving = Paving { topology: self.stance.topology, cut, segment_width: windows * width, margin };
        for left in (0..cut.piece_width).step_by(paving.segment_width) {
            let columns = left..left + paving.segment_width;
            self.versions.iter_mut().for_each(|version| version.push(Segment::blank(cut, columns.clone())));
            let windows = columns.step_by(width).map(|left| Window::of(&paving, left..left + width));
            self.sweeps.push((Sweep::new(cut, width, margin), windows.collect()));
        }
    }

    fn wave(&mut self, levels: usize, crew: &Crew) {
        let [old, new] = &mut self.versions;
        let wave = Wave { kernel: &self.kernel, old, levels, odd: self.odd };
        crew.each(&mut Vec::from_iter(new.iter_mut().zip(&mut self.sweeps)), |(new, (sweep, windows))| {
            windows.iter().for_each(|window| sweep.go(wave, window, new));
        });
        self.versions.swap(0, 1);
        self.odd ^= levels % 2 == 1;
    }

    /// Some of the middle row of every piece: cells from all along the board.
    fn sample(&self) -> Vec<u32> {
        let segment = &self.versions[0][0];
        let words = &segment.cells[segment.word(self.cut.height / 2, 0)..];
        words[..words.len().min(WORDS_PER_ROW)].to_vec()
    }
}

impl Engine for Ribbon {
    fn load(&mut self, pattern: &Pattern, odd: bool, budget: &Budget) -> Result<(), Shortage> {
        budget.afford(self.bytes())?;
        if self.sweeps.is_empty() {
            self.lay_out(budget.crew);
        }
        let leaves = Leaves::new(pattern, self.stance);
        budget.crew.each(&mut self.versions[0], |segment| segment.load(&self.cut, &leaves));
        self.odd = odd;
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, budget: &Budget) -> Result<BigUint, Shortage> {
        let (depth, start) = (self.stance.depth, Instant::now());
        let (count, before) = (self.pace.batch(depth, generations), self.sample());
        for first in (0..count).step_by(depth as usize) {
            self.wave(depth.min(count - first) as usize, budget.crew);
        }
        self.pace.record(count, start..budget.deadline, [&before, &self.sample()]);
        Ok(count.into())
    }

    fn pattern(&self) -> Pattern {
        let mut canvas = Canvas::default();
        self.versions[0].iter().for_each(|segment| segment.draw(&self.cut, &mut canvas, self.stance));
        canvas.into_pattern()
    }

    fn is_idling(&self) -> bool {
        self.pace.is_idling
    }

    /// The windows and sweeps fit in the room for copies.
    fn bytes(&self) -> usize {
        self.stance.memory_for_cells(&self.kernel).saturating_add(self.stance.bytes(&self.kernel))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_crooked_strip_is_a_ribbon_if_its_rule_only_counts() {
        let depth = |rule: &str, grid: &str| {
            let ribbon = Ribbon::if_quicker(&Kernel::new(&rule.parse().unwrap()), grid.parse().unwrap());
            ribbon.map(|ribbon| ribbon.stance.depth)
        };
        let ribbons = ["K900000*,200", "K200,900000*", "T200000+5,500", "C10,9000000", "K90000000*,1"];
        assert_eq!(ribbons.map(|grid| depth("Life", grid)), [8, 8, 8, 4, 1].map(Some));
        let others = ["K300000*,200", "K900000*,512", "T900000,200", "K900000,200*", "S9000"];
        assert_eq!(others.map(|grid| depth("Life", grid)), [None; 5]);
        assert_eq!(["345/2/4", "B2/S34H"].map(|rule| depth(rule, "K900000*,200")), [Some(4), None]);
    }
}
