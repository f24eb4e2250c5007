//! Tells a format by content.

use super::text::{self, after_word, filled_lines, is_comment, pair, strip_prefix};
use super::{grid, life, rle, unknown, xlife};
use crate::format::{Diagnostic, Format};

pub(super) struct Detected<'a> {
    pub format: Format,
    /// The text before the line that names the format.
    pub preface: &'a str,
    /// The first line of the preface that is not marked as a comment.
    pub prose: Option<&'a str>,
    pub body: &'a str,
    /// The line at which a second pattern starts, and the body ends. RLE finds its own end.
    pub second: Option<&'a str>,
}

pub(super) fn detect(text: &str) -> Result<Detected<'_>, Diagnostic> {
    let opening = filled_lines(text).next().ok_or_else(|| unknown::refuse("it is empty"))?;
    unknown::refuse_foreign(opening)?;

    let (mut first, mut are_titles) = (None, true);
    for line in filled_lines(text) {
        let is_data = !is_comment(line);
        let is_bare = is_data && are_titles && rle::is_bare(line) && (first.is_none() || rle::is_runs(line));
        // Xlife's section of runs is RLE, if it is the only one.
        let has_others =
            || first.is_some() || filled_lines(text::split_at(text, line).1).skip(1).any(xlife::is_tag);
        if xlife::is_structure(line) || line.starts_with("#M ") && rle::is_header(line) && has_others() {
            return Ok(Detected::new(Format::Xlife, "", None, text));
        } else if let Some(format) = header_format(line).or(is_bare.then_some(Format::Rle)) {
            let (preface, body) = text::split_at(text, line);
            return Ok(Detected::new(format, preface, first, body));
        }
        first = first.or(is_data.then_some(line));
        are_titles = are_titles && (!is_data || is_plain_title(line));
    }

    if first == Some("x") && is_comment(opening) && text.trim_end_matches(' ').ends_with("\nx") {
        return Err(text::cut_short(text, "it ends where an RLE header starts"));
    }
    if let Some(format) = headerless_format(text, first) {
        return Ok(Detected::new(format, "", None, text));
    }
    unknown::refuse_script(text)?;
    let Some(body) = grid::find(text) else {
        // Plaintext's reader finds the slip in its first row.
        let plaintext = opening.starts_with('!').then(|| Detected::new(Format::Plaintext, "", None, text));
        return plaintext.ok_or_else(|| unknown::cause(text, first));
    };
    let preface = text::split_at(text, body).0;
    let mut titles = filled_lines(preface).filter(|line| !is_comment(line) && !line.starts_with("//"));
    let prose = titles
        .next()
        .filter(|line| !line.starts_with("/*") && (titles.next().is_some() || !grid::is_header(line)));
    Ok(Detected::new(Format::TypedGrid, preface, prose, body))
}

impl<'a> Detected<'a> {
    fn new(format: Format, preface: &'a str, prose: Option<&'a str>, body: &'a str) -> Self {
        let second = match format {
            Format::Rle | Format::Xlife => None,
            Format::Plaintext | Format::TypedGrid => {
                let mut below_a_row = filled_lines(body).skip_while(|line| is_comment(line));
                let has_name = filled_lines(body).take_while(|line| is_comment(line)).any(is_name);
                below_a_row.find(|line| has_name && is_name(line))
            }
            _ => filled_lines(body)
                .skip_while(|line| header_format(line).is_some())
                .find(|line| header_format(line).is_some()),
        };
        let body = second.map_or(body, |line| text::split_at(body, line).0);
        // Places may follow any version's header. After a `#P`, zeros and ones could also be rows.
        let first = || filled_lines(body).find(|line| !is_comment(line) || after_word(line, "#P").is_some());
        let mut places = filled_lines(body).filter(|line| !is_comment(line)).map_while(pair::<i64>);
        let has_places = format == Format::Life105
            && (first().is_some_and(is_place) || places.any(|(x, y)| (x | y) & !1 != 0));
        let is_xlife = matches!(format, Format::Life105 | Format::Life106)
            && filled_lines(body).any(xlife::is_structure);
        let format = if is_xlife {
            Format::Xlife
        } else if has_places {
            Format::Life106
        } else {
            format
        };
        Self { format, preface, prose, body, second }
    }
}

/// A mistyped header is no title, since it may give the rule.
pub(super) fn is_plain_title(line: &str) -> bool {
    grid::is_title(line) && !line.contains(['$', '=', '/']) && !rle::is_runs(line)
}

fn is_name(line: &str) -> bool {
    line.starts_with("!Name:")
}

fn is_place(line: &str) -> bool {
    pair::<i64>(line).is_some()
}

/// The format that this line is the header of.
pub(super) fn header_format(line: &str) -> Option<Format> {
    if let Some(version) = life::version(line).filter(|version| version.starts_with("1.0")) {
        return Some(if version.starts_with("1.06") { Format::Life106 } else { Format::Life105 });
    }
    let macrocell = strip_prefix(line, "[M2]").map(|_| Format::Macrocell);
    let mcell = || after_word(line, "#MCell").map(|_| Format::MCell);
    macrocell.or_else(mcell).or_else(|| rle::is_header(line).then_some(Format::Rle))
}

/// The format of a text with no header, unless it is a typed grid. `first` is its first line that is no comment.
fn headerless_format(text: &str, first: Option<&str>) -> Option<Format> {
    let heading = || filled_lines(text).take_while(|line| is_comment(line));
    let is_plaintext = heading().any(|line| line.starts_with('!'));
    let first = first?;
    let has_block = || filled_lines(text).any(|line| after_word(line, "#P").is_some());
    let ends_a_row = |line: &str| !is_comment(line) && line.contains(['$', '!']);
    let is_rle = || filled_lines(text).any(|line| ends_a_row(line) || line == "!" && !grid::is_dotted(first));
    if is_place(first) && heading().any(life::announces_places) {
        Some(Format::Life106)
    } else if filled_lines(text).any(xlife::announces_places)
        && (is_place(first) || has_block() && filled_lines(text).any(is_place))
    {
        Some(Format::Xlife)
    } else if has_block() && is_place(first) {
        Some(Format::Life105)
    } else if super::apgcode::is_code(first) {
        Some(Format::Apgcode)
    } else if is_plaintext && grid::is_plaintext_row(first) || grid::cursor(first).is_some() {
        Some(if has_block() { Format::Life105 } else { Format::Plaintext })
    } else if !is_plaintext && rle::is_runs(first) && is_rle() {
        Some(Format::Rle)
    } else {
        (grid::is_dotted(first) && has_block()).then_some(Format::Life105)
    }
}
