//! Larger than Life, HROT and triangular rules, which count the live cells in a neighbourhood wider than 3×3.
//!
//! A cell's *sum* is the total, over its neighbourhood, of each position's weight times the value of the state there.
//! The *count* in the rule's notation differs from the sum by a constant, and with B0 also in sign.

mod notation;
mod shape;
mod triangular;

use super::life_like::background;
use crate::geometry::Lattice;
use crate::pattern::State;
use shape::Shape;
pub(crate) use shape::weighted_shape;

/// Inclusive ranges of counts, disjoint and in ascending order.
type CountRanges = Vec<(i32, i32)>;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LongRange {
    pub states: u16,
    /// Whether a live cell counts itself, if the spelling has an M.
    middle: Option<bool>,
    survival: CountRanges,
    birth: CountRanges,
    shape: Shape,
    /// Whether every state gives way to the next as 0 does to 1: by a count of the cells in that next state.
    is_cyclic: bool,
}

/// The sums for which a cell is stored as state 1 in the next generation.
pub(crate) struct LiveSums {
    pub sums: CountRanges,
    /// If set, state 1 results from every sum except these.
    pub inverted: bool,
}

impl LongRange {
    /// The least of its counts for birth becomes the threshold.
    pub(super) fn into_cyclic(self) -> Self {
        Self { is_cyclic: true, ..self }
    }

    /// In a cyclic rule, the number of neighbours in the next state that take a cell there.
    pub fn cyclic_threshold(&self) -> Option<i32> {
        self.birth.first().filter(|_| self.is_cyclic).map(|&(least, _)| least)
    }

    pub fn reach(&self) -> i32 {
        self.shape.reach()
    }

    /// The weight of the place `x` to the right and `y` below, for a cell whose own x + y is even.
    pub fn weight(&self, x: i32, y: i32) -> i32 {
        if x.abs().max(y.abs()) <= self.reach() { self.shape.weight(x, y) } else { 0 }
    }

    /// The sum of the weights' absolute values.
    pub fn total_weight(&self) -> i32 {
        2 * self.shape.positive_total - self.shape.total
    }

    /// Directions along which the weights rarely change.
    pub fn edge_directions(&self) -> &'static [(i32, i32)] {
        self.shape.edge_directions()
    }

    /// Whether the weights are upside down for a cell whose x + y is odd.
    pub fn is_triangular(&self) -> bool {
        self.shape.is_triangular
    }

    pub(super) fn lattice(&self) -> Lattice {
        match (self.is_triangular(), self.shape.is_hexagonal()) {
            (true, _) => Lattice::Triangular,
            (_, true) => Lattice::Hexagonal,
            _ => Lattice::Square,
        }
    }

    /// The range that its spelling gives, unless it is one of LifeViewer's `B/S` spellings, which Golly lacks.
    pub(super) fn spelt_range(&self) -> Option<u32> {
        self.shape.triangles_in_words().is_none().then_some(self.shape.range as u32)
    }

    /// What a cell in each state adds to a sum, unless that is 1 for state 1 and 0 for the others.
    pub fn values(&self) -> Option<Vec<i32>> {
        let weights = &self.shape.state_weights;
        let dead = i32::from(*weights.first()?);
        Some(weights.iter().map(|&weight| i32::from(weight) - dead).collect())
    }

    /// What a live cell adds to its own count besides the weights. The `W` and `G` weights always include the middle.
    fn self_weight(&self) -> i32 {
        let middle = i32::from(self.middle == Some(true));
        match self.shape.letter() {
            'W' => 0,
            'G' => middle,
            _ => middle - self.shape.weight(0, 0),
        }
    }

    fn greatest_count(&self) -> i32 {
        let heaviest = self.shape.state_weights.iter().max().map_or(1, |&weight| weight.into());
        self.shape.positive_total * heaviest + self.self_weight()
    }

    /// The counts that make a dead or `alive` cell live next, and that cell's count when its neighbours are all dead or
    /// (`full`) all alive.
    fn counts_of(&self, alive: bool, full: bool) -> (&CountRanges, i32) {
        let weight =
            self.shape.state_weights.get(usize::from(full)).map_or(full.into(), |&weight| i32::from(weight));
        let count = self.shape.total * weight;
        if alive { (&self.survival, count + self.self_weight()) } else { (&self.birth, count) }
    }

    /// Whether dead or `full` space is alive in the next generation.
    fn space_lives(&self, full: bool) -> bool {
        let (counts, count) = self.counts_of(full, full);
        counts.iter().any(|&(low, high)| (low..=high).contains(&count))
    }

    fn has_b0(&self) -> bool {
        self.space_lives(false)
    }

    pub fn strobes(&self) -> bool {
        self.has_b0() && !self.space_lives(true)
    }

    /// Whether the background is alive in an even or `odd` generation, and in the next.
    pub fn background(&self, odd: bool) -> (bool, bool) {
        background(self.has_b0(), self.space_lives(true), odd)
    }

    /// What becomes of a cell that is stored as state 0 or 1 in an even or `odd` generation. As in life-like rules,
    /// the cells that are stored are those that differ from the background.
    pub fn outcome(&self, state: State, odd: bool) -> LiveSums {
        let (before, after) = self.background(odd);
        let (counts, base) = self.counts_of((state == 1) != before, before);
        let sums = |&(low, high): &(i32, i32)| {
            if before {
                (base.saturating_sub(high), base - low)
            } else {
                (low - base, high.saturating_sub(base))
            }
        };
        LiveSums { sums: counts.iter().map(sums).collect(), inverted: after }
    }

    pub(super) fn is_isotropic(&self) -> bool {
        let weight = |x, y| self.shape.weight(x, y);
        let is_symmetric = |(x, y): (i32, i32)| [weight(y, x), weight(-x, y)] == [weight(x, y); 2];
        !self.is_triangular() && self.shape.places().all(is_symmetric)
    }
}
