//! A page's calls: the requests that are each answered once, when their work is done.
//!
//! They start in the order in which they came. An opening holds up the rest until it is done or declined, and a jump
//! holds up those that tell of the present. Only `scene` and `link` go ahead, so that work can always be stored.

use crate::files::Question;
use crate::files::rule_files::Retry;
use crate::jobs::portable::PortableTask;
use crate::jobs::scene::SceneSource;
use crate::jobs::thumbnail::ThumbnailTask;
use crate::jobs::{Job, JobId, JobKind, JobResult, Task, TaskOutput};
use crate::protocol::{Call, Packet, Reply};
use crate::{Command, Editor, Refusal, captions, link};
use herschel::{Builtin, Document, Format, Generation};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::Arc;

/// The id that the page gave a call. An opening that the editor tries again has none.
type CallId = Option<u64>;

#[derive(Default)]
pub struct Calls {
    /// Those that have not started, each with the bytes that came after it.
    queue: VecDeque<(u64, Call, Arc<[u8]>)>,
    opening: Option<(CallId, Stage)>,
    /// Each with the opening of the pattern that jumps, and its destination.
    jumps: Vec<(u64, u64, Generation)>,
    /// The calls for which a fate, a text or a thumbnail is being made.
    jobs: Vec<(u64, JobId)>,
    /// The calls whose command is reading a pattern or a rule.
    commands: Vec<(u64, JobId)>,
    pub returns: Vec<Packet>,
}

enum Stage {
    Reading(JobId, SceneSource),
    Asking,
}

impl Calls {
    pub fn wants(&self, job: JobId) -> bool {
        matches!(self.opening, Some((_, Stage::Reading(id, _))) if id == job)
            || self.jobs.iter().any(|&(_, id)| id == job)
    }
}

/// A call's value, and the bytes that follow it.
pub type Returned = (Value, Vec<u8>);

impl Editor {
    pub(crate) fn call(&mut self, id: u64, call: Call, bytes: &[u8]) {
        self.calls.queue.push_back((id, call, bytes.into()));
    }

    pub(crate) fn answer(&mut self, id: CallId, outcome: Result<Returned, Refusal>) {
        let Some(id) = id else { return self.notify_if_refused(outcome.map(drop)) };
        let (error, (value, bytes)) = (outcome.as_ref().err().cloned(), outcome.unwrap_or_default());
        let reply = Reply::Return { id, error, value, exact: self.exact() };
        self.calls.returns.push(reply.packet_with(&[&bytes]));
    }

    /// Answers the calls whose wait is over, and starts those that are due. It follows every request and every job.
    pub(crate) fn continue_calls(&mut self) {
        loop {
            self.end_waits();
            let Some((id, call, bytes)) = self.next_call() else { return };
            if let Some(outcome) = self.start_call(id, call, bytes).transpose() {
                self.answer(Some(id), outcome);
            }
        }
    }

    fn end_waits(&mut self) {
        let is_asking = self.question.iter().chain(&self.postponed).any(|it| matches!(it, Question::Show(_)));
        if let Some((id, _)) =
            self.calls.opening.take_if(|(_, stage)| matches!(stage, Stage::Asking) && !is_asking)
        {
            self.answer(id, Ok((false.into(), Vec::new())));
        }
        for (id, job) in std::mem::take(&mut self.calls.commands) {
            match self.wants(job) {
                true => self.calls.commands.push((id, job)),
                false => self.answer(Some(id), Ok(Returned::default())),
            }
        }
        for (id, opening, target) in std::mem::take(&mut self.calls.jumps) {
            let is_same = opening == self.version.opening;
            if is_same && self.playback.destination() == Some(&target) {
                self.calls.jumps.push((id, opening, target));
            } else if is_same && *self.generation() == target {
                self.answer(Some(id), Ok(Returned::default()));
            } else {
                let trouble =
                    self.notice.clone().filter(|notice| notice.is_trouble).map(|notice| notice.text);
                let stopped = format!("stopped on the way to generation {}", captions::count(target));
                self.answer(Some(id), Err(trouble.unwrap_or(stopped)));
            }
        }
    }

    fn next_call(&mut self) -> Option<(u64, Call, Arc<[u8]>)> {
        let Calls { queue, opening, .. } = &mut self.calls;
        let must_wait = match (opening, &queue.front()?.1) {
            (Some((_, Stage::Reading(..))), _) => return None,
            (Some(_), _) => true,
            (None, call) => matches!(call, Call::Fate | Call::Text) && self.playback.destination().is_some(),
        };
        queue.remove(
            queue.iter().position(|(_, call, _)| !must_wait || matches!(call, Call::Scene | Call::Link))?,
        )
    }

