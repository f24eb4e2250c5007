//! Which paths need no search, because one with the same future has had it.
//!
//! A path's *state* is all that its future depends on: its last two periods of rows, and its spare symmetries. There
//! are finitely many, so a search that never goes on from a state twice must end, even if the rule has waves and wicks.
//! That is the only use of merging: states hardly ever recur in a search without cycles.
//!
//! A merge cannot hide that there is a ship, but it can hide a second one. So when several are wanted, a state that is
//! known to lead to a ship is never merged, and the search is repeated until it learns of no more such states. Then
//! none is missing: on a missing ship the last unknown state was reached, and nothing after it was merged.
//! Such states may form a cycle, and then the ships are endless. Each search goes round it only so many times, and the
//! next twice as many, so that every ship has its turn.

use super::Row;
use super::layout::{Layout, Spare};
use super::path::Path;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// The table of states is emptied at this size, but each merge earns it some more room.
const FIRST_ROOM: usize = 1 << 12;
const ROOM_FOR_MERGE: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Merges {
    /// Under a bound on the population, each comes with the populations of the path that reached it.
    seen: HashMap<Path, Vec<u32>>,
    /// The states that are known to lead to a ship.
    useful: HashSet<Path>,
    count: usize,
    restarts: u32,
    /// Whether this search has found new useful states, or has cut a cycle of them.
    has_learnt: bool,
}

impl Merges {
    /// Records the states after the first `known` rows of a path, and gives the index of the row that first repeats one.
    pub fn first_repeat(
        &mut self,
        layout: &Layout,
        rows: &[Row],
        known: usize,
        is_bounded: bool,
        memory: usize,
    ) -> Option<usize> {
        let bytes_of_state = 160 + 3 * layout.period * size_of::<Row>();
        let room = (FIRST_ROOM + self.count.saturating_mul(ROOM_FOR_MERGE)).min(memory / bytes_of_state);
        let states = States::of(layout, rows);
        let repeat = states.ends().filter(|&end| end > known).find(|&end| {
            let state = states.at(end);
            if self.useful.contains(&state) {
                let has_lapped = states.visits_before(end).count() > 2usize.saturating_pow(self.restarts);
                self.has_learnt |= has_lapped;
                return has_lapped;
            }
            let mut populations = if is_bounded { layout.populations(&rows[..end]) } else { Vec::new() };
            populations.rotate_left(if is_bounded { end % layout.period } else { 0 });
            let is_no_worse = |old: &Vec<u32>| old.iter().zip(&populations).all(|(old, new)| old <= new);
            // The table may have forgotten the path's own states. A cycle that is not a whole number of periods may
            // pay for itself, by putting the rear's sparsest phase behind the front's.
            let is_futile = |old: usize| !is_bounded || (end - old).is_multiple_of(layout.period);
            if self.seen.get(&state).is_some_and(is_no_worse) || states.visits_before(end).any(is_futile) {
                return true;
            }
            if self.seen.len() >= room {
                self.seen.clear();
            }
            self.seen.insert(state, populations);
            false
        })?;
        self.count += 1;
        Some(repeat - 1)
    }

    /// From now on, no state of this ship is merged.
    pub fn learn(&mut self, layout: &Layout, ship: &[Row]) {
        let states = States::of(layout, ship);
        for end in states.ends() {
            self.has_learnt |= self.useful.insert(states.at(end));
        }
    }

    /// Whether a merge since the last restart may have hidden a ship.
    pub fn may_hide_ships(&self) -> bool {
        self.has_learnt && self.count > 0
    }

    pub fn restart(&mut self) {
        *self = Merges {
            useful: std::mem::take(&mut self.useful),
            restarts: self.restarts + 1,
            ..Merges::default()
        };
    }
}

/// The states along a path, each named by the number of rows up to it.
struct States<'a> {
    layout: &'a Layout,
    rows: &'a [Row],
    spare: Vec<Spare>,
}

impl<'a> States<'a> {
    fn of(layout: &'a Layout, rows: &'a [Row]) -> States<'a> {
        let mut spare = vec![layout.all_spare()];
        for (at, &row) in rows.iter().enumerate() {
            spare.push(layout.admit(&rows[..at], row, spare[at]).expect("the path was admitted"));
        }
        States { layout, rows, spare }
    }

    fn ends(&self) -> impl Iterator<Item = usize> + use<> {
        (2 * self.layout.period..=self.rows.len()).step_by(self.step())
    }

    /// With longer blocks than one row, the layout repeats only once a period.
    fn step(&self) -> usize {
        if self.layout.block == 1 { 1 } else { self.layout.period }
    }

    fn last_rows(&self, end: usize) -> &[Row] {
        &self.rows[end - 2 * self.layout.period..end]
    }

    fn at(&self, end: usize) -> Path {
        Path([self.last_rows(end), &[self.spare[end]]].concat())
    }

    fn visits_before(&self, end: usize) -> impl Iterator<Item = usize> {
        let is_same = move |&old: &usize| {
            self.spare[old] == self.spare[end] && self.last_rows(old).iter().eq(self.last_rows(end))
        };
        self.ends().take_while(move |&old| old < end).filter(is_same)
    }
}
