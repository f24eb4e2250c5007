//! The search for parents, with the SAT solver batsat.
//!
//! Each cell of each generation is a variable, and a *gate* ties it to the nine cells before it. Gates are not written
//! as clauses, of which Life would need 190 each. They are propagated from a table (`gates.rs`), which is several times
//! as quick and makes a new solver cheap. So every task starts with new solvers, and its report depends on nothing else.
//!
//! There are two kinds of task. Each ends after a number of conflicts that is its own, since the parent that a solver
//! finds depends on where it is cut short.
//!
//! - A *sweep* builds a parent a block at a time, and solves only for a window of cells round each block (`sweep.rs`).
//!   It finds most parents, but proves little.
//! - A *cube* solves for all cells at once, with a few of them fixed (`cube.rs`). If that is too hard it is split in
//!   two on one more cell. A search ends in "none" when all cubes are refuted.
//!
//! Whether the target is an orphan is the same problem for one generation, with any junk allowed. `plan.rs` puts
//! the tasks of both problems in order.

mod cube;
mod gates;
mod plan;
mod solver;
mod space;
mod sweep;
#[cfg(test)]
mod tests;

use crate::error::refuse;
use crate::method::{Bounds, Method, Resources, Status};
use crate::problem::ParentProblem;
use crate::{Cell, SearchError, Wanted};
use gates::GateTable;
use herschel::Topology;
use plan::{Goal, Plan, Report, Task, Verdict, Work};
use solver::Effort;
use space::Space;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The margin for each generation, unless one is given.
const MARGIN: i32 = 4;
/// The most cells that a search may involve, over all its generations.
const MOST_CELLS: u64 = 1 << 20;
/// The unit of the tasks' limits.
const CONFLICTS: u64 = 1 << 13;
/// The most that a task needs for each of them, and for each clause of a population bound.
const CELL_BYTES: u64 = 600;
const CLAUSE_BYTES: u64 = 80;
/// The least and the most room for a task's learnt clauses.
const LEARNT_BYTES: [usize; 2] = [4 << 20, 64 << 20];
/// The most parents that a task gives, and the most cells that their boxes may hold.
const MOST_FINDS: u64 = 256;
const MOST_FOUND_CELLS: u64 = 1 << 17;

pub(crate) struct Parent {
    problem: ParentProblem,
    table: GateTable,
    /// The margins that sweeps try. The last is that of the question.
    margins: Vec<i32>,
    /// `CONFLICTS`, except in tests.
    conflicts: u64,
    finds_per_task: usize,
    learnt_bytes: usize,
    /// How many cells of candidates may wait for their turn.
    waiting_cells: usize,
    /// A running task holds one of these, and there is memory for all. So threads never change a task's share.
    permits: Vec<Mutex<()>>,
    workers: AtomicUsize,
}

impl Parent {
    /// Checks the size of the problem, and gives the bytes that a task needs beside its learnt clauses.
    fn task_bytes(problem: &ParentProblem, margin: i32) -> Result<usize, SearchError> {
        let area = |reach: i32| {
            let side = |side: i32, board: Option<u32>| {
                (side as u64 + 2 * reach as u64).min(board.map_or(u64::MAX, u64::from))
            };
            side(problem.width, problem.topology.width()) * side(problem.height, problem.topology.height())
        };
        let cells: u64 = (1..=problem.generations).map(|generation| area(margin + generation)).sum();
        if cells > MOST_CELLS {
            refuse!(
                "a search for parents takes up to {MOST_CELLS} cells over all generations, and with a margin of \
                 {margin} this has {cells}"
            );
        }
        let counted = match problem.max_population {
            Some(most) => u64::from(most).min(area(margin) / 2),
            None if problem.wanted == Wanted::Smallest => area(margin) / 2,
            None => 0,
        };
        Ok(usize::try_from(cells * CELL_BYTES + counted * area(margin) * CLAUSE_BYTES).unwrap_or(usize::MAX))
    }

    fn orphan_problem(&self) -> ParentProblem {
        let (topology, symmetries) = (Topology::PLANE, Vec::new());
        ParentProblem { generations: 1, junk: true, topology, symmetries, ..self.problem.clone() }
    }
}

