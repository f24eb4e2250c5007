//! Takes a file out of gzip and zip, in memory and within limits.

use super::{detect, text, unreadable};
use crate::format::limits::{MAX_BYTES, MemoryBudget};
use crate::format::{Cause, Diagnostic};
use std::io::{self, Cursor, Read};

#[derive(Default)]
pub(super) struct Unpacked {
    pub name: String,
    pub text: String,
    /// The name and text of each other member of a zip that holds patterns.
    pub more: Vec<(String, String)>,
    /// The name and text of each rule file that was in a zip with it.
    pub rules: Vec<(String, String)>,
    /// Whether a zip held other files too.
    pub is_partial: bool,
}

pub(super) struct Unpacker<'a> {
    budget: &'a mut MemoryBudget,
    /// Counted over all layers and members, so that no nesting takes long.
    unpacked: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(budget: &'a mut MemoryBudget) -> Self {
        Unpacker { budget, unpacked: 0 }
    }

    /// The input, without any gzip. `size` is the input's, or 0 if that is not known.
    pub fn bytes_of(&mut self, input: &mut dyn Read, size: u64) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.read_all(input, size, |error| unreadable(&error))?;
        self.unpacked = 0;
        self.gunzip(bytes)
    }

    /// The text in those bytes.
    pub fn text_of(&mut self, name: &str, bytes: Vec<u8>) -> Result<Unpacked, Diagnostic> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
            self.patterns_in(name, &bytes)
        } else {
            Ok(Unpacked { name: name.into(), text: text::decode(bytes, self.budget)?, ..Unpacked::default() })
        }
    }

    fn read_all(
        &mut self,
        input: &mut dyn Read,
        size: u64,
        failure: impl Fn(io::Error) -> Diagnostic,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let mut known = usize::try_from(size).unwrap_or(usize::MAX);
        loop {
            if known > MAX_BYTES - self.unpacked {
                let message = format!("it is past the limit of {} GiB for a file, unpacked", MAX_BYTES >> 30);
                return Err(Diagnostic::new(Cause::Limit, message));
            }
            self.budget.check(known)?;
            // One byte more than is allowed shows whether the input goes on.
            let allowed = self.budget.left().min(MAX_BYTES - self.unpacked);
            let room = known.max(bytes.len() * 2).max(1 << 12).min(allowed) + 1 - bytes.len();
            let no_memory = |_| Diagnostic::new(Cause::Memory, "the system has too little memory to read it");
            bytes.try_reserve_exact(room).map_err(no_memory)?;
            if input.take(room as u64).read_to_end(&mut bytes).map_err(&failure)? < room {
                bytes.shrink_to_fit();
                self.unpacked += bytes.len();
                return self.budget.spend(bytes.len()).map(|()| bytes);
            }
            known = bytes.len();
        }
    }

    fn gunzip(&mut self, mut bytes: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        // Servers that compress what is already compressed leave a second layer.
        const MOST_LAYERS: usize = 3;
        for _ in 0..MOST_LAYERS {
            if bytes.starts_with(&[0x1f, 0x8b]) {
                let mut stream = flate2::bufread::MultiGzDecoder::new(&bytes[..]);
                let inner = self.read_all(&mut stream, 0, |error| damaged("gzip stream", error))?;
                self.budget.refund(bytes.len());
                bytes = inner;
            }
        }
        Ok(bytes)
    }

    /// The members of a zip that are patterns.
    fn patterns_in(&mut self, zip_name: &str, zip: &[u8]) -> Result<Unpacked, Diagnostic> {
        let mut archive = zip::ZipArchive::new(Cursor::new(zip)).map_err(|error| damaged("zip", error))?;
        let (mut patterns, mut quoting, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let mut rules = Vec::new();
        for index in 0..archive.len() {
            let mut member = archive.by_index(index).map_err(|error| damaged("zip", error))?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            // macOS adds a folder of its own, with a twin of each file.
            if member.is_dir() || name.starts_with("__MACOSX/") {
                continue;
            }
            let bytes = self.read_all(&mut member, 0, |error| damaged("zip", error))?;
            let text = text::decode(self.gunzip(bytes)?, self.budget)?;
            if [".rule", ".table", ".tree", ".colors", ".icons"].iter().any(|end| name.ends_with(end)) {
                rules.push((format!("{zip_name}/{name}"), text));
                others.push(name);
                continue;
            }
            // A script may quote a pattern without being one.
            let is_program = [".lua", ".py", ".pl"].iter().any(|end| name.to_lowercase().ends_with(end));
            match detect::detect(&text).map(|found| found.prose.is_some()) {
                Ok(false) => patterns.push((name, text)),
                Ok(true) if !is_program => quoting.push((name, text)),
                _ => others.push(name),
            }
        }
        let is_partial = patterns.len() + quoting.len() + others.len() > 1;
        let patterns = if patterns.is_empty() { quoting } else { patterns };
        let mut patterns = patterns.into_iter().map(|(member, text)| (format!("{zip_name}/{member}"), text));
        let message = match patterns.next() {
            Some((name, text)) => {
                return Ok(Unpacked { name, text, more: patterns.collect(), rules, is_partial });
            }
            None if others.is_empty() => "the zip is empty".into(),
            None => format!("the zip holds no pattern, only {}", listed(others.iter())),
        };
        Err(Diagnostic::new(Cause::NotAPattern, message))
    }
}

fn listed<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    let shown: Vec<String> = names.by_ref().take(20).map(|name| crate::text::quoted(name)).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn damaged(what: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Cause::Malformed, format!("the {what} cannot be unpacked: {error}"))
        .advise("if it was cut short or damaged, fetch or save it again")
}
