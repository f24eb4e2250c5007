//! What the parts of a worker need to know of the step.

use super::leaves::Leaves;
use super::store::{BLOCK, CachedResult, SquareCounts, Store};
use super::task::Tasks;

/// The most squares in a round. Each may look up nine others.
pub(super) const WIDEST: usize = 64;
const _: () = assert!(9 * WIDEST <= BLOCK);

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub store: &'a Store,
    pub leaves: &'a Leaves,
    pub tasks: &'a Tasks,
    pub log2: u32,
    pub odd: bool,
    /// Whether another worker may be running, so that writes must be atomic.
    pub shared: bool,
    /// The most squares in a round.
    pub width: usize,
    /// The most squares that the workers may make in one round each.
    pub wanted: SquareCounts,
}

impl Context<'_> {
    pub fn has_room(&self) -> bool {
        self.store.has_room_for(self.wanted)
    }

    #[inline(always)]
    pub fn span(&self, level: u32) -> u32 {
        CachedResult::span(self.log2, self.odd, level)
    }
}
