//! Rows of `.` and a live mark: plaintext, dblife, and grids that people type.

use super::draft::Draft;
use super::sheet::Sheet;
use super::text::{self, UNEVEN, filled_lines, lines, split_while};
use crate::format::Diagnostic;

const MARKS: [char; 6] = ['O', 'o', '*', 'X', 'x', '#'];

/// Whether the line could be a row of cells, or several joined by slashes.
pub(super) fn is_row(line: &str) -> bool {
    let is_cell = |c| c == '.' || MARKS.contains(&c);
    line.starts_with(is_cell) && line.chars().all(|c| is_cell(c) || c == '/' || c.is_whitespace())
}

pub(super) fn read<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<(), Diagnostic> {
    let plain_rows = || filled_lines(text).filter(|line| !line.starts_with(['#', '!']));
    let hashes_are_cells = !plain_rows().any(|row| row.contains(&MARKS[..5]));
    let is_comment =
        |line: &str| line.starts_with('!') || line.starts_with('#') && !(hashes_are_cells && is_row(line));
    let mut rows = Rows {
        sheet: Sheet::new(&draft.budget),
        mark: None,
        is_plaintext: text.trim_start().starts_with('!'),
        has_dots: filled_lines(text).any(|line| !is_comment(line) && line.contains('.')),
    };

    let cell_rows = || filled_lines(text).filter(|line| !is_comment(line));
    let is_unspaced = cell_rows().any(|row| row.len() > 1 && !row.contains(char::is_whitespace));
    let has_hash_comment = filled_lines(text).any(|line| line.starts_with('#') && is_comment(line));
    let width = cell_rows().find(|row| row.contains('.')).map(str::len).filter(|_| has_hash_comment);
    let may_be_banner =
        |row: &str| width.is_some_and(|width| width != row.len()) && row.bytes().all(|c| c == b'#');

    let (mut empty_rows, mut first_indent) = (0, None);
    for whole in lines(text).skip_while(|line| line.trim().is_empty()) {
        let line = whole.trim();
        if line.is_empty() {
            empty_rows += 1;
        } else if is_comment(line) {
            // Gaps among the opening comments are no rows.
            empty_rows *= u64::from(first_indent.is_some());
            super::rle::note(line, draft)?;
        } else {
            let indent = text::split_at(whole, line).0.chars().count();
            if *first_indent.get_or_insert(indent) != indent {
                if !rows.has_dots {
                    return Err(blanks_as_cells(whole));
                }
                draft.warn(Diagnostic::doubtful(line, UNEVEN));
            }
            let (cells, comment) = split_while(line, |c| c != '!' || !rows.is_plaintext);
            rows.sheet.skip_rows(std::mem::take(&mut empty_rows))?;
            let cells = cells.trim_end();
            rows.draw(cells)?;
            if let Some(at) = cells.find(char::is_whitespace).filter(|_| is_unspaced) {
                draft.warn(Diagnostic::doubtful(&cells[at..], "a blank among the cells is not taken as one"));
            }
            if may_be_banner(cells) {
                let message = "this line is taken as live cells; if it belongs to a comment, start it with !";
                draft.warn(Diagnostic::doubtful(cells, message));
            }
            draft.note(comment)?;
        }
    }
    if first_indent.is_none() {
        draft.warn(Diagnostic::doubtful(text::end(text.trim_end()), "no rows of cells follow the comments"));
    }
    draft.take_cells(rows.sheet)
}

struct Rows {
    sheet: Sheet,
    mark: Option<char>,
    /// Whether the file opens with a `!` comment, so that dblife's counts may occur.
    is_plaintext: bool,
    has_dots: bool,
}

impl Rows {
    fn draw(&mut self, mut row: &str) -> Result<(), Diagnostic> {
        while !row.is_empty() {
            let (digits, place) = split_while(row, |c| self.is_plaintext && c.is_ascii_digit());
            let cell = place.chars().next();
            let count = match digits.parse() {
                _ if digits.is_empty() => 1,
                Ok(count @ 1..) if cell.is_some_and(|c| c == '.' || MARKS.contains(&c)) => count,
                _ if digits.starts_with('0') => {
                    let error = Diagnostic::malformed(row, "the digit 0 is not a cell here");
                    return Err(error.advise("a live cell is the letter O"));
                }
                _ => {
                    return Err(Diagnostic::malformed(
                        row,
                        "a count is from 1 to 2^64 − 1, and a cell follows it",
                    ));
                }
            };
            let Some(cell) = cell else { break };
            match cell {
                '.' => self.sheet.run(count, 0)?,
                '/' => self.sheet.skip_rows(1)?,
                _ if self.is_live(cell) => self.sheet.run(count, 1).map_err(|error| error.at(row))?,
                _ if cell.is_whitespace() && self.has_dots => {}
                _ if cell.is_whitespace() => return Err(blanks_as_cells(place)),
                _ => {
                    let advice = format!(
                        ". is a dead cell and {} a live one; a comment starts with !",
                        self.mark.unwrap_or('O')
                    );
                    return Err(
                        Diagnostic::malformed(place, format!("{cell:?} is not a cell here")).advise(advice)
                    );
                }
            }
            row = &place[cell.len_utf8()..];
        }
        self.sheet.skip_rows(1)
    }

    /// The first mark is the only one, since a second might mean anything. Old collections mix the usual three.
    fn is_live(&mut self, cell: char) -> bool {
        let usual = |mark| self.is_plaintext && MARKS[..3].contains(&mark);
        MARKS.contains(&cell) && {
            let mark = *self.mark.get_or_insert(cell);
            mark == cell || usual(mark) && usual(cell)
        }
    }
}

fn blanks_as_cells(place: &str) -> Diagnostic {
    Diagnostic::malformed(place, "it is not clear whether these blanks are cells")
        .advise("write . for a dead cell")
}
