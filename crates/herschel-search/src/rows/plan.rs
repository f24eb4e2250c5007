//! The branches that are left, and whose turn it is.
//!
//! Branches take turns in a queue. One that reaches the *horizon* waits, and when most are waiting the horizon moves
//! on. So short ships tend to come first, no endless branch can starve the rest, and no work is done twice. Reports
//! are taken in the order of the queue, and nothing else changes the plan, which makes the search deterministic.

use super::Row;
use super::layout::Layout;
use super::merges::Merges;
use super::path::Path;
use super::walk::{Branch, Turn, TurnReport};
use crate::{Cell, Wanted};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// A branch that reaches the horizon is split while there are fewer than this in all.
const BREADTH: usize = 64;
/// One that does not is split while fewer than this are at work, to keep many threads busy.
const AT_WORK: usize = 192;
/// It loses at most so many forks in a turn.
const MOST_SPLITS: usize = 8;
/// `BREADTH` and `AT_WORK` grow by one for so many nodes. Each branch costs some nodes whenever the horizon moves.
const NODES_FOR_BRANCH: u64 = 1 << 15;
/// This keeps a state file to a few megabytes.
const MOST_BRANCHES: usize = 1 << 14;

/// What the plan needs to know of the search.
pub(super) struct Settings {
    /// The widths to search, one after another.
    pub layouts: Vec<Layout>,
    pub wanted: Wanted,
    /// Bytes for the plan.
    pub memory: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    has_begun: bool,
    pub(super) stage: usize,
    queue: VecDeque<Turn>,
    waiting: Vec<Branch>,
    /// Turns are numbered as they leave the queue. These are the first that has not left, and the first not taken back.
    given: u64,
    taken: u64,
    /// The reports that came before their time.
    early: BTreeMap<u64, TurnReport>,
    horizon: usize,
    /// The plan lowers this itself, since the moment at which the driver does so depends on timing.
    max_population: Option<u32>,
    merges: Merges,
    pub(super) ships: VecDeque<Vec<Cell>>,
    pub(super) longest: Path,
    pub(super) nodes: u64,
}

impl Plan {
    /// Up to `most` turns, and the number of the first.
    pub(super) fn give(&mut self, most: usize, max_population: Option<u32>) -> (u64, Vec<Turn>) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.max_population = max_population;
            self.restart();
        }
        // Small shares leave turns for the other workers while an early one is out.
        let count = most.min(self.at_work() / 64).max(1).min(self.queue.len());
        self.given += count as u64;
        (self.given - count as u64, self.queue.drain(..count).collect())
    }

    pub(super) fn take(&mut self, settings: &Settings, first: u64, reports: Vec<TurnReport>) {
        self.early.extend((first..).zip(reports).filter(|&(number, _)| number >= self.taken));
        while let Some(report) = self.early.remove(&self.taken) {
            self.taken += 1;
            self.take_next(settings, report);
        }
    }

    fn at_work(&self) -> usize {
        self.queue.len() + (self.given - self.taken) as usize
    }

    /// Turns that are out will be ignored.
    fn restart(&mut self) {
        (self.taken, self.horizon) = (self.given, 1);
        self.queue.clear();
        self.waiting.clear();
        self.early.clear();
        self.merges.restart();
        self.enqueue(Branch::default());
    }

    fn enqueue(&mut self, branch: Branch) {
        self.queue.push_back(Turn {
            stage: self.stage,
            branch,
            horizon: self.horizon,
            max_population: self.max_population,
        });
    }

    fn take_next(&mut self, settings: &Settings, report: TurnReport) {
        let layout = &settings.layouts[self.stage];
        let was_bounded = self.max_population.is_some();
        self.nodes += report.nodes;
        report.ships.into_iter().for_each(|ship| self.keep(settings, ship));
        if self.max_population.is_some() != was_bounded {
            // The merges so far paid no heed to populations.
            return self.restart();
        }
        if let Some(branch) = report.rest {
            let Path(rows) = &branch.path;
            match self.merges.first_repeat(layout, rows, report.unchanged, was_bounded, settings.memory / 2) {
                Some(at) => branch.after(at).into_iter().for_each(|rest| self.enqueue(rest)),
                None => self.place(settings, branch),
            }
        }
        if self.waiting.len() > 2 * self.at_work() {
            self.horizon += layout.period.div_ceil(2);
            std::mem::take(&mut self.waiting).into_iter().for_each(|branch| self.enqueue(branch));
        } else if self.at_work() == 0 && self.merges.may_hide_ships() {
            self.restart();
        } else if self.at_work() == 0 && self.stage + 1 < settings.layouts.len() {
            (self.stage, self.merges, self.longest) = (self.stage + 1, Merges::default(), Path::default());
            self.restart();
        }
    }

    fn keep(&mut self, settings: &Settings, ship: Path) {
        let layout = &settings.layouts[self.stage];
        let population = layout.populations(&ship.0).into_iter().min().unwrap_or(0);
        match settings.wanted {
            _ if self.max_population.is_some_and(|most| population > most) => return,
            Wanted::Smallest => self.max_population = Some(population - 1),
            Wanted::Count(1) => {}
            _ => self.merges.learn(layout, &ship.0),
        }
        self.ships.push_back(layout.cells(&ship.0));
    }

    /// Splits a branch if there is room, and has it wait or take another turn. With no room, the search only deepens.
    fn place(&mut self, settings: &Settings, mut branch: Branch) {
        let depth = branch.path.0.len();
        if depth > self.longest.0.len() {
            self.longest = branch.path.clone();
        }
        // A branch that is out is held several times, and its path will grow.
        let bytes_of_branch = 256 + 4 * self.horizon * size_of::<Row>();
        let room = MOST_BRANCHES.min(settings.memory / 2 / bytes_of_branch);
        let earned = (self.nodes / NODES_FOR_BRANCH).min(MOST_BRANCHES as u64) as usize;
        let (has_arrived, branches) = (depth >= self.horizon, self.at_work() + self.waiting.len());
        let wanted = match has_arrived {
            true => usize::from(branches < BREADTH + earned),
            false => (AT_WORK + earned).saturating_sub(self.at_work()).min(MOST_SPLITS),
        };
        for others in
            std::iter::from_fn(|| branch.split_off()).take(wanted.min(room.saturating_sub(branches)))
        {
            self.enqueue(others);
        }
        if has_arrived { self.waiting.push(branch) } else { self.enqueue(branch) }
    }
}
