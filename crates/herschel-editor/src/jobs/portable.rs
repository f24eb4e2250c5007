//! Jobs that can run in another address space, such as a second Web Worker: fates, parents, downloads and the
//! decoding of pictures.
//!
//! A task and its output each travel as a packet. Both ends are the same build, so the packets have no version.

use super::export::{self, Exported, ExportedFile, PictureTask};
use super::fate::{FateReport, FateTask};
use super::image::ImageTask;
use super::parent;
use super::{JobContext, JobId, JobResult, Task, TaskOutput};
use crate::Refusal;
use crate::protocol::{Packet, split_line};
use herschel::{Document, Format, Options};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum PortableTask {
    Fate(FateTask),
    Parent(#[serde(with = "super::transit::document")] Document),
    /// The JSON of a document's fate, as a file.
    Facts(#[serde(with = "super::transit::document")] Document),
    File(
        #[serde(with = "super::transit::document")] Document,
        #[serde(with = "super::transit::format")] Format,
    ),
    Picture(PictureTask),
    Image(ImageTask),
}

/// A job that may be sent away, and the means to make its result from what comes back.
pub struct PortableJob {
    pub id: JobId,
    pub(super) task: PortableTask,
    pub(super) options: Options,
    /// The task that reads the file which this one makes, back where the job came from.
    pub(super) then: Option<Box<Task>>,
}

impl PortableTask {
    fn run(self, options: &Options, context: &dyn JobContext) -> TaskOutput {
        TaskOutput::Export(match self {
            PortableTask::Fate(task) => return TaskOutput::Fate(task.run(options, context).map(Box::new)),
            PortableTask::Parent(child) => return TaskOutput::Parent(parent::find(child, options, context)),
            PortableTask::Facts(document) => export::facts(&document, options, context),
            PortableTask::File(document, format) => export::file(&document, format, options, context),
            PortableTask::Picture(task) => task.run(options, context),
            PortableTask::Image(task) => task.run(options),
        })
    }
}

impl PortableJob {
    pub(super) fn run(self, context: &dyn JobContext) -> JobResult {
        finish(self.id, self.task.run(&self.options, context), self.then)
    }

    /// The packet for [`Self::answer`].
    pub fn question(&self) -> Result<Packet, Refusal> {
        serde_json::to_vec(&self.task).map_err(|error| error.to_string())
    }

    /// Performs the job that a question describes, with the options of the place where it runs.
    pub fn answer(question: &[u8], options: &Options, context: &dyn JobContext) -> Packet {
        match serde_json::from_slice(question).map(|task: PortableTask| task.run(options, context)) {
            Ok(TaskOutput::Fate(report)) => pack(report, &[]),
            Ok(TaskOutput::Parent(report)) => pack(report, &[]),
            Ok(TaskOutput::Export(Ok(file))) => pack(Ok(file.left_out), &file.bytes),
            Ok(TaskOutput::Export(Err(why))) => pack::<()>(Err(why), &[]),
            Ok(_) => unreachable!("a portable task gives a fate, a parent or a file"),
            Err(error) => pack::<()>(Err(error.to_string()), &[]),
        }
    }

    /// The result, from the answer or from the reason that none came.
    pub fn result(self, answer: Result<&[u8], Refusal>) -> JobResult {
        let output = match self.task {
            PortableTask::Fate(_) => {
                TaskOutput::Fate(answer.and_then(unpack::<Box<FateReport>>).map(|(report, _)| report))
            }
            PortableTask::Parent(_) => TaskOutput::Parent(answer.and_then(unpack).map(|(report, _)| report)),
            _ => {
                let file = |(left_out, bytes): (_, &[u8])| ExportedFile { bytes: bytes.into(), left_out };
                let exported: Exported = answer.and_then(unpack).map(file);
                TaskOutput::Export(exported)
            }
        };
        finish(self.id, output, self.then)
    }
}

fn finish(id: JobId, output: TaskOutput, then: Option<Box<Task>>) -> JobResult {
    match (output, then) {
        (TaskOutput::Export(rows), Some(task)) => JobResult { id, output: task.read_rows(rows) },
        (output, _) => JobResult { id, output },
    }
}

fn pack<T: Serialize>(outcome: Result<T, Refusal>, bytes: &[u8]) -> Packet {
    let line = serde_json::to_vec(&outcome).expect("an output has no map whose keys could fail");
    [&line[..], b"\n", bytes].concat()
}

fn unpack<T: DeserializeOwned>(packet: &[u8]) -> Result<(T, &[u8]), Refusal> {
    let (line, bytes) = split_line(packet);
    let outcome: Result<T, Refusal> = serde_json::from_slice(line).map_err(|error| error.to_string())?;
    Ok((outcome?, bytes))
}
