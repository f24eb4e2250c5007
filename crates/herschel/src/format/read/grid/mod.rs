//! Cells as people and their programs write them down: plaintext, typed rows, tables, lists in brackets and places.
//!
//! `lines` and `literal` turn a text into [`Row`]s of fields, and know no marks' meaning. `heading` takes off a size and
//! labels. What is left is a list of places, or else is drawn with the dead mark and the live mark that it uses.

mod comments;
mod draw;
mod fields;
mod heading;
mod json;
mod lines;
mod literal;
mod marks;
mod places;

pub(super) use comments::{resembles_row, starts_with_error_value};
pub(super) use heading::{is_header, is_size, is_title};
pub(super) use lines::{cursor, is_dotted, is_plaintext_row};
pub(super) use literal::opens as opens_literal;
pub(super) use places::is_place;

use super::draft::DraftDocument;
use super::text::{self, filled_lines, is_comment, split_while};
use crate::format::Diagnostic;
use marks::{is_spelt, mark};

/// The ways to part the fields of a table, the strongest first.
const DELIMITERS: [char; 4] = [';', ',', '\t', '|'];
const QUOTES: [char; 2] = ['"', '\''];

/// What is charged for a row and for a field, with room for their lists to grow.
const BYTES_PER_ROW: usize = 3 * size_of::<Row>();
const BYTES_PER_FIELD: usize = 2 * size_of::<&str>();

/// A row of cells, a place, a size or labels. An empty line has no fields.
struct Row<'a> {
    text: &'a str,
    fields: Vec<&'a str>,
    parting: Parting,
}

/// What stands between a row's fields.
#[derive(Clone, Copy, PartialEq)]
enum Parting {
    Blanks {
        indent: usize,
    },
    Delimiter,
    /// The row is in brackets, where only quoted blanks count.
    Brackets,
}

impl<'a> Row<'a> {
    /// Its fields, up to the last that holds something.
    fn filled(&self) -> &[&'a str] {
        &self.fields[..self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)]
    }

    fn is_empty(&self) -> bool {
        self.filled().is_empty()
    }

    /// Its only field, if that has a character for each cell. So `0, 10, 1` is no row of four.
    fn word(&self) -> Option<&'a str> {
        if let [word] = *self.filled() { mark(word).is_none().then_some(word) } else { None }
    }

    fn cells(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        let (word, fields) = self.word().map_or(("", &self.fields[..]), |word| (word, &[]));
        marks::characters(word).chain(fields.iter().copied())
    }

    /// The number of its cells, without empty ones at its end.
    fn width(&self) -> usize {
        self.word().map_or(self.filled().len(), |word| marks::characters(word).count())
    }
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || DELIMITERS.contains(&c) || QUOTES.contains(&c)
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|&word| !word.is_empty() && word != "/")
}

/// Whether the line has no cell, like a spreadsheet's `,,,`.
pub(super) fn is_empty_row(line: &str) -> bool {
    line.chars().all(is_separator)
}

/// Whether the line has only marks, up to any remark.
pub(super) fn is_row(line: &str) -> bool {
    let mut words = words(split_while(line, |c| c != '!').0);
    words.next().is_some_and(is_spelt) && words.take_while(|word| !word.starts_with('#')).all(is_spelt)
}

/// The text from the end of the titles on, if a grid or a list of places starts there.
pub(super) fn find(text: &str) -> Option<&str> {
    // A line of `#` alone may be the border of a comment.
    let has_comments = filled_lines(text).any(|line| is_comment(line) && !is_row(line));
    let is_cells = |line: &str| is_row(line) && (!has_comments || line.contains(marks::is_dead));
    let is_data = |line: &&str| {
        !is_empty_row(line) && !fields::is_border(line) && (!is_comment(line) || is_cells(line))
    };

    let (mut title, mut is_in_c_comment) = (&text[..0], false);
    for line in filled_lines(text).filter(is_data) {
        is_in_c_comment |= line.starts_with("/*");
        if is_in_c_comment || !literal::opens(line) && (is_title(line) || heading::names_columns(line)) {
            (title, is_in_c_comment) = (line, is_in_c_comment && !line.contains("*/"));
        } else if !is_comment(line) || line.contains(marks::is_dead) {
            break;
        }
    }
    let body = text::split_at(text, text::end(title)).1;
    // The rest of the title's line is no row.
    let body = if title.is_empty() { body } else { split_while(body, |c| c != '\r' && c != '\n').1 };
    let lines = filled_lines(body).filter(is_data);
    let first = lines.clone().find(|line| !is_comment(line)).or(lines.clone().next())?;

    // Two lines of size, a header and a row with a slip may come before a plain row.
    let has_label = |line: &str| is_row(split_while(line, |c| !is_separator(c)).1);
    let is_table = |line: &str| line.contains(DELIMITERS) && words(line).next().and_then(mark).is_some();
    let has_row = lines.clone().take(5).any(|line| is_row(line) || has_label(line) || is_table(line));
    let has_places = lines.clone().take(3).filter(|line| places::is_place(line)).count() > 1;
    // Dashes alone are a rule under a title, and one word of `b` and `o` may be RLE or a name.
    let is_drawn = lines.clone().any(|line| line.contains(|c| !"-_ ".contains(c)))
        && (lines.clone().nth(1).is_some() || is_row(first) && !first.contains('b'));
    let is_grid = literal::opens(first) || has_places || has_row && is_drawn;
    (is_grid && !heading::ends_in_row(title, first)).then_some(body)
}

/// Reads a typed grid. The last line of the `preface` may name its columns.
pub(super) fn read<'a>(
    preface: &'a str,
    text: &'a str,
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let first = filled_lines(text).find(|line| !is_comment(line) && !is_empty_row(line));
    if let Some(first) = first.filter(|line| literal::opens(line)) {
        let (comments, literal) = text::split_at(text, first);
        filled_lines(comments).try_for_each(|line| draft.heading(line))?;
        return if json::is_object(literal) {
            json::read(literal, [preface, text], draft)
        } else {
            literal::read(literal, [preface, text], draft)
        };
    }
    let mut table = lines::Table::of(text, false, draft)?;
    heading::strip_size(&mut table.rows)?;
    // NumPy writes a header as a comment.
    let comment = filled_lines(text).take_while(|line| is_comment(line)).last().map(|line| &line[1..]);
    let comment = comment.filter(|line| words(line).all(places::is_axis) && places::are_places(&table.rows));
    let header = text::lines(preface).last().filter(|line| heading::names_columns(line)).or(comment);
    let header = header.map(|line| table.splitter.row(line, &mut draft.budget)).transpose()?;
    let labels = heading::strip_labels(&mut table.rows, header)?;
    if let Some(axes) = labels.axes {
        places::draw(&table.rows, axes, draft)
    } else if !labels.has_index && places::are_places(&table.rows) {
        places::refuse_size(&table.rows)?;
        places::draw(&table.rows, places::Axes::stated_in([preface, text])?, draft)
    } else {
        let layout = draw::Layout {
            text: table.text,
            margin: labels.margin,
            columns: labels.columns,
            is_plaintext: false,
        };
        draw::draw(table.rows, &layout, draft)
    }
}

/// Reads rows below `!` comments, which may have dblife's counts and its cursor line.
pub(super) fn read_plaintext<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let table = lines::Table::of(text, true, draft)?;
    draw::draw(
        table.rows,
        &draw::Layout { text: table.text, is_plaintext: true, ..Default::default() },
        draft,
    )
}
