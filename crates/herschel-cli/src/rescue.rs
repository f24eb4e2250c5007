//! Keeping a pattern that cannot be saved where it should be.

use herschel::{Document, Format};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

/// Saves to a new file, in the working folder or failing that among the temporary files, in a format that loses
/// nothing.
pub fn rescue(document: &Document, stem: &str) -> io::Result<PathBuf> {
    let format = document.lossless_format();
    let extension = if format == Format::Rle { "rle" } else { "mc" };
    let save = |folder: PathBuf| {
        let mut paths = (1..).map(|number| folder.join(format!("unsaved-{number}-{stem}.{extension}")));
        let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let written = document.write(File::create_new(&path)?, format);
        // Half a file would pass for the whole.
        written.inspect_err(|_| drop(fs::remove_file(&path))).map_err(io::Error::other)?;
        Ok(path)
    };
    save(PathBuf::new()).or_else(|_: io::Error| save(std::env::temp_dir()))
}
