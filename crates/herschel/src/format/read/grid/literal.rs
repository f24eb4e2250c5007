//! Rows or places in brackets, as Python, NumPy, MATLAB, JSON, C and their like have them.

use super::draw::{self, Layout};
use super::marks::{is_mark, mark};
use super::places::{self, Axes};
use super::{BYTES_PER_FIELD, BYTES_PER_ROW, Parting, QUOTES, Row};
use crate::format::Diagnostic;
use crate::format::read::draft::DraftDocument;
use crate::format::read::text::{self, split_while};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// Parts of the names of calls that only hold their arguments, unlike `zeros(3, 3)`.
const CONTAINERS: [&str; 10] =
    ["array", "list", "set", "vec", "matrix", "tensor", "tuple", "pair", "point", "cell"];

/// Whether the line starts as such a literal does, with or without a declaration.
pub(in crate::format::read) fn opens(line: &str) -> bool {
    let (declaration, value) = split_declaration(line);
    let mut inside = None;
    while let Some(rest) = after_call(inside.unwrap_or(value)).strip_prefix(OPENING) {
        inside = Some(rest.trim_start());
    }
    inside.map_or(!declaration.is_empty() && value.is_empty(), |rest| {
        let (word, after) = split_while(rest, char::is_alphabetic);
        rest.is_empty()
            || rest.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit() || "\"'#/".contains(c))
            || word.len() > 1 && mark(word).is_some()
            || places::is_axis(word) && after.trim_start().starts_with([':', '='])
    })
}

/// Splits off `int grid[3][3] =`, and a type after it such as `new int[][]`.
fn split_declaration(text: &str) -> (&str, &str) {
    let is_in_type = |c: char| !LINE_ENDS.contains(&c) && !"=({\"'".contains(c);
    let (name, rest) = split_while(text, is_in_type);
    let Some(value) =
        rest.strip_prefix('=').filter(|_| name.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c)))
    else {
        return ("", text);
    };
    let (kind, rest) = split_while(value.trim_start(), is_in_type);
    let is_type = kind.contains(']') && kind.contains(char::is_alphabetic) && !kind.contains(['#', '/']);
    text::split_at(text, if is_type && rest.starts_with('{') { rest } else { value.trim_start() })
}

/// Skips the name of a container before its bracket, such as `np.array` or `new Point`.
fn after_call(text: &str) -> &str {
    let start = text.strip_prefix("new ").unwrap_or(text);
    let (name, rest) = split_while(start, |c| c.is_ascii_alphabetic() || "_.!<>".contains(c));
    let is_container = || CONTAINERS.iter().any(|part| name.to_ascii_lowercase().contains(part));
    if rest.starts_with(OPENING) && is_container() { rest } else { text }
}

/// The `context` is all the text, which may name the order of places.
pub(super) fn read<'a>(
    text: &'a str,
    context: [&str; 2],
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let (declaration, mut rest) = split_declaration(text);
    let mut list = List::default();
    while !rest.is_empty() {
        rest = list.take(rest, draft)?;
    }
    if !list.open.is_empty() || list.rows.is_empty() {
        return Err(text::cut_short(text, "a closing bracket is missing"));
    }
    let List { rows, run_on, are_tuples, are_named, is_whole, .. } = list;
    if let ([row], true) = (&rows[..], run_on.is_some() || declaration.contains("][")) {
        let error = match run_on {
            Some(word) => Diagnostic::malformed(word, "it is not clear whether this line starts a new row"),
            None => Diagnostic::malformed(row.text, "it is not clear where these rows end"),
        };
        return Err(error.advise("put each row in brackets of its own, or end it with a semicolon"));
    }

    let pairs: Option<Vec<_>> = rows.iter().take(5).map(places::place).collect();
    let are_distinct =
        pairs.is_some_and(|pairs| (1..pairs.len()).all(|at| !pairs[..at].contains(&pairs[at])));
    // One pair alone may be a size.
    let is_list = is_whole || rows.len() > 1;
    if are_named {
        places::draw(&rows, Axes::XY, draft)
    } else if is_list && places::are_places(&rows) {
        places::draw(&rows, Axes::stated_in(context)?, draft)
    } else if is_list && are_distinct && are_tuples {
        draft.warn(Diagnostic::doubtful(
            rows[0].text,
            "these pairs of 0 and 1 are taken as places, and not as rows",
        ));
        places::draw(&rows, Axes::stated_in(context)?, draft)
    } else {
        if rows.len() > 2 && are_distinct {
            let warning = Diagnostic::doubtful(
                rows[0].text,
                "these pairs of 0 and 1 are taken as rows, and not as places",
            );
            draft.warn(warning.advise("put places in round brackets"));
        }
        draw::draw(rows, &Layout { text, ..Layout::default() }, draft)
    }
}

