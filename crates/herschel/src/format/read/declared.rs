//! Rules that comments declare, as in `#C Rule: B36/S23`. They count only in a file that gives no rule otherwise.

use super::draft::DraftDocument;
use super::text::after_word;
use super::weights;
use crate::format::Diagnostic;
use crate::rule::Rulestring;

/// What follows `Rule:` or `rules =` at the start of a comment. After `Rule` alone, or in a header that was
/// commented out, it must spell a rule.
pub(in crate::format) fn declared_rule(comment: &str) -> Option<&str> {
    let comment = comment.trim_start_matches(['#', '!', ' ', '\t']);
    let labelled = after_word(comment, "Rule").or(after_word(comment, "Rules"));
    let in_header = comment.split_once(", rule =").map(|(_, rule)| rule.trim());
    let declared = labelled.and_then(|rest| rest.strip_prefix([':', '='])).map(str::trim_start);
    declared.or(labelled.or(in_header).filter(is_rule)).filter(|rule| !rule.is_empty())
}

fn is_rule(text: &&str) -> bool {
    text.parse::<Rulestring>().is_ok()
}

/// The rules in a declaration that may have remarks, such as `B36/S23 (HighLife)`.
fn rules_in(text: &str) -> Vec<&str> {
    if is_rule(&text) {
        return vec![text];
    }
    let phrases = text.split(['(', ')']).flat_map(|part| part.split(", "));
    let spellings = text.split(['(', ')', ' ', '\t']).filter(|word| word.contains('/'));
    phrases
        .chain(spellings)
        .map(|part| part.trim_matches([' ', '\t', '.', ',', ';', '"']))
        .filter(|part| !part.is_empty())
        .filter(is_rule)
        .collect()
}

impl DraftDocument<'_> {
    /// Takes the rule from the comments so far, unless the file has given one. Two that differ are refused.
    pub fn take_declared_rule(&mut self) -> Result<(), Diagnostic> {
        if self.gives_rule {
            return Ok(());
        } else if let Some(row) = self.weights.first().filter(|_| self.options.rule.is_none()) {
            return Err(weights::unused(row));
        }
        for text in std::mem::take(&mut self.declared_rules) {
            match &rules_in(text)[..] {
                [] if self.options.rule.is_some() => {}
                [] if text.contains(' ') && !text.contains('/') => {
                    self.warn(Diagnostic::doubtful(text, "these words name no known rule, and are ignored"));
                }
                // It may be a rule file's name.
                [] => self.set_rule(text)?,
                rules => rules.iter().try_for_each(|rule| self.set_rule(rule))?,
            }
        }
        Ok(())
    }
}
