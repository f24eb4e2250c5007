//! Pattern files.
//!
//! Reading goes bytes → text → draft → document: `read::unpack` takes off gzip, zip and encodings, `read::cut` finds
//! each pattern, `read::detect` tells its format, that format's parser fills in a draft, and `read::place` gives the draft its rule, grid and position.
//! A picture is no text, and goes by way of `read::image`.
//! Writing has one function for each format, over the rows or the tree of a pattern.

pub(crate) mod apgcode;
mod arrange;
mod diagnostic;
mod document;
mod limits;
mod read;
mod script;
#[cfg(test)]
mod tests;
mod write;

pub use diagnostic::{Cause, Diagnostic, Location};
pub use document::Document;
pub(crate) use limits::DEFAULT_MEMORY;
#[cfg(feature = "picture")]
pub use read::Image;
pub(crate) use read::Shades;
pub use read::{Entry, ImageSize, ReadOptions, Reading, pattern_texts};
pub use script::{Script, ScriptCommand};
pub use write::WriteError;

use std::fmt;
use std::path::Path;

/// The states that a capital spells in RLE and MCell, and that each step of a prefix before it adds.
const LETTERS: u8 = 24;

/// The prefix of each line of a rule in macrocell or Life 1.06, and in plaintext. Golly 3 takes any text there but
/// comments for cells.
const RULE_MARGIN: &str = "#| ";
const PLAINTEXT_RULE_MARGIN: &str = "!| ";

/// A way to write a pattern down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding with Golly's extensions: `.rle`. It keeps everything.
    Rle,
    /// Golly's quadtree, for huge and regular patterns: `.mc`. It keeps everything.
    Macrocell,
    /// Rows of `.` and `O` under `!` comments, and dblife: `.cells`.
    Plaintext,
    /// Rows or places as people type them, or as spreadsheets and programs write them. It is only read.
    TypedGrid,
    /// Life 1.05: blocks of rows, each with its place. It is only read.
    Life105,
    /// Life 1.06, a cell's place on each line: `.lif`.
    Life106,
    /// Xlife's sections, blocks and includes: `.life`. It is only read.
    Xlife,
    /// Mirek's Cellebration: `.mcl`. It is only read.
    MCell,
    /// An object's code in Catagolue, such as `xq4_153`. It is only read.
    Apgcode,
    /// A PNG, JPEG, GIF or PBM picture, with a cell for each dark pixel. It is only read.
    Image,
}

impl Format {
    /// The format that is written for this extension, in any case: `rle`, `mc`, `cells`, `txt`, `lif` or `life`.
    pub fn of_extension(extension: &str) -> Option<Format> {
        match extension.to_ascii_lowercase().as_str() {
            "rle" => Some(Format::Rle),
            "mc" => Some(Format::Macrocell),
            "cells" | "txt" => Some(Format::Plaintext),
            "lif" | "life" => Some(Format::Life106),
            _ => None,
        }
    }

    /// The format that is written for this path, by the extension that stands before any `.gz`.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Format> {
        let path = path.as_ref();
        let path = if is_gzip_name(path) { Path::new(path.file_stem()?) } else { path };
        Format::of_extension(path.extension()?.to_str()?)
    }
}

fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Format::Rle => "RLE",
            Format::Macrocell => "macrocell",
            Format::Plaintext => "plaintext",
            Format::TypedGrid => "typed grid",
            Format::Life105 => "Life 1.05",
            Format::Life106 => "Life 1.06",
            Format::Xlife => "Xlife",
            Format::MCell => "MCell",
            Format::Apgcode => "apgcode",
            Format::Image => "picture",
        })
    }
}
