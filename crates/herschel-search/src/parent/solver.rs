//! A SAT solver for a window of a parent's cells. The rest stay as they are.

use super::gates::Gates;
use super::space::{Cells, History, Space};
use crate::Cell;
use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a task has spent, and what else may stop its solvers.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub conflicts: u64,
    pub learnt_bytes: usize,
    pub stop: &'a AtomicBool,
}

impl Effort<'_> {
    pub fn is_spent(&self, limit: u64) -> bool {
        self.conflicts >= limit || self.stop.load(Relaxed)
    }
}

/// Watches the clauses that a solver learns.
struct Meter<'a> {
    effort: Effort<'a>,
    limit: u64,
    bytes: usize,
    /// For each variable, how much it has figured in them. Short clauses count for more.
    scores: Vec<u64>,
}

/// With its two watches, and the copies that growing and collecting make.
fn bytes_of(clause: &[Lit]) -> usize {
    3 * (32 + size_of_val(clause))
}

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.effort.conflicts += 1;
        self.bytes += bytes_of(clause);
        let weight = (1 << 16) / (1 + clause.len() * clause.len()) as u64;
        clause.iter().for_each(|literal| self.scores[literal.var().idx() as usize] += weight);
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes -= bytes_of(clause);
    }

    fn stop(&self) -> bool {
        self.effort.is_spent(self.limit) || self.bytes > self.effort.learnt_bytes
    }
}

type Sat<'a> = batsat::Solver<Meter<'a>>;

pub struct Solver<'a> {
    sat: Sat<'a>,
    gates: Gates<'a>,
    /// For each generation but the last, the cells that the window can affect, each with the literal "it is alive".
    pub layers: Vec<BTreeMap<Cell, Lit>>,
    /// The literals "more than 0, 1, 2… cells of the window are alive", as far as a bound was given.
    exceeds: Vec<Lit>,
}

impl<'a> Solver<'a> {
    /// The window's cells are to meet those of the `goals` that they can affect, with at most `bound` of them alive.
    pub fn new(
        space: &Space<'a>,
        rest: &History,
        window: &Cells,
        goals: &Cells,
        bound: Option<usize>,
        options: SolverOpts,
        effort: &Effort<'a>,
    ) -> Solver<'a> {
        let mut sat = Sat::new(options, Meter { effort: *effort, limit: 0, bytes: 0, scores: Vec::new() });
        // These are never decided on.
        let [yes, alarms @ ..] = [(); 3].map(|()| Lit::new(sat.new_var(lbool::UNDEF, false), true));
        sat.add_clause_reuse(&mut vec![yes]);
        sat.add_clause_reuse(&mut alarms.map(|alarm| !alarm).into());
        let constant = |is_alive| if is_alive { yes } else { !yes };

        let mut variables =
            |cells: &Cells| BTreeMap::from_iter(cells.iter().map(|&cell| (cell, variable(&mut sat))));
        let (mut layers, mut gates, mut affected) = (vec![variables(window)], Vec::new(), window.clone());
        for generation in 0..space.generations() {
            affected = space.grown(&affected, 1);
            let outputs: Vec<(Cell, Lit)> = if generation + 1 < space.generations() {
                layers.push(variables(&affected));
                layers[generation + 1].clone().into_iter().collect()
            } else {
                let cells = affected.iter().filter(|cell| goals.contains(cell));
                cells
                    .map(|cell| (*cell, constant(space.problem.target.binary_search(cell).is_ok())))
                    .collect()
            };
            let input = |cell: Cell| {
                layers[generation]
                    .get(&cell)
                    .copied()
                    .unwrap_or_else(|| constant(rest[generation].contains(&cell)))
            };
            for (cell, output) in outputs {
                let inputs = space.neighbourhood(cell).map(|cell| cell.map_or(!yes, input));
                gates.push(std::array::from_fn(|pin| inputs.get(pin).copied().unwrap_or(output)));
            }
        }

