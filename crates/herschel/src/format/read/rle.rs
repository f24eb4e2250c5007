//! RLE: comments, a header, runs, and more comments.

use super::draft::{DraftDocument, Placement};
use super::rasteriser::Rasteriser;
use super::runs::{Dialect, Runs};
use super::text::{self, filled_lines, key_and_rest, split_value, split_while};
use super::{detect, grid, notes};
use crate::format::Diagnostic;
use crate::geometry::Rect;
use crate::num::Coord;

/// Whether the line starts with `x =`, and is not a Python assignment.
pub(super) fn is_header(line: &str) -> bool {
    key_and_rest(fields(line))
        .is_some_and(|(key, _)| key.eq_ignore_ascii_case("x") && !grid::opens_literal(line))
}

/// Xlife puts `#M` before a header.
fn fields(header: &str) -> &str {
    header.strip_prefix("#M ").map_or(header, str::trim_start)
}

/// Whether the line, up to any `!`, could be runs of cells.
pub(super) fn is_runs(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or(line).as_bytes();
    let fits = |(at, byte): (usize, &u8)| match byte {
        b'p'..=b'w' => runs.get(at + 1).is_some_and(u8::is_ascii_uppercase),
        _ => {
            matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'b' | b'o' | b'x'..=b'z' | b'.' | b'$' | b' ' | b'\t')
        }
    };
    runs.iter().enumerate().all(fits)
        && runs.iter().any(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace())
}

/// Whether it is one word with a `$` that starts as RLE does. A typo further on is then reported where it occurs.
pub(super) fn is_bare(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or(line);
    let starts_as_rle = runs.starts_with(|c: char| c.is_ascii_digit() || "bo.$".contains(c)) || is_runs(runs);
    runs.contains('$') && !runs.contains(' ') && starts_as_rle
}

pub(super) fn read<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let (first_line, rest) = text.split_at(body_on_header_line(text).unwrap_or(0));
    let mut lines = filled_lines(first_line).chain(filled_lines(rest)).peekable();
    let mut size = None;
    while let Some(line) = lines.next_if(|line| line.starts_with('#') || size.is_none() && is_header(line)) {
        if size.is_none() && is_header(line) { size = header(line, draft)? } else { draft.heading(line)? }
    }

    if let Placement::Free { .. } = draft.position {
        draft.position = Placement::Free { size: size.clone() };
    }
    let (width, height) = size.unwrap_or_default();
    let likely_corner = draft.corner_of(&Rect::new(0, 0, &width, &height));
    let mut runs = Runs::new(
        Rasteriser::at(&likely_corner, draft.states(), &draft.budget),
        Dialect::Rle,
        draft.states(),
    );
    let mut ending = None;
    while let Some(line) = ending.is_none().then(|| lines.next()).flatten() {
        if line.starts_with(['x', 'X', '#']) && is_header(line) {
            let message = "a second header comes before the first pattern's closing !";
            return Err(Diagnostic::malformed(line, message).advise("end each pattern with !"));
        } else if line.starts_with('#') {
            draft.line_among_cells(line)?;
        } else {
            ending = runs.draw(line)?;
        }
    }
    if let Some(count) = runs.split_count {
        draft.warn(Diagnostic::doubtful(
            count,
            "a count is split by a line break or a blank, and is read as one",
        ));
    }
    match ending {
        Some(rest) => {
            check_last_count(&runs, &width, &height, draft)?;
            trailer(std::iter::once(rest.trim()).chain(lines), draft)?;
        }
        None => {
            runs.end()?;
            check_whole(text, &runs.rasteriser, &width, &height)?;
            let message = "the closing ! is missing, so the last row may be cut short";
            draft.warn(Diagnostic::doubtful(text::end(text.trim_end()), message));
        }
    }
    draft.script.rows = Some((runs.rasteriser.row() + 1).into());
    draft.take_cells(runs.rasteriser)
}

/// Draws Xlife's `#M` section, which starts one row below the origin. The `tag` is its first line, which may hold a header.
pub(super) fn draw_section<'a>(
    tag: &'a str,
    body: &'a str,
    rasteriser: &mut Rasteriser,
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    if tag != "#M" {
        header(tag, draft)?;
    }
    let mut runs = Runs::new(std::mem::replace(rasteriser, Rasteriser::new(&draft.budget)), Dialect::Rle, 2);
    runs.rasteriser.move_to(0, 1)?;
    let mut has_ended = false;
    for line in filled_lines(body) {
        if has_ended || line.starts_with('#') {
            draft.comment(line)?
        } else {
            has_ended = runs.draw(line)?.is_some()
        }
    }
    runs.end()?;
    *rasteriser = runs.rasteriser;
    if has_ended { Ok(()) } else { Err(text::cut_short(body, "an #M section has no closing !")) }
}

