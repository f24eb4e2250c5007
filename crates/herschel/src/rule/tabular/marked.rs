//! History and Super: a two-state rule whose cells carry marks. Odd states are alive.
//!
//! History has the first seven of Super's states, and they act alike in both.

use super::{AutomatonStates, Diagram, RuleOrigin, StateStyle, Tabular, quiet_states, small};
use crate::pattern::State;
use crate::rule::names::before_suffix;
use crate::rule::{LifeLike, Rule, Table};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    History,
    Super,
}

/// The colours are those that users of these rules know.
const STYLES: [(&str, u32); 26] = [
    ("dead", 0),
    ("alive", 0x00ff00),
    ("once alive", 0x0000a0),
    ("marked, alive", 0xffd8ff),
    ("marked, dead", 0xff0000),
    ("alive from the start", 0xffff00),
    ("wall", 0x606060),
    ("trail stopper, alive", 0xff69b4),
    ("trail stopper, dead", 0x800080),
    ("alive, second trail", 0x00bfff),
    ("second trail", 0x004080),
    ("alive, third trail", 0x40e0d0),
    ("third trail", 0x008040),
    ("alive, no trail 1", 0xffffff),
    ("vanishing label", 0xff6347),
    ("alive, no trail 2", 0xfa8072),
    ("removable label", 0xdb7093),
    ("alive, no trail 3", 0xffa500),
    ("cycling label 1", 0xf5deb3),
    ("alive, no trail 4", 0x00ffff),
    ("cycling label 2", 0xc0c0c0),
    ("alive, no trail 5", 0xc0ff80),
    ("cycling label 3", 0xffb6c1),
    ("alive, no trail 6", 0x00ff7f),
    ("hidden label", 0x010101),
    ("alive, no trail 7", 0xff007f),
];

impl Marks {
    /// It never changes, and kills the live cells next to it.
    pub const WALL: State = 6;
    /// The first of Super's live states that die into 0.
    pub const NO_TRAIL: State = 13;
    /// The first of Super's labels. It is gone after one generation.
    pub const VANISHING: State = 14;

    /// What stands before the suffix, and the marks that the suffix names.
    pub fn split(text: &str) -> Option<(&str, Marks)> {
        [Marks::History, Marks::Super]
            .into_iter()
            .find_map(|marks| Some((before_suffix(text.trim(), &marks.to_string())?, marks)))
    }

    /// The nearest state in a rule with these marks, or with none.
    pub fn fold(state: State, into: Option<Marks>) -> State {
        match (into, state) {
            (Some(Marks::Super), _) | (Some(Marks::History), ..=Self::WALL) => state,
            (Some(Marks::History), 7 | 8) => state - 4,
            (Some(Marks::History), 10 | 12) => 2,
            _ => state % 2,
        }
    }

    /// Whether a wall next to a cell in this state clears it, so that nothing is born there in that generation.
    pub fn is_erased_by_walls(state: State) -> bool {
        matches!(state, 7 | 8 | Self::NO_TRAIL..)
    }

