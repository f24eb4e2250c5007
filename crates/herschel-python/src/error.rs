//! The library's errors as Python's exceptions, with the same messages.

use herschel::{AnalysisError, Cause, Diagnostic, RunError};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOverflowError, PyValueError};
use std::fmt::Display;
use std::io;
use std::path::Path;

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn unreadable(error: Diagnostic) -> PyErr {
    let message = format!("{error:#}");
    match error.cause() {
        Cause::Io(kind) => io::Error::new(kind, message).into(),
        Cause::Memory => PyMemoryError::new_err(message),
        _ => invalid(message),
    }
}

/// `verb` is what could not be done to the file.
pub fn inaccessible(verb: &str, path: &Path, error: io::Error) -> PyErr {
    let message = format!("cannot {verb} {}: {error}", path.display());
    match error.kind() {
        io::ErrorKind::InvalidData => invalid(message),
        kind => io::Error::new(kind, message).into(),
    }
}

pub fn unrunnable(error: RunError) -> PyErr {
    match error {
        RunError::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
        RunError::TooWide(_) | RunError::TooWideForTiles | RunError::TooWideForLongRange => {
            PyOverflowError::new_err(error.to_string())
        }
        _ => invalid(error),
    }
}

pub fn unanswered(error: AnalysisError) -> PyErr {
    match error {
        AnalysisError::Run(error) => unrunnable(error),
        error => invalid(error),
    }
}

/// The texts of warnings, which the Python side issues so that they point at the user's line.
pub fn texts(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|warning| format!("{warning:#}")).collect()
}
