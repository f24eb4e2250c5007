//! A search under way, and the three ways to move it on: by its own threads, a step at a time, or by tasks sent away.

use crate::check::pattern_of;
use crate::driver::{Driver, Job, PANICKED, State};
use crate::method::Bounds;
use crate::planner::Runner;
use crate::state_file::StateFile;
use crate::{Find, Outcome, Progress, Question, SearchError, Wanted};
use herschel::Options;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A search under way. Its finds come in the same order however it is run, stopped and resumed.
pub struct Search {
    driver: Arc<Driver>,
    most_threads: usize,
    threads: Vec<JoinHandle<()>>,
    runner: Box<dyn Runner>,
    file: Option<StateFile>,
    /// How many finds the caller has taken.
    taken: usize,
}

impl Search {
    /// Checks a question and picks its method. Of the options, the threads and the memory matter.
    pub fn new(question: &Question, options: &Options) -> Result<Search, SearchError> {
        let driver = Arc::new(Driver::new(question, options)?);
        let runner = driver.lock().planner.runner();
        Ok(Search {
            driver,
            most_threads: options.threads.max(1),
            threads: Vec::new(),
            runner,
            file: None,
            taken: 0,
        })
    }

    /// As [`Self::new`], but kept in a file, which it locks and goes on from. The file's finds are given again.
    ///
    /// The search saves itself now and then, and when it is over. Call [`Self::give_up`] before dropping it sooner.
    pub fn with_state(question: &Question, options: &Options, path: &Path) -> Result<Search, SearchError> {
        let mut search = Search::new(question, options)?;
        search.file = Some(StateFile::open(path, &search.driver)?);
        Ok(search)
    }

    /// Searches on all its threads until there is a find to take, or it is over, or `patience` has passed. The threads
    /// go on for a few tasks after that, and then wait for the next call.
    pub fn run(&mut self, patience: Duration) -> Result<(), SearchError> {
        if self.threads.is_empty() {
            for _ in 0..self.most_threads {
                let driver = self.driver.clone();
                self.threads
                    .push(thread::Builder::new().spawn(move || driver.serve()).map_err(SearchError::Thread)?);
            }
        }
        let mut state = self.driver.lock();
        state.credit = usize::MAX;
        self.driver.work.notify_one();
        let is_quiet = |state: &mut State| {
            state.outcome.is_none() && state.error.is_none() && self.ready(state) == self.taken
        };
        (state, _) = self.driver.news.wait_timeout_while(state, patience, is_quiet).expect(PANICKED);
        state.credit = 8 * self.threads.len();
        if let Some(error) = state.error.take() {
            state.outcome = Some(Outcome::Undecided(error.to_string()));
            return Err(error);
        }
        assert!(state.outcome.is_some() || !self.threads.iter().any(JoinHandle::is_finished), "{PANICKED}");
        drop(state);
        self.save_if_due()
    }

    /// Does one task on this thread, of roughly `effort` microseconds. It needs no threads and no clock.
    ///
    /// A task in a search for parents can take many seconds. Setting `stop` drops it, and the next step starts it again.
    pub fn step(&mut self, effort: u64, stop: &AtomicBool) -> Result<(), SearchError> {
        let job = self.driver.next_job(&mut self.driver.lock(), effort);
        job.map_or(Ok(()), |job| self.driver.perform(job, self.runner.as_mut(), stop))?;
        self.save_if_due()
    }

    /// A task of roughly `effort` microseconds for a [`Worker`], or `None` if there is none until a report comes, or
    /// the search is over. It is never over while a task is out, so one that is lost must be run again.
    pub fn next_task(&mut self, effort: u64) -> Result<Option<String>, SearchError> {
        loop {
            let job = self.driver.next_job(&mut self.driver.lock(), effort);
            match job {
                Some(Job::Check(id, candidates)) => self.driver.check(id, &candidates)?,
                Some(Job::Task(id, task, bounds)) => {
                    let body = self.driver.lock().planner.write_task(task)?;
                    return Ok(Some(serde_json::to_string(&Envelope { id, bounds, body })?));
                }
                None => return self.save_if_due().map(|()| None),
            }
        }
    }

