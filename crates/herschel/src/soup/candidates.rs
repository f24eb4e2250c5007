//! Soups that may be among the longest-lived.
//!
//! An exact lifespan costs as much as dozens of ordinary soups. So candidates are gathered and timed from the longest
//! down, and the first few then rule out the rest.

use super::batch::FinishedSoup;
use std::cmp::Reverse;

/// The squares and parts that may be held, which is enough for a few hundred soups.
const MOST_HELD: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Candidates {
    soups: Vec<FinishedSoup>,
    held: usize,
}

impl Candidates {
    pub fn push(&mut self, soup: FinishedSoup) {
        self.held += 1 + soup.start.0.len() + soup.parts.len();
        self.soups.push(soup);
    }

    pub fn is_full(&self) -> bool {
        self.held >= MOST_HELD
    }

    /// Removes them all.
    pub fn longest_first(&mut self) -> impl Iterator<Item = FinishedSoup> {
        self.held = 0;
        self.soups.sort_unstable_by_key(|soup| Reverse(soup.may_last(0)));
        self.soups.drain(..)
    }
}
