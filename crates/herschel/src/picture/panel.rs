//! Where cells lie among pixels.
//!
//! Dots are laid out in an *upright* box, which the [`Lattice`] then slants or stretches over the panel. For squares
//! that box is the panel.

use super::surface::{PixelRect, Polygon};
use crate::geometry::{Lattice, Point, Rect};
use crate::num::{Coord, Generation};
use crate::pattern::Pattern;
use crate::view::{Viewport, saturated};
use num_bigint::BigInt;
use std::ops::Range;

/// Below this cell size, hexagons and triangles are boxes.
const POLYGONS_FROM: i64 = 3;

/// A box of pixels that shows one frame.
#[derive(Clone, Debug)]
pub(crate) struct PicturePanel {
    /// The dots that must show. They are centred, and more show around them if there is room.
    pub(super) subject: Viewport,
    /// The pixels of a dot's side.
    pub(super) pitch: i64,
    pub(super) lines: GridLines,
    pub(super) lattice: Lattice,
    pub(super) width: i64,
    pub(super) height: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GridLines {
    None,
    /// A line takes the top and left pixels of each cell, and one more closes the grid.
    BetweenCells,
    ThroughCells,
}

/// How far a camera has moved, in cells and their fractions.
#[derive(Clone, Debug)]
pub(crate) struct CameraOffset {
    distance: [BigInt; 2],
    divisor: BigInt,
}

impl CameraOffset {
    /// After `time`, at `shift` cells in each `period`, which is not 0.
    pub fn new(shift: &Point, period: &Generation, time: &Generation) -> CameraOffset {
        let time = BigInt::from(time.0.clone());
        CameraOffset { distance: [&shift.x.0 * &time, &shift.y.0 * &time], divisor: period.0.clone().into() }
    }

    /// The whole cells, right and down.
    pub fn cells(&self) -> (Coord, Coord) {
        self.distance.each_ref().map(|distance| Coord(distance / &self.divisor)).into()
    }

    /// Where a box that moves with the camera has got to, to the nearest cell.
    pub fn carried(&self, rect: &Rect) -> Rect {
        let (x, y) = self.cells();
        Rect { left: &rect.left + x, top: &rect.top + y, ..rect.clone() }
    }

    /// A box's position relative to the camera, to the nearest cell.
    pub fn relative(&self, rect: &Rect) -> Rect {
        let (x, y) = self.cells();
        Rect { left: &rect.left - x, top: &rect.top - y, ..rect.clone() }
    }
}

impl Default for CameraOffset {
    fn default() -> CameraOffset {
        CameraOffset { distance: Default::default(), divisor: 1.into() }
    }
}

/// A window, and the pixel at which its first dot starts.
pub(super) struct PanelView {
    pub viewport: Viewport,
    pub x: i64,
    pub y: i64,
    pub pitch: i64,
    pub lattice: Lattice,
    /// The panel's pixels.
    pub whole: PixelRect,
    /// The place, in dots from the first, that is drawn in the middle of those.
    middle: [f64; 2],
    /// The column of a cell in row 0 that has the shape of the first.
    alike_column: i64,
}

/// The width and height that some dots take, at one pixel each.
pub(super) fn extent(dots: &Viewport, lattice: Lattice) -> [f64; 2] {
    // The corners of hexagons and triangles reach beyond their places.
    let overhang = |axis: usize| -lattice.corners([0, 0]).map(|corner| corner[axis]).fold(0.0, f64::min);
    lattice
        .extent([f64::from(dots.columns()) + 2.0 * overhang(0), f64::from(dots.rows()) + 2.0 * overhang(1)])
}

impl PicturePanel {
    /// The pixels that the subject takes.
    pub(super) fn tight(subject: Viewport, pitch: i64, lines: GridLines, lattice: Lattice) -> PicturePanel {
        let pixels =
            |dots: f64| (dots * pitch as f64).ceil() as i64 + i64::from(lines == GridLines::BetweenCells);
        let [width, height] = extent(&subject, lattice).map(pixels);
        PicturePanel { subject, pitch, lines, lattice, width, height }
    }

    /// The pixels of the upright box. It has a margin for cells whose corners reach in from outside.
    pub(super) fn upright_size(&self) -> [i64; 2] {
        let margin = if self.lattice == Lattice::Square { 0 } else { 4 * self.pitch };
        self.lattice.cover([self.width as f64, self.height as f64]).map(|side| side.ceil() as i64 + margin)
    }

    pub fn scale_log2(&self) -> u32 {
        self.subject.scale_log2()
    }

    /// A box around the cells that show before the camera moves.
    pub fn rect(&self) -> Rect {
        self.view(0, 0, &CameraOffset::default()).viewport.rect()
    }

    /// Those cells themselves.
    pub fn shown(&self) -> Pattern {
        let view = self.view(0, 0, &CameraOffset::default());
        let row = |row: usize| {
            let (columns, row) = (view.columns_in(row, 0.0), row as i64);
            let [first, end] = [(columns.start, row), (columns.end, row + 1)]
                .map(|(x, y)| view.viewport.cell_at(x as i64, y));
            Pattern::filled(&Rect::between(first.x, first.y, end.x, end.y), 1)
        };
        match self.lattice {
            Lattice::Square => Pattern::filled(&view.viewport.rect(), 1),
            _ => Pattern::union_of((0..view.viewport.rows().into()).map(row)),
        }
    }

