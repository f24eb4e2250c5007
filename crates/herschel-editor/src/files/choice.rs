//! Choosing among the patterns of a file that holds several.

use crate::{Editor, Purpose, Refusal, Source};
use herschel::Entry;
use std::sync::Arc;

/// The patterns that are offered. `FILE#N` opens any other.
const MOST_OFFERED: usize = 10_000;

/// The patterns of the file that was opened, and the number of the one that was read.
#[derive(Clone)]
pub struct Choice {
    pub entries: Arc<[Entry]>,
    pub number: usize,
}

impl Choice {
    pub fn of(entry: &Entry) -> Choice {
        Choice { entries: entry.all().take(MOST_OFFERED).collect(), number: entry.number() }
    }
}

impl Editor {
    /// The title of each pattern that may be chosen, in the order of their numbers.
    pub fn pattern_titles(&self) -> Result<Vec<String>, Refusal> {
        Ok(self.choice()?.entries.iter().map(Entry::title).collect())
    }

    pub(crate) fn choose_pattern(&mut self, number: usize) -> Result<(), Refusal> {
        let entry = self.choice()?.entries.get(number.wrapping_sub(1)).cloned();
        self.load(Purpose::Open(None), Source::Entry(entry.ok_or(format!("there is no pattern {number}"))?))
    }

    fn choice(&self) -> Result<&Choice, Refusal> {
        self.version.choice.as_ref().ok_or("this pattern is not from a file of several".into())
    }
}
