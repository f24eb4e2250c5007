//! The depth-first search of one task.

use super::Tree;
use super::checkpoints::{Mask, Rejection};
use super::dead_ends::{DeadEnds, IMPOSSIBLE, Key};
use super::grid::Variable;
use super::implications::State;
use super::plan::{Partial, Report, Task};
use super::propagation::Assignment;
use crate::method::Bounds;
use crate::{Cell, Wanted};
use std::sync::atomic::{AtomicBool, Ordering};

/// Nodes in a unit of effort.
const NODES_IN_UNIT: u64 = 4;

/// Checking a candidate takes about as long as this many nodes.
const NODES_IN_CANDIDATE: u64 = 500;

/// A dead end that took fewer nodes is not worth its room.
const LEAST_NODES_KEPT: u64 = 32;

/// How far the search has got along the variables.
#[derive(Clone, Copy)]
struct Cursor {
    /// The first that may be unknown.
    variable: Variable,
    /// How many checkpoints it has passed.
    checkpoints: usize,
    tied: Mask,
}

/// A variable that was chosen to be dead, or then alive.
struct Decision {
    variable: Variable,
    cursor: Cursor,
    /// How many variables were set before it.
    trail: usize,
    is_alive: bool,
}

/// A frontier that the search has passed. It becomes a dead end if the search comes back with nothing.
struct Visit {
    key: Key,
    /// The decisions and nodes before it, and the population of its fullest phase.
    depth: usize,
    nodes: u64,
    population: u32,
}

pub(super) struct Descent<'a> {
    tree: &'a Tree,
    dead_ends: &'a DeadEnds,
    assignment: Assignment,
    cursor: Cursor,
    decisions: Vec<Decision>,
    visits: Vec<Visit>,
    /// So many of the first visits may lead to a solution.
    open: usize,
    /// So many of them may lead to one that is over the population bound.
    bounded: usize,
    max_population: u32,
    /// The states at the furthest failure, and how many checkpoints it had passed.
    furthest: (usize, Vec<State>),
    report: Report,
}

impl<'a> Descent<'a> {
    pub fn new(tree: &'a Tree, dead_ends: &'a DeadEnds, assignment: Assignment, bounds: Bounds) -> Self {
        Descent {
            tree,
            dead_ends,
            assignment,
            cursor: Cursor { variable: 1, checkpoints: 0, tied: tree.checkpoints.comparisons },
            decisions: Vec::new(),
            visits: Vec::new(),
            open: 0,
            bounded: 0,
            max_population: bounds.max_population.unwrap_or(u32::MAX).min(IMPOSSIBLE - 2),
            furthest: (0, Vec::new()),
            report: Report::default(),
        }
    }

    pub fn run(mut self, task: &Task, effort: u64, stop: &AtomicBool) -> Option<Report> {
        let mut holds =
            task.path.iter().all(|&is_alive| self.advance() && self.decide(self.choose(), is_alive));
        // Other tasks have the rest of the subtrees on the path.
        (self.open, self.report.nodes) = (self.visits.len(), 0);
        let budget = effort.max(1).saturating_mul(NODES_IN_UNIT);
        loop {
            if holds && self.advance() {
                if stop.load(Ordering::Relaxed) {
                    return None;
                }
                if self.report.nodes + NODES_IN_CANDIDATE * self.report.candidates.len() as u64 >= budget {
                    let path = self.decisions.iter().map(|decision| decision.is_alive).collect();
                    self.report.rest = Task { path, ..*task }.split();
                    break;
                }
                holds = self.decide(self.choose(), false);
            } else if let Some(variable) = self.back_up(task.root) {
                holds = self.decide(variable, true);
            } else {
                break;
            }
        }
        if let (checkpoints @ 1.., states) = &self.furthest {
            self.report.partial = Partial { checkpoints: *checkpoints, cells: self.cells(states) };
        }
        Some(self.report)
    }

    fn choose(&self) -> Variable {
        self.assignment.tightest(&self.tree.network, self.cursor.variable)
    }

    /// It returns false on a conflict.
    fn decide(&mut self, variable: Variable, is_alive: bool) -> bool {
        self.report.nodes += 1;
        self.decisions.push(Decision {
            variable,
            cursor: self.cursor,
            trail: self.assignment.len(),
            is_alive,
        });
        self.assignment.set(&self.tree.network, variable, is_alive.into())
    }

