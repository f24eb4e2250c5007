//! One step of a power of two generations, which can be paused and resumed.

use super::context::{Context, WIDEST};
use super::exchange::Exchange;
use super::leaves::Leaves;
use super::round;
use super::store::{CachedResult, SquareCounts, Store, ThreadAllocator};
use super::streams::Streams;
use super::task::{Square, Tasks, Waiter};
use super::worker::{Team, Worker};
use crate::engine::Resources;
use crate::pattern::{EMPTY, Id};

/// Each square in a round keeps about a dozen others alive, so a low memory limit needs small rounds.
const BYTES_PER_SQUARE_IN_ROUND: usize = 128 << 10;

/// Room is also kept for the overlays that it may open.
const BYTES_PER_SQUARE_WITH_OVERLAYS: usize = 1 << 20;

/// Why a step is not running.
pub(super) enum Pause {
    Done,
    Deadline,
    /// The next rounds may make this many squares, and the store has no room for them.
    Room(SquareCounts),
}

pub(super) struct Step {
    /// The square whose result is wanted, while the step is under way.
    target: Option<Square>,
    log2: u32,
    odd: bool,
    tasks: Tasks,
    workers: Vec<Worker>,
    streams: Streams,
}

impl Step {
    pub fn new() -> Self {
        let (target, log2, odd, tasks, streams) = Default::default();
        Self { target, log2, odd, tasks, workers: vec![Worker::default()], streams }
    }

    /// For adding squares while no worker runs.
    pub fn allocator(&mut self) -> &mut ThreadAllocator {
        &mut self.workers[0].round.allocator
    }

    pub fn bytes(&self) -> usize {
        self.tasks.bytes() + self.streams.bytes()
    }

    /// Whether the store may hold overlays.
    pub fn has_overlays(&self) -> bool {
        self.streams.has_overlays()
    }

    /// The stages of squares that were run, and the rounds that they took.
    #[cfg(test)]
    pub fn work_and_rounds(&self) -> [usize; 2] {
        [0, 1].map(|at| self.workers.iter().map(|worker| worker.round.work_and_rounds[at]).sum())
    }

    /// The rough cost of the work since the last call, in squares.
    pub fn take_cost(&mut self) -> u64 {
        self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.cost)).sum()
    }

    /// That of the step under way, or else of the last.
    pub fn log2(&self) -> u32 {
        self.log2
    }

    pub fn is_under_way(&self, log2: u32) -> bool {
        self.target.is_some() && self.log2 == log2
    }

    pub fn start(&mut self, target: Square, log2: u32, odd: bool, store: &Store) {
        (self.target, self.log2, self.odd) = (Some(target), log2, odd);
        if !self.is_done(store) {
            store.set_cached(target.id, CachedResult::claimed(Waiter::NONE));
            self.workers[0].agenda.queue.push(target);
        }
    }

    fn is_done(&self, store: &Store) -> bool {
        self.target.is_none_or(|target| has_result(store, target, self.log2, self.odd))
    }

    /// Drops the step that is under way, if any. The results that it has finished stay in the store.
    pub fn abandon(&mut self, store: &Store) {
        if self.target.take().is_some() {
            let release = |id| store.set_cached(id, CachedResult::UNKNOWN);
            self.tasks.clear(release);
            self.workers.iter_mut().for_each(|worker| worker.agenda.clear(release));
        }
    }

    /// The result of a step that is done.
    pub fn finish(&mut self, store: &Store) -> Square {
        let target = self.target.take().expect("a step is under way");
        Square { id: store.cached(target.id).result, level: target.level - 1 }
    }

    /// Returns every square that the collection must keep with its result, and renumber.
    pub fn prepare_to_collect(&mut self) -> impl Iterator<Item = &mut Id> {
        self.streams.forget();
        let queued = self.workers.iter_mut().flat_map(|worker| {
            worker.round.allocator = ThreadAllocator::default();
            worker.agenda.queue.held()
        });
        queued.chain(self.tasks.held()).chain(self.target.as_mut().map(|target| &mut target.id))
    }

    /// Runs on up to this many `threads` until there is a reason to pause.
    pub fn run(&mut self, store: &Store, leaves: &Leaves, threads: usize, resources: &Resources) -> Pause {
        let Some(target) = self.target.filter(|_| !self.is_done(store)) else { return Pause::Done };
        let scouts: Vec<_> = self.workers.iter().map(|worker| &worker.round.scout).collect();
        self.streams.prepare(leaves, &scouts, resources);
        let bytes =
            if self.has_overlays() { BYTES_PER_SQUARE_WITH_OVERLAYS } else { BYTES_PER_SQUARE_IN_ROUND };
        let affordable = (resources.memory / bytes).max(2);
        let threads = threads.min(affordable);
        self.workers.resize_with(threads.max(self.workers.len()), Worker::default);
        let (working, resting) = self.workers.split_at_mut(threads);
        resting.iter_mut().for_each(|worker| working[0].agenda.take_over(&mut worker.agenda));

        let width = (affordable / threads).clamp(1, WIDEST);
        let wanted = round::most_new_squares(width, self.streams.has_overlays()).for_threads(threads);
        while store.has_room_for(wanted) {
            self.tasks.reserve(4 * width * threads);
            let (tasks, log2, odd) = (&self.tasks, self.log2, self.odd);
            let context = Context { store, leaves, tasks, log2, odd, shared: true, width, wanted };
            let team = Team { context, streams: &self.streams, exchange: Exchange::new(threads), resources };
            let work = |worker: &mut Worker| worker.run(&team, || has_result(store, target, log2, odd));
            resources.pool.for_each(&mut self.workers[..threads], work);
            team.exchange.into_squares().for_each(|square| self.workers[0].agenda.queue.push(square));
            if self.is_done(store) {
                return Pause::Done;
            }
            if resources.is_past_deadline() && store.has_room_for(wanted) {
                return Pause::Deadline;
            }
        }
        Pause::Room(wanted)
    }
}

fn has_result(store: &Store, Square { id, level }: Square, log2: u32, odd: bool) -> bool {
    id == EMPTY || store.cached(id).span == CachedResult::span(log2, odd, level)
}
