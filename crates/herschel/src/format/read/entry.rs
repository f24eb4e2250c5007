//! A file's patterns, one by one. Each is found only when the one before it is asked for the next.

use super::cut::{Cut, Whole, first_cut};
use super::draft::DraftDocument;
use super::rule_file::{RuleSources, embedded};
use super::text::{filled_lines, is_comment};
use super::unpack::{Unpacked, Unpacker};
use super::{Parsed, ReadOptions, draw};
use crate::format::limits::MemoryBudget;
use crate::format::{Cause, Diagnostic, Format};
use crate::os::{self, PathKind};
use crate::text::printable;
use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One of the patterns of a file or a zip, for [`ReadOptions::read_entry`]. It keeps the file's text in memory.
///
/// ```
/// let options = herschel::ReadOptions::default();
/// let first = options.parse("", "#N blinker\n3o!\n#N block\n2o$2o!")?.entry.unwrap();
/// let second = first.all().nth(1).unwrap();
/// assert_eq!((second.number(), second.title()), (2, "block".into()));
/// assert_eq!(options.read_entry(&second)?.document.pattern.population(), 4u32.into());
/// # Ok::<(), herschel::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Entry {
    file: Arc<File>,
    number: usize,
    /// Which of the file's texts it is in, where, and where the next pattern of that text starts.
    text: usize,
    range: Range<usize>,
    next: Option<usize>,
}

/// A file, unpacked.
struct File {
    name: String,
    /// A picture has one empty text.
    picture: Option<Vec<u8>>,
    texts: Vec<Text>,
    /// The name and text of each rule file in a zip.
    rules: Vec<(String, String)>,
    folder: Option<PathBuf>,
    has_other_members: bool,
    options: ReadOptions,
    budget: MemoryBudget,
}

/// The text of a file, or of a zip's member.
struct Text {
    name: String,
    text: String,
    /// Where the rules after its patterns start.
    rules: usize,
    whole: Whole,
}

impl Text {
    fn new((name, mut text): (String, String)) -> Self {
        let rules = embedded::uncomment(&mut text);
        Self { whole: Whole::of_file(&text[..rules]), name, text, rules }
    }
}

