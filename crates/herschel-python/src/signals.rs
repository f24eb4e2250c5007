//! Long work that lets other Python threads run, and obeys Ctrl-C.

use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Taking the interpreter back can cost 5 ms when another thread is busy, so it is not done more often.
pub const BETWEEN_CHECKS: Duration = Duration::from_millis(100);

/// Runs Python's signal handlers now and then, and keeps what one raises.
pub struct Signals {
    checked: Instant,
    raised: PyResult<()>,
}

impl Signals {
    pub fn check(&mut self) -> ControlFlow<()> {
        if self.raised.is_ok() && self.checked.elapsed() >= BETWEEN_CHECKS {
            self.raised = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            self.checked = Instant::now();
        }
        if self.raised.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// Does work that checks for signals. If a handler raises, that is the result, whatever the work made of it.
pub fn watched<T: Send>(py: Python, work: impl FnOnce(&mut Signals) -> T + Send) -> PyResult<T> {
    py.detach(|| {
        let mut signals = Signals { checked: Instant::now(), raised: Ok(()) };
        let result = work(&mut signals);
        signals.raised.map(|()| result)
    })
}

/// Does work that cannot be stopped, such as waiting on a pipe. Ctrl-C leaves it to end on its own thread.
pub fn abandonable<T: Send + 'static>(py: Python, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().stack_size(8 << 20).spawn(move || drop(sender.send(work())))?;
    let wait = move |signals: &mut Signals| loop {
        match receiver.recv_timeout(BETWEEN_CHECKS) {
            Err(RecvTimeoutError::Timeout) if signals.check().is_continue() => {}
            result => return result,
        }
    };
    Ok(watched(py, wait)?.expect("the work ends with a result unless it panics"))
}
