//! Several problems, one after another, as a single method.

use crate::method::{Bounds, Method, Resources, Status};
use crate::{Cell, SearchError};
use serde::{Deserialize, Serialize};
use std::sync::atomic::AtomicBool;

pub(crate) struct Each<M>(Vec<M>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Plan<P> {
    /// The problem in hand, its plan, and how many of its tasks are out.
    index: usize,
    plan: P,
    out: usize,
    /// Candidates that it had left when it ended, with the first last.
    candidates: Vec<Vec<Cell>>,
    /// What the earlier problems took, and why one was cut short.
    nodes: u64,
    gave_up: Option<String>,
}

impl<M: Method> Method for Each<M> {
    type Problem = Vec<M::Problem>;
    type Plan = Plan<M::Plan>;
    type Task = (usize, M::Task);
    type Report = M::Report;
    type Worker = Option<(usize, M::Worker)>;

    fn new(problems: Self::Problem, resources: Resources) -> Result<Self, SearchError> {
        let resources = Resources { memory: resources.memory / problems.len(), ..resources };
        problems.into_iter().map(|problem| M::new(problem, resources)).collect::<Result<_, _>>().map(Each)
    }

    fn plan(&self) -> Self::Plan {
        Plan { index: 0, plan: self.0[0].plan(), out: 0, candidates: Vec::new(), nodes: 0, gave_up: None }
    }

    fn worker(&self) -> Self::Worker {
        None
    }

    fn next_task(&self, plan: &mut Self::Plan, bounds: Bounds) -> Option<Self::Task> {
        let method = &self.0[plan.index];
        if let Some(task) = method.next_task(&mut plan.plan, bounds) {
            plan.out += 1;
            return Some((plan.index, task));
        }
        let next = self.0.get(plan.index + 1).filter(|_| plan.out == 0)?;
        while let Some(candidate) = method.next_candidate(&mut plan.plan) {
            plan.candidates.insert(0, candidate);
        }
        let Status { nodes, gave_up, .. } = self.status(plan);
        (plan.index, plan.plan, plan.nodes, plan.gave_up) = (plan.index + 1, next.plan(), nodes, gave_up);
        self.next_task(plan, bounds)
    }

    fn run(
        &self,
        worker: &mut Self::Worker,
        (index, task): &Self::Task,
        bounds: Bounds,
        stop: &AtomicBool,
    ) -> Option<Self::Report> {
        worker.take_if(|(own, _)| own != index);
        let (_, worker) = worker.get_or_insert_with(|| (*index, self.0[*index].worker()));
        self.0[*index].run(worker, task, bounds, stop)
    }

    fn accept(&self, plan: &mut Self::Plan, (index, task): Self::Task, report: Self::Report) {
        plan.out -= 1;
        self.0[index].accept(&mut plan.plan, task, report);
    }

    fn next_candidate(&self, plan: &mut Self::Plan) -> Option<Vec<Cell>> {
        plan.candidates.pop().or_else(|| self.0[plan.index].next_candidate(&mut plan.plan))
    }

    fn status(&self, plan: &Self::Plan) -> Status {
        let status = self.0[plan.index].status(&plan.plan);
        let done = status.done.map(|done| (plan.index as f64 + done) / self.0.len() as f64);
        Status {
            nodes: plan.nodes + status.nodes,
            done,
            gave_up: plan.gave_up.clone().or(status.gave_up),
            ..status
        }
    }
}
