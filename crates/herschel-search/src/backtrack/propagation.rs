//! Setting variables, with all that follows from them, and taking them back.

use super::grid::{Constraint, DEAD, Grid, Variable};
use super::implications::{ALIVE, CONFLICT, Descriptor, Implications, State, WEIGHTS, implications};

/// The constraints that a variable is in, padded with weights of 0.
#[derive(Clone, Copy, Default)]
struct Uses {
    constraints: [u32; 10],
    /// The sum over its positions in each, since a symmetry may put it in several.
    weights: [Descriptor; 10],
    phase: u16,
    cells: u16,
}

/// The variables and constraints, each with links to the other.
pub(super) struct Network {
    implications: Box<Implications>,
    /// The first has only `DEAD`, and serves as padding.
    pub constraints: Vec<Constraint>,
    uses: Vec<Uses>,
}

impl Network {
    pub fn new(grid: &Grid) -> Network {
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
        Network { implications: implications(&grid.problem.table), constraints, uses }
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
        };
        assignment.states[DEAD as usize] = State::Dead;
        let known = |(x, y, t)| Some((grid.variable((x, y, t)), grid.problem.known.get(x, y)?.into()));
        let mut known = grid.all_sites().filter(|site| site.2 == 0).filter_map(known);
        let holds = known.all(|(variable, state)| assignment.enqueue(variable, state))
            && (0..network.constraints.len() as u32).all(|constraint| assignment.infer(network, constraint))
            && assignment.propagate(network, 0).is_ok();
        holds.then_some(assignment)
    }

    /// How many variables are set.
    pub fn len(&self) -> usize {
        self.trail.len()
    }

    /// Sets an unknown variable and all that follows. On a conflict it changes nothing, and returns false.
    pub fn set(&mut self, network: &Network, variable: Variable, state: State) -> bool {
        let before = self.trail.len();
        self.enqueue(variable, state);
        let Err(applied) = self.propagate(network, before) else { return true };
        for variable in self.trail.drain(applied..) {
            self.states[variable as usize] = State::Unknown;
        }
        self.truncate(network, before);
        false
    }

    /// Takes back all but the first `len` variables that were set.
    pub fn truncate(&mut self, network: &Network, len: usize) {
        let descriptors = &mut self.descriptors[..];
        for &variable in &self.trail[len..] {
            let uses = &network.uses[variable as usize];
            let state = std::mem::replace(&mut self.states[variable as usize], State::Unknown);
            self.populations[usize::from(uses.phase)] -= u32::from(uses.cells) * (state as u32 >> 1);
            for (constraint, weight) in uses.constraints.into_iter().zip(uses.weights) {
                descriptors[constraint as usize] -= weight * state as Descriptor;
            }
        }
        self.trail.truncate(len);
    }

    /// Applies the trail from `next` on to the descriptors. A conflict gives the length that was applied.
    fn propagate(&mut self, network: &Network, mut next: usize) -> Result<(), usize> {
        while let Some(&variable) = self.trail.get(next) {
            next += 1;
            let (uses, state) = (&network.uses[variable as usize], self.states[variable as usize]);
            self.populations[usize::from(uses.phase)] += u32::from(uses.cells) * (state as u32 >> 1);
            // One mask for all ten spares a branch on each, which would be hard to predict.
            let mut active = 0u32;
            let mut any = 0;
            let descriptors = &mut self.descriptors[..];
            for slot in 0..10 {
                let descriptor = &mut descriptors[uses.constraints[slot] as usize];
                *descriptor += uses.weights[slot] * state as Descriptor;
                let implied = network.implications[usize::from(*descriptor)];
                any |= implied;
                active |= u32::from(implied != 0) << slot;
            }
            if any == CONFLICT {
                return Err(next);
            }
            while active != 0 {
                if !self.infer(network, uses.constraints[active.trailing_zeros() as usize]) {
                    return Err(next);
                }
                active &= active - 1;
            }
        }
        Ok(())
    }

    /// Enqueues what one constraint implies. It returns false on a conflict.
    #[inline(always)]
    fn infer(&mut self, network: &Network, constraint: u32) -> bool {
        let mut implied = network.implications[usize::from(self.descriptors[constraint as usize])];
        if implied == CONFLICT {
            return false;
        }
        let variables = &network.constraints[constraint as usize];
        while implied != 0 {
            let bit = implied.trailing_zeros();
            if !self.enqueue(variables[(bit % ALIVE) as usize], State::from(bit >= ALIVE)) {
                return false;
            }
            implied &= implied - 1;
        }
        true
    }

    /// It returns false if the variable has the other state.
    #[inline(always)]
    fn enqueue(&mut self, variable: Variable, state: State) -> bool {
        let old = &mut self.states[variable as usize];
        if *old == State::Unknown {
            *old = state;
            self.trail.push(variable);
        }
        *old == state
    }
}
