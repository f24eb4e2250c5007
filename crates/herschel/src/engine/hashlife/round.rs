//! A round: one stage for each of many independent squares, whose cache misses therefore overlap.

use super::agenda::Agenda;
use super::context::Context;
use super::store::{Leaf, SquareCounts, Store, ThreadAllocator};
use super::streams::{Scout, Streams, overlay};
use super::task::{Square, Stage, TaskId, nine_quads};
use crate::kernel::Scratch;
use crate::pattern::{EMPTY, Id, Quad, middle_of};

pub(super) fn most_new_squares(width: usize, has_overlays: bool) -> SquareCounts {
    // A short step opens each quarter and each of their quarters. A task that ends may make one overlay more.
    let overlays =
        if has_overlays { overlay::MOST_NEW_SQUARES.times(4 + 16 + 1) } else { SquareCounts::default() };
    SquareCounts { leaves: 9, branches: 9 }.plus(overlays).times(width)
}

/// One worker's buffers.
#[derive(Default)]
pub(super) struct Round {
    pub allocator: ThreadAllocator,
    pub scout: Scout,
    /// The squares that it starts: at the lowest level, in a full step, and in a short one.
    lowest: Vec<Id>,
    full: Vec<Square>,
    short: Vec<Square>,
    /// The tasks that it goes on with.
    halfway: Vec<TaskId>,
    ending: Vec<TaskId>,
    /// The squares to look up, and their ids.
    quads: Vec<Quad>,
    ids: Vec<Id>,
    leaves: Vec<Leaf>,
    scratch: Scratch,
    #[cfg(test)]
    pub work_and_rounds: [usize; 2],
}

impl Round {
    /// Returns its rough cost, in squares.
    pub fn run(&mut self, context: &Context, streams: &Streams, agenda: &mut Agenda) -> usize {
        let mut cost = self.choose(context, agenda);
        cost += self.scout.survey(context, streams, [&self.full, &self.short], &mut self.allocator);
        if streams.has_overlays() {
            cost += self.split_streams(context, streams, agenda);
        }
        if !self.lowest.is_empty() {
            self.step_directly(context, agenda);
        }
        if !self.short.is_empty() {
            self.take_middles(context, agenda);
        }
        self.look_up(context);
        self.request_parts(context, agenda);
        agenda.settle(context);
        cost
    }

    /// Tasks that are under way come before new squares, so that few are open at a time.
    #[inline(never)]
    fn choose(&mut self, context: &Context, agenda: &mut Agenda) -> usize {
        let Context { store, leaves, log2, width, .. } = *context;
        let Self { lowest, full, short, halfway, ending, .. } = self;
        let mut left = width;
        for (stage, chosen) in [(Stage::Join, ending), (Stage::SecondHalf, halfway)] {
            let ready = &mut agenda.ready[stage as usize];
            chosen.clear();
            if ready.len() <= left {
                std::mem::swap(ready, chosen);
            } else {
                chosen.extend(ready.drain(ready.len() - left..));
            }
            left -= chosen.len();
        }
        lowest.clear();
        full.clear();
        short.clear();
        agenda.queue.take_lowest(left, |level, ids| {
            if level == leaves.base_level() {
                return lowest.extend_from_slice(ids);
            }
            let squares = if log2 + 2 < level { &mut *short } else { &mut *full };
            for &id in ids {
                store.quad(id).into_iter().for_each(|quarter| store.prefetch_branch(quarter));
                squares.push(Square { id, level });
            }
        });
        let stages = width - left + full.len() + short.len();
        #[cfg(test)]
        {
            self.work_and_rounds[0] += stages + lowest.len();
            self.work_and_rounds[1] += 1;
        }
        stages + lowest.len() * leaves.cost()
    }

    /// Takes out the squares that hold only passing streams, whose two directions are stepped apart.
    #[inline(never)]
    fn split_streams(&mut self, context: &Context, streams: &Streams, agenda: &mut Agenda) -> usize {
        for _ in 0..context.width {
            let Some(id) = agenda.ready[Stage::Overlay as usize].pop() else { break };
            let task = context.tasks.get(id);
            let result =
                overlay::of(context.store, task.square().level - 1, task.results(), &mut self.allocator);
            agenda.close(context, id, result);
        }
        let mut visits = 0;
        for squares in [&mut self.full, &mut self.short] {
            squares.retain(|&square| {
                let halves = streams.split(context, square, &mut self.allocator, &mut visits);
                if let Some(halves) = halves {
                    let task = agenda.open(context, square);
                    agenda.request(context, task, Stage::Overlay, halves, square.level);
                }
                halves.is_none()
            });
        }
        visits
    }

    #[inline(never)]
    fn step_directly(&mut self, context: &Context, agenda: &mut Agenda) {
        let level = context.leaves.base_level();
        self.quads.clear();
        self.quads.extend(self.lowest.iter().map(|&id| context.store.quad(id)));
        self.run_kernel(context, 1 << context.log2.min(level - 2));
        for (&id, &result) in self.lowest.iter().zip(&self.ids) {
            agenda.publish(context, Square { id, level }, result);
        }
    }

