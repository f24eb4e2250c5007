//! Other people's text, made safe to print and to save.

/// The text on one line, with anything that could steer a terminal written as an escape such as `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() && c != '\t' || reorders { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// The start of the text, printable and in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}
