//! Runs an editor's jobs for either viewer: a thread for each kind of job, and the clock.

use herschel_editor::{Editor, Executor, Job, JobContext, JobId, JobKind, JobResult, Refusal};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

pub struct JobThreads {
    /// The editor's time counts from here.
    epoch: Instant,
    /// A thread starts with the first job of its kind.
    queues: BTreeMap<JobKind, Sender<(Job, JobHandle)>>,
    running: Vec<(JobId, JobHandle)>,
    send_result: Arc<dyn Fn(JobResult) + Send + Sync>,
    results: Receiver<JobResult>,
}

/// Shared with the thread that runs a job.
#[derive(Clone)]
struct JobHandle {
    epoch: Instant,
    is_cancelled: Arc<AtomicBool>,
}

impl JobContext for JobHandle {
    fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn cancel_flag(&self) -> Option<&AtomicBool> {
        Some(&self.is_cancelled)
    }
}

impl JobThreads {
    /// `wake` is called from a job's thread when there is a result to [deliver](Self::deliver).
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> JobThreads {
        let (result_sender, results) = mpsc::channel();
        let send_result = Arc::new(move |result| {
            let _ = result_sender.send(result);
            wake();
        });
        JobThreads {
            epoch: Instant::now(),
            queues: BTreeMap::new(),
            running: Vec::new(),
            send_result,
            results,
        }
    }

    pub fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    /// One of the editor's times, on the system's clock.
    pub fn instant(&self, time: Duration) -> Instant {
        self.epoch + time
    }

    /// Gives the editor the results that have come.
    pub fn deliver(&self, editor: &mut Editor) {
        self.results.try_iter().for_each(|result| finish(editor, result));
    }

    /// Cancels the jobs that the editor no longer wants, and starts its new ones. If input should wait for one of
    /// those, so does this, and gives the refusal that the job ends in.
    pub fn dispatch(&mut self, editor: &mut Editor) -> Result<(), Refusal> {
        let unwanted = self.running.extract_if(.., |(job, _)| !editor.wants(*job));
        unwanted.for_each(|(_, handle)| handle.is_cancelled.store(true, Relaxed));
        let jobs = editor.take_jobs();
        let awaited = jobs.iter().find_map(|job| Some((job.id, Instant::now() + job.input_delay()?)));
        jobs.into_iter().for_each(|job| self.start(job));

        let Some((job, deadline)) = awaited else { return Ok(()) };
        while let Ok(result) = self.results.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            if result.id == job {
                return editor.finish(result);
            }
            finish(editor, result);
        }
        Ok(())
    }

    /// The same, with the refusal shown by the editor.
    pub fn dispatch_or_notify(&mut self, editor: &mut Editor) {
        let outcome = self.dispatch(editor);
        editor.notify_if_refused(outcome);
    }

    /// Makes sure that the next input applies to the generation on screen.
    pub fn expect_input(&mut self, editor: &mut Editor) {
        editor.expect_input(self.now());
        self.dispatch_or_notify(editor);
    }

    fn start(&mut self, job: Job) {
        let handle = JobHandle { epoch: self.epoch, is_cancelled: Arc::default() };
        self.running.push((job.id, handle.clone()));
        let queue = self.queues.entry(job.kind()).or_insert_with(|| {
            let (queue, jobs) = mpsc::channel::<(Job, JobHandle)>();
            let (send_result, mut executor) = (self.send_result.clone(), Executor::default());
            let results = jobs.into_iter().filter_map(move |(job, handle)| executor.run(job, &handle));
            std::thread::spawn(move || results.for_each(&*send_result));
            queue
        });
        // This fails only if the thread has panicked, which is already ending the viewer.
        let _ = queue.send((job, handle));
    }
}

fn finish(editor: &mut Editor, result: JobResult) {
    let outcome = editor.finish(result);
    editor.notify_if_refused(outcome);
}
