//! From bytes to a document.

mod add;
mod apgcode;
mod cut;
mod declared;
mod detect;
mod draft;
mod entry;
mod excerpt;
mod grid;
mod image;
mod layout;
mod life;
mod macrocell;
mod mcell;
mod notes;
mod pastes;
mod place;
mod rasteriser;
mod rle;
mod rule_file;
mod runs;
mod script;
mod squares;
mod text;
mod unknown;
mod unpack;
mod weights;
mod xlife;

use super::DEFAULT_MEMORY;
use super::limits::MemoryBudget;
use super::{Cause, Diagnostic, Document, Format, Script};
use crate::geometry::{Point, Rect, Topology};
use crate::rule::Rule;
pub use cut::pattern_texts;
pub(super) use declared::declared_rule;
use draft::DraftDocument;
pub use entry::Entry;
#[cfg(feature = "picture")]
pub use image::Image;
pub use image::ImageSize;
pub(crate) use image::Shades;
use std::io;
use std::path::{Path, PathBuf};

/// How a pattern is read and placed. [`Document::open`] uses the defaults.
///
/// ```
/// use herschel::{ReadOptions, Rect, Topology};
///
/// let mut options = ReadOptions::default();
/// options.topology = Topology::bounded(10, 10).ok();
/// options.at = Some((0, 0).into());
/// let reading = options.parse("glider", "bo$2bo$3o!")?;
/// assert_eq!(reading.document.pattern.bounds(), Some(Rect::new(-5, -5, 3, 3)));
/// # Ok::<(), herschel::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule, which then need not be known. The marked cells of a History or Super rule are
    /// [converted](Rule::convert).
    pub rule: Option<Rule>,
    /// Replaces the file's grid. [`Topology::PLANE`] removes it.
    pub topology: Option<Topology>,
    /// Where the top-left corner of the pattern's box as typed goes, counted from the board's top-left cell if
    /// there is a board.
    pub at: Option<Point>,
    /// Scales a picture and dithers it, or scales lettering. Any other pattern is refused.
    pub size: Option<ImageSize>,
    /// Takes a picture's light pixels and not its dark ones, or cuts lettering out of its box. Any other pattern is refused.
    pub invert: bool,
    /// Drops cells outside the grid, with a warning, instead of refusing them.
    pub clip: bool,
    /// Refuses a file that would be read with a [`Cause::Doubtful`] or [`Cause::Several`] warning.
    pub strict: bool,
    /// Folders of `.rule` files. They are searched after the pattern's own file and folder, and before Golly's.
    pub rule_dirs: Vec<PathBuf>,
    /// Rules from [`Self::read_rule`], which are found by name before any folder is searched. The last of a name counts.
    pub rules: Vec<Rule>,
    /// The most bytes that reading may hold. The default is 1 GiB.
    pub memory: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            rule: None,
            topology: None,
            at: None,
            size: None,
            invert: false,
            clip: false,
            strict: false,
            rule_dirs: Vec::new(),
            rules: Vec::new(),
            memory: DEFAULT_MEMORY,
        }
    }
}

/// A document, and what was noticed in reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The pattern, in its place, under its rule and on its grid.
    pub document: Document,
    /// What the user should hear of.
    pub warnings: Vec<Diagnostic>,
    /// The format that it was in, if it came from a file or a text.
    pub format: Option<Format>,
    /// Whether the file holds more than was read: a second pattern, an unused rule, a timeline's other frames, other
    /// members of a zip, or the pixels of a picture. Saving the document over that file would lose them.
    pub is_partial: bool,
    /// Which of its file's patterns it is, if there are several.
    pub entry: Option<Entry>,
    /// The width and height of a typed grid that has dead margins and lies on the plane. Whoever typed it may
    /// have meant a board of that size.
    pub typed_board: Option<(u64, u64)>,
    /// Whether it is a random pattern that was given no seed. Its name is the source that makes it again.
    pub is_seed_chosen: bool,
    /// The LifeViewer script in its comments. Cells that it pastes at generation 0 are in the document already.
    pub script: Option<Script>,
}

/// A reading, and its prefix if it was an apgcode, such as `xq4`. Only running the cells can check that.
pub(crate) type Parsed = (Reading, Option<String>);

impl ReadOptions {
    /// Applies the options to a pattern that comes from no file and has no position of its own. `frame` is its
    /// box with any dead margins, and by default the box around its cells. On the plane the corner of that box
    /// goes to (0, 0), and on a board the box is centred.
    ///
    /// ```
    /// use herschel::{Pattern, ReadOptions, Rect, Topology};
    ///
    /// let mut options = ReadOptions::default();
    /// options.topology = Topology::torus(10, 10).ok();
    /// let reading = options.place("row", Pattern::from_rows(&[1, 1, 1], 3).into(), None)?;
    /// assert_eq!(reading.document.pattern.bounds(), Some(Rect::new(-1, 0, 3, 1)));
    /// # Ok::<(), herschel::Diagnostic>(())
    /// ```
    pub fn place(&self, name: &str, document: Document, frame: Option<Rect>) -> Result<Reading, Diagnostic> {
        self.refuse_image_options(name)?;
        let mut draft = DraftDocument::new(self, MemoryBudget::new(self.memory));
        draft.marked = document.rule.marks().is_some() && self.rule.as_ref().is_some_and(Rule::folds_marks);
        (draft.document, draft.frame) = (document, frame);
        draft.into_reading(None, |diagnostic| diagnostic.in_file(name))
    }

    /// Where [`Self::place`] puts the corner of a frame, if the pattern has no rule or grid of its own.
    pub(crate) fn corner_for(&self, frame: &Rect) -> Point {
        DraftDocument::new(self, MemoryBudget::new(self.memory)).corner_of(frame)
    }

    pub(crate) fn first_entry(&self, path: &Path) -> Result<Entry, Diagnostic> {
        let name = path.to_string_lossy();
        let input = crate::os::open(path).map_err(|error| unreadable(&error).in_file(&name))?;
        Entry::first(&name, input, Some(rule_file::folder_of(path)), self)
    }
}

fn draw<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<Format, Diagnostic> {
    let found = detect::detect(text)?;
    if let Some(prose) = found.prose {
        draft.warn(Diagnostic::doubtful(prose, "text before the pattern is taken as a comment"));
    }
    for line in text::filled_lines(found.preface) {
        let has_position = matches!(found.format, Format::Rle | Format::TypedGrid);
        if has_position { draft.heading(line) } else { draft.note(line) }?;
        draft.is_partial |= !text::is_comment(line) && line.contains('.') && grid::is_dotted(line);
    }
    match found.format {
        Format::Rle => rle::read(found.body, draft),
        Format::Macrocell => macrocell::read(found.body, draft),
        Format::Plaintext => grid::read_plaintext(found.body, draft),
        Format::TypedGrid => grid::read(found.preface, found.body, draft),
        Format::Life105 => life::read_105(found.body, draft),
        Format::Life106 => life::read_106(found.body, draft),
        Format::Xlife => xlife::read(found.body, draft),
        Format::MCell => mcell::read(found.body, draft),
        Format::Apgcode => apgcode::read(found.body, draft),
        Format::Image => unreachable!("no text is taken for a picture"),
    }?;
    if let Some(line) = found.second {
        draft.second_pattern(line);
    }
    draft.take_declared_rule()?;
    Ok(found.format)
}

fn unreadable(error: &io::Error) -> Diagnostic {
    Diagnostic::new(Cause::Io(error.kind()), format!("cannot be read: {error}"))
}
