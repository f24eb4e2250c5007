//! From a document to a picture file.
//!
//! A [`FramePlan`](plan::FramePlan) says which generations to show, from the options and the pattern's fate. A
//! [`Recorder`](recorder::Recorder) runs the pattern and keeps those frames. Only then is their bounding box known, and
//! the [`Renderer`](renderer::Renderer) gives each a panel of pixels and paints it, on a raster or an SVG alike.

mod bulk;
mod chart;
mod error;
mod layout;
mod options;
mod painter;
mod panel;
mod plan;
mod recorder;
mod renderer;
mod surface;
#[cfg(test)]
mod tests;

pub use chart::Chart;
pub use error::PictureError;
pub use layout::PictureSize;
pub use options::{PictureFormat, PictureOptions};

use crate::format::Document;
use crate::geometry::Rect;
use crate::num::{Generation, Population};
use crate::simulation::{Options, RunError};
use num_bigint::BigUint;
use std::io::Write;
use std::ops::ControlFlow;

/// A PNG, SVG or GIF file of a pattern, and facts about it.
///
/// With the default options it is fit to publish: it has a sensible size and margin, an oscillator or a gun
/// loops seamlessly, and the camera follows a spaceship.
///
/// ```
/// use herschel::{Document, Picture, PictureFormat, PictureOptions};
///
/// let mut options = PictureOptions::default();
/// options.format = PictureFormat::Gif;
/// let picture = Picture::of(&Document::resolve("pulsar")?, &options)?;
/// assert!(picture.bytes.starts_with(b"GIF89a"));
/// assert_eq!((picture.frames, picture.seamless), (3, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The file, unless it was [written elsewhere](Self::write_with).
    pub bytes: Vec<u8>,
    /// The pixels across.
    pub width: u32,
    /// The pixels down.
    pub height: u32,
    /// The frames of an animation, the panels of a strip, or 1.
    pub frames: usize,
    /// Whether an animation's last frame leads into its first.
    pub seamless: bool,
    /// The first generation that it shows.
    pub first_generation: Generation,
    /// The last that it shows.
    pub generation: Generation,
    /// The population in the last, whether all of it shows or not.
    pub population: Population,
    /// The most cells that a frame lacks because only the bulk is framed, and not [the whole](PictureOptions::whole).
    pub left_out: Population,
    /// The cells that the first frame shows, or for hexagons and triangles a box around those.
    pub region: Rect,
    /// A dot is 2 to this power cells a side.
    pub scale_log2: u32,
    /// The pixels of a dot's side.
    pub dot_pixels: u32,
    /// What cut the run short, if anything did. The picture then ends with the last frame that was reached.
    pub stopped: Option<RunError>,
}

impl Picture {
    /// Draws a document, with the default options for running it.
    pub fn of(document: &Document, options: &PictureOptions) -> Result<Picture, PictureError> {
        Self::of_with(document, options, &Options::default(), |_| ControlFlow::Continue(()))
    }

    /// Draws a document, and calls `progress` many times a second with the generation that is being computed or
    /// drawn. If that breaks, or the memory ends, the picture is [cut short](Self::stopped).
    pub fn of_with(
        document: &Document,
        options: &PictureOptions,
        machine: &Options,
        progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Picture, PictureError> {
        let mut bytes = Vec::new();
        let picture = Self::write_with(document, options, machine, &mut bytes, progress)?;
        Ok(Picture { bytes, ..picture })
    }

    /// The same as [`Self::of_with`], but the file goes to `out`. Video goes a frame at a time.
    pub fn write_with(
        document: &Document,
        options: &PictureOptions,
        machine: &Options,
        mut out: impl Write,
        mut progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Picture, PictureError> {
        options.check()?;
        let recorder = recorder::Recorder::new(document, options, machine, &mut progress)?;
        renderer::Renderer::new(document, options, machine).make(recorder, &mut out)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture of {}x{} pixels and {} frames", self.width, self.height, self.frames)
    }
}

/// The least power of two that covers `span` in at most `steps` steps. HashLife advances by a power of two in one
/// step, but needs a step for each set bit of any other number.
fn stride(span: &BigUint, steps: u32) -> BigUint {
    BigUint::from(1u8) << ((span.max(&1u8.into()) - 1u8) / steps).bits()
}
