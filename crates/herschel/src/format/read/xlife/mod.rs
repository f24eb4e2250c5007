//! Xlife's files: sections of rows, places or runs, and named blocks that `#I` lines put in place.

mod include;

use super::draft::{DraftDocument, Placement};
use super::life::{self, Origin};
use super::notes::{self, Directive};
use super::rasteriser::Rasteriser;
use super::rle;
use super::text::{self, after_word, filled_lines, is_comment};
use crate::format::{Cause, Diagnostic};
use crate::text::quoted;
use foldhash::HashMap;
use include::{Block, Include};

/// Whether the line starts a block or includes one.
pub(super) fn is_structure(line: &str) -> bool {
    matches!(notes::xlife_directive(line, false), Some(Directive::Block | Directive::Include))
}

/// Whether the line starts a section of any kind.
pub(super) fn is_tag(line: &str) -> bool {
    matches!(notes::xlife_directive(line, true), Some(Directive::Block | Directive::Include | Directive::End))
        || announces_places(line)
        || after_word(line, "#P").or(after_word(line, "#M")).is_some()
}

/// Whether the line starts a section of places.
pub(super) fn announces_places(line: &str) -> bool {
    ["#A", "#R", "#D"].contains(&line) || line.starts_with("#R") && notes::corner(line).is_some()
}

/// The cells and the includes of the whole file, or of one block.
struct Part<'a> {
    rasteriser: Rasteriser,
    includes: Vec<Include<'a>>,
}

impl Part<'_> {
    fn new(draft: &DraftDocument) -> Self {
        Self { rasteriser: Rasteriser::new(&draft.budget), includes: Vec::new() }
    }
}

pub(super) fn read<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let (mut whole, mut open, mut blocks) = (Part::new(draft), None, HashMap::default());
    // Life 1.05 took `#D` for its descriptions.
    let description = filled_lines(text).find(|&line| line != "#D" && after_word(line, "#D").is_some());
    let mut first_name = None;
    for (tag, body) in sections(text) {
        let is_in_block = open.is_some();
        let part = open.as_mut().map_or(&mut whole, |(_, part)| part);
        let has_cells = filled_lines(body).find(|line| !is_comment(line));
        let directive = notes::xlife_directive(tag, true);
        if let Some(Directive::Include) = directive {
            draft.budget.spend(2 * size_of::<Include>())?;
            part.includes.push(Include::parse(tag)?);
        }
        let origin = match tag {
            "#R" => Some(Origin::At(0, 0)),
            "#D" => Some(Origin::LastPlace),
            // An include does not move absolute places, so no block can use them.
            "" | "#A" if !is_in_block => Some(Origin::At(0, 0)),
            _ => tag.strip_prefix("#R").map(life::place).transpose()?.map(|(x, y)| Origin::At(x, y)),
        };
        if tag == "#D" && description.is_some() && has_cells.is_some() {
            let error = Diagnostic::malformed(
                tag,
                "it is not clear whether this #D is a comment, or Xlife's for places that count from the last",
            );
            return Err(error.advise("if these places are absolute, start the file with #Life 1.06"));
        } else if let Some(origin) = origin {
            life::draw_places(body, origin, &mut part.rasteriser, draft)?;
        } else if after_word(tag, "#P").is_some() {
            life::draw_rows(between(text, tag, text::end(body)), true, &mut part.rasteriser, draft)?;
        } else if after_word(tag, "#M").is_some() {
            rle::draw_section(tag, body, &mut part.rasteriser, draft)?;
        } else if let Some(cells) = has_cells {
            return Err(Diagnostic::malformed(cells, "these cells need a #P or an #R line above them"));
        } else {
            filled_lines(body).try_for_each(|line| draft.note(line))?;
        }

        match directive {
            Some(Directive::Block) if is_in_block => {
                return Err(Diagnostic::malformed(
                    tag,
                    "a block starts here, before the #E of the one above",
                ));
            }
            Some(Directive::Block) => {
                open = Some((tag[2..].split_whitespace().next().unwrap_or_default(), Part::new(draft)))
            }
            Some(Directive::End) => {
                let (name, part) =
                    open.take().ok_or_else(|| Diagnostic::malformed(tag, "this #E ends no block"))?;
                let block = Block::new(name, &part.rasteriser.finish()?.0, part.includes, &mut draft.budget)?;
                // Xlife finds the first of a name.
                blocks.entry(name).or_insert(block);
                first_name = first_name.or(Some(name));
            }
            _ => {}
        }
    }
    if open.is_some() {
        return Err(text::cut_short(text, "its last block has no #E"));
    }

    let own = whole.rasteriser.finish()?.0;
    if let Some(name) = first_name.filter(|_| own.is_empty() && whole.includes.is_empty()) {
        let message =
            format!("it holds only named blocks, such as {}, and includes none of them", quoted(name));
        return Err(Diagnostic::new(Cause::Malformed, message)
            .at(name)
            .advise(format!("add a line such as #I :{name}")));
    }
    draft.take_declared_rule()?;
    let main = Block::new(text, &own, whole.includes, &mut draft.budget)?;
    draft.document.pattern = include::assemble(&main, &blocks, draft)?;
    draft.position = Placement::Absolute;
    draft.is_partial |= !blocks.is_empty();
    Ok(())
}

/// Each line that starts a section, with the text up to the next. The first section has no such line.
fn sections(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let tags = filled_lines(text).filter(|line| is_tag(line));
    let starts = [&text[..0]].into_iter().chain(tags.clone());
    starts.zip(tags.chain([text::end(text)])).map(|(tag, next)| (tag, between(text, text::end(tag), next)))
}

/// The text from the start of one of its slices to the start of a later one.
fn between<'a>(text: &'a str, from: &str, to: &str) -> &'a str {
    text::split_at(text::split_at(text, to).0, from).1
}
