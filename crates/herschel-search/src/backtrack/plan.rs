//! The parts of the search tree that are left, and the candidates that wait for them.

use crate::Cell;
use crate::method::Status;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A part of a tree: what comes from `path` onwards, in the subtree under the first `root` steps of that path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Task {
    pub(super) tree: u32,
    /// Whether each decision takes its second branch.
    pub(super) path: Vec<bool>,
    pub(super) root: usize,
}

impl Task {
    /// Splits off the untried branch that is nearest the root, which comes last and is likely to be the largest.
    pub(super) fn split(self) -> Vec<Task> {
        let Some(fork) = (self.root..self.path.len()).find(|&depth| !self.path[depth]) else {
            return vec![self];
        };
        let last = Task { path: [&self.path[..fork], &[true]].concat(), root: fork + 1, ..self };
        vec![Task { root: fork + 1, ..self }, last]
    }

    /// Its share of the tree, if the two branches of each decision were of one size.
    fn share(&self) -> f64 {
        let untried = (self.root..self.path.len()).filter(|&depth| !self.path[depth]).map(|depth| depth + 1);
        untried.chain([self.path.len()]).map(|depth| 0.5f64.powi(depth as i32)).sum()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(super) candidates: VecDeque<Vec<Cell>>,
    /// What is left of the task, in order.
    pub(super) rest: Vec<Task>,
    pub(super) nodes: u64,
    pub(super) partial: Partial,
}

/// Generation 0 where the search got furthest.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Partial {
    pub checkpoints: usize,
    pub cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
enum Part {
    Waiting(Task),
    Out(Task),
    /// At least one candidate.
    Found(VecDeque<Vec<Cell>>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Plan {
    /// In the order of the search.
    parts: VecDeque<Part>,
    nodes: u64,
    partial: Partial,
}

impl Plan {
    /// It searches the trees from the last to tree 0.
    pub(super) fn new(trees: u32) -> Plan {
        let parts = (0..trees).rev().map(|tree| Part::Waiting(Task { tree, ..Task::default() })).collect();
        Plan { parts, nodes: 0, partial: Partial::default() }
    }

    /// The earliest that waits, which keeps the threads together near the first find.
    pub(super) fn next_task(&mut self) -> Option<Task> {
        self.parts.iter_mut().find_map(|part| {
            let Part::Waiting(task) = part else { return None };
            let task = task.clone();
            *part = Part::Out(task.clone());
            Some(task)
        })
    }

    pub(super) fn accept(&mut self, task: &Task, report: Report) {
        let is_its_part = |part: &Part| matches!(part, Part::Out(out) if out == task);
        let Some(index) = self.parts.iter().position(is_its_part) else { return };
        self.parts.remove(index);
        for task in report.rest.into_iter().rev() {
            self.parts.insert(index, Part::Waiting(task));
        }
        if !report.candidates.is_empty() {
            self.parts.insert(index, Part::Found(report.candidates));
        }
        self.nodes += report.nodes;
        if report.partial.checkpoints > self.partial.checkpoints {
            self.partial = report.partial;
        }
    }

    pub(super) fn next_candidate(&mut self) -> Option<Vec<Cell>> {
        let Part::Found(candidates) = self.parts.front_mut()? else { return None };
        let candidate = candidates.pop_front();
        if candidates.is_empty() {
            self.parts.pop_front();
        }
        candidate
    }

    pub(super) fn status(&self) -> Status {
        let share = |part: &Part| match part {
            Part::Waiting(task) | Part::Out(task) if task.tree == 0 => task.share(),
            _ => 0.0,
        };
        let done = Some(1.0 - self.parts.iter().map(share).sum::<f64>().min(1.0));
        Status { nodes: self.nodes, done, partial: self.partial.cells.clone(), ..Status::default() }
    }
}
