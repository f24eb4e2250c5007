use super::{PictureError, PictureSize};
use crate::geometry::Rect;
use crate::num::Generation;
use crate::view::Theme;
use std::path::Path;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// A still or a strip, in pixels.
    #[default]
    Png,
    /// A still or a strip, in shapes and text.
    Svg,
    /// An animation.
    Gif,
    /// An animation as frames for a video encoder, in YUV4MPEG2. They are not compressed, so give them to
    /// [`Picture::write_with`](super::Picture::write_with).
    Video,
}

impl PictureFormat {
    /// The format that a path's extension names.
    pub fn of_path(path: impl AsRef<Path>) -> Option<PictureFormat> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}

/// What a [`Picture`](super::Picture) shows, and how. Whatever is left as `None` is chosen to suit the pattern.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The kind of file.
    pub format: PictureFormat,
    /// The look.
    pub theme: Theme,
    /// The size of the picture or of its cells.
    pub size: PictureSize,
    /// The generations to run before anything is shown.
    pub from: Generation,
    /// The generations after those: a still's moment, or the length of a strip or an animation.
    pub generations: Option<Generation>,
    /// The generations from one frame to the next. With this, a PNG or an SVG is a labelled strip.
    pub every: Option<Generation>,
    /// The cells to show.
    pub region: Option<Rect>,
    /// Whether every cell shows if there is no region, as it does by default. If not, a few far cells such as
    /// escaped gliders are left out where they would shrink the rest to a speck.
    /// [`Picture::left_out`](super::Picture::left_out) counts them, and the user should be told.
    pub whole: bool,
    /// Whether there are lines between cells that are large enough for them.
    pub grid_lines: Option<bool>,
    /// Marks the cells that were born or died since the frame before, or for the first, the generation before.
    pub marks: bool,
    /// The panels in each row of a strip.
    pub columns: Option<u32>,
    /// An animation's frames a second, from 0.01 to 50, or for video to 120.
    pub speed: Option<f64>,
    /// Whether an animation's camera moves with a spaceship or a puffer, as it does by default.
    pub follow: bool,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self {
            format: PictureFormat::default(),
            theme: Theme::default(),
            size: PictureSize::Auto,
            from: Generation::default(),
            generations: None,
            every: None,
            region: None,
            whole: true,
            grid_lines: None,
            marks: false,
            columns: None,
            speed: None,
            follow: true,
        }
    }
}

impl PictureOptions {
    pub(super) fn is_animated(&self) -> bool {
        matches!(self.format, PictureFormat::Gif | PictureFormat::Video)
    }

    pub(super) fn is_strip(&self) -> bool {
        !self.is_animated() && self.every.is_some()
    }

    pub(super) fn check(&self) -> Result<(), PictureError> {
        let fault = match self {
            Self { every: Some(step), .. } if step.is_zero() => "the step between frames must be at least 1",
            Self { size: PictureSize::Cell(0), .. } => "a cell must be at least 1 pixel wide",
            Self { region: Some(region), .. } if region.is_empty() => "the region holds no cells",
            Self { columns: Some(0), .. } => "a strip needs at least 1 column",
            Self { columns: Some(_), .. } if !self.is_strip() => "only a strip has columns",
            Self { speed: Some(_), .. } if !self.is_animated() => "only a GIF or a video has a speed",
            // Browsers slow a GIF down if it asks for more.
            Self { speed: Some(speed), format: PictureFormat::Gif, .. } if !(0.01..=50.0).contains(speed) => {
                "the speed must be from 0.01 to 50 frames a second"
            }
            Self { speed: Some(speed), .. } if !(0.01..=120.0).contains(speed) => {
                "the speed must be from 0.01 to 120 frames a second"
            }
            _ => return Ok(()),
        };
        Err(PictureError::BadOption(fault))
    }
}
