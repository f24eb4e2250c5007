//! A grid with joined edges, as its cells see it: a plane that is tiled with images of the board.

use super::{EdgePair, Joins, Topology};
use crate::geometry::{Point, Transform};
use crate::num::Coord;
use num_bigint::BigInt;
use num_integer::Integer;

/// A turn or reflection about the cell (0, 0), and then a shift.
pub(crate) struct Isometry {
    pub transform: Transform,
    pub dx: Coord,
    pub dy: Coord,
}

impl Isometry {
    pub fn inverse(&self) -> Isometry {
        let transform = self.transform.inverse();
        let (dx, dy) = transform.apply(-&self.dx, -&self.dy);
        Isometry { transform, dx, dy }
    }
}

impl EdgePair {
    /// As [`Self::cross`], after any number of laps. Those by the near edge are negative.
    fn after_laps(self, along: BigInt, length: u32, laps: &BigInt) -> BigInt {
        match self.twisted {
            true if laps.is_odd() => i64::from(length) - 1 - self.shift - along,
            true => along,
            false => along + laps * self.shift,
        }
    }
}

impl Topology {
    /// Whether cells that cross some edge come in turned or reflected.
    pub(crate) fn turns_cells(&self) -> bool {
        match self.joins {
            Joins::Dead => false,
            Joins::Opposite { horizontal, vertical } => horizontal.twisted || vertical.twisted,
            Joins::Adjacent => true,
        }
    }

    /// What takes the image of the board that holds `place` onto the board. The edges must be joined.
    pub(crate) fn onto_board(&self, place: &Point) -> Isometry {
        let laps = |at: BigInt, side: u32| match side {
            0 => (BigInt::ZERO, at),
            _ => at.div_mod_floor(&side.into()),
        };
        let (left, top) = self.corner();
        let (x, (down, y)) = (&place.x.0 - left, laps(&place.y.0 - top, self.height));
        let (transform, (x, y)) = if let Joins::Opposite { horizontal, vertical } = self.joins {
            let (across, x) = laps(horizontal.after_laps(x, self.width, &down), self.width);
            let (_, y) = laps(vertical.after_laps(y, self.height, &across), self.height);
            let transform = match (horizontal.twisted && down.is_odd(), vertical.twisted && across.is_odd()) {
                (false, false) => Transform::Identity,
                (true, false) => Transform::FlipX,
                (false, true) => Transform::FlipY,
                (true, true) => Transform::Rot180,
            };
            (transform, (x, y))
        } else {
            // A sphere's images are quarter turns about its top-left and bottom-right corners.
            let ((across, x), last) = (laps(x, self.width), self.width - 1);
            match (across.is_odd(), down.is_odd()) {
                (false, false) => (Transform::Identity, (x, y)),
                (false, true) => (Transform::Rot90, (last - y, x)),
                (true, false) => (Transform::Rot270, (y, last - x)),
                (true, true) => (Transform::Rot180, (last - x, last - y)),
            }
        };
        let (turned_x, turned_y) = transform.apply(place.x.clone(), place.y.clone());
        Isometry { transform, dx: Coord(x + left) - turned_x, dy: Coord(y + top) - turned_y }
    }
}
