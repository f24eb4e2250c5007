//! From what people type to a pattern: a file, a name, a code, a recipe or the cells themselves.

mod lettering;
mod reading;
mod shell;
#[cfg(test)]
mod tests;

use crate::catalogue::{Builtin, Recipe};
use crate::format::{Cause, Diagnostic, Document, Entry, Format, ReadOptions, Reading};
use crate::os::{self, PathKind};
use crate::soup::Symmetry;
use crate::text::quoted;
use std::ffi::OsStr;
use std::path::Path;

impl Document {
    /// The pattern that a file, a name or any other [source](ReadOptions::resolve) gives.
    pub fn resolve(source: impl AsRef<OsStr>) -> Result<Document, Diagnostic> {
        Ok(ReadOptions::default().resolve(source)?.document)
    }
}

impl ReadOptions {
    /// Finds a pattern as the command line does. The source is the first of these that it can be:
    ///
    /// 1. `-` for standard input, or a file, which may be a picture. `FILE#2` is the second pattern of a file or zip.
    /// 2. The name of a [`Builtin`].
    /// 3. An apgcode, with or without its rule: `xq4_153`, `xq4_153/b3s23`.
    /// 4. `random:WxH[:DENSITY[:SEED]]`, the same on every machine, or a census's `soup:SYMMETRY:SEED`.
    /// 5. `text:WORDS`, for those letters in live cells. A line ends at a newline or at `\n`.
    /// 6. The text of a pattern, such as `bo$2bo$3o!` or `.O./..O/OOO`.
    ///
    /// Since it reads files, give text from strangers to [`Self::resolve_text`] instead.
    pub fn resolve(&self, source: impl AsRef<OsStr>) -> Result<Reading, Diagnostic> {
        let path = Path::new(source.as_ref());
        let kind = os::kind_of(Entry::file_of(path));
        let is_file = matches!(kind, Some(PathKind::File | PathKind::Stream));
        let Some(text) = path.to_str().filter(|_| !is_file || path.as_os_str() == "-") else {
            return self.open(path);
        };
        if text == "-" {
            self.read("standard input", os::standard_input())
        } else if let Some(named) = self.named(text) {
            named
        } else if kind == Some(PathKind::Folder) || has_extension(path) {
            self.open(path)
        } else {
            let reading = self.spelt(text, "a file, a built-in pattern")?;
            let doubt = shell::eaten_by_shell(text).filter(|_| reading.format == Some(Format::Rle));
            self.with_doubt(reading, doubt)
        }
    }

    /// The patterns of a file, or of standard input for `-`, each still to be read. It is `None` for any other
    /// [source](Self::resolve), and for `FILE#2`.
    pub fn entries(&self, source: &OsStr) -> Result<Option<impl Iterator<Item = Entry> + use<>>, Diagnostic> {
        let first = match os::kind_of(source.as_ref()) {
            _ if source == "-" => Entry::first("standard input", (os::standard_input(), 0), None, self)?,
            Some(PathKind::File | PathKind::Stream) => self.first_entry(source.as_ref())?,
            _ => return Ok(None),
        };
        Ok(Some(first.all()))
    }

    /// The same as [`Self::resolve`], but the text is never taken for a path or for standard input.
    pub fn resolve_text(&self, text: &str) -> Result<Reading, Diagnostic> {
        self.named(text).unwrap_or_else(|| self.spelt(text, "a built-in pattern"))
    }

    /// A built-in pattern or a recipe, if the text is meant as one.
    fn named(&self, text: &str) -> Option<Result<Reading, Diagnostic>> {
        if let Some(builtin) = Builtin::named(text) {
            Some(self.place(builtin.name(), builtin.document(), None))
        } else if let Some(recipe) = after("random", text) {
            Some(self.random(recipe))
        } else if let Some(words) = after("text", text) {
            Some(self.lettering(words))
        } else {
            after("soup", text).map(|recipe| self.soup(recipe))
        }
    }

    /// Cells or an apgcode. An error names what else was `tried`.
    fn spelt(&self, text: &str, tried: &str) -> Result<Reading, Diagnostic> {
        match self.parse("", text) {
            Err(error) if error.cause() == Cause::NotAPattern && could_be_name(text) => {
                Err(unknown(text, tried))
            }
            typed => typed,
        }
    }

    fn random(&self, recipe: &str) -> Result<Reading, Diagnostic> {
        let recipe: Recipe = recipe.parse()?;
        let name = recipe.to_string();
        let (pattern, frame) = recipe.draw(&self.corner_for(&recipe.frame()), self.memory)?;
        let reading =
            self.place(&name, Document { name: Some(name.clone()), ..pattern.into() }, Some(frame))?;
        Ok(Reading { is_seed_chosen: recipe.is_seed_chosen, ..reading })
    }

    fn lettering(&self, words: &str) -> Result<Reading, Diagnostic> {
        let shades = lettering::draw(words)?;
        let name = words.replace("\\n", " ").split_whitespace().collect::<Vec<_>>().join(" ");
        self.place_lettering(name, shades)
    }

    fn soup(&self, recipe: &str) -> Result<Reading, Diagnostic> {
        let malformed = |cause: String| {
            Diagnostic::new(Cause::Malformed, cause).advise("write soup:SYMMETRY:SEED, as in soup:C1:k_abc42")
        };
        let (symmetry, seed) =
            recipe.split_once(':').ok_or_else(|| malformed("a soup needs a symmetry and a seed".into()))?;
        let symmetry = symmetry.parse::<Symmetry>().map_err(|error| malformed(error.to_string()))?;
        if symmetry == Symmetry::STDIN {
            let error = Diagnostic::new(Cause::NotAPattern, "no seed makes a pattern that was supplied");
            return Err(error.advise("its haul has its cells, under \"patterns\""));
        }
        let name = format!("soup:{symmetry}:{seed}");
        self.place(&name, Document { name: Some(name.clone()), ..symmetry.soup(seed).into() }, None)
    }
}

/// What follows `word:`. The word alone counts too, so that its form can be explained.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let (first, rest) = text.split_once(':').unwrap_or((text, ""));
    first.eq_ignore_ascii_case(word).then_some(rest)
}

/// Whether it ends as only a file's name does. Rows such as `.OO` and `x.xx` do not.
fn has_extension(path: &Path) -> bool {
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && extension.bytes().any(|byte| byte.is_ascii_alphabetic() && !b"oOxX".contains(&byte))
}

/// If not, it was meant as cells, and the reader says best what is wrong with them.
fn could_be_name(text: &str) -> bool {
    text.is_empty() || text.chars().any(|c| c.is_alphabetic() && !"boO".contains(c))
}

fn unknown(text: &str, tried: &str) -> Diagnostic {
    let message = format!("{} is not {tried} or the text of a pattern", quoted(text));
    let error = Diagnostic::new(Cause::NotAPattern, message);
    let names: Vec<_> = Builtin::nearest(text).iter().map(|near| quoted(near.name())).collect();
    if names.is_empty() { error } else { error.advise(format!("did you mean {}?", names.join(" or "))) }
}
