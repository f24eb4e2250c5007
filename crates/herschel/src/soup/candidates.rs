//! Soups that may be among the longest-lived.
//!
//! An exact lifespan costs as much as dozens of ordinary soups. So candidates are gathered and timed from the longest
//! down, and the first few then rule out the rest.

use super::batch::FinishedSoup;
use crate::os::Instant;
use std::cmp::Reverse;
use std::time::Duration;

/// The squares and parts that may be held, which is enough for a few hundred soups.
const MOST_HELD: usize = 1 << 13;
/// A search that is stopped must still have time for all that are held.
const LONGEST_HELD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Candidates {
    soups: Vec<FinishedSoup>,
    held: usize,
    since: Option<Instant>,
}

impl Candidates {
    pub fn push(&mut self, soup: FinishedSoup) {
        self.held += 1 + soup.start.0.len() + soup.parts.len();
        self.since.get_or_insert_with(Instant::now);
        self.soups.push(soup);
    }

    pub fn are_due(&self) -> bool {
        self.held >= MOST_HELD || self.since.is_some_and(|since| since.elapsed() > LONGEST_HELD)
    }

    /// Removes them all.
    pub fn longest_first(&mut self) -> impl Iterator<Item = FinishedSoup> {
        (self.held, self.since) = (0, None);
        self.soups.sort_unstable_by_key(|soup| Reverse(soup.may_last(0)));
        self.soups.drain(..)
    }
}
