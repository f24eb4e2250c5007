//! Saving without ever leaving half a file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file that takes the place of the one at its path only when it is whole. Dropped without
/// [`commit`](Self::commit), it leaves the old file as it was.
///
/// It follows symbolic links and keeps the old file's permissions. Devices and pipes, such as `/dev/stdout`,
/// cannot be replaced and are written directly. It does no buffering.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    /// The name that it has now and the one that it will get, unless it is written directly.
    rename: Option<(PathBuf, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file for this path. It fails at once if the path cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<AtomicFile> {
        let path = path.as_ref();
        // Opening the old file shows that it may be written, which a rename would not ask.
        let old = match OpenOptions::new().append(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(file.and_then(|file| Ok((file.metadata()?, file)))?),
        };
        let (target, permissions) = match (old, resolve(path)) {
            (None, target) => (target.ok_or(ErrorKind::NotFound)?, None),
            (Some((facts, _)), Some(target)) if facts.is_file() => (target, Some(facts.permissions())),
            (Some((_, file)), _) => return Ok(AtomicFile { file, rename: None }),
        };
        let (file, temporary) = create_beside(&target)?;
        let atomic = AtomicFile { file, rename: Some((temporary, target)) };
        permissions.map_or(Ok(()), |permissions| atomic.file.set_permissions(permissions))?;
        Ok(atomic)
    }

    /// Puts what was written in the old file's place.
    pub fn commit(mut self) -> io::Result<()> {
        if let Some((temporary, target)) = &self.rename {
            self.file.sync_all()?;
            fs::rename(temporary, target)?;
        }
        self.rename = None;
        Ok(())
    }
}

/// The path behind any links, or `None` if it leads through an open descriptor, as `/dev/stdout` does. The file
/// behind one of those belongs to whoever opened it.
fn resolve(path: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = path.parent()?;
        if folder
            .canonicalize()
            .is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
        {
            break;
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Some(path),
        }
    }
    None
}

fn create_beside(target: &Path) -> io::Result<(File, PathBuf)> {
    let mut attempt = 0;
    loop {
        let temporary = target.with_file_name(format!(".life-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            file => return Ok((file?, temporary)),
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some((temporary, _)) = &self.rename {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(temporary);
        }
    }
}
