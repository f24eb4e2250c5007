//! The store's arrays, which threads can write to without locks.

use super::{Branch, Leaf};
use crate::engine::Pool;
use crate::os::Pages;
use std::ops::Range;
use std::sync::atomic::AtomicU32;

const BYTES_PER_THREAD: usize = 1 << 20;

/// A type that needs no dropping, may be copied byte by byte, and is valid when all its bytes are zero.
///
/// # Safety
/// The above must hold, and its alignment must be at most 64 bytes.
pub(super) unsafe trait Zeroed: Sized + Send + Sync {}
// SAFETY: an atomic integer.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: an array of integers, aligned to 64 bytes.
unsafe impl Zeroed for Leaf {}
// SAFETY: an array of integers and an atomic integer.
unsafe impl Zeroed for Branch {}

/// An array that starts as zeros, takes memory only where it is touched, and gives it back when it shrinks.
pub(super) struct ZeroedArray<T> {
    pages: Option<Pages>,
    start: *mut T,
    len: usize,
}

// SAFETY: it owns its pages, as a `Vec` owns its buffer.
unsafe impl<T: Zeroed> Send for ZeroedArray<T> {}
// SAFETY: shared references only read, but for `write`, whose contract rules out races.
unsafe impl<T: Zeroed> Sync for ZeroedArray<T> {}

impl<T: Zeroed> ZeroedArray<T> {
    pub fn new() -> Self {
        Self { pages: None, start: std::ptr::dangling_mut(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Keeps the items that still fit. If the system refuses, nothing changes.
    pub fn resize(&mut self, len: usize) -> std::io::Result<()> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(std::io::ErrorKind::OutOfMemory)?;
        let pages = match &mut self.pages {
            Some(pages) => pages.resize(bytes).map(|()| pages)?,
            None => self.pages.insert(Pages::new(bytes)?),
        };
        // The last page may still hold items that were cut off.
        let cut_off = (self.len * size_of::<T>()).min(pages.len()).saturating_sub(bytes);
        (self.start, self.len) = (pages.as_mut_ptr().cast(), len);
        // SAFETY: the bytes are within the pages, and `&mut self` shows that nothing points into them.
        unsafe { self.start.add(len).cast::<u8>().write_bytes(0, cut_off) };
        Ok(())
    }

    pub fn prefault(&self, used: usize, ahead: usize) {
        self.pages.iter().for_each(|pages| pages.prefault(used * size_of::<T>(), ahead));
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: `start` points to `len` valid items, and `&mut self` shows that nothing else does.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }

    pub fn copy_within(&mut self, from: Range<usize>, to: usize) {
        assert!(from.end.max(to + from.len()) <= self.len);
        // SAFETY: in bounds, and `&mut self` shows that nothing points into the items.
        unsafe { self.start.add(to).copy_from(self.start.add(from.start), from.len()) }
    }

    /// Makes some items zeros again.
    pub fn clear(&mut self, range: Range<usize>, pool: &Pool) {
        let items = &mut self.as_mut_slice()[range];
        let share = items.len().div_ceil(pool.workers_for(size_of_val(items), BYTES_PER_THREAD)).max(1);
        // SAFETY: zeros are a valid item, and the old one needs no dropping.
        pool.for_each(&mut Vec::from_iter(items.chunks_mut(share)), |items| unsafe {
            items.as_mut_ptr().write_bytes(0, items.len())
        });
    }

    #[inline(always)]
    pub fn run(&self, first: usize, count: usize) -> &[T] {
        assert!(first + count <= self.len);
        // SAFETY: in bounds, and by the contract of `write` nobody is writing to an item that others can name.
        unsafe { std::slice::from_raw_parts(self.start.add(first), count) }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        &self.run(index, 1)[0]
    }

    /// # Safety
    /// No other thread may use the item, and no reference to it may be alive.
    #[inline(always)]
    pub unsafe fn write(&self, index: usize, item: T) {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller has sole use of the item.
        unsafe { self.start.add(index).write(item) }
    }

    /// Prefetches an item.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let item = self.start.wrapping_add(index).cast::<u8>().cast_const();
        // An item spans at most two cache lines.
        [item, item.wrapping_add(size_of::<T>() - 1)].into_iter().take(size_of::<T>() / 4).for_each(prefetch);
    }
}

/// Prefetches the cache line at an address, which need not be valid.
#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_cut_off_comes_back_as_zeros() {
        for (long, short) in [(1000, 10), (100_000, 50_001), (1_000_000, 600_000)] {
            let mut array = ZeroedArray::<AtomicU32>::new();
            array.resize(long).unwrap();
            array.as_mut_slice().fill_with(|| AtomicU32::new(1));
            array.resize(short).unwrap();
            array.resize(long).unwrap();
            assert_eq!(
                array.as_mut_slice().iter_mut().map(|item| *item.get_mut()).sum::<u32>(),
                short as u32
            );
        }
    }
}