    /// Takes a [`Worker`]'s report. Reports may come in any order, and more than once.
    pub fn accept(&mut self, report: &str) -> Result<(), SearchError> {
        let Envelope { id, body, .. } = serde_json::from_str(report)?;
        let report = self.driver.lock().planner.read_report(&body)?;
        self.driver.lock().planner.accept(id, Some(report));
        self.save_if_due()
    }

    /// The next find that has not been taken. The smallest comes only when the search is over.
    pub fn next_find(&mut self) -> Option<Find> {
        let state = self.driver.lock();
        let checked = state.ledger.finds[..self.ready(&state)].get(self.taken)?.clone();
        drop(state);
        self.taken += 1;
        Some(self.driver.checker.find(&checked))
    }

    /// The latest find, taken or not. In a search for the smallest, that is the smallest so far.
    pub fn latest(&self) -> Option<Find> {
        let checked = self.driver.lock().ledger.finds.last()?.clone();
        Some(self.driver.checker.find(&checked))
    }

    /// How it has ended, once it has and every find is taken.
    pub fn outcome(&self) -> Option<Outcome> {
        let state = self.driver.lock();
        state.outcome.clone().filter(|_| self.ready(&state) == self.taken)
    }

    /// How it stands.
    pub fn progress(&self) -> Progress {
        let state = self.driver.lock();
        let (status, found) = (state.planner.status(), state.ledger.finds.len() as u64);
        let crate::method::Status { nodes, done, stage, partial, orphan, .. } = status;
        Progress { found, nodes, done, stage, partial: pattern_of(&partial), orphan }
    }

    /// Ends the search now as undecided, unless it is over already, and saves it. Finds may be left to take.
    pub fn give_up(&mut self, reason: &str) -> Result<(), SearchError> {
        self.stop_threads();
        let mut state = self.driver.lock();
        // The last find may have come with no job asked for since.
        let has_enough = state.ledger.has_enough(&self.driver.question);
        state.outcome.get_or_insert(if has_enough {
            Outcome::Found
        } else {
            Outcome::Undecided(reason.into())
        });
        drop(state);
        self.file.as_mut().map_or(Ok(()), |file| file.save(&self.driver))
    }

    fn save_if_due(&mut self) -> Result<(), SearchError> {
        self.file.as_mut().map_or(Ok(()), |file| file.save_if_due(&self.driver))
    }

    /// How many finds the caller may have.
    fn ready(&self, state: &State) -> usize {
        let is_unproved = self.driver.question.wanted == Wanted::Smallest && state.outcome.is_none();
        if is_unproved { 0 } else { state.ledger.finds.len() }
    }

    fn stop_threads(&mut self) {
        let state = self.driver.state.lock();
        self.driver.end();
        drop(state);
        // A thread that has panicked has said so.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop_threads();
    }
}

/// A task or its report, as it travels.
#[derive(Serialize, Deserialize)]
struct Envelope {
    id: u64,
    bounds: Bounds,
    body: String,
}

/// Runs the [tasks](Search::next_task) of a search that is elsewhere. It holds only caches, so any worker of the same
/// version and question may run any task.
pub struct Worker(Box<dyn Runner>);

impl Worker {
    /// A worker for one thread, with this many bytes of memory.
    pub fn new(question: &Question, memory: usize) -> Result<Worker, SearchError> {
        let driver = Driver::new(question, &Options::default().threads(1).memory(memory))?;
        Ok(Worker(driver.lock().planner.runner()))
    }

    /// Turns a task into its report.
    pub fn run(&mut self, task: &str) -> Result<String, SearchError> {
        let task: Envelope = serde_json::from_str(task)?;
        let report = self.0.run(self.0.read_task(&task.body)?, task.bounds, &AtomicBool::new(false));
        let body = self.0.write_report(report.expect("nothing stops the task"))?;
        Ok(serde_json::to_string(&Envelope { body, ..task })?)
    }
}