    pub(super) fn describe(self) -> String {
        let marks = match self {
            Marks::History => "State 2 shows where cells have lived, and 3 to 5 are marks.",
            Marks::Super => "The even ones are trails, marks and labels.",
        };
        format!("Odd states are alive. {marks}\nState 6 is a wall, which kills the live cells next to it.")
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Tabular {
    pub fn marked(plain: LifeLike, marks: Marks) -> Self {
        let mut styles = StateStyle::list(&STYLES);
        if marks == Marks::History {
            styles.truncate(usize::from(Marks::WALL) + 1);
            styles[3].colour = Some([0xd8, 0xff, 0xd8]);
        }
        let order = plain.neighbourhood().order();
        let parities = &[false, true][..1 + usize::from(plain.strobes())];
        let diagrams: Vec<_> =
            parities.iter().map(|&odd| diagram(&plain.table_at(odd), &order, styles.len())).collect();
        let name =
            if Rule::from(plain) == Rule::LIFE { format!("Life{marks}") } else { format!("{plain}{marks}") };
        let (origin, is_isotropic) = (RuleOrigin::Marked(plain, marks), plain.is_isotropic());
        Self { name, origin, styles, quiet: quiet_states(&diagrams), is_isotropic, life_like: None, diagrams }
    }
}

/// The automaton's memory of the cells read so far. It keeps only what can affect the result, so the diagram stays
/// small.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct PartialNeighbourhood {
    centre: State,
    /// The node reached in the plain rule's diagram.
    plain: u32,
    /// A bit for the state of each live neighbour.
    parents: u32,
    walled: bool,
    /// Whether a label has a neighbour that changes it.
    is_label_changed: bool,
}

fn diagram(table: &Table, order: &[u8], states: usize) -> Diagram {
    let read = |&cells: &usize, depth: usize, next: &mut AutomatonStates<usize>| {
        Ok([0, 1].map(|alive| next.number(cells | alive << (8 - order[depth]))).into())
    };
    let plain = small(Diagram::of_machine(2, order, 0, read, |&cells| table.get(cells).into()));
    let read = |seen: &PartialNeighbourhood, depth, next: &mut AutomatonStates<PartialNeighbourhood>| {
        let after = |state: State| {
            let seen =
                PartialNeighbourhood { plain: plain.follow(seen.plain, u32::from(state % 2)), ..*seen };
            if depth == 0 { PartialNeighbourhood { centre: state, ..seen } } else { seen.beside(state) }
        };
        Ok((0..states).map(|state| next.number(after(state as State))).collect())
    };
    let start = PartialNeighbourhood { plain: plain.root(), ..PartialNeighbourhood::default() };
    small(Diagram::of_machine(states, order, start, read, PartialNeighbourhood::next))
}

impl PartialNeighbourhood {
    fn beside(mut self, neighbour: State) -> PartialNeighbourhood {
        let (is_alive, is_live_neighbour) = (self.centre % 2 == 1, neighbour % 2 == 1);
        self.walled |= neighbour == Marks::WALL && (is_alive || Marks::is_erased_by_walls(self.centre));
        if self.walled {
            return PartialNeighbourhood { parents: 0, is_label_changed: false, ..self };
        }
        if is_live_neighbour && !is_alive && !matches!(self.centre, 4 | Marks::WALL | 8) {
            self.parents = simplest_like(self.parents | 1 << neighbour);
        }
        self.is_label_changed |= match self.centre {
            16 => is_live_neighbour || neighbour == Marks::VANISHING,
            18 => neighbour == 22,
            20 => neighbour == 18,
            22 => neighbour == 20,
            24 => is_live_neighbour || neighbour == Marks::VANISHING || neighbour == 18,
            _ => false,
        };
        self
    }

    fn next(&self) -> State {
        let (centre, lives) = (self.centre, self.plain == 1 && !self.walled);
        match (centre, centre % 2 == 1, lives) {
            (Marks::WALL, ..) | (_, true, true) => centre,
            _ if self.walled && Marks::is_erased_by_walls(centre) => 0,
            (4 | 8, _, true) => centre - 1,
            (_, false, true) => newborn(self.parents),
            (5, ..) => 4,
            (_, true, _) if centre < Marks::NO_TRAIL => centre + 1,
            (_, true, _) | (Marks::VANISHING, ..) => 0,
            (16, ..) if self.is_label_changed => Marks::VANISHING,
            (18, ..) if self.is_label_changed => 22,
            (20 | 24, ..) if self.is_label_changed => 18,
            (22, ..) if self.is_label_changed => 20,
            _ => centre,
        }
    }
}

const MARKED: u32 = 1 << 3;
const STOPPER: u32 = 1 << 7;
const TRAILS: u32 = 1 << 9 | 1 << 11;
const NO_TRAILS: u32 = u32::MAX << Marks::NO_TRAIL;

/// The state of a newborn cell. Parents that all have one state pass it on. A marked parent is ignored among no-trail
/// parents, and a trail stopper among parents with a trail.
fn newborn(parents: u32) -> State {
    let agreed = |ignored: u32, kind: u32| {
        let rest = parents & !ignored;
        (rest.is_power_of_two() && rest & kind != 0).then_some(rest.trailing_zeros() as State)
    };
    let leaves_no_trail = parents != 0 && parents & !(STOPPER | NO_TRAILS) == 0;
    let mixed = if leaves_no_trail { Marks::NO_TRAIL } else { 1 };
    agreed(MARKED, NO_TRAILS).or(agreed(STOPPER, TRAILS)).unwrap_or(mixed)
}

/// A canonical set of parents that gives the same newborn as these, whatever parents are added later.
fn simplest_like(parents: u32) -> u32 {
    match newborn(parents) {
        1 if parents != MARKED => 1 << 1,
        Marks::NO_TRAIL if parents.count_ones() > 1 && parents & MARKED == 0 => {
            STOPPER | 1 << Marks::NO_TRAIL
        }
        _ => parents,
    }
}
