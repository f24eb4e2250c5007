//! A part of a pattern, reduced until it is small enough to show.

use super::{EMPTY, LEAF_LEVEL, Pattern, State, bitmap, root_corner};
use crate::geometry::Rect;
use crate::num::Coord;
use num_bigint::BigInt;

/// A grid of dots, each of which stands for a square of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail {
    scale_log2: u32,
    width: usize,
    dots: Vec<State>,
}

impl Thumbnail {
    /// A dot is 2 to this power cells a side.
    pub fn scale_log2(&self) -> u32 {
        self.scale_log2
    }

    /// The dots, row by row from the top. A dot of one cell has that cell's state, and a larger one is 1 if its
    /// square has any cell.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[State]> {
        self.dots.chunks(self.width.max(1))
    }
}

impl Pattern {
    /// The cells in `frame`, at the finest scale at which they fit in so many dots, which are taken as at least 2
    /// a side. The cost follows the dots, not the cells.
    pub fn thumbnail(&self, frame: &Rect, columns: u16, rows: u16) -> Thumbnail {
        if frame.is_empty() {
            return Thumbnail { scale_log2: 0, width: 0, dots: Vec::new() };
        }
        // Dots lie on the tree's own grid, on which y counts from 1, so that each is one of its squares.
        let span = |first: &Coord, length: &Coord, scale: u32| {
            let start = &first.0 >> scale;
            let count = ((&first.0 + &length.0 - 1) >> scale) - &start + 1;
            (start, u16::try_from(count).map_or(usize::MAX, usize::from))
        };
        let mut scale = (frame.width.0.bits().max(frame.height.0.bits()) as u32).saturating_sub(17);
        let ((left, width), (top, height)) = loop {
            let (across, down) =
                (span(&frame.left, &frame.width, scale), span(&(&frame.top - 1), &frame.height, scale));
            if across.1 <= columns.max(2).into() && down.1 <= rows.max(2).into() {
                break (across, down);
            }
            scale += 1;
        };

        let mut dots = vec![0; width * height];
        let mut mark = |x: BigInt, y: BigInt, state: State| {
            if let (Ok(x), Ok(y)) =
                (usize::try_from((x >> scale) - &left), usize::try_from((y >> scale) - &top))
            {
                dots[y * width + x] = if scale == 0 { state } else { 1 };
            }
        };
        let inside = self.cropped(frame);
        let corner = root_corner(inside.level());
        let mut pending = vec![(inside.level(), inside.root(), corner.x.0, corner.y.0 - 1)];
        while let Some((level, id, x, y)) = pending.pop() {
            // The root straddles the grid's axes, so it is never a dot.
            if level <= scale && level < inside.level() {
                mark(x, y, 1);
            } else if level == LEAF_LEVEL {
                bitmap::cells(inside.leaf(id)).for_each(|(dx, dy, state)| mark(&x + dx, &y + dy, state));
            } else {
                let along = |start: &BigInt, far: usize| start + (BigInt::from(far) << (level - 1));
                let quarters = inside.quad(level, id).into_iter().enumerate().filter(|&(_, id)| id != EMPTY);
                pending
                    .extend(quarters.map(|(at, id)| (level - 1, id, along(&x, at & 1), along(&y, at >> 1))));
            }
        }
        Thumbnail { scale_log2: scale, width, dots }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(oracle::config(200))]

        #[test]
        fn a_dot_is_set_where_its_square_has_a_cell_of_the_frame(
            cells in prop::collection::btree_map((-200..200i64, -200..200i64), 1..4u8, 0..200),
            (left, top, width, height) in (-300..100i64, -300..100i64, 1..500i64, 1..500i64),
            (columns, rows) in (2..600u16, 2..600u16),
            shrink in 0..8u16,
        ) {
            let (frame, columns) = (Rect::new(left, top, width, height), (columns >> shrink).max(2));
            let thumbnail = oracle::pattern_of(&cells).thumbnail(&frame, columns, rows);
            let scale = thumbnail.scale_log2();
            let place = |x: i64, y: i64| ((x >> scale) - (left >> scale), ((y - 1) >> scale) - ((top - 1) >> scale));
            let (last_x, last_y) = place(left + width - 1, top + height - 1);
            prop_assert!(last_x < columns.into() && last_y < rows.into());
            prop_assert_eq!(scale == 0, width <= columns.into() && height <= rows.into());
            let mut wanted = vec![vec![0; last_x as usize + 1]; last_y as usize + 1];
            for (&(x, y), &state) in cells.iter().filter(|&(&at, _)| frame.contains(&at.into())) {
                let (x, y) = place(x, y);
                wanted[y as usize][x as usize] = if scale == 0 { state } else { 1 };
            }
            prop_assert_eq!(thumbnail.rows().collect::<Vec<_>>(), wanted);
        }
    }

    #[test]
    fn a_vast_pattern_costs_only_its_dots() {
        let frame = Rect::new(0, 1, 1i128 << 100, 1i128 << 99);
        let thumbnail = Pattern::filled(&frame, 1).thumbnail(&frame, 4, 4);
        assert_eq!(thumbnail.scale_log2(), 98);
        assert_eq!(thumbnail.rows().collect::<Vec<_>>(), [[1; 4]; 2]);
    }
}