    /// Gives nothing if the call is answered later.
    fn start_call(&mut self, id: u64, call: Call, bytes: Arc<[u8]>) -> Result<Option<Returned>, Refusal> {
        match call {
            Call::Open(open) => self.read_scene(Some(id), SceneSource::Options(open, bytes)),
            Call::OpenLink(fragment) => self.read_scene(Some(id), SceneSource::Link(fragment.into())),
            Call::Restore { advances } => self.read_scene(Some(id), SceneSource::Storage { bytes, advances }),
            Call::Scene => {
                let (name, revision, opening) = (self.name(), self.scene_revision(), self.version.opening);
                let value = json!({"name": name, "isUnsaved": self.is_unsaved(), "revision": revision, "opening": opening});
                return Ok(Some((value, self.stored_scene())));
            }
            Call::Link => {
                let (name, stem, fragment) = (self.name(), self.stem(), self.link()?);
                let (fits, longest) = (fragment.len() <= link::LONGEST, link::LONGEST);
                let value = json!({"name": name, "stem": stem, "fragment": fragment, "fits": fits, "longest": longest});
                return Ok(Some((value, Vec::new())));
            }
            Call::Do(command) => {
                let earlier = self.new_jobs.len();
                self.apply(command)?;
                let reads = |job: &&Job| matches!(job.kind(), JobKind::Read | JobKind::Rule);
                match self.new_jobs.iter().skip(earlier).find(reads) {
                    Some(job) => self.calls.commands.push((id, job.id)),
                    None => return Ok(Some(Returned::default())),
                }
            }
            Call::Choices => return Ok(Some((self.choices(), Vec::new()))),
            Call::Thumbnail { name, moves } => {
                let builtin = Builtin::named(&name).ok_or("no built-in pattern has that name")?;
                let (theme, moves) = (self.theme, moves && !self.playback.speed.calm);
                let job = self.start_job(Task::Thumbnail(ThumbnailTask { builtin, theme, moves }));
                self.calls.jobs.push((id, job));
            }
            Call::GoTo(generation) => {
                self.apply(Command::GoTo(generation))?;
                let target = self.playback.destination().unwrap_or(self.generation()).clone();
                self.calls.jumps.push((id, self.version.opening, target));
            }
            Call::Fate => {
                // As for "What is this?", the answer does not depend on how long the pattern has run.
                let drawing = Document::clone(&self.version.keyframe_before(self.generation()).document);
                let job = self.start_portable(PortableTask::Facts(drawing));
                self.calls.jobs.push((id, job));
            }
            Call::Text => {
                let job = self.start_portable(PortableTask::File(self.document_with_paste(), Format::Rle));
                self.calls.jobs.push((id, job));
            }
        }
        Ok(None)
    }

    pub(crate) fn read_scene(&mut self, id: CallId, source: SceneSource) {
        let mut options = self.read_options.clone();
        if let SceneSource::Storage { .. } = source {
            // A drawing may have grown as large as the engine could make it.
            options.memory = options.memory.max(self.engine_options.memory);
        }
        let job = self.start_job(Task::Scene(source.clone(), options));
        if let Some((earlier, _)) = self.calls.opening.replace((id, Stage::Reading(job, source))) {
            self.answer(earlier, Ok((false.into(), Vec::new())));
        }
    }

    /// Takes the result of a job that a call [wants](Calls::wants).
    pub(crate) fn finish_call(&mut self, result: JobResult) {
        let outcome = match result.output {
            TaskOutput::Scene(scene) => {
                let Some((id, Stage::Reading(_, source))) = self.calls.opening.take() else { return };
                let asks = source.asks();
                match scene {
                    Ok(scene) => {
                        self.calls.opening = Some((id, Stage::Asking));
                        self.ask(Question::Show(scene));
                        if !asks || !self.is_unsaved() {
                            self.confirm();
                        }
                    }
                    Err(failure) => {
                        let why = self.refuse_reading(failure, Some(Retry::Scene(source)));
                        self.answer(id, Err(why));
                    }
                }
                return;
            }
            TaskOutput::Export(file) => file.map(|file| (Value::Null, file.bytes)),
            TaskOutput::Thumbnail(thumbnail) => thumbnail,
            _ => unreachable!("a call starts no other job"),
        };
        let id = self.calls.jobs.extract_if(.., |(_, job)| *job == result.id).next().map(|(id, _)| id);
        self.answer(id, outcome);
    }

    /// Gives a job's outcome to the call whose command started it, or else back.
    pub(crate) fn finish_command(&mut self, job: JobId, outcome: Result<(), Refusal>) -> Result<(), Refusal> {
        let Some((id, _)) = self.calls.commands.extract_if(.., |(_, it)| *it == job).next() else {
            return outcome;
        };
        self.answer(Some(id), outcome.map(|()| Returned::default()));
        Ok(())
    }

    /// Tells the call that asked, if it is still waiting, that its scene is on show.
    pub(crate) fn finish_opening(&mut self) {
        if let Some((id, _)) = self.calls.opening.take_if(|(_, stage)| matches!(stage, Stage::Asking)) {
            self.answer(id, Ok((true.into(), Vec::new())));
        }
    }
}
