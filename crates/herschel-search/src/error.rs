/// Why a search cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The question is malformed, impossible or too large, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The search needs at least this many bytes.
    #[error("this search needs at least {} MiB of memory, beyond what the program holds", .0.div_ceil(1 << 20))]
    Memory(usize),
    /// The state file cannot be read or written, or is not that of this search.
    #[error("cannot {verb} {}: {cause}", path.display())]
    State {
        /// What could not be done: "go on from" or "write".
        verb: &'static str,
        /// The file.
        path: std::path::PathBuf,
        /// Its kind is `InvalidData` if the file's contents are at fault, and `WouldBlock` if it is in use.
        cause: std::io::Error,
    },
    /// A task or a report is not one of this search.
    #[error("a task or its report is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    /// The system would not start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
    /// The engine could not run a candidate.
    #[error(transparent)]
    Engine(#[from] herschel::RunError),
    /// A method gave cells that do not answer the question.
    #[error("this is a bug: the search gave {0:?}, which is not what was asked for")]
    WrongCandidate(Vec<(i32, i32)>),
}

/// Returns a [`SearchError::Refused`] with this message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::SearchError::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
