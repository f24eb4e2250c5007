//! Backtracking with propagation, for still lifes, oscillators and spaceships in a box, as in Dean Hickerson's and
//! David Bell's lifesrc.
//!
//! **What fits.** Generations 0 to P - 1 lie in one fixed box, and generation P is generation 0 moved by the shift. So
//! a ship fits if, from some phase on, it stays in the box for a whole period; then the box moves on by the shift. A
//! glider needs 4×4. The rule holds on the whole plane, so nothing is born outside. A drawing gives generation 0.
//!
//! **Variables.** Each cell in each phase is a variable, and those that the symmetry makes equal are one. A constraint
//! ties a neighbourhood to its centre a generation later. The search sets the first unknown variable, dead and then
//! alive, and a table gives all that each constraint then implies, in any rule. Variables run line by line across the
//! narrower side of the box, since the time grows exponentially with the length of a line.
//!
//! **Symmetry breaking.** One find is many solutions: it has places, phases and orientations. Only the greatest is
//! searched for, which divides the work by up to 8P. The same comparisons rule out the smaller periods.
//!
//! **Dead ends.** What lies past a cell depends only on the last two lines, the *frontier*, and on which comparisons
//! are still tied. Where the search comes back with nothing it keeps the frontier, and never passes it again. So a
//! search for an oscillator does not list every still life on the way. Under a population bound it keeps how many more
//! cells a solution would need.
//!
//! **Tasks.** A task is a path of decisions, from which a worker goes on. Dead ends cut only subtrees with no
//! candidate, so they change how far a task gets with its effort, and never the candidates or their order.

mod checkpoints;
mod comparisons;
mod dead_ends;
mod descent;
mod grid;
mod implications;
mod plan;
mod propagation;

use crate::error::refuse;
use crate::method::{Bounds, Method, Resources, Status};
use crate::problem::BoxProblem;
use crate::{Cell, SearchError};
use checkpoints::Checkpoints;
use dead_ends::DeadEnds;
use descent::Descent;
use grid::Grid;
use plan::{Plan, Report, Task};
use propagation::{Assignment, Network};
use std::sync::atomic::AtomicBool;

/// The most that a box's cells times its period may be.
const MOST_SITES: usize = 1 << 18;

/// Upper bounds on the bytes for each site, in the tables and in each worker.
const SHARED_BYTES: usize = 400;
const WORKER_BYTES: usize = 120;

pub(crate) struct Backtrack {
    grid: Grid,
    network: Network,
    checkpoints: Checkpoints,
    /// It is `None` if the drawing contradicts itself.
    initial: Option<Assignment>,
    dead_ends: DeadEnds,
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
        let sites = (width + 2 + shift.0.abs()) as usize * (height + 2 + shift.1.abs()) as usize;
        let needed =
            (sites * period as usize).saturating_mul(SHARED_BYTES + resources.threads * WORKER_BYTES);
        let spare = resources.memory.checked_sub(needed).ok_or(SearchError::Memory(needed))?;
        let grid = Grid::new(problem);
        let network = Network::new(&grid);
        let checkpoints = Checkpoints::new(&grid, &network.constraints, &comparisons::comparisons(&grid));
        let initial = Assignment::initial(&grid, &network);
        Ok(Backtrack { grid, network, checkpoints, initial, dead_ends: DeadEnds::new(spare) })
    }

    fn plan(&self) -> Plan {
        Plan::new()
    }

    fn worker(&self) {}

    fn next_task(&self, plan: &mut Plan, _: Bounds) -> Option<Task> {
        plan.next_task()
    }

    fn run(&self, _: &mut (), task: &Task, bounds: Bounds, stop: &AtomicBool) -> Option<Report> {
        let Some(initial) = self.initial.clone() else { return Some(Report::default()) };
        Descent::new(self, initial, bounds.max_population).run(task, bounds, stop)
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
