use crate::report::{self, Failure, Outcome};
use herschel::internal::AtomicFile;
use herschel::{Document, Format, WriteError};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The formats that `--to` can name.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FormatName {
    Rle,
    #[value(alias = "macrocell")]
    Mc,
    #[value(aliases = ["plaintext", "txt"])]
    Cells,
    #[value(aliases = ["life", "life106"])]
    Lif,
}

/// A file, or standard output, for a pattern to be written to.
pub struct Destination {
    path: PathBuf,
    /// Standard output may leave this open, to get whichever format loses nothing.
    format: Option<Format>,
}

impl Destination {
    /// Fails now if the file could not be saved later, so that no work is wasted.
    pub fn new(path: PathBuf, to: Option<FormatName>) -> Outcome<Destination> {
        let named = to.map(|name| match name {
            FormatName::Rle => Format::Rle,
            FormatName::Mc => Format::Macrocell,
            FormatName::Cells => Format::Plaintext,
            FormatName::Lif => Format::Life106,
        });
        let destination = Destination { format: named.or(Format::of_path(&path)), path };
        if !destination.is_stdout() {
            let path = &destination.path;
            check_writable(path)?;
            if destination.format.is_none() {
                let failure = cannot_write(path, WriteError::UnknownExtension);
                return Err(failure.hint("rename it, or name a format with --to"));
            }
        }
        Ok(destination)
    }

    pub fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Refuses standard output, on which `flag` prints something else.
    pub fn leave_stdout_to(&self, flag: &str) -> Outcome {
        let refusal =
            || Failure::usage(format!("standard output is taken by {flag}")).hint("save to a file instead");
        if self.is_stdout() { Err(refusal()) } else { Ok(()) }
    }

    /// Writes what took work to compute. If it has outgrown the format, it goes to a new macrocell file instead,
    /// though that is still a failure.
    pub fn write_result(&self, document: &Document) -> Outcome {
        self.write(document).map_err(|failure| {
            let spare = self.path.with_added_extension("mc");
            let needs_spare = !self.is_stdout() && document.lossless_format() == Format::Macrocell;
            if needs_spare
                && self.format != Some(Format::Macrocell)
                && !spare.exists()
                && document.save(&spare).is_ok()
            {
                failure.hint(format!("so that it is not lost, it was saved as {}", spare.display()))
            } else {
                failure
            }
        })
    }

    pub fn write(&self, document: &Document) -> Outcome {
        let format = self.format.unwrap_or_else(|| document.lossless_format());
        let warnings = if self.is_stdout() {
            document.write(io::stdout().lock(), format).map_err(|error| match error {
                WriteError::Io(error) => error.into(),
                _ => Failure::new(error),
            })
        } else {
            document.save_as(&self.path, format).map_err(|error| cannot_write(&self.path, error))
        };
        warnings?.iter().for_each(report::warn);
        Ok(())
    }
}

/// Tries the path, and leaves it as it was.
pub fn check_writable(path: &Path) -> Outcome {
    // To open a named pipe and close it again would end its reader's input.
    let is_special = path.metadata().is_ok_and(|facts| !facts.is_file() && !facts.is_dir());
    if is_special {
        Ok(())
    } else {
        AtomicFile::create(path).map(drop).map_err(|error| cannot_write(path, error))
    }
}

pub fn cannot_write(path: &Path, cause: impl Display) -> Failure {
    Failure::new(format!("cannot write {}: {cause}", path.display()))
}
