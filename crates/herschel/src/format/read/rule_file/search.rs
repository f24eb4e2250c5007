//! Finds a rule by its spelling or by the name of its file.

use super::embedded;
use crate::format::limits::MemoryBudget;
use crate::format::read::unpack::{self, Unpacked};
use crate::format::read::{ReadOptions, text, unreadable};
use crate::format::{Cause, Diagnostic};
use crate::os::{self, PathKind};
use crate::rule::{Marks, Rule, RuleError, RuleOrigin, Rulestring, Tabular};
use crate::text::{printable, quoted};
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: usize = 64 << 20;

/// Where to find the rule files that came with a pattern.
#[derive(Clone, Copy, Default)]
pub(in crate::format::read) struct RuleSources<'a> {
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

impl ReadOptions {
    /// Reads a rule, with or without a grid, as [`Rulestring`] does. A name is also sought as a `.rule` file: in
    /// and beside the `pattern` file that it is meant for, in [`rule_dirs`](Self::rule_dirs), and in an installed
    /// Golly.
    pub fn rulestring(&self, text: &str, pattern: Option<&Path>) -> Result<Rulestring, Diagnostic> {
        let (rule, grid) = Rulestring::split(text);
        let pattern = pattern.map(crate::Entry::file_of);
        let pattern =
            pattern.filter(|path| os::kind_of(path) == Some(PathKind::File) && is_file_name(rule.trim()));
        // A fault in the pattern's file is reported when that is opened.
        let Unpacked { name, mut text, rules, .. } =
            pattern.and_then(|path| self.unpacked(path)).unwrap_or_default();
        let start = embedded::uncomment(&mut text);
        let rule_sources =
            RuleSources { embedded: &text[start..], zipped: &rules, folder: pattern.map(folder_of) };
        let rule = rule_sources.rule(rule, self).map_err(|error| {
            let error = error.located_in(&text);
            if error.location().is_some() { error.in_file(&name) } else { error }
        })?;
        Rulestring::with_grid(rule, grid).map_err(refusal)
    }

    /// Reads the content of the file `name.rule`. No other file is opened.
    ///
    /// ```
    /// let mut options = herschel::ReadOptions::default();
    /// let file = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    /// options.rules.push(options.read_rule("Still", file.as_bytes())?);
    /// assert_eq!(options.parse("", "x = 2, y = 1, rule = Still\nAB!")?.document.rule.states(), 3);
    /// # Ok::<(), herschel::Diagnostic>(())
    /// ```
    pub fn read_rule(&self, name: &str, content: &[u8]) -> Result<Rule, Diagnostic> {
        if !is_file_name(name) || name.trim() != name {
            return Err(Diagnostic::new(Cause::Rule, format!("{} cannot be a rule's name", quoted(name))));
        }
        let path = format!("{name}.rule");
        let text = decode(content.into(), self.memory).map_err(|error| error.in_file(&path))?;
        RuleFile { path, text, owner: Owner::User }.read(name, self.memory, &|| None)
    }

