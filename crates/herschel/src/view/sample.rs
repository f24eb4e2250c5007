//! From a pattern's tree to dots.
//!
//! Each dot is one square of the tree, so the walk stops there, and a square that was drawn once is copied wherever it
//! recurs. Apart from the dots, the only cost is one pass over the distinct squares within a dot.

use super::dots::SIGNAL;
use super::viewport::saturated;
use super::{Dots, Viewport};
use crate::geometry::Rect;
use crate::pattern::bitmap::{self, BLANK, Bitmap, SIDE};
use crate::pattern::{EMPTY, Id, LEAF_LEVEL, Pattern};
use num_bigint::BigInt;

/// Squares of up to 2 to this power dots a side are placed with machine integers.
const NEAR: u32 = 16;

impl Viewport {
    /// What it shows of a pattern. The cost follows the dots, not the cells.
    pub fn sample(&self, pattern: &Pattern) -> Dots {
        self.sample_without(pattern, &[true])
    }

    /// The same for dots of many cells, but one that holds a state which is not `quiet` is shaded by those cells alone.
    pub(super) fn sample_signals(&self, pattern: &Pattern, quiet: &[bool]) -> Dots {
        let mut dots = Dots { has_signals: true, ..self.sample(pattern) };
        for (dot, signal) in dots.bytes.iter_mut().zip(self.sample_without(pattern, quiet).bytes) {
            *dot = if signal == 0 { dot.div_ceil(2).min(SIGNAL - 1) } else { SIGNAL + signal / 2 };
        }
        dots
    }

    /// Densities do not count the states that are `ignored`.
    fn sample_without(&self, pattern: &Pattern, ignored: &[bool]) -> Dots {
        let (scale, level) = (self.scale_log2(), pattern.level() - 1);
        let mut sampler = Sampler::new(pattern, self, ignored);
        // The root straddles the grid's axes, so the walk starts from its quarters.
        for (quarter, id) in pattern.quad(pattern.level(), pattern.root()).into_iter().enumerate() {
            let start = |axis: usize| (BigInt::from(quarter >> axis & 1) - 1u8) << level >> scale;
            sampler.approach(level, id, [0, 1].map(|axis| start(axis) - &self.first[axis]));
        }
        Dots { viewport: self.clone(), bytes: sampler.bytes, aged: false, has_signals: false }
    }
}

impl Dots {
    /// The cells in `frame` alone, in the window that [`Viewport::around`] gives.
    pub fn thumbnail(pattern: &Pattern, frame: &Rect, columns: u16, rows: u16) -> Dots {
        Viewport::around(frame, columns, rows).sample(&pattern.cropped(frame))
    }
}

struct Sampler<'a> {
    pattern: &'a Pattern,
    ignored: &'a [bool],
    scale: u32,
    columns: i64,
    rows: i64,
    bytes: Vec<u8>,
    /// The byte of each square that is a dot, where those are leaves or larger.
    shades: Vec<u8>,
    /// The byte for each number of cells in a dot, where dots are smaller than leaves.
    shade_of_count: [u8; 257],
    /// For each size in dots and each square: 1 plus the offset in `bytes` where it was drawn whole, or 0.
    drawn: [Vec<u32>; NEAR as usize + 1],
}

impl<'a> Sampler<'a> {
    fn new(pattern: &'a Pattern, viewport: &Viewport, ignored: &'a [bool]) -> Self {
        let (scale, columns, rows) = (viewport.scale_log2(), viewport.columns(), viewport.rows());
        let squares = |level: u32| match level {
            LEAF_LEVEL => pattern.distinct_leaves().len(),
            _ if (LEAF_LEVEL..pattern.level()).contains(&level) => pattern.branches(level).len(),
            _ => 0,
        };
        Sampler {
            pattern,
            ignored,
            scale,
            columns: columns.into(),
            rows: rows.into(),
            bytes: vec![0; usize::from(columns) * usize::from(rows)],
            shades: if scale >= LEAF_LEVEL { shades(pattern, scale, ignored) } else { Vec::new() },
            shade_of_count: std::array::from_fn(|count| shade(count as f32 * 0.25f32.powi(scale as i32))),
            drawn: std::array::from_fn(|side_log2| vec![0; squares(scale + side_log2 as u32)]),
        }
    }

    /// Draws a square of any size, whose corner is this many dots from the window's.
    fn approach(&mut self, level: u32, id: Id, corner: [BigInt; 2]) {
        let mut pending = vec![(level, id, corner)];
        while let Some((level, id, [x, y])) = pending.pop() {
            if level <= self.scale + NEAR {
                self.draw(level, id, saturated(x), saturated(y));
                continue;
            }
            let half = BigInt::from(1) << (level - self.scale - 1);
            for (quarter, id) in self.pattern.quad(level, id).into_iter().enumerate() {
                let (x, y) = (&x + &half * (quarter & 1), &y + &half * (quarter >> 1));
                if id != EMPTY && x < self.columns.into() && y < self.rows.into() && -&x < half && -&y < half
                {
                    pending.push((level - 1, id, [x, y]));
                }
            }
        }
    }

