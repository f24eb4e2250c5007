//! Finds a rule by its spelling or by the name of its file.

use crate::format::limits::Budget;
use crate::format::read::text::{self, after_word};
use crate::format::read::{ReadOptions, unreadable};
use crate::format::{Cause, Diagnostic};
use crate::rule::{Marks, Origin, Rule, RuleError, Rulestring};
use crate::text::{printable, quoted};
use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: usize = 64 << 20;

/// The rule files that came with one pattern.
#[derive(Clone, Copy, Default)]
pub(in crate::format::read) struct Shelf<'a> {
    /// The pattern's text from its first `@RULE` on.
    pub embedded: &'a str,
    /// The path and text of each rule file in its zip.
    pub zipped: &'a [(String, String)],
    /// The folder that it is in.
    pub folder: Option<&'a Path>,
}

/// The folder that a file is in.
pub(in crate::format::read) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where the first line that starts with `@RULE` is.
pub(in crate::format::read) fn first_embedded(text: &str) -> Option<usize> {
    memchr::memmem::find_iter(text.as_bytes(), "@RULE")
        .find(|&at| at == 0 || text[..at].ends_with(['\n', '\r']))
}

/// The name on a rule's first line, its text after that line, and any further rules.
fn split_rule(text: &str) -> Option<(&str, &str, &str)> {
    let text = &text[first_embedded(text)?..];
    let (heading, rest) = text::split_while(text, |c| c != '\n' && c != '\r');
    let (body, others) = rest.split_at(first_embedded(rest).unwrap_or(rest.len()));
    Some((after_word(heading, "@RULE")?, body, others))
}

impl ReadOptions {
    /// Reads a rule, with or without a grid, as [`Rulestring`] does. A name is also sought as a `.rule` file:
    /// beside the `pattern` file that it is meant for, in [`rule_dirs`](Self::rule_dirs), and in an installed Golly.
    pub fn rulestring(&self, text: &str, pattern: Option<&Path>) -> Result<Rulestring, Diagnostic> {
        let (rule, grid) = Rulestring::split(text);
        let shelf =
            Shelf { folder: pattern.filter(|path| path.is_file()).map(folder_of), ..Shelf::default() };
        Rulestring::with_grid(shelf.rule(rule, self).map_err(|error| error.located_in(""))?, grid)
            .map_err(refusal)
    }
}

fn refusal(error: RuleError) -> Diagnostic {
    Diagnostic::new(Cause::Rule, error.to_string())
}

/// Whether it can only be the name of a file within a folder.
fn is_file_name(name: &str) -> bool {
    let is_plain = !name.starts_with('.') && !name.contains(['/', '\\', ':']) && printable(name) == name;
    is_plain && (1..=200).contains(&name.len())
}

