//! An apgcode as a file: one word, with or without a rule after a slash.

use super::draft::DraftDocument;
use super::rasteriser::Rasteriser;
use super::text::{filled_lines, split_while};
use crate::format::apgcode::{STRIP, columns, layers_of};
use crate::format::{Cause, Diagnostic};
use crate::geometry::Point;
use crate::pattern::{State, bitmap};

/// Whether it starts as a code of any kind does.
pub(super) fn is_code(line: &str) -> bool {
    prefix(line).is_some() || holds_no_cells(line)
}

fn holds_no_cells(code: &str) -> bool {
    let growth = code.strip_prefix("yl").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    growth || code.starts_with("ov_") || code.starts_with("zz_")
}

/// Splits `xq4_153` into `xq`, `4` and `153`.
fn prefix(code: &str) -> Option<(&str, &str, &str)> {
    let (kind, rest) = code.split_at_checked(2)?;
    let (number, rest) = split_while(rest, |c| c.is_ascii_digit());
    let known = ["xs", "xp", "xq"].iter().any(|known| kind.eq_ignore_ascii_case(known)) && !number.is_empty();
    Some((kind, number, rest.strip_prefix('_').filter(|_| known)?))
}

pub(super) fn read<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let mut found = None;
    for line in filled_lines(text) {
        if super::text::is_comment(line) {
            draft.heading(line)?;
        } else if found.replace(line).is_some() {
            return Err(Diagnostic::malformed(line, "only comments can follow an apgcode"));
        }
    }
    let (code, rule) = split_while(found.unwrap_or(text), |c| c != '/');
    let Some((kind, number, strips)) = prefix(code) else {
        let error =
            Diagnostic::new(Cause::Malformed, "a yl, ov_ or zz_ code names an object but holds no cells");
        return Err(error.at(code).advise("open one of the soups that produced it"));
    };
    if let Some(rule) = rule.strip_prefix('/') {
        draft.set_rule(rule)?;
    }
    if strips.is_empty() {
        return Err(Diagnostic::malformed(strips, "the apgcode's cells are missing"));
    }

    let rasteriser = draw(strips, draft)?;
    draft.take_cells(rasteriser)?;
    let population = draft.document.pattern.population();
    if kind.eq_ignore_ascii_case("xs") && number.parse() != Ok(population.clone()) {
        let error =
            Diagnostic::malformed(number, format!("this should be the population, which is {population}"));
        return Err(error.advise("the code may be mistyped or cut short"));
    }
    draft.apgcode_prefix = Some(&code[..kind.len() + number.len()]);
    Ok(())
}

fn draw(layers: &str, draft: &DraftDocument) -> Result<Rasteriser, Diagnostic> {
    let rule = draft.options.rule.as_ref().unwrap_or(&draft.document.rule);
    let states = if rule.is_generations() { rule.states() } else { 2 };
    let most_layers = 1 + layers_of(2, states).ilog2() as usize;
    // A character is up to five cells, and the list grows by doubling.
    draft.budget.check(layers.len().saturating_mul(10 * size_of::<(u64, u64, u16)>()))?;
    let mut cells = Vec::new();
    for (layer, strips) in layers.split('_').enumerate() {
        if layer == most_layers {
            let error = Diagnostic::new(Cause::Rule, format!("a code in {rule} has no layer {}", layer + 1));
            return Err(error
                .at(strips)
                .advise("give its Generations rule after a slash, as in xq1_03_3/g3b2s"));
        }
        for column in columns(strips) {
            let (x, strip, bits) = column.map_err(|place| {
                Diagnostic::malformed(
                    place,
                    "an apgcode's cells are digits and letters, with one more after a y",
                )
            })?;
            cells.extend(bitmap::ones(bits.into()).map(|y| (strip * STRIP + y as u64, x, 1u16 << layer)));
        }
    }
    cells.sort_unstable();

    let mut rasteriser = Rasteriser::at(&Point::default(), states, &draft.budget);
    for cell in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let ((y, x, _), bits) = (cell[0], cell.iter().map(|&(.., bit)| bit).sum::<u16>());
        let state = (1..states).map(|state| state as State).find(|&state| layers_of(state, states) == bits);
        let message = || format!("the layers give the cell at {x},{y} a state that {rule} lacks");
        rasteriser.move_to(x.into(), y.into())?;
        rasteriser.run(1, state.ok_or_else(|| Diagnostic::new(Cause::Rule, message()).at(layers))?)?;
    }
    Ok(rasteriser)
}
