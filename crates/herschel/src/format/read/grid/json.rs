//! A JSON object, of which one member holds the rows or the places.

use super::{BYTES_PER_FIELD, literal, places};
use crate::format::Diagnostic;
use crate::format::read::draft::DraftDocument;
use crate::format::read::text::{self, filled_lines, is_comment};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Members that the cells themselves tell.
const SIZES: [&str; 6] = ["width", "height", "rows", "cols", "columns", "size"];
/// The starts of the names of members that change how the cells run.
const SETTINGS: [&str; 8] = ["rule", "birth", "born", "surviv", "wrap", "tor", "neighbo", "states"];

/// Whether it starts as an object does that is no single place.
pub(super) fn is_object(text: &str) -> bool {
    let key = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"')?.split_once('"'));
    let has_array = text::split_while(text, |c| c != '}').0.contains('[');
    key.is_some_and(|(key, rest)| rest.trim_start().starts_with(':') && (has_array || !places::is_axis(key)))
}

pub(super) fn read<'a>(
    text: &'a str,
    context: [&str; 2],
    draft: &mut DraftDocument<'a>,
) -> Result<(), Diagnostic> {
    let most_members = memchr::memchr_iter(b':', text.as_bytes()).count();
    draft.budget.check(most_members.saturating_mul(2 * BYTES_PER_FIELD))?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<BTreeMap<&str, &RawValue>>();
    let members = values.next().transpose().map_err(|error| invalid(text, &error))?.unwrap_or_default();
    let mut cells = None;
    for (key, value) in members.iter().map(|(&key, value)| (key, value.get())) {
        let string = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let holds_rows =
            value.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{', '"']));
        let name = key.to_ascii_lowercase();
        match (&name[..], string) {
            ("rule" | "rules" | "rulestring", Some(rule)) => draft.set_rule(rule)?,
            ("generation", None) => draft.set_generation(value)?,
            ("name" | "title", Some(_)) => {
                let name = serde_json::from_str::<String>(value).unwrap_or_default();
                draft.document.name = Some(draft.kept(name.trim())?).filter(|name| !name.is_empty());
            }
            _ if SETTINGS.iter().any(|start| name.starts_with(start)) && value != "false" => {
                let error = Diagnostic::malformed(
                    key,
                    "this member may change the rule or the grid, and is not understood",
                );
                return Err(error.advise("give them as in \"rule\": \"B3/S23:T20,20\""));
            }
            _ if holds_rows && name.starts_with("dead") => {
                let error = Diagnostic::malformed(key, "this member seems to list dead cells");
                return Err(error.advise("list only the live cells"));
            }
            _ if holds_rows && cells.replace(value).is_some() => {
                let error = Diagnostic::malformed(key, "it is not clear which of two arrays holds the cells");
                return Err(error.advise("remove the other"));
            }
            _ if holds_rows || SIZES.contains(&&name[..]) => {}
            _ => draft.warn(Diagnostic::doubtful(key, "an unknown field is ignored")),
        }
    }
    let no_cells =
        || Diagnostic::malformed(text, "no member of this JSON object is an array of rows or of places");
    literal::read(cells.ok_or_else(no_cells)?, context, draft)?;
    filled_lines(&text[values.byte_offset()..]).try_for_each(|line| match is_comment(line) {
        true => draft.comment(line),
        false => Err(Diagnostic::malformed(line, "only comments can follow the object")),
    })
}

fn invalid(text: &str, error: &serde_json::Error) -> Diagnostic {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(text::end(text));
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Diagnostic::malformed(
        line.get(error.column().saturating_sub(1)..).unwrap_or(line),
        format!("this is not valid JSON: {cause}"),
    )
}
