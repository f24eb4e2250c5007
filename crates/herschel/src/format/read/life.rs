//! Life 1.05, with blocks of rows, and Life 1.06, with a cell on each line.

use super::draft::{DraftDocument, Placement};
use super::layout::{blanks_as_cells, empty_line_as_row, indent, is_double_spaced};
use super::rasteriser::Rasteriser;
use super::text::{self, after_word, filled_lines, is_comment, lines, pair};
use super::{grid, notes};
use crate::format::Diagnostic;
use crate::geometry::Point;

/// The version on a `#Life` line.
pub(super) fn version(line: &str) -> Option<&str> {
    after_word(line, "#Life").filter(|version| version.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a comment says that the pairs below it are coordinates, as `# Life 1.06` does.
pub(super) fn announces_places(line: &str) -> bool {
    let version = after_word(line.trim_start_matches(['#', '!', ' ']), "Life").unwrap_or_default();
    line == "#Life" || version.trim_start_matches([':', 'v', ' ']).parse::<f32>().is_ok()
}

pub(super) fn read_105<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let mut rasteriser = Rasteriser::new(&draft.budget);
    draw_rows(text, false, &mut rasteriser, draft)?;
    finish(rasteriser, draft)
}

/// Draws blocks of rows, each where its `#P` says. Xlife counts every line as a row, and that of the `#P` too.
pub(super) fn draw_rows<'a>(
    text: &'a str,
    is_xlife: bool,
    rasteriser: &mut Rasteriser,
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let (mut left, mut first_indent, mut awaits_rows) = (0, None, true);
    let (is_double_spaced, mut gap) = (is_double_spaced(text, true, '.', draft)?, None);
    for whole in lines(text) {
        let line = whole.trim();
        if line.is_empty() {
            // Between two rows, Golly skips it and Xlife takes it for a row.
            gap = Some(whole).filter(|_| !awaits_rows && !is_double_spaced);
        } else if let Some(corner) = after_word(line, "#P") {
            let (x, y) = if corner.is_empty() { (0, 0) } else { place(corner)? };
            if !corner.is_empty() {
                draft.position = Placement::Absolute;
            }
            (left, awaits_rows, gap) = (x, true, None);
            rasteriser.move_to(x, y)?;
        } else if is_comment(line) && !(line.starts_with('#') && grid::resembles_row(line)) {
            note(line, draft)?;
        } else if let Some(gap) = gap {
            return Err(empty_line_as_row(gap, '.'));
        } else if *first_indent.get_or_insert(indent(whole)) != indent(whole) {
            return Err(blanks_as_cells(whole, '.'));
        } else {
            for (at, cell) in line.char_indices() {
                if !".*Oo".contains(cell) {
                    let error = Diagnostic::malformed(&line[at..], format!("{cell:?} is not a cell"));
                    return Err(error.advise("in Life 1.05, . is a dead cell and * a live one"));
                }
                rasteriser.run(1, u8::from(cell != '.'))?;
            }
            awaits_rows = false;
        }
        if rasteriser.column() > left || is_xlife && !(line.is_empty() && is_double_spaced) {
            rasteriser.move_to(left, rasteriser.row() + 1)?;
        }
    }
    if awaits_rows {
        return Err(text::cut_short(text, "it ends where rows of cells should follow"));
    }
    Ok(())
}

/// What places are counted from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    At(i128, i128),
    LastPlace,
}

/// Draws a cell for each line.
pub(super) fn draw_places<'a>(
    text: &'a str,
    origin: Origin,
    rasteriser: &mut Rasteriser,
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let mut last = (0, 0);
    for line in filled_lines(text) {
        let corner = notes::corner(line);
        if corner.as_ref().is_some_and(|corner| *corner != Point::default()) {
            return Err(Diagnostic::malformed(line, "these places are absolute, and take no offset"));
        } else if notes::extension(line).is_some() {
            draft.heading(line)?;
        } else if !is_comment(line) || grid::starts_with_error_value(line) {
            let ((x, y), (left, top)) =
                (place(line)?, if let Origin::At(x, y) = origin { (x, y) } else { last });
            last = (left + x, top + y);
            rasteriser.move_to(last.0, last.1)?;
            rasteriser.run(1, 1)?;
        } else if corner.is_none() && line != "#A" && line != "#R" {
            note(line, draft)?;
        }
    }
    Ok(())
}

pub(super) fn read_106<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let mut rasteriser = Rasteriser::new(&draft.budget);
    draw_places(text, Origin::At(0, 0), &mut rasteriser, draft)?;
    draft.position = Placement::Absolute;
    finish(rasteriser, draft)?;
    // An empty pattern is saved as whole lines of header, with no notes.
    let has_notes = draft.document.name.is_some() || !draft.document.comments.is_empty();
    if draft.document.pattern.is_empty() && (has_notes || !text::has_line_end(text)) {
        return Err(text::cut_short(text, "it ends before its first cell"));
    }
    Ok(())
}

fn finish(rasteriser: Rasteriser, draft: &mut DraftDocument) -> Result<(), Diagnostic> {
    draft.take_cells(rasteriser)?;
    if let Placement::Absolute = draft.position {
        draft.frame = None;
    }
    Ok(())
}

/// A bare `#N` asks for Life, which is the default.
fn note<'a>(line: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    notes::refuse_xlife_directive(line, true)?;
    if version(line).is_some() { Ok(()) } else { draft.note(line) }
}

pub(super) fn place(text: &str) -> Result<(i128, i128), Diagnostic> {
    pair::<i64>(text).map(|(x, y)| (x.into(), y.into())).ok_or_else(|| expected_a_place(text))
}

pub(super) fn expected_a_place(text: &str) -> Diagnostic {
    Diagnostic::malformed(text, "expected a place: two whole numbers, x and y, within 64 bits")
}
