use super::output::{cannot_write, check_writable};
use crate::report::{Failure, Outcome};
use herschel::internal::AtomicFile;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file, or standard output, for a picture or a table to be written to.
pub struct Sink(PathBuf);

impl Sink {
    /// Fails now if the file could not be saved later, so that no work is wasted.
    pub fn new(path: PathBuf, is_stdout_taken: bool) -> Outcome<Sink> {
        let sink = Sink(path);
        if !sink.is_stdout() {
            check_writable(&sink.0)?;
        } else if is_stdout_taken {
            return Err(Failure::usage("standard output is taken by --json").hint("name a file with -o"));
        }
        Ok(sink)
    }

    pub fn unknown_format(path: &Path, extensions: &str) -> Failure {
        let failure = cannot_write(path, format!("its name does not end in {extensions}"));
        failure.hint("rename it, or name a format with --to")
    }

    pub fn is_stdout(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// An old file is replaced only if `write` succeeds.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
        if self.is_stdout() {
            write(&mut io::stdout())?;
            return Ok(io::stdout().flush()?);
        }
        let mut file = AtomicFile::create(&self.0).map_err(|error| self.blame(error))?;
        write(&mut file)?;
        file.commit().map_err(|error| self.blame(error))
    }

    /// The failure for an error in writing here.
    pub fn blame(&self, error: io::Error) -> Failure {
        if self.is_stdout() { error.into() } else { cannot_write(&self.0, error) }
    }
}
