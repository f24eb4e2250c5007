//! What a constraint implies, looked up by the states of its ten variables.

use crate::table::Table;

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

/// A mask of the unknown positions that must be dead, and from bit [`ALIVE`] one of those that must be alive.
pub(super) type Implied = u32;
pub(super) const ALIVE: u32 = 16;
/// No states of the unknown positions obey the rule.
pub(super) const CONFLICT: Implied = Implied::MAX;

/// It has room for any descriptor, which saves a bounds check.
pub(super) type Implications = [Implied; 1 << Descriptor::BITS];

/// Everything that follows from each descriptor.
pub(super) fn implications(table: &Table) -> Box<Implications> {
    let mut all = vec![CONFLICT; 1 << Descriptor::BITS];
    // Filling in a digit raises the descriptor, so those entries come first.
    for descriptor in (0..3 * WEIGHTS[9]).rev() {
        let digit = |position: usize| descriptor / WEIGHTS[position] % 3;
        let filled = |position: usize, state| all[usize::from(descriptor + WEIGHTS[position] * state as u16)];
        all[usize::from(descriptor)] = match (0..10).find(|&position| digit(position) == 0) {
            Some(position) => {
                let dead = filled(position, State::Dead) | 1 << position;
                dead & (filled(position, State::Alive) | 1 << ALIVE << position)
            }
            None => {
                let cells = (0..9).map(|position| usize::from(digit(position) - 1) << position).sum();
                if State::from(table.next(cells)) as u16 == digit(9) { 0 } else { CONFLICT }
            }
        };
    }
    all.into_boxed_slice().try_into().expect("it has that length")
}
