//! What the commands say. Results go to standard output; errors, warnings and notes to standard error.

pub mod facts;
mod failure;
pub mod fate;
pub mod finds;
pub mod haul;
pub mod states;

pub use failure::{Failure, Outcome, both};

use anstyle::{AnsiColor, Style};
use herschel::text::printable;
use herschel::{Diagnostic, Location};
use serde_json::Value;
use std::fmt::Display;
use std::io::Write;
use unicode_width::UnicodeWidthChar;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ASIDE: Style = AnsiColor::Cyan.on_default().bold();

pub fn warn(warning: impl Into<Message>) {
    warning.into().print("warning", WARNING);
}

pub fn note(note: impl Into<Message>) {
    note.into().print("note", ASIDE);
}

/// JSON on one line. It also escapes the control characters that JSON allows but a terminal would act on.
pub fn json_line(value: &Value) -> String {
    let is_safe = |c: char| (' '..='~').contains(&c) || printable(c.encode_utf8(&mut [0; 4])).starts_with(c);
    let mut line = String::new();
    for c in value.to_string().chars() {
        if is_safe(c) { line.push(c) } else { line += &format!("\\u{:04x}", u32::from(c)) }
    }
    line
}

/// Something for standard error. It may hold anyone's text, since all of it is made printable on the way out.
#[derive(Debug)]
pub struct Message {
    text: String,
    location: Option<Box<Location>>,
    hints: Vec<String>,
}

impl Message {
    fn new(text: impl Display) -> Message {
        Message { text: text.to_string(), location: None, hints: Vec::new() }
    }

    fn print(&self, label: &str, style: Style) {
        let mut text = format!("{style}{label}:{style:#} {}\n", printable(&self.text));
        if let Some(Location { line, excerpt, caret, .. }) = self.location.as_deref() {
            let margin = " ".repeat(line.to_string().len());
            let indent = " ".repeat(excerpt.chars().take(*caret).filter_map(UnicodeWidthChar::width).sum());
            text += &format!("  {ASIDE}{line} |{ASIDE:#} {excerpt}\n");
            text += &format!("  {ASIDE}{margin} |{ASIDE:#} {indent}{style}^{style:#}\n");
        }
        to_stderr(&(text + &self.hint_lines()));
    }

    fn hint_lines(&self) -> String {
        self.hints.iter().map(|hint| format!("{ASIDE}help:{ASIDE:#} {}\n", printable(hint))).collect()
    }
}

/// Drops the colours where they are not wanted. If standard error fails, there is nowhere left to say so.
fn to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message::new(text)
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Message {
        Message {
            text: diagnostic.to_string(),
            location: diagnostic.location().cloned().map(Box::new),
            hints: diagnostic.advice().map(String::from).into_iter().collect(),
        }
    }
}
