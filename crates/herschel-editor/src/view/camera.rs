//! Which cells a surface of dots shows.
//!
//! Positions are big integers, in 256ths of a cell, so they are exact however far out they lie. Only distances on the
//! surface are floats.
//!
//! Hexagons and triangles are slanted or stretched by their [`Lattice`]. So the camera works in an *upright* box of dots
//! that covers the surface once it is projected. For squares that box is the surface.

use crate::as_text::{self, is_readable};
use herschel::view::Viewport;
use herschel::{Coord, Lattice, Point, Rect};
use serde::{Deserialize, Serialize};
use std::fmt;

const FRACTION_BITS: u32 = 8;
const FRACTION: f64 = (1 << FRACTION_BITS) as f64;
const FURTHEST: f64 = -4090.0;

/// What a viewer's surface can do.
#[derive(Clone, Copy)]
pub struct Surface {
    pub width: u16,
    pub height: u16,
    /// Whether it can show part of a cell, and scales between the powers of two. Text cannot.
    pub is_smooth: bool,
    /// The zoom that suits drawing. Fitting never zooms in further.
    pub drawing_zoom: f64,
    pub closest_zoom: f64,
    /// The dots to a CSS pixel.
    pub density: f64,
}

#[derive(Clone)]
pub struct Camera {
    pub surface: Surface,
    /// That of the rule, even if the surface can show only squares.
    pub lattice: Lattice,
    centre: [Coord; 2],
    /// A cell is 2 to this power dots a side.
    zoom: f64,
}

/// A camera's centre and zoom, with the size of its surface, so that another surface can show the same cells.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Framing {
    #[serde(with = "as_text")]
    x: Coord,
    #[serde(with = "as_text")]
    y: Coord,
    zoom: f64,
    width: u16,
    height: u16,
}

impl Framing {
    /// Whether a camera could have given it, and it can be read back.
    pub fn is_possible(&self) -> bool {
        const CLOSEST: f64 = 16.0;
        (FURTHEST..=CLOSEST).contains(&self.zoom)
            && self.width.min(self.height) > 0
            && [&self.x, &self.y].into_iter().all(is_readable)
    }
}

/// Squares of cells that cover the surface.
pub struct SampleGrid {
    pub viewport: Viewport,
    /// The dots along a square's side.
    pub size: f64,
    /// Where the first square starts, which is at or before the upright box's corner.
    pub start: [f64; 2],
}

/// The place of a cell's top-left corner. A pattern's quadtree is aligned to row 1, so rows are shifted by one
/// here. Each sampled square is then a node of the tree.
fn place(cell: &Point) -> [Coord; 2] {
    [&cell.x << FRACTION_BITS, (&cell.y - 1) << FRACTION_BITS]
}

fn cell([x, y]: [Coord; 2]) -> Point {
    Point::new(x >> FRACTION_BITS, (y >> FRACTION_BITS) + 1)
}

/// The column of a cell in row 0 that has the same shape.
pub fn alike_column(cell: &Point) -> i64 {
    let sum = &cell.x + &cell.y;
    (&sum >> 1 << 1 != sum).into()
}

fn each<T>(axis: impl FnMut(usize) -> T) -> [T; 2] {
    std::array::from_fn(axis)
}

