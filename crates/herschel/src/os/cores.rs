//! Which core a thread is on.
//!
//! Linux may start a thread on its parent's core while others are idle, above all in a virtual machine, and takes tens of
//! milliseconds to move it. Other systems are left to place threads as they will.

#[cfg(target_os = "linux")]
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

#[derive(Clone, Copy)]
pub(crate) struct Core(#[cfg(target_os = "linux")] usize);

impl Core {
    pub fn current() -> Self {
        Self(
            #[cfg(target_os = "linux")]
            sched_getcpu(),
        )
    }

    /// Moves this thread to another core if it is on this one. It is free to come back.
    pub fn leave(self) {
        #[cfg(target_os = "linux")]
        if let Ok(allowed) = sched_getaffinity(None)
            && sched_getcpu() == self.0
        {
            let mut others = allowed;
            others.unset(self.0);
            let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}
