//! Hearing of the signals that would end the process.

use std::io;

pub enum Signals {
    /// Ctrl-C and a plain `kill`. A hang-up is left alone, so that `nohup` works.
    Requests,
    All,
}

/// From now on each of these signals only calls `hear`, on a thread of its own.
#[cfg(unix)]
pub fn listen(signals: Signals, mut hear: impl FnMut() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let numbers: &[i32] = match signals {
        Signals::Requests => &[SIGINT, SIGTERM],
        Signals::All => &[SIGHUP, SIGINT, SIGQUIT, SIGTERM],
    };
    let mut signals = signal_hook::iterator::Signals::new(numbers)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| hear())).map(drop)
}

#[cfg(not(unix))]
pub fn listen(_: Signals, hear: impl FnMut() + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(hear).map_err(io::Error::other)
}
