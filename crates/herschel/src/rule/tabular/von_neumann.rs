//! Von Neumann's rule of 29 states, and its extensions by Renato Nobili and Tim Hutton.
//!
//! *Transmission* cells are arrows that pass pulses on, and *confluent* cells join and split them. A pulse into empty
//! space *sensitizes* a cell, and the bits that follow choose what is built there. Ordinary and special arrows destroy
//! each other. Nobili lets two wires cross in a confluent cell. Hutton lets a single wire build and retract, and takes
//! the direction of what is built from that wire.

use super::{RuleOrigin, StateStyle, Tabular, folded};
use crate::pattern::State;
use crate::rule::names::is_same;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variant {
    JvN29,
    Nobili32,
    Hutton32,
}

const NAMES: [(&str, Variant); 5] = [
    ("JvN29", Variant::JvN29),
    ("Nobili32", Variant::Nobili32),
    ("JvN-32", Variant::Nobili32),
    ("Hutton32", Variant::Hutton32),
    ("modJvN-32", Variant::Hutton32),
];

/// Golly's, which users of these rules know.
const COLOURS: [u32; 32] = [
    0, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff, 0x6a6aff,
    0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959,
    0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c,
    0x158989,
];

/// The cell, and then the neighbours from which an arrow reaches it by heading east, north, west and south.
const ORDER: [u8; 5] = [4, 3, 7, 5, 1];

/// States up to this one are the ground state, 0, and the sensitized ones. In binary they are the bits received so far.
const LAST_SENSITIZED: State = 8;
const FIRST_ARROW: State = 9;
/// Add 1 if it has just received a pulse, and 2 if it is sending one.
const CONFLUENT: State = 25;
/// Add 1 if it is sending a pulse along its row, and 2 if along its column. One of the two is so.
const CROSSING: State = 28;

#[derive(Clone, Copy)]
struct Arrow {
    /// Quarter turns to the left from east.
    heading: u8,
    is_excited: bool,
    is_special: bool,
}

impl Arrow {
    fn of(state: State) -> Option<Arrow> {
        let bits = state.checked_sub(FIRST_ARROW).filter(|_| state < CONFLUENT)?;
        Some(Arrow { heading: bits % 4, is_excited: bits & 4 != 0, is_special: bits & 8 != 0 })
    }

    fn state(self) -> State {
        FIRST_ARROW + self.heading % 4 + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }

    fn with(self, is_special: bool, is_excited: bool) -> State {
        Arrow { is_special, is_excited, ..self }.state()
    }
}

impl Tabular {
    /// The one of the three rules that has this name.
    pub(in crate::rule) fn von_neumann(name: &str) -> Option<Self> {
        let &(_, variant) = NAMES.iter().find(|(known, _)| is_same(known, name))?;
        let (states, extension) = match variant {
            Variant::JvN29 => (29, ""),
            Variant::Nobili32 => (32, "\nTwo wires can cross in a confluent cell (29 to 31)."),
            Variant::Hutton32 => (
                32,
                "\nTwo wires can cross in a confluent cell (29 to 31).\n\
                 A single wire can build, turn and retract, and what it builds is turned with it.",
            ),
        };
        let read = |seen: PartialNeighbourhood, depth: usize, state| match depth {
            0 => PartialNeighbourhood { centre: state, ..seen },
            _ => seen.beside(state, depth as u8 - 1, variant),
        };
        let diagram = folded(states, &ORDER, read, |seen| seen.next(variant));
        let description = format!(
            "Arrows (states 9 to 24) carry pulses, and confluent cells (25 to 28) join and split them.\n\
             Pulses into empty space spell out a new cell there (1 to 8).\n\
             The pulses of special arrows (17 to 24) destroy other cells.{extension}"
        );
        let styles = (0..states as State)
            .map(|state| StateStyle::new(state.into(), name_of(state), COLOURS[usize::from(state)]));
        let origin = RuleOrigin::BuiltIn(description);
        Some(Self::new(&format!("{variant:?}"), origin, diagram, false, styles.collect()))
    }
}

