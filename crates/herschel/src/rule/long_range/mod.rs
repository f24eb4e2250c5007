//! Larger than Life and HROT: rules that count the live cells in a large neighbourhood.
//!
//! A cell's *sum* adds up the weight of each place around it times the value of the state there. The *count* that
//! the rule speaks of differs from that by a constant, and with B0 by its sign.

mod notation;
mod shape;

use super::life_like::background;
use crate::geometry::Topology;
use crate::pattern::State;
use shape::Shape;

/// Spans from one count to another, both included: rising, and apart.
type Counts = Vec<(i32, i32)>;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct LongRange {
    range: u32,
    pub states: u16,
    /// Whether a live cell counts itself, if the spelling has an M.
    middle: Option<bool>,
    survival: Counts,
    birth: Counts,
    shape: Shape,
    /// Of all weights, and of the positive ones.
    total: i32,
    positive_total: i32,
}

/// The sums for which a cell is stored as state 1 in the next generation.
pub(crate) struct Outcome {
    pub sums: Counts,
    /// Whether it is for all other sums instead.
    pub inverted: bool,
}

impl LongRange {
    fn new(
        range: u32,
        states: u16,
        middle: Option<bool>,
        survival: Counts,
        birth: Counts,
        shape: Shape,
    ) -> Self {
        let weights = places(shape.reach()).map(|(x, y)| shape.weight(x, y));
        let (total, positive_total) =
            weights.fold((0, 0), |(all, positive), weight| (all + weight, positive + weight.max(0)));
        Self { range, states, middle, survival, birth, shape, total, positive_total }
    }

    pub fn reach(&self) -> i32 {
        self.shape.reach()
    }

    /// The weight of the place `x` to the right and `y` below, for a cell whose own x + y is even.
    pub fn weight(&self, x: i32, y: i32) -> i32 {
        if x.abs().max(y.abs()) <= self.reach() { self.shape.weight(x, y) } else { 0 }
    }

    /// The total of the weights, without their signs.
    pub fn heft(&self) -> i32 {
        2 * self.positive_total - self.total
    }

    /// Steps along which the weights rarely change.
    pub fn grain(&self) -> &'static [(i32, i32)] {
        self.shape.grain()
    }

    /// Whether the weights are upside down for a cell whose x + y is odd.
    pub fn is_triangular(&self) -> bool {
        self.shape.is_triangular
    }

    /// What a cell in each state adds to a sum, unless that is 1 for state 1 and 0 for the others.
    pub fn values(&self) -> Option<Vec<i32>> {
        let weights = &self.shape.state_weights;
        let dead = i32::from(*weights.first()?);
        Some(weights.iter().map(|&weight| i32::from(weight) - dead).collect())
    }

    /// What a live cell's count has beyond the weights. Those of `W` and `G` always include the middle.
    fn own_share(&self) -> i32 {
        let middle = i32::from(self.middle == Some(true));
        match self.shape.letter() {
            'W' => 0,
            'G' => middle,
            _ => middle - self.shape.weight(0, 0),
        }
    }

    fn greatest_count(&self) -> i32 {
        let heaviest = self.shape.state_weights.iter().max().map_or(1, |&weight| weight.into());
        self.positive_total * heaviest + self.own_share()
    }

    /// The counts at which a dead or `alive` cell lives on, and its count when all around are dead or `full`.
    fn counts_of(&self, alive: bool, full: bool) -> (&Counts, i32) {
        let weight =
            self.shape.state_weights.get(usize::from(full)).map_or(full.into(), |&weight| i32::from(weight));
        let count = self.total * weight;
        if alive { (&self.survival, count + self.own_share()) } else { (&self.birth, count) }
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

    /// What becomes of a cell that is stored as state 0 or 1 in an even or `odd` generation. As in life-like rules,
    /// the cells that are stored are those that differ from the background.
    pub fn outcome(&self, state: State, odd: bool) -> Outcome {
        let (before, after) = background(self.has_b0(), self.space_lives(true), odd);
        let (counts, base) = self.counts_of((state == 1) != before, before);
        let sums = |&(low, high): &(i32, i32)| {
            if before {
                (base.saturating_sub(high), base - low)
            } else {
                (low - base, high.saturating_sub(base))
            }
        };
        Outcome { sums: counts.iter().map(sums).collect(), inverted: after }
    }

    pub(super) fn is_isotropic(&self) -> bool {
        let weight = |x, y| self.shape.weight(x, y);
        !self.is_triangular()
            && places(self.reach()).all(|(x, y)| [weight(y, x), weight(-x, y)] == [weight(x, y); 2])
    }

    /// The grid that it runs on in place of this one, if any. As in Golly a side is at least twice the range, and
    /// so never infinite. Triangles fit round a torus only if its sides are even.
    pub fn fitted(&self, topology: Topology) -> Option<Topology> {
        if topology.is_plane() {
            return Some(topology);
        }
        let wraps = topology.is_plain_torus();
        let unit = if wraps && self.is_triangular() { 2 } else { 1 };
        let side = |side: Option<u32>| side.unwrap_or(0).max(2 * self.range).next_multiple_of(unit);
        let fitted = Topology::with_sides(side(topology.width()), side(topology.height()), wraps);
        (wraps || topology.has_dead_border()).then_some(fitted)
    }
}

fn places(reach: i32) -> impl Iterator<Item = (i32, i32)> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)))
}
