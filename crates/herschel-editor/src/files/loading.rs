//! Waiting for a pattern to be read. The old one goes on meanwhile.

use crate::files::rule_files::Retry;
use crate::jobs::read::{ReadFailure, Source};
use crate::jobs::{JobId, Task};
use crate::{Editor, Notice, Refusal};
use herschel::Reading;
use std::path::PathBuf;

/// What to do with a pattern once it has been read.
pub enum Purpose {
    /// With the file that it is in, if the viewer knows of one.
    Open(Option<PathBuf>),
    /// Floats it, and keeps it in case the user would rather open it.
    Paste,
    Stamp,
}

pub struct Loading {
    pub job: JobId,
    source: Source,
    /// `None` once the user has given it up. Reading cannot be cut short, so the job goes on.
    purpose: Option<Purpose>,
}

impl Editor {
    /// Starts reading. A fault in the pattern is a refusal from [`Self::finish`].
    pub fn load(&mut self, purpose: Purpose, source: Source) -> Result<(), Refusal> {
        if self.loading.is_some() {
            // There is memory for only one.
            return Err("another pattern is still being read".into());
        }
        let job = self.start_job(Task::Read(source.clone(), self.read_options.clone()));
        self.loading = Some(Loading { job, source, purpose: Some(purpose) });
        Ok(())
    }

    /// Each [`Source::Path`] that was read, and whether it holds more than was read from it.
    pub fn files_read(&self) -> &[(PathBuf, bool)] {
        &self.files_read
    }

    pub(crate) fn finish_loading(&mut self, reading: Result<Reading, ReadFailure>) -> Result<(), Refusal> {
        let Some(Loading { source, purpose, .. }) = self.loading.take() else { return Ok(()) };
        if let (Source::Path(path), Ok(reading)) = (&source, &reading) {
            self.files_read.push((path.clone(), reading.is_partial));
        }
        match (purpose, reading) {
            (Some(Purpose::Open(path)), Ok(reading)) => self.open(reading, path),
            (Some(Purpose::Paste), Ok(reading)) => self.paste_reading(reading),
            (Some(Purpose::Stamp), Ok(reading)) => self.stamp(&reading),
            (Some(purpose), Err(failure)) => {
                Err(self.refuse_reading(failure, Some(Retry::Load(purpose, source))))
            }
            (None, _) => Ok(()),
        }
    }

    /// Tells whether a pattern was still expected.
    pub(crate) fn stop_loading(&mut self) -> bool {
        self.loading.as_mut().and_then(|loading| loading.purpose.take()).is_some()
    }

    pub(crate) fn loading_notice(&self) -> Option<Notice> {
        self.loading.as_ref()?.purpose.as_ref()?;
        Some(Notice { text: "reading the pattern… Esc gives it up".into(), is_trouble: false })
    }
}