fn name_of(state: State) -> String {
    match (state, Arrow::of(state)) {
        (_, Some(Arrow { heading, is_excited, is_special })) => {
            let kind = if is_special { "special" } else { "ordinary" };
            let heading = ["east", "north", "west", "south"][usize::from(heading)];
            format!("{kind} {heading}{}", if is_excited { ", excited" } else { "" })
        }
        (0, _) => "ground".into(),
        (..=LAST_SENSITIZED, _) => format!("sensitized {state:b}"),
        (..=CROSSING, _) => format!("confluent {:02b}", state - CONFLUENT),
        _ => format!("crossing, {}", ["row", "column", "both"][usize::from(state - CROSSING - 1)]),
    }
}

/// The automaton's memory of the cells read so far. It keeps only what its centre heeds, so the diagram is quickly
/// made. A set of *axes* has 1 for the row and 2 for the column.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PartialNeighbourhood {
    centre: State,
    /// The axes along which ordinary pulses arrive.
    pulses: u8,
    has_special_pulse: bool,
    has_confluent_pulse: bool,
    /// The axes along which ordinary arrows point at it, and whether one of those has no pulse.
    inputs: u8,
    has_idle_input: bool,
    /// For a confluent cell: the axes of the arrows that do not point at it, and their number.
    outputs: u8,
    output_count: u8,
    /// For a confluent cell: the number of arrows of either kind that point at it.
    input_count: u8,
    /// For Hutton's arrows: the state of the cell ahead, unless that is of no account.
    ahead: Option<State>,
    /// For Hutton's ground and sensitized cells: the state of the first excited arrow that points at it.
    writer: Option<State>,
}

/// It stands for any special arrow that is not excited.
const IDLE_SPECIAL: State = FIRST_ARROW + 8;

impl PartialNeighbourhood {
    /// `inward` is the heading that leads from the neighbour to the centre.
    fn beside(mut self, neighbour: State, inward: u8, variant: Variant) -> Self {
        let (own, other, is_hutton) =
            (Arrow::of(self.centre), Arrow::of(neighbour), variant == Variant::Hutton32);
        let (is_confluent, axis) = (self.centre >= CONFLUENT, 1 << (inward % 2));
        let is_ahead = own.is_some_and(|own| own.heading == inward ^ 2);
        if is_ahead && is_hutton {
            let is_idle_special = other.is_some_and(|other| other.is_special && !other.is_excited);
            self.ahead = (neighbour <= LAST_SENSITIZED).then_some(neighbour);
            self.ahead = self.ahead.or(is_idle_special.then_some(IDLE_SPECIAL));
        }
        let Some(other) = other else {
            let sends = match neighbour {
                ..CONFLUENT => false,
                CONFLUENT..=CROSSING => (neighbour - CONFLUENT) & 2 != 0,
                _ => (neighbour - CROSSING) & axis != 0,
            };
            self.has_confluent_pulse |= sends && own.is_some() && !is_ahead;
            return self;
        };
        if other.heading != inward {
            self.outputs |= axis * u8::from(is_confluent);
            self.output_count += u8::from(is_confluent);
            return self;
        }
        // Arrows of one kind that meet head on ignore each other.
        if is_ahead && own.is_some_and(|own| own.is_special == other.is_special) {
            return self;
        }
        let axis = if is_confluent { axis } else { 1 };
        if other.is_special {
            self.has_special_pulse |= other.is_excited;
        } else {
            self.inputs |= axis;
            self.pulses |= axis * u8::from(other.is_excited);
            self.has_idle_input |= is_confluent && !other.is_excited;
        }
        self.input_count += u8::from(is_confluent);
        if is_hutton && self.centre <= LAST_SENSITIZED && other.is_excited {
            self.writer.get_or_insert(neighbour);
        }
        self
    }

