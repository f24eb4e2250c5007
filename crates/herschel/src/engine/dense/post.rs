//! Where a band leaves cells for others, which may be on other threads.

use super::lines::Lines;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// A box for even dates and one for odd. A band is never two dates ahead of one that it posts to, so the next post
/// can be written while the last is being read, and no lock is ever waited for.
pub(super) struct Post([PostBox; 2]);

#[repr(align(128))]
struct PostBox {
    date: AtomicU64,
    is_abandoned: AtomicBool,
    lines: RwLock<Lines>,
}

impl Post {
    pub fn blank(lines: usize, lanes: usize) -> Self {
        let blank = |()| PostBox {
            date: AtomicU64::new(0),
            is_abandoned: AtomicBool::new(false),
            lines: RwLock::new(Lines::blank(lines, lanes)),
        };
        Self([(); 2].map(blank))
    }

    #[inline(always)]
    fn box_of(&self, date: u64) -> &PostBox {
        &self.0[date as usize % 2]
    }

    #[inline(always)]
    pub fn write(&self, date: u64) -> RwLockWriteGuard<'_, Lines> {
        self.box_of(date).lines.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says that all the post of this date is written.
    #[inline(always)]
    pub fn seal(&self, date: u64) {
        self.box_of(date).date.store(date, Ordering::Release);
    }

    /// Says that no more post will come.
    pub fn abandon(&self) {
        self.0.iter().for_each(|post_box| post_box.is_abandoned.store(true, Ordering::Relaxed));
    }

    /// Waits until it is sealed, and panics if it never will be.
    #[inline(always)]
    pub fn read(&self, date: u64) -> RwLockReadGuard<'_, Lines> {
        let (post_box, mut spins) = (self.box_of(date), 0u32);
        // Threads meet every few microseconds, which is too often to sleep.
        while post_box.date.load(Ordering::Acquire) != date {
            assert!(!post_box.is_abandoned.load(Ordering::Relaxed), "another band's thread has panicked");
            spins = spins.saturating_add(1);
            if spins < 500 { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
        post_box.lines.read().unwrap_or_else(PoisonError::into_inner)
    }
}
