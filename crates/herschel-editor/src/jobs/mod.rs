//! The code that performs jobs. It never sees the editor: a [`Job`] holds all that it needs.

pub mod advance;
pub mod export;
pub mod fate;
mod image;
pub mod parent;
pub mod portable;
pub mod read;
pub mod scene;
pub mod thumbnail;
mod transit;

use crate::Refusal;
use crate::scene::Scene;
use herschel::{Options, ReadOptions, Reading, Rule};
use portable::{PortableJob, PortableTask};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(pub(crate) u64);

/// Jobs of one kind must run in order, on one [`Executor`]. Different kinds may run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobKind {
    Advance,
    Fate,
    Parent,
    Read,
    Rule,
    Export,
}

/// Work that the editor wants done.
pub struct Job {
    pub id: JobId,
    pub(crate) task: Task,
}

pub(crate) enum Task {
    Advance(advance::AdvanceTask),
    /// The whole pattern, wherever the engine has got to.
    Snapshot,
    Read(read::Source, ReadOptions),
    Scene(scene::SceneSource, ReadOptions),
    /// Finds a rule, which may lie in or beside the `pattern`'s file. The `grid` is only passed back.
    Rule {
        name: String,
        grid: String,
        pattern: Option<PathBuf>,
        options: ReadOptions,
    },
    Thumbnail(thumbnail::ThumbnailTask),
    Portable(PortableTask, Options),
}

/// For [`Editor::finish`](crate::Editor::finish).
pub struct JobResult {
    pub id: JobId,
    pub(crate) output: TaskOutput,
}

pub(crate) enum TaskOutput {
    Advance(Box<advance::Advanced>),
    Fate(Result<Box<fate::FateReport>, Refusal>),
    Parent(Result<parent::ParentReport, Refusal>),
    Read(Result<Box<Reading>, read::ReadFailure>),
    Scene(Result<Box<Scene>, read::ReadFailure>),
    Rule { rule: Result<Rule, read::ReadFailure>, grid: String },
    Export(export::Exported),
    Thumbnail(Result<crate::calls::Returned, Refusal>),
}

impl Job {
    pub fn kind(&self) -> JobKind {
        match self.task {
            Task::Advance(_) | Task::Snapshot => JobKind::Advance,
            Task::Read(..) | Task::Scene(..) | Task::Thumbnail(_) => JobKind::Read,
            Task::Rule { .. } => JobKind::Rule,
            Task::Portable(PortableTask::Fate(_) | PortableTask::Facts(_), _) => JobKind::Fate,
            Task::Portable(PortableTask::Parent(_), _) => JobKind::Parent,
            Task::Portable(..) => JobKind::Export,
        }
    }

    /// The longest that the user's next input should wait for this job, if it should wait at all.
    pub fn input_delay(&self) -> Option<Duration> {
        match self.task {
            // Most take no time, and keys that were typed ahead are meant for the new pattern or rule.
            Task::Read(..) | Task::Scene(..) | Task::Rule { .. } => Some(Duration::from_millis(250)),
            // Without it, the input would apply to an earlier generation than the one on screen.
            Task::Snapshot => Some(Duration::from_secs(5)),
            _ => None,
        }
    }
}

impl Task {
    /// Performs a task that reads a pattern or a scene.
    fn read(self) -> TaskOutput {
        match self {
            Task::Read(source, options) => {
                TaskOutput::Read(source.read(&options).map(Box::new).map_err(Into::into))
            }
            Task::Scene(source, options) => TaskOutput::Scene(source.read(options).map(Box::new)),
            _ => unreachable!("no other task reads"),
        }
    }
}

/// What a running job may ask of whoever runs it.
pub trait JobContext {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Whether the editor no longer [wants](crate::Editor::wants) the job.
    fn is_cancelled(&self) -> bool;

    /// A flag that another thread sets when the job is cancelled, for work that can poll nothing else.
    fn cancel_flag(&self) -> Option<&AtomicBool> {
        None
    }

    /// Whether the thread is needed for something else. An advance then gives itself back, to be run again.
    fn must_yield(&self) -> bool {
        false
    }
}

fn stop_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// What became of a job in [`Executor::start`].
pub enum Progress {
    Done(JobResult),
    Cancelled,
    /// It [had to yield](JobContext::must_yield). The same executor goes on from where it stopped.
    Yielded(Job),
    /// It was not run, and can be sent elsewhere.
    Portable(PortableJob),
}

/// Performs jobs. It keeps the engine from one to the next, so that what the engine has learnt is not lost.
#[derive(Default)]
pub struct Executor {
    engine: Option<advance::LiveEngine>,
    most_memory: Option<usize>,
}

impl Executor {
    /// Runs a job to its end. One that is cancelled has no result.
    pub fn run(&mut self, mut job: Job, context: &dyn JobContext) -> Option<JobResult> {
        let result = loop {
            match self.start(job, context) {
                Progress::Done(result) => break result,
                Progress::Cancelled => return None,
                Progress::Yielded(rest) => job = rest,
                Progress::Portable(job) => break job.run(context),
            }
        };
        (!context.is_cancelled()).then_some(result)
    }

    /// Gives engines at most this much memory from now on. One that was given more is dropped, which loses no result.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.most_memory = Some(bytes);
        self.engine.take_if(|engine| engine.memory > bytes);
    }

    /// Runs a job as far as a caller with only one thread can let it.
    #[expect(clippy::disallowed_methods, reason = "this is where jobs run")]
    pub fn start(&mut self, job: Job, context: &dyn JobContext) -> Progress {
        if context.is_cancelled() {
            return Progress::Cancelled;
        }
        let id = job.id;
        let output = match job.task {
            Task::Advance(mut task) => {
                task.options.memory = task.options.memory.min(self.most_memory.unwrap_or(usize::MAX));
                match task.run(&mut self.engine, id, context) {
                    Some(advanced) => TaskOutput::Advance(advanced.into()),
                    None => return Progress::Yielded(Job { id, task: Task::Advance(task) }),
                }
            }
            Task::Snapshot => {
                let whole = self.engine.as_mut().map(|engine| engine.whole(context));
                TaskOutput::Advance(whole.unwrap_or(advance::Advanced::NoEngine).into())
            }
            Task::Read(_, ReadOptions { memory, .. }) | Task::Scene(_, ReadOptions { memory, .. }) => {
                match job.task.image() {
                    None => job.task.read(),
                    Some(image) => {
                        let (task, options) = (PortableTask::Image(image), Options::default().memory(memory));
                        return Progress::Portable(PortableJob {
                            id,
                            task,
                            options,
                            then: Some(job.task.into()),
                        });
                    }
                }
            }
            Task::Rule { name, grid, pattern, options } => {
                let found = options.rulestring(&name, pattern.as_deref()).map_err(read::ReadFailure::of_rule);
                TaskOutput::Rule { rule: found.map(|found| found.rule), grid }
            }
            Task::Thumbnail(task) => TaskOutput::Thumbnail(task.run()),
            Task::Portable(task, options) => {
                return Progress::Portable(PortableJob { id, task, options, then: None });
            }
        };
        Progress::Done(JobResult { id, output })
    }
}
