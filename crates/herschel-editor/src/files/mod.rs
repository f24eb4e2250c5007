//! Opening patterns and quitting, and the questions that keep those from losing unsaved edits.

pub mod choice;
pub mod export;
pub mod gallery;
pub mod loading;
pub mod new;
pub mod rule_files;
pub mod saving;

use crate::edit::clip::Clip;
use crate::edit::history::Version;
use crate::files::choice::Choice;
use crate::files::saving::Saved;
use crate::scene::Scene;
use crate::{Editor, Effect, Refusal, captions, with_advice};
use herschel::text::printable;
use herschel::{Cause, Diagnostic, Document, Reading, Rule};
use std::path::{Path, PathBuf};

const NO_CELLS: &str = "that has no live cells, so nothing was changed";

/// An action that waits for the user to confirm it.
pub enum Question {
    Open(Box<Reading>, Option<PathBuf>),
    /// A file with no live cell, which may not have been meant as a pattern.
    OpenEmpty(Box<Reading>, Option<PathBuf>),
    /// What a page's call has read.
    Show(Box<Scene>),
    Quit,
}

impl Editor {
    pub fn path(&self) -> Option<&Path> {
        self.version.path.as_deref()
    }

    /// What the viewer calls the pattern.
    pub(crate) fn name(&self) -> String {
        let file = self.path().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        printable(&file.or(self.document().name.clone()).unwrap_or("untitled".into()))
    }

    /// Opens a pattern, paused. If there are unsaved edits, it asks first.
    pub(crate) fn open(&mut self, reading: Reading, path: Option<PathBuf>) -> Result<(), Refusal> {
        let Document { pattern, rule, topology, .. } = &reading.document;
        if !pattern.is_empty() || reading.format.is_none() {
            self.ask_if_unsaved(Question::Open(Box::new(reading), path));
        } else if *rule == Rule::LIFE && topology.is_plane() {
            return Err(NO_CELLS.into());
        } else {
            // It may be wanted for its rule or its board.
            self.ask(Question::OpenEmpty(Box::new(reading), path));
        }
        Ok(())
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(crate) fn ask(&mut self, question: Question) {
        self.end_stroke();
        self.stop_loading();
        (self.notice, self.question, self.postponed) = (None, Some(question), None);
    }

    pub(crate) fn ask_if_unsaved(&mut self, question: Question) {
        self.ask(question);
        if !self.is_unsaved() {
            self.confirm();
        }
    }

    pub(crate) fn question_text(&self) -> Option<String> {
        let unsaved = self.unsaved().next().map(|drawing| match &drawing.generation {
            latest if *latest == self.version.drawing().generation => "your edits".into(),
            earlier => format!("generation {}", captions::count(earlier)),
        });
        Some(match (self.question.as_ref()?, unsaved) {
            (Question::Open(..) | Question::Show(_), Some(unsaved)) => {
                format!("Replace the pattern without saving {unsaved}?")
            }
            (Question::Open(..) | Question::Show(_), None) => "Replace the pattern?".into(),
            (Question::OpenEmpty(..), Some(_)) => "Replace your unsaved edits with an empty grid?".into(),
            (Question::OpenEmpty(..), None) => "Replace the pattern with an empty grid?".into(),
            (Question::Quit, Some(unsaved)) => format!("Quit without saving {unsaved}?"),
            (Question::Quit, None) => "Quit the viewer?".into(),
        })
    }

    /// Answers yes to the question.
    pub(crate) fn confirm(&mut self) {
        let (reading, path) = match self.question.take() {
            Some(Question::Open(reading, path) | Question::OpenEmpty(reading, path)) => (reading, path),
            Some(Question::Show(scene)) => {
                self.show(*scene);
                return self.finish_opening();
            }
            Some(Question::Quit) => return self.effects.push(Effect::Quit),
            None => return,
        };
        self.history.record(self.version.clone());
        self.is_following = false;
        self.replace_pattern(*reading, path);
    }

    pub(crate) fn replace_pattern(&mut self, reading: Reading, path: Option<PathBuf>) {
        let (revision, generation) = (self.next_number(), reading.document.generation.clone());
        let is_partial = reading.is_partial;
        self.saved.push(Saved { revision, opening: revision, generation, path: path.clone(), is_partial });
        let choice = reading.entry.as_ref().map(Choice::of);
        if let Some(Choice { entries, number }) = &choice {
            self.notify(format!("this is pattern {number} of {}; # lists them", entries.len()));
        }
        self.restore(Version { choice, ..Version::opened(reading.document.clone(), path, revision) });
        (self.cursor, self.refused, self.first_framing) = (None, None, None);
        (self.asked_cell, self.pasted, self.follows_if_lost) = (None, None, true);
        self.playback.speed.reset();
        self.fit();
        self.warn(&reading, false);
    }

    fn warn(&mut self, reading: &Reading, is_stamp: bool) {
        let is_offered = |warning: &&Diagnostic| warning.cause() == Cause::Several && !is_stamp;
        let warnings: Vec<_> =
            reading.warnings.iter().filter(|it| !is_offered(it)).map(Diagnostic::message).collect();
        if !warnings.is_empty() {
            self.notify_error(warnings.join("; "));
        }
    }

    /// Makes a pattern the floating paste.
    pub(crate) fn stamp(&mut self, reading: &Reading) -> Result<(), Refusal> {
        self.end_stroke();
        let Document { pattern, rule, .. } = &reading.document;
        self.float(Clip::of(pattern, pattern.bounds().ok_or(NO_CELLS)?))?;
        if *rule != self.document().rule {
            self.notify_error(format!("it was made for {rule}, and may behave differently here"));
        }
        self.warn(reading, true);
        Ok(())
    }

    /// No cells, under the same rule and on the same grid.
    pub(crate) fn blank(&self) -> Result<Reading, Refusal> {
        let mut document = Document::default();
        (document.rule, document.topology) = (self.document().rule.clone(), self.document().topology);
        self.read_options.place("", document, None).map_err(with_advice)
    }
}
