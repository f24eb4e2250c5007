//! Pixels, and PNG.

use super::{DrawTarget, GLYPH_WIDTH, Marker, PixelRect, Polygon};
use crate::view::Colour;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use std::f32::consts::SQRT_2;
use std::io;

pub(crate) struct Raster {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<[u8; 3]>,
}

impl Raster {
    pub fn new(width: u32, height: u32) -> Raster {
        let (width, height) = (width as usize, height as usize);
        Raster { width, height, pixels: vec![[0; 3]; width * height] }
    }

    pub fn png(&self, title: Option<&str>, description: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours compress best as they are.
        encoder.set_filter(png::Filter::NoFilter);
        for (key, text) in
            title.map(|title| ("Title", title)).into_iter().chain([("Description", description)])
        {
            encoder.add_itxt_chunk(key.into(), text.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }

    /// The rows of the part of an area that is on the surface, each with its first pixel's place.
    fn rows(&mut self, area: PixelRect) -> impl Iterator<Item = (i64, i64, &mut [[u8; 3]])> {
        let PixelRect { x, y, width, height } =
            area.within(PixelRect::new(0, 0, self.width as i64, self.height as i64));
        let rows = self.pixels.chunks_mut(self.width).skip(y as usize).take((height * width.min(1)) as usize);
        (y..).zip(rows).map(move |(y, row)| (x, y, &mut row[x as usize..][..width as usize]))
    }

    /// Alpha-blends over an area. `ink` gives the colour and coverage for each pixel's position in the area.
    fn blend(&mut self, area: PixelRect, ink: impl Fn(i64, i64) -> (Colour, f32)) {
        for (left, y, row) in self.rows(area) {
            for (x, pixel) in (left..).zip(row) {
                let (colour, cover) = ink(x - area.x, y - area.y);
                if cover > 0.0 {
                    *pixel = Colour(*pixel).mixed(colour, stepped(cover, 8.0)).0;
                }
            }
        }
    }
}

/// Quantises a share from 0 to 1, so that a frame stays within a GIF's 256 colours.
fn stepped(share: f32, steps: f32) -> f32 {
    (share.clamp(0.0, 1.0) * steps).round() / steps
}

impl DrawTarget for Raster {
    fn fill_all(&mut self, areas: &mut dyn Iterator<Item = (PixelRect, Colour)>) {
        for (area, colour) in areas {
            self.rows(area).for_each(|(.., row)| row.fill(colour.0));
        }
    }

    fn fill_polygons(&mut self, clip: PixelRect, polygons: &mut dyn Iterator<Item = (Polygon, Colour)>) {
        for (corners, colour) in polygons {
            let [(x, width), (y, height)] = [0, 1].map(|axis| {
                let along = || corners.iter().map(|corner| corner[axis].floor() as i64);
                let (first, last) = (along().min().unwrap_or(0), along().max().unwrap_or(0));
                (first, last + 1 - first)
            });
            let area = PixelRect::new(x, y, width, height).within(clip);
            // For each edge, the depth inside it of the area's first pixel, and how that grows across and down.
            let edge = |(&[x, y], &[next_x, next_y]): (&[f32; 2], &[f32; 2])| {
                let length = (next_x - x).hypot(next_y - y);
                let (across, down) = ((y - next_y) / length, (next_x - x) / length);
                (across * (area.x as f32 + 0.5 - x) + down * (area.y as f32 + 0.5 - y), across, down)
            };
            let edges: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).map(edge).collect();
            self.blend(area, |x, y| {
                let depths =
                    edges.iter().map(|(first, across, down)| first + across * x as f32 + down * y as f32);
                (colour, depths.fold(1.0, f32::min) + 0.5)
            });
        }
    }

    fn shape(&mut self, shape: Marker, square: PixelRect, colour: Colour) {
        let side = square.width as f32;
        let reach = shape.reach() * side;
        self.blend(square, |x, y| {
            let (x, y) = (x as f32 + 0.5 - side / 2.0, y as f32 + 0.5 - side / 2.0);
            let depth = match shape {
                Marker::Stone | Marker::Spot => reach - (x * x + y * y).sqrt(),
                Marker::Cross => {
                    let (along, across) = ((x.abs() + y.abs()) / SQRT_2, (x.abs() - y.abs()).abs() / SQRT_2);
                    (Marker::STROKE * side / 2.0 - across).min(reach * SQRT_2 - along)
                }
            };
            let (offset, radius, white) = Marker::GLOSS;
            let from_gloss = ((x / side + offset).powi(2) + (y / side + offset).powi(2)).sqrt() / radius;
            let gloss =
                if shape == Marker::Stone && depth > 0.5 { stepped(1.0 - from_gloss, 24.0) } else { 0.0 };
            (colour.mixed(Colour([255; 3]), gloss * white), depth + 0.5)
        });
    }

    fn label(&mut self, x: i64, y: i64, text: &str, colour: Colour) {
        for (place, character) in (0..).zip(text.chars()) {
            let Some(glyph) = get_raster(character, FontWeight::Regular, RasterHeight::Size20) else {
                continue;
            };
            let area =
                PixelRect::new(x + place * GLYPH_WIDTH, y, glyph.width() as i64, glyph.height() as i64);
            let cover = |x: i64, y: i64| f32::from(glyph.pixel(x as usize, y as usize).unwrap_or(0)) / 255.0;
            self.blend(area, |x, y| (colour, cover(x, y)));
        }
    }
}
