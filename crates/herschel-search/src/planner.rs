//! A method with its plan and the tasks that are out, behind an interface that hides which method it is.

use crate::method::{Bounds, Method, Resources, Status};
use crate::{Cell, SearchError};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A task or a report of the planner's method.
pub(crate) type Opaque = Box<dyn Any + Send>;

pub(crate) trait Planner: Send {
    /// A task with its number. Those that were out when the plan was saved come first.
    fn next_task(&mut self, bounds: Bounds) -> Option<(u64, Opaque)>;
    /// A second report for one task is ignored. A task that has none, since it was stopped, is handed out again.
    fn accept(&mut self, id: u64, report: Option<Opaque>);
    fn next_candidate(&mut self) -> Option<Vec<Cell>>;
    /// Whether no task is out.
    fn is_idle(&self) -> bool;
    fn status(&self) -> Status;
    fn runner(&self) -> Box<dyn Runner>;

    fn write_task(&self, task: Opaque) -> serde_json::Result<String>;
    fn read_report(&self, report: &str) -> serde_json::Result<Opaque>;
    fn save(&self, output: &mut dyn Write) -> serde_json::Result<()>;
    fn load(&mut self, input: &mut dyn Read) -> serde_json::Result<()>;
}

pub(crate) trait Runner: Send {
    fn run(&mut self, task: Opaque, bounds: Bounds, stop: &AtomicBool) -> Option<Opaque>;
    fn read_task(&self, task: &str) -> serde_json::Result<Opaque>;
    fn write_report(&self, report: Opaque) -> serde_json::Result<String>;
}

pub(crate) fn start<M: Method>(
    problem: M::Problem,
    resources: Resources,
) -> Result<Box<dyn Planner>, SearchError> {
    let method = Arc::new(M::new(problem, resources)?);
    let saved = Saved { plan: method.plan(), issued: 0, out: BTreeMap::new() };
    Ok(Box::new(PlannerOf { method, saved, lost: Vec::new() }))
}

struct PlannerOf<M: Method> {
    method: Arc<M>,
    saved: Saved<M::Plan, M::Task>,
    /// The tasks that are out but that nobody is running, with the oldest last.
    lost: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Saved<Plan, Task> {
    plan: Plan,
    issued: u64,
    out: BTreeMap<u64, Task>,
}

impl<M: Method> Planner for PlannerOf<M> {
    fn next_task(&mut self, bounds: Bounds) -> Option<(u64, Opaque)> {
        let Saved { plan, issued, out } = &mut self.saved;
        if let Some((&id, task)) = self.lost.pop().and_then(|id| out.get_key_value(&id)) {
            return Some((id, Box::new(task.clone())));
        }
        let task = self.method.next_task(plan, bounds)?;
        *issued += 1;
        out.insert(*issued, task.clone());
        Some((*issued, Box::new(task)))
    }

    fn accept(&mut self, id: u64, report: Option<Opaque>) {
        let Some(report) = report else { return self.lost.push(id) };
        if let Some(task) = self.saved.out.remove(&id) {
            self.method.accept(&mut self.saved.plan, task, reveal(report));
        }
    }

    fn next_candidate(&mut self) -> Option<Vec<Cell>> {
        self.method.next_candidate(&mut self.saved.plan)
    }

    fn is_idle(&self) -> bool {
        self.saved.out.is_empty()
    }

    fn status(&self) -> Status {
        self.method.status(&self.saved.plan)
    }

    fn runner(&self) -> Box<dyn Runner> {
        Box::new(RunnerOf { method: self.method.clone(), worker: None })
    }

    fn write_task(&self, task: Opaque) -> serde_json::Result<String> {
        serde_json::to_string(&reveal::<M::Task>(task))
    }

    fn read_report(&self, report: &str) -> serde_json::Result<Opaque> {
        Ok(Box::new(serde_json::from_str::<M::Report>(report)?))
    }

    fn save(&self, output: &mut dyn Write) -> serde_json::Result<()> {
        serde_json::to_writer(output, &self.saved)
    }

    fn load(&mut self, input: &mut dyn Read) -> serde_json::Result<()> {
        self.saved = serde_json::from_reader(input)?;
        self.lost = self.saved.out.keys().rev().copied().collect();
        Ok(())
    }
}

struct RunnerOf<M: Method> {
    method: Arc<M>,
    /// It is made by the thread that first needs it.
    worker: Option<M::Worker>,
}

impl<M: Method> Runner for RunnerOf<M> {
    fn run(&mut self, task: Opaque, bounds: Bounds, stop: &AtomicBool) -> Option<Opaque> {
        let worker = self.worker.get_or_insert_with(|| self.method.worker());
        Some(Box::new(self.method.run(worker, &reveal(task), bounds, stop)?))
    }

    fn read_task(&self, task: &str) -> serde_json::Result<Opaque> {
        Ok(Box::new(serde_json::from_str::<M::Task>(task)?))
    }

    fn write_report(&self, report: Opaque) -> serde_json::Result<String> {
        serde_json::to_string(&reveal::<M::Report>(report))
    }
}

fn reveal<T: 'static>(value: Opaque) -> T {
    *value.downcast().expect("a search has one method")
}
