//! A set of squares of one kind, which threads can add to without locks.
//!
//! Squares lie in an array in order of arrival, so that those made together are read together. An open-addressed
//! index finds them: a slot holds a square's number, with some bits of its hash in the bits that the number
//! does not need. A thread writes a square under a number that only it has, and then publishes the number in a
//! slot; from then on the square's key never changes.

use super::BLOCK;
use super::pages::{Pages, Zeroed};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// Numbers are handed to threads this many at a time.
pub(super) const LOT: u32 = 64;
const SLOTS_PER_SQUARE: usize = 2;

/// A square is `stride` items, and their keys tell it from others.
pub(super) trait Item: Zeroed {
    type Key: PartialEq + 'static;
    const BLANK: Self::Key;
    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash<'a>(square: impl IntoIterator<Item = &'a Self::Key>) -> u64;
}

pub(super) struct Table<T> {
    pub items: Pages<T>,
    pub stride: usize,
    slots: Pages<AtomicU32>,
    /// The bits of a slot that hold a number.
    number_mask: u32,
    /// Numbers handed out so far. Those that were not used are blank. Square 0 is the empty one.
    handed_out: Apart,
}

/// Keeps a counter that threads write away from the fields that they read.
#[repr(align(128))]
struct Apart(AtomicU32);

impl<T: Item> Table<T> {
    pub fn new(stride: usize) -> Self {
        Self {
            items: Pages::new(),
            stride,
            slots: Pages::new(),
            number_mask: 0,
            handed_out: Apart(AtomicU32::new(1)),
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
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// What a slot holds beside the number. The top bit marks it as taken.
    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | 1 << 31) & !self.number_mask
    }

    /// Replaces `numbers` with those of some squares. All their slots are fetched at once, and then all the
    /// squares that those most likely name, so that the block waits for memory twice and not twice for each.
    #[inline(always)]
    pub fn intern_block<'a>(
        &self,
        squares: impl Iterator<Item = &'a [T::Key]> + Clone,
        numbers: &mut Vec<u32>,
        spare: &mut Range<u32>,
        shared: bool,
    ) {
        let (mut hashes, mut count) = ([0; BLOCK], 0);
        for square in squares.clone() {
            hashes[count] = T::hash(square);
            self.slots.prefetch(self.home(hashes[count]));
            count += 1;
        }
        for &hash in &hashes[..count] {
            let candidate = |at: usize| {
                self.slots.get(at.min(self.slots.len() - 1)).load(Ordering::Relaxed) ^ self.tag(hash)
            };
            let number = candidate(self.home(hash)).min(candidate(self.home(hash) + 1));
            self.items.prefetch(
                std::hint::select_unpredictable(number <= self.number_mask, number, 0) as usize * self.stride,
            );
        }
        numbers.clear();
        numbers.extend(squares.zip(&hashes).map(|(square, &hash)| self.intern(square, hash, spare, shared)));
    }

    /// The square's number. If it is new, that is taken from the thread's `spare` ones.
    #[inline(always)]
    pub fn intern(&self, square: &[T::Key], hash: u64, spare: &mut Range<u32>, shared: bool) -> u32 {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            let slot = self.slots.get(at);
            let number = slot.load(Ordering::Acquire) ^ tag;
            if number <= self.number_mask {
                let stored = self.items.run(number as usize * square.len(), square.len());
                if stored.iter().zip(square).all(|(stored, key)| stored.key() == key) {
                    return number;
                }
            } else if number == tag {
                match self.insert(square, slot, tag, spare, shared) {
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
        spare: &mut Range<u32>,
        shared: bool,
    ) -> Option<u32> {
        if spare.start == spare.end {
            let first = self.handed_out.0.fetch_add(LOT, Ordering::Relaxed);
            *spare = first..first + LOT;
        }
        let number = spare.start;
        // SAFETY: the number was handed to this thread alone, and is in no slot when this is called.
        let write =
            |at: usize, key| unsafe { self.items.write(number as usize * square.len() + at, T::new(key)) };
        square.iter().enumerate().for_each(|(at, key)| write(at, key));
        if !shared {
            slot.store(tag | number, Ordering::Release);
        } else if slot.compare_exchange(0, tag | number, Ordering::Release, Ordering::Relaxed).is_err() {
            let blank = T::BLANK;
            // SAFETY: as above.
            (0..square.len()).for_each(|at| unsafe {
                self.items.write(number as usize * square.len() + at, T::new(&blank))
            });
            return None;
        }
        spare.start += 1;
        Some(number)
    }

    /// Moves the squares that are kept to the front, in order. The table is unusable until it is resized.
    pub fn compact(&mut self, kept: impl Iterator<Item = usize>, mut update: impl FnMut(&T) -> T) {
        let (stride, old_len) = (self.stride, self.len());
        let items = self.items.as_mut_slice();
        let mut len = 0;
        for number in kept {
            for at in 0..stride {
                items[len * stride + at] = update(&items[number * stride + at]);
            }
            len += 1;
        }
        items[len * stride..old_len * stride].fill_with(|| T::new(&T::BLANK));
        *self.handed_out.0.get_mut() = len as u32;
    }

    /// Sets the capacity and builds the index anew. If the system refuses the memory, the table is unusable
    /// until it is given its old capacity back.
    pub fn resize(&mut self, capacity: usize) -> std::io::Result<()> {
        let used_slots = self.slots.len().min(capacity * SLOTS_PER_SQUARE);
        self.items.resize(capacity * self.stride)?;
        self.slots.resize(capacity * SLOTS_PER_SQUARE)?;
        self.slots.as_mut_slice()[..used_slots].fill_with(AtomicU32::default);
        self.number_mask = (capacity.next_power_of_two() - 1) as u32;

        let mut block = Vec::with_capacity(BLOCK);
        for first in (0..self.len()).step_by(BLOCK) {
            for number in first..self.len().min(first + BLOCK) {
                let keys = self.items.run(number * self.stride, self.stride).iter().map(T::key);
                if number == 0 || keys.clone().any(|key| *key != T::BLANK) {
                    let hash = T::hash(keys);
                    self.slots.prefetch(self.home(hash));
                    block.push((number as u32, hash));
                }
            }
            for (number, hash) in block.drain(..) {
                let mut at = self.home(hash);
                while self.slots.get(at).load(Ordering::Relaxed) != 0 {
                    at = self.after(at);
                }
                self.slots.get(at).store(self.tag(hash) | number, Ordering::Relaxed);
            }
        }
        Ok(())
    }
}
