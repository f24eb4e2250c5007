//! A set of squares of one kind, which threads can add to without locks.
//!
//! Squares lie in an array in order of arrival, so that those made together are read together. An open-addressed
//! index finds them: a slot holds a square's number, with some bits of its hash in the bits that the number
//! does not need. A thread writes a square under a number that only it has, and then publishes the number in a
//! slot; from then on the square's key never changes.

use super::Halt;
use super::pages::{Pages, Zeroed};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// Numbers are handed to threads this many at a time.
pub(super) const LOT: u32 = 64;
const SLOTS_PER_SQUARE: usize = 2;

/// The part of a square that tells it from others. A square is `stride` items, and is blank if they are.
pub(super) trait Item: Zeroed {
    fn hash(square: &[Self]) -> u64;
    fn same(&self, other: &Self) -> bool;
    fn blank() -> Self;
    fn copy(&self) -> Self;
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
        self.len() + squares + LOT as usize <= self.capacity()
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

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        self.slots.prefetch(self.home(hash), 0);
    }

    /// Starts to fetch the square that is most likely the one with this hash.
    #[inline(always)]
    pub fn prefetch_square(&self, hash: u64) {
        let slot = self.slots.get(self.home(hash)).load(Ordering::Relaxed);
        let number = if slot & !self.number_mask == self.tag(hash) { slot & self.number_mask } else { 0 };
        self.items.prefetch(number as usize * self.stride, 0);
    }

    /// The square's number, or else the vacant slot where it belongs, looking from the slot `at` on.
    #[inline(always)]
    fn probe(&self, square: &[T], hash: u64, mut at: usize) -> Result<u32, usize> {
        loop {
            let slot = self.slots.get(at).load(Ordering::Acquire);
            let number = slot ^ self.tag(hash);
            if number <= self.number_mask {
                let stored = self.items.run(number as usize * square.len(), square.len());
                if stored.iter().zip(square).all(|(stored, item)| stored.same(item)) {
                    return Ok(number);
                }
            } else if slot == 0 {
                return Err(at);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    pub fn find(&self, square: &[T]) -> Option<u32> {
        let hash = T::hash(square);
        self.probe(square, hash, self.home(hash)).ok()
    }

    /// The square's number. If it is new, that is taken from the thread's `spare` ones.
    #[inline(always)]
    pub fn intern(&self, square: &[T], hash: u64, spare: &mut Range<u32>, shared: bool) -> Result<u32, Halt> {
        let mut at = self.home(hash);
        loop {
            at = match self.probe(square, hash, at) {
                Ok(number) => return Ok(number),
                Err(vacant) => vacant,
            };
            if spare.start == spare.end {
                *spare = self.hand_out()?;
            }
            let (number, slot) = (spare.start, self.slots.get(at));
            // SAFETY: the number was handed to this thread alone, and is in no slot yet.
            unsafe { self.write(number, square, T::copy) };
            if !shared {
                slot.store(self.tag(hash) | number, Ordering::Release);
            } else if slot
                .compare_exchange(0, self.tag(hash) | number, Ordering::Release, Ordering::Relaxed)
                .is_err()
            {
                // SAFETY: as above, since another thread took the slot.
                unsafe { self.write(number, square, |_| T::blank()) };
                continue;
            }
            spare.start += 1;
            return Ok(number);
        }
    }

    /// # Safety
    /// No other thread may know the number.
    #[inline(always)]
    unsafe fn write(&self, number: u32, square: &[T], make: impl Fn(&T) -> T) {
        for (at, item) in square.iter().enumerate() {
            // SAFETY: the caller has sole use of the square.
            unsafe { self.items.write(number as usize * square.len() + at, make(item)) };
        }
    }

    #[cold]
    fn hand_out(&self) -> Result<Range<u32>, Halt> {
        let next = |first: u32| ((first + LOT) as usize <= self.capacity()).then_some(first + LOT);
        let first =
            self.handed_out.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).map_err(|_| Halt)?;
        Ok(first..first + LOT)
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
        items[len * stride..old_len * stride].fill_with(T::blank);
        *self.handed_out.0.get_mut() = len as u32;
    }

    /// Sets the capacity and builds the index anew. If the system refuses the memory, the table has no index.
    pub fn resize(&mut self, capacity: usize) -> std::io::Result<()> {
        self.slots = Pages::new();
        self.items.resize(capacity * self.stride)?;
        self.slots.resize(capacity * SLOTS_PER_SQUARE)?;
        self.number_mask = (capacity.next_power_of_two() - 1) as u32;

        const AHEAD: usize = 16;
        let blank: Vec<T> = (0..self.stride).map(|_| T::blank()).collect();
        let mut queue = [None; AHEAD];
        for number in 0..self.len() + AHEAD {
            if let Some((number, hash)) = queue[number % AHEAD].take() {
                let mut at = self.home(hash);
                while self.slots.get(at).load(Ordering::Relaxed) != 0 {
                    at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
                }
                self.slots.get(at).store(self.tag(hash) | number, Ordering::Relaxed);
            }
            if number < self.len() {
                let square = self.items.run(number * self.stride, self.stride);
                if number == 0 || !square.iter().zip(&blank).all(|(item, blank)| item.same(blank)) {
                    let hash = T::hash(square);
                    self.prefetch_slot(hash);
                    queue[number % AHEAD] = Some((number as u32, hash));
                }
            }
        }
        Ok(())
    }
}
