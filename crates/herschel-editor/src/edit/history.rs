//! Undo and redo.

use crate::edit::clip::{Clip, Selection};
use crate::files::choice::Choice;
use crate::jobs::advance::Snapshot;
use herschel::{Document, Generation};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_STEPS: usize = 1000;

/// The pattern as it was opened, or as it was edited at one generation.
#[derive(Clone)]
pub struct Keyframe {
    pub document: Arc<Document>,
    /// Identifies the edit, or the opening of a pattern, that made it.
    pub revision: u64,
    /// False if only the rule or the grid was changed here.
    pub is_drawn: bool,
}

/// All that an undo brings back.
#[derive(Clone)]
pub struct Version {
    /// In order of generation. Every other generation follows from the last of these that comes before it. The
    /// present may be earlier than some of them.
    pub keyframes: Vec<Keyframe>,
    pub present: Snapshot,
    pub selection: Option<Selection>,
    /// A paste that has not been placed.
    pub floating: Option<Clip>,
    /// The file that it was opened from, or that its latest drawing was last saved to.
    pub path: Option<PathBuf>,
    /// The patterns of its file, if there are several.
    pub choice: Option<Choice>,
    /// The revision with which this pattern was opened. It tells one pattern from another.
    pub opening: u64,
}

impl Version {
    pub fn opened(document: Document, path: Option<PathBuf>, revision: u64) -> Version {
        let keyframes = vec![Keyframe { document: Arc::new(document.clone()), revision, is_drawn: true }];
        let present = document.into();
        Version { keyframes, present, selection: None, floating: None, path, choice: None, opening: revision }
    }

    /// The keyframe from which a generation follows.
    pub fn keyframe_before(&self, generation: &Generation) -> &Keyframe {
        let after = self.keyframes.partition_point(|keyframe| keyframe.document.generation <= *generation);
        &self.keyframes[after.max(1) - 1]
    }

    /// The pattern as it was last edited, or else as it was opened.
    pub fn drawing(&self) -> &Document {
        &self.keyframes[self.keyframes.len() - 1].document
    }

    /// Earlier keyframes are not counted, since earlier versions share them.
    fn bytes(&self) -> usize {
        self.present.document.pattern.bytes() + self.drawing().pattern.bytes()
    }
}

/// The undo and redo stacks. Undo takes back a floating paste first, but the paste is not recorded until it is placed,
/// so that pasting and cancelling leaves the redo stack alone.
pub struct History {
    past: VecDeque<Version>,
    future: Vec<Version>,
    pub memory: usize,
}

impl History {
    pub fn new(memory: usize) -> History {
        History { past: VecDeque::new(), future: Vec::new(), memory }
    }

    /// Keeps a version that is about to change. When memory is short the oldest are dropped, but one always stays.
    pub fn record(&mut self, version: Version) {
        self.future.clear();
        self.past.push_back(Version { floating: None, ..version });
        let is_full = |past: &VecDeque<Version>| past.iter().map(Version::bytes).sum::<usize>() > self.memory;
        while self.past.len() > MOST_STEPS || self.past.len() > 1 && is_full(&self.past) {
            self.past.pop_front();
        }
    }

    pub fn undo(&mut self, present: &Version) -> Option<Version> {
        if present.floating.is_some() {
            self.future = vec![present.clone()];
            return Some(Version { floating: None, ..present.clone() });
        }
        self.past.pop_back().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &Version) -> Option<Version> {
        let later = self.future.pop_if(|_| present.floating.is_none())?;
        if later.floating.is_none() {
            self.past.push_back(present.clone());
        }
        Some(later)
    }

    pub fn can_undo(&self, present: &Version) -> bool {
        !self.past.is_empty() || present.floating.is_some()
    }

    pub fn can_redo(&self, present: &Version) -> bool {
        !self.future.is_empty() && present.floating.is_none()
    }
}
