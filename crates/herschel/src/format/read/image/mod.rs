//! Pictures as patterns.
//!
//! A file is decoded to an [`Image`], whose pixels become [`Shades`] of ink. Those are scaled, turned upright, and then
//! dithered or cut at half into cells. Lettering starts from shades too.

#[cfg(feature = "picture")]
mod decode;
mod shades;
mod size;

#[cfg(feature = "picture")]
pub use decode::Image;
pub(crate) use shades::Shades;
pub use size::ImageSize;

use super::draft::DraftDocument;
use super::{ReadOptions, Reading};
use crate::format::limits::MemoryBudget;
use crate::format::{Cause, Diagnostic, Document, Format};
use crate::geometry::Rect;

impl Format {
    /// Whether a file starts as a picture does. That includes WebP and HEIC, which are refused by name.
    pub fn is_image(bytes: &[u8]) -> bool {
        kind_of(bytes).is_some()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ImageKind {
    Png,
    Jpeg,
    Gif,
    /// PBM, and its grey and coloured relatives.
    Netpbm,
    Unsupported(&'static str),
}

fn kind_of(bytes: &[u8]) -> Option<ImageKind> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => ImageKind::Png,
        [0xff, 0xd8, 0xff, ..] => ImageKind::Jpeg,
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ImageKind::Gif,
        [b'P', b'1'..=b'6', blank, rest @ ..] if blank.is_ascii_whitespace() && starts_with_size(rest) => {
            ImageKind::Netpbm
        }
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => ImageKind::Unsupported("WebP"),
        [0, 0, 0, _, b'f', b't', b'y', b'p', ..] => ImageKind::Unsupported("HEIC, AVIF or video"),
        _ => return None,
    })
}

/// Whether two numbers come first. Without them it may be a title above a pattern, such as "P3 oscillator".
fn starts_with_size(header: &[u8]) -> bool {
    let lines = header
        .split(|byte| b"\r\n".contains(byte))
        .filter_map(|line| line.split(|&byte| byte == b'#').next());
    let words = lines.flat_map(|line| line.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty());
    words.take(2).filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 2
}

impl ReadOptions {
    pub(super) fn read_image(&self, name: &str, bytes: &[u8], memory: usize) -> Result<Reading, Diagnostic> {
        #[cfg(feature = "picture")]
        // A page should not download the decoders with the readers, so there only `Image::decode` links them.
        if cfg!(not(target_family = "wasm")) {
            let image = Image::decode(bytes, memory)?;
            let (pattern, frame) = image.cells(self.size, self.invert, memory)?;
            let mut draft = self.draft_of(pattern.into(), frame);
            // The cells cannot bring back the picture, so no save may replace it.
            draft.is_partial = true;
            if draft.document.pattern.is_empty() && !self.invert {
                let message = "the picture has no dark pixels, so there are no live cells";
                draft.warn(
                    Diagnostic::new(Cause::Doubtful, message).advise("invert it, to take the light ones"),
                );
            }
            return draft.into_reading(Some(Format::Image), |diagnostic| diagnostic.in_file(name));
        }
        let _ = (name, bytes, memory);
        Err(Diagnostic::new(Cause::NotAPattern, "this is a picture, which cannot be read in this way"))
    }

    /// Places letters. They are scaled with sharp edges.
    pub(crate) fn place_lettering(&self, name: String, mut shades: Shades) -> Result<Reading, Diagnostic> {
        let (width, height) = ImageSize::sides(self.size, (shades.width, shades.height), self.memory)?;
        if self.invert {
            shades.ink.iter_mut().for_each(|ink| *ink = !*ink);
        }
        let (pattern, frame) = shades.scaled(width, height).cells();
        let document = Document { name: Some(name), ..pattern.into() };
        self.draft_of(document, frame).into_reading(None, |diagnostic| diagnostic)
    }

    fn draft_of(&self, document: Document, frame: Rect) -> DraftDocument<'_> {
        let mut draft = DraftDocument::new(self, MemoryBudget::new(self.memory));
        (draft.document, draft.frame) = (document, Some(frame));
        draft
    }

    /// For a pattern that is neither a picture nor lettering.
    pub(super) fn refuse_image_options(&self, name: &str) -> Result<(), Diagnostic> {
        let verb = match (self.size, self.invert) {
            (None, false) => return Ok(()),
            (None, true) => "inverted",
            (Some(_), _) => "given a size",
        };
        let message = format!("only a picture or text:WORDS can be {verb}");
        Err(Diagnostic::new(Cause::Option, message).in_file(name))
    }
}
