//! Going back from the first generation, by finding cells that become it.

use crate::edit::history::{Keyframe, Version};
use crate::jobs::parent::{MARGIN, ParentReport};
use crate::jobs::portable::PortableTask;
use crate::{Editor, Notice, Refusal};
use herschel::{Document, Pattern};
use serde::Serialize;
use std::sync::Arc;

/// How the search for a parent stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ParentStage {
    /// The last command tried to go back from the first generation.
    Offered,
    Searching,
}

impl Editor {
    /// The search has further conditions, and gives its own reasons.
    pub(crate) fn offer_parent(&mut self) {
        self.offers_parent = self.document().rule.states() == 2 && !self.document().pattern.is_empty();
    }

    pub(crate) fn parent_stage(&self) -> Option<ParentStage> {
        self.parent_job.map(|_| ParentStage::Searching).or(self.offers_parent.then_some(ParentStage::Offered))
    }

    pub(crate) fn parent_notice(&self) -> Option<Notice> {
        let text = "looking for a parent… Esc gives it up";
        self.parent_job.map(|_| Notice { text: text.into(), is_trouble: false })
    }

    pub(crate) fn find_parent(&mut self) -> Result<(), Refusal> {
        if self.generation() != self.first_generation() {
            return Err("this generation has a parent already: b goes back to it".into());
        }
        self.playback.pause();
        if self.parent_job.is_none() {
            self.parent_job = Some(self.start_portable(PortableTask::Parent(self.document().clone())));
        }
        Ok(())
    }

    pub(crate) fn finish_parent(&mut self, report: Result<ParentReport, Refusal>) -> Result<(), Refusal> {
        self.parent_job = None;
        match report? {
            ParentReport::Found(parent) => self.start_from_parent(parent.pattern.clone()),
            ParentReport::Orphan => self.notify("this is a Garden of Eden: no pattern at all becomes it"),
            ParentReport::NoneNear => self.notify(format!(
                "no parent lies within {MARGIN} cells of the pattern's box, but a wider one may exist"
            )),
        }
        Ok(())
    }

    /// Puts a parent in the place of the first keyframe, which follows from it. It is one step of undo.
    fn start_from_parent(&mut self, pattern: Pattern) {
        self.history.record(self.version.clone());
        let mut keyframes = self.version.keyframes.clone();
        // No generation comes before 0, so then the others move up.
        if self.first_generation().is_zero() {
            for keyframe in &mut keyframes {
                Arc::make_mut(&mut keyframe.document).generation = &keyframe.document.generation + 1u32;
                keyframe.revision = self.next_number();
            }
        }
        let mut parent = Document::clone(&keyframes[0].document);
        (parent.pattern, parent.generation) =
            (pattern, parent.generation.since(&1u32.into()).unwrap_or_default());
        keyframes[0] =
            Keyframe { document: Arc::new(parent.clone()), revision: self.next_number(), is_drawn: true };
        self.restore(Version { keyframes, present: parent.into(), selection: None, ..self.version.clone() });
        if !self.is_all_in_view() {
            self.fit();
        }
        self.notify("this parent becomes the pattern in one generation; z undoes this");
    }
}