    /// Moves the cursor to the next unknown variable. It returns false if there is nothing more to search there.
    fn advance(&mut self) -> bool {
        let sparsest = self.assignment.populations.iter().copied().fold(u32::MAX, Ord::min);
        if sparsest > self.max_population {
            self.bounded = self.visits.len();
            return false;
        }
        let (states, checkpoints, cursor) =
            (&self.assignment.states, &self.tree.checkpoints, &mut self.cursor);
        while states.get(cursor.variable as usize).is_some_and(|&state| state != State::Unknown) {
            cursor.variable += 1;
        }
        let mut last_frontier = None;
        while let Some(point) = checkpoints.all.get(cursor.checkpoints) {
            if point.end > cursor.variable {
                let key = last_frontier
                    .and_then(|(point, tied)| checkpoints.key(self.tree.index, point, states, tied));
                return key.is_none_or(|key| self.visit(key, sparsest));
            }
            match checkpoints.compare(point, states, cursor.tied) {
                Ok(tied) => (cursor.tied, cursor.checkpoints) = (tied, cursor.checkpoints + 1),
                Err(Rejection::Local) => return false,
                Err(Rejection::Distant) => {
                    self.open = self.visits.len();
                    return false;
                }
            }
            if point.has_frontier() {
                last_frontier = Some((point, cursor.tied));
            }
        }
        self.open = self.visits.len();
        self.report.candidates.push_back(self.cells(&self.assignment.states));
        if self.tree.grid.problem.wanted == Wanted::Smallest {
            self.max_population = sparsest - 1;
        }
        false
    }

    /// It returns false if the frontier is a known dead end.
    fn visit(&mut self, key: Key, sparsest: u32) -> bool {
        match self.dead_ends.get(&key) {
            Some(IMPOSSIBLE) => false,
            Some(need) if need > self.max_population - sparsest => {
                self.bounded = self.visits.len();
                false
            }
            _ => {
                let population = self.assignment.populations.iter().copied().fold(0, Ord::max);
                self.visits.push(Visit {
                    key,
                    depth: self.decisions.len(),
                    nodes: self.report.nodes,
                    population,
                });
                true
            }
        }
    }

    /// Takes back the last decision for a dead cell, and all since, and gives its variable if the task has one.
    fn back_up(&mut self, root: usize) -> Option<Variable> {
        let Cursor { checkpoints, tied, .. } = self.cursor;
        if checkpoints > self.furthest.0 && tied & self.tree.checkpoints.differ == 0 {
            self.furthest.0 = checkpoints;
            self.furthest.1.clone_from(&self.assignment.states);
        }
        let depth = self.decisions.iter().rposition(|decision| !decision.is_alive);
        let Some(depth) = depth.filter(|&depth| depth >= root) else {
            self.leave_visits(root);
            return None;
        };
        self.leave_visits(depth + 1);
        let Decision { variable, cursor, trail, .. } = self.decisions[depth];
        self.cursor = cursor;
        self.assignment.truncate(&self.tree.network, trail);
        self.decisions.truncate(depth);
        Some(variable)
    }

    /// Ends the visits from this depth down, and keeps those that were dead ends.
    fn leave_visits(&mut self, depth: usize) {
        while let Some(visit) = self.visits.pop_if(|visit| visit.depth >= depth) {
            let index = self.visits.len();
            if index >= self.open && self.report.nodes - visit.nodes >= LEAST_NODES_KEPT {
                let over_the_bound = (self.max_population + 1).saturating_sub(visit.population);
                self.dead_ends
                    .insert(visit.key, if index < self.bounded { over_the_bound } else { IMPOSSIBLE });
            }
            (self.open, self.bounded) = (self.open.min(index), self.bounded.min(index));
        }
    }

    /// The live cells of generation 0.
    fn cells(&self, states: &[State]) -> Vec<Cell> {
        let grid = &self.tree.grid;
        let cells = (0..grid.problem.width).flat_map(|x| (0..grid.problem.height).map(move |y| (x, y)));
        cells.filter(|&(x, y)| states[grid.variable((x, y, 0)) as usize] == State::Alive).collect()
    }
}
