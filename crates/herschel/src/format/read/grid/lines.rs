//! Rows that are written a line at a time.

use super::comments::Comments;
use super::fields::{Splitter, is_border};
use super::{Row, is_empty_row, is_row, is_size, is_title};
use crate::format::Diagnostic;
use crate::format::read::draft::{DraftDocument, Placement};
use crate::format::read::layout;
use crate::format::read::text::{self, filled_lines, lines, split_while};
use crate::geometry::Point;

/// The line above an e-mail's signature.
const SIGNATURE: &str = "-- ";

/// Whether the line has only dots and the usual live marks.
pub(in crate::format::read) fn is_dotted(line: &str) -> bool {
    let is_cell = |c| ".Oo*Xx#".contains(c);
    line.starts_with(is_cell) && line.chars().all(|c| is_cell(c) || c == '/' || c.is_whitespace())
}

/// Whether the line is a row of plaintext, with or without dblife's counts.
pub(in crate::format::read) fn is_plaintext_row(line: &str) -> bool {
    let row = split_while(line, |c| c != '!').0;
    let is_number = row.split_whitespace().next().is_some_and(|word| word.parse::<f64>().is_ok());
    !is_number && is_dotted(&row.replace(|c: char| c.is_ascii_digit(), ""))
}

/// Where a line such as `7k19h@!` moves dblife's cursor, by the keys of vi.
pub(in crate::format::read) fn cursor(line: &str) -> Option<Point> {
    let (mut x, mut y) = (0, 0);
    // `@` alone is a live cell.
    let steps =
        line.trim().strip_suffix("@!").or(line.trim().strip_suffix('@').filter(|steps| !steps.is_empty()))?;
    for step in steps.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (count, key) = split_while(step, |c| c.is_ascii_digit());
        let count = if count.is_empty() { 1 } else { i128::from(count.parse::<u64>().ok()?) };
        match key {
            "h" => x -= count,
            "j" => y += count,
            "k" => y -= count,
            "l" => x += count,
            _ => return None,
        }
    }
    Some(Point::new(x, y))
}

pub(super) struct Table<'a> {
    /// The text, up to any prose or second pattern below the rows.
    pub text: &'a str,
    /// The rows, without the empty ones above them. In plaintext, those below the comments are kept.
    pub rows: Vec<Row<'a>>,
    pub splitter: Splitter,
}

impl<'a> Table<'a> {
    pub fn of(text: &'a str, is_plaintext: bool, draft: &mut DraftDocument<'a>) -> Result<Self, Diagnostic> {
        let (text, prose) = if is_plaintext { (text, "") } else { split_prose(text) };
        let comments = Comments::of(text, is_plaintext);
        let text = layout::first_pattern(text, |line| comments.is_comment(line), draft);
        let comments = Comments::of(text, is_plaintext);
        comments.refuse_banner(text)?;
        let cells = filled_lines(text).map(|line| comments.split(line).0);
        let mut splitter = Splitter::for_rows(&mut cells.filter(|row| !is_empty_row(row) && !is_border(row)));

        let (mut rows, mut has_cells) = (Vec::new(), false);
        let lines_to_a_row = if layout::doubled_line_end(text).is_some() { 2 } else { 1 };
        for line in lines(text).skip_while(|line| line.trim().is_empty()).step_by(lines_to_a_row) {
            if let Some(corner) = cursor(line).filter(|_| is_plaintext) {
                if has_cells {
                    let error =
                        Diagnostic::malformed(line, "dblife's cursor can be moved only above the rows");
                    return Err(error.advise("keep one object in a file"));
                }
                draft.position = Placement::Corner(corner);
                continue;
            } else if is_border(line.trim()) && (splitter.is_framed || line.contains('|')) {
                continue;
            }
            let (cells, comment) = comments.split(line);
            if !is_empty_row(cells) || comment.is_empty() && (has_cells || is_plaintext) {
                // Among digits a slash might part cells.
                let has_slashes =
                    cells.contains('/') && (is_plaintext || !cells.contains(['0', '1']) && is_row(cells));
                let first = rows.len();
                for part in cells.split(|c| c == '/' && has_slashes) {
                    rows.push(splitter.row(part, &mut draft.budget)?);
                }
                let parting = rows[first].parting;
                rows[first..].iter_mut().for_each(|row: &mut Row| row.parting = parting);
                has_cells |= !is_empty_row(cells);
            } else if !has_cells {
                rows.clear();
            }
            if !comment.is_empty() {
                if has_cells { draft.line_among_cells(comment) } else { draft.heading(comment) }?;
            }
        }
        if !has_cells {
            return Err(text::cut_short(text, "no rows of cells follow the comments"));
        }
        while rows.pop_if(|row| row.fields.is_empty()).is_some() {}
        take_prose(prose, draft)?;
        Ok(Self { text, rows, splitter })
    }
}

/// Splits off words that an empty line parts from the rows above them.
fn split_prose(text: &str) -> (&str, &str) {
    let mut pairs = lines(text).zip(lines(text).skip(1));
    let is_prose = |line: &str| is_title(line.trim()) || line.trim_start() == SIGNATURE;
    let prose = pairs.find(|&(above, line)| is_empty_row(above) && is_prose(line));
    let (rows, prose) = text::split_at(text, prose.map_or(text::end(text), |(gap, _)| gap));
    if is_size(rows.trim()) && lines(rows.trim()).count() == 1 {
        (text, text::end(text))
    } else {
        (rows, prose)
    }
}

fn take_prose<'a>(prose: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let lines = filled_lines(prose).filter(|line| !is_empty_row(line));
    let Some(first) = lines.clone().next() else { return Ok(()) };
    if lines.clone().any(|line| is_row(line) && line != SIGNATURE.trim()) {
        draft.second_pattern(first);
        return Ok(());
    }
    draft.warn(Diagnostic::doubtful(first, "text after the pattern is taken as a comment"));
    lines.clone().try_for_each(|line| draft.comment(line))
}
