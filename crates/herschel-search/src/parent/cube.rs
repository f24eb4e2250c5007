//! Solving for all of a parent at once, with a few cells fixed.

use super::plan::{Choice, Verdict};
use super::solver::{Effort, Solver};
use super::space::{Cells, History, Space};
use batsat::SolverOpts;

/// Up to `most` parents in a cube, and what is left of it.
pub fn solve<'a>(
    space: &Space<'a>,
    cube: &[Choice],
    most: usize,
    limit: u64,
    effort: &mut Effort<'a>,
) -> (Vec<History>, Verdict) {
    // A proof comes back to the same cells again and again, so it gains from a long memory.
    let options =
        SolverOpts { var_decay: 0.99, restart_first: 500, min_learnts_lim: 8000, ..Default::default() };
    let (empty, bound) =
        (vec![Cells::new(); space.generations()], space.max_population.map(|most| most as usize));
    let mut solver = Solver::new(space, &empty, &space.room, &space.goals, bound, options, effort);
    for choice in cube {
        let alive = solver.layers[choice.generation][&choice.cell];
        solver.require(vec![if choice.is_alive { alive } else { !alive }]);
    }
    let (parents, is_all) = solver.enumerate(&empty, most, limit, effort);
    if is_all {
        return (parents, Verdict::Exhausted);
    }

    // The best cell to split on divides the parents most evenly, or else has been in most conflicts.
    let cells = solver.layers.iter().enumerate().flat_map(|(generation, layer)| {
        layer.iter().map(move |(&cell, &alive)| (Choice { generation, cell, is_alive: false }, alive))
    });
    let is_free =
        |new: &Choice| cube.iter().all(|old| (old.generation, old.cell) != (new.generation, new.cell));
    let best = cells.filter(|(choice, _)| is_free(choice)).max_by_key(|(choice, alive)| {
        let with = parents.iter().filter(|parent| parent[choice.generation].contains(&choice.cell)).count();
        (with.min(parents.len() - with), solver.score(*alive))
    });
    // With every cell fixed there was only one candidate, which takes no conflict to settle.
    (parents, best.map_or(Verdict::Exhausted, |(choice, _)| Verdict::Split(choice)))
}
