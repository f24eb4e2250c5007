//! The least and the greatest isotropic rule in which a repeating pattern goes through the same phases.
//!
//! The neighbourhoods that occur in one period fix their transitions, and every other transition is free.

use super::{Fate, FateSearch};
use crate::engine::with_ghosts;
use crate::geometry::Topology;
use crate::pattern::{Pattern, State};
use crate::rule::Rule;

/// The most that the trees of all phases may add up to, in bytes. It takes under a second to look at them.
const MOST_BYTES: usize = 1 << 25;
/// What a generation costs beside its tree.
const GENERATION_BYTES: usize = 1 << 9;
/// What one costs on top if it touches an edge.
const EDGE_BYTES: usize = 1 << 13;

/// Added to the state of a cell that the table is not asked about: one that is dying, or outside the grid.
const SKIPPED: State = 2;

impl FateSearch<'_, '_> {
    /// The `min_rule` and `max_rule` of a fate, if it has them and they are quick to find.
    pub(super) fn rule_range(&mut self, fate: &Fate) -> Option<(Rule, Rule)> {
        let (timeline, first) = (self.timeline, &self.snapshots[0]);
        let rule =
            timeline.rule.life_like().filter(|_| fate.fate.repeats() && timeline.rule.is_isotropic())?;
        let period = u32::try_from(fate.period.as_ref()?).ok()?;
        let cost = |phase: &Pattern| phase.bytes() + GENERATION_BYTES;
        if cost(&first.pattern).saturating_mul(period as usize) > MOST_BYTES {
            return None;
        }
        // Later phases may cost more than the first.
        let mut bytes_left = 2 * MOST_BYTES;
        let (mut run, mut seen) = (timeline.enter(first).ok()?, [[false; 512]; 2]);
        for time in first.time..first.time + i64::from(period) {
            run.go_to(time, self.monitor).ok()?;
            let mut phase = run.snapshot().pattern;
            bytes_left = bytes_left.checked_sub(cost(&phase))?;
            if rule.states > 2 {
                phase = phase.map_states(|state| state.min(SKIPPED));
            }
            if let Some(surrounded) = with_outside(&phase, &timeline.topology) {
                (phase, bytes_left) = (surrounded, bytes_left.checked_sub(EDGE_BYTES)?);
            }
            phase.mark_neighbourhoods(&mut seen[(time % 2) as usize]);
        }
        Some(rule.agreeing_on(&seen).into())
    }
}

/// A phase that touches an edge of its grid, with what its cells see beyond, all of which is [`SKIPPED`].
fn with_outside(phase: &Pattern, topology: &Topology) -> Option<Pattern> {
    let near = Some(phase).filter(|_| !topology.is_plane())?.bounds()?.grown(1);
    let grid = Some(topology.extent_along(&near.grown(1))).filter(|grid| !grid.encloses(&near))?;
    let outside = Pattern::filled(&grid.grown(2), SKIPPED).difference(&Pattern::filled(&grid, 1));
    let ghosts = with_ghosts(phase, topology, &grid, 1).intersection(&outside);
    Some(phase.union(&outside.union(&ghosts.map_states(|state| state | SKIPPED))))
}

impl Fate {
    /// A sentence on the rules in which it works, if they are known.
    pub(super) fn rules_in_words(&self) -> Option<String> {
        let (least, greatest) = (self.min_rule.as_ref()?, self.max_rule.as_ref()?);
        Some(match least.life_like()?.transitions_from(&greatest.life_like()?) {
            0 => "It works in no other isotropic rule.".into(),
            1 => format!("It works in two isotropic rules, {least} and {greatest}."),
            free => format!("It works in 2^{free} isotropic rules, from {least} to {greatest}."),
        })
    }
}
