//! How far a search may go, and what stopped it.

use super::parts::ShouldContinue;
use super::strides::Strides;
use super::timeline::TimelineRun;
use crate::num::Generation;
use crate::os::Instant;
use crate::rule::Rule;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(8);

/// The work allowed for a side question, such as a picture's period: a second or two.
pub(crate) const SIDE_QUESTION_WORK: u64 = 1 << 31;

/// How long to look for a pattern's [`Fate`](super::Fate). The default is eight seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most generations to run the pattern for.
    pub generations: Option<Generation>,
    /// The most time to take.
    pub timeout: Option<Duration>,
    /// A period to test first, with its divisors.
    pub period: Option<Generation>,
    is_timeout_chosen: bool,
    /// The most work to do, as [`Monitor::metered`] counts it.
    pub(super) work: Option<u64>,
    /// Whether the census and the measures are left out.
    pub(super) is_brief: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            generations: None,
            timeout: Some(DEFAULT_TIMEOUT),
            period: None,
            is_timeout_chosen: false,
            work: None,
            is_brief: false,
        }
    }
}

impl Budget {
    /// The same budget with at most this many generations, however long they take. Only a
    /// [timeout](Self::timeout()) that was chosen, before or after, still holds.
    pub fn generations(self, generations: impl Into<Generation>) -> Self {
        let timeout = self.timeout.filter(|&timeout| self.is_timeout_chosen || timeout != DEFAULT_TIMEOUT);
        Self { generations: Some(generations.into()), timeout, ..self }
    }

    /// The same budget with this much time, or with `None` as much as it takes.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), is_timeout_chosen: true, ..self }
    }

    /// The same budget with a period to test first, with its divisors, on the pattern as given. If it does not repeat
    /// with any of them, or the period is 0 or beyond the budget's generations, the search goes on as usual.
    ///
    /// ```
    /// use herschel::{Budget, Document, Fate, Options};
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let (ship, budget) = (Document::resolve("copperhead")?, Budget::default().period(100u32));
    /// assert_eq!(Fate::of_with(&ship, &budget, &Options::default(), |_| Continue(()))?.period, Some(10u32.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn period(self, period: impl Into<Generation>) -> Self {
        Self { period: Some(period.into()), ..self }
    }

    /// A budget for a side question. It counts work and not time, so every machine gives the same answer.
    #[cfg(any(feature = "picture", test))]
    pub(crate) fn for_side_question(generations: Generation) -> Self {
        Self { work: Some(SIDE_QUESTION_WORK), ..Self::default().generations(generations) }
    }
}

/// What ended a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cutoff {
    /// The budget's generations, or the 2^56 that no search looks past.
    Generations,
    /// The budget's time.
    Time,
    /// The pattern outgrew the memory.
    Memory,
    /// The caller's progress function asked to stop.
    Stopped,
}

impl Cutoff {
    /// Its name in JSON, such as `time`.
    pub fn name(self) -> &'static str {
        match self {
            Cutoff::Generations => "generations",
            Cutoff::Time => "time",
            Cutoff::Memory => "memory",
            Cutoff::Stopped => "stopped",
        }
    }
}

type ProgressFn<'a> = &'a mut dyn FnMut(&Generation) -> ControlFlow<()>;

/// Decides when to stop, and reports progress to the caller. The default never stops.
#[derive(Default)]
pub(crate) struct Monitor<'a> {
    deadline: Option<Instant>,
    /// When the turn of the lookahead or the strides ends. They are only paused then, and can be resumed.
    pub(super) turn_ends: Option<Instant>,
    /// They get a turn after each report. Once they have found a repeat, all other work is stopped.
    pub(super) strides: Option<Box<Strides>>,
    report: Option<(ProgressFn<'a>, Instant)>,
    /// The most generations that the pattern has been run for.
    pub(super) furthest: i64,
    /// Whether the deadline or the caller has stopped it permanently.
    pub(super) ended: Option<Cutoff>,
    /// Another thread may set this to stop it.
    flag: Option<&'a AtomicBool>,
    /// The cells that may still be charged, if work is counted.
    cells_left: Option<u64>,
    /// Whether the census and the measures are left out.
    pub(super) is_brief: bool,
}

impl<'a> Monitor<'a> {
    const BETWEEN_REPORTS: Duration = Duration::from_millis(20);
    /// A generation costs at least this many cells, for the engine's overhead.
    const FEWEST_CELLS: u64 = 128;
    /// A stop costs this many generations, for examining the cells.
    const STOP: u64 = 8;
    /// One step of testing an explanation costs this many cells.
    const STEP: u64 = 512;

    pub(super) fn new(time: Option<Duration>, report: ProgressFn<'a>) -> Self {
        let now = Instant::now();
        let deadline = time.and_then(|time| now.checked_add(time));
        Self { deadline, report: Some((report, now)), ..Self::default() }
    }

    pub(crate) fn until(flag: &'a AtomicBool) -> Self {
        Self { flag: Some(flag), ..Self::default() }
    }

    /// Counts work in live cells times generations. The engines' own counts would not do, since the choice of engine
    /// depends on timing.
    pub(super) fn metered(self, work: Option<u64>, rule: &Rule) -> Self {
        let cost_of_cell = if rule.life_like().is_some() { 1 } else { 8 };
        Self { cells_left: work.map(|work| work / cost_of_cell), ..self }
    }

    /// Charges for advancing a run by this many generations, if work is counted.
    pub(super) fn charge(&mut self, generations: u64, run: &TimelineRun) -> Result<(), Cutoff> {
        let cells = || u64::try_from(&run.population()).unwrap_or(u64::MAX).max(Self::FEWEST_CELLS);
        self.spend(|| cells().saturating_mul(generations + Self::STOP))
    }

    fn spend(&mut self, cells: impl FnOnce() -> u64) -> Result<(), Cutoff> {
        let Some(left) = &mut self.cells_left else { return Ok(()) };
        // After an overdraft, nothing is left.
        *left = std::mem::take(left).checked_sub(cells()).ok_or(Cutoff::Generations)?;
        Ok(())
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
            if let Some(mut strides) = self.strides.take() {
                strides.take_turn(self);
                self.strides = Some(strides);
            }
        }
        if self.strides.as_ref().is_some_and(|strides| strides.has_found()) {
            return Err(Cutoff::Stopped);
        }
        let passed = |end: Option<Instant>| end.is_some_and(|end| now >= end).then_some(Cutoff::Time);
        self.ended = self.ended.or(passed(self.deadline));
        self.ended.or(passed(self.turn_ends)).map_or(Ok(()), Err)
    }

    /// Runs `work`, which polls its argument to learn whether to continue. The result of interrupted work is discarded.
    pub(super) fn during<T>(&mut self, work: impl FnOnce(ShouldContinue) -> T) -> Result<T, Cutoff> {
        let mut verdict = Ok(());
        let result = work(&mut || {
            verdict = verdict.and_then(|()| self.check()).and_then(|()| self.spend(|| Self::STEP));
            verdict.is_ok()
        });
        verdict.map(|()| result)
    }
}
