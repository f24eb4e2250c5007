//! What stands above and beside the cells: titles, a size, and the labels of columns and rows.

use super::marks::{is_mark, is_spelt, mark};
use super::places::{self, Axes};
use super::{DELIMITERS, Parting, QUOTES, Row, is_row, is_separator, words};
use crate::format::Diagnostic;
use crate::format::read::text::{self, is_comment};

/// What a table's header may call the column of its rows' labels.
const INDEX_NAMES: [&str; 5] = ["index", "id", "row", "y", "Unnamed: 0"];

/// Whether the line is words, and no row with a slip or a remark.
pub(in crate::format::read) fn is_title(line: &str) -> bool {
    let is_drawn =
        |word: &str| is_spelt(word) || word.starts_with('.') || word.contains("..") && !word.ends_with("...");
    if is_comment(line) || words(line).next().is_none_or(is_drawn) {
        return false;
    }
    let mut letters = line.chars().filter(|&c| c.is_alphabetic() && !is_mark(c));
    let has_words =
        letters.next().is_some_and(|first| line.contains(['=', ':']) || letters.any(|c| c != first));
    let is_cell = |word: &str| !word.is_empty() && mark(word).is_some();
    has_words
        && 2 * words(line).filter(|word| is_cell(word)).count() <= words(line).count()
        && !line.split(DELIMITERS).any(|field| is_cell(field.trim().trim_matches(QUOTES)))
}

/// Whether a title ends in what may be the row above `row`, as `glider: .O.` does and `Generation 10` does not.
pub(super) fn ends_in_row(title: &str, row: &str) -> bool {
    let last =
        words(title).last().filter(|word| is_spelt(word) && mark(word).is_none() && !word.ends_with('/'));
    last.is_some_and(|word| size(word).is_none() || word.len() == row.len() && row.starts_with(['0', '1']))
}

/// Whether the line gives its columns names, such as `A,B,C` or `x y`.
pub(super) fn names_columns(line: &str) -> bool {
    let is_delimited = line.trim().contains(DELIMITERS);
    let fields = line.split(|c| if is_delimited { DELIMITERS.contains(&c) } else { is_separator(c) });
    let names: Vec<_> =
        fields.map(|name| name.trim_matches(is_separator)).filter(|name| !name.is_empty()).take(30).collect();
    let has_axes = names.windows(2).any(|pair| Axes::named(pair).is_some());
    !is_comment(line)
        && (has_axes || names.len() > 1 && names[0].parse::<i64>().is_err() && are_labels(&names))
}

/// Whether those names are plainly no title.
pub(in crate::format::read) fn is_header(line: &str) -> bool {
    names_columns(line)
        && (line.contains(DELIMITERS) || words(line).all(|name| name.len() == 1 || places::is_axis(name)))
}

/// Whether the line could be a size, and is no row.
pub(in crate::format::read) fn is_size(line: &str) -> bool {
    size(line).is_some() && !is_row(line)
}

pub(super) fn is_size_or_header(line: &str) -> bool {
    let labels: Vec<_> = words(line).take(3).collect();
    size(line).is_some() || labels.len() > 2 && counts_up(&labels)
}

/// The one or two numbers of a line such as `3 5`, `3,5` or `3x5`.
fn size(line: &str) -> Option<Vec<usize>> {
    let parts = line.split(|c| is_separator(c) || "xX×".contains(c)).filter(|part| !part.is_empty());
    let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with(['0', '+']));
    let numbers: Vec<usize> = parts.take(3).map(number).collect::<Option<_>>()?;
    (numbers.len() < 3 && numbers.iter().any(|&number| number > 1)).then_some(numbers)
}

/// Takes off a size on one line or two. One number must be that of the rows, and any other at least their width.
pub(super) fn strip_size(rows: &mut Vec<Row>) -> Result<(), Diagnostic> {
    let Some(last) = rows.iter().rfind(|row| !row.is_empty()) else { return Ok(()) };
    // `10` may be a row, and `4 5` a place.
    let could_be_row = |row: &Row| row.word().is_some_and(is_spelt);
    let size_in = |row: &Row| size(row.text).filter(|_| !could_be_row(row) || row.width() != last.width());
    let Some(mut numbers) = size_in(&rows[0]) else { return Ok(()) };
    let second = rows.get(1).and_then(size_in).filter(|second| second.len() == 1 && numbers.len() == 1);
    let lines = 1 + usize::from(second.is_some());
    numbers.extend(second.into_iter().flatten());

    let start = lines + rows[lines..].iter().take_while(|row| row.fields.is_empty()).count();
    let (height, width) = (rows.len() - start, rows[start..].iter().map(Row::width).max().unwrap_or(0));
    let fits = match numbers[..] {
        [first, second] => first == height && second >= width || second == height && first >= width,
        _ => numbers[0] == height,
    };
    let is_place = places::place(&rows[0]).is_some() && places::place(last).is_some();
    if fits && !(is_place && places::are_places(&rows[start..])) {
        rows.drain(..start);
    } else if !is_place && !could_be_row(&rows[0]) {
        let message =
            format!("this is not the size of the rows below it, which are {width} wide and {height} high");
        let advice = "if the file is whole and this line is a comment, start it with #";
        return Err(Diagnostic::malformed(rows[0].text, message).advise(advice));
    }
    Ok(())
}

