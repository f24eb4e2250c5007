//! Undo and redo.

use super::player::Moment;
use herschel::{Document, Generation, Rect, internal};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_STEPS: usize = 1000;

/// All that an undo brings back.
#[derive(Clone)]
pub struct Version {
    /// The pattern as opened, then as edited at each later generation. Every other generation follows from the
    /// last of these that comes before it. The present may be earlier than some of them.
    pub origins: Vec<Arc<Document>>,
    pub is_start_edited: bool,
    pub now: Moment,
    pub selection: Option<Rect>,
    /// Where it was opened from or last saved.
    pub path: Option<PathBuf>,
    /// Names the edit or the opening that made it.
    pub revision: u64,
}

impl Version {
    pub fn opened(document: Document, path: Option<PathBuf>) -> Version {
        let origins = vec![Arc::new(document.clone())];
        Version { origins, is_start_edited: false, now: document.into(), selection: None, path, revision: 0 }
    }

    /// The origin from which a generation follows.
    pub fn origin_of(&self, generation: &Generation) -> &Arc<Document> {
        &self.origins[self.origins.partition_point(|origin| origin.generation <= *generation).max(1) - 1]
    }

    /// The pattern as it was last edited, or else as it was opened.
    pub fn drawing(&self) -> &Document {
        &self.origins[self.origins.len() - 1]
    }

    /// Earlier origins are shared with earlier versions.
    fn bytes(&self) -> usize {
        internal::bytes(&self.now.document.pattern) + internal::bytes(&self.drawing().pattern)
    }
}

pub struct History {
    past: VecDeque<Version>,
    future: Vec<Version>,
    memory: usize,
}

impl History {
    pub fn new(memory: usize) -> History {
        History { past: VecDeque::new(), future: Vec::new(), memory }
    }

    /// Keeps a version that is about to change. The oldest go when memory is short, but never the last.
    pub fn record(&mut self, version: Version) {
        self.future.clear();
        self.past.push_back(version);
        let is_full = |past: &VecDeque<Version>| past.iter().map(Version::bytes).sum::<usize>() > self.memory;
        while self.past.len() > MOST_STEPS || self.past.len() > 1 && is_full(&self.past) {
            self.past.pop_front();
        }
    }

    pub fn undo(&mut self, present: &Version) -> Option<Version> {
        self.past.pop_back().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &Version) -> Option<Version> {
        self.future.pop().inspect(|_| self.past.push_back(present.clone()))
    }

    /// Takes the last version back for good.
    pub fn retract(&mut self) -> Option<Version> {
        self.past.pop_back()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
