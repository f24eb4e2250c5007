//! Tells a format by content.

use super::text::{self, after_word, filled_lines, is_comment, strip_prefix};
use super::{digits, plaintext, rle};
use crate::format::{Cause, Diagnostic, Format};

pub(super) struct Found<'a> {
    pub format: Format,
    /// What stands before the line that names the format.
    pub preface: &'a str,
    /// The first line of the preface that is not marked as a comment.
    pub prose: Option<&'a str>,
    pub body: &'a str,
}

pub(super) fn detect(text: &str) -> Result<Found<'_>, Diagnostic> {
    let refuse = |message| Diagnostic::new(Cause::NotAPattern, message);
    let opening = filled_lines(text).next().ok_or_else(|| refuse("it is empty"))?;
    if ["<!doctype", "<html", "<?xml"].iter().any(|tag| strip_prefix(opening, tag).is_some()) {
        let advice = "if a download failed, fetch the pattern file itself again";
        return Err(refuse("this is a web page, not a pattern").at(opening).advise(advice));
    }

    let mut first = None;
    for line in filled_lines(text) {
        let is_data = !is_comment(line);
        if let Some(format) =
            announced(line).or((is_data && first.is_none() && rle::is_bare(line)).then_some(Format::Rle))
        {
            let (preface, body) = text::split_at(text, line);
            return Ok(Found { format, preface, prose: first, body });
        }
        first = first.or(is_data.then_some(line));
    }

    let format = unannounced(text, opening, first).ok_or_else(|| match first {
        None => refuse("it holds only comments").advise("it may have been cut short"),
        Some(line) if rle::is_runs(line) => {
            refuse("this is not a pattern in any known format").at(line).advise("if it is RLE, end it with !")
        }
        Some(line) => refuse("this is not a pattern in any known format").at(line).advise(
            "expected RLE, macrocell, rows of . and O or of 0 and 1, Life 1.05 or 1.06, MCell or an apgcode; \
             above rows, start a title with !",
        ),
    })?;
    Ok(Found { format, preface: "", prose: None, body: text })
}

/// The format that this line is the header of.
fn announced(line: &str) -> Option<Format> {
    if let Some(version) = after_word(line, "#Life") {
        let versions = [("1.05", Format::Life105), ("1.06", Format::Life106)];
        return versions
            .into_iter()
            .find_map(|(number, format)| version.starts_with(number).then_some(format));
    }
    let macrocell = strip_prefix(line, "[M2]").map(|_| Format::Macrocell);
    let mcell = || after_word(line, "#MCell").map(|_| Format::MCell);
    macrocell.or_else(mcell).or_else(|| rle::is_header(line).then_some(Format::Rle))
}

/// The format of a text with no header. `first` is its first line that is no comment.
fn unannounced(text: &str, opening: &str, first: Option<&str>) -> Option<Format> {
    let has_block = || filled_lines(text).any(|line| after_word(line, "#P").is_some());
    let ends_a_row = |line: &str| !is_comment(line) && line.contains(['$', '!']);
    let is_rle =
        |first| filled_lines(text).any(|line| ends_a_row(line) || line == "!" && !plaintext::is_row(first));
    let Some(first) = first else {
        // Rows of `#` look like comments.
        let mut rows = filled_lines(text).filter(|line| plaintext::is_row(line));
        let only_rows = rows.clone().count() == filled_lines(text).count();
        let is_grid = only_rows || rows.any(|row| row.contains('.'));
        return if opening.starts_with('!') {
            Some(Format::Plaintext)
        } else {
            is_grid.then_some(Format::TypedGrid)
        };
    };
    if digits::starts_grid(text) {
        Some(Format::TypedGrid)
    } else if opening.starts_with('!') {
        Some(if has_block() { Format::Life105 } else { Format::Plaintext })
    } else if rle::is_runs(first) && is_rle(first) {
        Some(Format::Rle)
    } else if plaintext::is_row(first) {
        Some(if has_block() { Format::Life105 } else { Format::TypedGrid })
    } else {
        super::apgcode::is_code(first).then_some(Format::Apgcode)
    }
}