/// Checks a count just before the `!`. It has lost its letter, unless the header leaves no room for its cells,
/// or it stands alone above the last row, where it counts empty rows.
fn check_last_count(
    runs: &Runs,
    width: &Coord,
    height: &Coord,
    draft: &mut DraftDocument,
) -> Result<(), Diagnostic> {
    let Some((count, place)) = runs.count else { return Ok(()) };
    let (columns, rows) = (runs.rasteriser.column() + i128::from(count), runs.rasteriser.row() + 1);
    let (columns, rows) = (Coord::from(columns), Coord::from(rows));
    if *height > rows && runs.rasteriser.column() > 0 {
        draft.warn(Diagnostic::doubtful(place, "no cell follows this count, so it is ignored"));
    } else if height.is_zero() || *height == rows && *width >= columns {
        let error = Diagnostic::malformed(place, "no cell follows this count");
        return Err(error.advise("put o after it for live cells, or remove it"));
    }
    Ok(())
}

/// Refuses runs with no `!` that fall short of the size in their header.
fn check_whole(text: &str, rasteriser: &Rasteriser, width: &Coord, height: &Coord) -> Result<(), Diagnostic> {
    let (columns, rows) = rasteriser.extent();
    if rows == 0 {
        return Err(text::cut_short(text, "it has no cells and no closing !"));
    }
    for (found, promised, unit) in [(rows, height, "rows"), (columns, width, "columns")] {
        if *promised > found.into() {
            let sign = format!("it has {found} of {promised} {unit} and no closing !");
            return Err(text::cut_short(text, &sign));
        }
    }
    let column = rasteriser.column();
    if column > 0 && *width > column.into() && !text::has_line_end(text) {
        let error = text::cut_short(text, "it stops within a row, with no closing !");
        return Err(error.advise("fetch or copy it again; if it is whole, end it with !"));
    }
    Ok(())
}

/// Where the runs start if they follow the header on its line, as when a paste has lost its line breaks.
fn body_on_header_line(text: &str) -> Option<usize> {
    let line = text::lines(text).next().filter(|line| is_header(line))?;
    line[..line.find(['$', '!'])?].rfind(' ')
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and returns the size.
fn header<'a>(line: &'a str, draft: &mut DraftDocument<'a>) -> Result<Option<(Coord, Coord)>, Diagnostic> {
    let refuse = |place, message| {
        Diagnostic::malformed(place, message)
            .advise("a header is a line of its own: x = 3, y = 3, rule = B3/S23")
    };
    let (mut width, mut height, mut rest) = (None, None, fields(line));
    while !rest.is_empty() {
        let (key, after) = key_and_rest(rest).ok_or_else(|| refuse(rest, "expected x, y or rule, and ="))?;
        let value;
        if key.eq_ignore_ascii_case("x") || key.eq_ignore_ascii_case("y") {
            (value, rest) = split_while(after.strip_prefix('-').unwrap_or(after), |c| c.is_ascii_digit());
            let mut length = value.parse().map_err(|_| refuse(value, "expected a number of cells"))?;
            if after.starts_with('-') {
                draft.warn(Diagnostic::doubtful(after, "a negative size is ignored"));
                length = Coord::default();
            }
            *(if key.eq_ignore_ascii_case("x") { &mut width } else { &mut height }) = Some(length);
        } else {
            (value, rest) = split_value(after, ',');
            if key.eq_ignore_ascii_case("rule") || key.eq_ignore_ascii_case("rules") {
                draft.set_rule(value.trim_end_matches([',', ';']))?;
            } else {
                draft.unknown_field(key, value)?;
            }
        }
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    }
    width.zip(height).map(Some).ok_or_else(|| refuse(rest, "the header has no y"))
}

/// Keeps what follows the `!` as comments, up to a second pattern.
fn trailer<'a>(
    lines: impl Iterator<Item = &'a str>,
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let own_rules = draft.declared_rules.len();
    for line in lines {
        let is_headed =
            detect::header_format(line).is_some() && (!is_header(line) || line.contains(['y', 'Y']));
        let is_bare = is_runs(line) && (is_bare(line) || line.ends_with('!') && line.contains('o'));
        // A script's own RLE may run over many lines.
        let is_bare = is_bare && !draft.script.is_open;
        if is_headed || is_bare || notes::corner(line).is_some() || line.starts_with("!Name:") {
            // The comments above it are its own.
            draft.declared_rules.truncate(own_rules);
            draft.second_pattern(line);
            break;
        }
        draft.comment(line)?;
    }
    Ok(())
}
