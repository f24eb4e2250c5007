//! Life 1.05, with blocks of rows, and Life 1.06, with a cell on each line.

use super::draft::{Draft, Position};
use super::sheet::Sheet;
use super::text::{after_word, filled_lines, is_comment, pair};
use crate::format::Diagnostic;

pub(super) fn read_105<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<(), Diagnostic> {
    let mut sheet = Sheet::new(&draft.budget);
    let mut left = 0;
    for line in filled_lines(text) {
        if let Some(corner) = after_word(line, "#P") {
            let (x, y) = if corner.is_empty() { (0, 0) } else { place(corner)? };
            if !corner.is_empty() {
                draft.position = Position::Absolute;
            }
            left = x;
            sheet.move_to(x, y)?;
        } else if !note(line, draft)? {
            for (at, cell) in line.char_indices() {
                if !".*Oo".contains(cell) {
                    let error = Diagnostic::malformed(&line[at..], format!("{cell:?} is not a cell"));
                    return Err(error.advise("in Life 1.05, . is a dead cell and * a live one"));
                }
                sheet.run(1, u8::from(cell != '.'))?;
            }
            sheet.move_to(left, sheet.row() + 1)?;
        }
    }
    finish(sheet, draft)
}

pub(super) fn read_106<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<(), Diagnostic> {
    let mut sheet = Sheet::new(&draft.budget);
    draft.position = Position::Absolute;
    for line in filled_lines(text) {
        if let Some(corner) =
            after_word(line, "#P").filter(|corner| pair::<i64>(corner).is_some_and(|at| at != (0, 0)))
        {
            return Err(Diagnostic::malformed(corner, "places in Life 1.06 are absolute, and take no #P"));
        } else if !note(line, draft)? {
            let (x, y) = place(line)?;
            sheet.move_to(x, y)?;
            sheet.run(1, 1)?;
        }
    }
    finish(sheet, draft)
}

fn finish(sheet: Sheet, draft: &mut Draft) -> Result<(), Diagnostic> {
    draft.take_cells(sheet)?;
    if let Position::Absolute = draft.position {
        draft.frame = None;
    }
    Ok(())
}

/// Takes the line if it is marked as no cells.
fn note<'a>(line: &'a str, draft: &mut Draft<'a>) -> Result<bool, Diagnostic> {
    if let Some(rule) = after_word(line, "#R") {
        draft.set_rule(rule)?;
    } else if is_comment(line) && after_word(line, "#Life").is_none() {
        // A bare `#N` asks for Life, which is the default.
        draft.note(line)?;
    }
    Ok(is_comment(line))
}

fn place(text: &str) -> Result<(i128, i128), Diagnostic> {
    let refuse =
        || Diagnostic::malformed(text, "expected a place: two whole numbers, x and y, within 64 bits");
    pair::<i64>(text).map(|(x, y)| (x.into(), y.into())).ok_or_else(refuse)
}
