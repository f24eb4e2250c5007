//! The depth-first search of one branch, for one turn.

use super::Row;
use super::layout::{Gap, Layout, Spare};
use super::lookahead::Lookahead;
use super::path::Path;
use serde::{Deserialize, Serialize};

/// The work of one turn, which is a few milliseconds. It is fixed, so that the finds do not depend on the effort.
pub(super) const WORK_OF_TURN: u64 = 1 << 20;

/// A depth-first search that is under way: all sequences that begin with `path[..fixed]` and that, in dictionary
/// order, do not come before `path` followed by `next`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Branch {
    pub path: Path,
    pub next: Row,
    pub fixed: usize,
}

impl Branch {
    /// What follows once every sequence that begins with `path[..=at]` is done with.
    pub fn after(&self, at: usize) -> Option<Branch> {
        let row = self.path.0.get(at).filter(|_| at >= self.fixed)?;
        Some(Branch { path: Path(self.path.0[..at].to_vec()), next: row + 1, fixed: self.fixed })
    }

    /// Gives away the other values of the first row that is not fixed.
    pub fn split_off(&mut self) -> Option<Branch> {
        let others = self.after(self.fixed)?;
        self.fixed += 1;
        Some(others)
    }
}

/// A branch to search until its path has `horizon` rows, or the turn's work is done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// Which of the widths.
    pub(super) stage: usize,
    pub(super) branch: Branch,
    pub(super) horizon: usize,
    pub(super) max_population: Option<u32>,
}

/// What came of a turn.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct TurnReport {
    pub(super) ships: Vec<Path>,
    /// What is left of the branch.
    pub(super) rest: Option<Branch>,
    /// How many rows at the start of its path are still those of the turn.
    pub(super) unchanged: usize,
    pub(super) nodes: u64,
}

#[derive(Clone, Copy)]
struct Level {
    spare: Spare,
    /// Of the row's phase, down to this row.
    population: u32,
}

/// The path of the last turn stays, since the next often begins in the same way.
pub(crate) struct Walker {
    layout: Layout,
    lookahead: Lookahead,
    /// One for each of a period of empty rows, and then for each chosen row.
    levels: Vec<Level>,
}

impl Walker {
    pub(super) fn new(layout: Layout, lookahead: Lookahead) -> Walker {
        let levels = vec![Level { spare: layout.all_spare(), population: 0 }; layout.period];
        Walker { layout, lookahead, levels }
    }

    pub(super) fn take(&mut self, turn: &Turn) -> TurnReport {
        let Branch { path: Path(path), next, fixed } = &turn.branch;
        let mut report = TurnReport { unchanged: path.len(), ..TurnReport::default() };
        self.go_to(path);
        self.lookahead.seek(*next);
        let work_at_end = self.lookahead.work + WORK_OF_TURN;
        loop {
            match self.lookahead.peek() {
                None if self.depth() <= *fixed => return report,
                None => {
                    self.pop();
                    report.unchanged = report.unchanged.min(self.depth());
                }
                Some(next) if self.depth() >= turn.horizon || self.lookahead.work >= work_at_end => {
                    let path = Path(self.lookahead.rows().to_vec());
                    let fork = (*fixed..self.depth()).find(|&at| self.lookahead.has_untried(at));
                    let rest = Branch { path, next, fixed: fork.unwrap_or(self.depth()) };
                    return TurnReport { rest: Some(rest), ..report };
                }
                Some(row) => {
                    report.nodes += 1;
                    if self.push(row) && !self.goes_on(turn.max_population, &mut report.ships) {
                        self.pop();
                    }
                }
            }
        }
    }

    fn depth(&self) -> usize {
        self.lookahead.rows().len()
    }

    fn go_to(&mut self, path: &[Row]) {
        let shared = path.iter().zip(self.lookahead.rows()).take_while(|(new, old)| new == old).count();
        while self.depth() > shared {
            self.pop();
        }
        for &row in &path[shared..] {
            self.lookahead.seek(row);
            assert!(
                self.lookahead.peek() == Some(row) && self.push(row),
                "a branch's path was once accepted"
            );
        }
    }

    /// Tries the next untried value, which is `row`.
    fn push(&mut self, row: Row) -> bool {
        let (last, above) = (self.levels[self.levels.len() - 1], self.levels[self.depth()]);
        let Some(spare) = self.layout.admit(self.lookahead.rows(), row, last.spare) else {
            self.lookahead.skip();
            return false;
        };
        let is_possible = self.lookahead.push();
        if is_possible {
            self.levels.push(Level { spare, population: above.population + self.layout.population(row) });
        }
        is_possible
    }

    fn pop(&mut self) {
        self.levels.pop();
        self.lookahead.pop();
    }

    /// Whether the path is worth extending. If it is a whole ship, that is kept.
    fn goes_on(&self, max_population: Option<u32>, ships: &mut Vec<Path>) -> bool {
        let (rows, phases) = (self.lookahead.rows(), &self.levels[self.depth()..]);
        if max_population.is_some_and(|most| phases.iter().all(|phase| phase.population > most)) {
            return false;
        }
        if !self.layout.ends_in_gap(rows) {
            return true;
        }
        match self.layout.gap(phases[phases.len() - 1].spare) {
            Gap::Ship => ships.push(Path(rows.to_vec())),
            Gap::Useless => {}
            Gap::Partial => return true,
        }
        false
    }
}