impl Entry {
    /// The `size` is 0 if it is not known, and rules are also sought in the `folder`.
    pub(crate) fn first(
        name: &str,
        (mut input, size): (impl Read, u64),
        folder: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Entry, Diagnostic> {
        let mut budget = MemoryBudget::new(options.memory);
        let in_file = |diagnostic: Diagnostic| diagnostic.in_file(name);
        let mut unpacker = Unpacker::new(&mut budget);
        let bytes = unpacker.bytes_of(&mut input, size).map_err(in_file)?;
        let (picture, unpacked) = if Format::is_image(&bytes) {
            (Some(bytes), Unpacked::default())
        } else {
            options.refuse_image_options(name)?;
            (None, unpacker.text_of(name, bytes).map_err(in_file)?)
        };
        let texts = [(unpacked.name, unpacked.text)].into_iter().chain(unpacked.more);
        let file = File {
            name: name.into(),
            picture,
            texts: texts.map(Text::new).collect(),
            rules: unpacked.rules,
            folder: folder.map(Into::into),
            has_other_members: unpacked.is_partial,
            options: options.clone(),
            budget,
        };
        Ok(Entry::at(Arc::new(file), 1, 0, 0))
    }

    fn at(file: Arc<File>, number: usize, text: usize, start: usize) -> Entry {
        let Text { text: all, rules, whole, .. } = &file.texts[text];
        let (end, next) = match first_cut(&all[start..*rules], *whole) {
            Some(Cut { end, next }) => (start + end, Some(start + next)),
            None => (*rules, None),
        };
        Entry { file, number, text, range: start..end, next }
    }

    /// All the patterns of its file, from the first.
    pub fn all(&self) -> impl Iterator<Item = Entry> + use<> {
        std::iter::successors(Some(Entry::at(self.file.clone(), 1, 0, 0)), |entry| {
            let (text, start) = entry.next.map_or((entry.text + 1, 0), |next| (entry.text, next));
            (text < entry.file.texts.len())
                .then(|| Entry::at(entry.file.clone(), entry.number + 1, text, start))
        })
    }

    /// Its place in the file, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether its file has no other pattern.
    pub fn is_alone(&self) -> bool {
        self.number == 1 && self.next.is_none() && self.file.texts.len() == 1
    }

    /// What to call it in a list, in at most 100 characters: its name, its zip's member, a comment or its first line.
    pub fn title(&self) -> String {
        let Text { name, text, .. } = &self.file.texts[self.text];
        let lines = filled_lines(&text[self.range.clone()]);
        let labelled = |labels: &[&str]| {
            let heading = lines.clone().take_while(|line| is_comment(line));
            heading.filter_map(|line| labels.iter().find_map(|label| line.strip_prefix(label))).next()
        };
        let member = name.strip_prefix(&self.file.name).and_then(|rest| rest.strip_prefix('/'));
        let title = labelled(&["#N ", "!Name:"]).or(member).or_else(|| labelled(&["#C ", "#D ", "# ", "!"]));
        let title = title.or(lines.clone().find(|line| !is_comment(line))).unwrap_or_default();
        printable(&format!("{:.100}", title.trim_start()))
    }

    /// The options with which its file was opened.
    pub fn options(&self) -> &ReadOptions {
        &self.file.options
    }

    /// The file of a source that may end in a number: `a.rle` for `a.rle#2`, unless a file has that very name.
    pub fn file_of(source: &Path) -> &Path {
        Entry::split(source).0
    }

    pub(crate) fn split(source: &Path) -> (&Path, Option<usize>) {
        let split = source.to_str().and_then(|source| source.rsplit_once('#')).filter(|(file, number)| {
            !number.is_empty()
                && number.bytes().all(|byte| byte.is_ascii_digit())
                && os::kind_of(source).is_none()
                && os::kind_of(file.as_ref()).is_some_and(|kind| kind != PathKind::Folder)
        });
        split.map_or((source, None), |(file, number)| {
            (file.as_ref(), Some(number.parse().unwrap_or(usize::MAX)))
        })
    }

    /// The entry of its file that has this number.
    pub(crate) fn pick(&self, number: usize) -> Result<Entry, Diagnostic> {
        self.all().find(|entry| entry.number == number).ok_or_else(|| {
            let message = match self.all().count() {
                1 => "it holds only one pattern".into(),
                count => format!("its patterns are numbered from #1 to #{count}"),
            };
            Diagnostic::new(Cause::NotAPattern, message).in_file(&self.file.name)
        })
    }

    /// The warning for whoever took a file of several patterns for one.
    pub(crate) fn others_ignored(&self) -> Option<Diagnostic> {
        let Text { name, text, .. } = &self.file.texts[self.text];
        let warning = Diagnostic::new(Cause::Several, "a second pattern follows the first, and is ignored")
            .advise("FILE#2 is the second pattern of a file, and FILE#1 the first");
        match self.next {
            Some(next) => Some(warning.at(&text[next..]).located_in(text).in_file(name)),
            None => (!self.is_alone()).then(|| warning.in_file(&self.file.name)),
        }
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> String {
        let name =
            if self.file.picture.is_some() { &self.file.name } else { &self.file.texts[self.text].name };
        let shares_text = self.range.start > 0 && !name.is_empty() && *name == self.file.name;
        if shares_text { format!("{name}#{}", self.number) } else { name.clone() }
    }

    pub(crate) fn parse(&self, options: &ReadOptions) -> Result<Parsed, Diagnostic> {
        let (file, name) = (&*self.file, self.name());
        if let Some(bytes) = &file.picture {
            let reading = options.read_image(&name, bytes, file.budget.left());
            return Ok((reading.map_err(|error| error.in_file(&name))?, None));
        }
        let Text { text, rules, .. } = &file.texts[self.text];
        let locate = |diagnostic: Diagnostic| diagnostic.located_in(text).in_file(&name);
        let (pattern, embedded) = (&text[self.range.clone()], &text[*rules..]);
        if pattern.trim().is_empty() && !embedded.is_empty() {
            let error = Diagnostic::new(Cause::NotAPattern, "this is a rule, with no pattern before it");
            return Err(locate(error.at(embedded).advise("open a pattern that names the rule")));
        }
        let mut draft = DraftDocument::new(options, file.budget.clone());
        draft.rule_sources = RuleSources { embedded, zipped: &file.rules, folder: file.folder.as_deref() };
        draft.is_partial = file.has_other_members || !self.is_alone();
        let format = draw(pattern, &mut draft).map_err(locate)?;
        let is_rule_kept = options.rule.as_ref().unwrap_or(&draft.document.rule).file_text().is_some();
        draft.is_partial |= embedded::rules(embedded).count() > usize::from(is_rule_kept);
        let prefix = draft.apgcode_prefix.map(String::from);
        let mut reading = draft.into_reading(Some(format), locate)?;
        reading.entry = (!self.is_alone()).then(|| self.clone());
        Ok((reading, prefix))
    }
}

impl PartialEq for Entry {
    /// Whether it has the same number and text.
    fn eq(&self, other: &Entry) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| (it.number, &it.file.texts[it.text].text[it.range.clone()]));
        ours == theirs
    }
}

impl Eq for Entry {}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Entry({}#{})", self.file.name, self.number)
    }
}
