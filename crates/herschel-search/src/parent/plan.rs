//! The order of the tasks.
//!
//! The plan is one list. A report takes its task's place there, as its parents and then the tasks that are left. Only
//! the front of the list gives candidates, so their order is the same however far ahead other threads have worked.

use crate::Cell;
use crate::method::Status;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The units of conflicts for a cube at each level. The first is brief, so that other threads soon have work.
const CUBE_UNITS: [u64; 5] = [1, 8, 16, 32, 64];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub goal: Goal,
    pub work: Work,
    /// How many cubes have proved too hard on the way here, up to the last of `CUBE_UNITS`.
    pub level: usize,
}

impl Task {
    /// The conflicts that it may spend. The larger a problem is, the likelier it is that only a sweep can solve it.
    pub fn limit(&self, unit: u64, cells: u64) -> u64 {
        match self.work {
            Work::Cube(_) => unit * CUBE_UNITS[self.level],
            Work::Sweep { .. } => (unit * cells * cells.isqrt() / 12_000) << self.level,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Any cells that become the target's box in one generation.
    Orphan,
    Parent {
        margin: i32,
        max_population: Option<u32>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Sweep { seed: u32 },
    Cube(Vec<Choice>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub generation: usize,
    pub cell: Cell,
    pub is_alive: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub parents: Vec<Vec<Cell>>,
    pub verdict: Verdict,
    pub conflicts: u64,
}

/// What a task has shown, beside the parents that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// It has no other.
    Exhausted,
    /// The cube is to be searched again, with this cell dead and with it alive.
    Split(Choice),
    /// The sweep has shown nothing.
    Unknown,
}

#[derive(Serialize, Deserialize)]
enum Entry {
    Task { task: Task, is_out: bool },
    Parent(Vec<Cell>),
}

impl Entry {
    fn new(goal: Goal, work: Work, level: usize) -> Entry {
        Entry::Task { task: Task { goal, work, level }, is_out: false }
    }

    fn task(&self) -> Option<&Task> {
        if let Entry::Task { task, .. } = self { Some(task) } else { None }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    entries: VecDeque<Entry>,
    /// Whether the target is an orphan, once that is known.
    is_orphan: Option<bool>,
    conflicts: u64,
}

impl Plan {
    pub fn new(margins: &[i32], max_population: Option<u32>) -> Plan {
        let mut plan = Plan::default();
        plan.restart(margins, max_population);
        plan
    }

    /// Most targets have a parent close by, so one sweep comes before the question whether this is an orphan.
    pub fn restart(&mut self, margins: &[i32], max_population: Option<u32>) {
        let sweep = |goal| Entry::new(goal, Work::Sweep { seed: 0 }, 0);
        let whole = |goal| Entry::new(goal, Work::Cube(Vec::new()), 0);
        let goals: Vec<_> = margins.iter().map(|&margin| Goal::Parent { margin, max_population }).collect();
        self.entries = [sweep(goals[0])].into();
        if self.is_orphan.is_none() {
            self.entries.extend([sweep(Goal::Orphan), whole(Goal::Orphan)]);
        }
        self.entries.extend(goals[1..].iter().copied().map(sweep).chain([whole(goals[goals.len() - 1])]));
    }

    /// The first task that is not out, unless parents with more than `waiting_cells` come before it.
    pub fn next_task(&mut self, mut waiting_cells: usize) -> Option<Task> {
        for entry in &mut self.entries {
            match entry {
                Entry::Parent(cells) => waiting_cells = waiting_cells.checked_sub(cells.len())?,
                Entry::Task { is_out: true, .. } => {}
                Entry::Task { task, is_out } => {
                    *is_out = true;
                    return Some(task.clone());
                }
            }
        }
        None
    }

    pub fn accept(&mut self, task: Task, Report { parents, verdict, conflicts }: Report, margins: &[i32]) {
        self.conflicts += conflicts;
        let is_awaited =
            |entry: &Entry| matches!(entry, Entry::Task { task: other, is_out: true } if *other == task);
        let Some(at) = self.entries.iter().position(is_awaited) else { return };
        let later = self.entries.split_off(at).into_iter().skip(1);
        let has_parents = !parents.is_empty();
        if task.goal != Goal::Orphan {
            self.entries.extend(parents.into_iter().map(Entry::Parent));
        }
        if let (Work::Cube(cube), Verdict::Split(choice)) = (&task.work, verdict) {
            let level = (task.level + usize::from(!has_parents)).min(CUBE_UNITS.len() - 1);
            self.entries.extend((!has_parents).then(|| another_sweep(task.goal, cube, level, margins)));
            let half = |is_alive| Work::Cube([&cube[..], &[Choice { is_alive, ..choice }]].concat());
            self.entries.extend([false, true].map(|is_alive| Entry::new(task.goal, half(is_alive), level)));
        }
        self.entries.extend(later);

        let is_about_orphan = |entry: &Entry| entry.task().is_some_and(|task| task.goal == Goal::Orphan);
        if has_parents {
            self.is_orphan = Some(false);
            self.entries.retain(|entry| !is_about_orphan(entry));
        } else if task.goal == Goal::Orphan && verdict == Verdict::Exhausted {
            let is_open = |entry: &Entry| is_about_orphan(entry) && entry.task().and_then(share).is_some();
            if share(&task).is_none() || !self.entries.iter().any(is_open) {
                self.is_orphan = Some(true);
                self.entries.clear();
            }
        }
    }

    pub fn next_parent(&mut self) -> Option<Vec<Cell>> {
        match self.entries.pop_front_if(|entry| entry.task().is_none())? {
            Entry::Parent(cells) => Some(cells),
            Entry::Task { .. } => unreachable!("a task stays"),
        }
    }

    pub fn status(&self) -> Status {
        let tasks = || self.entries.iter().filter_map(Entry::task);
        let goal = tasks().next().map(|task| task.goal);
        let stage = match goal {
            None => String::new(),
            Some(Goal::Orphan) => "testing for a Garden of Eden".into(),
            Some(Goal::Parent { margin, .. }) => format!("margin {margin}"),
        };
        let is_alike = |task: &&Task| (task.goal == Goal::Orphan) == (goal == Some(Goal::Orphan));
        let done = Some(1.0 - tasks().filter(is_alike).filter_map(share).sum::<f64>());
        Status {
            nodes: self.conflicts,
            done,
            stage,
            orphan: self.is_orphan == Some(true),
            ..Status::default()
        }
    }
}

/// The part of its problem that a cube covers.
fn share(task: &Task) -> Option<f64> {
    if let Work::Cube(cube) = &task.work { Some(0.5f64.powi(cube.len() as i32)) } else { None }
}

/// Luck decides much of a sweep's time, so each cube that is too hard is followed by one with a new seed and margin.
fn another_sweep(mut goal: Goal, cube: &[Choice], level: usize, margins: &[i32]) -> Entry {
    let seed = cube
        .iter()
        .fold(1u32, |seed, choice| seed.wrapping_mul(29).wrapping_add(2 + u32::from(choice.is_alive)));
    if let Goal::Parent { margin, .. } = &mut goal {
        *margin = margins[((seed / 64) ^ seed) as usize % margins.len()];
    }
    Entry::new(goal, Work::Sweep { seed }, level)
}
