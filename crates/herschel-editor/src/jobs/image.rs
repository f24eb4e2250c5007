//! Turning an uploaded picture into rows of cells, which are then read like any other file.
//!
//! It is a portable job, so a page downloads the decoders only when it opens a picture.

use super::export::{Exported, ExportedFile};
use super::read::Source;
use super::scene::SceneSource;
use super::{Task, TaskOutput};
use crate::with_advice;
use herschel::{Format, Image, ImageSize, Options, Point, Rect};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::sync::Arc;

/// A larger photograph is shrunk to this many cells on its longer side: enough for a face, and few enough for a phone.
const PHOTOGRAPH_SIDE: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct ImageTask {
    #[serde(with = "super::transit::bytes")]
    bytes: Arc<[u8]>,
    size: Option<String>,
    invert: bool,
    /// Whether live cells are shown lighter than dead ones, so that a photograph would look like a negative.
    is_theme_dark: bool,
}

impl Task {
    /// What must be done first, if this task reads a picture.
    pub(super) fn image(&self) -> Option<ImageTask> {
        let (bytes, size, invert, is_theme_dark) = match self {
            Task::Read(Source::Uploaded { bytes, is_theme_dark, .. }, _) => {
                (bytes, None, false, *is_theme_dark)
            }
            Task::Scene(SceneSource::Options(open, bytes), _) => {
                (bytes, open.size.clone(), open.invert, false)
            }
            _ => return None,
        };
        Format::is_image(bytes).then(|| ImageTask { bytes: bytes.clone(), size, invert, is_theme_dark })
    }

    /// Performs it, with the rows in the place of the picture.
    pub(super) fn read_rows(mut self, rows: Exported) -> TaskOutput {
        match (&mut self, rows.map(|rows| rows.bytes.into())) {
            (Task::Read(Source::Uploaded { bytes, .. }, _), Ok(rows)) => *bytes = rows,
            (Task::Scene(SceneSource::Options(open, bytes), _), Ok(rows)) => {
                (*bytes, open.size, open.invert) = (rows, None, false);
            }
            (Task::Read(..), Err(why)) => return TaskOutput::Read(Err(why.into())),
            (Task::Scene(..), Err(why)) => return TaskOutput::Scene(Err(why.into())),
            _ => unreachable!("no other task has a picture"),
        }
        self.read()
    }
}

impl ImageTask {
    /// Gives a file of plaintext.
    pub fn run(self, options: &Options) -> Exported {
        let asked = self.size.map(|size| size.parse()).transpose().map_err(|why| format!("size: {why}"))?;
        let image = Image::decode(&self.bytes, options.memory).map_err(with_advice)?;
        let shrunk = shrunk_size(&image);
        let invert = self.invert || shrunk.is_some() && self.is_theme_dark;
        let (pattern, Rect { width, height, .. }) =
            image.cells(asked.or(shrunk), invert, options.memory).map_err(with_advice)?;

        let ((across, down), shade) = (image.sides(), if invert { "light" } else { "dark" });
        let note = format!(
            "!The {shade} parts of a picture of {across}×{down} pixels, in {width}×{height} cells.\n"
        );
        let [width, height] =
            [width, height].map(|side| usize::try_from(&side).expect("a picture's side is small"));
        // A spare column holds the line ends.
        let mut rows = vec![0; (width + 1) * height];
        pattern.copy_rows(Point::default(), &mut rows, width + 1);
        rows.iter_mut().for_each(|state| *state = if *state == 0 { b'.' } else { b'O' });
        rows.chunks_mut(width + 1).for_each(|row| row[width] = b'\n');
        Ok(ExportedFile { bytes: [note.into_bytes(), rows].concat(), left_out: None })
    }
}

/// The size for a photograph that is too large to watch. A drawing keeps a cell for each pixel.
fn shrunk_size(image: &Image) -> Option<ImageSize> {
    let (width, height) = image.sides();
    let longer = width.max(height);
    let side = |side: usize| NonZeroU32::new((side * PHOTOGRAPH_SIDE).div_ceil(longer) as u32);
    let size = ImageSize { width: side(width)?, height: side(height) };
    (longer > PHOTOGRAPH_SIDE && image.is_photograph()).then_some(size)
}
