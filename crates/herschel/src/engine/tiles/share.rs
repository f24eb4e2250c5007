//! Deals a step out among threads.
//!
//! Each *hand* has a range of tile numbers, and finds and visits the tiles of that range that are due. Tiles are
//! numbered as they are made, so a range is roughly a region, and it stays in one core's cache from step to step.

use super::{GROUP, Links, Tile};
use crate::kernel::woven::Woven;
use crate::kernel::{Kernel, Scratch, Vector, store};
use fearless_simd::{Simd, SimdBase, SimdMask, u8x64};
use std::sync::atomic::AtomicU8;

/// The flags that a visit sets are known only at the end of a long chain of instructions, which would hold up the
/// next visit's loads. So they are set after this many visits.
pub(super) const BATCH: usize = 16;

/// A tile that changed beside a place with no tile, and a bit for each such side.
pub(super) struct Growth {
    pub tile: Tile,
    pub sides: u8,
}

/// What one thread needs for its visits.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Hand {
    /// Where its range starts, at a whole group.
    first: Tile,
    /// It starts with the tiles that the hand last visited, in rising order.
    pub tiles: Vec<Tile>,
    pub visits: usize,
    pub growth: Vec<Growth>,
    pub scratch: Scratch,
    /// The flags that each tile of a batch sets.
    pub targets: [Links; BATCH],
}

/// The part of a step that falls in a range of tiles.
pub(super) struct Share<'a> {
    pub first: Tile,
    /// The range's flags, and its cells in the other copy.
    pub due: &'a mut [AtomicU8],
    pub to: &'a mut [Woven<32>],
    pub from: &'a [Woven<32>],
    pub links: &'a [Links],
    pub woken: &'a [AtomicU8],
    /// A flag that nobody reads, set in place of those of tiles that may sleep.
    pub spare_flag: Tile,
    pub twice: bool,
    pub odd: bool,
}

/// Gives so many hands the ranges that would have shared the last step evenly. The others rest.
pub(super) fn balance(hands: &mut [Hand], working: usize) {
    let visits: usize = hands.iter().map(|hand| hand.visits).sum();
    let (mut holder, mut before) = (0, 0);
    for hand in 1..working {
        let place = visits * hand / working;
        while before + hands[holder].visits <= place {
            (holder, before) = (holder + 1, before + hands[holder].visits);
        }
        hands[hand].first = hands[holder].tiles[place - before] / GROUP as Tile * GROUP as Tile;
    }
    hands[working..].iter_mut().for_each(|hand| hand.visits = 0);
}

impl Share<'_> {
    /// Visits the tiles that are due, with each hand on a thread of the current pool.
    pub fn visit(self, kernel: &Kernel, hands: &mut [Hand]) {
        if let [hand] = hands {
            return kernel.run((self, hand));
        }
        let (low_hands, high_hands) = hands.split_at_mut(hands.len() / 2);
        let (first, spare_flag) = (high_hands[0].first, self.spare_flag + (low_hands.len() * GROUP) as Tile);
        let (low_due, due) = self.due.split_at_mut((first - self.first) as usize);
        let (low_to, to) = self.to.split_at_mut(low_due.len() * kernel.planes());
        let (low, high) =
            (Share { due: low_due, to: low_to, ..self }, Share { first, due, to, spare_flag, ..self });
        rayon::join(|| low.visit(kernel, low_hands), || high.visit(kernel, high_hands));
    }

    /// Lists the tiles that are due at the start of `tiles`, clears their flags, and returns how many there are.
    #[inline(always)]
    pub fn take_due<S: Simd>(&mut self, simd: S, tiles: &mut Vec<Tile>) -> usize {
        if tiles.len() < self.due.len() {
            tiles.resize(self.due.len(), 0);
        }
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
        count
    }
}
