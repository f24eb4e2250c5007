//! Streams of ships that pass each other, after Goucher's StreamLife.
//!
//! Two opposite streams meet in every relative phase, so plain HashLife takes time quadratic in their length. Here a
//! square that holds nothing else is split by direction. Each half is stepped by itself, and the results are kept
//! apart as an [`overlay`]. The split is exact if
//!
//! 1. each half is *rigid*: a period later it has only moved along the axis, wherever that depends on its own cells
//!    alone. By induction it then keeps its lanes for as long as its result depends on them; and
//! 2. the halves' lanes are so far apart that no cell feels both within a period.
//!
//! Both are checked on the halves, so the guess that makes them cannot cause a wrong result.
//!
//! Splitting costs more than it saves unless such squares make most of the work. So each worker's [`Scout`] samples the
//! squares that it starts. Once most of those of some level hold passing streams, squares from about that size up are
//! split along that axis.

mod axis;
mod bands;
mod memo;
pub(super) mod overlay;
mod scout;
mod split;

pub(super) use scout::Scout;

use super::context::Context;
use super::leaves::Leaves;
use super::store::ThreadAllocator;
use super::task::Square;
use crate::engine::Resources;
use crate::pattern::Id;
use axis::Axis;
use memo::Memo;
use split::Split;

/// A smaller square, or a shorter step, has too few relative phases to repay a split.
const LOWEST_LEVEL: u32 = 9;
/// A larger square's lanes would overflow.
const HIGHEST_LEVEL: u32 = 28;
/// A round cannot be paused, so its attempts give up after visiting this many squares. Smaller ones are then split instead.
const VISITS_PER_ROUND: usize = 1 << 15;
/// Enough for a time slice of sampling, and of splitting.
const BANDS_FOR_SAMPLES: usize = 1 << 12;
const BANDS_PER_SLICE: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Streams {
    memo: Memo,
    is_sampling: bool,
    /// For each axis, the lowest level that is split along it.
    split_from: [Option<u32>; 4],
}

impl Streams {
    pub fn has_overlays(&self) -> bool {
        self.split_from != [None; 4]
    }

    pub fn bytes(&self) -> usize {
        self.memo.bytes()
    }

    /// A collection invalidates what it knows of squares.
    pub fn forget(&mut self) {
        self.memo.forget();
    }

    /// Takes in what the workers have seen, before a time slice.
    pub fn prepare(&mut self, leaves: &Leaves, scouts: &[&Scout], resources: &Resources) {
        // Tests split whatever can be split.
        let is_eager = resources.pool.is_eager();
        self.is_sampling =
            leaves.may_hold_streams() && (is_eager || scouts.iter().any(|scout| scout.has_begun()));
        if !self.is_sampling {
            return;
        }
        for (axis, from) in Axis::ALL.into_iter().zip(&mut self.split_from) {
            let lowest = scouts.iter().filter_map(|scout| scout.lowest_level_of_streams(axis)).min();
            *from = if is_eager { Some(0) } else { lowest.map(|level| (level - 1).max(LOWEST_LEVEL)) };
        }
        let bands = if self.has_overlays() && !is_eager { BANDS_PER_SLICE } else { BANDS_FOR_SAMPLES };
        self.memo.make_room(bands, resources.memory / 16);
    }

    fn splits(&self, axis: Axis, level: u32, log2: u32) -> bool {
        level <= HIGHEST_LEVEL
            && self.split_from[axis.index()].is_some_and(|from| level.min(log2 + 2) >= from)
    }

    /// The square's forward and backward streams, if it is an overlay or can become one. Adds its work to the round's `visits`.
    #[inline(always)]
    pub fn split(
        &self,
        context: &Context,
        square: Square,
        allocator: &mut ThreadAllocator,
        visits: &mut usize,
    ) -> Option<[Id; 2]> {
        overlay::halves(context.store.quad(square.id)).or_else(|| {
            let mut axes =
                Axis::ALL.into_iter().filter(|&axis| self.splits(axis, square.level, context.log2));
            axes.find_map(|axis| {
                let mut split = Split::new(
                    context,
                    &self.memo,
                    allocator,
                    axis,
                    VISITS_PER_ROUND.saturating_sub(*visits),
                );
                let halves = split.halves(square).ok().flatten();
                *visits += split.visits;
                halves
            })
        })
    }
}
