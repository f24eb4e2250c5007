//! Reading a pattern, which may open rule files.

use crate::{Refusal, with_advice};
use herschel::{Builtin, Diagnostic, Entry, ReadOptions, Reading};
use std::path::PathBuf;
use std::sync::Arc;

/// Why a pattern or a rule was not read.
pub struct ReadFailure {
    pub why: Refusal,
    /// The rule whose file would mend it.
    pub missing_rule: Option<String>,
}

impl ReadFailure {
    /// For a rule that was typed. An unknown name is more often a slip than a missing file.
    pub(super) fn of_rule(error: Diagnostic) -> ReadFailure {
        let why = error.missing_rule().map_or(error.to_string(), |name| {
            format!("unknown rule \"{name:.40}\"; give a name such as HighLife, or write it as in B3/S23")
        });
        ReadFailure { why, ..error.into() }
    }
}

impl From<Diagnostic> for ReadFailure {
    fn from(error: Diagnostic) -> ReadFailure {
        ReadFailure { missing_rule: error.missing_rule().map(String::from), why: with_advice(error) }
    }
}

impl From<Refusal> for ReadFailure {
    fn from(why: Refusal) -> ReadFailure {
        ReadFailure { why, missing_rule: None }
    }
}

/// Where a pattern comes from.
#[derive(Clone)]
pub enum Source {
    /// Anything that the command line takes for a pattern, except a file.
    Typed(String),
    /// A built-in pattern's name, or the text of a pattern.
    Pasted(String),
    /// A file's content. Its name is only a label. The theme decides which parts of a photograph are alive.
    Uploaded { name: String, bytes: Arc<[u8]>, is_theme_dark: bool },
    /// Anything that the command line takes for a pattern, files included.
    Path(PathBuf),
    /// One of the patterns of a file that was opened.
    Entry(Entry),
}

impl Source {
    #[expect(clippy::disallowed_methods, reason = "this is a job")]
    pub(super) fn read(self, options: &ReadOptions) -> Result<Reading, Diagnostic> {
        match self {
            Source::Typed(text) => options.resolve_text(text.trim()),
            Source::Pasted(text) => match Builtin::named(text.trim()) {
                Some(builtin) => options.resolve_text(builtin.name()),
                None => options.parse("the pasted text", &text),
            },
            Source::Uploaded { name, bytes, .. } => {
                let name = format!("{:.200}", name.rsplit(['/', '\\']).next().unwrap_or_default());
                let mut reading = options.read(&name, &bytes[..])?;
                reading.document.name.get_or_insert(name.split('.').next().unwrap_or_default().into());
                Ok(reading)
            }
            Source::Path(path) => options.resolve(&path),
            Source::Entry(entry) => {
                // It is read as its file was, but the file of its rule may have come since.
                let mut own = entry.options().clone();
                own.rules = options.rules.clone();
                let mut reading = own.read_entry(&entry)?;
                reading.document.name.get_or_insert_with(|| entry.title());
                Ok(reading)
            }
        }
    }
}