        let mut exceeds = Vec::new();
        if let Some(bound) = bound {
            let copies = |(cell, &alive)| vec![alive; space.cells([cell]).len()];
            let cells: Vec<_> = layers[0].iter().flat_map(copies).collect();
            exceeds = totalizer(&mut sat, &cells, bound + 1);
        }
        let variables = sat.num_vars() as usize;
        sat.cb_mut().scores = vec![0; variables];
        let mut solver =
            Solver { sat, gates: Gates::new(space.table, gates, variables, alarms), layers, exceeds };
        bound.inspect(|&bound| solver.lower_bound(bound));
        solver
    }

    pub fn lower_bound(&mut self, bound: usize) {
        if let Some(&exceeds) = self.exceeds.get(bound) {
            self.require(vec![!exceeds]);
        }
    }

    pub fn require(&mut self, mut clause: Vec<Lit>) {
        self.sat.add_clause_reuse(&mut clause);
    }

    pub fn exclude(&mut self, parent: &History) {
        let differs = |(cell, &alive): (_, &Lit)| if parent[0].contains(cell) { !alive } else { alive };
        self.require(self.layers[0].iter().map(differs).collect());
    }

    /// Whether there is a solution, unless the task's conflicts reach `limit` first.
    pub fn solve(&mut self, limit: u64, effort: &mut Effort<'a>) -> Option<bool> {
        let meter = self.sat.cb_mut();
        (meter.effort, meter.limit) = (*effort, limit);
        let answer = self.sat.solve_limited_th(&mut self.gates, &[]);
        *effort = self.sat.cb().effort;
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// Writes the last solution into a history.
    pub fn apply(&self, history: &mut History) {
        for (layer, cells) in self.layers.iter().zip(history) {
            for (cell, &alive) in layer {
                if self.sat.value_lit(alive) == lbool::TRUE {
                    cells.insert(*cell)
                } else {
                    cells.remove(cell)
                };
            }
        }
    }

    /// Up to `most` solutions, each written into a copy of `rest`, and whether that is all of them.
    pub fn enumerate(
        &mut self,
        rest: &History,
        most: usize,
        limit: u64,
        effort: &mut Effort<'a>,
    ) -> (Vec<History>, bool) {
        let mut found = Vec::new();
        while found.len() < most {
            match self.solve(limit, effort) {
                Some(true) => {}
                answer => return (found, answer.is_some()),
            }
            let mut history = rest.clone();
            self.apply(&mut history);
            self.exclude(&history);
            found.push(history);
        }
        (found, false)
    }

    /// How much a cell has figured in conflicts, unless its state is settled.
    pub fn score(&self, alive: Lit) -> Option<u64> {
        (self.sat.value_lvl_0(alive) == lbool::UNDEF)
            .then(|| self.sat.cb().scores[alive.var().idx() as usize])
    }
}

/// The solver tries it false first, which keeps parents sparse.
fn variable(sat: &mut Sat) -> Lit {
    Lit::new(sat.new_var_default(), true)
}

/// Bailleux and Boufkhad's unary counter. Literal `i` of the first `most` follows if more than `i` inputs are true.
fn totalizer(sat: &mut Sat, inputs: &[Lit], most: usize) -> Vec<Lit> {
    if inputs.len() < 2 {
        return inputs.into();
    }
    let (left, right) = inputs.split_at(inputs.len() / 2);
    let (left, right) = (totalizer(sat, left, most), totalizer(sat, right, most));
    let sums: Vec<_> = (0..most.min(inputs.len())).map(|_| variable(sat)).collect();
    let fewer = |counter: &[Lit], count: usize| count.checked_sub(1).map(|at| !counter[at]);
    let mut clause = Vec::new();
    for a in 0..=left.len() {
        for b in usize::from(a == 0)..=right.len().min(sums.len() - a) {
            clause.clear();
            clause.extend([fewer(&left, a), fewer(&right, b), Some(sums[a + b - 1])].into_iter().flatten());
            sat.add_clause_reuse(&mut clause);
        }
    }
    sums
}
