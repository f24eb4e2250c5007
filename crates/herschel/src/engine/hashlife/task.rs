//! Squares whose results are under way, and what each waits for.
//!
//! The tasks that wait for one square form a list. The square holds the first [`Waiter`], and each waiter's place for
//! the result holds the next until the result arrives.

use crate::pattern::{EMPTY, Id, Quad, middle_of};
use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicU8, AtomicU32};

/// A square whose result is wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Square {
    pub id: Id,
    pub level: u32,
}

/// The quarters of a square's nine overlapping parts, from those of its four corners.
#[inline(always)]
pub(super) fn nine_quads([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let (north, south) = ([nw[1], ne[0], nw[3], ne[2]], [sw[1], se[0], sw[3], se[2]]);
    let (west, east) = ([nw[2], nw[3], sw[0], sw[1]], [ne[2], ne[3], se[0], se[1]]);
    [nw, north, ne, west, middle_of([nw, ne, sw, se]), east, sw, south, se]
}

/// What a task does once it has the results of its parts.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// Makes four squares from nine results.
    SecondHalf,
    /// Joins the results of those four.
    Join,
    /// Overlays the results of two streams.
    Overlay,
}

impl Stage {
    const ALL: [Stage; 3] = [Stage::SecondHalf, Stage::Join, Stage::Overlay];

    fn parts(self) -> usize {
        [9, 4, 2][self as usize]
    }
}

pub(super) type TaskId = u32;

/// One part of one task.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Waiter(pub u32);

impl Waiter {
    /// Ends a list.
    pub const NONE: Waiter = Waiter(0);

    pub fn new(task: TaskId, part: usize) -> Self {
        Self(task << 4 | (part as u32 + 1))
    }

    pub fn task(self) -> TaskId {
        self.0 >> 4
    }

    fn part(self) -> usize {
        (self.0 & 15) as usize - 1
    }
}

/// Threads hand a task over through `waiting` and the store's lists, so its other fields need no ordering.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Task {
    /// Empty while the task is unused.
    square: AtomicU32,
    level: AtomicU32,
    stage: AtomicU8,
    /// A bit for each part whose result has not arrived.
    waiting: AtomicU32,
    parts: [AtomicU32; 9],
}

impl Task {
    #[inline(always)]
    pub fn square(&self) -> Square {
        Square { id: self.square.load(Relaxed), level: self.level.load(Relaxed) }
    }

    #[inline(always)]
    pub fn set_square(&self, Square { id, level }: Square) {
        self.square.store(id, Relaxed);
        self.level.store(level, Relaxed);
    }

    #[inline(always)]
    pub fn stage(&self) -> Stage {
        Stage::ALL[usize::from(self.stage.load(Relaxed))]
    }

    /// Sets what comes next, with the parts that are among the `waiting` bits and the `results` of the others.
    #[inline(always)]
    pub fn wait_for<const N: usize>(&self, stage: Stage, results: [Id; N], waiting: u32) {
        self.stage.store(stage as u8, Relaxed);
        self.waiting.store(waiting, Relaxed);
        self.parts.iter().zip(results).for_each(|(part, result)| part.store(result, Relaxed));
    }

    #[inline(always)]
    pub fn results<const N: usize>(&self) -> [Id; N] {
        std::array::from_fn(|at| self.parts[at].load(Relaxed))
    }

    /// The square that a waiter is about to wait for. The halves of an overlay have its own level.
    #[inline(always)]
    pub fn part_of(&self, waiter: Waiter) -> Square {
        let level = self.level.load(Relaxed) - u32::from(self.stage.load(Relaxed) != Stage::Overlay as u8);
        Square { id: self.parts[waiter.part()].load(Relaxed), level }
    }

    #[inline(always)]
    pub fn next_after(&self, waiter: Waiter) -> Waiter {
        Waiter(self.parts[waiter.part()].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_next_after(&self, waiter: Waiter, next: Waiter) {
        self.parts[waiter.part()].store(next.0, Relaxed);
    }

    /// Returns whether that was the last result. The caller then has the task to itself.
    #[inline(always)]
    pub fn deliver(&self, waiter: Waiter, result: Id, shared: bool) -> bool {
        let bit = 1 << waiter.part();
        self.parts[waiter.part()].store(result, Relaxed);
        if shared {
            return self.waiting.fetch_sub(bit, AcqRel) == bit;
        }
        let waiting = self.waiting.load(Relaxed) - bit;
        self.waiting.store(waiting, Relaxed);
        waiting == 0
    }
}

#[derive(Default)]
pub(super) struct Tasks {
    all: Vec<Task>,
    /// The unused tasks that no worker holds.
    unused: Mutex<Vec<TaskId>>,
}

impl Tasks {
    #[inline(always)]
    pub fn get(&self, task: TaskId) -> &Task {
        &self.all[task as usize]
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<Task>()
    }

    /// Makes sure that there are this many unused tasks.
    pub fn reserve(&mut self, count: usize) {
        let (unused, old) = (self.unused.get_mut().expect("no worker panicked"), self.all.len());
        if unused.len() < count {
            self.all.resize_with(old + count.max(old / 2), Task::default);
            unused.extend((old as TaskId..self.all.len() as TaskId).rev());
        }
    }

    /// Keeps a worker's `own` unused tasks between `count` and a few times that. Returns false if too few are left.
    #[inline(always)]
    pub fn restock(&self, own: &mut Vec<TaskId>, count: usize) -> bool {
        if !(count..=16 * count).contains(&own.len()) {
            let mut unused = self.unused.lock().expect("no worker panicked");
            unused.append(own);
            let rest = unused.len().saturating_sub(4 * count);
            own.extend(unused.drain(rest..));
        }
        own.len() >= count
    }

    /// Ends every task, and gives its square to `release`.
    pub fn clear(&mut self, mut release: impl FnMut(Id)) {
        for (id, task) in (0..).zip(&mut self.all).filter(|(_, task)| task.square().id != EMPTY) {
            release(std::mem::take(task.square.get_mut()));
            self.unused.get_mut().expect("no worker panicked").push(id);
        }
    }

    /// The square of each task, and the results that have arrived.
    pub fn held(&mut self) -> impl Iterator<Item = &mut Id> {
        self.all.iter_mut().filter(|task| task.square().id != EMPTY).flat_map(|task| {
            let (waiting, parts) = (*task.waiting.get_mut(), task.stage().parts());
            let arrived = (0..parts).zip(&mut task.parts).filter(move |(at, _)| waiting >> at & 1 == 0);
            arrived.map(|(_, part)| part.get_mut()).chain([task.square.get_mut()])
        })
    }
}
