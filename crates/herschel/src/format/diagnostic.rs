//! Errors and warnings about a file.

use crate::text::printable;
use std::fmt;

/// An error or a warning about a pattern or its file. Every part is safe to print on a terminal.
///
/// `{}` gives one line, as in `glider.rle:2:4: a count cannot be 0`. `{:#}` adds the line of the file with a
/// caret under the place, and the advice.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<DiagnosticFields>);

#[derive(Clone, PartialEq, Eq)]
struct DiagnosticFields {
    cause: Cause,
    message: String,
    advice: Option<String>,
    file: Option<String>,
    location: Option<Location>,
    missing_rule: Option<String>,
    /// The address of the text at fault, until `located_in` turns it into a location.
    address: Option<usize>,
}

/// The kind of a [`Diagnostic`], by which a program can offer its own remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The file could not be opened or read.
    Io(std::io::ErrorKind),
    /// The content is in none of the formats.
    NotAPattern,
    /// It breaks the rules of its format, or was cut short.
    Malformed,
    /// Its rule or grid cannot be run, or lacks one of its states. Another rule may be given in its place.
    Rule,
    /// It has cells outside its grid. They can be clipped, or the grid replaced.
    OutsideGrid,
    /// An option means nothing for this kind of pattern.
    Option,
    /// It is past one of the fixed limits.
    Limit,
    /// It needs more memory than the options allow.
    Memory,
    /// A warning: it can be read, but perhaps not as was meant. Strict reading makes this an error.
    Doubtful,
    /// A warning: the file holds several patterns, and none was picked. Strict reading makes this an error.
    Several,
    /// A warning: something was left out, as the options or the format of a save demand.
    Loss,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The part of the line around it, made printable.
    pub excerpt: String,
    /// The number of characters of the excerpt that stand before it.
    pub caret: usize,
}

impl Diagnostic {
    /// Its kind.
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// What is wrong, without the file or the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    /// The name of the file. A member of a zip is `archive.zip/member`.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The place in the file.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The rule's name, if the fault is that no file of that rule was found.
    pub fn missing_rule(&self) -> Option<&str> {
        self.0.missing_rule.as_deref()
    }

    pub(crate) fn new(cause: Cause, message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        Self(Box::new(DiagnosticFields {
            cause,
            message,
            advice: None,
            file: None,
            location: None,
            missing_rule: None,
            address: None,
        }))
    }

    pub(super) fn malformed(place: &str, message: impl AsRef<str>) -> Self {
        Self::new(Cause::Malformed, message).at(place)
    }

    pub(super) fn doubtful(place: &str, message: impl AsRef<str>) -> Self {
        Self::new(Cause::Doubtful, message).at(place)
    }

    /// Points it at the start of `place`, a slice of the file's text, so that parsers need not count lines or columns.
    pub(super) fn at(mut self, place: &str) -> Self {
        self.0.address = Some(place.as_ptr().addr());
        self
    }

    pub(crate) fn advise(mut self, advice: impl AsRef<str>) -> Self {
        self.0.advice = Some(printable(advice.as_ref()));
        self
    }

    pub(super) fn for_want_of(mut self, rule: &str) -> Self {
        self.0.missing_rule = Some(rule.into());
        self
    }

    /// Names the file, unless that was done before.
    pub(crate) fn in_file(mut self, name: &str) -> Self {
        self.0.file = self.0.file.or_else(|| (!name.is_empty()).then(|| printable(name)));
        self
    }

    pub(super) fn located_in(mut self, text: &str) -> Self {
        let offset = self.0.address.take().and_then(|address| address.checked_sub(text.as_ptr().addr()));
        if let Some((before, after)) = offset.and_then(|offset| text.split_at_checked(offset)) {
            self.0.location = Some(Location::between(before, after));
        }
        self
    }
}

impl Location {
    /// The characters shown on each side of the place.
    const REACH: usize = 36;

    fn between(before: &str, after: &str) -> Self {
        let bytes = before.as_bytes();
        let breaks = memchr::memchr2_iter(b'\r', b'\n', bytes);
        let is_last = |&at: &usize| !matches!(bytes[at..], [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..]);
        let line = 1 + breaks.filter(is_last).count();
        let before = &before[memchr::memrchr2(b'\r', b'\n', bytes).map_or(0, |at| at + 1)..];
        let after = &after[..memchr::memchr2(b'\r', b'\n', after.as_bytes()).unwrap_or(after.len())];

        let shown = |text: &str| printable(text).replace('\t', " ");
        let left = match before.char_indices().nth_back(Self::REACH) {
            Some((start, _)) => format!("…{}", shown(&before[start..])),
            None => shown(before),
        };
        let caret = left.chars().count();
        let right = match after.char_indices().nth(Self::REACH.max((2 * Self::REACH).saturating_sub(caret))) {
            Some((end, _)) => format!("{}…", shown(&after[..end])),
            None => shown(after),
        };
        Self { line, column: before.chars().count() + 1, excerpt: left + &right, caret }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file(), self.location()) {
            (Some(file), Some(at)) => write!(f, "{file}:{}:{}: ", at.line, at.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(at)) => write!(f, "line {}, column {}: ", at.line, at.column)?,
            (None, None) => {}
        }
        f.write_str(self.message())?;
        if !f.alternate() {
            return Ok(());
        }
        if let Some(Location { line, excerpt, caret, .. }) = self.location() {
            let margin = line.to_string().len();
            write!(f, "\n  {line} | {excerpt}\n  {:margin$} | {:caret$}^", "", "")?;
        }
        self.advice().map_or(Ok(()), |advice| write!(f, "\nhelp: {advice}"))
    }
}

impl fmt::Debug for Diagnostic {
    /// The whole report, since this is what `unwrap` and a failing `main` show.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:#}")
    }
}

impl std::error::Error for Diagnostic {}
