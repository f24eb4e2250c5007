//! A thread that runs jobs which borrow from the caller's stack.
//!
//! It has `unsafe` code, which is sound because [`for_each`] does not return or unwind while a helper holds a job.
#![allow(unsafe_code)]

use crate::os::{Core, Instant};
use std::cell::UnsafeCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::{self, Thread};
use std::time::Duration;

/// After this long a waiting thread lets others have its core, and after the second an idle helper sleeps.
const LONGEST_SPIN: Duration = Duration::from_micros(20);
const LONGEST_WAKING_WAIT: Duration = Duration::from_micros(500);

// The states of a slot.
const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const TAKEN: u8 = 2;
const CLOSED: u8 = 3;

/// A task, and the item to call it on.
#[derive(Clone, Copy)]
struct Job {
    call: unsafe fn(*const (), *mut ()),
    task: *const (),
    item: *mut (),
}

/// All that the two threads share, in one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot {
    state: AtomicU8,
    job: UnsafeCell<Option<Job>>,
    panic: UnsafeCell<Option<Box<dyn std::any::Any + Send>>>,
}

// SAFETY: the cells belong to the caller while the slot is idle, and else to the one thread that has taken its job. A job
// is made only of a task that is `Sync` and an item that is `Send`.
unsafe impl Sync for Slot {}
// SAFETY: as above.
unsafe impl Send for Slot {}

pub(super) struct Helper {
    slot: Arc<Slot>,
    thread: Thread,
}

impl Helper {
    pub fn spawn() -> std::io::Result<Self> {
        let slot = Arc::<Slot>::default();
        let (shared, callers) = (slot.clone(), Core::current());
        let handle = thread::Builder::new().spawn(move || {
            callers.leave();
            shared.serve();
        })?;
        // If it was put on this core, it must run before it can leave.
        thread::yield_now();
        Ok(Self { slot, thread: handle.thread().clone() })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.slot.state.store(CLOSED, Relaxed);
        self.thread.unpark();
    }
}

impl Slot {
    fn serve(&self) {
        loop {
            match self.wait_while(IDLE, thread::park) {
                CLOSED => return,
                OFFERED => self.take_job(),
                _ => _ = self.wait_while(TAKEN, thread::park),
            }
        }
    }

    /// Runs the job that is on offer, unless the other thread takes it first.
    fn take_job(&self) {
        if self.state.compare_exchange(OFFERED, TAKEN, Acquire, Relaxed).is_ok() {
            // SAFETY: this thread has taken the job, and its borrows last until the slot is idle again.
            unsafe {
                let Job { call, task, item } = (*self.job.get()).expect("a job is on offer");
                *self.panic.get() = catch_unwind(|| call(task, item)).err();
            }
            self.state.store(IDLE, Release);
        }
    }

    /// Returns the next state.
    fn wait_while(&self, state: u8, rest: fn()) -> u8 {
        let mut start = None;
        loop {
            for _ in 0..16 {
                match self.state.load(Acquire) {
                    same if same == state => std::hint::spin_loop(),
                    next => return next,
                }
            }
            match start.get_or_insert_with(Instant::now).elapsed() {
                waited if waited > LONGEST_WAKING_WAIT => rest(),
                waited if waited > LONGEST_SPIN => thread::yield_now(),
                _ => {}
            }
        }
    }
}

/// Runs the first item on the calling thread and offers the others to the helpers. The caller takes back those that have
/// not begun when it is done, so a helper that has no core delays nothing.
pub(super) fn for_each<T: Send, F: Fn(&mut T) + Sync>(helpers: &mut [Helper], items: &mut [T], task: &F) {
    unsafe fn call<T, F: Fn(&mut T)>(task: *const (), item: *mut ()) {
        // SAFETY: the pointers were made from references of these types, which are still borrowed.
        unsafe { (*task.cast::<F>())(&mut *item.cast()) }
    }
    let Some((first, others)) = items.split_first_mut() else { return };
    let helpers = &helpers[..others.len()];
    for (Helper { slot, .. }, item) in helpers.iter().zip(others) {
        let job = Job { call: call::<T, F>, task: (&raw const *task).cast(), item: (&raw mut *item).cast() };
        // SAFETY: the slot is idle, as the last call left it, and `&mut` shows that no other call is under way.
        unsafe { *slot.job.get() = Some(job) };
        slot.state.store(OFFERED, Release);
    }
    helpers.iter().for_each(|helper| helper.thread.unpark());
    let mut panic = catch_unwind(AssertUnwindSafe(|| task(first))).err();
    for helper in helpers.iter().filter(|helper| helper.slot.state.load(Relaxed) == OFFERED) {
        helper.slot.take_job();
    }
    for Helper { slot, .. } in helpers {
        slot.wait_while(TAKEN, thread::yield_now);
        // SAFETY: the slot is idle again.
        panic = panic.or(unsafe { (*slot.panic.get()).take() });
    }
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}
