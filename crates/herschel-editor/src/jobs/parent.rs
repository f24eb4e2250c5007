//! Finding a parent: cells that become a pattern in one generation.

use super::JobContext;
use crate::Refusal;
use herschel::{Document, Options};
use herschel_search::{Goal, Outcome, Question, Search, SearchError};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// How far beyond the pattern's box a parent may lie.
pub const MARGIN: u32 = 4;
/// The work between two looks at whether the job is cancelled, as far as the search lets it be chosen.
const EFFORT: u64 = 25_000;

#[derive(Serialize, Deserialize)]
pub enum ParentReport {
    Found(#[serde(with = "super::transit::document")] Arc<Document>),
    Orphan,
    /// There is none within the margin.
    NoneNear,
}

pub fn find(child: Document, options: &Options, context: &dyn JobContext) -> Result<ParentReport, Refusal> {
    let Document { pattern, rule, topology, .. } = child;
    let goal = Goal::Parent { pattern, topology, generations: 1, margin: Some(MARGIN), junk: false };
    let mut question = Question::new(goal);
    question.rule = rule;
    let reason = |error: SearchError| error.to_string();
    let mut search = Search::new(&question, &options.clone().threads(1)).map_err(reason)?;
    let never = AtomicBool::new(false);
    while !context.is_cancelled() {
        search.step(EFFORT, context.cancel_flag().unwrap_or(&never)).map_err(reason)?;
        if let Some(find) = search.next_find() {
            return Ok(ParentReport::Found(find.document.into()));
        }
        match search.outcome() {
            Some(Outcome::Undecided(why)) => return Err(why),
            Some(_) if search.progress().orphan => return Ok(ParentReport::Orphan),
            Some(_) => return Ok(ParentReport::NoneNear),
            None => {}
        }
    }
    Err("the search was cancelled".into())
}
