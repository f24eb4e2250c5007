//! What can be drawn on, and the files that it becomes.

mod gif;
mod raster;
mod svg;
mod video;

pub(crate) use gif::Gif;
pub(crate) use raster::Raster;
pub(crate) use svg::Svg;
pub(super) use svg::escaped;
pub(crate) use video::Video;

use crate::view::Colour;

/// The pixels that one character of a label takes.
pub(super) const GLYPH_WIDTH: i64 = 9;
pub(super) const GLYPH_HEIGHT: i64 = 20;

/// A box of pixels, which may reach past the surface's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl PixelRect {
    pub fn new(x: i64, y: i64, width: i64, height: i64) -> PixelRect {
        PixelRect { x, y, width, height }
    }

    pub fn grown(self, margin: i64) -> PixelRect {
        PixelRect::new(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)
    }

    /// The pixels in both.
    pub fn within(self, other: PixelRect) -> PixelRect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = (self.x + self.width).min(other.x + other.width);
        let bottom = (self.y + self.height).min(other.y + other.height);
        PixelRect::new(x, y, (right - x).max(0), (bottom - y).max(0))
    }
}

/// The corners of a convex shape, clockwise.
pub(crate) type Polygon = Vec<[f32; 2]>;

/// What is drawn in the middle of a square. Sizes are shares of its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Stone,
    Spot,
    Cross,
}

impl Marker {
    /// How far it reaches from the middle, across or down.
    fn reach(self) -> f32 {
        match self {
            Marker::Stone => 0.48,
            Marker::Spot => 0.14,
            Marker::Cross => 0.22,
        }
    }

    /// The width of a cross's strokes.
    const STROKE: f32 = 0.12;
    /// A stone's highlight: how far it is up and left of the middle, its radius, and how white it gets.
    const GLOSS: (f32, f32, f32) = (0.16, 0.42, 0.36);
}

pub(crate) trait DrawTarget {
    /// Fills areas. Where they overlap they have one colour, so the order is free.
    fn fill_all(&mut self, areas: &mut dyn Iterator<Item = (PixelRect, Colour)>);

    fn fill(&mut self, area: PixelRect, colour: Colour) {
        self.fill_all(&mut std::iter::once((area, colour)));
    }

    /// Fills the parts of polygons that are within `clip`, in any order.
    fn fill_polygons(&mut self, clip: PixelRect, polygons: &mut dyn Iterator<Item = (Polygon, Colour)>);

    fn shape(&mut self, shape: Marker, square: PixelRect, colour: Colour);

    /// Writes a line of ASCII, whose top-left corner is given.
    fn label(&mut self, x: i64, y: i64, text: &str, colour: Colour);
}
