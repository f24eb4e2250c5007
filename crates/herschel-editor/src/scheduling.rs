//! Handing out jobs, and taking their results.
//!
//! Whatever waits for a job holds its id. To cancel the job is to drop the id.

use crate::jobs::portable::PortableTask;
use crate::jobs::{Job, JobId, JobResult, Task, TaskOutput};
use crate::{Editor, Refusal};

impl Editor {
    pub(crate) fn start_job(&mut self, task: Task) -> JobId {
        let id = JobId(self.next_number());
        self.new_jobs.push(Job { id, task });
        id
    }

    pub(crate) fn start_portable(&mut self, task: PortableTask) -> JobId {
        self.start_job(Task::Portable(task, self.background_options.clone()))
    }

    /// The jobs that were started since the last call, and are still wanted.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.new_jobs).into_iter().filter(|job| self.wants(job.id)).collect()
    }

    /// Gives undo and checkpoints this many bytes each, from the next time that they grow.
    pub fn limit_past(&mut self, bytes: usize) {
        (self.history.memory, self.checkpoints.memory) = (bytes, bytes);
    }

    /// False once a job is finished or cancelled.
    pub fn wants(&self, job: JobId) -> bool {
        let awaited = [
            self.playback.job,
            self.fate_query.as_ref().and_then(|query| query.job),
            self.loading.as_ref().map(|loading| loading.job),
            self.parent_job,
            self.rule_change,
            self.download.as_ref().map(|download| download.job),
        ];
        awaited.contains(&Some(job)) || self.calls.wants(job)
    }

    /// Takes a job's result, unless it is no longer wanted. A refusal belongs to the command that started the job,
    /// and is for the caller to show.
    pub fn finish(&mut self, result: JobResult) -> Result<(), Refusal> {
        if !self.wants(result.id) {
            return Ok(());
        }
        self.has_new_results = true;
        let (job, outcome) = (result.id, self.take_result(result));
        let outcome = self.finish_command(job, outcome);
        self.continue_calls();
        outcome
    }

    fn take_result(&mut self, result: JobResult) -> Result<(), Refusal> {
        match result.output {
            _ if self.calls.wants(result.id) => self.finish_call(result),
            TaskOutput::Scene(_) | TaskOutput::Thumbnail(_) => unreachable!("only a call starts these"),
            TaskOutput::Advance(advanced) => self.finish_advance(*advanced),
            TaskOutput::Fate(report) => self.finish_fate(report)?,
            TaskOutput::Parent(report) => self.finish_parent(report)?,
            TaskOutput::Read(reading) => self.finish_loading(reading.map(|reading| *reading))?,
            TaskOutput::Rule { rule, grid } => {
                self.rule_change = None;
                let rule = rule.map_err(|failure| self.refuse_reading(failure, None))?;
                self.set_rule(rule, &grid)?;
            }
            TaskOutput::Export(file) => self.finish_export(file)?,
        }
        Ok(())
    }
}
