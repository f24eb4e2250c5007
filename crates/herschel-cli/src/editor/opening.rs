//! Replacing the pattern, and guarding unsaved edits.

use super::editing::Clip;
use super::history::Version;
use super::{Editor, Effect, Purpose, Refusal};
use herschel::{Builtin, Document, Format, Reading, internal};
use std::path::{Path, PathBuf};

/// What is waiting for leave to drop unsaved edits.
pub enum Question {
    Open(Box<Reading>, Option<PathBuf>),
    Quit,
}

/// The built-in patterns that match. With no words they are all there, and the best known of each kind lead.
pub fn gallery(words: &str) -> Vec<Builtin> {
    let mut found = Builtin::search(words);
    if words.trim().is_empty() {
        let kin = |builtin: &Builtin| {
            Builtin::all().filter(|other| other.kind() == builtin.kind()).position(|other| other == *builtin)
        };
        found.sort_by_cached_key(|builtin| {
            kin(builtin).is_none_or(|rank| rank >= 3 || builtin.pattern().is_empty())
        });
    }
    found
}

impl Editor {
    pub fn path(&self) -> Option<&Path> {
        self.version.path.as_deref()
    }

    /// A name to save the present under, in a format that loses nothing.
    pub fn file_name(&self) -> String {
        format!(
            "{}.{}",
            self.stem(),
            if self.document().lossless_format() == Format::Rle { "rle" } else { "mc" }
        )
    }

    /// The same without an extension.
    pub fn stem(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let name =
            file.as_deref().and_then(|name| name.split('.').next()).or(self.document().name.as_deref());
        let words =
            name.unwrap_or_default().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
        if stem.is_empty() { "pattern".into() } else { stem }
    }

    /// Opens a pattern, paused, once unsaved edits have been asked about.
    pub(super) fn open(&mut self, reading: Reading, path: Option<PathBuf>) {
        self.ask(Question::Open(Box::new(reading), path));
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.stop_loading();
        (self.notice, self.question, self.postponed) = (None, Some(question), None);
        if !self.is_unsaved() {
            self.proceed();
        }
    }

    /// Does what the question was about.
    pub(super) fn proceed(&mut self) {
        match self.question.take() {
            Some(Question::Open(reading, path)) => {
                self.history.record(self.version.clone());
                self.show(*reading, path);
            }
            Some(Question::Quit) => self.effects.push(Effect::Quit),
            None => {}
        }
    }

    pub(super) fn show(&mut self, reading: Reading, path: Option<PathBuf>) {
        self.restore(Version::opened(reading.document.clone(), path));
        self.revise();
        self.safe.push(self.version.revision);
        (self.floating, self.cursor) = (None, None);
        self.fit();
        self.warn(&reading);
    }

    fn warn(&mut self, reading: &Reading) {
        if !reading.warnings.is_empty() {
            self.complain(
                reading.warnings.iter().map(|warning| warning.message()).collect::<Vec<_>>().join("; "),
            );
        }
    }

    /// Makes a pattern the floating paste.
    pub(super) fn stamp(&mut self, reading: &Reading) -> Result<(), Refusal> {
        let Document { pattern, rule, .. } = &reading.document;
        self.float(Clip::of(pattern, pattern.bounds().ok_or("that pattern has no cells")?))?;
        if *rule != self.document().rule {
            self.complain(format!("it was made for {rule}, and may behave differently here"));
        }
        self.warn(reading);
        Ok(())
    }

    /// No cells, under the same rule and on the same grid.
    pub(super) fn blank(&self) -> Result<Reading, Refusal> {
        let mut document = Document::default();
        (document.rule, document.topology) = (self.document().rule.clone(), self.document().topology);
        Ok(internal::place(&self.reading, document, None)?)
    }

    /// Text opens as a pattern, unless it is what was last copied here, which floats.
    pub(super) fn paste_text(&mut self, text: String) -> Result<(), Refusal> {
        let is_own = |(_, own): &(Clip, String)| own.split_whitespace().eq(text.split_whitespace());
        if self.clipboard.as_ref().is_some_and(is_own) || text.trim().is_empty() {
            return self.paste();
        }
        self.load(Purpose::Open(None), move |options| match Builtin::named(text.trim()) {
            Some(builtin) => options.resolve_text(builtin.name()),
            None => options.parse("the pasted text", &text),
        })
    }
}
