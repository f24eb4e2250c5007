//! Looking far ahead while the main run is slow.
//!
//! The lookahead runs the same rounds from the same start, but steps through only a few generations of each, so it gets
//! as far as HashLife can take it. Timing decides whose turn it is and nothing else: neither changes the other's
//! rounds, the lookahead reports only what is proved, and `undecided` waits for both.

use super::{Cutoff, Explanation, FateSearch};
use crate::os::Instant;
use std::time::Duration;

/// The lookahead gets a turn only after a round of the main run that takes this long.
const SLOW: Duration = Duration::from_millis(30);

impl FateSearch<'_, '_> {
    /// Like [`Self::run`], with a third of the time for the lookahead.
    pub(super) fn run_with_lookahead(&mut self) -> Result<Explanation, Cutoff> {
        let (mut main_run, mut lookahead) = (self.new_rounds(false)?, Some(self.new_rounds(true)?));
        let cutoff = loop {
            self.monitor.strides.iter_mut().for_each(|strides| strides.keep_up(main_run.run.time()));
            let began = Instant::now();
            match self.round(&mut main_run) {
                Ok(Some(explanation)) => return Ok(explanation),
                Ok(None) => {}
                Err(cutoff) => break cutoff,
            }
            let Some(ahead) = lookahead.as_mut().filter(|_| began.elapsed() >= SLOW) else { continue };
            self.monitor.turn_ends = Some(Instant::now() + began.elapsed() / 2);
            let verdict = self.rounds(ahead);
            self.monitor.turn_ends = None;
            match verdict {
                Ok(explanation) => return Ok(explanation),
                Err(Cutoff::Time) => {}
                Err(_) => lookahead = None,
            }
        };
        drop(main_run);
        let verdict = lookahead.map_or(Err(cutoff), |mut lookahead| self.rounds(&mut lookahead));
        verdict.map_err(|_| self.monitor.ended.unwrap_or(cutoff))
    }
}
