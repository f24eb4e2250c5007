//! Picture files.

use super::size::check_sides;
use super::{ImageKind, ImageSize, Shades, kind_of};
use crate::format::limits::MemoryBudget;
use crate::format::{Cause, Diagnostic};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageFormat, ImageReader, Limits};
use std::fmt::{self, Display};
use std::io::Cursor;

/// Decoding holds up to this many times the samples: a progressive JPEG has 16 bits for each beside them.
const COPIES: usize = 3;
/// A drawing has no more levels of lightness than this.
const MOST_FLAT_LEVELS: usize = 32;

/// The pixels of a PNG, JPEG, GIF or PBM file, from which a pattern can be made.
///
/// [`ReadOptions`](crate::ReadOptions) reads such a file like any other, except on WebAssembly, where only a program
/// that uses this type carries the decoders.
///
/// ```
/// let image = herschel::Image::decode(b"P1 3 3  0 1 0  0 0 1  1 1 1", 1 << 20)?;
/// let (glider, _) = image.cells(None, false, 1 << 20)?;
/// assert_eq!(glider.population(), 5u32.into());
/// # Ok::<(), herschel::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Image {
    /// As stored, before the picture is turned upright.
    width: usize,
    height: usize,
    /// The lightness and opacity of each.
    pixels: Vec<[u8; 2]>,
    orientation: Orientation,
}

impl Image {
    /// Decodes a file, or the first frame of an animation. One that is past the limits, or that needs more bytes than
    /// `memory`, is refused first.
    pub fn decode(bytes: &[u8], memory: usize) -> Result<Image, Diagnostic> {
        let format = format_of(bytes)?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut limits = Limits::no_limits();
        limits.max_alloc = Some(memory as u64);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(damaged)?;

        let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
        check_sides(width.into(), height.into(), "pixels")?;
        let length = decoder.total_bytes() as usize;
        MemoryBudget::new(memory).check(length.saturating_mul(COPIES))?;
        if length == 0 {
            return Err(damaged("it has no pixels"));
        } else if format == ImageFormat::Jpeg && !is_whole_jpeg(bytes) {
            return Err(damaged("it ends early"));
        }
        let (orientation, mut samples) = (decoder.orientation().map_err(damaged)?, vec![0; length]);
        decoder.read_image(&mut samples).map_err(damaged)?;
        Ok(Image {
            width: width as usize,
            height: height as usize,
            pixels: grey(&samples, colour),
            orientation,
        })
    }

    /// Its width and height in pixels, when it is upright.
    pub fn sides(&self) -> (usize, usize) {
        self.turned((self.width, self.height))
    }

    /// Whether it has the many shades of a photograph, and not the few of a drawing.
    pub fn is_photograph(&self) -> bool {
        let mut is_used = [false; 256];
        self.pixels.iter().for_each(|&[lightness, _]| is_used[usize::from(lightness)] = true);
        is_used.iter().filter(|&&is_used| is_used).count() > MOST_FLAT_LEVELS
    }

    /// A live cell for each dark pixel, or with `invert` each light one, and the box of the whole picture. What is
    /// transparent is dead either way. With a `size`, the picture is scaled and dithered first.
    pub fn cells(
        &self,
        size: Option<ImageSize>,
        invert: bool,
        memory: usize,
    ) -> Result<(Pattern, Rect), Diagnostic> {
        let (width, height) = self.turned(ImageSize::sides(size, self.sides(), memory)?);
        let ink = |&[lightness, opacity]: &[u8; 2]| {
            (u16::from(if invert { lightness } else { !lightness }) * u16::from(opacity) / 255) as u8
        };
        let all =
            Shades { width: self.width, height: self.height, ink: self.pixels.iter().map(ink).collect() };
        let mut shades = self.upright(all.scaled(width, height));
        if size.is_some() {
            shades.dither();
        }
        Ok(shades.cells())
    }

    /// EXIF's orientations from 5 up swap the axes.
    fn turned(&self, (x, y): (usize, usize)) -> (usize, usize) {
        if self.orientation.to_exif() >= 5 { (y, x) } else { (x, y) }
    }

    fn upright(&self, stored: Shades) -> Shades {
        let code = self.orientation.to_exif();
        let (is_mirrored, is_upside_down) = (matches!(code, 2 | 3 | 7 | 8), matches!(code, 3 | 4 | 6 | 7));
        let (width, height) = self.turned((stored.width, stored.height));
        let mut ink = Vec::with_capacity(width * height);
        for y in 0..height {
            ink.extend((0..width).map(|x| {
                let (x, y) = self.turned((x, y));
                let x = if is_mirrored { stored.width - 1 - x } else { x };
                let y = if is_upside_down { stored.height - 1 - y } else { y };
                stored.ink[y * stored.width + x]
            }));
        }
        Shades { width, height, ink }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (width, height) = self.sides();
        write!(f, "Image of {width}x{height} pixels")
    }
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Diagnostic> {
    let message = match kind_of(bytes) {
        Some(ImageKind::Png) => return Ok(ImageFormat::Png),
        Some(ImageKind::Jpeg) => return Ok(ImageFormat::Jpeg),
        Some(ImageKind::Gif) => return Ok(ImageFormat::Gif),
        Some(ImageKind::Netpbm) => return Ok(ImageFormat::Pnm),
        Some(ImageKind::Unsupported(name)) => format!("{name} files are not read"),
        None => "this is not a picture".into(),
    };
    Err(Diagnostic::new(Cause::NotAPattern, message).advise("save it as a PNG or a JPEG"))
}

/// Whether the marker for the end comes. The decoder would fill a missing part with grey.
fn is_whole_jpeg(mut rest: &[u8]) -> bool {
    while let Some(at) = memchr::memchr(0xff, rest) {
        let length = match rest[at + 1..] {
            [0xd9, ..] => return true,
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            [0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(at + length..).unwrap_or_default();
    }
    false
}

/// The lightness and opacity of each pixel. Colours are weighted as in JPEG.
fn grey(samples: &[u8], colour: ColorType) -> Vec<[u8; 2]> {
    let (channels, size) = (usize::from(colour.channel_count()), usize::from(colour.bytes_per_pixel()));
    let (has_colour, has_alpha) = (colour.has_color(), colour.has_alpha());
    let pixel = |bytes: &[u8]| {
        let sample = |channel: usize| match size == channels {
            true => u32::from(bytes[channel]),
            false => u32::from(u16::from_ne_bytes([bytes[2 * channel], bytes[2 * channel + 1]]) >> 8),
        };
        let mixed = || (299 * sample(0) + 587 * sample(1) + 114 * sample(2) + 500) / 1000;
        [
            if has_colour { mixed() } else { sample(0) } as u8,
            if has_alpha { sample(channels - 1) } else { 255 } as u8,
        ]
    };
    samples.chunks_exact(size).map(pixel).collect()
}

fn damaged(why: impl Display) -> Diagnostic {
    Diagnostic::new(
        Cause::Malformed,
        format!("the picture cannot be decoded: {}", why.to_string().trim_end()),
    )
    .advise("if it was cut short or damaged, fetch or save it again")
}
