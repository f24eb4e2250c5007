//! The search row by row for orthogonal ships of any length, after David Eppstein's "Searching for Spaceships".
//!
//! The rows of all a ship's phases form one sequence ([`layout`]), in which each row is constrained by the two periods
//! of rows before it. A ship is a sequence that leaves empty space and returns to it. [`walk`] searches depth first,
//! and nearly all its time goes to [`lookahead`], which reads the rule from [`windows`]. [`plan`] shares the tree out
//! in branches, and [`merges`] cuts its cycles.
//!
//! The time grows so steeply with the width that narrower widths are searched first, at a cost of a few percent. A
//! wide search would otherwise spend years on its first rows while a narrow ship is seconds away.
//!
//! A ship ends at the first two rows that are empty in every phase, so one ship far behind another is not a third.
//! The exception is a period that only the two together have.

mod layout;
mod lookahead;
mod merges;
mod path;
mod plan;
#[cfg(test)]
mod tests;
mod walk;
mod windows;

use crate::error::refuse;
use crate::method::{Bounds, Method, Resources, Status};
use crate::problem::RowProblem;
use crate::{Cell, SearchError, Wanted};
use layout::Layout;
use lookahead::Lookahead;
use plan::{Plan, Settings};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use walk::{Turn, TurnReport, WORK_OF_TURN, Walker};
use windows::{MOST_COLUMNS, Window};

/// The cells of one row in one phase, a bit for each.
type Row = u32;

/// The lookahead's work in one unit of effort.
const WORK_OF_EFFORT: u64 = 200;
/// The least memory for the plan.
const LEAST_FOR_PLAN: usize = 1 << 16;

pub(crate) struct Rows {
    settings: Settings,
    /// The tables of the stage that was last asked for.
    windows: Mutex<Option<(usize, Arc<[Window]>)>>,
}

impl Rows {
    fn walker(&self, stage: usize) -> Walker {
        let layout = &self.settings.layouts[stage];
        let mut windows = self.windows.lock().unwrap_or_else(PoisonError::into_inner);
        windows.take_if(|(own, _)| *own != stage);
        let (_, windows) = windows.get_or_insert_with(|| (stage, Window::all(layout).into()));
        Walker::new(layout.clone(), Lookahead::new(layout.clone(), windows.clone()))
    }
}

impl Method for Rows {
    type Problem = RowProblem;
    type Plan = Plan;
    /// Turns in a row, and the number of the first.
    type Task = (u64, Vec<Turn>);
    type Report = Vec<TurnReport>;
    /// For one stage.
    type Worker = Option<(usize, Walker)>;

    fn new(problem: RowProblem, resources: Resources) -> Result<Rows, SearchError> {
        let layout = Layout::new(&problem);
        if layout.columns > MOST_COLUMNS {
            let most = 2 * MOST_COLUMNS;
            refuse!(
                "the width can be at most {MOST_COLUMNS}, or {most} with D2_+, or {} with gutter",
                most + 1
            );
        }
        let workers = Lookahead::bytes(&layout).saturating_mul(resources.threads);
        // A narrow family of ships may be endless, so a search for all has only the full width.
        let narrower = (3..layout.columns.saturating_sub(1)).filter(|_| problem.wanted != Wanted::All);
        let mut layouts: Vec<_> = narrower.filter_map(|columns| layout.narrowed(columns)).collect();
        layouts.push(layout);
        // An idle worker may still hold the tables of the stage before.
        let tables = layouts.iter().rev().take(2).map(|layout| Window::bytes(layout.columns)).sum();
        let fixed = workers.saturating_add(tables);
        let Some(memory) = resources.memory.checked_sub(fixed).filter(|&left| left >= LEAST_FOR_PLAN) else {
            return Err(SearchError::Memory(fixed.saturating_add(LEAST_FOR_PLAN)));
        };
        Ok(Rows { settings: Settings { layouts, wanted: problem.wanted, memory }, windows: Mutex::default() })
    }

    fn plan(&self) -> Plan {
        Plan::default()
    }

    fn worker(&self) -> Self::Worker {
        None
    }

    fn next_task(&self, plan: &mut Plan, bounds: Bounds) -> Option<Self::Task> {
        let turns = bounds.effort / (WORK_OF_TURN / WORK_OF_EFFORT);
        let task = plan.give(turns.try_into().unwrap_or(usize::MAX), bounds.max_population);
        (!task.1.is_empty()).then_some(task)
    }

    fn run(
        &self,
        worker: &mut Self::Worker,
        task: &Self::Task,
        _: Bounds,
        stop: &AtomicBool,
    ) -> Option<Self::Report> {
        let take = |turn: &Turn| {
            worker.take_if(|(stage, _)| *stage != turn.stage);
            let (_, walker) = worker.get_or_insert_with(|| (turn.stage, self.walker(turn.stage)));
            (!stop.load(Ordering::Relaxed)).then(|| walker.take(turn))
        };
        task.1.iter().map(take).collect()
    }

    fn accept(&self, plan: &mut Plan, (first, _): Self::Task, reports: Self::Report) {
        plan.take(&self.settings, first, reports);
    }

    fn next_candidate(&self, plan: &mut Plan) -> Option<Vec<Cell>> {
        plan.ships.pop_front()
    }

    fn status(&self, plan: &Plan) -> Status {
        let (layout, longest) = (&self.settings.layouts[plan.stage], &plan.longest.0);
        let stage = format!("width {}, row {}", layout.width, longest.len().div_ceil(layout.period));
        Status { nodes: plan.nodes, stage, partial: layout.cells(longest), ..Status::default() }
    }
}
