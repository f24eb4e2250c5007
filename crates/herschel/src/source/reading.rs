//! Reading a file or a text. `format` parses it, and an apgcode is then run, to check its period.

use crate::analysis::has_period;
use crate::format::{Cause, Diagnostic, Document, Entry, ReadOptions, Reading};
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

impl ReadOptions {
    /// Reads a file in any format, plain, gzipped or in a zip. Of several patterns it reads the first, with a warning.
    /// `FILE#2` picks the second, unless a file has that very name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Reading, Diagnostic> {
        match Entry::split(path.as_ref()) {
            (file, Some(number)) => self.read_entry(&self.first_entry(file)?.pick(number)?),
            (file, None) => self.read_first(self.first_entry(file)?),
        }
    }

    /// Reads a stream, such as standard input, to its end. Messages call it `name`.
    pub fn read(&self, name: &str, input: impl Read) -> Result<Reading, Diagnostic> {
        self.read_first(Entry::first(name, (input, 0), None, self)?)
    }

    /// Reads the text of a pattern in any format, which includes an apgcode with or without `/rule`, and rows
    /// joined by slashes. Messages call it `name`, unless that is empty.
    pub fn parse(&self, name: &str, text: &str) -> Result<Reading, Diagnostic> {
        self.read_first(Entry::first(name, (text.as_bytes(), text.len() as u64), None, self)?)
    }

    /// Reads one of a file's patterns.
    pub fn read_entry(&self, entry: &Entry) -> Result<Reading, Diagnostic> {
        let (reading, prefix) = entry.parse(self)?;
        let doubt = prefix.and_then(|prefix| self.false_prefix(&prefix, &reading.document));
        self.with_doubt(reading, doubt.map(|doubt| doubt.in_file(&entry.name())))
    }

    fn read_first(&self, first: Entry) -> Result<Reading, Diagnostic> {
        self.with_doubt(self.read_entry(&first)?, first.others_ignored())
    }

    pub(super) fn with_doubt(
        &self,
        mut reading: Reading,
        doubt: Option<Diagnostic>,
    ) -> Result<Reading, Diagnostic> {
        match doubt {
            Some(doubt) if self.strict => return Err(doubt),
            doubt => reading.warnings.extend(doubt),
        }
        Ok(reading)
    }

    /// A code that was cut short or mistyped seldom has the period that its prefix gives.
    fn false_prefix(&self, prefix: &str, document: &Document) -> Option<Diagnostic> {
        let lower = prefix.to_ascii_lowercase();
        let (kind, number) = lower.split_at(2);
        let (claim, period) = match kind {
            "xs" => ("a still life".into(), 1),
            "xp" => (format!("an oscillator of period {number}"), number.parse().unwrap_or(0)),
            _ => (format!("a spaceship of period {number}"), number.parse().unwrap_or(0)),
        };
        let but = match has_period(&document.pattern, &document.rule, period, kind == "xq", self.memory) {
            Some(true) => return None,
            Some(false) => "it is not one",
            None => "that could not be confirmed",
        };
        let message = format!("{prefix} stands for {claim}, but under {} {but}", document.rule);
        let advice = "check the code, or give its rule after a slash, as in xq4_153/b3s23";
        Some(Diagnostic::new(Cause::Doubtful, message).advise(advice))
    }
}

impl Document {
    /// Reads a file in any format, plain, gzipped or in a zip. [`ReadOptions::open`] gives its warnings too.
    pub fn open(path: impl AsRef<Path>) -> Result<Document, Diagnostic> {
        Ok(ReadOptions::default().open(path)?.document)
    }
}

impl FromStr for Document {
    type Err = Diagnostic;

    /// Reads the text of a pattern in any format. [`ReadOptions::parse`] gives its warnings too.
    fn from_str(text: &str) -> Result<Document, Diagnostic> {
        Ok(ReadOptions::default().parse("", text)?.document)
    }
}