impl Method for Parent {
    type Problem = ParentProblem;
    type Plan = Plan;
    type Task = Task;
    type Report = Report;
    /// Which permit it uses.
    type Worker = usize;

    fn new(problem: ParentProblem, resources: Resources) -> Result<Parent, SearchError> {
        let generations = problem.generations;
        // With junk, cells further out than this cannot matter.
        let margin = problem.margin.unwrap_or(if problem.junk { generations } else { MARGIN * generations });
        let narrower = [generations, 2 * generations].into_iter().filter(|&narrower| narrower < margin);

        let (fixed, [least, most]) = (Parent::task_bytes(&problem, margin)?, LEARNT_BYTES);
        let for_tasks = resources.memory / 8 * 7;
        if for_tasks.saturating_sub(fixed) < least {
            return Err(SearchError::Memory(fixed.saturating_add(least).div_ceil(7).saturating_mul(8)));
        }
        let learnt_bytes = most.min(for_tasks - fixed);

        let area = (problem.width + 2 * margin) as u64 * (problem.height + 2 * margin) as u64;
        let batch = (MOST_FOUND_CELLS / area).clamp(2, MOST_FINDS);
        let finds_per_task = match problem.wanted {
            Wanted::Count(count) => count.min(batch),
            Wanted::All => batch,
            Wanted::Smallest => 1,
        };
        Ok(Parent {
            table: GateTable::new(&problem.table),
            problem,
            margins: narrower.chain([margin]).collect(),
            finds_per_task: finds_per_task as usize,
            conflicts: CONFLICTS,
            learnt_bytes,
            waiting_cells: resources.memory / 16 / size_of::<Cell>(),
            permits: (0..(for_tasks / (fixed + learnt_bytes)).min(resources.threads))
                .map(|_| Mutex::new(()))
                .collect(),
            workers: AtomicUsize::new(0),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new(&self.margins, self.problem.max_population)
    }

    fn worker(&self) -> usize {
        self.workers.fetch_add(1, Relaxed) % self.permits.len()
    }

    fn next_task(&self, plan: &mut Plan, _: Bounds) -> Option<Task> {
        plan.next_task(self.waiting_cells)
    }

    fn run(&self, permit: &mut usize, task: &Task, _: Bounds, stop: &AtomicBool) -> Option<Report> {
        let _permit = self.permits[*permit].lock().unwrap_or_else(PoisonError::into_inner);
        let effort = &mut Effort { conflicts: 0, learnt_bytes: self.learnt_bytes, stop };
        let orphan_problem = self.orphan_problem();
        let (space, most) = match task.goal {
            Goal::Orphan => (Space::new(&orphan_problem, &self.table, 1, None), 1),
            Goal::Parent { margin, max_population } => {
                (Space::new(&self.problem, &self.table, margin, max_population), self.finds_per_task)
            }
        };
        let limit = task.limit(self.conflicts, (space.goals.len() * space.generations()) as u64);
        let (mut parents, verdict) = match &task.work {
            Work::Sweep { seed } => sweep::sweep(&space, *seed, limit, effort),
            Work::Cube(cube) => cube::solve(&space, cube, most, limit, effort),
        };
        if let (Goal::Parent { .. }, [parent]) = (task.goal, &mut parents[..]) {
            // A cube must give each of its parents as it is, unless only one is wanted.
            if most == 1 || verdict == Verdict::Unknown {
                sweep::tidy(&space, parent, effort);
            }
            if most > 1 && verdict == Verdict::Unknown {
                parents = sweep::variants(&space, parent, most, effort);
            }
        }
        let parents = parents.iter().map(|parent| space.cells(&parent[0])).collect();
        (!stop.load(Relaxed)).then_some(Report { parents, verdict, conflicts: effort.conflicts })
    }

    fn accept(&self, plan: &mut Plan, task: Task, report: Report) {
        plan.accept(task, report, &self.margins);
    }

    fn next_candidate(&self, plan: &mut Plan) -> Option<Vec<Cell>> {
        let parent = plan.next_parent()?;
        if self.problem.wanted == Wanted::Smallest {
            plan.restart(&self.margins, Some(parent.len() as u32 - 1));
        }
        Some(parent)
    }

    fn status(&self, plan: &Plan) -> Status {
        plan.status()
    }
}
