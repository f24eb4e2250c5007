//! CAViewer's weights: a rule that ends in a bare `N@` has the rows of its neighbourhood in `#R` lines above it. An
//! even number of lines has the weights of the states in its last.

use super::text::after_word;
use crate::format::{Cause, Diagnostic};
use crate::rule::{Rule, weighted_shape};

/// What follows the `#R` in a line of weights. Two numbers would be a position.
pub(super) fn row(line: &str) -> Option<&str> {
    let is_row = |rest: &&str| numbers(rest).is_some_and(|numbers| numbers.len() > 2);
    after_word(line, "#R").filter(is_row)
}

fn numbers(row: &str) -> Option<Vec<i32>> {
    row.split_whitespace().map(|word| word.parse().ok()).collect()
}

pub(super) fn unused(row: &str) -> Diagnostic {
    let message = "CAViewer's weights stand above a rule that ends in N@, as R1,C2,S3-5,B4,N@ does";
    Diagnostic::new(Cause::Rule, message).at(row)
}

/// The rule that `text` spells with these rows, of which there is at least one.
pub(super) fn rule(text: &str, rows: &[&str]) -> Result<Rule, Diagnostic> {
    let parts = text.trim().split_once(',').and_then(|(_, rest)| rest.split_once(",N@"));
    let (counts, grid) =
        parts.filter(|(_, grid)| ["", "H", "L"].contains(grid)).ok_or_else(|| unused(rows[0]))?;
    let (square, of_states) = rows.split_at(rows.len() - 1 + rows.len() % 2);
    if let Some(row) = square.iter().find(|row| row.split_whitespace().count() != square.len()) {
        return Err(Diagnostic::malformed(row, "the weights must form a square with a middle cell"));
    }
    let [of_places, of_states] = [square, of_states]
        .map(|rows| rows.iter().filter_map(|row| numbers(row)).flatten().collect::<Vec<_>>());
    let refuse = |message: String, place| Diagnostic::new(Cause::Rule, message).at(place);
    let shape = weighted_shape(&of_places, &of_states).map_err(|cause| refuse(cause, rows[0]))?;
    // As in CAViewer, the square gives the range.
    let spelling = format!("R{},{counts},N{shape}{grid}", square.len() / 2);
    spelling.parse::<Rule>().map_err(|error| refuse(error.to_string(), text))
}
