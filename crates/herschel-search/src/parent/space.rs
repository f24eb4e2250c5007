//! The cells that a task deals with. Under a symmetry, the least cell of each orbit stands for all of it.

use super::gates::GateTable;
use crate::Cell;
use crate::problem::ParentProblem;
use std::collections::BTreeSet;

pub type Cells = BTreeSet<Cell>;

/// The live cells of a parent, and of each generation between it and the target.
pub type History = Vec<Cells>;

pub struct Space<'a> {
    pub problem: &'a ParentProblem,
    pub table: &'a GateTable,
    pub max_population: Option<u32>,
    /// Where a parent may lie.
    pub room: Cells,
    /// The cells of the last generation whose states are prescribed.
    pub goals: Cells,
}

impl<'a> Space<'a> {
    pub fn new(
        problem: &'a ParentProblem,
        table: &'a GateTable,
        margin: i32,
        max_population: Option<u32>,
    ) -> Space<'a> {
        let mut space = Space { problem, table, max_population, room: Cells::new(), goals: Cells::new() };
        let rows = (0..problem.width).flat_map(|x| (0..problem.height).map(move |y| (x, y)));
        let inside: Cells = rows.map(|cell| space.least(cell)).collect();
        space.room = space.grown(&inside, margin);
        space.goals = if problem.junk { inside } else { space.grown(&space.room, problem.generations) };
        space
    }

    pub fn generations(&self) -> usize {
        self.problem.generations as usize
    }

    /// A cell's images, perhaps with repeats.
    pub fn orbit(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.problem.symmetries.iter().map(move |map| map.apply(cell)).chain([cell])
    }

    fn least(&self, cell: Cell) -> Cell {
        self.orbit(cell).fold(cell, Cell::min)
    }

    /// All that some cells stand for.
    pub fn cells<'c>(&self, cells: impl IntoIterator<Item = &'c Cell>) -> Vec<Cell> {
        Cells::from_iter(cells.into_iter().flat_map(|&cell| self.orbit(cell))).into_iter().collect()
    }

    /// In the order of a rule's table. Beyond a dead edge there is no cell.
    pub fn neighbourhood(&self, (x, y): Cell) -> [Option<Cell>; 9] {
        let (left, top) = (i64::from(self.problem.corner.0), i64::from(self.problem.corner.1));
        std::array::from_fn(|at| {
            let (dx, dy) = (at as i64 % 3 - 1, at as i64 / 3 - 1);
            let (x, y) = self.problem.topology.seen_at(left + i64::from(x) + dx, top + i64::from(y) + dy)?;
            Some(self.least(((x - left) as i32, (y - top) as i32)))
        })
    }

    /// The cells within so many steps.
    pub fn grown(&self, cells: &Cells, steps: i32) -> Cells {
        let (mut all, mut edge) = (cells.clone(), Vec::from_iter(cells.iter().copied()));
        for _ in 0..steps {
            edge = edge
                .iter()
                .flat_map(|&cell| self.neighbourhood(cell))
                .flatten()
                .filter(|&cell| all.insert(cell))
                .collect();
        }
        all
    }

    /// The part of the room that is within so many steps of some cells.
    pub fn window(&self, cells: &Cells, steps: i32) -> Cells {
        self.grown(cells, steps).into_iter().filter(|cell| self.room.contains(cell)).collect()
    }
}
