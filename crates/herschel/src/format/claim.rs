//! Keeps two processes from updating one file, where the later save would undo the earlier.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// A lock on a file beside the one that is claimed, since each save replaces that one. The system lifts the lock
/// when the process ends, so what a kill leaves behind is in nobody's way.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    /// It fails if another process has the claim. A device or a pipe needs none, and some file systems offer none.
    pub fn on(file: &Path) -> io::Result<Option<Claim>> {
        if file.exists() && !file.is_file() {
            return Ok(None);
        }
        let path = fs::canonicalize(file).unwrap_or_else(|_| file.into()).with_added_extension("lock");
        loop {
            let lock = File::options().append(true).read(true).create(true).open(&path)?;
            match lock.try_lock() {
                Ok(()) if is_removed(&lock)? => {}
                Ok(()) => return Ok(Some(Claim { path, _lock: lock })),
                Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::WouldBlock.into()),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One with anything in it is the user's own file.
        if cfg!(unix) && fs::metadata(&self.path).is_ok_and(|lock| lock.len() == 0) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether the last holder removed it after it was opened here.
#[cfg(unix)]
fn is_removed(lock: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&lock.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}
