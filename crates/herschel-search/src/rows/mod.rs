//! The search row by row for orthogonal ships of any length, after David Eppstein's "Searching for Spaceships".
//!
//! The rows of all a ship's phases form one sequence ([`layout`]), in which each row is constrained by the two periods
//! of rows before it. A ship is a sequence that leaves empty space and returns to it. [`walk`] searches depth first,
//! and nearly all its time goes to [`lookahead`], which reads the rule from [`windows`]. [`plan`] shares the tree out
//! in branches, and [`merges`] cuts its cycles.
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
use crate::{Cell, SearchError};
use layout::Layout;
use lookahead::Lookahead;
use plan::{Plan, Settings};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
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
    windows: Arc<[Window]>,
}

impl Method for Rows {
    type Problem = RowProblem;
    type Plan = Plan;
    /// Turns in a row, and the number of the first.
    type Task = (u64, Vec<Turn>);
    type Report = Vec<TurnReport>;
    type Worker = Walker;

    fn new(problem: RowProblem, resources: Resources) -> Result<Rows, SearchError> {
        let layout = Layout::new(&problem);
        if layout.columns > MOST_COLUMNS {
            refuse!("the width can be at most {MOST_COLUMNS}, or {} with D2_+ or gutter", 2 * MOST_COLUMNS);
        }
        let workers = Lookahead::bytes(&layout).saturating_mul(resources.threads);
        let fixed = Window::bytes(layout.columns).saturating_add(workers);
        let Some(memory) = resources.memory.checked_sub(fixed).filter(|&left| left >= LEAST_FOR_PLAN) else {
            return Err(SearchError::Memory(fixed.saturating_add(LEAST_FOR_PLAN)));
        };
        Ok(Rows {
            windows: Window::all(&layout).into(),
            settings: Settings { layout, wanted: problem.wanted, memory },
        })
    }

    fn plan(&self) -> Plan {
        Plan::default()
    }

    fn worker(&self) -> Walker {
        let layout = &self.settings.layout;
        Walker::new(layout.clone(), Lookahead::new(layout.clone(), self.windows.clone()))
    }

    fn next_task(&self, plan: &mut Plan, bounds: Bounds) -> Option<Self::Task> {
        let turns = bounds.effort / (WORK_OF_TURN / WORK_OF_EFFORT);
        let task = plan.give(turns.try_into().unwrap_or(usize::MAX), bounds.max_population);
        (!task.1.is_empty()).then_some(task)
    }

    fn run(
        &self,
        walker: &mut Walker,
        task: &Self::Task,
        _: Bounds,
        stop: &AtomicBool,
    ) -> Option<Self::Report> {
        task.1.iter().map(|turn| (!stop.load(Ordering::Relaxed)).then(|| walker.take(turn))).collect()
    }

    fn accept(&self, plan: &mut Plan, (first, _): Self::Task, reports: Self::Report) {
        plan.take(&self.settings, first, reports);
    }

    fn next_candidate(&self, plan: &mut Plan) -> Option<Vec<Cell>> {
        plan.ships.pop_front().map(|ship| self.settings.layout.cells(&ship.0))
    }

    fn status(&self, plan: &Plan) -> Status {
        let (layout, longest) = (&self.settings.layout, &plan.longest.0);
        let stage = format!("row {}", longest.len().div_ceil(layout.period));
        Status { nodes: plan.nodes, stage, partial: layout.cells(longest), ..Status::default() }
    }
}
