//! Knowing whether the drawing is safe. A file of a later generation does not hold it: Life cannot be run backwards.

use super::{Editor, Refusal, words};
use herschel::{Document, Generation};
use std::path::Path;

/// What a viewer is putting in a file.
pub struct Draft {
    generation: Generation,
    /// The revision whose drawing it is, if it is one.
    pub revision: Option<u64>,
}

impl Editor {
    pub fn is_unsaved(&self) -> bool {
        !self.safe.contains(&self.version.revision)
    }

    /// What to keep if there is no time to ask: the drawing, and the first generation too if later edits hide it.
    pub fn keepsakes(&self) -> impl Iterator<Item = &Document> {
        let first = self.version.origins.first().filter(|first| {
            self.version.origins.len() > 1 && self.version.is_start_edited && !first.pattern.is_empty()
        });
        [self.version.drawing()].into_iter().chain(first.map(|first| &**first))
    }

    /// Stands for the generation on show.
    pub fn draft(&self) -> Draft {
        let is_drawing = *self.generation() == self.version.drawing().generation;
        Draft { generation: self.generation().clone(), revision: is_drawing.then_some(self.version.revision) }
    }

    pub(super) fn prepare_to_save(&mut self) -> Result<(), Refusal> {
        self.playback.pause();
        self.stop_loading();
        (self.notice, self.postponed) = (None, self.question.take());
        if self.postponed.is_some() { self.go_to(self.version.drawing().generation.clone()) } else { Ok(()) }
    }

    /// Notes that a draft is now in the file of this name, which is at `path` if the viewer knows where.
    pub fn note_saved(&mut self, draft: &Draft, name: &str, path: Option<&Path>) {
        // The file may have held any other revision.
        if draft.revision.is_some() || path.is_some() && path == self.path() {
            self.safe = Vec::from_iter(draft.revision);
        }
        if let Some(path) = path.filter(|_| draft.revision.is_some()) {
            self.version.path = Some(path.into());
        }
        let saved = format!("saved generation {} in {name}", words::count(&draft.generation));
        if self.is_unsaved() {
            let drawn = words::count(&self.version.drawing().generation);
            self.complain(format!("{saved}, but not your drawing at generation {drawn}"));
        } else {
            self.say(saved);
            self.question = self.postponed.take();
            self.proceed();
        }
    }
}
