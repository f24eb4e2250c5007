//! Hands out the work of a search, takes back the results, and knows when it is over.
//!
//! One lock guards the plan and the finds. Tasks are run and candidates are checked outside it.

use crate::check::Checker;
use crate::ledger::Ledger;
use crate::method::{Bounds, Resources};
use crate::planner::{Opaque, Planner, Runner};
use crate::{Cell, Outcome, Question, SearchError, Wanted, methods};
use herschel::Options;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};

/// A thread's task takes about this many microseconds.
const THREAD_EFFORT: u64 = 25_000;
/// The most candidates that are checked together.
const BATCH: usize = 256;
/// A search for several finds keeps one part in so many of the memory for them.
const FINDS_SHARE: usize = 4;

pub(crate) const PANICKED: &str = "a thread of the search has panicked";

pub(crate) struct Driver {
    pub question: Question,
    pub checker: Checker,
    memory_for_finds: usize,
    pub state: Mutex<State>,
    /// Signalled for the threads when there may be work, and for the caller when there is a find or an end.
    pub work: Condvar,
    pub news: Condvar,
    /// Set when the search is over or dropped.
    pub stop: AtomicBool,
}

pub(crate) struct State {
    pub planner: Box<dyn Planner>,
    pub ledger: Ledger,
    pub outcome: Option<Outcome>,
    /// What went wrong on a thread.
    pub error: Option<SearchError>,
    /// How many more jobs the threads may start.
    pub credit: usize,
}

pub(crate) enum Job {
    Task(u64, Opaque, Bounds),
    Check(u64, Vec<Vec<Cell>>),
}

impl Driver {
    pub fn new(question: &Question, options: &Options) -> Result<Driver, SearchError> {
        let problem = question.problem()?;
        let checker = Checker::new(question, &problem);
        let is_single = matches!(question.wanted, Wanted::Count(1) | Wanted::Smallest);
        let memory_for_finds = options.memory / FINDS_SHARE;
        let memory = options.memory - if is_single { 0 } else { memory_for_finds };
        let planner = methods::planner(problem, Resources { memory, threads: options.threads.max(1) });
        let planner = planner.map_err(|error| match error {
            SearchError::Memory(needed) if !is_single => {
                SearchError::Memory(needed.saturating_add(needed / (FINDS_SHARE - 1)))
            }
            error => error,
        })?;
        let state =
            Mutex::new(State { planner, ledger: Ledger::default(), outcome: None, error: None, credit: 0 });
        let (work, news, stop) = Default::default();
        Ok(Driver { question: question.clone(), checker, memory_for_finds, state, work, news, stop })
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect(PANICKED)
    }

    /// The most urgent job. If there is none and none is out, this ends the search.
    pub fn next_job(&self, state: &mut State, effort: u64) -> Option<Job> {
        let State { planner, ledger, outcome: None, .. } = state else { return None };
        let outcome = if ledger.has_enough(&self.question) {
            Outcome::Found
        } else if ledger.bytes > self.memory_for_finds {
            Outcome::Undecided("the finds have filled their share of the memory".into())
        } else {
            let bounds = Bounds { effort, max_population: ledger.max_population(&self.question) };
            let mut next_check = |planner: &mut dyn Planner| {
                ledger.add(std::iter::from_fn(|| planner.next_candidate()).take(BATCH).collect());
                ledger.next_batch().map(|(id, candidates)| Job::Check(id, candidates))
            };
            // A plan may release candidates on being asked for a task.
            let job = next_check(planner.as_mut())
                .or_else(|| planner.next_task(bounds).map(|(id, task)| Job::Task(id, task, bounds)))
                .or_else(|| next_check(planner.as_mut()));
            if job.is_some() || !planner.is_idle() || !ledger.is_idle() {
                return job;
            }
            let exhausted = if ledger.finds.is_empty() { Outcome::None } else { Outcome::Found };
            planner.status().gave_up.map_or(exhausted, Outcome::Undecided)
        };
        state.outcome = Some(outcome);
        self.end();
        None
    }

    pub fn check(&self, id: u64, candidates: &[Vec<Cell>]) -> Result<(), SearchError> {
        let checked = self.checker.check(candidates)?;
        self.lock().ledger.accept(id, checked, &self.question);
        self.news.notify_all();
        Ok(())
    }

    pub fn perform(&self, job: Job, runner: &mut dyn Runner, stop: &AtomicBool) -> Result<(), SearchError> {
        match job {
            Job::Check(id, candidates) => self.check(id, &candidates)?,
            Job::Task(id, task, bounds) => {
                let report = runner.run(task, bounds, stop);
                self.lock().planner.accept(id, report);
            }
        }
        Ok(())
    }

    /// What each thread does until the search stops.
    pub fn serve(&self) {
        let mut state = self.lock();
        let mut runner = state.planner.runner();
        while !self.stop.load(Relaxed) {
            let Some(job) = (state.credit > 0).then(|| self.next_job(&mut state, THREAD_EFFORT)).flatten()
            else {
                if state.outcome.is_none() {
                    state = self.work.wait(state).expect(PANICKED);
                }
                continue;
            };
            state.credit -= 1;
            drop(state);
            // There may be a job for one more thread, which will wake the next in turn.
            self.work.notify_one();
            let performed = self.perform(job, runner.as_mut(), &self.stop);
            state = self.lock();
            if let Err(error) = performed {
                state.error = Some(error);
                self.end();
            }
        }
    }

    /// Stops the threads. The caller holds the lock, so that none is about to wait.
    pub fn end(&self) {
        self.stop.store(true, Relaxed);
        self.work.notify_all();
        self.news.notify_all();
    }
}
