//! The files that were read, and which of them a save must not replace. Files are compared by identity, so links,
//! other spellings and redirected standard input make no difference.

use herschel::{Document, Entry, Format};
use same_file::Handle;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Each pattern's source, and whether it holds more than was read.
    patterns: Vec<(PathBuf, bool)>,
    rule_folders: Vec<PathBuf>,
    /// The viewer's own file, and its stamp when it was read or last written.
    own_file: Option<(PathBuf, Option<FileStamp>)>,
}

/// A file's length and the time of its last change.
type FileStamp = (u64, SystemTime);

/// What is to be saved.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// With no format, it gets one that loses nothing.
    Pattern(Option<Format>),
    /// A picture, a graph or a table: the pattern cannot be recovered from it.
    Other,
}

impl Inputs {
    pub fn new(rule_folders: Vec<PathBuf>) -> Inputs {
        Inputs { patterns: Vec::new(), rule_folders, own_file: None }
    }

    /// `source` is a PATTERN argument, which need not be a file.
    pub fn add(&mut self, source: &Path, is_partial: bool) {
        let source = Entry::file_of(source);
        self.patterns.push((source.into(), is_partial));
        if source.is_file() {
            self.rule_folders.push(source.with_file_name("."));
        }
    }

    /// The same with more patterns, each given as to [`Self::add`].
    pub fn with(&self, more: &[(PathBuf, bool)]) -> Inputs {
        let mut all = self.clone();
        more.iter().for_each(|(source, is_partial)| all.add(source, *is_partial));
        all
    }

    /// Notes how the viewer's own file stands, if it has just become that or `was_written`.
    pub fn track(&mut self, path: Option<&Path>, was_written: bool) {
        if was_written || path != self.own_file.as_ref().map(|(path, _)| path.as_path()) {
            self.own_file = path.map(|path| (path.into(), stamp(path)));
        }
    }

    /// Whether another program has changed that file since.
    pub fn has_own_file_changed(&self) -> bool {
        self.own_file.as_ref().is_some_and(|(path, seen)| stamp(path) != *seen)
    }

    /// Gives the reason, if saving to this path would destroy something that was read. The content is made
    /// from `document`.
    pub fn check(&self, path: &Path, content: Content, document: &Document) -> Result<(), String> {
        let Some(file) = identity(path) else { return Ok(()) };
        let is_same = |other: Option<Handle>| other.as_ref() == Some(&file);
        for (source, is_partial) in &self.patterns {
            let source = if source == "-" { Handle::stdin().ok() } else { identity(source) };
            match (is_same(source), content) {
                (true, Content::Other) => {
                    return Err("it holds a pattern that was read, which would be lost".into());
                }
                (true, _) if *is_partial => {
                    return Err("only part of it was read, and the rest would be lost".into());
                }
                (true, Content::Pattern(Some(format))) => {
                    if let Some(loss) = loss(document, format) {
                        return Err(format!("it was read, and {loss}"));
                    }
                }
                _ => {}
            }
        }
        // The name alone covers the rules in Golly's folders.
        let is_rule = path.canonicalize().is_ok_and(|path| is_rule_name(&path))
            || self.rule_files().any(|rule| is_same(identity(&rule)));
        if is_rule { Err("it is a rule file, which would be lost".into()) } else { Ok(()) }
    }

    fn rule_files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = self.rule_folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| is_rule_name(path))
    }
}

/// What the format cannot keep of the document, or of the states that it may have once it has run.
fn loss(document: &Document, format: Format) -> Option<String> {
    let lacks_states = document.rule.states() > 2 && matches!(format, Format::Plaintext | Format::Life106);
    let loss = document.losses(format).first().map(|loss| loss.message().to_owned());
    loss.or_else(|| lacks_states.then(|| format!("{format} cannot keep the rule's states above 1")))
}

/// `None` unless it is a plain file. Writing to a device destroys nothing, and opening a pipe could block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn stamp(path: &Path) -> Option<FileStamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn is_rule_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rule")
}