    fn unpacked(&self, path: &Path) -> Option<Unpacked> {
        let (mut file, size) = os::open(path).ok()?;
        let mut budget = MemoryBudget::new(self.memory);
        let mut unpacker = unpack::Unpacker::new(&mut budget);
        let bytes = unpacker.bytes_of(&mut file, size).ok()?;
        unpacker.text_of(&path.to_string_lossy(), bytes).ok()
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

fn unknown(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Cause::Rule, format!("unknown rule {}: {cause}", quoted(name)))
        .advise("write a rule as in B3/S23, or put its file beside the pattern or in a folder of rules")
}

impl RuleSources<'_> {
    /// The user's own file comes before a well-known name, since it says what its author meant by that name. Any
    /// file comes before one of LifeViewer's names.
    pub fn rule(&self, text: &str, options: &ReadOptions) -> Result<Rule, Diagnostic> {
        let file = text.trim().strip_suffix(".rule");
        let name = file.unwrap_or(text.trim());
        let built_in = name.parse::<Rule>();
        let is_unknown = matches!(built_in, Err(RuleError::Unknown(_)));
        // `/owner/Drift` starts like a rulestring, but even a malformed rulestring has digits.
        let has_counts = name.split('/').take(2).any(|part| part.contains(|c: char| c.is_ascii_digit()));
        let is_no_spelling = is_unknown || file.is_some() || built_in.is_err() && !has_counts;
        if is_no_spelling && name.contains(['/', '\\']) {
            return Err(
                unknown(text.trim(), "a rule file is given by its name, and a path is refused").at(text)
            );
        }
        let built_in = built_in.map_err(|error| refusal(error).at(text));
        if !is_file_name(name) {
            return built_in;
        }
        let known = built_in.as_ref().ok().filter(|_| !Rule::is_alias(name));
        if known.is_some() && Marks::split(name).is_some() {
            return built_in;
        }
        let folders = self.folders(options, known.is_none() || file.is_some());
        let files = RuleFiles { sources: *self, folders, options };
        let found = match files.read(name)? {
            None if known.is_none() && file.is_none() => {
                files.marked(name)?.map_or_else(|| files.old(name), |rule| Ok(Some(rule)))?
            }
            found => found,
        };
        match found {
            Some(rule) if known.is_none_or(|known| !rule.acts_as(known)) => Ok(rule),
            None if is_unknown || file.is_some() => Err(files.missing(name).at(text)),
            None if !name.contains(',') => built_in.map_err(|error| {
                error.advise(format!("if it is a name, put {name}.rule beside the pattern"))
            }),
            _ => built_in,
        }
    }

    /// The user's folders, and perhaps `all` the others.
    fn folders(&self, options: &ReadOptions, all: bool) -> Vec<RuleFolder> {
        let of_user = os::golly_user_rule_folders().map(|folder| (folder, Owner::User));
        let installed = os::golly_rule_folders().map(|folder| (folder, Owner::Golly));
        let of_golly: Vec<RuleFolder> = of_user.chain(installed).collect();
        let given = options.rule_dirs.iter().map(|folder| {
            let real = os::real_path(folder).unwrap_or_default();
            let known = of_golly.iter().find(|(known, _)| *known == real);
            (folder.clone(), known.map_or(Owner::User, |&(_, owner)| owner))
        });
        let beside = self.folder.map(|folder| (folder.into(), Owner::User));
        let folders = beside.into_iter().chain(given).chain(of_golly.clone());
        // An unpacked zip may have its rule above its folders of patterns.
        let above = self.folder.filter(|_| all).map(|folder| (folder.join(".."), Owner::User));
        folders.filter(|&(_, owner)| all || owner == Owner::User).chain(above).collect()
    }
}

/// All the places in which a rule's file is sought.
struct RuleFiles<'a> {
    sources: RuleSources<'a>,
    folders: Vec<RuleFolder>,
    options: &'a ReadOptions,
}

