//! A document while it is read, and what all formats share: the rule, the generation, warnings.

use super::ReadOptions;
use super::rasteriser::Rasteriser;
use super::rule_file::RuleSources;
use super::script::ScriptContext;
use super::weights;
use crate::format::limits::{MAX_SPELLINGS, MemoryBudget};
use crate::format::{Cause, Diagnostic, Document};
use crate::geometry::{Point, Rect};
use crate::num::Coord;
use crate::rule::{Marks, Rule, RuleError, Rulestring};
use crate::text::quoted;

/// Where a file puts its cells.
pub(super) enum Placement {
    /// It does not say. An RLE header may give the size of their box.
    Free { size: Option<(Coord, Coord)> },
    /// The corner of their frame goes here.
    Corner(Point),
    /// They are in their place already.
    Absolute,
}

pub(super) struct DraftDocument<'a> {
    pub options: &'a ReadOptions,
    pub budget: MemoryBudget,
    pub rule_sources: RuleSources<'a>,
    pub document: Document,
    /// The cells' box as typed, dead margins included, where that differs from the box around them.
    pub frame: Option<Rect>,
    pub position: Placement,
    pub warnings: Vec<Diagnostic>,
    /// Whether the cells are those of a History or Super rule that another replaces.
    pub marked: bool,
    /// Whether the file holds more than is read.
    pub is_partial: bool,
    /// The ways in which the file has spelt its rule.
    spellings: Vec<&'a str>,
    /// Whether the file has given a rule, even one that the options replace.
    pub gives_rule: bool,
    /// The rules that its comments declare.
    pub declared_rules: Vec<&'a str>,
    /// The rows of CAViewer's weights.
    pub weights: Vec<&'a str>,
    pub apgcode_prefix: Option<&'a str>,
    pub script: ScriptContext<'a>,
}

impl<'a> DraftDocument<'a> {
    pub fn new(options: &'a ReadOptions, budget: MemoryBudget) -> Self {
        Self {
            options,
            budget,
            rule_sources: RuleSources::default(),
            document: Document::default(),
            frame: None,
            position: Placement::Free { size: None },
            warnings: Vec::new(),
            marked: false,
            is_partial: false,
            spellings: Vec::new(),
            gives_rule: false,
            declared_rules: Vec::new(),
            weights: Vec::new(),
            apgcode_prefix: None,
            script: ScriptContext::default(),
        }
    }

    /// Adds a warning, unless the same was given for an earlier place.
    pub fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.iter().all(|earlier| earlier.message() != warning.message()) {
            self.warnings.push(warning);
        }
    }

    /// Takes the cells and the frame from a rasteriser.
    pub fn take_cells(&mut self, rasteriser: Rasteriser) -> Result<(), Diagnostic> {
        let (pattern, frame) = rasteriser.finish()?;
        (self.document.pattern, self.frame) = (pattern, Some(frame));
        Ok(())
    }

    /// Takes the file's rule and grid, as far as the options do not replace them.
    pub fn set_rule(&mut self, text: &'a str) -> Result<(), Diagnostic> {
        let (rule, grid) = Rulestring::split(text);
        self.gives_rule |= !rule.trim().is_empty();
        self.script.has_grid |= grid.is_some();
        let refuse = |place, error: RuleError| Diagnostic::new(Cause::Rule, error.to_string()).at(place);
        if let Some(other) = &self.options.rule {
            self.marked = Marks::split(rule).is_some() && other.folds_marks();
        } else if rule.trim().is_empty() {
            self.warn(Diagnostic::doubtful(text, "the rule is blank, and is taken to be Life"));
        } else if !self.spellings.contains(&rule) {
            self.add_spelling(rule)?;
        }
        if let Some(grid) = grid.filter(|_| self.options.topology.is_none()) {
            let topology = grid.parse().map_err(|error| refuse(grid, RuleError::Grid(error)))?;
            if !self.document.topology.is_plane() && topology != self.document.topology {
                let message = "this grid differs from the one that the file gave before";
                return Err(Diagnostic::malformed(grid, message).advise("remove one of the two"));
            }
            self.document.topology = topology;
        }
        Ok(())
    }

    fn add_spelling(&mut self, text: &'a str) -> Result<(), Diagnostic> {
        if self.spellings.len() == MAX_SPELLINGS {
            let message = format!("the file is past the limit of {MAX_SPELLINGS} spellings of its rule");
            return Err(Diagnostic::new(Cause::Limit, message).at(text).advise("give the rule once"));
        }
        let rule = match &self.weights[..] {
            [] => self.rule_sources.rule(text, self.options)?,
            rows => weights::rule(text, rows)?,
        };
        self.add_rule(text, rule)
    }

    /// Takes a rule that the file gives at `text`.
    pub fn add_rule(&mut self, text: &'a str, rule: Rule) -> Result<(), Diagnostic> {
        if let Some(earlier) = self.spellings.first().filter(|_| rule != self.document.rule) {
            let message = format!("this rule differs from {}, which the file gave before", quoted(earlier));
            return Err(Diagnostic::new(Cause::Rule, message).at(text).advise("remove one of the two"));
        }
        self.spellings.push(text);
        (self.document.rule, self.gives_rule) = (rule, true);
        Ok(())
    }

    /// Whether the file or the options have given a rule.
    pub fn has_rule(&self) -> bool {
        self.options.rule.is_some() || !self.spellings.is_empty()
    }

    /// The number of states that the file's cells may have.
    pub fn states(&self) -> u16 {
        if self.marked { 256 } else { self.options.rule.as_ref().unwrap_or(&self.document.rule).states() }
    }

    pub fn set_generation(&mut self, text: &str) -> Result<(), Diagnostic> {
        let refuse = |error| Diagnostic::malformed(text, format!("the generation cannot be read: {error}"));
        // Golly may group the digits.
        self.document.generation = text.replace(',', "").parse().map_err(refuse)?;
        Ok(())
    }

    /// Notes that the file goes on with another pattern, which is not read.
    pub fn second_pattern(&mut self, line: &str) {
        self.warn(Diagnostic::doubtful(line, "a second pattern follows the first, and is ignored"));
        self.is_partial = true;
    }
}
