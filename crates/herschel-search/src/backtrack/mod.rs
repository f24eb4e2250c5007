//! Backtracking with propagation, for still lifes, oscillators and spaceships in a box, as in Dean Hickerson's and
//! David Bell's lifesrc.
//!
//! **What fits.** Generations 0 to P - 1 lie in one fixed box, and generation P is generation 0 moved by the shift. So
//! a ship fits if, from some phase on, it stays in the box for a whole period; then the box moves on by the shift. A
//! glider needs 4×4. The rule holds on the whole plane, so nothing is born outside. A drawing gives generation 0.
//!
//! **Variables.** Each cell in each phase is a variable, and those that the symmetry makes equal are one. A constraint
//! ties a neighbourhood to its centre a generation later. Variables run line by line across the narrower side of the
//! box, since the time grows exponentially with the length of a line. The search takes the most constrained of the next
//! few, sets it dead and then alive, and looks up in a table what each constraint then implies, in any rule.
//!
//! **Symmetry breaking.** One find is many solutions: it has places, phases and orientations. Only the greatest is
//! searched for, which divides the work by up to 8P. The same comparisons rule out the smaller periods.
//!
//! **Dead ends.** What lies past a cell depends only on the last two lines, the *frontier*, and on which comparisons
//! are still tied. Where the search comes back with nothing it keeps the frontier, and never passes it again. So a
//! search for an oscillator does not list every still life on the way. Under a population bound it keeps how many more
//! cells a solution would need.
//!
//! **Inner boxes.** Backtracking gets lost in a wide box. So small boxes come first.
//!
//! **Tasks.** A task is a path of decisions, from which a worker goes on. Dead ends cut only subtrees with no
//! candidate, so they change how far a task gets with its effort, and never the candidates or their order. A path
//! means nothing under another choice of variables, so a change to that needs a new version of the state file.

mod checkpoints;
mod comparisons;
mod dead_ends;
mod descent;
mod grid;
mod implications;
mod plan;
mod propagation;
#[cfg(test)]
mod tests;

use crate::error::refuse;
use crate::method::{Bounds, Method, Resources, Status};
use crate::problem::BoxProblem;
use crate::{Cell, SearchError};
use checkpoints::Checkpoints;
use dead_ends::DeadEnds;
use descent::Descent;
use grid::Grid;
use implications::{Implications, implications};
use plan::{Plan, Report, Task};
use propagation::{Assignment, Network};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The most that a box's cells times its period may be.
const MOST_SITES: usize = 1 << 18;

/// Rough upper bounds on the bytes of the tables, of each site in a tree, and of each in a worker.
const TABLE_BYTES: u64 = 1 << 20;
const SITE_BYTES: u64 = 500;
const WORKER_BYTES: u64 = 200;

/// The most inner boxes that are searched before the whole.
const MOST_INNER_BOXES: i32 = 8;

pub(crate) struct Backtrack {
    /// The whole box, and then ever smaller ones at its middle.
    trees: Vec<Tree>,
    dead_ends: DeadEnds,
}

/// The tables for the search of one box.
struct Tree {
    index: u32,
    grid: Grid,
    network: Network,
    checkpoints: Checkpoints,
    /// It is `None` if the drawing contradicts itself.
    initial: Option<Assignment>,
}

impl Tree {
    fn new(index: u32, grid: Grid, implications: Arc<Implications>) -> Tree {
        let network = Network::new(&grid, implications);
        let checkpoints = Checkpoints::new(&grid, &network.constraints, &comparisons::comparisons(&grid));
        Tree { index, initial: Assignment::initial(&grid, &network), grid, network, checkpoints }
    }
}

/// The margins of the boxes to search. Inner ones are at least four cells narrower, so they cost little.
fn margins(problem: &BoxProblem) -> Vec<i32> {
    let widest = if problem.known.is_free() { (problem.width.min(problem.height) - 4) / 2 } else { 0 };
    [0].into_iter().chain((widest + 1 - MOST_INNER_BOXES).max(2)..=widest).collect()
}

impl Method for Backtrack {
    type Problem = BoxProblem;
    type Plan = Plan;
    type Task = Task;
    type Report = Report;
    type Worker = ();

    fn new(problem: BoxProblem, resources: Resources) -> Result<Backtrack, SearchError> {
        let BoxProblem { width, height, period, shift, .. } = problem;
        if i64::from(width) * i64::from(height) * i64::from(period) > MOST_SITES as i64 {
            refuse!("a box's width times its height times the period may be at most {MOST_SITES}");
        }
        let margins = margins(&problem);
        let sites = |margin: i32| {
            let side = |side: i32, shift: i32| (side - 2 * margin + 2 + shift.abs()) as u64;
            side(width, shift.0) * side(height, shift.1) * period as u64
        };
        let shared: u64 = margins.iter().map(|&margin| sites(margin) * SITE_BYTES).sum();
        let needed = TABLE_BYTES + shared + resources.threads as u64 * sites(0) * WORKER_BYTES;
        let needed = usize::try_from(needed).unwrap_or(usize::MAX);
        let spare = resources.memory.checked_sub(needed).ok_or(SearchError::Memory(needed))?;
        let implications = implications(&problem.table);
        let tree =
            |(index, margin)| Tree::new(index, Grid::new(problem.clone(), margin), implications.clone());
        Ok(Backtrack { trees: (0..).zip(margins).map(tree).collect(), dead_ends: DeadEnds::new(spare) })
    }

    fn plan(&self) -> Plan {
        Plan::new(self.trees.len() as u32)
    }

    fn worker(&self) {}

    fn next_task(&self, plan: &mut Plan, _: Bounds) -> Option<Task> {
        plan.next_task()
    }

    fn run(&self, _: &mut (), task: &Task, bounds: Bounds, stop: &AtomicBool) -> Option<Report> {
        let tree = &self.trees[task.tree as usize];
        let Some(initial) = tree.initial.clone() else { return Some(Report::default()) };
        Descent::new(tree, &self.dead_ends, initial, bounds).run(task, bounds.effort, stop)
    }

    fn accept(&self, plan: &mut Plan, task: Task, report: Report) {
        plan.accept(&task, report);
    }

    fn next_candidate(&self, plan: &mut Plan) -> Option<Vec<Cell>> {
        plan.next_candidate()
    }

    fn status(&self, plan: &Plan) -> Status {
        plan.status()
    }
}