    fn next(self, variant: Variant) -> State {
        match (Arrow::of(self.centre), variant) {
            (Some(arrow), Variant::Hutton32) => self.building(arrow).unwrap_or(self.transmitting(arrow)),
            (Some(arrow), _) => self.transmitting(arrow),
            _ if self.centre >= CONFLUENT => self.confluent(variant),
            (_, Variant::Hutton32) => self.written_by_hutton(),
            _ => written(2 * self.centre + u8::from(self.pulses != 0 || self.has_special_pulse), 0),
        }
    }

    fn transmitting(self, arrow: Arrow) -> State {
        let (ordinary, special) = (self.pulses != 0, self.has_special_pulse);
        let (own, other) = if arrow.is_special { (special, ordinary) } else { (ordinary, special) };
        if other { 0 } else { arrow.with(arrow.is_special, own || self.has_confluent_pulse) }
    }

    fn confluent(self, variant: Variant) -> State {
        let is_crossing = match variant {
            Variant::JvN29 => false,
            Variant::Nobili32 => (self.inputs, self.outputs) == (3, 3),
            Variant::Hutton32 => {
                self.centre > CROSSING
                    || (self.centre, self.input_count, self.output_count) == (CONFLUENT, 2, 2)
            }
        };
        let held = if self.centre > CROSSING { 0 } else { self.centre - CONFLUENT };
        let receives = self.pulses != 0 && !self.has_idle_input;
        match (is_crossing, self.pulses) {
            _ if self.has_special_pulse => 0,
            (true, 0) => CONFLUENT,
            (true, axes) => CROSSING + axes,
            // With no way out, Nobili's cell is a memory.
            _ if variant == Variant::Nobili32 && !receives && self.outputs == 0 => CONFLUENT + held,
            _ => CONFLUENT + 2 * (held % 2) + u8::from(receives),
        }
    }

    /// The next state of one of Hutton's arrows, if it is the tip of a wire at work. While it writes, the tip stays
    /// excited, and is special for each 0.
    fn building(self, tip: Arrow) -> Option<State> {
        let (ahead, has_pulse) = (self.ahead?, self.pulses != 0);
        if tip.is_special {
            return match ahead {
                _ if !tip.is_excited => None,
                0 => Some(tip.with(true, self.has_special_pulse)),
                _ if self.inputs == 0 || ahead == IDLE_SPECIAL => None,
                1..=4 => Some(tip.with(!has_pulse, true)),
                _ => Some(if has_pulse { 0 } else { tip.with(false, false) }),
            };
        }
        match (ahead, tip.is_excited, has_pulse || self.has_confluent_pulse) {
            _ if self.has_special_pulse => None,
            (8 | IDLE_SPECIAL, _, true) | (4, true, true) | (5, false, true) => Some(0),
            (7, true, is_fed) => Some(is_fed.into()),
            (0..=3, true, false) => Some(tip.with(true, true)),
            _ => None,
        }
    }

    /// Hutton's definition assumes that one wire is writing. Where none is, or both kinds are, this follows Golly.
    fn written_by_hutton(self) -> State {
        let bits = 2 * self.centre + u8::from(self.pulses != 0);
        match (bits, self.writer.and_then(Arrow::of)) {
            (0, Some(writer)) => writer.with(false, false),
            (0b1011, Some(writer)) if writer.is_special => CONFLUENT + writer.heading,
            (_, Some(writer)) => written(bits, writer.heading),
            (0b1010, None) => 7,
            (0b1100, None) => 17,
            (0b1110, None) => 15,
            (0b10000, None) => 8,
            (_, None) => bits,
        }
    }
}

/// The cell that these bits spell, turned to the left so many times.
fn written(bits: u8, turns: u8) -> State {
    let (heading, is_special) = match bits {
        ..=LAST_SENSITIZED => return bits,
        0b1001 | 0b1010 => (bits - 0b1001 + 2, false),
        0b1011..=0b1110 => (bits - 0b1011, true),
        0b1111 => return CONFLUENT,
        _ => (bits - 0b10000, false),
    };
    Arrow { heading: heading + turns, is_excited: false, is_special }.state()
}
