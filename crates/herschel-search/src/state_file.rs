//! The file from which a search goes on.
//!
//! It has four lines: a header with the version and the question, the finds, the plan with the tasks that are out, and
//! the CRC-32 of those three. A method trusts its plan, so a file that has changed since it was written is refused.

use crate::driver::Driver;
use crate::{Question, SearchError};
use flate2::{CrcReader, CrcWriter};
use herschel::os::{AtomicFile, FileLock};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FORMAT: &str = "herschel-search";
/// It rises whenever a method's plan or tasks change their form or meaning.
const VERSION: u32 = 1;
/// The length of the last line.
const CHECKSUM_BYTES: u64 = 9;

#[derive(Serialize, Deserialize)]
struct Header<Q> {
    format: String,
    version: u32,
    question: Q,
}

pub(crate) struct StateFile {
    path: PathBuf,
    _lock: Option<FileLock>,
    opened: Instant,
    /// When to save next. It is `None` once the end is saved.
    due: Option<Instant>,
}

impl StateFile {
    /// Takes the lock, and loads the file into a new driver if it exists.
    pub fn open(path: &Path, driver: &Driver) -> Result<StateFile, SearchError> {
        let lock = FileLock::acquire(path).map_err(|cause| match cause.kind() {
            ErrorKind::WouldBlock => io::Error::new(cause.kind(), "another search is using it"),
            _ => cause,
        });
        let _lock = lock.map_err(failure("write", path))?;
        if path.metadata().is_ok_and(|facts| facts.len() > 0) {
            read(path, driver).map_err(failure("go on from", path))?;
        }
        let mut file = StateFile { path: path.into(), _lock, opened: Instant::now(), due: None };
        // A file that cannot be written should fail now, and not after the work.
        file.save(driver)?;
        Ok(file)
    }

    pub fn save_if_due(&mut self, driver: &Driver) -> Result<(), SearchError> {
        let is_due = self.due.is_some_and(|due| Instant::now() >= due || driver.lock().outcome.is_some());
        if is_due { self.save(driver) } else { Ok(()) }
    }

    pub fn save(&mut self, driver: &Driver) -> Result<(), SearchError> {
        let (began, is_over) = (Instant::now(), driver.lock().outcome.is_some());
        write(&self.path, driver).map_err(failure("write", &self.path))?;
        // A kill loses a tenth of the time so far or a minute, unless saving so often would take more than a twentieth.
        let interval = (self.opened.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(60));
        self.due = (!is_over).then(|| Instant::now() + interval.max(20 * began.elapsed()));
        Ok(())
    }
}

fn failure(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> SearchError {
    move |cause| SearchError::State { verb, path: path.into(), cause }
}

fn write(path: &Path, driver: &Driver) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, CrcWriter::new(AtomicFile::create(path)?));
    let header = Header { format: FORMAT.into(), version: VERSION, question: &driver.question };
    serde_json::to_writer(&mut output, &header)?;
    writeln!(output)?;
    let state = driver.lock();
    serde_json::to_writer(&mut output, &state.ledger)?;
    writeln!(output)?;
    state.planner.save(&mut output)?;
    drop(state);
    writeln!(output)?;
    let mut output = output.into_inner()?;
    let checksum = output.crc().sum();
    writeln!(output, "{checksum:08x}")?;
    output.into_inner().commit()
}

fn read(path: &Path, driver: &Driver) -> io::Result<()> {
    let invalid = |reason: &str| io::Error::new(ErrorKind::InvalidData, reason);
    let mut file = File::open(path)?;
    let length = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);

    let header = Header::<serde::de::IgnoredAny>::deserialize(&mut serde_json::Deserializer::from_reader(
        BufReader::new(&file),
    ));
    match header.ok().filter(|header| header.format == FORMAT) {
        None => return Err(invalid("it is not the state of a search")),
        Some(Header { version: VERSION, .. }) => {}
        Some(Header { version, .. }) => {
            return Err(invalid(&format!(
                "it has format version {version}, and this program reads {VERSION}"
            )));
        }
    }

    file.rewind()?;
    let (mut body, mut last_line) = (CrcReader::new((&file).take(length)), Vec::new());
    io::copy(&mut body, &mut io::sink())?;
    (&file).read_to_end(&mut last_line)?;
    if last_line != format!("{:08x}\n", body.crc().sum()).as_bytes() {
        return Err(invalid("it is damaged"));
    }

    file.rewind()?;
    let mut input = BufReader::new(file.take(length));
    let mut lines = serde_json::Deserializer::from_reader(&mut input);
    if Header::<Question>::deserialize(&mut lines)?.question != driver.question {
        return Err(invalid("it is the state of another question"));
    }
    let mut state = driver.lock();
    state.ledger = Deserialize::deserialize(&mut lines)?;
    state.ledger.restore();
    Ok(state.planner.load(&mut input)?)
}
