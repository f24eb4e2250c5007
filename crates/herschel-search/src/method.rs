//! What the driver asks of a method of search.
//!
//! A method has one mutable value, its *plan*, which hands out *tasks* and takes their *reports* back. A *worker*
//! holds only caches, and turns a task into a report. Threads, state files, clusters and a browser all rest on that.
//!
//! - The driver remembers the tasks that are out. It saves them beside the plan and runs them again if they are lost,
//!   so the plan gets exactly one report for each task, in any order.
//! - The search is over when the plan has no task and no candidate to give, and no task is out.
//! - Candidates come in an order that depends neither on threads, nor on timing, nor on effort.
//! - The driver runs each candidate, and drops it if its least period is smaller, if it is over the population bound,
//!   or if it repeats a find. Any other flaw in a candidate is a bug, and ends the search with an error.

use crate::{Cell, SearchError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::atomic::AtomicBool;

/// A value that goes into a state file or to another machine, as JSON. So a map's keys must be strings or integers.
pub(crate) trait Stored: Serialize + DeserializeOwned + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Send + 'static> Stored for T {}

/// A method for one problem, with the tables that its threads share. Calls that take the plan hold a lock.
pub(crate) trait Method: Send + Sync + Sized + 'static {
    type Problem;
    type Plan: Stored;
    type Task: Stored + Clone;
    type Report: Stored;
    type Worker: Send + 'static;

    /// Refuses at once a problem past the method's limits. A plan may be resumed with other resources.
    fn new(problem: Self::Problem, resources: Resources) -> Result<Self, SearchError>;

    /// The plan of a search that has not begun.
    fn plan(&self) -> Self::Plan;

    fn worker(&self) -> Self::Worker;

    /// The most urgent task, or `None` if there is none until a report comes.
    fn next_task(&self, plan: &mut Self::Plan, bounds: Bounds) -> Option<Self::Task>;

    /// Does about as much of a task as the effort allows, and reports what is left. It gives `None` only if `stop` is set.
    fn run(
        &self,
        worker: &mut Self::Worker,
        task: &Self::Task,
        bounds: Bounds,
        stop: &AtomicBool,
    ) -> Option<Self::Report>;

    fn accept(&self, plan: &mut Self::Plan, task: Self::Task, report: Self::Report);

    /// The live cells of generation 0, once everything before them has been searched.
    fn next_candidate(&self, plan: &mut Self::Plan) -> Option<Vec<Cell>>;

    /// This is asked a few times a second, and at the end.
    fn status(&self, plan: &Self::Plan) -> Status;
}

/// What one process may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// Bytes for the tables, the plan and all the workers together.
    pub memory: usize,
    /// How many workers there will be.
    pub threads: usize,
}

/// What the driver sets anew for each task.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bounds {
    /// The work for one task, in units that take roughly a microsecond. It is counted, and never read from a clock.
    /// Tests go down to 1, so a task must make some progress on any effort.
    pub effort: u64,
    /// The most cells in a find's sparsest phase. It never rises.
    pub max_population: Option<u32>,
}

/// How a plan stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Status {
    /// The work so far, in the method's own steps.
    pub nodes: u64,
    /// An estimate of the share that is done, from 0 to 1, if there is one.
    pub done: Option<f64>,
    /// Where it has got to, such as "row 31" or "margin 2". It may be empty.
    pub stage: String,
    /// The best partial result, which may be empty.
    pub partial: Vec<Cell>,
    /// Whether the target of a parent search is proved to be a Garden of Eden.
    pub orphan: bool,
    /// Why part of the search was left out, if it was. Its end is then no proof.
    pub gave_up: Option<String>,
}
