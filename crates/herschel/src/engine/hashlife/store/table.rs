//! A lock-free hash set of leaves or of branches.
//!
//! Squares are stored in an array in order of insertion, so that those made together are read together. An
//! open-addressed index finds them: a slot holds a square's number, with some bits of its hash in the bits that the
//! number does not need. A thread writes a square under a number that only it has, and then publishes the number in a
//! slot; from then on the square's key never changes.

use super::array::{Zeroed, ZeroedArray};
use super::bit_set::BitSet;
use super::{BLOCK, SQUARES_PER_THREAD};
use crate::engine::Pool;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// A thread reserves this many numbers at a time.
pub(super) const RESERVATION: u32 = 64;
const SLOTS_PER_SQUARE: usize = 2;
/// A search starts at a group of this many slots, which share a cache line. Nearly every square is found there.
const LIKELY_SLOTS: usize = 4;

/// A square is stored as `stride` items, and is identified by their keys.
pub(super) trait Item: Zeroed {
    type Key: 'static;
    /// The key of an item whose bytes are zeros.
    const BLANK: Self::Key;
    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn same(a: &Self::Key, b: &Self::Key) -> bool;
    fn hash<'a>(square: impl IntoIterator<Item = &'a Self::Key>) -> u64;
}

pub(super) struct SquareTable<T> {
    pub items: ZeroedArray<T>,
    pub stride: usize,
    slots: ZeroedArray<AtomicU32>,
    /// The bits of a slot that hold a number.
    number_mask: u32,
    /// Numbers handed out so far. Those that were not used are blank. Square 0 is the empty one.
    handed_out: Box<CachePadded>,
}

/// Where the search for a square starts.
#[derive(Clone, Copy, Default)]
struct Probe {
    slot: u32,
    /// The hash bits that its slot holds beside the number. The top bit marks a slot as taken.
    tag: u32,
}

/// What one thread needs to add squares to a table. A collection invalidates it.
pub(super) struct Inserter {
    /// The numbers that it may give to new squares.
    reserved: Range<u32>,
    /// The probe of each square in a block, and the indices of those that were not in their likely slots.
    probes: Box<[Probe; BLOCK]>,
    missing: Box<[u32; BLOCK]>,
    /// Whether other threads are adding squares too.
    pub shared: bool,
}

impl Default for Inserter {
    fn default() -> Self {
        let (probes, missing) = (Box::new([Probe::default(); BLOCK]), Box::new([0; BLOCK]));
        Self { reserved: 0..0, probes, missing, shared: false }
    }
}

/// Keeps a contended counter in a cache line of its own.
#[repr(align(128))]
struct CachePadded(AtomicU32);

impl<T: Item> SquareTable<T> {
    pub fn new(stride: usize) -> Self {
        Self {
            items: ZeroedArray::new(),
            stride,
            slots: ZeroedArray::new(),
            number_mask: 0,
            handed_out: Box::new(CachePadded(AtomicU32::new(1))),
        }
    }

    pub fn bytes_per_square(&self) -> usize {
        self.stride * size_of::<T>() + SLOTS_PER_SQUARE * size_of::<AtomicU32>()
    }

    pub fn capacity(&self) -> usize {
        self.slots.len() / SLOTS_PER_SQUARE
    }

    pub fn len(&self) -> usize {
        self.handed_out.0.load(Ordering::Relaxed) as usize
    }

    pub fn has_room_for(&self, squares: usize) -> bool {
        self.len() + squares <= self.capacity()
    }

    #[inline(always)]
    fn probe(&self, hash: u64) -> Probe {
        let homes = (self.slots.len() / LIKELY_SLOTS) as u64;
        Probe {
            slot: (((hash >> 32) * homes) >> 32) as u32 * LIKELY_SLOTS as u32,
            tag: (hash as u32 | 1 << 31) & !self.number_mask,
        }
    }

