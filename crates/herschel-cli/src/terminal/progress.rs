//! A progress bar that only a slow job on a terminal ever shows.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// Draws on standard error, and leaves no trace when it is dropped.
pub struct Progress {
    started: Instant,
    /// When to draw next; never, off a terminal.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn start() -> Progress {
        let started = Instant::now();
        Progress { started, due: io::stderr().is_terminal().then(|| started + DELAY), bar: None }
    }

    /// Cheap enough to call often: `state` is asked only when it is time to draw. It gives the share that is
    /// done, if the job has an end, and a few words.
    pub fn update(&mut self, state: impl FnOnce() -> (Option<f64>, String)) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + REFRESH);
        let (share, words) = state();
        let bar = self.bar.get_or_insert_with(|| {
            let template = match share {
                Some(_) => "{bar:20.green/dim} {percent:>3}% {elapsed:>3}  {wide_msg}",
                None => "{spinner:.green} {elapsed:>3}  {wide_msg}",
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            ProgressBar::new(STEPS).with_style(style).with_elapsed(self.started.elapsed())
        });
        bar.set_message(words);
        bar.set_position((share.unwrap_or(0.0) * STEPS as f64) as u64);
    }

    /// Takes the bar away so that something can be printed. It comes back after a second of silence.
    pub fn clear(&mut self) {
        self.due = self.due.map(|_| Instant::now() + DELAY);
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
