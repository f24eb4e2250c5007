//! What the layout of typed rows says: their indentation, their widths and the empty lines among them.

use super::draft::DraftDocument;
use super::grid::{is_empty_row, is_size};
use super::text::{self, lines};
use crate::format::Diagnostic;

pub(super) const UNEVEN: &str = "rows are indented unevenly; blanks are not taken as cells";

/// Whether it is white space that no program takes for the end of a line.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The number of blanks that a line starts with.
pub(super) fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

pub(super) fn blanks_as_cells(place: &str, dead: char) -> Diagnostic {
    Diagnostic::malformed(place, "it is not clear whether these blanks are cells")
        .advise(format!("write {dead} for a dead cell"))
}

pub(super) fn empty_line_as_row(place: &str, dead: char) -> Diagnostic {
    Diagnostic::malformed(place, "it is not clear whether this empty line is a row")
        .advise(format!("remove it, or write a dead row with {dead}"))
}

/// The first empty line, if the text is double-spaced. A text of only two lines must end with an empty line too.
pub(super) fn doubled_line_end(text: &str) -> Option<&str> {
    // Tabs alone are a spreadsheet's row.
    let is_empty = |line: &str| line.trim().is_empty() && !line.contains('\t');
    let (mut filled, mut gap, mut first) = (0, 0, None);
    for line in lines(text.trim_start()) {
        if is_empty(line) {
            (gap, first) = (gap + 1, first.or(Some(line)));
        } else if filled > 0 && gap % 2 == 0 {
            return None;
        } else {
            (filled, gap) = (filled + 1, 0);
        }
    }
    first.filter(|_| filled >= 3 || filled == 2 && gap % 2 == 1)
}

/// Whether the text's empty lines come from doubled line ends. Only rows that are written in full can tell, since
/// a dead row among them would be written too.
pub(super) fn is_double_spaced(
    text: &str,
    is_in_full: bool,
    dead: char,
    draft: &mut DraftDocument,
) -> Result<bool, Diagnostic> {
    match doubled_line_end(text) {
        None => return Ok(false),
        Some(line) if !is_in_full => return Err(empty_line_as_row(line, dead)),
        Some(line) => {
            draft.warn(Diagnostic::doubtful(line, "every other line is empty, and is taken as no row"))
        }
    }
    Ok(true)
}

/// The text up to any second pattern, which starts where both an empty line and a comment part two rows.
pub(super) fn first_pattern<'a>(
    text: &'a str,
    is_comment: impl Fn(&str) -> bool,
    draft: &mut DraftDocument,
) -> &'a str {
    let spacing = usize::from(doubled_line_end(text).is_some());
    let (mut has_rows, mut empty_lines, mut has_gap, mut comment) = (false, 0, false, None);
    let mut is_first = true;
    for line in lines(text).map(str::trim) {
        empty_lines = if is_empty_row(line) { empty_lines + 1 } else { 0 };
        if empty_lines > 0 {
            has_gap |= empty_lines > spacing;
        } else if is_comment(line) {
            comment = comment.or(Some(line));
        } else if let Some(start) = comment.filter(|_| has_rows && has_gap) {
            draft.second_pattern(start);
            return text::split_at(text, start).0;
        } else {
            has_rows = !(std::mem::take(&mut is_first) && is_size(line));
            (has_gap, comment) = (false, None);
        }
    }
    text
}

/// The widths of the rows so far.
#[derive(Default)]
pub(super) struct Widths<'a> {
    rows: usize,
    first: i128,
    /// The first row whose width is not the first's: its text, its index and its width.
    odd: Option<(&'a str, usize, i128)>,
}

impl<'a> Widths<'a> {
    pub fn add(&mut self, row: &'a str, width: i128) {
        if self.rows == 0 {
            self.first = width;
        } else if width != self.first && self.odd.is_none() {
            self.odd = Some((row, self.rows, width));
        }
        self.rows += 1;
    }

    pub fn are_even(&self) -> bool {
        self.odd.is_none()
    }

    pub fn check_even(&self) -> Result<(), Diagnostic> {
        let Some((row, _, width)) = self.odd else { return Ok(()) };
        let message = format!("this row's length is {width}, and the first's is {}", self.first);
        Err(Diagnostic::malformed(row, message)
            .advise("write every row in full, and start a size or a title with #"))
    }

    /// Refuses a text that stops within its last row, below rows of one width.
    pub fn check_last(&self, text: &str) -> Result<(), Diagnostic> {
        match self.odd {
            Some((_, index, width))
                if index >= 2
                    && index + 1 == self.rows
                    && width < self.first
                    && !text::has_line_end(text) =>
            {
                Err(text::cut_short(text, "its last row is short, and has no line end"))
            }
            _ => Ok(()),
        }
    }
}