impl Shelf<'_> {
    /// The user's own file comes before a well-known name, since it says what its author meant by that name.
    pub fn rule(&self, text: &str, options: &ReadOptions) -> Result<Rule, Diagnostic> {
        let name = text.trim();
        let built_in = name.parse::<Rule>();
        if !is_file_name(name) || built_in.is_ok() && Marks::split(name).is_some() {
            return built_in.map_err(|error| refusal(error).at(text));
        }
        let mut folders = self.folders(options);
        folders.retain(|(_, home)| built_in.is_err() || *home != Home::Golly);
        match (self.read(name, &folders, options)?, built_in) {
            (Some(rule), Ok(known)) if rule.acts_as(&known) => Ok(known),
            (Some(rule), _) | (None, Ok(rule)) => Ok(rule),
            (None, Err(RuleError::Unknown(_))) => Err(self.missing(name, &folders).at(text)),
            (None, Err(error)) => Err(refusal(error).at(text)),
        }
    }

    fn read(
        &self,
        name: &str,
        folders: &[Folder],
        options: &ReadOptions,
    ) -> Result<Option<Rule>, Diagnostic> {
        let mut embedded =
            std::iter::successors(split_rule(self.embedded), |&(.., others)| split_rule(others));
        if let Some((_, body, _)) = embedded.find(|&(embedded, ..)| embedded == name) {
            return super::read(name, body, Home::Pattern.origin(body), || None).map(Some);
        }
        let Some(Found { path, text, home }) = self.find(name, folders, options)? else { return Ok(None) };
        let shared = || self.find(&format!("{}-shared", name.rsplit_once('-')?.0), folders, options).ok()?;
        let rule = match split_rule(&text) {
            Some((_, body, _)) => super::read(name, body, home.origin(body), || Some(shared()?.text)),
            None => Err(Diagnostic::malformed(&text, "a rule file starts with @RULE and its name")),
        };
        rule.map(Some).map_err(|error| error.located_in(&text).in_file(&path))
    }

    fn folders(&self, options: &ReadOptions) -> Vec<Folder> {
        let of_golly = golly_folders();
        let given = options.rule_dirs.iter().map(|folder| {
            let real = folder.canonicalize().unwrap_or_default();
            let known = of_golly.iter().find(|(known, _)| *known == real);
            (folder.clone(), known.map_or(Home::Folder, |&(_, home)| home))
        });
        let beside = self.folder.map(|folder| (folder.into(), Home::Pattern));
        beside.into_iter().chain(given).chain(of_golly.clone()).collect()
    }

    fn find(
        &self,
        name: &str,
        folders: &[Folder],
        options: &ReadOptions,
    ) -> Result<Option<Found>, Diagnostic> {
        let file = format!("{name}.rule");
        if let Some((path, text)) =
            self.zipped.iter().find(|(path, _)| path.rsplit('/').next() == Some(&file))
        {
            return Ok(Some(Found { path: path.clone(), text: text.clone(), home: Home::Pattern }));
        }
        let mut paths = folders.iter().map(|(folder, home)| (folder.join(&file), *home));
        let Some((path, home)) = paths.find(|(path, _)| path.is_file()) else { return Ok(None) };
        let name = path.to_string_lossy();
        let text = text_of(&path, options.memory).map_err(|error| error.in_file(&name))?;
        Ok(Some(Found { path: name.into(), text, home }))
    }

    fn missing(&self, name: &str, folders: &[Folder]) -> Diagnostic {
        let mut places: Vec<String> = self.zipped.iter().take(1).map(|_| "the zip".into()).collect();
        for folder in folders.iter().map(|(folder, _)| folder.display().to_string()) {
            if !places.contains(&folder) {
                places.push(folder);
            }
        }
        let sought = match &places[..] {
            [] => "there is no folder of rules to look in, and Golly is not installed".into(),
            places => format!("there is no {name}.rule in {}", places.join(" or ")),
        };
        Diagnostic::new(Cause::Rule, format!("unknown rule {}: {sought}", quoted(name)))
            .advise("write a rule as in B3/S23, or put its file beside the pattern or in a folder of rules")
    }
}

type Folder = (PathBuf, Home);

/// Whose a rule file is.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Pattern,
    Folder,
    Golly,
}

impl Home {
    fn origin(self, text: &str) -> Origin {
        match self {
            Home::Pattern => Origin::Pattern(text.into()),
            Home::Folder => Origin::Folder(text.into()),
            Home::Golly => Origin::Golly,
        }
    }
}

struct Found {
    path: String,
    text: String,
    home: Home,
}

fn text_of(path: &Path, memory: usize) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(|error| unreadable(&error))?;
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("it is past the limit of {} MiB for a rule file", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::new(Cause::Limit, message));
    }
    text::decode(bytes, &mut Budget::new(memory))
}

/// Where Golly keeps its user's rules, and then its own, as far as those folders exist.
fn golly_folders() -> Vec<Folder> {
    let homes = [
        ("HOME", ".golly"),
        ("HOME", ".local/share/golly"),
        ("HOME", "Library/Application Support/Golly"),
        ("APPDATA", "Golly"),
    ];
    let users =
        homes.into_iter().filter_map(|(home, folder)| Some(Path::new(&env::var_os(home)?).join(folder)));
    let path = env::var_os("PATH").unwrap_or_default();
    let programs = env::split_paths(&path)
        .flat_map(|folder| ["golly", "bgolly", "Golly.exe"].map(|program| folder.join(program)))
        .filter_map(|program| Some(program.canonicalize().ok()?.parent()?.to_owned()))
        .flat_map(|folder| [folder.with_file_name("share").join("golly"), folder]);
    let installed = programs.chain(["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from));
    let folders =
        users.map(|folder| (folder, Home::Folder)).chain(installed.map(|folder| (folder, Home::Golly)));
    folders.filter_map(|(folder, home)| Some((folder.join("Rules").canonicalize().ok()?, home))).collect()
}
