//! Lines that hold no cells: comments, and the directives that look like them.

use super::declared::declared_rule;
use super::draft::{DraftDocument, Placement};
use super::text::{after_word, key_and_rest, pair, split_value, strip_prefix};
use super::weights;
use crate::format::{Cause, Diagnostic};
use crate::geometry::Point;
use crate::num::{Coord, MAX_BITS};
use crate::rule::{RuleError, Rulestring};
use crate::text::printable;

impl<'a> DraftDocument<'a> {
    /// Takes a line that may give the cells' position or generation, or else is a [note](Self::note).
    pub fn heading(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let line = line.trim();
        if let Some(fields) = extension(line) {
            return self.position_and_generation(fields);
        }
        if let Some(corner) = corner(line) {
            // Golly's `#CXRLE` line takes precedence.
            if let Placement::Free { .. } = self.position {
                self.position = Placement::Corner(corner);
            }
            return Ok(());
        }
        let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        after_word(line, "#P").filter(is_number).map_or_else(|| self.note(line), |at| Err(bad_position(at)))
    }

    /// Takes a line among the cells. A position there would start a block of its own.
    pub fn line_among_cells(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        if corner(line).is_some() {
            let error = Diagnostic::malformed(line, "a position cannot be given among these cells");
            return Err(error.advise("put it above them"));
        }
        self.heading(line)
    }

    /// Takes a line that gives the rule, or else is a [comment](Self::comment).
    pub fn note(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        if let Some(row) = weights::row(line) {
            self.budget.spend(2 * size_of::<&str>())?;
            self.weights.push(row);
            return if self.gives_rule { Err(weights::unused(row)) } else { Ok(()) };
        }
        match rule(line.trim()) {
            Some(rule) => self.set_rule(rule),
            None => self.comment(line),
        }
    }

    /// Keeps a line as the name (`#N`), the author (`#O`) or a comment.
    pub fn comment(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let line = line.trim();
        refuse_xlife_directive(line, false)?;
        let labelled = |labels: [&str; 2]| labels.into_iter().find_map(|label| after_label(line, label));
        if let Some(name) = labelled(["#N", "!Name:"]).filter(|_| self.document.name.is_none()) {
            self.document.name = Some(self.kept(name.trim_start())?).filter(|name| !name.is_empty());
        } else if let Some(author) = labelled(["#O", "!Author:"]).filter(|_| self.document.author.is_none()) {
            self.document.author = Some(self.kept(author.trim_start())?).filter(|author| !author.is_empty());
        } else if !line.is_empty() {
            let text = labelled(["#C", "#D"]).or(line.strip_prefix(['#', '!'])).unwrap_or(line);
            self.script.watch(self.document.comments.len(), text);
            self.declared_rules.extend(declared_rule(text).or_else(|| rule(line)));
            let comment = self.kept(text.strip_prefix(' ').unwrap_or(text))?;
            self.document.comments.push(comment);
        }
        Ok(())
    }

    /// Skips `key = value` with a warning, or refuses it if it may be the rule.
    pub fn unknown_field(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        if key.starts_with(['r', 'R']) || value.contains('/') || value.parse::<Rulestring>().is_ok() {
            let error =
                Diagnostic::malformed(key, "this field is unknown, and may be meant to give the rule");
            return Err(error.advise("give the rule as in x = 3, y = 3, rule = B3/S23"));
        }
        self.warn(Diagnostic::doubtful(key, "an unknown field is ignored"));
        Ok(())
    }

    /// Reads `Pos=x,y Gen=n`.
    fn position_and_generation(&mut self, mut rest: &str) -> Result<(), Diagnostic> {
        while !rest.is_empty() {
            let stray = || Diagnostic::malformed(rest, "expected Pos=x,y or Gen=n");
            let (key, after) = key_and_rest(rest).ok_or_else(stray)?;
            let value;
            (value, rest) = split_value(after, ' ');
            if key.eq_ignore_ascii_case("Pos") {
                let (x, y) = pair(value).ok_or_else(|| bad_position(value))?;
                self.script.position = Some(Point::new(&x, &y));
                self.position = Placement::Corner(Point { x, y });
            } else if key.eq_ignore_ascii_case("Gen") {
                self.set_generation(value)?;
            } else {
                self.unknown_field(key, value)?;
            }
        }
        Ok(())
    }

