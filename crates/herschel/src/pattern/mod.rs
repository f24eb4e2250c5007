//! An immutable set of cells, of any size.
//!
//! A pattern is a quadtree in which equal squares are stored once. A square of level L is 2^L cells a side.
//! Leaves are level 5, one [`Bitmap`] for each bit of the state; a branch names four squares of the level
//! below, in the order NW, NE, SW, SE. Ids count from 1 within a level, and 0 is the empty square.
//!
//! The root lies on macrocell's grid: its top-left cell is (−2^(L−1), 1 − 2^(L−1)). HashLife uses the same
//! squares, so trees pass between files, patterns and that engine without being flattened.
//!
//! A finished tree is canonical: the smallest root, the fewest planes, and ids in order of first use. So two
//! patterns have the same cells exactly when they have the same arrays.

mod algebra;
pub(crate) mod bitmap;
mod builder;
mod canvas;
mod cells;
mod derive;
mod find;
mod flat;
mod grid;
mod measure;
mod motion;
mod neighbourhoods;
#[cfg(test)]
mod tests;
mod tiling;

pub(crate) use bitmap::Bitmap;
pub(crate) use builder::{Builder, middle_of, towards_middle, trim_root};
pub(crate) use canvas::Canvas;
pub(crate) use derive::derive;

use crate::geometry::Point;
use crate::num::{Coord, MAX_BITS};
use num_bigint::BigInt;
use std::fmt;
use std::sync::Arc;

/// A cell's state. 0 is dead, and in two-state rules 1 is alive.
pub type State = u8;

/// A square, among those of its level.
pub(crate) type Id = u32;
/// The quarters of a square: NW, NE, SW, SE.
pub(crate) type Quad = [Id; 4];

pub(crate) const EMPTY: Id = 0;
pub(crate) const LEAF_LEVEL: u32 = 5;
/// The deepest tree that is read or run: room for any readable coordinate after any readable number of generations.
pub(crate) const MAX_LEVEL: u32 = MAX_BITS as u32 + 96;
pub(crate) const MAX_PLANES: usize = State::BITS as usize;

/// The number of bit planes that hold the states below `states`.
pub(crate) fn planes_for(states: u16) -> usize {
    states.max(2).next_power_of_two().ilog2() as usize
}

/// A set of cells on the plane, each with a state other than 0. It is cheap to clone and holds no rule.
///
/// ```
/// use herschel::Pattern;
///
/// let blinker: Pattern = [(0, 0), (1, 0), (2, 0)].into_iter().collect();
/// let pair = blinker.union(&blinker.shifted(0, 10));
/// assert_eq!(pair.population(), 6u32.into());
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern(Arc<Tree>);

#[derive(PartialEq, Eq, Hash)]
struct Tree {
    planes: usize,
    /// `planes` bitmaps for each leaf.
    leaves: Vec<Bitmap>,
    /// The branches of each level from 6 up. The root is the last branch of the last level.
    branches: Vec<Vec<Quad>>,
}

impl Pattern {
    /// The pattern with no cells.
    pub fn empty() -> Pattern {
        Builder::new(1).finish(LEAF_LEVEL + 1, EMPTY)
    }

    /// The pattern with these cells. Where a place is given twice, the last state counts.
    pub fn from_cells<P: Into<Point>>(cells: impl IntoIterator<Item = (P, State)>) -> Pattern {
        canvas::paint(cells.into_iter().map(|(point, state)| (point.into(), state)))
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.root() == EMPTY
    }

    pub(crate) fn planes(&self) -> usize {
        self.0.planes
    }

    /// The root's level, which is above that of the leaves.
    pub(crate) fn level(&self) -> u32 {
        LEAF_LEVEL + self.0.branches.len() as u32
    }

    pub(crate) fn root(&self) -> Id {
        (self.branches(self.level()).len() - 1) as Id
    }

    /// The branches of a level, by id. The first is the empty one.
    pub(crate) fn branches(&self, level: u32) -> &[Quad] {
        &self.0.branches[(level - LEAF_LEVEL - 1) as usize]
    }

    pub(crate) fn quad(&self, level: u32, id: Id) -> Quad {
        self.branches(level)[id as usize]
    }

    /// The planes of each leaf, by id. The first is the empty one.
    pub(crate) fn distinct_leaves(&self) -> std::slice::ChunksExact<'_, Bitmap> {
        self.0.leaves.chunks_exact(self.planes())
    }

    pub(crate) fn leaf(&self, id: Id) -> &[Bitmap] {
        &self.0.leaves[id as usize * self.planes()..][..self.planes()]
    }

    /// The memory that it takes, which its clones share.
    ///
    /// ```
    /// use herschel::{Pattern, Rect};
    ///
    /// assert!(Pattern::filled(&Rect::new(0, 0, 1_000_000, 1_000_000), 1).bytes() < 10_000);
    /// ```
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0.leaves[..])
            + self.0.branches.iter().map(|level| size_of_val(&level[..])).sum::<usize>()
    }
}

/// The top-left cell of a root of this level.
pub(crate) fn root_corner(level: u32) -> Point {
    let half = BigInt::from(1) << (level - 1);
    Point { x: Coord(-&half), y: Coord(1 - half) }
}

/// The lowest level whose root is sure to reach this far from the origin.
fn level_reaching<'a>(coords: impl IntoIterator<Item = &'a Coord>) -> u32 {
    coords.into_iter().map(|coord| coord.0.bits() as u32 + 2).fold(LEAF_LEVEL + 1, u32::max)
}

impl Default for Pattern {
    fn default() -> Self {
        Self::empty()
    }
}

impl<P: Into<Point>> FromIterator<P> for Pattern {
    /// The pattern with a cell of state 1 in each place.
    fn from_iter<I: IntoIterator<Item = P>>(points: I) -> Self {
        Self::from_cells(points.into_iter().map(|point| (point, 1)))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Pattern of {} cells, from ", self.population())?;
        f.debug_list().entries(self.cells().take(20).map(|(at, state)| (at.x, at.y, state))).finish()
    }
}
