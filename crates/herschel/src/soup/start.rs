//! A soup's first generation, in the form that tiles take it.

use crate::engine::tiles::Tiles;
use crate::pattern::{Bitmap, Canvas, Pattern};

/// Squares that share no live cell, each with its plane and its top-left cell.
#[derive(Clone, Default)]
pub(super) struct Start(pub Vec<(usize, [i64; 2], Bitmap)>);

impl Start {
    /// The pattern must lie near the origin.
    pub fn of(pattern: &Pattern) -> Start {
        let planes = |(corner, planes): (_, &[Bitmap])| {
            Vec::from_iter(planes.iter().enumerate().map(|(plane, &rows)| (plane, corner, rows)))
        };
        Start(pattern.near_leaves().flat_map(planes).collect())
    }

    /// Adds its cells to some tiles, moved this far.
    pub fn lay(&self, tiles: &mut Tiles, dx: i64, dy: i64) {
        self.0.iter().for_each(|(plane, [x, y], rows)| tiles.flip(*plane, x + dx, y + dy, rows));
    }

    /// Its cells, moved this far.
    pub fn pattern(&self, dx: i64, dy: i64) -> Pattern {
        let mut canvas = Canvas::default();
        self.0.iter().for_each(|(plane, [x, y], rows)| canvas.stamp(*plane, x + dx, y + dy, rows));
        canvas.into_pattern()
    }
}