impl Camera {
    pub fn new(surface: Surface) -> Camera {
        Camera { surface, lattice: Lattice::Square, centre: Default::default(), zoom: surface.drawing_zoom }
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The same view on a surface with 2 to this power as many dots each way.
    pub fn refined(&self, doublings: u32) -> Camera {
        let [width, height] =
            [self.surface.width, self.surface.height].map(|side| side.saturating_mul(1 << doublings));
        let density = self.surface.density * f64::from(1 << doublings);
        let (surface, corner) = (Surface { width, height, density, ..self.surface }, self.corner());
        let centre = each(|axis| &corner[axis] + self.length(self.extent()[axis] / 2.0));
        Camera { surface, centre, zoom: self.zoom + f64::from(doublings), ..*self }
    }

    fn drawn_lattice(&self) -> Lattice {
        if self.surface.is_smooth { self.lattice } else { Lattice::Square }
    }

    fn sides(&self) -> [f64; 2] {
        [self.surface.width, self.surface.height].map(f64::from)
    }

    /// The size of the upright box. It has a margin for cells whose corners reach in from outside.
    fn extent(&self) -> [f64; 2] {
        match self.drawn_lattice() {
            Lattice::Square => self.sides(),
            lattice => lattice.cover(self.sides()).map(|side| side + 4.0 * self.size()),
        }
    }

    pub fn middle(&self) -> [f64; 2] {
        self.sides().map(|side| side / 2.0)
    }

    /// The dot of the upright box that a dot of the surface shows.
    fn upright(&self, dot: [f64; 2]) -> [f64; 2] {
        let origin = self.projected([0.0; 2]);
        self.drawn_lattice().unproject(each(|axis| dot[axis] - origin[axis]))
    }

    /// Where a dot of the upright box is on the surface.
    fn projected(&self, upright: [f64; 2]) -> [f64; 2] {
        let (lattice, middle) = (self.drawn_lattice(), self.middle());
        let (own, half) = (lattice.project(upright), lattice.project(self.extent().map(|side| side / 2.0)));
        each(|axis| own[axis] + (middle[axis] - half[axis]))
    }

    /// From the upright box to the surface: where a step right, a step down and its corner go.
    pub fn transform(&self) -> [f64; 6] {
        let ([a, b], [c, d]) = [[1.0, 0.0], [0.0, 1.0]].map(|step| self.drawn_lattice().project(step)).into();
        let [e, f] = self.projected([0.0; 2]);
        [a, b, c, d, e, f]
    }

    /// The lattice, if single cells are drawn and they are not squares.
    fn shaped_lattice(&self) -> Option<Lattice> {
        Some(self.drawn_lattice()).filter(|&lattice| lattice != Lattice::Square && self.level() == 0)
    }

    /// The corners of a cell and of those beside it, in cells from their own places, unless they are drawn as squares.
    pub fn shapes(&self, cell: &Point) -> Option<[Vec<[f64; 2]>; 2]> {
        let lattice = self.shaped_lattice()?;
        let shape = |column| lattice.corners([column, 0]).map(|[x, y]| [x - column as f64, y]).collect();
        Some(each(|beside| shape(alike_column(cell) + beside as i64)))
    }

    /// How far on the surface a distance of so many cells goes.
    pub fn span(&self, cells: [f64; 2]) -> [f64; 2] {
        self.drawn_lattice().project(cells).map(|length| length * self.zoom.exp2())
    }

    /// A sampled square is 2 to this power cells a side.
    fn level(&self) -> u32 {
        (-self.zoom).ceil().max(0.0) as u32
    }

    /// The dots along a sampled square's side.
    fn size(&self) -> f64 {
        (self.zoom + f64::from(self.level())).exp2()
    }

    fn length(&self, dots: f64) -> Coord {
        Coord::from((dots / self.size() * FRACTION).round() as i64) << self.level()
    }

    fn dots(&self, length: Coord) -> f64 {
        (length >> self.level()).to_f64() / FRACTION * self.size()
    }

    /// The place of the upright box's top-left corner. Text shows only whole squares, so there it is rounded.
    fn corner(&self) -> [Coord; 2] {
        let bits = self.level() + FRACTION_BITS;
        let nearest_square = |exact: Coord| ((exact >> (bits - 1)) + 1) >> 1 << bits;
        let exact = each(|axis| &self.centre[axis] - self.length(self.extent()[axis] / 2.0));
        if self.surface.is_smooth { exact } else { exact.map(nearest_square) }
    }

    fn place_at(&self, upright: [f64; 2]) -> [Coord; 2] {
        let corner = self.corner();
        each(|axis| &corner[axis] + self.length(upright[axis]))
    }

    pub fn cell_at(&self, dot: [f64; 2]) -> Point {
        let exact = self.place_at(self.upright(dot));
        let near = cell(exact.clone());
        let Some(lattice) = self.shaped_lattice() else { return near };
        let (column, start) = (alike_column(&near), place(&near));
        let [x, y] = each(|axis| (&exact[axis] - &start[axis]).to_f64() / FRACTION);
        let [x, y] = lattice.cell_at([column as f64 + x, y]);
        Point::new(near.x + (x - column), near.y + y)
    }

    /// The cells that so many dots span: at least one.
    pub fn cells_in(&self, dots: f64) -> Coord {
        (self.length(dots) >> FRACTION_BITS).max(1.into())
    }

    /// The cells that are wholly in the upright box. If they are squares, they are in view.
    pub fn visible_cells(&self) -> Rect {
        let ends = [[self.size() * (1.0 - 1.0 / FRACTION); 2], self.extent()];
        let [first, last] = ends.map(|dot| cell(self.place_at(dot)));
        Rect::new(&first.x, &first.y, last.x - &first.x, last.y - &first.y)
    }

    /// Whether all of a box is in view.
    pub fn shows(&self, rect: &Rect) -> bool {
        self.visible_cells().encloses(rect) && self.overhang(rect) == [0.0; 2]
    }

    /// The dots by which a box that is within the upright one reaches off the surface. Left and up are negative.
    fn overhang(&self, rect: &Rect) -> [f64; 2] {
        if self.drawn_lattice() == Lattice::Square {
            return [0.0; 2];
        }
        let (left, top, sides) = (&rect.left, &rect.top, self.sides());
        let ends =
            [Point::new(left, rect.bottom()), Point::new(rect.right(), top)].map(|it| self.dot_of(&it));
        let beyond = |axis: usize| ends.map(|dot| dot[axis] - dot[axis].clamp(0.0, sides[axis]));
        each(beyond).map(|[a, b]| if a == 0.0 { b } else { a })
    }

    /// Where a cell's top-left corner is on the surface, in or out of view.
    pub fn dot_of(&self, cell: &Point) -> [f64; 2] {
        self.projected(self.upright_dot_of(cell))
    }

    fn upright_dot_of(&self, cell: &Point) -> [f64; 2] {
        let (corner, place) = (self.corner(), place(cell));
        each(|axis| self.dots(&place[axis] - &corner[axis]))
    }

    /// The left, top, right and bottom of a box, in the upright one or just outside; or `None` if it is further out.
    pub fn outline(&self, rect: &Rect) -> Option<[f64; 4]> {
        let extent = self.extent();
        let dot_of = |cell: Point| {
            let dot = self.upright_dot_of(&cell);
            each(|axis| dot[axis].clamp(-16.0, extent[axis] + 16.0))
        };
        let [left, top] = dot_of(Point::new(&rect.left, &rect.top));
        let [right, bottom] = dot_of(Point::new(rect.right(), rect.bottom()));
        (right >= 0.0 && bottom >= 0.0 && left < extent[0] && top < extent[1])
            .then_some([left, top, right, bottom])
    }

    pub fn sample_grid(&self) -> SampleGrid {
        let (corner, level, size) = (self.corner(), self.level(), self.size());
        let first = each(|axis| &corner[axis] >> (level + FRACTION_BITS) << (level + FRACTION_BITS));
        let start = each(|axis| self.dots(&first[axis] - &corner[axis]));
        let counts = each(|axis| ((self.extent()[axis] - start[axis]) / size).ceil() as u16);
        SampleGrid { viewport: Viewport::new(cell(first), level, counts[0], counts[1]), size, start }
    }

    /// Moves the pattern by so many dots.
    pub fn drag(&mut self, by: [f64; 2]) {
        let by = self.drawn_lattice().unproject(by);
        self.centre = each(|axis| &self.centre[axis] - self.length(by[axis]));
    }

    /// Moves the view by so many cells.
    pub fn pan(&mut self, by: [f64; 2]) {
        self.centre = each(|axis| &self.centre[axis] + (by[axis] * FRACTION).round() as i64);
    }

    /// On each axis that has an offset, looks at the place so many cells from a cell's top-left corner.
    pub fn centre_on(&mut self, cell: &Point, offsets: [Option<f64>; 2]) {
        let place = place(cell);
        self.centre = each(|axis| if offsets[axis].is_some() { &place } else { &self.centre }[axis].clone());
        self.pan(offsets.map(Option::unwrap_or_default));
    }

    /// Changes the zoom, and keeps what is under the `anchor` dot there.
    pub fn zoom_to(&mut self, zoom: f64, anchor: Option<[f64; 2]>) {
        let Some(anchor) = anchor else { return self.set_zoom(zoom) };
        self.centre = self.place_at(self.upright(anchor));
        self.set_zoom(zoom);
        self.drag(each(|axis| anchor[axis] - self.middle()[axis]));
    }

    fn set_zoom(&mut self, zoom: f64) {
        self.zoom = if self.surface.is_smooth { zoom } else { zoom.round() }
            .clamp(FURTHEST, self.surface.closest_zoom);
    }

    /// Shows all of a box, at no more than the drawing zoom.
    pub fn fit(&mut self, rect: &Rect) {
        self.fit_up_to(rect, self.surface.drawing_zoom);
    }

    pub fn fit_up_to(&mut self, rect: &Rect, closest: f64) {
        let (corner, sides) = (place(&Point::new(&rect.left, &rect.top)), [&rect.width, &rect.height]);
        self.centre = each(|axis| &corner[axis] + (sides[axis] << (FRACTION_BITS - 1)));
        let room = self.sides().map(|side| if self.surface.is_smooth { side * 0.9 } else { side });
        // The sides may be too long for a float, but their proportions are not.
        let logs = sides.map(log2);
        let shape = logs.map(|log| (log - logs[0].max(logs[1])).max(-64.0).exp2());
        let drawn = self.drawn_lattice().extent(shape);
        let fitting =
            each(|axis| room[axis].max(1.0).log2() - logs[axis] - (drawn[axis] / shape[axis]).log2());
        let zoom = fitting[0].min(fitting[1]).min(closest);
        // Cells are sharpest at a whole number of dots.
        let is_large = self.surface.is_smooth && zoom > 0.0;
        self.set_zoom(if is_large { zoom.exp2().floor().log2() } else { zoom.floor() });
        if !self.shows(rect) {
            self.set_zoom(self.zoom - 1.0);
        }
    }

    pub fn framing(&self) -> Framing {
        let [x, y] = self.centre.clone();
        Framing { x, y, zoom: self.zoom, width: self.surface.width, height: self.surface.height }
    }

    /// Shows all the cells that a framing did, as large as they fit.
    pub fn frame(&mut self, framing: Framing) {
        let [width, height] = self.sides();
        let scale = (width / f64::from(framing.width)).min(height / f64::from(framing.height));
        self.centre = [framing.x, framing.y];
        self.set_zoom(framing.zoom + scale.log2());
    }

    /// Moves just far enough to show a cell.
    pub fn reveal(&mut self, cell: &Point) {
        let view = self.visible_cells();
        let beyond =
            |at: &Coord, first: &Coord, end: Coord| (at - first).min(0.into()) + (at - end + 1).max(0.into());
        let by = [beyond(&cell.x, &view.left, view.right()), beyond(&cell.y, &view.top, view.bottom())];
        self.centre = each(|axis| &self.centre[axis] + (&by[axis] << FRACTION_BITS));
        self.drag(self.overhang(&Rect::new(&cell.x, &cell.y, 1, 1)).map(|dots| -dots));
    }
}

fn log2(length: &Coord) -> f64 {
    const HUGE: u32 = 1000;
    Some(length.to_f64().log2())
        .filter(|log| *log < f64::INFINITY)
        .unwrap_or_else(|| log2(&(length >> HUGE)) + f64::from(HUGE))
}

impl fmt::Display for Camera {
    /// The ratio of dots to cells, such as `4:1`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tenths = |power: f64| (power.exp2() * 10.0).round() / 10.0;
        match self.zoom {
            0.0.. => write!(f, "{}:1", tenths(self.zoom)),
            -10.0.. => write!(f, "1:{}", tenths(-self.zoom)),
            _ => write!(f, "1:2^{:.0}", -self.zoom),
        }
    }
}
