//! Something that repeats when it is alone, and a copy of it in a place.

use super::cells::{Cell, Extent, by_axis, normalise};
use crate::analysis::apgcode::Canonical;
use crate::geometry::Transform;
use crate::rule::Rule;
use std::sync::{Arc, OnceLock};

/// A displacement for each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    pub shift: [i64; 2],
    pub period: i64,
}

impl Velocity {
    pub fn moves(self) -> bool {
        self.shift != [0, 0]
    }

    /// How much faster than `other` this is along an axis, times both periods.
    pub fn excess(self, other: Velocity, axis: usize) -> i128 {
        let scaled = |a: Velocity, b: Velocity| i128::from(a.shift[axis]) * i128::from(b.period);
        scaled(self, other) - scaled(other, self)
    }

    pub fn equals(self, other: Velocity) -> bool {
        self.excess(other, 0) == 0 && self.excess(other, 1) == 0
    }

    /// The cells that a box touches after it has moved for `time` generations.
    fn advance(self, extent: Extent, time: i64) -> Extent {
        if !self.moves() {
            return extent;
        }
        let (laps, phase) = (time.div_euclid(self.period), time.rem_euclid(self.period));
        let floor = |shift: i64| laps * shift + (phase * shift).div_euclid(self.period);
        Extent {
            low: by_axis(|axis| extent.low[axis] + floor(self.shift[axis])),
            high: by_axis(|axis| extent.high[axis] - floor(-self.shift[axis])),
        }
    }
}

/// What two objects have in common when they are the same but for place, phase and the rule's symmetry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Identity {
    Apgcode(String),
    Cells(Vec<Cell>),
}

impl Identity {
    pub fn apgcode(&self) -> Option<&str> {
        if let Identity::Apgcode(apgcode) = self { Some(apgcode) } else { None }
    }
}

#[derive(Debug)]
pub(super) struct Cycle {
    /// The cells of each generation of the least period, in order. The first has its box's corner at the origin.
    pub phases: Vec<Vec<Cell>>,
    pub velocity: Velocity,
    /// A box that holds every phase as it moves at that velocity.
    hull: Extent,
    identity: OnceLock<Identity>,
    shape: OnceLock<Vec<Cell>>,
    /// The objects that it falls into, placed from its first phase at time 0 or 1. None if it is one object.
    pub pieces: OnceLock<Vec<Part>>,
}

impl Cycle {
    pub fn new(phases: Vec<Vec<Cell>>, shift: [i64; 2]) -> Cycle {
        let velocity = Velocity { shift, period: phases.len() as i64 };
        let boxes = phases.iter().zip(0..).map(|(cells, time)| velocity.advance(Extent::of(cells), -time));
        let hull = boxes.fold(Extent::EMPTY, Extent::union);
        let (identity, shape, pieces) = Default::default();
        Cycle { phases, velocity, hull, identity, shape, pieces }
    }
}

/// A cycle whose first phase has its corner at `corner` at the time `since`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(super) cycle: Arc<Cycle>,
    pub(super) corner: [i64; 2],
    pub(super) since: i64,
}

impl Part {
    pub fn velocity(&self) -> Velocity {
        self.cycle.velocity
    }

    /// A copy whose first phase has its corner here at this time.
    pub fn placed(&self, corner: [i64; 2], since: i64) -> Part {
        Part { cycle: self.cycle.clone(), corner, since }
    }

    /// Its cells, in order, at any time, had it always been alone.
    pub fn cells_at(&self, time: i64) -> impl ExactSizeIterator<Item = Cell> {
        let (Velocity { shift, period }, age) = (self.velocity(), time - self.since);
        let [dx, dy] = by_axis(|axis| self.corner[axis] + age.div_euclid(period) * shift[axis]);
        self.cycle.phases[age.rem_euclid(period) as usize].iter().map(move |cell| cell.moved(dx, dy))
    }

    /// A box that holds its cells at `time`, and at every other time if it moves with them.
    pub fn hull_at(&self, time: i64) -> Extent {
        self.velocity().advance(self.cycle.hull, time - self.since).moved(self.corner)
    }

    /// The least of its phases, with the corner of its box at the origin. It is the same whenever it was found.
    pub fn shape(&self, rule: &Rule) -> &[Cell] {
        self.cycle.shape.get_or_init(|| self.least_image(rule, &[Transform::Identity]))
    }

    pub fn identity(&self, rule: &Rule) -> &Identity {
        self.cycle.identity.get_or_init(|| {
            if !Canonical::exists_in(rule) {
                let turns = &Transform::ALL[..if rule.is_isotropic() { 8 } else { 1 }];
                return Identity::Cells(self.least_image(rule, turns));
            }
            let (velocity, mut code) = (self.velocity(), Canonical::new(rule));
            self.times(rule).for_each(|time| code.offer(&self.cells_at(time).collect::<Vec<_>>()));
            Identity::Apgcode(code.finish(velocity.period, velocity.moves()))
        })
    }

    /// The times of one period at which the background is dead.
    fn times(&self, rule: &Rule) -> impl Iterator<Item = i64> {
        (self.since..self.since + self.velocity().period).filter(|time| time % 2 == 0 || !rule.strobes())
    }

    fn least_image(&self, rule: &Rule, turns: &[Transform]) -> Vec<Cell> {
        let images =
            self.times(rule).flat_map(|time| turns.iter().map(move |&turn| image(self.cells_at(time), turn)));
        images.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
    }
}

/// The cells turned or reflected, in order, with the corner of their box at the origin.
pub(crate) fn image(cells: impl Iterator<Item = Cell>, transform: Transform) -> Vec<Cell> {
    let turned = |cell: Cell| {
        let (x, y) = transform.apply(cell.x, cell.y);
        Cell { x, y, ..cell }
    };
    let mut cells: Vec<Cell> = cells.map(turned).collect();
    cells.sort_unstable_by_key(Cell::place);
    normalise(&mut cells);
    cells
}
