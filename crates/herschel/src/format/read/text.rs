//! Text as people and their editors save it.

use super::excerpt;
use crate::format::Diagnostic;
use crate::format::limits::MemoryBudget;
use crate::os;
use std::ops::Range;

/// The text in these bytes, without a byte-order mark, a forum's `[code]` tags, an e-mail's quote marks or fences.
pub(super) fn decode(bytes: Vec<u8>, budget: &mut MemoryBudget) -> Result<String, Diagnostic> {
    let size = bytes.len();
    // An odd last byte is a line end or Ctrl-Z that some tool appended.
    let from_utf16 = |encoding| os::decode(encoding, &bytes[..size & !1]);
    // Recoding holds the old bytes and up to three new ones for each.
    let recoding = budget.check(size.saturating_mul(3));
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => recoding.map(|()| from_utf16("utf-16le"))?,
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => recoding.map(|()| from_utf16("utf-16be"))?,
        _ => String::from_utf8(bytes).or_else(|mixed| recoding.map(|()| from_mixed(mixed.as_bytes())))?,
    };
    budget.spend(text.len().saturating_sub(size))?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // DOS ended files with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if let Some(opening) = find_tag(&text, "[code]") {
        text.replace_range(opening, "");
        if let Some(closing) = find_tag(&text, "[/code]") {
            text.replace_range(closing, "");
        }
    }
    excerpt::unwrapped(text, budget)
}

/// Reads what is not UTF-8 as Windows-1252, which includes Latin-1. Hand-edited files mix the two.
fn from_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&os::decode("windows-1252", chunk.invalid()));
    }
    text
}

/// The first such tag that starts a line or, if it is a closing one, ends it.
fn find_tag(text: &str, tag: &str) -> Option<Range<usize>> {
    let is_edge = |c: Option<char>| c.is_none_or(|c| c == '\r' || c == '\n');
    let blank = [' ', '\t'];
    memchr::memchr_iter(b'[', text.as_bytes()).find_map(|start| {
        let after = strip_prefix(&text[start..], tag)?;
        let is_first = is_edge(text[..start].trim_end_matches(blank).chars().next_back());
        let is_last = is_edge(after.trim_start_matches(blank).chars().next());
        (is_first || is_last && tag.contains('/')).then(|| start..start + tag.len())
    })
}

/// Each line without its end: CR, LF, both, or the CR CR LF that Windows makes of both in text mode.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\r', b'\n', text.as_bytes());
        let (line, rest) = text.split_at(end.or((!text.is_empty()).then_some(text.len()))?);
        text = rest.strip_prefix("\r\n").or(rest.strip_prefix("\r\r\n")).or(rest.get(1..)).unwrap_or(rest);
        Some(line)
    })
}

/// Each line that is not blank, without the blanks around it.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).map(str::trim).filter(|line| !line.is_empty())
}

/// The text before `place`, which is a slice of it, and the text from there on.
pub(super) fn split_at<'a>(text: &'a str, place: &str) -> (&'a str, &'a str) {
    text.split_at(place.as_ptr().addr() - text.as_ptr().addr())
}

/// The empty slice at the end of the text.
pub(super) fn end(text: &str) -> &str {
    &text[text.len()..]
}

/// Whether its last line was written to its end.
pub(super) fn has_line_end(text: &str) -> bool {
    text[text.trim_end().len()..].contains(['\r', '\n'])
}

/// The refusal of a text that stops early, with the sign of that.
pub(super) fn cut_short(text: &str, sign: &str) -> Diagnostic {
    Diagnostic::malformed(end(text.trim_end()), format!("the file seems cut short: {sign}"))
        .advise("fetch, copy or save it again")
}

/// What follows the prefix, in any letter case.
pub(super) fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What follows a keyword such as `#P`, if it stands as a word of its own.
pub(super) fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    strip_prefix(line, word).filter(|rest| !rest.starts_with(|c: char| c.is_alphabetic())).map(str::trim)
}

/// Splits off the start whose characters all pass a test.
pub(super) fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// Two values with blanks or a comma between them, and nothing else.
pub(super) fn pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
    let (first, rest) = split_while(text.trim(), |c| c != ',' && !c.is_whitespace());
    let second = rest.trim_start();
    Some((first.parse().ok()?, second.strip_prefix(',').unwrap_or(second).trim_start().parse().ok()?))
}

/// Splits `key = rest`.
pub(super) fn key_and_rest(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = split_while(text, |c| c.is_ascii_alphabetic());
    if key.is_empty() { None } else { Some((key, rest.trim_start().strip_prefix('=')?.trim_start())) }
}

/// Splits at the first separator that a key follows, since a value may hold separators too.
pub(super) fn split_value(text: &str, separator: char) -> (&str, &str) {
    let mut splits = text.match_indices(separator).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let next = splits.find(|(_, rest)| key_and_rest(rest.strip_prefix(' ').unwrap_or(rest)).is_some());
    next.map_or((text, end(text)), |(value, rest)| (value.trim_end(), rest.trim_start()))
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}