    /// A name or a comment as it is kept: printable, and paid for.
    pub fn kept(&mut self, text: &str) -> Result<String, Diagnostic> {
        // An escape is up to six bytes for one, and the list of comments grows by doubling.
        self.budget.check(text.len().saturating_mul(6))?;
        let text = printable(text);
        self.budget.spend(text.len() + 4 * size_of::<String>()).map(|()| text)
    }
}

/// The fields of Golly's `#CXRLE` line. In plaintext only `!` starts a line that Golly skips.
pub(super) fn extension(line: &str) -> Option<&str> {
    after_word(line.strip_prefix(['#', '!'])?, "CXRLE")
}

/// The place in `#P x y` or `#R x y`.
pub(super) fn corner(line: &str) -> Option<Point> {
    let (x, y) = pair::<Coord>(after_word(line, "#P").or(after_word(line, "#R"))?)?;
    Some(Point { x, y })
}

/// The rule in `#R 23/3`, `#RB3/S23`, `#RULE 23/3` or `!Rule: B3/S23`.
fn rule(line: &str) -> Option<&str> {
    let is_spelling = |rule: &&str| !matches!(rule.parse::<Rulestring>(), Err(RuleError::Unknown(_)));
    let is_no_prose = |rule: &&str| !rule.contains(' ') || is_spelling(rule);
    let tagged = after_word(line, "#R").or_else(|| strip_prefix(line, "#R").filter(is_spelling));
    let labelled = || labelled_rule(line.strip_prefix(['#', '!'])?).filter(is_no_prose);
    // A rule file's name may hold blanks.
    tagged.or(line.strip_prefix("!Rule: ")).or_else(labelled).filter(|rule| !rule.is_empty())
}

/// What follows `Rule`, `Rule:` or `rules =`.
fn labelled_rule(text: &str) -> Option<&str> {
    let rest = after_word(text, "Rule").or(after_word(text, "Rules"))?;
    Some(rest.trim_start_matches([':', '=']).trim_start())
}

/// A line by which Xlife adds cells, hides them or changes their rule.
#[derive(Clone, Copy)]
pub(super) enum Directive {
    Include,
    Block,
    End,
    Rule,
    Grid,
}

/// Each is a capital, a name and perhaps numbers, which tells it from a sentence that starts with that capital. The name
/// may follow with no blank, as in `#Iglider 10 10`. With no place after it, that passes for a word except in
/// `is_xlife_format`.
pub(super) fn xlife_directive(line: &str, is_xlife_format: bool) -> Option<Directive> {
    let (tag, rest) = line.split_at_checked(2).filter(|_| line.starts_with('#'))?;
    let mut words = rest.split_whitespace();
    let name = words.next();
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    let has_place = words.clone().take(2).filter(|word| is_number(word)).count() == 2;
    let has_name = name.is_some_and(|name| {
        if rest.starts_with([' ', '\t', ':']) {
            name.contains(':') || words.take(2).all(is_number)
        } else {
            (is_xlife_format || is_number(name) || tag == "#I" && has_place)
                && !name.ends_with(':')
                && words.all(is_number)
        }
    });
    match tag {
        "#I" if has_name => Some(Directive::Include),
        "#B" if has_name => Some(Directive::Block),
        "#E" if name.is_none() => Some(Directive::End),
        "#U" if has_name => Some(Directive::Rule),
        "#T" if has_name => Some(Directive::Grid),
        _ => None,
    }
}

/// Refuses such a line where a comment is expected.
pub(super) fn refuse_xlife_directive(line: &str, is_xlife_format: bool) -> Result<(), Diagnostic> {
    let (cause, effect) = match xlife_directive(line, is_xlife_format) {
        None => return Ok(()),
        Some(Directive::Include) => (Cause::Malformed, "#I includes another pattern"),
        Some(Directive::Block) => (Cause::Malformed, "#B starts a named block"),
        Some(Directive::End) => (Cause::Malformed, "#E ends a named block"),
        Some(Directive::Rule) => (Cause::Rule, "#U loads a rule"),
        Some(Directive::Grid) => (Cause::Rule, "#T sets the grid"),
    };
    let error = Diagnostic::new(cause, format!("Xlife's {effect}, which is not supported here")).at(line);
    Err(error.advise("save the pattern as RLE; if this line is a comment, start it with #C"))
}

fn bad_position(place: &str) -> Diagnostic {
    Diagnostic::malformed(place, format!("a position is two whole numbers, each below 2^{MAX_BITS}"))
}

/// What follows a label, unless that is only the start of a word.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    strip_prefix(line, label).filter(|_| label.ends_with(':') || after_word(line, label).is_some())
}
