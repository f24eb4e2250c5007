//! Rows of 0 and 1, as people type them and as Python, NumPy and spreadsheets print them.

use super::draft::Draft;
use super::sheet::Sheet;
use super::text::{UNEVEN, filled_lines, is_comment, lines, split_while, strip_prefix};
use crate::format::Diagnostic;

/// Whether the first line that is no comment starts such a grid.
pub(super) fn starts_grid(text: &str) -> bool {
    let Some(line) = filled_lines(text).find(|line| !is_comment(line)).map(after_name) else { return false };
    let mut words = line.split(is_separator).filter(|word| !word.is_empty()).peekable();
    opens_list(line) || words.peek().is_some() && words.all(|word| cells(word).is_some())
}

/// Whether it starts as a Python list or array of numbers does.
pub(super) fn opens_list(text: &str) -> bool {
    let inside = after_call(text).strip_prefix('[').map(|rest| rest.trim_start_matches(['[', ' ']));
    inside.is_some_and(|rest| {
        rest.is_empty() || ["0", "1", "True", "False", "#"].iter().any(|start| rest.starts_with(start))
    })
}

pub(super) fn read<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<(), Diagnostic> {
    let mut sheet = Sheet::new(&draft.budget);
    let (mut depth, mut width, mut row_start) = (0usize, None, text);
    let mut end_row = |sheet: &mut Sheet, draft: &mut Draft, start: &str| {
        if sheet.column() > 0 && *width.get_or_insert(sheet.column()) != sheet.column() {
            draft.warn(Diagnostic::doubtful(start, "this row's length differs from the first's"));
        }
        sheet.skip_rows(u64::from(sheet.column() > 0))
    };
    let (mut first_indent, mut empty_rows) = (None, 0);
    for whole in lines(text) {
        let (mut rest, comment) = split_while(whole.trim(), |c| c != '#' && c != '!');
        let indent = whole.len() - whole.trim_start().len();
        if rest.is_empty() {
            empty_rows += u64::from(comment.is_empty() && first_indent.is_some());
        } else if first_indent.is_none() {
            (rest, first_indent) = (after_call(after_name(rest)), Some(indent));
        }
        // Outside brackets, the layout is all that says where a cell is.
        if depth == 0 && rest.trim_start_matches(is_separator).starts_with(['0', '1', 'T', 'F', 't', 'f']) {
            sheet.skip_rows(std::mem::take(&mut empty_rows))?;
            if let Some(place) = blank_field(rest) {
                return Err(
                    Diagnostic::malformed(place, "a cell is left blank").advise("write 0 for a dead cell")
                );
            } else if first_indent != Some(indent) {
                draft.warn(Diagnostic::doubtful(rest, UNEVEN));
            }
        }
        loop {
            let (gap, word);
            (gap, rest) = split_while(rest, is_separator);
            // MATLAB and Julia end rows so. Outside brackets, a semicolon is a spreadsheet's comma.
            if depth > 0 && gap.contains(';') {
                end_row(&mut sheet, draft, row_start)?;
            }
            (word, rest) = split_while(rest, |c| !is_separator(c) && !"[])".contains(c));
            if depth == 0 && word.starts_with("dtype") {
                break;
            } else if !word.is_empty() {
                // `0110` is four cells only as a whole row, so that `0, 10, 1` is no row of four.
                let alone = sheet.column() == 0
                    && rest.trim_start_matches(is_separator).chars().next().is_none_or(|c| c == ']');
                let cells =
                    cells(word).filter(|cells| cells.len() == 1 || alone).ok_or_else(|| stray(word))?;
                row_start = if sheet.column() == 0 { word } else { row_start };
                cells.bytes().try_for_each(|digit| sheet.run(1, digit - b'0'))?;
                continue;
            }
            match rest.chars().next() {
                None => break,
                Some('[') => depth += 1,
                Some(']') if depth > 0 => {
                    depth -= 1;
                    end_row(&mut sheet, draft, row_start)?;
                }
                Some(')') if depth == 0 => {}
                Some(_) => return Err(stray(rest)),
            }
            rest = &rest[1..];
        }
        // Within brackets a long row may run over several lines.
        if depth == 0 {
            end_row(&mut sheet, draft, row_start)?;
        }
        draft.note(comment)?;
    }
    if depth > 0 {
        let end = super::text::end(text.trim_end());
        return Err(Diagnostic::malformed(end, "a closing ] is missing, so the list may be cut short"));
    }
    draft.take_cells(sheet)
}

/// Where a spreadsheet's row has nothing before a separator.
fn blank_field(row: &str) -> Option<&str> {
    let last_cell = row.trim_end_matches(is_separator);
    let separator = [',', ';', '\t'].into_iter().find(|&separator| last_cell.contains(separator))?;
    last_cell.split(separator).find(|field| field.trim_matches(is_separator).is_empty())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"'".contains(c)
}

/// The digits of `0110`, `1.`, `1.0`, `1.00e+00` or `True`.
fn cells(word: &str) -> Option<&str> {
    let (digits, rest) = split_while(word, |c| c == '0' || c == '1');
    let zeros = |rest: &str| rest.strip_suffix("e+00").unwrap_or(rest).bytes().all(|digit| digit == b'0');
    match word {
        _ if word.eq_ignore_ascii_case("true") => Some("1"),
        _ if word.eq_ignore_ascii_case("false") => Some("0"),
        _ => (rest.is_empty() || digits.len() == 1 && rest.strip_prefix('.').is_some_and(zeros))
            .then_some(digits),
    }
}

/// Skips a leading `grid =`.
fn after_name(line: &str) -> &str {
    let (name, rest) = split_while(line, |c| c.is_alphanumeric() || c == '_');
    rest.trim_start().strip_prefix('=').filter(|_| !name.is_empty()).map_or(line, str::trim_start)
}

/// Skips a leading `np.array(`.
fn after_call(text: &str) -> &str {
    let call = ["array(", "np.array(", "numpy.array("].into_iter().find_map(|call| strip_prefix(text, call));
    call.map_or(text, str::trim_start)
}

fn stray(place: &str) -> Diagnostic {
    let error = Diagnostic::malformed(place, "expected a cell, 0 or 1");
    if place.starts_with("...") {
        error.advise("NumPy left cells out; print the array's tolist()")
    } else {
        error
    }
}
