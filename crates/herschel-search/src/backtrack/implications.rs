//! What a constraint implies, looked up by the states of its ten variables.

use crate::table::Table;
use std::sync::Arc;

/// The states of a constraint's variables, as digits in base 3.
pub(super) type Descriptor = u16;

/// A variable's digit in a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Unknown,
    Dead,
    Alive,
}

impl From<bool> for State {
    fn from(alive: bool) -> State {
        if alive { State::Alive } else { State::Dead }
    }
}

/// The worth of each position in a descriptor.
pub(super) const WEIGHTS: [Descriptor; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Each unknown position may still have either state.
    #[default]
    Open,
    Forces,
    /// No states of the unknown positions obey the rule.
    Conflict,
}

/// What follows from one descriptor.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Implication {
    pub verdict: Verdict,
    /// Twice a position that is forced, plus 1 if it is alive. Any others are found once that one is set.
    pub forced: u8,
    /// How many positions would be forced, on average and in eighths, if one more were dead, and if one were alive.
    pub tightness: [u8; 2],
}

/// It has room for any descriptor, which saves a bounds check.
pub(super) type Implications = [Implication; 1 << Descriptor::BITS];

const DESCRIPTORS: usize = 3 * WEIGHTS[9] as usize;

/// In place of a mask of forced positions. It has every bit, so it drops out of an intersection.
const CONFLICT: u32 = u32::MAX;

pub(super) fn implications(table: &Table) -> Arc<Implications> {
    let mut all = vec![Implication::default(); 1 << Descriptor::BITS];
    // For each descriptor, a bit for each value of `forced` that it implies.
    let mut masks = vec![CONFLICT; DESCRIPTORS];
    // Filling in a digit raises the descriptor, so those entries come first.
    let mut digits = [State::Alive; 10];
    for descriptor in (0..DESCRIPTORS).rev() {
        let filled = |at: usize, state: State| masks[descriptor + usize::from(WEIGHTS[at]) * state as usize];
        let unknown = (0..10).filter(|&at| digits[at] == State::Unknown);
        let mask = if let Some(at) = unknown.clone().next() {
            (filled(at, State::Dead) | 1 << (2 * at)) & (filled(at, State::Alive) | 2 << (2 * at))
        } else {
            let cells = (0..9).map(|at| usize::from(digits[at] == State::Alive) << at).sum();
            if State::from(table.next(cells)) == digits[9] { 0 } else { CONFLICT }
        };
        let tightness = |state| {
            let forced: u32 = unknown.clone().map(|at| filled(at, state).count_ones()).sum();
            (8 * forced / unknown.clone().count().max(1) as u32) as u8
        };
        let implication = &mut all[descriptor];
        match mask {
            0 => implication.tightness = [tightness(State::Dead), tightness(State::Alive)],
            CONFLICT => implication.verdict = Verdict::Conflict,
            _ => (implication.verdict, implication.forced) = (Verdict::Forces, mask.trailing_zeros() as u8),
        }
        masks[descriptor] = mask;
        count_down(&mut digits);
    }
    Arc::<[_]>::from(all).try_into().ok().expect("it has that length")
}

fn count_down(digits: &mut [State]) {
    for digit in digits {
        *digit = [State::Alive, State::Unknown, State::Dead][*digit as usize];
        if *digit != State::Alive {
            break;
        }
    }
}
