//! The plane, and boards whose edges are dead or joined.

mod notation;
#[cfg(test)]
mod tests;
mod tiling;

pub(crate) use tiling::Isometry;

use super::Rect;

/// The grid that a pattern lives on: the plane, or a board whose edges are dead or joined.
///
/// As text it is Golly's suffix to a rule, which is empty for the plane. The colon may be left out.
///
/// ```
/// use herschel::Topology;
///
/// assert_eq!("t30".parse(), Topology::torus(30, 30));
/// assert_eq!(Topology::torus(40, 30)?.to_string(), ":T40,30");
/// # Ok::<(), herschel::TopologyError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "grid")]
pub struct Topology {
    /// A side of 0 is infinite.
    width: u32,
    height: u32,
    joins: Joins,
}

/// How a board's edges meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Joins {
    #[default]
    Dead,
    /// Top to bottom, and left to right: a torus, a Klein bottle or a cross-surface.
    Opposite { horizontal: EdgePair, vertical: EdgePair },
    /// Top to left, and bottom to right: a sphere.
    Adjacent,
}

/// Where two opposite edges meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct EdgePair {
    twisted: bool,
    shift: i64,
}

impl EdgePair {
    const PLAIN: EdgePair = EdgePair { twisted: false, shift: 0 };

    /// Maps a position `along` an edge of this length to the position on the opposite edge. `far` is true when leaving
    /// by the bottom or right edge.
    fn cross(self, along: i64, length: i64, far: bool) -> i64 {
        match (self.twisted, far) {
            (true, _) => length - 1 - self.shift - along,
            (false, true) => along + self.shift,
            (false, false) => along - self.shift,
        }
    }
}

/// Why some text or size names no grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TopologyError(&'static str);

const TOO_LONG: TopologyError = TopologyError("a side of a grid can be 2,000,000,000 cells at most");
const TORUS: Joins = Joins::Opposite { horizontal: EdgePair::PLAIN, vertical: EdgePair::PLAIN };

impl Topology {
    /// The unbounded plane.
    pub const PLANE: Topology = Topology { width: 0, height: 0, joins: Joins::Dead };

    /// The longest finite side.
    pub const MAX_SIDE: u32 = 2_000_000_000;

    /// A board whose outside is dead. A side of 0 is infinite.
    pub fn bounded(width: u64, height: u64) -> Result<Topology, TopologyError> {
        Ok(Topology::with_sides(side(width)?, side(height)?, false))
    }

    /// A board whose opposite edges meet. A side of 0 is infinite.
    pub fn torus(width: u64, height: u64) -> Result<Topology, TopologyError> {
        Ok(Topology::with_sides(side(width)?, side(height)?, true))
    }

    /// A board with a dead border, or with `wrap` a torus.
    pub(crate) fn with_sides(width: u32, height: u32, wrap: bool) -> Topology {
        Topology { width, height, joins: if wrap && (width, height) != (0, 0) { TORUS } else { Joins::Dead } }
    }

    /// Whether it has no edge at all.
    pub fn is_plane(&self) -> bool {
        self.width == 0 && self.height == 0
    }

    /// The number of columns, or `None` if it is infinite.
    pub fn width(&self) -> Option<u32> {
        (self.width != 0).then_some(self.width)
    }

    /// The number of rows, or `None` if it is infinite.
    pub fn height(&self) -> Option<u32> {
        (self.height != 0).then_some(self.height)
    }

    /// The board's cells, centred on the origin, if both its sides are finite.
    pub fn board(&self) -> Option<Rect> {
        let (left, top) = self.corner();
        Some(Rect::new(left, top, self.width()?, self.height()?))
    }

    /// The board's top-left cell, from which users count positions on it. Along an infinite side it is 0.
    ///
    /// ```
    /// assert_eq!(herschel::Topology::torus(40, 0)?.corner(), (-20, 0));
    /// # Ok::<(), herschel::TopologyError>(())
    /// ```
    pub fn corner(&self) -> (i64, i64) {
        (-i64::from(self.width / 2), -i64::from(self.height / 2))
    }

    /// The grid's cells, with an infinite side cut down to that of `rect`.
    ///
    /// ```
    /// use herschel::{Rect, Topology};
    ///
    /// let tube = Topology::torus(40, 0)?;
    /// assert_eq!(tube.extent_along(&Rect::new(0, 100, 5, 5)), Rect::new(-20, 100, 40, 5));
    /// # Ok::<(), herschel::TopologyError>(())
    /// ```
    pub fn extent_along(&self, rect: &Rect) -> Rect {
        let ((left, top), mut extent) = (self.corner(), rect.clone());
        if let Some(width) = self.width() {
            (extent.left, extent.width) = (left.into(), width.into());
        }
        if let Some(height) = self.height() {
            (extent.top, extent.height) = (top.into(), height.into());
        }
        extent
    }

    /// Whether everything outside the board is dead.
    pub fn has_dead_border(&self) -> bool {
        self.joins == Joins::Dead
    }

    /// Whether opposite edges meet with no twist and no shift.
    pub(crate) fn is_plain_torus(&self) -> bool {
        self.joins == TORUS
    }

    /// The cell that is seen at (`x`, `y`), which is on the board or at most one step outside it, or `None`
    /// where the outside is dead. Both are counted from the board's top-left cell; along an infinite side any
    /// origin will do.
    ///
    /// ```
    /// assert_eq!(herschel::Topology::torus(40, 30)?.seen_at(-1, 30), Some((39, 0)));
    /// # Ok::<(), herschel::TopologyError>(())
    /// ```
    #[inline]
    pub fn seen_at(&self, mut x: i64, mut y: i64) -> Option<(i64, i64)> {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let outside = |at: i64, side: i64| side != 0 && !(0..side).contains(&at);
        match self.joins {
            Joins::Dead => (!outside(x, width) && !outside(y, height)).then_some((x, y)),
            Joins::Opposite { horizontal, vertical } => {
                // A shift is shorter than its edge, so wrapping once is enough.
                let lap = |at: i64, side: i64| at + side * (i64::from(at < 0) - i64::from(at >= side));
                if outside(y, height) {
                    (x, y) = (horizontal.cross(x, width, y > 0), lap(y, height));
                }
                if outside(x, width) {
                    (x, y) = (lap(x, width), lap(vertical.cross(y, height, x > 0), height));
                }
                Some((x, y))
            }
            Joins::Adjacent => {
                let nearest = (x.clamp(0, width - 1), y.clamp(0, height - 1));
                Some(if outside(x, width) == outside(y, height) { nearest } else { (nearest.1, nearest.0) })
            }
        }
    }
}

fn side(length: u64) -> Result<u32, TopologyError> {
    u32::try_from(length).ok().filter(|&length| length <= Topology::MAX_SIDE).ok_or(TOO_LONG)
}