    fn draw(&mut self, level: u32, id: Id, x: i64, y: i64) {
        let side_log2 = level.saturating_sub(self.scale) as usize;
        let side = 1i64 << side_log2;
        if id == EMPTY || x >= self.columns || y >= self.rows || x + side <= 0 || y + side <= 0 {
            return;
        }
        if x >= 0 && y >= 0 && x + side <= self.columns && y + side <= self.rows {
            let (to, columns, side) = ((y * self.columns + x) as usize, self.columns as usize, side as usize);
            if side == 1 {
                self.bytes[to] = self.shades[id as usize];
                return;
            }
            let earlier = std::mem::replace(&mut self.drawn[side_log2][id as usize], to as u32 + 1);
            if let Some(from) = (earlier as usize).checked_sub(1) {
                for row in (0..side).map(|row| row * columns) {
                    self.bytes.copy_within(from + row..from + row + side, to + row);
                }
                return;
            }
        }
        if level == LEAF_LEVEL {
            return self.draw_leaf(self.pattern.leaf(id), x, y);
        }
        for (quarter, id) in (0..).zip(self.pattern.quad(level, id)) {
            self.draw(level - 1, id, x + (quarter & 1) * (side / 2), y + (quarter >> 1) * (side / 2));
        }
    }

    fn draw_leaf(&mut self, planes: &[Bitmap], x: i64, y: i64) {
        let side = SIDE as i64 >> self.scale;
        let (first, end) = ((-x).max(0) as usize, side.min(self.columns - x) as usize);
        let occupied = counted(planes, self.ignored);
        for row in (-y).max(0) as usize..side.min(self.rows - y) as usize {
            let dots = match self.scale {
                0 => states(planes, row),
                1 => self.densities::<2>(&occupied, row),
                2 => self.densities::<4>(&occupied, row),
                3 => self.densities::<8>(&occupied, row),
                _ => self.densities::<16>(&occupied, row),
            };
            let start = ((y + row as i64) * self.columns + x.max(0)) as usize;
            self.bytes[start..][..end - first].copy_from_slice(&dots[first..end]);
        }
    }

    /// One row of a leaf's dots, which are `DOT` cells a side.
    fn densities<const DOT: usize>(&self, cells: &Bitmap, row: usize) -> [u8; SIDE] {
        let mut dots = [0; SIDE];
        for (x, dot) in dots[..SIDE / DOT].iter_mut().enumerate() {
            let rows = cells[row * DOT..][..DOT].iter();
            let count: u32 = rows.map(|row| (row >> (x * DOT) & ((1 << DOT) - 1)).count_ones()).sum();
            *dot = self.shade_of_count[count as usize];
        }
        dots
    }
}

/// The cells of a leaf whose states are not `ignored`. Any beyond that list's end count.
fn counted(planes: &[Bitmap], ignored: &[bool]) -> Bitmap {
    match (ignored, planes.split_last()) {
        ([true], _) => bitmap::occupied(planes),
        (_, Some((top, lower))) if ignored.contains(&true) => {
            let (low, high) = ignored.split_at(ignored.len().min(1 << lower.len()));
            let [low, high] = [low, &high[..high.len().min(low.len())]].map(|half| counted(lower, half));
            std::array::from_fn(|y| top[y] & high[y] | !top[y] & low[y])
        }
        ([true, ..], _) => BLANK,
        _ => [u32::MAX; SIDE],
    }
}

