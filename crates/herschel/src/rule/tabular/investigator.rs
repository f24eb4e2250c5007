//! Investigator: a two-state rule among fixed cells that kill, give birth, or count in ways of their own.

use super::{RuleOrigin, StateStyle, Tabular, folded};
use crate::pattern::State;
use crate::rule::{LifeLike, Rule};

/// The colours are those of Golly and LifeViewer, which users of these rules know.
const STYLES: [(&str, u32); 21] = [
    ("dead", 0),
    ("alive", 0x00ec5b),
    ("killer, on", 0x00c0fe),
    ("killer, off", 0xfe0000),
    ("always on", 0xfefefe),
    ("always off", 0x4b4b4b),
    ("blinking killer, on", 0xef29fe),
    ("blinking killer, off", 0x400080),
    ("egg, on", 0xfee600),
    ("egg, off", 0x968000),
    ("blinking, on", 0x82c800),
    ("blinking, off", 0x007828),
    ("blinking egg, on", 0xfe8c00),
    ("blinking egg, off", 0x8c4600),
    ("inverter", 0x0000fe),
    ("catalyst", 0xc0c0c0),
    ("catalyst and killer", 0x808080),
    ("on for births", 0xfe708c),
    ("on for survival", 0xae00a8),
    ("blinking, on for births", 0x00987f),
    ("blinking, on for survival", 0x00493b),
];

pub(super) const DESCRIPTION: &str = "States 2 to 20 ignore their neighbours, and stay as they are or blink.\n\
    Each counts as alive or dead. Killers also kill the live cells next to them, and eggs bring the dead to life.";

impl Tabular {
    /// The plain rule must not strobe.
    pub(in crate::rule) fn investigator(plain: LifeLike) -> Self {
        let (order, table) = (plain.neighbourhood().order(), plain.table_at(false));
        let read = |seen: PartialNeighbourhood, depth: usize, state| match depth {
            0 => PartialNeighbourhood { centre: state, cells: usize::from(state == 1) << 4, ..seen },
            _ => seen.beside(state, order[depth]),
        };
        let next = |seen: PartialNeighbourhood| match seen.centre {
            centre @ (0 | 1) if seen.is_flipped => 1 - centre,
            0 if seen.has_catalyst && !seen.has_parent => 0,
            0 | 1 => table.get(seen.cells).into(),
            first @ (6 | 10 | 12 | 19) => first + 1,
            second @ (7 | 11 | 13 | 20) => second - 1,
            fixed => fixed,
        };
        let diagram = folded(STYLES.len(), &order, read, next);
        let name = if Rule::from(plain) == Rule::LIFE { "Life".into() } else { plain.to_string() };
        let (origin, styles) = (RuleOrigin::Investigator(plain), StateStyle::list(&STYLES));
        Self::new(&format!("{name}Investigator"), origin, diagram, plain.is_isotropic(), styles)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PartialNeighbourhood {
    centre: State,
    /// The cells that count as alive, as an index into the plain rule's table.
    cells: usize,
    is_flipped: bool,
    /// Beside a catalyst, a birth needs a neighbour in state 1.
    has_catalyst: bool,
    has_parent: bool,
}

impl PartialNeighbourhood {
    fn beside(mut self, neighbour: State, place: u8) -> Self {
        let (flips, counts) = match self.centre {
            0 => (matches!(neighbour, 8 | 9 | 12..=14), matches!(neighbour, 17 | 19)),
            1 => (matches!(neighbour, 2 | 3 | 6 | 7 | 14 | 16), matches!(neighbour, 18 | 20)),
            _ => return self,
        };
        let is_on = matches!(neighbour, 1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16);
        self.cells |= usize::from(is_on || counts) << (8 - place);
        self.is_flipped |= flips;
        self.has_catalyst |= self.centre == 0 && matches!(neighbour, 15 | 16);
        self.has_parent |= self.centre == 0 && neighbour == 1;
        self
    }
}
