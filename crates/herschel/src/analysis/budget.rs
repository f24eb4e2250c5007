//! How far an inquiry may go, and what stopped it.

use crate::num::Generation;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long to look for a pattern's [`Fate`](super::Fate). The default is eight seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most generations to run the pattern for.
    pub generations: Option<Generation>,
    /// The most time to take.
    pub timeout: Option<Duration>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { generations: None, timeout: Some(Duration::from_secs(8)) }
    }
}

impl Budget {
    /// The same budget with at most this many generations. Its timeout stays, which by default is eight seconds:
    /// add [`.timeout(None)`](Self::timeout()) to be sure of reaching them.
    pub fn generations(self, generations: impl Into<Generation>) -> Self {
        Self { generations: Some(generations.into()), ..self }
    }

    /// The same budget with this much time, or with `None` as much as it takes.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }
}

/// What ended an inquiry that found no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cutoff {
    /// The budget's generations, or the 2^56 that no inquiry looks past.
    Generations,
    /// The budget's time.
    Time,
    /// The pattern outgrew the memory.
    Memory,
    /// The caller's progress function asked to stop.
    Stopped,
}

type Report<'a> = &'a mut dyn FnMut(&Generation) -> ControlFlow<()>;

/// Says when to stop, and tells the caller how far things have got. By default it never stops.
#[derive(Default)]
pub(crate) struct Clock<'a> {
    deadline: Option<Instant>,
    /// The end of a turn, after which work stops that can be taken up again.
    pub(super) turn_ends: Option<Instant>,
    report: Option<(Report<'a>, Instant)>,
    /// The most generations that the pattern has been run for.
    pub(super) furthest: i64,
    ended: Option<Cutoff>,
    /// Another thread may set this to stop it.
    flag: Option<&'a AtomicBool>,
}

impl<'a> Clock<'a> {
    const BETWEEN_REPORTS: Duration = Duration::from_millis(20);

    pub(super) fn new(time: Option<Duration>, report: Report<'a>) -> Self {
        let now = Instant::now();
        Self {
            deadline: time.and_then(|time| now.checked_add(time)),
            report: Some((report, now)),
            ..Self::default()
        }
    }

    pub(crate) fn until(flag: &'a AtomicBool) -> Self {
        Self { flag: Some(flag), ..Self::default() }
    }

    pub(super) fn check(&mut self) -> Result<(), Cutoff> {
        if self.flag.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Cutoff::Stopped);
        }
        let Some((report, due)) = &mut self.report else { return Ok(()) };
        let now = Instant::now();
        if self.ended.is_none() && now >= *due {
            *due = now + Self::BETWEEN_REPORTS;
            self.ended = report(&self.furthest.unsigned_abs().into()).is_break().then_some(Cutoff::Stopped);
        }
        let passed = |end: Option<Instant>| end.is_some_and(|end| now >= end).then_some(Cutoff::Time);
        self.ended = self.ended.or(passed(self.deadline));
        self.ended.or(passed(self.turn_ends)).map_or(Ok(()), Err)
    }

    /// Does work that asks as it goes whether to go on, and discards the result of work that was cut short.
    pub(super) fn during<T>(
        &mut self,
        work: impl FnOnce(&mut dyn FnMut() -> bool) -> T,
    ) -> Result<T, Cutoff> {
        let mut verdict = Ok(());
        let result = work(&mut || {
            verdict = verdict.and_then(|()| self.check());
            verdict.is_ok()
        });
        verdict.map(|()| result)
    }
}
