//! One thread's share of a step.

use super::agenda::Agenda;
use super::context::Context;
use super::exchange::Exchange;
use super::round::Round;
use super::streams::Streams;
use crate::engine::Resources;

/// The clock is read after about this many squares.
const SQUARES_PER_CLOCK_READ: u64 = 1000;
/// A smaller share would take longer to hand over than to start.
const SMALLEST_SHARE: usize = 8;
const LARGEST_SHARE: usize = 256;

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub agenda: Agenda,
    pub round: Round,
    /// The rough cost of its rounds, in squares.
    pub cost: u64,
}

/// What the workers share while they run.
pub(super) struct Team<'a> {
    pub context: Context<'a>,
    pub streams: &'a Streams,
    pub exchange: Exchange,
    pub resources: &'a Resources<'a>,
}

impl Worker {
    /// Works until the step `is_done`, or any worker has another reason to stop.
    pub fn run(&mut self, team: &Team, is_done: impl Fn() -> bool) {
        let Team { mut context, streams, ref exchange, resources } = *team;
        // After a panic too, the others must not wait for ever.
        let _closer = Closer(exchange);
        let smallest_share = if resources.pool.is_eager() { 1 } else { SMALLEST_SHARE };
        let mut clock_read = self.cost;
        loop {
            if self.agenda.is_empty() {
                if is_done() {
                    return;
                }
                let prefault = || context.store.prefault(2 * exchange.workers);
                let Some(share) = exchange.take(prefault) else { return };
                share.into_iter().for_each(|square| self.agenda.queue.push(square));
            }
            while self.agenda.queue.len() >= 2 * smallest_share && exchange.has_demand() {
                exchange.give(self.agenda.queue.split_off(LARGEST_SHARE));
            }
            if !context.has_room() || !context.tasks.restock(&mut self.agenda.unused_tasks, context.width) {
                return;
            }
            context.shared = !exchange.are_others_idle();
            self.round.allocator.share(context.shared);
            self.cost += self.round.run(&context, streams, &mut self.agenda) as u64;
            if self.cost > clock_read + SQUARES_PER_CLOCK_READ {
                if resources.is_past_deadline() {
                    return;
                }
                if context.shared && !exchange.has_demand() {
                    context.store.prefault(exchange.workers / 2);
                }
                clock_read = self.cost;
            }
            if exchange.is_closed() {
                return;
            }
        }
    }
}

struct Closer<'a>(&'a Exchange);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
