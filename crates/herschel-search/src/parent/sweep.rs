//! Building and improving a parent one window at a time.
//!
//! Given a large field, a solver keeps undoing one part while it works on another. A sweep instead takes on the target
//! block by block, and changes only the cells near the new block. If that fails it frees more and more of them.

use super::plan::Verdict;
use super::solver::{Effort, Solver};
use super::space::{Cells, History, Space};
use crate::Cell;
use batsat::SolverOpts;
use std::collections::BTreeMap;

const BLOCK_SIDE: i32 = 8;
/// The conflicts for a block's first window. Each larger one gets twice as many.
const PATIENCE: u64 = 500;
/// The conflicts for a window of a parent that is already found.
const BRIEF: u64 = 100;

fn options() -> SolverOpts {
    SolverOpts { var_decay: 0.9, min_learnts_lim: 3000, ..Default::default() }
}

/// Cuts cells into squares, in one of eight orders and with corners that are `offset` along the diagonal.
fn blocks(cells: &Cells, order: u32, offset: i32) -> impl Iterator<Item = Cells> + use<> {
    let mut blocks = BTreeMap::<Cell, Cells>::new();
    for &(x, y) in cells {
        let place =
            |at: i32, flip| (if order & flip == 0 { at } else { -at } + offset).div_euclid(BLOCK_SIDE);
        let (across, down) = (place(x, 1), place(y, 2));
        blocks
            .entry(if order & 4 == 0 { (down, across) } else { (across, down) })
            .or_default()
            .insert((x, y));
    }
    blocks.into_values()
}

/// What the bound on the population leaves for a window.
fn allowance(space: &Space, parent: &History, window: &Cells) -> Option<usize> {
    space.max_population.map(|most| most as usize - space.cells(parent[0].difference(window)).len())
}

/// One parent, if it finds one. The seed chooses the order of the blocks.
pub fn sweep<'a>(
    space: &Space<'a>,
    seed: u32,
    limit: u64,
    effort: &mut Effort<'a>,
) -> (Vec<History>, Verdict) {
    let (mut parent, mut goals) = (vec![Cells::new(); space.generations()], Cells::new());
    let offset = -space.goals.first().map_or(0, |cell| cell.0) % BLOCK_SIDE + (seed / 8 % 8) as i32;
    for block in blocks(&space.goals, seed, offset) {
        goals.extend(&block);
        let (mut reach, mut patience) = (space.problem.generations + 2, PATIENCE);
        loop {
            let window = space.window(&block, reach);
            let is_whole = window.len() == space.room.len();
            let bound = allowance(space, &parent, &window);
            let mut solver = Solver::new(space, &parent, &window, &goals, bound, options(), effort);
            match solver.solve(if is_whole { limit } else { limit.min(effort.conflicts + patience) }, effort)
            {
                Some(true) => break solver.apply(&mut parent),
                Some(false) if is_whole => return (Vec::new(), Verdict::Exhausted),
                _ if is_whole || effort.is_spent(limit) => return (Vec::new(), Verdict::Unknown),
                _ => (reach, patience) = (reach * 3 / 2, patience * 2),
            }
        }
    }
    (vec![parent], Verdict::Unknown)
}

/// Makes each window of a parent as sparse as a little effort can.
pub fn tidy<'a>(space: &Space<'a>, parent: &mut History, effort: &mut Effort<'a>) {
    for pass in 0..2 {
        for window in blocks(&space.room, 0, 1 + pass * BLOCK_SIDE / 2) {
            let fewer = |parent: &History| space.cells(parent[0].intersection(&window)).len().checked_sub(1);
            let Some(bound) = fewer(parent).filter(|_| !effort.is_spent(u64::MAX)) else { continue };
            let mut solver =
                Solver::new(space, parent, &window, &space.goals, Some(bound), options(), effort);
            let limit = effort.conflicts + BRIEF;
            while solver.solve(limit, effort) == Some(true) {
                solver.apply(parent);
                let Some(bound) = fewer(parent) else { break };
                solver.lower_bound(bound);
            }
        }
    }
}

/// A parent, and others that differ from it in one window, up to `most` in all.
pub fn variants<'a>(
    space: &Space<'a>,
    parent: &History,
    most: usize,
    effort: &mut Effort<'a>,
) -> Vec<History> {
    let mut found = vec![parent.clone()];
    for window in blocks(&space.room, 0, 0) {
        if found.len() == most || effort.is_spent(u64::MAX) {
            break;
        }
        let bound = allowance(space, parent, &window);
        let mut solver = Solver::new(space, parent, &window, &space.goals, bound, options(), effort);
        solver.exclude(parent);
        found.extend(solver.enumerate(parent, most - found.len(), effort.conflicts + BRIEF, effort).0);
    }
    found
}