impl RuleFiles<'_> {
    /// History or Super over a rule file.
    fn marked(&self, name: &str) -> Result<Option<Rule>, Diagnostic> {
        let Some((plain, marks)) = Marks::split(name).filter(|(plain, _)| is_file_name(plain)) else {
            return Ok(None);
        };
        let marked = |rule: Rule| {
            let too_many = || {
                let message =
                    format!("{marks} follows a rule of two states, and {plain}.rule has {}", rule.states());
                Diagnostic::new(Cause::Rule, message).at(name)
            };
            Ok(Tabular::marked(rule.life_like().ok_or_else(too_many)?, marks).into())
        };
        self.read(plain)?.map(marked).transpose()
    }

    fn read(&self, name: &str) -> Result<Option<Rule>, Diagnostic> {
        let budget = MemoryBudget::new(self.options.memory);
        if let Some((_, body)) = embedded::rules(self.sources.embedded).find(|&(own, _)| own == name) {
            return super::read(name, body, Owner::User.origin(body), budget, &|| None).map(Some);
        }
        let file = format!("{name}.rule");
        let given = self.options.rules.iter().rfind(|rule| rule.to_string() == name);
        if given.is_some() && self.zipped(&file).is_none() {
            return Ok(given.cloned());
        }
        let shared = || Some(self.find(&format!("{}-shared.rule", name.rsplit_once('-')?.0)).ok()??.text);
        self.find(&file)?.map(|file| file.read(name, self.options.memory, &shared)).transpose()
    }

    /// The rule in the files of Golly 2, which had one for each section.
    fn old(&self, name: &str) -> Result<Option<Rule>, Diagnostic> {
        for (ending, heading) in [("table", "\n@TABLE\n"), ("tree", "\n@TREE\n")] {
            let Some(RuleFile { path, text, owner }) = self.find(&format!("{name}.{ending}"))? else {
                continue;
            };
            let colours = self.find(&format!("{name}.colors"))?.map(|file| file.text).unwrap_or_default();
            let colours = colours.replace("color", "").replace("gradient", "").replace('=', " ");
            let body = format!("{heading}{text}\n@COLORS\n{colours}");
            let rule = super::read(
                name,
                &body,
                owner.origin(&body),
                MemoryBudget::new(self.options.memory),
                &|| None,
            );
            return rule.map(Some).map_err(|error| error.located_in(&body[heading.len()..]).in_file(&path));
        }
        Ok(None)
    }

    fn zipped(&self, file: &str) -> Option<&(String, String)> {
        self.sources.zipped.iter().find(|(path, _)| path.rsplit('/').next() == Some(file))
    }

    fn find(&self, file: &str) -> Result<Option<RuleFile>, Diagnostic> {
        if let Some((path, text)) = self.zipped(file) {
            return Ok(Some(RuleFile { path: path.clone(), text: text.clone(), owner: Owner::User }));
        }
        let mut paths = self.folders.iter().map(|(folder, owner)| (folder.join(file), *owner));
        let Some((path, owner)) = paths.find(|(path, _)| os::kind_of(path) == Some(PathKind::File)) else {
            return Ok(None);
        };
        let name = path.to_string_lossy();
        let text = text_of(&path, self.options.memory).map_err(|error| error.in_file(&name))?;
        Ok(Some(RuleFile { path: name.into(), text, owner }))
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let mut places: Vec<String> = self.sources.zipped.iter().take(1).map(|_| "the zip".into()).collect();
        for folder in self.folders.iter().map(|(folder, _)| folder.display().to_string()) {
            if !places.contains(&folder) {
                places.push(folder);
            }
        }
        let sought = match &places[..] {
            [] => "there is no folder of rules to look in, and Golly is not installed".into(),
            places => format!("there is no {name}.rule in {}", places.join(" or ")),
        };
        unknown(name, &sought).for_want_of(name)
    }
}

type RuleFolder = (PathBuf, Owner);

/// Whose a rule file is.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    Golly,
}

impl Owner {
    fn origin(self, text: &str) -> RuleOrigin {
        match self {
            Owner::User => RuleOrigin::File(text.into()),
            Owner::Golly => RuleOrigin::Golly(text.into()),
        }
    }
}

struct RuleFile {
    path: String,
    text: String,
    owner: Owner,
}

impl RuleFile {
    fn read(
        &self,
        name: &str,
        memory: usize,
        shared: &dyn Fn() -> Option<String>,
    ) -> Result<Rule, Diagnostic> {
        let RuleFile { path, text, owner } = self;
        let rule = match embedded::rules(text).next() {
            Some((_, body)) => super::read(name, body, owner.origin(body), MemoryBudget::new(memory), shared),
            None => Err(Diagnostic::malformed(text, "a rule file starts with @RULE and its name")),
        };
        rule.map_err(|error| error.located_in(text).in_file(path))
    }
}

fn text_of(path: &Path, memory: usize) -> Result<String, Diagnostic> {
    let bytes = os::read_at_most(path, MAX_FILE_BYTES as u64 + 1).map_err(|error| unreadable(&error))?;
    decode(bytes, memory)
}

fn decode(bytes: Vec<u8>, memory: usize) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("it is past the limit of {} MiB for a rule file", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::new(Cause::Limit, message));
    }
    text::decode(bytes, &mut MemoryBudget::new(memory))
}
