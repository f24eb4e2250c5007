//! What one worker has to do next.
//!
//! Whether a part has a result, or a result completes a task, is unpredictable. So a round only lists its requests and
//! deliveries, and [`Agenda::settle`] goes through them in loops without such branches.

use super::context::{Context, WIDEST};
use super::queue::Queue;
use super::store::{CachedResult, Request};
use super::task::{Square, Stage, TaskId, Waiter};
use crate::pattern::{EMPTY, Id};

/// A round makes at most nine requests for each square, and any of them may turn into a delivery.
const LONGEST_LIST: usize = (11 * WIDEST).next_power_of_two();

#[derive(Default)]
pub(super) struct Agenda {
    pub queue: Queue,
    /// The tasks that have the results of all their parts, for each stage.
    pub ready: [Vec<TaskId>; 3],
    pub unused_tasks: Vec<TaskId>,
    /// Until it is settled, a waiter holds the part that it waits for.
    requests: List<Waiter>,
    claimed: List<Square>,
    /// Results, each with the first of those that still wait for it.
    deliveries: List<(Waiter, Id)>,
    completed: List<TaskId>,
}

impl Agenda {
    pub fn is_empty(&self) -> bool {
        self.queue.len() == 0 && self.ready.iter().all(Vec::is_empty)
    }

    /// Takes all the work of another.
    pub fn take_over(&mut self, other: &mut Agenda) {
        other.queue.take_lowest(usize::MAX, |level, ids| {
            ids.iter().for_each(|&id| self.queue.push(Square { id, level }))
        });
        self.ready.iter_mut().zip(&mut other.ready).for_each(|(ready, more)| ready.append(more));
    }

    /// Forgets its work, and gives each square that it had not started to `release`.
    pub fn clear(&mut self, release: impl Fn(Id)) {
        self.queue.take_lowest(usize::MAX, |_, ids| ids.iter().copied().for_each(&release));
        self.ready.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn open(&mut self, context: &Context, square: Square) -> TaskId {
        let task = self.unused_tasks.pop().expect("there is a task for each square of a round");
        context.tasks.get(task).set_square(square);
        task
    }

    #[inline(always)]
    pub fn close(&mut self, context: &Context, id: TaskId, result: Id) {
        let task = context.tasks.get(id);
        self.publish(context, task.square(), result);
        task.set_square(Square::default());
        self.unused_tasks.push(id);
    }

    /// Makes a task wait for the results of its `parts`, which have this `level`.
    #[inline(always)]
    pub fn request<const N: usize>(
        &mut self,
        context: &Context,
        id: TaskId,
        stage: Stage,
        parts: [Id; N],
        level: u32,
    ) {
        let (span, mut results, mut waiting) = (context.span(level), parts, 0);
        for (at, result) in results.iter_mut().enumerate() {
            let cached = context.store.cached(*result);
            let is_missing = (cached.span != span) & (*result != EMPTY);
            *result = std::hint::select_unpredictable(is_missing, *result, cached.result);
            waiting |= u32::from(is_missing) << at;
        }
        context.tasks.get(id).wait_for(stage, results, waiting);
        let mut requests = self.requests.appender();
        (0..N).for_each(|at| requests.push_if(waiting >> at & 1 == 1, Waiter::new(id, at)));
        self.completed.appender().push_if(waiting == 0, id);
    }

    #[inline(always)]
    pub fn publish(&mut self, context: &Context, square: Square, result: Id) {
        let cached = CachedResult { result, span: context.span(square.level) };
        let waiter = context.store.publish(square.id, cached, context.shared);
        self.deliveries.appender().push_if(waiter != Waiter::NONE, (waiter, result));
    }

    /// Queues the requested squares that nobody had claimed, and the tasks that now have all their results.
    #[inline(never)]
    pub fn settle(&mut self, context: &Context) {
        let Context { store, tasks, shared, .. } = *context;
        let mut claimed = self.claimed.appender();
        for &waiter in self.requests.take() {
            let task = tasks.get(waiter.task());
            let (square, link) = (task.part_of(waiter), |next| task.set_next_after(waiter, next));
            match store.request(square.id, context.span(square.level), waiter, link, shared) {
                Request::Waits { is_first } => claimed.push_if(is_first, square),
                Request::Known(result) => {
                    link(Waiter::NONE);
                    self.deliveries.appender().push_if(true, (waiter, result));
                }
            }
        }
        drop(claimed);
        self.claimed.take().iter().for_each(|&square| self.queue.push(square));
        loop {
            let mut completed = self.completed.appender();
            self.deliveries.retain(|(waiter, result)| {
                let (id, task) = (waiter.task(), tasks.get(waiter.task()));
                let next = task.next_after(*waiter);
                completed.push_if(task.deliver(*waiter, *result, shared), id);
                *waiter = next;
                next != Waiter::NONE
            });
            drop(completed);
            for &task in self.completed.take() {
                self.ready[tasks.get(task).stage() as usize].push(task);
            }
            if self.deliveries.len == 0 {
                return;
            }
        }
    }
}

/// A list that is filtered without branches: every item is written, and the length grows only for those that are kept.
struct List<T> {
    items: Box<[T; LONGEST_LIST]>,
    len: usize,
}

impl<T: Copy + Default> Default for List<T> {
    fn default() -> Self {
        Self { items: Box::new([T::default(); LONGEST_LIST]), len: 0 }
    }
}

impl<T: Copy> List<T> {
    #[inline(always)]
    fn appender(&mut self) -> Appender<'_, T> {
        Appender { len: self.len, items: &mut self.items, final_len: &mut self.len }
    }

    #[inline(always)]
    fn take(&mut self) -> &[T] {
        &self.items[..std::mem::take(&mut self.len)]
    }

    #[inline(always)]
    fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let (len, mut kept) = (std::mem::take(&mut self.len), self.appender());
        for at in 0..len {
            let mut item = kept.items[at];
            kept.push_if(keep(&mut item), item);
        }
    }
}

/// Keeps a list's length in a register.
struct Appender<'a, T> {
    items: &'a mut [T; LONGEST_LIST],
    len: usize,
    final_len: &'a mut usize,
}

impl<T> Appender<'_, T> {
    #[inline(always)]
    fn push_if(&mut self, is_kept: bool, item: T) {
        self.items[self.len % LONGEST_LIST] = item;
        self.len += usize::from(is_kept);
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.final_len = self.len;
    }
}
