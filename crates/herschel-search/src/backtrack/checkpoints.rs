//! The places in the order of variables at which the search reads its comparisons, and looks for a known dead end.

use super::comparisons::{Comparison, Kind};
use super::dead_ends::{Key, MOST_FRONTIER};
use super::grid::{Constraint, DEAD, Grid, Variable};
use super::implications::State;
use super::propagation::WINDOW;

/// Dead ends are kept at one checkpoint in so many, since a look-up costs as much as a node.
const FRONTIER_SPACING: usize = 4;

/// A set of comparisons, with a bit for each.
pub(super) type Mask = u64;

/// What to do once every variable before `end` is set.
#[derive(Default)]
pub(super) struct Checkpoint {
    pub end: Variable,
    /// The pairs that can now be read, with the bit of their comparison, and all those bits.
    pairs: Vec<(Mask, Vec<(Variable, Variable)>)>,
    reads: Mask,
    /// The comparisons that may no longer be tied.
    due: Mask,
    /// The earlier variables on which the rest of the search depends, where dead ends are kept.
    frontier: Option<Vec<Variable>>,
}

/// Why the comparisons reject an assignment.
pub(super) enum Rejection {
    /// For a reason that holds wherever the frontier and the local ties are the same.
    Local,
    /// For the sake of another orientation.
    Distant,
}

/// A checkpoint after each cell's phases.
pub(super) struct Checkpoints {
    pub all: Vec<Checkpoint>,
    /// The comparisons, all of which are tied at first.
    pub comparisons: Mask,
    /// Those of [`Kind::Differ`].
    pub differ: Mask,
    /// Those that need no earlier variables but the frontier.
    local: Mask,
}

impl Checkpoints {
    pub fn new(grid: &Grid, constraints: &[Constraint], comparisons: &[Comparison]) -> Checkpoints {
        let (count, period) = (grid.sites.len() as Variable, grid.problem.period as usize);
        let ends = (1..count).step_by(period).skip(1).chain([count]);
        let mut all: Vec<_> = ends.map(|end| Checkpoint { end, ..Checkpoint::default() }).collect();
        let mask = |kinds: &[Kind]| -> Mask {
            (0..).zip(comparisons).map(|(i, one)| Mask::from(kinds.contains(&one.kind)) << i).sum()
        };
        let (differ, local) = (mask(&[Kind::Differ]), mask(&[Kind::Differ, Kind::Phase]));

        // For each variable, the last one that shares a constraint or a local comparison with it.
        let mut reach = vec![DEAD; count as usize];
        let mut link = |variables: &[Variable], to: Variable| {
            variables.iter().for_each(|&from| reach[from as usize] = reach[from as usize].max(to));
        };
        constraints
            .iter()
            .for_each(|variables| link(variables, variables.iter().copied().fold(DEAD, Ord::max)));
        for (bit, comparison) in comparisons.iter().enumerate().map(|(i, one)| (1 << i, one)) {
            let mut ready = if comparison.kind == Kind::Duplicate { count - 1 } else { DEAD };
            let mut at = 0;
            for &(a, b) in &comparison.pairs {
                ready = ready.max(a).max(b);
                at = all.partition_point(|point| point.end <= ready);
                all[at].add(bit, (a, b));
                if local & bit != 0 {
                    link(&[a, b], ready);
                }
            }
            all[at].due |= differ & bit;
        }

        let (mut frontier, mut start) = (Vec::new(), 1);
        for point in all.iter_mut().skip(FRONTIER_SPACING - 1).step_by(FRONTIER_SPACING) {
            frontier.extend(start..point.end);
            frontier.retain(|&variable| reach[variable as usize] >= point.end);
            start = point.end;
            // While nearly all that is set is in the frontier, the search hardly ever comes by the same one twice.
            let is_useful = frontier.len() + 2 * period < point.end as usize;
            point.frontier = (is_useful && frontier.len() <= MOST_FRONTIER).then(|| frontier.clone());
        }
        let comparisons = local | mask(&[Kind::Orientation, Kind::Duplicate]);
        Checkpoints { all, comparisons, differ, local }
    }

    /// The comparisons that are still tied after a checkpoint.
    pub fn compare(&self, point: &Checkpoint, states: &[State], mut tied: Mask) -> Result<Mask, Rejection> {
        let mut less = 0;
        if tied & point.reads != 0 {
            for (bit, pairs) in &point.pairs {
                if tied & bit == 0 {
                    continue;
                }
                let mut pairs = pairs.iter().map(|&(a, b)| (states[a as usize], states[b as usize]));
                if let Some((first, _)) = pairs.find(|(a, b)| a != b) {
                    tied &= !bit;
                    less |= if first == State::Dead { bit & !self.differ } else { 0 };
                }
            }
        }
        match (tied & point.due | less & self.local, less) {
            (0, 0) => Ok(tied),
            (0, _) => Err(Rejection::Distant),
            _ => Err(Rejection::Local),
        }
    }

    /// All that the search past a checkpoint depends on, if dead ends are kept there.
    pub fn key(&self, tree: u32, point: &Checkpoint, states: &[State], tied: Mask) -> Option<Key> {
        let window = states[point.end as usize..].iter().take(WINDOW);
        let window = window.fold(0, |word, &state| word << 2 | state as u64);
        let mut key =
            Key { tree, window, end: point.end, tied: tied & self.local, frontier: Default::default() };
        for (word, variables) in key.frontier.iter_mut().zip(point.frontier.as_ref()?.chunks(64)) {
            let bits = variables.iter().map(|&variable| u64::from(states[variable as usize] == State::Alive));
            *word = bits.fold(0, |word, bit| word << 1 | bit);
        }
        Some(key)
    }
}

impl Checkpoint {
    pub fn has_frontier(&self) -> bool {
        self.frontier.is_some()
    }

    fn add(&mut self, bit: Mask, pair: (Variable, Variable)) {
        match self.pairs.last_mut() {
            Some((last, pairs)) if *last == bit => pairs.push(pair),
            _ => self.pairs.push((bit, vec![pair])),
        }
        self.reads |= bit;
    }
}
