//! Tells comments from rows, which may be drawn with `#` too.

use super::marks::{is_dead, is_spelt, mark};
use super::{DELIMITERS, fields, heading, is_dotted, is_empty_row, is_separator, words};
use crate::format::Diagnostic;
use crate::format::read::text::{filled_lines, is_comment, split_while};

#[derive(Clone, Copy)]
pub(super) struct Comments {
    /// Whether no other live mark occurs.
    are_hashes_cells: bool,
    /// The length of the rows, if they are written in full.
    width: Option<usize>,
    is_plaintext: bool,
}

impl Comments {
    pub fn of(text: &str, is_plaintext: bool) -> Self {
        let is_data = |line: &&str| !is_comment(line) && !heading::is_title(line) && !fields::is_border(line);
        let mut rows = filled_lines(text).filter(is_data).enumerate();
        let are_hashes_cells = rows.all(|(at, row)| {
            is_dead_or_hashes(split_while(row, |c| c != '!').0) || at < 2 && heading::is_size_or_header(row)
        });
        let mut rows = filled_lines(text).map(|line| split_while(line, |c| c != '!').0);
        let width = rows.find(|row| row.ends_with('.') && is_dotted(row)).map(str::len);
        Self { are_hashes_cells, width, is_plaintext }
    }

    pub fn is_comment(self, line: &str) -> bool {
        let is_cells = || {
            self.are_hashes_cells && (is_dead_or_hashes(line) || !self.is_plainly_comment(line))
                || resembles_row(line)
                || starts_with_error_value(line)
        };
        line.starts_with('!') || line.starts_with('#') && !is_cells()
    }

    /// Whether a line that starts with `#` is no row of `#` with a slip or a remark, as `#.# <- top` is.
    fn is_plainly_comment(self, line: &str) -> bool {
        let mut words = line.split_whitespace();
        let (first, second) = (words.next().unwrap_or_default(), words.next());
        let has_text = second.is_some_and(|word| !is_dead_or_hashes(word));
        match first.trim_start_matches('#') {
            "" => has_text && (first == "#" || self.width.is_some_and(|width| width != first.len())),
            word => word.starts_with(char::is_alphabetic) && !word.contains('#'),
        }
    }

    /// A line's cells, and its comment.
    pub fn split(self, line: &str) -> (&str, &str) {
        if self.is_comment(line.trim()) {
            return ("", line.trim());
        }
        let (row, remark) = split_while(line, |c| c != '!' && (c != '#' || self.are_hashes_cells));
        let is_prose = !row.ends_with(DELIMITERS) && remark.contains(char::is_lowercase);
        let is_remark = (remark.get(1..2) == Some(" ") || is_prose)
            && (remark.contains(|c: char| c.is_ascii_digit()) || !words(remark).all(is_spelt));
        if self.is_plaintext && remark.starts_with('!') || is_remark && !row.trim().is_empty() {
            (row, remark.trim_end())
        } else {
            (line, "")
        }
    }

    /// Refuses a row of `#` that may be the border of a comment beside it.
    pub fn refuse_banner(self, text: &str) -> Result<(), Diagnostic> {
        let rows = filled_lines(text).filter(|line| !self.is_comment(line) && line.contains(is_dead));
        let width = rows.map(str::len).max();
        let is_hash_comment = |line: &str| line.starts_with('#') && self.is_comment(line);
        let (mut above, mut lines) = ("", filled_lines(text).peekable());
        while let Some(line) = lines.next() {
            if is_hashes(line) && !self.is_comment(line) {
                let (is_below, is_above) =
                    (is_hash_comment(above), lines.peek().is_some_and(|line| is_hash_comment(line)));
                let is_odd = width.is_some_and(|width| width != line.len());
                if is_odd && (is_below || is_above) || is_above && above.is_empty() && width.is_some() {
                    let error = Diagnostic::malformed(
                        line,
                        "it is not clear whether this line is cells or a comment",
                    );
                    return Err(error.advise("start comments with !, or write every row in full"));
                }
            }
            above = line;
        }
        Ok(())
    }
}

fn is_dead_or_hashes(line: &str) -> bool {
    line.chars().all(|c| is_dead(c) || c == '#' || c == '/' || is_separator(c))
}

fn is_hashes(line: &str) -> bool {
    line.bytes().all(|byte| byte == b'#')
}

/// Whether a line that starts with `#` is a row except for one typo, and so not clearly a comment.
pub(in crate::format::read) fn resembles_row(line: &str) -> bool {
    let typos = line.chars().filter(|&c| !".Oo*Xx#".contains(c)).count();
    line.len() > 2 && typos <= 1 && !line.contains(char::is_whitespace) && !is_hashes(line)
}

/// Whether the text is not a comment but a row that starts with a spreadsheet's `#N/A`, `#REF!` or `####`.
pub(in crate::format::read) fn starts_with_error_value(text: &str) -> bool {
    let (first, rest) = split_while(text, |c| !is_separator(c));
    let is_tag = first.len() == 2 && first.ends_with(char::is_alphabetic);
    let is_capitals = first.len() > 2
        && (first.ends_with("/0!") || !first.contains(|c: char| c.is_lowercase() || c.is_ascii_digit()));
    let is_value = |word: &str| {
        word.starts_with('#') || word.len() == 1 || mark(word).is_some() || word.parse::<f64>().is_ok()
    };
    let is_field = if is_empty_row(rest) {
        let is_marked = first.contains(['/', '!', '?', '_']) && first.contains(char::is_alphabetic);
        is_capitals && (is_marked || rest.starts_with(DELIMITERS))
    } else {
        (is_capitals || rest.starts_with(DELIMITERS) && !is_tag) && words(rest).all(is_value)
    };
    first.starts_with('#') && is_field
}
