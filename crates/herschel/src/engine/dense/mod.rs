//! The engine for busy boards, which computes every cell and never shifts one.
//!
//! ```text
//!   lane 0  lane 1   …               The board is cut into as many *pieces* as a vector has bits, and each
//! ┌───────┬───────┬───┬──────┬┐      piece gets one bit. The vector at (i, j) holds cell (i, j) of every
//! │ bit 0 │       │   │      ││      piece. So a cell's neighbours are the same bit of the vectors around
//! ├───────┼───────┼───┼──────┼┤      its own, and a generation is plain logic on whole vectors.
//! │ bit 1 │       │   │      ││
//! ├───────┼───────┼───┼──────┼┤      The last pieces overhang a board of odd size. What grows there is
//! │   ⋮   │       │   │      ││      never seen, because the cells just outside the board are rewritten.
//! ```
//!
//! A *lane* is one 32-bit word of a vector, and a *stack* is a vertical run of pieces: 32 in the picture. A board of less
//! height has shorter stacks, several to a lane: see [`layout`]. With threads the board is first cut into upright
//! [`band`]s, one for each, and each band into pieces. Each bit of a cell's state is a *plane*, with its own vectors.
//!
//! A generation [`step`]s each [`column`](mod@column) of vectors, and fills the [`halo`] round every piece. Bands pass
//! halo cells to each other in messages, in the order that [`schedule`] gives. A large board takes several generations
//! in one pass: see [`temporal`]. A *run* is the generations of one call to `advance`, at whose end the threads meet.
//!
//! An *epoch* numbers a generation's messages. It has the generation's parity, and is never used twice.
//!
//! A cell takes one bit for each plane, since a new column reuses the memory of an old one that is no longer needed.

mod band;
mod band_layout;
mod column;
mod halo;
mod layout;
mod leaves;
mod measure;
mod run_length;
mod schedule;
mod step;
mod temporal;
mod transfer;

use super::pool::Backoff;
use super::{Engine, EngineError, Pool, Resources};
use crate::geometry::{Rect, Topology};
use crate::kernel::{Kernel, dispatch};
use crate::num::Population;
use crate::os::Instant;
use crate::pattern::{Canvas, Pattern};
use band::Band;
use halo::Exchange;
use layout::Layout;
use leaves::LeafGrid;
use num_bigint::BigUint;
use run_length::RunLength;
use schedule::Schedule;
use std::ops::Range;

const BITS: usize = 32;

/// A band with fewer vectors of Conway's rule than this takes less time than synchronising threads does.
const VECTORS_PER_THREAD: usize = 1024;
/// In a narrower band, the halo would take more time and memory than the cells.
const COLUMNS_PER_THREAD: usize = 8;

pub(super) struct Dense {
    kernel: Kernel,
    layout: Layout,
    bands: Vec<Band>,
    exchanges: Vec<Exchange>,
    /// The epoch of the current cells.
    epoch: u64,
    run_length: RunLength,
    backoff: Backoff,
}

impl Dense {
    /// Both sides of the topology must be finite.
    pub fn new(kernel: Kernel, topology: Topology) -> Self {
        let (bands, exchanges, run_length, backoff) = Default::default();
        // A blank mailbox holds epoch 0, so that one is never used.
        Self { kernel, layout: Layout::of(topology), bands, exchanges, epoch: 2, run_length, backoff }
    }

    /// Forces one of the layouts, and a depth of temporal blocking that the board may be too small to need.
    #[cfg(test)]
    pub fn with_layout(mut self, choice: usize, depth: u64, pool: &Pool) -> Self {
        let choices: Vec<_> = self.layout.choices(&self.kernel).collect();
        self.lay_out(Layout { depth, ..choices[choice % choices.len()] }, pool);
        self
    }

    /// Roughly how many vectors a generation computes.
    pub fn vectors(&self) -> usize {
        let [width, height] = self.layout.size();
        width.div_ceil(self.kernel.lanes()).saturating_mul(height.div_ceil(BITS))
    }

    /// How many threads are worth a band each.
    fn workers(&self, pool: &Pool) -> usize {
        let columns = self.layout.size()[0].div_ceil(self.kernel.lanes());
        let most = pool.workers_for(self.vectors().saturating_mul(self.kernel.cost()), VECTORS_PER_THREAD);
        pool.workers_for(columns, COLUMNS_PER_THREAD).min(most)
    }

    fn lay_out(&mut self, layout: Layout, pool: &Pool) {
        let band_layouts = layout.band_layouts(&self.kernel, self.workers(pool));
        let (exchanges, plans) = halo::plan(&band_layouts, &layout.topology);
        let band =
            |(number, (band_layout, plan))| Band::new(number, band_layout, plan, layout.depth, &exchanges);
        self.bands = band_layouts.into_iter().zip(plans).enumerate().map(band).collect();
        (self.layout, self.exchanges) = (layout, exchanges);
    }

