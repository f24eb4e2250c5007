//! Draws rows of marks, once their blanks, empty lines and widths leave no doubt.

use super::marks::{self, Alphabet, BLACK, BLANK, is_spelt};
use super::{DELIMITERS, Parting, Row};
use crate::format::Diagnostic;
use crate::format::read::draft::DraftDocument;
use crate::format::read::layout::{self, UNEVEN, Widths, blanks_as_cells, empty_line_as_row, is_blank};
use crate::format::read::rasteriser::Rasteriser;
use crate::format::read::text;

#[derive(Default)]
pub(super) struct Layout<'a> {
    /// The text that the rows are in.
    pub text: &'a str,
    /// The empty columns that were taken off the left, and the number of columns if a header gave it.
    pub margin: usize,
    pub columns: usize,
    /// Whether digits are dblife's counts.
    pub is_plaintext: bool,
}

pub(super) fn draw(mut rows: Vec<Row>, layout: &Layout, draft: &mut DraftDocument) -> Result<(), Diagnostic> {
    let is_left_out = |row: &Row| row.is_empty() && row.parting != Parting::Brackets;
    while rows.pop_if(|row| is_left_out(row)).is_some() {}
    if !layout.is_plaintext {
        rows.drain(..rows.iter().take_while(|row| is_left_out(row)).count());
    }
    let alphabet = Alphabet::of(
        &mut rows.iter().filter(|row| !is_left_out(row)).flat_map(Row::cells),
        layout.is_plaintext,
    );
    let (dead, has_dead) = (alphabet.dead_mark(), alphabet.has_dead_mark());
    let is_delimited = rows.iter().any(|row| row.parting == Parting::Delimiter && !row.is_empty());
    // A spreadsheet's dead cells may all be empty. Beside a dead mark, an empty field is a missing value.
    let is_sparse = is_delimited && alphabet.dead == Some(BLANK);
    for row in rows.iter_mut().filter(|row| has_dead && row.parting == Parting::Delimiter) {
        row.fields.truncate(row.filled().len().max(layout.columns));
    }
    let filled = || rows.iter().filter(|row| !is_left_out(row));
    let ends_dead = |row: &Row| row.cells().next_back().and_then(marks::mark) == alphabet.dead;
    let is_in_full = alphabet.dead.is_some_and(|dead| dead == '0' || filled().any(ends_dead));
    let is_listed = rows.iter().any(|row| row.parting == Parting::Brackets);
    if !is_listed && filled().nth(1).is_some() {
        layout::is_double_spaced(layout.text, is_in_full, dead, draft)?;
    }

    if matches!(alphabet.dead, Some('-' | '_')) {
        refuse_divider(&rows, &alphabet)?;
    }

    let (mut rasteriser, mut widths) = (Rasteriser::new(&draft.budget), Widths::default());
    let has_words = filled().any(|row| row.word().is_some());
    for row in &rows {
        if is_left_out(row) {
            // Where dead cells are written, a dead row would be too. Plaintext leaves it empty all the same.
            let is_dead_row =
                if row.fields.is_empty() { !is_in_full || alphabet.dead == Some('.') } else { !has_dead };
            if !is_dead_row {
                return Err(empty_line_as_row(row.text, dead));
            }
        } else {
            refuse_mixed(row, &alphabet, has_words, is_sparse)?;
            rasteriser.run(if has_dead { 0 } else { layout.margin as u64 }, 0)?;
            draw_row(row, &alphabet, layout.is_plaintext, &mut rasteriser)?;
            widths.add(row.text, rasteriser.column());
        }
        rasteriser.skip_rows(1)?;
    }
    check_blanks(&rows, &alphabet, widths.are_even(), draft)?;
    // Editors strip the tabs from the end of a sparse row.
    if is_listed || is_delimited && has_dead || !is_delimited && alphabet.is_digits() {
        widths.check_even()?;
    } else if is_in_full || is_sparse {
        widths.check_last(layout.text)?;
    }
    check_ink(&rows, &alphabet, draft)?;
    draft.take_cells(rasteriser)
}

fn draw_row(
    row: &Row,
    alphabet: &Alphabet,
    has_counts: bool,
    rasteriser: &mut Rasteriser,
) -> Result<(), Diagnostic> {
    let bad_count =
        |place| Diagnostic::malformed(place, "a count is from 1 to 2^64 − 1, and a cell follows it");
    let mut digits = None;
    for cell in row.cells() {
        if has_counts && cell.starts_with(|c: char| c.is_ascii_digit()) {
            if digits.is_none() && cell.starts_with('0') {
                return Err(marks::zero_for_o(cell));
            }
            digits = digits.or(Some(cell));
            continue;
        }
        let start = digits.take();
        let count = start.map_or(Ok(1), |start| {
            let (count, rest) = text::split_while(text::split_at(row.text, start).1, |c| c.is_ascii_digit());
            count.parse().ok().filter(|_| rest.as_ptr() == cell.as_ptr()).ok_or_else(|| bad_count(start))
        })?;
        rasteriser
            .run(count, alphabet.is_alive(cell)?.into())
            .map_err(|error| error.at(start.unwrap_or(cell)))?;
    }
    digits.map_or(Ok(()), |start| Err(bad_count(start)))
}

