/// Why a search cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The question is malformed, impossible or too large, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The search needs at least this many bytes.
    #[error("this search needs at least {} MiB of memory", .0.div_ceil(1 << 20))]
    Memory(usize),
}

/// Returns a [`SearchError::Refused`] with this message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::SearchError::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
