//! Finding and replacing on a document's grid. A plain torus is unrolled, so that copies across its edges count.
//! The edges of every other grid are taken as dead.

use super::Document;
use crate::geometry::Rect;
use crate::num::Coord;
use crate::pattern::Pattern;
use std::ops::ControlFlow::{self, Continue};

impl Document {
    /// As [`Pattern::find_with`]. On a torus each copy is given once, by the shift that puts the corner of the
    /// part's box on the board.
    pub(crate) fn find_with<B>(
        &self,
        part: &Pattern,
        margin: u32,
        progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        let Some(corner) = part.bounds() else { return Continue(Pattern::empty()) };
        let places = self.unrolled(reach(part) + i64::from(margin)).find_with(part, margin, progress)?;
        let corners = self.lap(places.shifted(&corner.left, &corner.top), &Coord::default());
        Continue(corners.shifted(-corner.left, -corner.top))
    }

    /// As [`Pattern::replace_with`]. New cells go round a torus; on another board they may lie outside it.
    pub(crate) fn replace_with<B>(
        &self,
        pairs: &[(Pattern, Pattern)],
        margin: u32,
        progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        let reach = pairs.iter().map(|(old, new)| reach(&old.union(new))).max().unwrap_or_default();
        let cells = self.unrolled(reach + i64::from(margin)).replace_with(pairs, margin, progress)?;
        Continue(self.lap(cells, &Coord::default()))
    }

    /// Its cells, repeated as far as `rim` beyond a plain torus.
    fn unrolled(&self, rim: Coord) -> Pattern {
        let mut cells = self.pattern.clone();
        let sides = [(self.topology.width(), [1, 0]), (self.topology.height(), [0, 1])];
        for (side, direction) in sides.into_iter().filter(|_| self.topology.is_plain_torus()) {
            let Some(side) = side else { continue };
            let (mut span, mut beyond) = (Coord::from(side), Coord::default());
            while beyond < rim {
                let [dx, dy] = direction.map(|along| Coord(&span.0 * along));
                let copies = [cells.shifted(&dx, &dy), cells.shifted(-dx, -dy), cells];
                cells = self.lap(Pattern::union_of(copies), &rim);
                (beyond, span) = (beyond + &span, Coord(span.0 * 3));
            }
        }
        cells
    }

    /// The cells within `rim` of a plain torus. On another grid, all of them.
    fn lap(&self, cells: Pattern, rim: &Coord) -> Pattern {
        match cells.bounds().filter(|_| self.topology.is_plain_torus()) {
            Some(bounds) => cells.cropped(&self.topology.extent_along(&bounds).grown(rim)),
            None => cells,
        }
    }
}

fn reach(pattern: &Pattern) -> Coord {
    pattern.bounds().map(|Rect { width, height, .. }| width.max(height)).unwrap_or_default()
}