    /// The cells in some columns and rows of the board, and perhaps others near them.
    fn draw(&self, ranges: [Range<usize>; 2]) -> Pattern {
        let (mut canvas, corner) = (Canvas::default(), self.layout.topology.corner().into());
        self.bands.iter().for_each(|band| band.draw(&mut canvas, corner, &ranges));
        canvas.into_pattern()
    }
}

impl Engine for Dense {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        if self.bands.is_empty() {
            let workers = self.workers(resources.pool);
            let layout = self.layout.quickest(&self.kernel, workers);
            resources.check_memory(layout.memory(&self.kernel, workers))?;
            self.lay_out(layout, resources.pool);
        }
        resources.check_memory(self.bytes())?;
        self.epoch += u64::from(odd != (self.epoch % 2 == 1));
        let leaves = LeafGrid::new(pattern, &self.layout.topology);
        resources.pool.for_each(&mut self.bands, |band| band.load(&leaves, self.kernel.level()));
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        // Temporal blocking needs interior columns; a band with none steps one generation at a time.
        let depth = if self.bands[0].rounds[0].is_empty() { 1 } else { self.layout.depth };
        let (count, start) = (self.run_length.next(depth, generations), Instant::now());
        let before = self.bands[0].sample().to_vec();
        let bands_per_thread = if self.backoff.allows_threads(resources.pool) { 1 } else { self.bands.len() };
        let mut shares: Vec<_> = self.bands.chunks_mut(bands_per_thread).collect();
        let (kernel, exchanges, epochs) = (&self.kernel, &self.exchanges, self.epoch..self.epoch + count);
        let run = |bands: &mut &mut [Band]| Schedule { kernel, bands, exchanges }.run(&epochs, depth);
        resources.pool.for_each(&mut shares, run);
        // Skipping two epochs keeps the next run from reading this one's last messages.
        self.epoch += count + 2;
        self.backoff.record(count, start.elapsed());
        self.run_length.record(count, start..resources.deadline, [&before, self.bands[0].sample()]);
        Ok(count.into())
    }

    fn pattern(&self) -> Pattern {
        self.draw(self.layout.size().map(|side| 0..side))
    }

    fn pattern_in(&self, window: &Rect) -> Pattern {
        let on_board = self.layout.topology.board().and_then(|board| board.intersection(window)?.small());
        let Some([x, y, width, height]) = on_board else { return Pattern::empty() };
        let (left, top) = self.layout.topology.corner();
        let ranges =
            [(x - left, width), (y - top, height)].map(|(start, len)| start as usize..(start + len) as usize);
        self.draw(ranges).cropped(window)
    }

    fn population(&self) -> Population {
        let of = |band: &Band| dispatch!(self.kernel.level(), simd => band.population(simd));
        self.bands.iter().map(of).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Rect> {
        let (left, top) = self.layout.topology.corner();
        let of = |band: &Band| {
            let [xs, ys] = dispatch!(self.kernel.level(), simd => band.bounds(simd))?;
            Some(Rect::new(left + xs.start as i64, top + ys.start as i64, xs.len() as i64, ys.len() as i64))
        };
        self.bands.iter().filter_map(of).reduce(|all, more| all.union(&more))
    }

    fn is_idling(&self) -> bool {
        self.run_length.is_idling
    }

    fn bytes(&self) -> usize {
        self.layout.memory(&self.kernel, self.bands.len().max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::mpsc::{self, RecvTimeoutError};
    use std::time::Duration;

    #[test]
    fn a_panic_in_one_band_ends_the_run_of_all() {
        for broken in 0..4 {
            let (sender, receiver) = mpsc::channel::<()>();
            let runner = std::thread::spawn(move || {
                let (_held, pool) = (sender, Pool::eager(4));
                let deadline = Instant::now() + Duration::from_secs(3600);
                let resources = Resources { deadline, memory: usize::MAX, pool: &pool };
                let mut dense = Dense::new(Kernel::new(&Rule::LIFE), "T512,512".parse().unwrap());
                dense.load(&Pattern::default(), false, &resources).unwrap();
                assert!(dense.bands.len() == 4 && dense.backoff.allows_threads(&pool));
                dense.bands[broken].epochs.clear();
                catch_unwind(AssertUnwindSafe(|| dense.advance(&9u8.into(), &resources))).is_err()
            });
            assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Err(RecvTimeoutError::Disconnected));
            assert!(runner.join().unwrap());
        }
    }
}