    /// Steps the quads of leaves in `quads`, and puts the ids of their middles in `ids`.
    fn run_kernel(&mut self, context: &Context, generations: u32) {
        self.leaves.clear();
        context.leaves.run(
            context.store,
            &self.quads,
            (generations, context.odd),
            &mut self.leaves,
            &mut self.scratch,
        );
        self.ids.resize(self.quads.len(), EMPTY);
        context.store.leaves(&self.leaves, &mut self.ids, &mut self.allocator);
    }

    /// Puts the ids of the branches in `quads` in `ids`.
    #[inline(always)]
    fn find_branches(&mut self, store: &Store) {
        self.ids.resize(self.quads.len(), EMPTY);
        store.branches(&self.quads, &mut self.ids, &mut self.allocator);
    }

    /// The first half of a step that is too short for both: takes the middles of the nine squares as they are.
    #[inline(never)]
    fn take_middles(&mut self, context: &Context, agenda: &mut Agenda) {
        let Context { store, leaves, tasks, .. } = *context;
        // They are in order of level, and the middles of the lowest are leaves.
        let lowest = self.short.partition_point(|square| square.level == leaves.base_level() + 1);
        for range in [0..lowest, lowest..self.short.len()].into_iter().filter(|range| !range.is_empty()) {
            let squares = &self.short[range.clone()];
            self.quads.clear();
            for &square in squares {
                self.quads.extend_from_slice(&nine_quads_of(store, square, &mut self.allocator));
            }
            if range.start < lowest {
                self.run_kernel(context, 0);
            } else {
                self.quads.as_flattened().iter().for_each(|&id| store.prefetch_branch(id));
                for (nine, square) in self.quads.as_chunks_mut::<9>().0.iter_mut().zip(squares) {
                    for quad in nine {
                        *quad =
                            middle_of(quarters_of_each(store, *quad, square.level - 2, &mut self.allocator));
                    }
                }
                self.find_branches(store);
            }
            for (&square, &middles) in self.short[range].iter().zip(self.ids.as_chunks::<9>().0) {
                let task = agenda.open(context, square);
                tasks.get(task).wait_for(Stage::SecondHalf, middles, 0);
                agenda.ready[Stage::SecondHalf as usize].push(task);
            }
        }
    }

    /// Finds the squares that each stage needs: one to join, four for the second half, and five for the first.
    #[inline(never)]
    fn look_up(&mut self, context: &Context) {
        let (Context { store, tasks, .. }, quads) = (*context, &mut self.quads);
        quads.clear();
        quads.extend(self.ending.iter().map(|&task| tasks.get(task).results()));
        for &task in &self.halfway {
            let [a, b, c, d, e, f, g, h, i] = tasks.get(task).results();
            quads.extend_from_slice(&[[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        }
        for &square in &self.full {
            let [_, north, _, west, middle, east, _, south, _] =
                nine_quads_of(store, square, &mut self.allocator);
            quads.extend_from_slice(&[north, west, middle, east, south]);
        }
        self.find_branches(store);
    }

    #[inline(never)]
    fn request_parts(&mut self, context: &Context, agenda: &mut Agenda) {
        let (results, rest) = self.ids.split_at(self.ending.len());
        let (fours, fives) = rest.split_at(4 * self.halfway.len());
        for (&task, &result) in self.ending.iter().zip(results) {
            agenda.close(context, task, result);
        }
        for (&task, &four) in self.halfway.iter().zip(fours.as_chunks::<4>().0) {
            agenda.request(context, task, Stage::Join, four, context.tasks.get(task).square().level - 1);
        }
        for (&square, &[north, west, middle, east, south]) in self.full.iter().zip(fives.as_chunks().0) {
            let ([nw, ne, sw, se], task) = (context.store.quad(square.id), agenda.open(context, square));
            let nine = [nw, north, ne, west, middle, east, sw, south, se];
            agenda.request(context, task, Stage::SecondHalf, nine, square.level - 1);
        }
    }
}

#[inline(always)]
fn quarters_of_each(
    store: &Store,
    [nw, ne, sw, se]: Quad,
    level: u32,
    allocator: &mut ThreadAllocator,
) -> [Quad; 4] {
    [
        overlay::quarters(store, Square { id: nw, level }, allocator),
        overlay::quarters(store, Square { id: ne, level }, allocator),
        overlay::quarters(store, Square { id: sw, level }, allocator),
        overlay::quarters(store, Square { id: se, level }, allocator),
    ]
}

#[inline(always)]
fn nine_quads_of(store: &Store, square: Square, allocator: &mut ThreadAllocator) -> [Quad; 9] {
    nine_quads(quarters_of_each(store, store.quad(square.id), square.level - 1, allocator))
}
