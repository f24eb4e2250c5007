//! Splits a step among threads.
//!
//! Each worker has a range of tile numbers, and finds and visits the tiles of that range that are due. Tiles are
//! numbered as they are made, so a range is roughly a region, and it stays in one core's cache from step to step.

use super::{GROUP, Links, Tile};
use crate::engine::Pool;
use crate::kernel::interleaved::Interleaved;
use crate::kernel::{Kernel, Scratch, Vector, store};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::{Simd, SimdBase, SimdMask, u8x64};
use std::sync::atomic::AtomicU8;

/// A visit is one long chain of instructions, and the processor overlaps few of those. So it is cut in three, and each
/// part is done for this many tiles in turn.
pub(super) const BATCH: usize = 16;

/// A tile that changed beside a position with no tile, and a bit for each such side.
pub(super) struct MissingNeighbours {
    pub tile: Tile,
    pub sides: u8,
}

/// Part of a list of tiles. A vector store across a page boundary is slow, so a short list must lie within one page.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4096))]
pub(super) struct TilePage([Tile; 1024]);

/// One thread's range and buffers.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct TileWorker {
    /// Where its range starts, at a whole group.
    first: Tile,
    /// The first `visits` entries are the tiles that it last visited, in ascending order.
    pub tiles: Vec<TilePage>,
    pub visits: usize,
    pub missing_neighbours: Vec<MissingNeighbours>,
    pub scratch: Scratch,
    /// The cells that changed in each tile of a batch, and the flags that it sets.
    pub changes: [Interleaved<32>; BATCH],
    pub targets: [Links; BATCH],
}

/// The part of a step that falls in a range of tiles.
pub(super) struct StepRange<'a> {
    pub first: Tile,
    /// The range's flags, and its cells in the other copy.
    pub due: &'a mut [AtomicU8],
    pub to: &'a mut [Interleaved<32>],
    pub from: &'a [Interleaved<32>],
    pub links: &'a [Links],
    pub woken: &'a [AtomicU8],
    /// A flag that nobody reads. Setting it in place of a sleeping tile's flag avoids a branch.
    pub dummy_flag: Tile,
    pub twice: bool,
    pub odd: bool,
}

/// A range with the worker that visits it.
pub(super) struct Visits<'a>(pub StepRange<'a>, pub &'a mut TileWorker);

/// Gives the first `working` workers the ranges that would have split the last step evenly. The others get none.
pub(super) fn balance(workers: &mut [TileWorker], working: usize) {
    let visits: usize = workers.iter().map(|worker| worker.visits).sum();
    let (mut holder, mut before) = (0, 0);
    for worker in 1..working {
        let place = visits * worker / working;
        while before + workers[holder].visits <= place {
            (holder, before) = (holder + 1, before + workers[holder].visits);
        }
        let tile: Tile = cast_slice(&workers[holder].tiles)[place - before];
        workers[worker].first = tile / GROUP as Tile * GROUP as Tile;
    }
    workers[working..].iter_mut().for_each(|worker| worker.visits = 0);
}

impl StepRange<'_> {
    /// Visits the tiles that are due, with a thread for each worker.
    pub fn visit(mut self, kernel: &Kernel, workers: &mut [TileWorker], pool: Option<&Pool>) {
        let Some(pool) = pool.filter(|_| workers.len() > 1) else {
            return kernel.run(Visits(self, &mut workers[0]));
        };
        let mut shares = Vec::with_capacity(workers.len());
        for (number, worker) in workers.iter_mut().enumerate().rev() {
            let first = worker.first;
            let due = self.due.split_off_mut(first as usize..).expect("the ranges are in order");
            let to = self.to.split_off_mut(first as usize * kernel.planes()..).expect("it starts at a tile");
            let dummy_flag = self.dummy_flag + (number * GROUP) as Tile;
            shares.push(Some(Visits(StepRange { first, due, to, dummy_flag, ..self }, worker)));
        }
        shares.reverse();
        pool.for_each(&mut shares, |share| share.take().into_iter().for_each(|share| kernel.run(share)));
    }

    /// Lists the tiles that are due in `pages`, and clears their flags.
    #[inline(always)]
    pub fn take_due<'a, S: Simd>(&mut self, simd: S, pages: &'a mut Vec<TilePage>) -> &'a [Tile] {
        while cast_slice::<_, Tile>(pages).len() < self.due.len() {
            pages.push(TilePage::zeroed());
        }
        let tiles: &mut [Tile] = cast_slice_mut(pages);
        let (lanes, mut count) = (Vector::<S>::LEN, 0);
        for (number, group) in self.due.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let first = self.first + (number * GROUP) as Tile;
            let mut bytes = [0; GROUP];
            bytes.iter_mut().zip(&mut *group).for_each(|(byte, flag)| *byte = *flag.get_mut());
            let set = u8x64::from_slice(simd, &bytes).simd_eq(1).to_bitmask();
            if set == 0 {
                continue;
            }
            group.fill_with(AtomicU8::default);
            let set = set & !u64::from(first == 0);
            for at in (0..GROUP).step_by(lanes) {
                let chosen = set >> at & ((1 << lanes) - 1);
                let numbers = Vector::<S>::from_fn(simd, |lane| (at + lane) as Tile) + first;
                store::<S>(&mut tiles[count..], 0, numbers.compress(SimdMask::from_bitmask(simd, chosen)));
                count += chosen.count_ones() as usize;
            }
        }
        &tiles[..count]
    }
}