/// Refuses a line of dashes between live rows that are written in full, unless it is as wide as the first of them.
fn refuse_divider(rows: &[Row], alphabet: &Alphabet) -> Result<(), Diagnostic> {
    let is_dead = |cell: &str| marks::mark(cell) == alphabet.dead;
    let is_live = |row: &Row| !row.is_empty() && !row.cells().all(is_dead);
    let Some((first, last)) = rows.iter().position(is_live).zip(rows.iter().rposition(is_live)) else {
        return Ok(());
    };
    let (rows, width) = (&rows[first..=last], rows[first].width());
    let is_in_full = rows.iter().any(|row| is_live(row) && row.cells().next_back().is_some_and(is_dead));
    match rows.iter().find(|row| is_in_full && !row.is_empty() && !is_live(row) && row.width() != width) {
        Some(row) => {
            let message = "it is not clear whether this line is a dead row or parts two grids";
            Err(Diagnostic::malformed(row.text, message)
                .advise("write every row in full; part two grids with an empty line and a comment"))
        }
        None => Ok(()),
    }
}

/// Refuses a row that parts its cells where others do not, unless they are all digits.
fn refuse_mixed(row: &Row, alphabet: &Alphabet, has_words: bool, is_sparse: bool) -> Result<(), Diagnostic> {
    let has_word = || row.fields.iter().any(|field| marks::mark(field).is_none() && is_spelt(field));
    match row.parting {
        _ if is_sparse => row.word().map_or(Ok(()), |word| Err(alphabet.stray(word))),
        _ if row.filled().len() < 2 || alphabet.is_digits() => Ok(()),
        Parting::Blanks { .. } if has_words || has_word() => {
            Err(blanks_as_cells(first_blank(row), alphabet.dead_mark()))
        }
        Parting::Delimiter if has_words => {
            Err(alphabet.stray(row.text.matches(DELIMITERS).next().unwrap_or(row.text)))
        }
        _ => Ok(()),
    }
}

fn first_blank<'a>(row: &Row<'a>) -> &'a str {
    row.text.matches(is_blank).next().unwrap_or(row.text)
}

/// Blanks are clearly not cells if a mark stands for the dead ones and the rows line up without the blanks.
fn check_blanks(
    rows: &[Row],
    alphabet: &Alphabet,
    are_even: bool,
    draft: &mut DraftDocument,
) -> Result<(), Diagnostic> {
    let rows = || rows.iter().filter(|row| matches!(row.parting, Parting::Blanks { .. }) && !row.is_empty());
    let Some(first) = rows().next() else { return Ok(()) };
    let has_dead = alphabet.has_dead_mark();
    let has_wide_gap = |row: &Row| row.text.split(is_blank).any(str::is_empty);
    let is_unclear = |row: &&Row| match has_dead {
        true => !are_even && has_wide_gap(row),
        false => row.fields.len() > 1 && (!alphabet.is_digits() || row.text != first.text),
    };
    let misaligned = rows().find(|row| row.parting != first.parting).map(|row| row.text);
    if let Some(place) =
        misaligned.filter(|_| !has_dead || !are_even).or(rows().find(is_unclear).map(first_blank))
    {
        return Err(blanks_as_cells(place, alphabet.dead_mark()));
    }
    if let Some(place) = misaligned {
        draft.warn(Diagnostic::doubtful(place, UNEVEN));
    }
    Ok(())
}

/// Checks for the habits of terminals, which are dark and have narrow characters.
fn check_ink(rows: &[Row], alphabet: &Alphabet, draft: &mut DraftDocument) -> Result<(), Diagnostic> {
    let Some(first) = rows.first() else { return Ok(()) };
    let is_doubled = |row: &Row| row.cells().step_by(2).eq(row.cells().skip(1).step_by(2));
    if matches!(alphabet.live, Some('█' | '▓')) && alphabet.dead.is_some() && rows.iter().all(is_doubled)
    {
        let error = Diagnostic::malformed(
            first.text,
            "it is not clear whether each cell is drawn with two characters",
        );
        return Err(error.advise("draw it with one, or with . and O"));
    } else if alphabet.live == Some(BLACK) && alphabet.dead == Some('⬜') {
        draft.warn(Diagnostic::doubtful(first.text, "the black squares are taken as the live cells"));
    }
    Ok(())
}