    /// Prefetches a square of `stride` keys.
    #[inline(always)]
    pub fn prefetch(&self, number: u32, stride: usize) {
        (0..stride).for_each(|item| self.items.prefetch(number as usize * stride + item));
    }

    /// Fills `numbers` with those of a block of squares of `stride` keys.
    ///
    /// It prefetches all their slots, and then all the squares that those slots probably name, so the block waits for
    /// memory only twice. Which squares are not there is unpredictable, so they are listed without branches: every index
    /// is written to the list, whose length grows only for those.
    #[inline(always)]
    pub fn intern_block(&self, keys: &[T::Key], stride: usize, numbers: &mut [u32], inserter: &mut Inserter) {
        let Inserter { reserved, probes, missing, shared } = inserter;
        let (probes, squares) = (&mut probes[..numbers.len()], keys.chunks_exact(stride));
        for (probe, square) in probes.iter_mut().zip(squares.clone()) {
            *probe = self.probe(T::hash(square));
            self.slots.prefetch(probe.slot as usize);
        }
        for (number, &Probe { slot, tag }) in numbers.iter_mut().zip(&*probes) {
            let slots = self.slots.run(slot as usize, LIKELY_SLOTS).iter();
            let best = slots.fold(u32::MAX, |best, slot| best.min(slot.load(Ordering::Acquire) ^ tag));
            *number = std::hint::select_unpredictable(best <= self.number_mask, best, 0);
            self.prefetch(*number, stride);
        }
        let mut count = 0;
        for (at, (&number, square)) in numbers.iter().zip(squares).enumerate() {
            missing[count % BLOCK] = at as u32;
            count += usize::from(!self.holds(number, square));
        }
        for at in missing[..count].iter().map(|&at| at as usize) {
            numbers[at] = self.find_or_add(&keys[at * stride..][..stride], probes[at], reserved, *shared);
        }
    }

    #[inline(always)]
    fn holds(&self, number: u32, square: &[T::Key]) -> bool {
        let stored = self.items.run(number as usize * square.len(), square.len());
        stored.iter().zip(square).all(|(stored, key)| T::same(stored.key(), key))
    }

    pub fn intern(&self, square: &[T::Key], inserter: &mut Inserter) -> u32 {
        self.find_or_add(square, self.probe(T::hash(square)), &mut inserter.reserved, inserter.shared)
    }

