//! Lists of places with no header of a format.

use super::{Row, words};
use crate::format::Diagnostic;
use crate::format::read::draft::{DraftDocument, Placement};
use crate::format::read::life::expected_a_place;
use crate::format::read::rasteriser::Rasteriser;
use crate::format::read::text::filled_lines;

/// The order of a place's two numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axes {
    XY,
    YX,
}

impl Axes {
    /// The order that two names give, such as `x, y` or `row, col`.
    pub fn named(names: &[&str]) -> Option<Axes> {
        match *names {
            [first, second] if is_x(first) && is_y(second) => Some(Axes::XY),
            [first, second] if is_y(first) && is_x(second) => Some(Axes::YX),
            _ => None,
        }
    }

    /// The order that any words around the places give, as `# cells as (row, col)` does. By default x is first.
    pub fn stated_in(texts: [&str; 2]) -> Result<Axes, Diagnostic> {
        let mut stated = None;
        for line in texts.into_iter().flat_map(filled_lines) {
            // `C` and `R` are the tags of comments.
            let words = line.split(|c: char| !c.is_alphanumeric());
            let words = words.filter(|word| !["", "C", "R", "and"].contains(word));
            for (first, second) in words.clone().zip(words.skip(1)) {
                let Some(axes) = Axes::named(&[first, second]) else { continue };
                if stated.replace(axes).is_some_and(|before| before != axes) {
                    let error = Diagnostic::malformed(first, "it is not clear whether x or y comes first");
                    return Err(error.advise("name one order: x, y or row, col"));
                }
            }
        }
        Ok(stated.unwrap_or(Axes::XY))
    }
}

fn is_x(name: &str) -> bool {
    ["x", "col", "column", "c"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn is_y(name: &str) -> bool {
    ["y", "row", "r"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub(super) fn is_axis(name: &str) -> bool {
    is_x(name) || is_y(name)
}

/// A whole number, which NumPy may write as `2.0e+00`. `01` is rather two cells.
fn number(word: &str) -> Option<i64> {
    let is_padded = word.starts_with('0') && word[1..].starts_with(|c: char| c.is_ascii_digit());
    let float = || word.parse::<f64>().ok().filter(|&float| f64::from(float as i32) == float);
    word.parse().ok().or_else(|| float().map(|float| float as i64)).filter(|_| !is_padded)
}

pub(in crate::format::read) fn is_place(line: &str) -> bool {
    let mut words = words(line).take_while(|word| !word.starts_with('#'));
    words.by_ref().take(2).filter_map(number).count() == 2 && words.next().is_none()
}

pub(super) fn place(row: &Row) -> Option<(i64, i64)> {
    if let [x, y] = *row.filled() { number(x).zip(number(y)) } else { None }
}

/// Whether most rows are two numbers, and they are not all 0 or 1.
pub(super) fn are_places(rows: &[Row]) -> bool {
    let places = rows.iter().filter_map(place);
    2 * places.clone().count() > rows.iter().filter(|row| !row.is_empty()).count()
        && places.clone().any(|(x, y)| (x | y) & !1 != 0)
}

pub(super) fn draw(rows: &[Row], axes: Axes, draft: &mut DraftDocument) -> Result<(), Diagnostic> {
    let mut rasteriser = Rasteriser::new(&draft.budget);
    for row in rows.iter().filter(|row| !row.is_empty()) {
        let (first, second) = place(row).ok_or_else(|| expected_a_place(row.text))?;
        let (x, y) = if axes == Axes::YX { (second, first) } else { (first, second) };
        rasteriser.move_to(x.into(), y.into())?;
        rasteriser.run(1, 1)?;
    }
    draft.take_cells(rasteriser)?;
    (draft.position, draft.frame) = (Placement::Absolute, None);
    Ok(())
}

/// Refuses a first pair that could be the size of a board that holds all the others.
pub(super) fn refuse_size(rows: &[Row]) -> Result<(), Diagnostic> {
    let mut places = rows.iter().filter_map(place);
    let Some((first, second)) = places.next() else { return Ok(()) };
    let holds =
        |width, height| places.clone().all(|(x, y)| (0..width).contains(&x) && (0..height).contains(&y));
    if places.clone().nth(1).is_some() && (holds(first, second) || holds(second, first)) {
        let error = Diagnostic::malformed(
            rows[0].text,
            "it is not clear whether this is a place or the board's size",
        );
        return Err(error.advise("start a size with #; above places, put the line x y"));
    }
    Ok(())
}
