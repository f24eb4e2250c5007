//! Running, stepping and jumping in time.

mod checkpoints;
mod preview;
mod speed;
pub mod timeline;

use crate::edit::clip::SelectedBy;
use crate::jobs::advance::{AdvanceTask, Advanced, Snapshot};
use crate::jobs::{JobId, Task};
use crate::{Editor, Refusal, captions};
pub use checkpoints::Checkpoints;
use herschel::{Document, Generation, RunError};
use speed::PlaybackSpeed;
use std::collections::VecDeque;
use std::time::Duration;

/// The points that the population graph remembers.
const GRAPH_POINTS: usize = 240;

#[derive(Default)]
pub struct Playback {
    pub is_running: bool,
    pub speed: PlaybackSpeed,
    /// When the next step starts, if running. `None` is at once.
    next_step: Option<Duration>,
    /// The generation that is being computed, and the job for the current slice of that work.
    target: Option<Generation>,
    pub job: Option<JobId>,
    /// It changes with each edit, so that an engine is never reused for another history.
    branch: u64,
    /// A generation later than the present, with only the cells in view.
    pub preview: Option<Snapshot>,
    /// No preview is asked for until this time has passed.
    whole_until: Option<Duration>,
    pub furthest: Generation,
    /// Recent generations with their populations.
    pub graph: VecDeque<(Generation, f64)>,
}

impl Playback {
    /// The generation that a jump is heading for.
    pub fn destination(&self) -> Option<&Generation> {
        self.target.as_ref().filter(|_| !self.is_running)
    }

    /// Cancels the step or jump under way, without pausing.
    pub fn interrupt(&mut self) {
        (self.target, self.job, self.preview) = (None, None, None);
    }

    pub fn pause(&mut self) {
        self.interrupt();
        (self.is_running, self.next_step) = (false, None);
    }

    /// Adds a generation to the graph and the timeline.
    pub fn record(&mut self, snapshot: &Snapshot) {
        let generation = &snapshot.document.generation;
        self.graph.retain(|(earlier, _)| earlier < generation);
        if self.graph.len() == GRAPH_POINTS {
            self.graph.pop_front();
        }
        self.graph.push_back((generation.clone(), snapshot.population.to_f64()));
        self.furthest = generation.max(&self.furthest).clone();
    }
}

impl Editor {
    /// Starts a step if one is due. Tells whether a job has finished since the last call, so that a frame is needed.
    pub fn tick(&mut self, now: Duration) -> bool {
        self.playback.whole_until.take_if(|until| *until <= now);
        if self.deadline().is_some_and(|due| due <= now) {
            let (generations, interval) = self.playback.speed.stride();
            // A late step does not delay those after it, unless it is a whole interval late.
            self.playback.next_step = Some((self.playback.next_step.unwrap_or(now) + interval).max(now));
            self.advance_to(self.next_generation(generations));
        }
        std::mem::take(&mut self.has_new_results)
    }

    /// When to call [`Self::tick`] if nothing else happens first.
    pub fn deadline(&self) -> Option<Duration> {
        let is_held = self.playback.job.is_some() || self.is_editing() || self.question.is_some();
        (self.playback.is_running && !is_held).then(|| self.playback.next_step.unwrap_or_default())
    }

    /// Forgets the generations from this one on, after an edit has changed them.
    pub(crate) fn branch(&mut self, generation: &Generation) {
        self.playback.interrupt();
        self.playback.branch += 1;
        self.playback.graph.retain(|(earlier, _)| earlier < generation);
        self.playback.furthest = generation.clone();
        self.checkpoints.truncate(generation);
    }

    /// Starts the next time slice of the way to a generation.
    fn advance_to(&mut self, to: Generation) {
        let Playback { is_running, speed, branch, .. } = self.playback;
        // A run is for watching, so it takes frames as often as it can. A jump spends its time on computing.
        let (slice, least_work) = match (is_running, speed.calm) {
            (true, false) => (Duration::from_millis(8), 1),
            (true, true) => (speed.stride().1, 1),
            (false, false) => (Duration::from_millis(50), 10),
            (false, true) => (Duration::from_millis(500), 10),
        };
        let (from, options, window) = (self.nearest(&to), self.engine_options.clone(), self.preview_window());
        self.playback.target = Some(to.clone());
        let task = AdvanceTask { from, to, branch, options, slice, least_work, window, is_jump: !is_running };
        self.playback.job = Some(self.start_job(Task::Advance(task)));
    }

