//! Says what a text is, if it is no pattern.

use super::text::{filled_lines, is_comment, pair, strip_prefix};
use super::{grid, notes, rle};
use crate::format::{Cause, Diagnostic};

/// How other kinds of file start, what each is, and what to do with it.
const FOREIGN: [(&[&str], &str, &str); 4] = [
    (
        &["<!doctype", "<html", "<?xml"],
        "this is a web page, not a pattern",
        "if a download failed, fetch the pattern file itself again",
    ),
    (
        &["%PDF-", "{\\rtf", "ÐÏ\x11à"],
        "this is a formatted document, not a pattern",
        "save it as plain text or as CSV",
    ),
    (
        &["BZh9", "ý7zXZ", "7z¼¯", "Rar!\x1a", "(µ/ý"],
        "it is compressed with neither gzip nor zip",
        "unpack it first",
    ),
    (
        &["3D version="],
        "this pattern is in three dimensions, which is not supported",
        "open it with Golly's 3D.lua",
    ),
];

/// Refuses another kind of file by its first line, since a pattern may be buried in it.
pub(super) fn refuse_foreign(opening: &str) -> Result<(), Diagnostic> {
    let kind =
        FOREIGN.iter().find(|(starts, ..)| starts.iter().any(|start| strip_prefix(opening, start).is_some()));
    kind.map_or(Ok(()), |(_, message, advice)| Err(refuse(message).at(opening).advise(advice)))
}

/// Refuses a script for Golly, whose lists are no grids.
pub(super) fn refuse_script(text: &str) -> Result<(), Diagnostic> {
    let starts = ["import golly", "from golly", "import glife", "from glife", "local g", "use strict"];
    let line = filled_lines(text).find(|line| starts.iter().any(|start| line.starts_with(start)));
    let error =
        refuse("this is a script, and scripts are not run").advise("run it in Golly, and save what it makes");
    line.map_or(Ok(()), |line| Err(error.at(line)))
}

pub(super) fn refuse(message: &str) -> Diagnostic {
    Diagnostic::new(Cause::NotAPattern, message)
}

/// Why a text is in no format. `first` is its first line that is no comment.
pub(super) fn cause(text: &str, first: Option<&str>) -> Diagnostic {
    if let Err(directive) = filled_lines(text).try_for_each(|line| notes::refuse_xlife_directive(line, false))
    {
        return directive;
    }
    let Some(line) = first else {
        return refuse("it holds only comments").advise("it may have been cut short");
    };
    let data = || filled_lines(text).filter(|line| !is_comment(line));
    let has_line = |starts: &[&str]| data().any(|line| starts.iter().any(|start| line.starts_with(start)));
    let (error, advice) = if text.contains('\0') {
        (refuse("this is binary data, not a pattern"), "save the pattern as RLE")
    } else if has_line(&["n_states", "num_states"]) {
        (refuse("this is a rule, with no pattern before it"), "open a pattern that names the rule")
    } else if line.starts_with("[[ ") {
        (refuse("this is a LifeViewer script, with no pattern"), "put the pattern above it")
    } else if line.starts_with(['[', '{', '(']) {
        (
            refuse("this list starts with neither cells nor places"),
            "write 0 for a dead cell and 1 for a live one",
        )
    } else if data().nth(1).is_none() && pair::<i64>(line).is_some() {
        (
            refuse("it is not clear whether this is a place or a size"),
            "if it is a place, put #Life 1.06 above it",
        )
    } else if let Some(row) =
        data().position(|row| row.len() > 1 && grid::is_row(row) && row.contains(['.', '0']))
    {
        let above = data().take(row).find(|line| !grid::is_title(line)).or(data().take(row).last());
        let error = refuse("this line is neither a row of cells nor a comment");
        return error.at(above.unwrap_or(line)).advise("above rows, start a title with !");
    } else if data().nth(1).is_some() && has_two_marks(data()) {
        (refuse("these rows are drawn with unknown marks"), "write . for a dead cell and O for a live one")
    } else if rle::is_runs(line) {
        (refuse("this is not a pattern: these runs of cells have no end"), "if it is RLE, end it with !")
    } else {
        let formats =
            "expected RLE, macrocell, rows of . and O or of 0 and 1, Life 1.05 or 1.06, MCell or an apgcode";
        (refuse("this is not a pattern: no line is a header, a row of cells or a place"), formats)
    };
    error.at(line).advise(advice)
}

fn has_two_marks<'a>(rows: impl Iterator<Item = &'a str>) -> bool {
    let mut marks = std::collections::HashSet::new();
    rows.flat_map(str::chars).filter(|&c| !grid::is_separator(c)).all(|c| {
        marks.insert(c);
        marks.len() <= 2
    })
}
