//! Setting variables, with all that follows from them, and taking them back.

use super::grid::{Constraint, DEAD, Grid, Variable};
use super::implications::{Descriptor, Implication, Implications, State, Verdict, WEIGHTS};
use std::sync::Arc;

/// A decision takes one of so many variables, from the first unknown one on.
pub(super) const WINDOW: usize = 32;

/// The constraints that a variable is in, padded with weights of 0.
#[derive(Clone, Copy, Default)]
struct Uses {
    constraints: [u32; 10],
    /// The sum over its positions in each, since a symmetry may put it in several.
    weights: [Descriptor; 10],
    /// It stands for so many cells of that phase.
    phase: u16,
    cells: u16,
}

impl Uses {
    fn population(&self, state: State) -> u32 {
        u32::from(self.cells) * u32::from(state == State::Alive)
    }
}

/// The variables and constraints, each with links to the other.
pub(super) struct Network {
    implications: Arc<Implications>,
    /// The first has only `DEAD`, and serves as padding.
    pub constraints: Vec<Constraint>,
    uses: Vec<Uses>,
}

impl Network {
    pub fn new(grid: &Grid, implications: Arc<Implications>) -> Network {
        let constraints = [vec![[DEAD; 10]], grid.constraints()].concat();
        let mut uses = vec![Uses::default(); grid.sites.len()];
        for (index, constraint) in (0..).zip(&constraints) {
            for (&variable, weight) in constraint.iter().zip(WEIGHTS).filter(|(v, _)| **v != DEAD) {
                let uses = &mut uses[variable as usize];
                let slot = uses.constraints.iter().position(|&other| other == index || other == 0);
                let slot = slot.expect("a site is in ten constraints");
                uses.constraints[slot] = index;
                uses.weights[slot] += weight;
            }
        }
        for site in grid.all_sites().filter(|site| site.2 < phases(grid)) {
            let uses = &mut uses[grid.variable(site) as usize];
            (uses.phase, uses.cells) = (site.2 as u16, uses.cells.wrapping_add(1));
        }
        Network { implications, constraints, uses }
    }
}

/// How many phases may differ in population.
fn phases(grid: &Grid) -> i32 {
    grid.problem.period / if grid.problem.glide.is_some() { 2 } else { 1 }
}

/// The states of the variables so far.
#[derive(Clone)]
pub(super) struct Assignment {
    pub states: Vec<State>,
    /// The live cells of each phase.
    pub populations: Vec<u32>,
    descriptors: Vec<Descriptor>,
    /// The variables that are set, in that order.
    trail: Vec<Variable>,
    /// Room for the constraints that may force something.
    queue: Vec<u32>,
}

impl Assignment {
    /// What follows from the box and the drawing alone, unless that is a conflict.
    pub fn initial(grid: &Grid, network: &Network) -> Option<Assignment> {
        let descriptor = |constraint: &Constraint| {
            let dead = constraint.iter().zip(WEIGHTS).filter(|(variable, _)| **variable == DEAD);
            dead.map(|(_, weight)| weight * State::Dead as Descriptor).sum()
        };
        let mut assignment = Assignment {
            states: vec![State::Unknown; grid.sites.len()],
            populations: vec![0; phases(grid) as usize],
            descriptors: network.constraints.iter().map(descriptor).collect(),
            trail: Vec::new(),
            queue: vec![0; 10 * grid.sites.len()],
        };
        assignment.states[DEAD as usize] = State::Dead;
        for (x, y, t) in grid.all_sites().filter(|site| site.2 == 0) {
            let Some(is_alive) = grid.problem.known.get(x, y) else { continue };
            let variable = grid.variable((x, y, t));
            match assignment.states[variable as usize] {
                State::Unknown => assignment.set(network, variable, is_alive.into()).then_some(())?,
                state => (state == is_alive.into()).then_some(())?,
            }
        }
        for (index, constraint) in network.constraints.iter().enumerate() {
            let implication = network.implications[usize::from(assignment.descriptors[index])];
            let (variable, state) = forced(constraint, implication);
            match implication.verdict {
                Verdict::Open => {}
                Verdict::Forces => assignment.set(network, variable, state).then_some(())?,
                Verdict::Conflict => return None,
            }
        }
        Some(assignment)
    }

    /// How many variables are set.
    pub fn len(&self) -> usize {
        self.trail.len()
    }

    /// Sets an unknown variable and all that follows. It returns false on a conflict, and leaves that to be taken back.
    pub fn set(&mut self, network: &Network, mut variable: Variable, mut state: State) -> bool {
        let (descriptors, queue) = (&mut self.descriptors[..], &mut self.queue[..]);
        let (mut head, mut tail) = (0, 0);
        loop {
            let uses = &network.uses[variable as usize];
            self.states[variable as usize] = state;
            self.trail.push(variable);
            self.populations[usize::from(uses.phase)] += uses.population(state);
            // This has no branch on a verdict, which would be hard to predict.
            let mut verdicts = 0;
            for (&constraint, weight) in uses.constraints.iter().zip(&uses.weights) {
                let descriptor = &mut descriptors[constraint as usize];
                *descriptor += weight * state as Descriptor;
                let verdict = network.implications[usize::from(*descriptor)].verdict as usize;
                queue[tail] = constraint;
                tail += verdict & Verdict::Forces as usize;
                verdicts |= verdict;
            }
            if verdicts & Verdict::Conflict as usize != 0 {
                return false;
            }
            (variable, state) = loop {
                if head == tail {
                    return true;
                }
                let constraint = queue[head] as usize;
                head += 1;
                let implication = network.implications[usize::from(descriptors[constraint])];
                if implication.verdict == Verdict::Forces {
                    break forced(&network.constraints[constraint], implication);
                }
            };
        }
    }

    /// Takes back all but the first `len` variables that were set.
    pub fn truncate(&mut self, network: &Network, len: usize) {
        let descriptors = &mut self.descriptors[..];
        for &variable in &self.trail[len..] {
            let uses = &network.uses[variable as usize];
            let state = std::mem::replace(&mut self.states[variable as usize], State::Unknown);
            self.populations[usize::from(uses.phase)] -= uses.population(state);
            for (&constraint, weight) in uses.constraints.iter().zip(&uses.weights) {
                descriptors[constraint as usize] -= weight * state as Descriptor;
            }
        }
        self.trail.truncate(len);
    }

    /// The unknown variable near `first` that is likely to force the most, whichever state it gets.
    pub fn tightest(&self, network: &Network, first: Variable) -> Variable {
        let window = self.states[first as usize..].iter().take(WINDOW).rev();
        let mut unknown = window.fold(0u32, |mask, &state| mask << 1 | u32::from(state == State::Unknown));
        let mut best = 0;
        while unknown != 0 {
            let offset = unknown.trailing_zeros();
            unknown &= unknown - 1;
            let (mut dead, mut alive) = (8, 8);
            for &constraint in &network.uses[(first + offset) as usize].constraints {
                let tightness =
                    network.implications[usize::from(self.descriptors[constraint as usize])].tightness;
                (dead, alive) = (dead + u32::from(tightness[0]), alive + u32::from(tightness[1]));
            }
            // The product favours two small branches over a tiny and a large one. Nearer variables count for more.
            let score = dead * alive * (2 * WINDOW as u32 - offset);
            best = best.max(score << WINDOW.ilog2() | offset);
        }
        first + best % WINDOW as u32
    }
}

fn forced(constraint: &Constraint, implication: Implication) -> (Variable, State) {
    (constraint[usize::from(implication.forced / 2)], State::from(implication.forced % 2 == 1))
}