    pub(crate) fn finish_advance(&mut self, advanced: Advanced) {
        self.playback.job = None;
        match advanced {
            Advanced::Whole(snapshot) => self.arrive(snapshot),
            Advanced::Preview(snapshot, window) if self.preview_window().as_ref() == Some(&window) => {
                self.playback.record(&snapshot);
                let earlier = self.playback.preview.replace(snapshot);
                self.follow_if_lost();
                // Following needs the whole pattern, which is asked for in place of this empty frame.
                if self.is_following {
                    self.playback.preview = earlier;
                }
            }
            // Nothing can be shown, since the view has changed or the engine is gone. The target is asked for again.
            Advanced::Preview(..) | Advanced::NoEngine => {}
            Advanced::Failed(error, reached) => {
                self.playback.pause();
                if let Some(snapshot) = reached {
                    self.arrive(snapshot);
                }
                let has_remedy = matches!(error, RunError::OutOfMemory(_)) && !self.is_standalone;
                let advice = if has_remedy { "; --memory allows more" } else { "" };
                self.notify_error(format!("{error}{advice}"));
            }
        }
        match self.playback.target.take() {
            Some(target) if target != self.displayed().document.generation => self.advance_to(target),
            Some(target) if self.playback.is_running && self.is_scripted_stop(&target) => self.seek(target),
            _ => {}
        }
    }

    /// Makes a generation the present.
    fn arrive(&mut self, snapshot: Snapshot) {
        self.checkpoints.add(&snapshot.document.generation, &snapshot.document.pattern);
        let revision_at = |generation| self.version.keyframe_before(generation).revision;
        let passes_edit = revision_at(self.generation()) != revision_at(&snapshot.document.generation);
        if snapshot.document.generation != *self.generation() {
            self.version.selection.take_if(|selection| selection.origin == SelectedBy::Paste);
        }
        self.playback.record(&snapshot);
        (self.version.present, self.playback.preview) = (snapshot, None);
        if passes_edit {
            self.refresh();
        }
        self.track();
        self.follow_if_lost();
        self.follow();
    }

    pub(crate) fn run_or_pause(&mut self) {
        let was_busy = self.playback.is_running || self.playback.target.is_some();
        self.playback.pause();
        self.playback.is_running = !was_busy;
    }

    pub(crate) fn change_speed(&mut self, change: impl FnOnce(&mut PlaybackSpeed)) {
        change(&mut self.playback.speed);
        // The step under way may be far too long to wait for.
        if self.playback.is_running {
            self.playback.interrupt();
            self.playback.next_step = None;
        }
    }

    /// A step counts from the end of any jump under way, so that keys that outrun the engine add up.
    fn step_start(&self) -> Generation {
        self.playback.destination().unwrap_or(self.generation()).clone()
    }

    pub(crate) fn advance(&mut self, generations: u128) -> Result<(), Refusal> {
        self.go_to(self.step_start() + generations)
    }

    pub(crate) fn back(&mut self) -> Result<(), Refusal> {
        let earlier =
            self.step_start().since(&1u32.into()).filter(|earlier| earlier >= self.first_generation());
        if earlier.is_none() {
            self.offer_parent();
        }
        self.go_to(earlier.ok_or("there is no earlier generation: Life cannot be run backwards")?)
    }

    pub(crate) fn scrub(&mut self, share: f64) -> Result<(), Refusal> {
        let (first, furthest) = (self.first_generation(), &self.playback.furthest);
        self.go_to(first + timeline::age_at(share, &furthest.since(first).unwrap_or_default()))
    }

    /// Pauses at a generation. Edits made at later ones stay, and happen again when their time comes.
    pub(crate) fn go_to(&mut self, generation: Generation) -> Result<(), Refusal> {
        if generation < *self.first_generation() {
            return Err(format!(
                "this pattern starts at generation {}",
                captions::count(self.first_generation())
            ));
        }
        if generation == *self.first_generation() {
            self.apply_rule_from_start();
        }
        let edited = &self.version.drawing().generation;
        if generation < *edited && edited <= self.generation() {
            self.notify(format!(
                "your edit at generation {} stays, unless you edit here",
                captions::count(edited)
            ));
        }
        self.seek(generation);
        Ok(())
    }

    /// Pauses at a generation, with none of the checks and notices of [`Self::go_to`].
    pub(crate) fn seek(&mut self, generation: Generation) {
        self.playback.pause();
        let nearest = self.nearest(&generation);
        if nearest.generation == generation {
            self.arrive(nearest.into());
        } else {
            self.advance_to(generation);
        }
    }

    /// The last known state that is no later than `generation`.
    fn nearest(&self, generation: &Generation) -> Document {
        let mut nearest = Document::clone(&self.version.keyframe_before(generation).document);
        let present = (self.generation(), &self.document().pattern);
        for (known, pattern) in self.checkpoints.before(generation).into_iter().chain([present]) {
            if nearest.generation < *known && known <= generation {
                (nearest.generation, nearest.pattern) = (known.clone(), pattern.clone());
            }
        }
        nearest
    }
}
