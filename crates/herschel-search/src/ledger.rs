//! The finds so far, and the candidates on their way to becoming finds.
//!
//! Candidates are checked in batches, on any thread. The batches are admitted in the order in which they were made, so
//! the finds do not depend on which thread was quicker.

use crate::check::Checked;
use crate::{Cell, Question, Wanted};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// In a search for the smallest, only the latest.
    pub finds: Vec<Checked>,
    batches: BTreeMap<u64, Batch>,
    #[serde(skip)]
    keys: HashSet<String>,
    /// What the finds and their keys hold, roughly.
    #[serde(skip)]
    pub bytes: usize,
}

#[derive(Serialize, Deserialize)]
enum Batch {
    Unchecked {
        candidates: Vec<Vec<Cell>>,
        #[serde(skip)]
        is_out: bool,
    },
    Checked(Vec<Checked>),
}

impl Ledger {
    /// Rebuilds what a state file leaves out.
    pub fn restore(&mut self) {
        for find in std::mem::take(&mut self.finds) {
            self.keep(find);
        }
    }

    pub fn add(&mut self, candidates: Vec<Vec<Cell>>) {
        if !candidates.is_empty() {
            let id = self.batches.last_key_value().map_or(0, |(id, _)| id + 1);
            self.batches.insert(id, Batch::Unchecked { candidates, is_out: false });
        }
    }

    pub fn next_batch(&mut self) -> Option<(u64, Vec<Vec<Cell>>)> {
        self.batches.iter_mut().find_map(|(&id, batch)| match batch {
            Batch::Unchecked { candidates, is_out: is_out @ false } => {
                *is_out = true;
                Some((id, candidates.clone()))
            }
            _ => None,
        })
    }

    pub fn accept(&mut self, id: u64, checked: Vec<Checked>, question: &Question) {
        self.batches.insert(id, Batch::Checked(checked));
        while let Some(mut first) = self.batches.first_entry()
            && let Batch::Checked(checked) = first.get_mut()
        {
            let checked = std::mem::take(checked);
            first.remove();
            for find in checked {
                let is_small = self.max_population(question).is_none_or(|most| find.min_population <= most);
                if is_small && !self.has_enough(question) && !self.keys.contains(&find.key) {
                    if question.wanted == Wanted::Smallest {
                        self.finds.clear();
                    }
                    self.keep(find);
                }
            }
        }
    }

    fn keep(&mut self, find: Checked) {
        // The vector and the set may each have twice the room that they need.
        self.bytes += 256 + 2 * find.key.len() + size_of_val(&find.cells[..]);
        self.keys.insert(find.key.clone());
        self.finds.push(find);
    }

    pub fn max_population(&self, question: &Question) -> Option<u32> {
        let smallest = self.finds.last().filter(|_| question.wanted == Wanted::Smallest);
        smallest.map(|find| find.min_population - 1).or(question.max_population)
    }

    pub fn has_enough(&self, question: &Question) -> bool {
        matches!(question.wanted, Wanted::Count(count) if self.finds.len() as u64 >= count)
    }

    pub fn is_idle(&self) -> bool {
        self.batches.is_empty()
    }
}
