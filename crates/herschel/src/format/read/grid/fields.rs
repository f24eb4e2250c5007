//! From a line to its fields.

use super::{BYTES_PER_FIELD, BYTES_PER_ROW, DELIMITERS, Parting, QUOTES, Row, marks};
use crate::format::Diagnostic;
use crate::format::limits::MemoryBudget;
use crate::format::read::layout::{indent, is_blank};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// Whether the line rules a table, as `+---+---+` and `|---|:-:|` do.
pub(super) fn is_border(line: &str) -> bool {
    let has_joints = line.starts_with('+') || line.trim_matches('|').contains('|');
    has_joints && (line.contains("--") || line.starts_with("+-")) && line.chars().all(|c| "+-|: ".contains(c))
}

pub(super) struct Splitter {
    /// One for each of the delimiters.
    readers: Vec<Reader>,
    /// Whether a tab beside a lone mark parts fields, and is no indentation.
    is_tabbed: bool,
    /// Whether each row stands between two bars.
    pub is_framed: bool,
}

impl Splitter {
    pub fn for_rows(rows: &mut dyn Iterator<Item = &str>) -> Self {
        let (mut has_tabs, mut are_lone, mut is_framed) = (false, true, true);
        for row in rows.map(str::trim) {
            has_tabs |= row.contains('\t');
            are_lone &= marks::mark(row).is_some();
            is_framed &= row.starts_with('|') && row.ends_with('|');
        }
        let reader = |&delimiter| ReaderBuilder::new().delimiter(delimiter as u8).build();
        Self { readers: DELIMITERS.iter().map(reader).collect(), is_tabbed: has_tabs || are_lone, is_framed }
    }

    /// A row has one kind of delimiter, so `1,0;0,0` is no row of four.
    pub fn row<'a>(&mut self, line: &'a str, budget: &mut MemoryBudget) -> Result<Row<'a>, Diagnostic> {
        let framed = line.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let line = framed.filter(|_| self.is_framed).unwrap_or(line);
        let text = line.trim();
        let inner = unquoted(text.trim_end_matches(|c: char| c.is_whitespace() || ",;".contains(c)));
        let is_around =
            |&c: &char| line.contains(c) && (c != '\t' || self.is_tabbed) && !inner.contains(is_blank);
        let kind = DELIMITERS
            .iter()
            .position(|&c| inner.contains(c))
            .or_else(|| DELIMITERS.iter().position(is_around));

        budget.spend(BYTES_PER_ROW)?;
        let mut fields = Vec::new();
        let mut push = |field| budget.spend(BYTES_PER_FIELD).map(|()| fields.push(field));
        let Some(kind) = kind else {
            let words = inner.split(is_blank).map(|word| word.trim_matches(QUOTES));
            words.filter(|word| !word.is_empty()).try_for_each(push)?;
            return Ok(Row {
                text,
                fields,
                parting: Parting::Blanks { indent: indent(line) + indent(inner) },
            });
        };
        let mut rest = match DELIMITERS[kind] {
            '\t' => line,
            delimiter if text.ends_with(delimiter) => text,
            _ => inner,
        };
        while let Some(end) = end_of_field(&mut self.readers[kind], rest) {
            push(unquoted(rest[..end].trim()).trim())?;
            rest = &rest[end + 1..];
        }
        push(unquoted(rest.trim()).trim())?;
        Ok(Row { text, fields, parting: Parting::Delimiter })
    }
}

/// Where the first field's delimiter is. Fields stay slices of the text, so that a refusal can point at one.
fn end_of_field(reader: &mut Reader, text: &str) -> Option<usize> {
    reader.reset();
    let mut used = 0;
    loop {
        let (result, read, _) = reader.read_field(&text.as_bytes()[used..], &mut [0; 16]);
        used += read;
        match result {
            ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end: false } => return Some(used - 1),
            _ => return None,
        }
    }
}

fn unquoted(text: &str) -> &str {
    let inside = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inside.filter(|inside| !inside.contains(QUOTES)).unwrap_or(text)
}
