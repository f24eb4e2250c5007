//! The proof that a pattern on the plane has settled.
//!
//! 1. [`divide()`] cuts the cells into *parts*, each of which repeats when it is run alone, in place or moved.
//!    Parts of one velocity are kept too far apart to see each other, so they never meet.
//! 2. A part's cells are then known at every time, past and future. [`Recogniser::last_meeting`] finds the times at which
//!    parts of different velocities are near, which are finitely many, and checks each against the rule.
//! 3. If the last meeting lies in the past, the future is the union of the parts for ever. If not,
//!    [`Recogniser::kept_apart`] joins what may be a loop into one part, and asks again.
//!
//! The division into parts is heuristic, but a bad division can only fail: whatever is accepted has been simulated.
//!
//! A *time* counts generations from any even generation, so its parity tells a B0 rule's table.

mod cells;
mod clusters;
mod cycle;
mod divide;
mod meeting;
mod recogniser;
mod scratch;
mod separate;

pub(crate) use cells::{Cell, Extent, REACH, cells_of, flip, pattern_of, read_tile};
pub(crate) use clusters::{Clusters, DisjointSets, clusters};
pub(crate) use cycle::{Identity, Part, Velocity, image};
pub(crate) use divide::divide;
pub(crate) use meeting::near_times;
pub(crate) use recogniser::Recogniser;

/// Long work asks this whether to continue. Its result means nothing once the answer has been no.
pub(crate) type ShouldContinue<'a> = &'a mut dyn FnMut() -> bool;

/// The cells of some parts at one time.
pub(crate) fn cells_at<'a>(parts: impl IntoIterator<Item = &'a Part>, time: i64) -> Vec<Cell> {
    parts.into_iter().flat_map(|part| part.cells_at(time)).collect()
}