    /// What shows when the panel's corner is the pixel (`x`, `y`). The camera moves by pixels, not by cells, so
    /// the grid glides past a spaceship.
    pub(super) fn view(&self, x: i64, y: i64, camera: &CameraOffset) -> PanelView {
        let (scale, [width, height]) = (self.scale_log2(), self.upright_size());
        let tight = PicturePanel::tight(self.subject.clone(), self.pitch, self.lines, Lattice::Square);
        let along = |axis: usize, side: i64, needed: i64| {
            let moved =
                num_integer::div_floor(&camera.distance[axis] * self.pitch, camera.divisor.clone()) >> scale;
            let edge: BigInt = &self.subject.first[axis] * self.pitch + moved - (side - needed) / 2;
            let (first, hidden) = num_integer::div_mod_floor(edge, self.pitch.into());
            let hidden = saturated(hidden);
            // A last pixel that only closes the grid needs no dot.
            let shown = side + hidden - i64::from(self.lines == GridLines::BetweenCells);
            let middle = (hidden + (side - needed) / 2) as f64 + needed as f64 / 2.0;
            (first, hidden, (shown as u64).div_ceil(self.pitch as u64) as u16, middle / self.pitch as f64)
        };
        let (left, hidden_x, columns, middle_x) = along(0, width, tight.width);
        let (top, hidden_y, rows, middle_y) = along(1, height, tight.height);
        let alike_column = (&left + &top + 1u8).bit(0).into();
        let viewport = Viewport::new((Coord(left << scale), Coord((top << scale) + 1)), scale, columns, rows);
        let (&Self { pitch, lattice, .. }, whole) = (self, PixelRect::new(x, y, self.width, self.height));
        let middle = [middle_x, middle_y];
        PanelView { viewport, x: x - hidden_x, y: y - hidden_y, pitch, lattice, whole, middle, alike_column }
    }
}

impl PanelView {
    /// The pixels of some dots in a row.
    pub fn run(&self, column: usize, row: usize, dots: usize) -> PixelRect {
        if self.lattice == Lattice::Square {
            let pixels = |dots: usize| dots as i64 * self.pitch;
            return PixelRect::new(self.x + pixels(column), self.y + pixels(row), pixels(dots), self.pitch);
        }
        let (column, row) = (column as f64, row as f64);
        let [left, right] =
            [column, column + dots as f64].map(|x| self.pixel([x, row + 0.5])[0].round() as i64);
        let [top, bottom] = [row, row + 1.0].map(|y| self.pixel([column, y])[1].round() as i64);
        PixelRect::new(left, top, right - left, bottom - top).within(self.whole)
    }

    /// Where a place is drawn, which is counted in dots from the first.
    fn pixel(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        let [dx, dy] = self.lattice.project([column - self.middle[0], row - self.middle[1]]);
        let PixelRect { x, y, width, height } = self.whole;
        // A quarter of a pixel keeps the edges of rows clear of rounding errors.
        [(x, width, dx), (y, height, dy)]
            .map(|(start, side, dots)| start as f64 + side as f64 / 2.0 + dots * self.pitch as f64 + 0.25)
    }

    /// The dots of a row whose middles are in the panel, or within a `margin` of so many dots.
    pub fn columns_in(&self, row: usize, margin: f64) -> Range<usize> {
        let ([first, y], [step, _]) =
            (self.pixel([0.5, row as f64 + 0.5]), self.lattice.project([self.pitch as f64, 0.0]));
        let PixelRect { x: left, y: top, width, height } = self.whole.grown((margin * step) as i64);
        let column =
            |x: i64| (((x as f64 - first) / step).ceil() as usize).min(self.viewport.columns().into());
        if (top..top + height).contains(&(y.floor() as i64)) {
            column(left)..column(left + width)
        } else {
            0..0
        }
    }

    /// Whether each dot is a cell with corners of its own.
    pub fn has_polygons(&self) -> bool {
        self.lattice != Lattice::Square && self.viewport.scale_log2() == 0 && self.pitch >= POLYGONS_FROM
    }

    /// The pixel at a cell's middle.
    pub fn middle_of(&self, column: usize, row: usize) -> [f64; 2] {
        let [x, y] = self.lattice.middle([column as i64 + self.alike_column, row as i64]);
        self.pixel([x - self.alike_column as f64, y])
    }

    /// A hexagon or a triangle, whose edges are moved in by so many pixels.
    pub fn polygon(&self, column: usize, row: usize, inset: f64) -> Polygon {
        // The edges of both are this far from the middle.
        let (middle, radius) = (self.middle_of(column, row), self.pitch as f64 / 3f64.sqrt());
        let corner = |[x, y]: [f64; 2]| {
            let corner = self.pixel([x - self.alike_column as f64, y]);
            [0, 1].map(|axis| (corner[axis] + (middle[axis] - corner[axis]) * inset / radius) as f32)
        };
        self.lattice.corners([column as i64 + self.alike_column, row as i64]).map(corner).collect()
    }

    /// The columns and rows of the dots that hold some cells, which may reach far outside.
    pub fn dots_of(&self, cells: &Rect) -> [Range<i64>; 2] {
        let (left, top) = self.viewport.dot_of(&Point::new(&cells.left, &cells.top));
        let (right, bottom) = self.viewport.dot_of(&Point::new(cells.right() - 1, cells.bottom() - 1));
        [left..right + 1, top..bottom + 1]
    }

    /// The pixels of those dots, if they are squares.
    pub fn area_of(&self, cells: &Rect) -> PixelRect {
        let [(x, width), (y, height)] =
            self.dots_of(cells).map(|dots| (dots.start * self.pitch, (dots.end - dots.start) * self.pitch));
        PixelRect::new(self.x + x, self.y + y, width, height)
    }
}