/// The states of one row of a leaf.
fn states(planes: &[Bitmap], row: usize) -> [u8; SIDE] {
    // Puts the byte in all eight lanes, keeps a different bit in each, and carries that bit to the lane's top.
    let spread = |bits: u8| {
        let lanes = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        (lanes + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101
    };
    let eights: [u64; 4] = std::array::from_fn(|eight| {
        planes.iter().rev().fold(0, |states, plane| states << 1 | spread(plane[row].to_le_bytes()[eight]))
    });
    bytemuck::cast(eights.map(u64::to_le_bytes))
}

/// The byte of a dot of this density.
fn shade(density: f32) -> u8 {
    (density.sqrt() * 255.0).ceil() as u8
}

/// The byte of each square that is a dot at this scale. If the root's quarters are smaller, each lies in a dot
/// of its own, and they are the squares.
fn shades(pattern: &Pattern, scale: u32, ignored: &[bool]) -> Vec<u8> {
    let density = |planes| bitmap::population(&counted(planes, ignored)) as f32 / (SIDE * SIDE) as f32;
    let mut densities: Vec<f32> = pattern.distinct_leaves().map(density).collect();
    let top = scale.min(pattern.level() - 1);
    for level in LEAF_LEVEL + 1..=top {
        let quads = pattern.branches(level).iter();
        // However sparse a square is, its density must not round to 0.
        let mean = |sum: f32| (sum / 4.0).max(sum.min(f32::MIN_POSITIVE));
        densities = quads.map(|quad| mean(quad.iter().map(|&id| densities[id as usize]).sum())).collect();
    }
    let share = 0.25f32.powi((scale - top) as i32);
    densities.into_iter().map(|density| shade(density * share).max((density > 0.0).into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(oracle::config(400))]

        #[test]
        fn a_dot_has_the_state_or_the_density_of_its_square(
            tile in prop::collection::btree_map((-40..40i64, -40..40i64), 1..=255u8, 0..300),
            copies in prop::collection::vec((-3..3i64, -3..3i64), 1..6),
            (left, top, columns, rows) in (-300..100i64, -300..100i64, 0..400u16, 0..400u16),
            scale in 0..11u32,
            far in prop::bool::ANY,
        ) {
            let copy = |&(dx, dy): &(i64, i64)| tile.iter().map(move |(&(x, y), &s)| ((x + 128 * dx, y + 128 * dy), s));
            let cells: oracle::Cells = copies.iter().flat_map(copy).collect();
            let mut wanted = vec![0u32; usize::from(columns) * usize::from(rows)];
            for (&(x, y), &state) in &cells {
                let (x, y) = ((x >> scale) - (left >> scale), ((y - 1) >> scale) - ((top - 1) >> scale));
                if (0..columns.into()).contains(&x) && (0..rows.into()).contains(&y) {
                    wanted[(y * i64::from(columns) + x) as usize] += if scale == 0 { state.into() } else { 1 };
                }
            }
            let byte = |sum: u32| if scale == 0 { sum as u8 } else { shade(sum as f32 / (1 << (2 * scale)) as f32) };
            let away = i128::from(far) << 100;
            let viewport = Viewport::new((i128::from(left) + away, i128::from(top) - away), scale, columns, rows);
            let dots = viewport.sample(&oracle::pattern_of(&cells).shifted(away, -away));
            prop_assert!(dots.as_bytes() == wanted.into_iter().map(byte).collect::<Vec<_>>());
        }

        #[test]
        fn a_dot_is_a_signal_if_any_of_its_cells_is_not_quiet(
            cells in prop::collection::btree_map((-80..80i64, -80..80i64), 1..12u8, 0..60),
            (highest, quiet) in (1..12u8, prop::collection::vec(any::<bool>(), 11)),
            scale in 1..9u32,
        ) {
            let cells: oracle::Cells = cells.into_iter().map(|(at, state)| (at, state.min(highest))).collect();
            let (viewport, quiet) = (Viewport::new((-80, -80), scale, 81, 81), [vec![true], quiet].concat());
            let mut wanted = vec![0; 81 * 81];
            for (&at, &state) in &cells {
                let (x, y) = viewport.dot_of(&at.into());
                let dot = &mut wanted[(y * 81 + x) as usize];
                *dot = if quiet[usize::from(state)] { 1 } else { 2 }.max(*dot);
            }
            let dots = viewport.sample_signals(&oracle::pattern_of(&cells), &quiet);
            let kind = |&byte: &u8| u8::from(byte > 0) + u8::from(byte >= SIGNAL);
            prop_assert!(dots.as_bytes().iter().map(kind).eq(wanted));
        }

        #[test]
        fn the_window_around_a_frame_is_the_finest_that_fits(
            (left, top, width, height) in (-300..100i64, -300..100i64, 1..500i64, 1..500i64),
            (columns, rows) in (2..600u16, 2..600u16),
        ) {
            let frame = Rect::new(left, top, width, height);
            let viewport = Viewport::around(&frame, columns, rows);
            let fits = |viewport: &Viewport| viewport.columns() <= columns && viewport.rows() <= rows;
            prop_assert!(viewport.rect().encloses(&frame) && fits(&viewport));
            let finer = viewport.scale_log2().checked_sub(1).and_then(|scale| Viewport::covering(&frame, scale));
            prop_assert!(!finer.is_some_and(|finer| fits(&finer)));
        }
    }

    #[test]
    fn a_vast_pattern_costs_only_its_dots() {
        let frame = Rect::new(0, 1, 1i128 << 100, 1i128 << 99);
        let dots = Dots::thumbnail(&Pattern::filled(&frame, 1), &frame, 4, 4);
        assert_eq!(dots.scale_log2(), 98);
        assert_eq!(dots.rows().collect::<Vec<_>>(), [[255; 4]; 2]);
    }

    #[test]
    fn a_lone_cell_shows_at_any_scale() {
        let cell: Pattern = [(0, 1)].into_iter().collect();
        assert_eq!(Viewport::new((-1, 0), u32::MAX, 2, 2).sample(&cell).as_bytes(), [0, 0, 0, 1]);
    }
}
