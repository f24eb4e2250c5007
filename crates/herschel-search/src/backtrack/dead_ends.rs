//! A cache of the frontiers past which the search found nothing. All threads share it.

use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most variables in a frontier that is kept.
pub(super) const MOST_FRONTIER: usize = 128;

/// Enough that threads seldom meet.
const SHARDS: usize = 256;

/// All that the search past a checkpoint depends on. It is stored whole, since a clash of hashes would spoil a proof.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub tree: u32,
    pub end: u32,
    pub tied: u64,
    pub frontier: [u64; MOST_FRONTIER / 64],
    /// The states of the next variables, since decisions reach that far ahead.
    pub window: u64,
}

/// The fewest cells that any solution adds to each phase past a frontier.
pub(super) type Need = u32;

/// There is no solution, of any population.
pub(super) const IMPOSSIBLE: Need = Need::MAX;

type Shard = HashMap<Key, Need, FixedState>;

pub(super) struct DeadEnds {
    shards: Vec<Mutex<Shard>>,
    /// A shard that has this many starts afresh.
    capacity: usize,
}

impl DeadEnds {
    pub fn new(memory: usize) -> DeadEnds {
        // A hash map may be less than half full, and it holds its old table while it grows.
        let capacity = memory / SHARDS / (3 * size_of::<(Key, Need)>());
        DeadEnds { shards: (0..SHARDS).map(|_| Mutex::default()).collect(), capacity }
    }

    pub fn get(&self, key: &Key) -> Option<Need> {
        self.shard(key).get(key).copied()
    }

    pub fn insert(&self, key: Key, need: Need) {
        let mut shard = self.shard(&key);
        if shard.len() >= self.capacity {
            shard.clear();
        }
        shard.entry(key).and_modify(|old| *old = need.max(*old)).or_insert(need);
    }

    fn shard(&self, key: &Key) -> MutexGuard<'_, Shard> {
        // The map itself uses the lowest and the highest bits.
        let index = (FixedState::default().hash_one(key) >> 40) as usize % SHARDS;
        self.shards[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