#[derive(Default)]
struct List<'a> {
    rows: Vec<Row<'a>>,
    /// For each open bracket, the number of rows before it and whether it holds brackets.
    open: Vec<(usize, bool)>,
    /// Whether a list of rows has been closed.
    is_whole: bool,
    /// The values and the names in the innermost brackets.
    fields: Vec<&'a str>,
    names: Vec<&'a str>,
    /// Whether a string among them has several cells, so that each is a row.
    has_words: bool,
    /// The first value on a line that goes on with a row. For MATLAB it starts a new one, and for Python it does not.
    run_on: Option<&'a str>,
    /// Whether the rows were in round brackets, and whether they named their numbers.
    are_tuples: bool,
    are_named: bool,
}

impl<'a> List<'a> {
    /// Takes one token, and returns the rest.
    fn take(&mut self, text: &'a str, draft: &mut DraftDocument<'a>) -> Result<&'a str, Diagnostic> {
        let (gap, rest) = split_while(text, |c| c.is_whitespace() || c == ',');
        let text = after_call(rest);
        if text.starts_with(['#', '!']) || text.starts_with("//") {
            let (comment, rest) = split_while(text, |c| !LINE_ENDS.contains(&c));
            return draft.line_among_cells(comment.trim_start_matches('/')).map(|()| rest);
        } else if text.starts_with("/*") {
            return Ok(text.split_once("*/").map_or(text::end(text), |(_, rest)| rest));
        }
        let Some(first) = text.chars().next() else { return Ok(text) };
        if OPENING.contains(&first) {
            draft.budget.spend(BYTES_PER_ROW)?;
            self.open(text)?;
        } else if CLOSING.contains(&first) && !self.open.is_empty() {
            self.close(first)?;
        } else if first == ';' {
            self.end_row()?;
        } else if self.open.is_empty() {
            return Err(Diagnostic::malformed(text, "only comments can follow the list"));
        } else {
            return self.take_value(text, gap.contains(LINE_ENDS), draft);
        }
        Ok(&text[1..])
    }

    fn take_value(
        &mut self,
        text: &'a str,
        starts_line: bool,
        draft: &mut DraftDocument,
    ) -> Result<&'a str, Diagnostic> {
        let quote = text.chars().next().filter(|c| QUOTES.contains(c));
        let (value, rest) = match quote {
            Some(quote) => text[1..]
                .split_once(quote)
                .ok_or_else(|| Diagnostic::malformed(text, "this quote is never closed"))?,
            None => split_while(text, |c| !c.is_whitespace() && !",;:=#/[]{}()".contains(c)),
        };
        if value == "dtype" {
            return Ok(split_while(rest, |c| c != ')').1);
        } else if value.is_empty() && quote.is_none() {
            return Err(expected_a_cell(text));
        }
        let is_word = quote.is_some() && mark(value).is_none() && value.contains(is_mark);
        draft.budget.spend(if quote.is_some() { BYTES_PER_ROW } else { BYTES_PER_FIELD })?;
        if let Some(rest) = rest.trim_start().strip_prefix([':', '=']) {
            self.names.push(value);
            return Ok(rest);
        }
        self.run_on = self.run_on.or((starts_line && !self.fields.is_empty()).then_some(value));
        self.has_words |= is_word;
        self.fields.push(value);
        Ok(rest)
    }

    fn open(&mut self, bracket: &'a str) -> Result<(), Diagnostic> {
        if self.is_whole {
            return Err(
                Diagnostic::malformed(bracket, "a second grid starts here").advise("keep one grid in a file")
            );
        } else if !self.fields.is_empty()
            || !self.names.is_empty()
            || bracket[1..].trim_start().starts_with(CLOSING)
        {
            return Err(expected_a_cell(bracket));
        }
        if let Some((_, holds_brackets)) = self.open.last_mut() {
            *holds_brackets = true;
        }
        self.open.push((self.rows.len(), false));
        Ok(())
    }

    fn close(&mut self, bracket: char) -> Result<(), Diagnostic> {
        if !self.fields.is_empty() {
            self.are_tuples = bracket == ')';
        }
        self.end_row()?;
        // Rows may each be a list of their own, but a list of rows is a whole grid.
        let (rows_before, holds_brackets) = self.open.pop().unwrap_or_default();
        self.is_whole |= self.rows.len() > rows_before + 1 || holds_brackets && self.open.is_empty();
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Diagnostic> {
        let (mut fields, names) = (std::mem::take(&mut self.fields), std::mem::take(&mut self.names));
        if let Some(name) = names.first() {
            let refuse =
                || Diagnostic::malformed(name, "expected a place's two names: x and y, or row and col");
            if Axes::named(&names).ok_or_else(refuse)? == Axes::YX {
                fields.reverse();
            }
            self.are_named = true;
        }
        let row = |fields: Vec<&'a str>| Row { text: fields[0], fields, parting: Parting::Brackets };
        if std::mem::take(&mut self.has_words) {
            self.rows.extend(fields.into_iter().map(|word| row(vec![word])));
        } else if !fields.is_empty() {
            self.rows.push(row(fields));
        }
        Ok(())
    }
}

fn expected_a_cell(place: &str) -> Diagnostic {
    Diagnostic::malformed(place, "expected a cell")
}
