//! The rule, as a theory of the SAT solver.
//!
//! A gate has ten *pins*: a neighbourhood, and then its middle cell's next state. What is known of them is a number
//! of ten ternary digits, and a table says which other pins that forces. A reason is worked out only if a conflict
//! needs it, by forgetting pins for as long as the table still shows a contradiction.

use crate::table::Table;
use batsat::{Lit, Theory, TheoryArg, lbool};

pub type Gate = [Lit; PINS];

const PINS: usize = 10;
/// The weight of each pin's digit, which is 0 if it is dead, 1 if it is alive, and 2 if that is unknown.
const WEIGHTS: [u16; PINS] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
const UNKNOWN: u16 = 2;
const STATES: usize = 3usize.pow(PINS as u32);
const ALL_UNKNOWN: u16 = STATES as u16 - 1;
const CONTRADICTION: u32 = u32::MAX;

fn digit(state: u16, pin: usize) -> u16 {
    state / WEIGHTS[pin] % 3
}

/// For each state, the unknown pins that cannot be alive, and above those the ones that cannot be dead.
pub struct GateTable(Vec<u32>);

impl GateTable {
    pub fn new(rule: &Table) -> GateTable {
        // Each state's live pins and unknown pins, and the values that the pins take in any valid completion of it.
        let (mut pins, mut possible) = (vec![(0, 0); STATES], vec![0; STATES]);
        let entry = |at: usize| {
            let (alive, unknown) = pins[at / 3];
            let (alive, unknown): (u32, u32) =
                (alive << 1 | u32::from(at % 3 == 1), unknown << 1 | u32::from(at % 3 == 2));
            pins[at] = (alive, unknown);
            possible[at] =
                match WEIGHTS.get(unknown.trailing_zeros() as usize).map(|&weight| usize::from(weight)) {
                    Some(weight) => possible[at - weight] | possible[at - 2 * weight],
                    None if rule.next(alive as usize & 511) == (alive >> 9 == 1) => {
                        alive | (alive ^ 1023) << PINS
                    }
                    None => 0,
                };
            if possible[at] == 0 { CONTRADICTION } else { !possible[at] & (unknown | unknown << PINS) }
        };
        GateTable((0..STATES).map(entry).collect())
    }
}

/// A contradictory state of a gate. If a literal was inferred from it, the state has that pin the other way.
#[derive(Clone, Copy, Default)]
struct Reason {
    gate: u32,
    state: u16,
    pin: Option<u8>,
}

pub struct Gates<'a> {
    table: &'a [u32],
    gates: Vec<Gate>,
    states: Vec<u16>,
    /// For each literal, the gates that it is in and what it takes from their states.
    uses: Vec<Vec<(u32, u16)>>,
    /// The part of the solver's trail that `states` reflects, and where each decision level starts in it.
    trail: Vec<Lit>,
    levels: Vec<usize>,
    /// For each variable, its place in the trail and why it was inferred.
    places: Vec<usize>,
    reasons: Vec<Reason>,
    /// A clause forbids these two together, so inferring both is a conflict. batsat would decay no activities after
    /// one that was raised as a theory's.
    alarms: [Lit; 2],
    explanation: Vec<Lit>,
}

impl<'a> Gates<'a> {
    pub fn new(table: &'a GateTable, gates: Vec<Gate>, variables: usize, alarms: [Lit; 2]) -> Gates<'a> {
        let mut uses = vec![Vec::new(); 2 * variables];
        for (gate, pins) in (0..).zip(&gates) {
            for (&pin, weight) in pins.iter().zip(WEIGHTS) {
                uses[pin.idx() as usize].push((gate, weight));
                uses[(!pin).idx() as usize].push((gate, 2 * weight));
            }
        }
        Gates {
            table: &table.0,
            states: vec![ALL_UNKNOWN; gates.len()],
            gates,
            uses,
            trail: Vec::new(),
            levels: Vec::new(),
            places: vec![0; variables],
            reasons: vec![Reason::default(); variables],
            alarms,
            explanation: Vec::new(),
        }
    }
}

fn variable(literal: Lit) -> usize {
    literal.var().idx() as usize
}

impl Theory for Gates<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        while let Some(&literal) = solver.model().get(self.trail.len()) {
            self.places[variable(literal)] = self.trail.len();
            self.trail.push(literal);
            let mut conflict = None;
            for &(gate, step) in &self.uses[literal.idx() as usize] {
                self.states[gate as usize] -= step;
                let state = self.states[gate as usize];
                let mut forced = self.table[usize::from(state)];
                if forced == CONTRADICTION {
                    conflict.get_or_insert(Reason { gate, state, pin: None });
                    continue;
                }
                while forced != 0 {
                    let bit = forced.trailing_zeros() as usize;
                    forced &= forced - 1;
                    let (pin, is_alive) = (bit % PINS, bit >= PINS);
                    let alive = self.gates[gate as usize][pin];
                    // One that has the other value is further on in the trail, and will show the contradiction.
                    if solver.value(alive.var()) == lbool::UNDEF {
                        solver.propagate(if is_alive { alive } else { !alive });
                        let state = state - WEIGHTS[pin] * (1 + u16::from(is_alive));
                        self.reasons[variable(alive)] = Reason { gate, state, pin: Some(pin as u8) };
                    }
                }
            }
            if let Some(reason) = conflict {
                for alarm in self.alarms {
                    solver.propagate(alarm);
                    self.reasons[variable(alarm)] = reason;
                }
                return;
            }
        }
    }

    fn explain_propagation(&mut self, literal: Lit) -> &[Lit] {
        let Reason { gate, mut state, pin: inferred } = self.reasons[variable(literal)];
        let pins = &self.gates[gate as usize];
        let (mut known, mut count) = ([(0, 0); PINS], 0);
        for pin in (0..PINS).filter(|&pin| digit(state, pin) != UNKNOWN && Some(pin as u8) != inferred) {
            known[count] = (self.places[variable(pins[pin])], pin);
            // What holds before any decision costs nothing to keep.
            count += usize::from(self.levels.first().is_some_and(|&first| known[count].0 >= first));
        }
        known[..count].sort_unstable();
        self.explanation.clear();
        for &(place, pin) in &known[..count] {
            let without = state + (UNKNOWN - digit(state, pin)) * WEIGHTS[pin];
            if self.table[usize::from(without)] == CONTRADICTION {
                state = without;
            } else {
                self.explanation.push(self.trail[place]);
            }
        }
        &self.explanation
    }

    /// The partial check has seen everything.
    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    fn pop_levels(&mut self, count: usize) {
        let level = self.levels.len() - count;
        for literal in self.trail.drain(self.levels[level]..) {
            for &(gate, step) in &self.uses[literal.idx() as usize] {
                self.states[gate as usize] += step;
            }
        }
        self.levels.truncate(level);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }
}
