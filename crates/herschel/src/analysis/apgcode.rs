//! The canonical apgcode: the shortest over all phases and orientations, and then the first in ASCII order.

use super::parts::Cell;
use crate::format::apgcode::{encode, layers_of};
use crate::geometry::Transform;
use crate::rule::Rule;

/// A code spells out the gaps between cells, so an object wider than this gets none.
pub(super) const WIDEST: i64 = 1 << 24;

pub(crate) struct Canonical {
    states: u16,
    best: Option<String>,
    population: usize,
}

impl Canonical {
    /// Whether a rule's objects have apgcodes.
    pub fn exists_in(rule: &Rule) -> bool {
        (rule.states() == 2 || rule.is_generations()) && rule.is_isotropic()
    }

    pub fn new(rule: &Rule) -> Canonical {
        Canonical { states: rule.states(), best: None, population: 0 }
    }

    /// What a code spells after its prefix for these cells, once they are turned.
    pub fn spell(&self, phase: &[Cell], turn: Transform) -> String {
        encode(phase.iter().map(|cell| (turn.apply(cell.x, cell.y), layers_of(cell.state, self.states))))
    }

    pub fn offer(&mut self, phase: &[Cell]) {
        let codes = Transform::ALL.map(|turn| self.spell(phase, turn));
        self.best = self.best.take().into_iter().chain(codes).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        self.population = phase.len();
    }

    pub fn finish(self, period: i64, moves: bool) -> String {
        let cells = self.best.unwrap_or_default();
        match (moves, period) {
            (true, _) => format!("xq{period}_{cells}"),
            (false, 1) => format!("xs{}_{cells}", self.population),
            (false, _) => format!("xp{period}_{cells}"),
        }
    }
}

/// The apgcode of a pattern in an isotropic rule of two states, from the live cells of each of its phases. It runs
/// nothing, so it suits a caller that knows the phases already. Otherwise see [`Cycle`](crate::Cycle).
///
/// ```
/// let blinker = [[(0, 1), (1, 1), (2, 1)], [(1, 0), (1, 1), (1, 2)]];
/// assert_eq!(herschel::apgcode_of(&blinker, false), "xp2_7");
/// ```
pub fn apgcode_of(phases: &[impl AsRef<[(i32, i32)]>], moves: bool) -> String {
    let mut code = Canonical::new(&Rule::LIFE);
    for phase in phases {
        let cells = phase.as_ref().iter().map(|&(x, y)| Cell { x: x.into(), y: y.into(), state: 1 });
        code.offer(&Vec::from_iter(cells));
    }
    code.finish(phases.len() as i64, moves)
}
