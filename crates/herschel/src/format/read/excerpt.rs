//! Patterns within other text: quoted in an e-mail, or fenced in Markdown.

use super::detect::detect;
use super::grid;
use super::text::{self, filled_lines, lines, split_while};
use crate::format::limits::MemoryBudget;
use crate::format::{Diagnostic, Format};

/// Lines of one fence or one depth of quoting, without those marks.
struct Part {
    text: String,
    is_excerpt: bool,
}

/// The text without quote marks and fences, line for line. What is no pattern becomes comments, and a form feed parts
/// two patterns. A text that starts as a pattern's own file does is left as it is.
pub(super) fn unwrapped(text: String, budget: &mut MemoryBudget) -> Result<String, Diagnostic> {
    let has_marks = memchr::memchr3(b'>', b'`', b'~', text.as_bytes()).is_some();
    let opens = |line: &&str| line.starts_with('>') || fence(line).is_some();
    let Some(first) = has_marks.then(|| filled_lines(&text).find(opens)).flatten() else { return Ok(text) };
    let above = text::split_at(&text, first).0;
    if holds_pattern(above, false) || holds_rule(above) {
        return Ok(text);
    }
    budget.check(text.len().saturating_mul(4))?;
    budget.check(lines(&text).count().saturating_mul(4 * size_of::<Part>()))?;

    let parts = parts(&text);
    let kept: Vec<_> =
        parts.iter().map(|part| holds_pattern(&part.text, part.is_excerpt || has_rows(&part.text))).collect();
    // With no pattern in any part, the reader says what is wrong with the whole.
    let last = kept.iter().rposition(|&is_kept| is_kept);
    let mut unwrapped = String::new();
    for (at, Part { text, .. }) in parts.iter().enumerate() {
        if kept[at] || last.is_none() || holds_rule(text) {
            unwrapped += text;
        } else {
            lines(text)
                .map(str::trim)
                .for_each(|line| unwrapped.extend([if line.is_empty() { "" } else { "#C " }, line, "\n"]));
        }
        if kept[at] && Some(at) != last {
            unwrapped.push('\x0c');
        }
    }
    budget.spend(unwrapped.len().saturating_sub(text.len()))?;
    Ok(unwrapped)
}

/// Outside an excerpt, only a header or runs tell a pattern from prose.
fn holds_pattern(text: &str, is_excerpt: bool) -> bool {
    detect(text).is_ok_and(|found| match found.format {
        Format::Rle => found.body.contains(['$', '!']),
        // Dots stand for words that were left out, and `+1` agrees.
        Format::Plaintext | Format::TypedGrid => {
            let is_prose =
                |line: &str| line == "+1" || line.bytes().all(|byte| byte == b'.') || grid::is_title(line);
            is_excerpt && !filled_lines(found.body).all(is_prose)
        }
        _ => true,
    })
}

/// Whether two lines have both dots and live cells, as no prose does.
fn has_rows(text: &str) -> bool {
    let is_drawn = |line: &&str| grid::is_row(line) && line.contains('.') && line.contains(|c| c != '.');
    filled_lines(text).filter(is_drawn).nth(1).is_some()
}

fn holds_rule(text: &str) -> bool {
    filled_lines(text).any(|line| line.starts_with("@RULE"))
}

/// The fence that a line starts with.
fn fence(line: &str) -> Option<&'static str> {
    ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence))
}

fn parts(text: &str) -> Vec<Part> {
    let (mut parts, mut open, mut last_depth) = (Vec::new(), None, None);
    for line in lines(text) {
        let quotes = split_while(line, |c| "> \t".contains(c)).0.trim_end();
        let (depth, margin, mut line) = (quotes.matches('>').count(), quotes.len(), &line[quotes.len()..]);
        let opening = fence(line.trim_start()).filter(|_| open.is_none());
        if opening.is_some() || open.is_none() && last_depth != Some(depth) {
            parts.push(Part { text: String::new(), is_excerpt: opening.is_some() || depth > 0 });
        }
        last_depth = Some(depth);
        if opening.is_some() {
            // Chats allow the pattern to start on this line, where Markdown has the name of a language.
            let rest = line.trim().trim_start_matches(['`', '~']).trim_start();
            let is_language =
                rest.chars().all(|c| c.is_ascii_alphabetic() || "+-".contains(c)) && !grid::is_row(rest);
            (open, line) = (opening, if is_language { "" } else { rest });
        }
        if open.is_some_and(|fence| line.trim_end().ends_with(fence)) {
            (open, last_depth, line) = (None, None, line.trim_end().trim_end_matches(['`', '~']));
        }
        if let Some(part) = parts.last_mut() {
            // Blanks keep the columns of a refusal right.
            part.text.extend([&" ".repeat(margin), line, "\n"]);
        }
    }
    parts
}