/// What a table's labels said.
#[derive(Default)]
pub(super) struct Labels {
    /// Their order, if the columns are those of places.
    pub axes: Option<Axes>,
    pub has_index: bool,
    /// The number of columns, if they were numbered.
    pub columns: usize,
    /// The number of empty columns that were taken off the left.
    pub margin: usize,
}

/// Takes off the numbers of the columns, empty columns at the left, and the labels of the rows.
pub(super) fn strip_labels<'a>(
    rows: &mut Vec<Row<'a>>,
    named: Option<Row<'a>>,
) -> Result<Labels, Diagnostic> {
    let lead = |row: &Row| row.fields.iter().take_while(|field| field.is_empty()).count();
    let margin_of = |rows: &[Row]| rows.iter().filter(|row| !row.is_empty()).map(lead).min().unwrap_or(0);
    let is_numbered = rows.len() > 1 && !rows[0].is_empty() && {
        let names = &rows[0].filled()[lead(&rows[0])..];
        let fewest = if lead(&rows[0]) > margin_of(&rows[1..]) { 2 } else { 3 };
        names.len() >= fewest && counts_up(names)
            || names.len() > 3 && !is_spelt(names[0]) && counts_up(&names[1..])
    };
    let header = if is_numbered { Some(rows.remove(0)) } else { named.filter(|row| !row.is_empty()) };
    let margin = margin_of(rows);
    rows.iter_mut().for_each(|row| drop(row.fields.drain(..margin.min(row.fields.len()))));

    let mut names = header.as_ref().map_or(&[][..], |header| &header.filled()[lead(header)..]);
    let mut has_corner = header.as_ref().is_some_and(|header| lead(header) > margin);
    let is_index_name = |name: &str| INDEX_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_corner = || is_index_name(names[0]) && Axes::named(&names[..2]).is_none();
    if names.len() > 2 && (is_corner() || is_numbered && !counts_up(names)) {
        (names, has_corner) = (&names[1..], true);
    }
    let axes = Axes::named(names);
    if let Some(extra) = names.get(2).filter(|_| Axes::named(&names[..2]).is_some()) {
        let error = Diagnostic::malformed(extra, "a list of places has two columns, x and y");
        return Err(error.advise("list only the live cells"));
    }

    let filled = || rows.iter().filter(|row| !row.is_empty());
    let labels: Vec<_> = filled().map(|row| row.fields[0]).collect();
    let width = filled().map(|row| row.filled().len()).max().unwrap_or(0);
    let is_beside_header = !names.is_empty() && width == names.len() + 1;
    let is_announced = has_corner || is_beside_header && (is_numbered || axes.is_some());
    // Three columns with no header may be x, y and a state.
    let is_evident = labels.iter().any(|label| !is_spelt(label))
        && (is_beside_header || labels.len() > 2 && width > 1 && (width != 3 || header.is_some()))
        && filled().any(|row| places::place(row).is_none());
    let has_index = (is_announced || is_evident) && are_labels(&labels);
    if let Some(label) = labels.first().filter(|_| is_announced && !has_index) {
        let error = Diagnostic::malformed(
            label,
            "the header has no name for this column, but it does not count the rows",
        );
        return Err(error.advise("remove the header, and this column unless it holds cells"));
    }
    if has_index {
        rows.iter_mut().filter(|row| !row.is_empty()).for_each(strip_label);
    }
    let columns = if is_numbered && (has_index || margin == 0) { names.len() } else { 0 };
    Ok(Labels { axes, has_index, columns, margin: if has_index { 0 } else { margin } })
}

fn strip_label(row: &mut Row) {
    row.fields.remove(0);
    if let (Parting::Blanks { indent }, Some(first)) = (&mut row.parting, row.fields.first()) {
        let label;
        (label, row.text) = text::split_at(row.text, first);
        *indent += label.chars().count();
    }
}

/// Whether they count up, or are names that no row of cells could hold.
fn are_labels(labels: &[&str]) -> bool {
    let is_name = |label: &&str| label.contains(char::is_alphabetic) && mark(label).is_none();
    counts_up(labels)
        || labels.iter().all(is_name)
            && labels.windows(2).all(|pair| pair[0] != pair[1])
            && !labels.iter().all(|label| is_spelt(label))
}

/// Whether they go up by one, in digits or in a spreadsheet's letters.
fn counts_up(labels: &[&str]) -> bool {
    let ordinal = |label: &str| {
        let label = label.trim_end_matches(':');
        let letters = |sum, c: char| Some(sum * 26 + i64::from(c.to_digit(36)?.checked_sub(10)?) + 1);
        label
            .parse::<i32>()
            .ok()
            .map(i64::from)
            .or_else(|| label.chars().try_fold(0, letters).filter(|_| !label.is_empty()))
    };
    let is_short = |label: &&str| label.len() < 12;
    labels.iter().all(is_short)
        && labels
            .first()
            .and_then(|first| ordinal(first))
            .is_some_and(|first| (first..).zip(labels).all(|(wanted, label)| ordinal(label) == Some(wanted)))
}