    /// The square's number. If it is new, it gets one of the thread's `reserved` numbers.
    #[inline(always)]
    fn find_or_add(&self, square: &[T::Key], probe: Probe, reserved: &mut Range<u32>, shared: bool) -> u32 {
        let (mut at, tag) = (probe.slot as usize, probe.tag);
        loop {
            let slot = self.slots.get(at);
            let number = slot.load(Ordering::Acquire) ^ tag;
            if number <= self.number_mask {
                if self.holds(number, square) {
                    return number;
                }
            } else if number == tag {
                match self.insert(square, slot, tag, reserved, shared) {
                    Some(number) => return number,
                    None => continue,
                }
            }
            at = self.after(at);
        }
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Puts a new square in a vacant slot, unless another thread takes that first.
    #[inline(always)]
    fn insert(
        &self,
        square: &[T::Key],
        slot: &AtomicU32,
        tag: u32,
        reserved: &mut Range<u32>,
        shared: bool,
    ) -> Option<u32> {
        if reserved.start == reserved.end {
            let first = self.handed_out.0.fetch_add(RESERVATION, Ordering::Relaxed);
            *reserved = first..first + RESERVATION;
        }
        let number = reserved.start;
        // SAFETY: the number was handed to this thread alone, and is in no slot when this is called.
        let write =
            |at: usize, key| unsafe { self.items.write(number as usize * square.len() + at, T::new(key)) };
        square.iter().enumerate().for_each(|(at, key)| write(at, key));
        if !take(slot, tag | number, shared) {
            let blank = T::BLANK;
            // SAFETY: as above.
            (0..square.len()).for_each(|at| unsafe {
                self.items.write(number as usize * square.len() + at, T::new(&blank))
            });
            return None;
        }
        reserved.start += 1;
        Some(number)
    }

    /// Moves the squares that are kept to the front, in order. The table is unusable until it is resized.
    ///
    /// Each thread closes the gaps in a range of its own, and then the ranges are pushed together.
    pub fn compact(&mut self, kept: &BitSet, pool: &Pool, update: impl Fn(&T) -> T + Sync) {
        let (stride, old_len) = (self.stride, self.len());
        let mut rest = self.items.as_mut_slice();
        let share = |numbers: Range<usize>| {
            let items = rest.split_off_mut(..numbers.len() * stride).expect("the numbers were handed out");
            (numbers, items)
        };
        let mut shares: Vec<_> = pool.ranges(old_len, SQUARES_PER_THREAD).into_iter().map(share).collect();
        pool.for_each(&mut shares, |(numbers, items)| {
            let mut len = 0;
            for number in kept.within(numbers.clone()) {
                for at in 0..stride {
                    items[len * stride + at] = update(&items[(number - numbers.start) * stride + at]);
                }
                len += 1;
            }
            numbers.end = numbers.start + len;
        });
        let mut len = 0;
        for numbers in shares.into_iter().map(|(numbers, _)| numbers).collect::<Vec<_>>() {
            self.items.copy_within(numbers.start * stride..numbers.end * stride, len * stride);
            len += numbers.len();
        }
        self.items.clear(len * stride..old_len * stride, pool);
        *self.handed_out.0.get_mut() = len as u32;
    }

    /// Sets the capacity and builds the index anew. If the system refuses the memory, the table is unusable
    /// until it is given its old capacity back.
    pub fn resize(&mut self, capacity: usize, pool: &Pool) -> std::io::Result<()> {
        let used_slots = self.slots.len().min(capacity * SLOTS_PER_SQUARE);
        self.items.resize(capacity * self.stride)?;
        self.slots.resize(capacity * SLOTS_PER_SQUARE)?;
        self.slots.clear(0..used_slots, pool);
        // These are zeros already, but this way each thread faults in pages of its own.
        self.slots.clear(used_slots..self.slots.len(), pool);
        self.number_mask = (capacity.next_power_of_two() - 1) as u32;
        let mut shares = pool.ranges(self.len(), SQUARES_PER_THREAD);
        let shared = shares.len() > 1;
        pool.for_each(&mut shares, |numbers| self.index(numbers.clone(), shared));
        Ok(())
    }

    /// Indexes squares that are distinct and not yet indexed.
    fn index(&self, numbers: Range<usize>, shared: bool) {
        let mut block = Vec::with_capacity(BLOCK);
        for first in numbers.clone().step_by(BLOCK) {
            for number in first..numbers.end.min(first + BLOCK) {
                let keys = self.items.run(number * self.stride, self.stride).iter().map(T::key);
                if number == 0 || keys.clone().any(|key| !T::same(key, &T::BLANK)) {
                    let probe = self.probe(T::hash(keys));
                    self.slots.prefetch(probe.slot as usize);
                    block.push((number as u32, probe));
                }
            }
            for (number, Probe { slot, tag }) in block.drain(..) {
                let mut at = slot as usize;
                while self.slots.get(at).load(Ordering::Relaxed) != 0
                    || !take(self.slots.get(at), tag | number, shared)
                {
                    at = self.after(at);
                }
            }
        }
    }
}

/// Fills a slot that was vacant, unless it is `shared` and another thread takes it first.
#[inline(always)]
fn take(slot: &AtomicU32, entry: u32, shared: bool) -> bool {
    if shared {
        return slot.compare_exchange(0, entry, Ordering::Release, Ordering::Relaxed).is_ok();
    }
    slot.store(entry, Ordering::Release);
    true
}
