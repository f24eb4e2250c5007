use super::Rect;

/// The grid that a pattern lives on: the plane, or a board whose edges are dead or joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    Torus,
}

impl Topology {
    /// The unbounded plane.
    pub const PLANE: Topology = Topology { width: 0, height: 0, joins: Joins::Dead };

    /// A board with a dead border, or with `wrap` a torus.
    pub(crate) fn with_sides(width: u32, height: u32, wrap: bool) -> Topology {
        Topology { width, height, joins: if wrap { Joins::Torus } else { Joins::Dead } }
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
        let (width, height) = (i64::from(self.width()?), i64::from(self.height()?));
        Some(Rect::new(-(width / 2), -(height / 2), width, height))
    }

    /// Whether everything outside the board is dead.
    pub(crate) fn has_dead_border(&self) -> bool {
        self.joins == Joins::Dead
    }

    /// Whether opposite edges meet with no twist and no shift.
    pub(crate) fn is_plain_torus(&self) -> bool {
        self.joins == Joins::Torus
    }

    /// The cell that is seen at (`x`, `y`), which is on the board or at most one step outside it, or `None`
    /// where the outside is dead. Both are counted from the board's top-left cell; along an infinite side any
    /// origin will do.
    pub(crate) fn seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let wrap = |at: i64, side: u32| if side == 0 { at } else { at.rem_euclid(side.into()) };
        let wrapped = (wrap(x, self.width), wrap(y, self.height));
        (self.joins == Joins::Torus || wrapped == (x, y)).then_some(wrapped)
    }
}
