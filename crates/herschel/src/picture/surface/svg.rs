//! Shapes as text.

use super::{DrawTarget, GLYPH_HEIGHT, GLYPH_WIDTH, Marker, PixelRect, Polygon};
use crate::text::printable;
use crate::view::Colour;
use std::collections::BTreeMap;

pub(crate) struct Svg {
    text: String,
    has_gloss: bool,
}

impl Svg {
    pub fn new(width: u32, height: u32, title: Option<&str>, description: &str) -> Svg {
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let mut svg = Svg { text: String::new(), has_gloss: false };
        svg.add(&format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">"#));
        if let Some(title) = title {
            svg.add(&format!("<title>{}</title>", escaped(title)));
        }
        svg.add(&format!("<desc>{}</desc>", escaped(description)));
        svg
    }

    /// Adds markup, in which any user's text must already be [`escaped`].
    pub(in crate::picture) fn add(&mut self, element: &str) {
        self.text.extend([element, "\n"]);
    }

    pub fn finish(self) -> String {
        self.text + "</svg>\n"
    }

    fn gloss(&mut self, circle: &str) {
        if !std::mem::replace(&mut self.has_gloss, true) {
            // A gradient is measured in the circle's own box.
            let ((offset, radius, white), side) = (Marker::GLOSS, 2.0 * Marker::Stone.reach());
            let (middle, radius) = (0.5 - offset / side, radius / side);
            let stop =
                |at, opacity| format!(r#"<stop offset="{at}" stop-color="white" stop-opacity="{opacity}"/>"#);
            let (place, stops) = (
                format!(r#"cx="{middle:.3}" cy="{middle:.3}" r="{radius:.3}""#),
                stop(0, white) + &stop(1, 0.0),
            );
            self.add(&format!(r#"<defs><radialGradient id="gloss" {place}>{stops}</radialGradient></defs>"#));
        }
        self.add(&format!(r#"{circle} fill="url(#gloss)"/>"#));
    }
}

/// The text as XML that can only be read as text.
pub(in crate::picture) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl DrawTarget for Svg {
    fn fill_all(&mut self, areas: &mut dyn Iterator<Item = (PixelRect, Colour)>) {
        let mut paths = BTreeMap::<_, String>::new();
        for (PixelRect { x, y, width, height }, Colour(colour)) in areas {
            *paths.entry(colour).or_default() += &format!("M{x} {y}h{width}v{height}h-{width}z");
        }
        for (colour, path) in paths {
            self.add(&format!(
                r#"<path fill="{}" shape-rendering="crispEdges" d="{path}"/>"#,
                Colour(colour)
            ));
        }
    }

    fn fill_polygons(&mut self, clip: PixelRect, polygons: &mut dyn Iterator<Item = (Polygon, Colour)>) {
        let mut paths = BTreeMap::<_, String>::new();
        for (corners, Colour(colour)) in polygons {
            let corners: Vec<String> = corners.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
            *paths.entry(colour).or_default() += &format!("M{}z", corners.join(" "));
        }
        // An inner picture clips what it holds.
        let PixelRect { x, y, width, height } = clip;
        self.add(&format!(
            r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">"#
        ));
        for (colour, path) in paths {
            self.add(&format!(r#"<path fill="{}" d="{path}"/>"#, Colour(colour)));
        }
        self.add("</svg>");
    }

    fn shape(&mut self, shape: Marker, square: PixelRect, colour: Colour) {
        let side = square.width as f32;
        let (x, y, reach) =
            (square.x as f32 + side / 2.0, square.y as f32 + side / 2.0, shape.reach() * side);
        if shape == Marker::Cross {
            let [left, top, right, bottom] =
                [x - reach, y - reach, x + reach, y + reach].map(|at| format!("{at:.1}"));
            let path = format!("M{left} {top}L{right} {bottom}M{left} {bottom}L{right} {top}");
            let width = Marker::STROKE * side;
            return self.add(&format!(r#"<path stroke="{colour}" stroke-width="{width:.1}" d="{path}"/>"#));
        }
        let circle = format!(r#"<circle cx="{x}" cy="{y}" r="{reach:.1}""#);
        self.add(&format!(r#"{circle} fill="{colour}"/>"#));
        if shape == Marker::Stone {
            self.gloss(&circle);
        }
    }

    fn label(&mut self, x: i64, y: i64, text: &str, colour: Colour) {
        // The letters of most monospaced fonts are 0.6 of their size wide.
        let (baseline, size) = (y + GLYPH_HEIGHT * 3 / 4, GLYPH_WIDTH * 10 / 6);
        let style = format!(
            r#"font-family="'Noto Sans Mono',Menlo,Consolas,monospace" font-size="{size}" fill="{colour}""#
        );
        self.add(&format!(r#"<text x="{x}" y="{baseline}" {style}>{}</text>"#, escaped(text)));
    }
}
