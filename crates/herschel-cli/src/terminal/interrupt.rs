//! Ctrl-C.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit status after Ctrl-C.
pub const STATUS: u8 = 130;

/// A signal often arrives twice at once, for the process and for its group, and that is not impatience.
const GRACE: Duration = Duration::from_secs(1);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C only sets [`requested`], so that work can be saved. Pressed again later, it ends the process.
pub fn catch() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        let mut first = None;
        // If this fails, Ctrl-C keeps its usual effect.
        let _ = ctrlc::set_handler(move || {
            if first.get_or_insert_with(Instant::now).elapsed() > GRACE {
                std::process::exit(STATUS.into());
            }
            REQUESTED.store(true, Ordering::Relaxed);
        });
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
