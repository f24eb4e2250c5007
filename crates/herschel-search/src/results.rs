//! What a search gives back.

use herschel::{Document, Pattern};

/// A pattern that answers a question. The library's engine has run it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Find {
    /// Its cells and rule, with its name if it has one. What repeats is in its sparsest phase, unless it finishes a
    /// drawing. A parent lies where it becomes the pattern.
    pub document: Document,
    /// The number of cells in its sparsest phase.
    pub min_population: u32,
    /// Its least period. A parent has none.
    pub period: Option<u32>,
    /// How far it moves in a period, right and down.
    pub shift: (i32, i32),
    /// Catagolue's code for it. A parent has none.
    pub apgcode: Option<String>,
}

/// How a search has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It has as many finds as were wanted, or else all that there are.
    Found,
    /// Everything was searched, and there is none.
    None,
    /// It could not search everything, for this reason.
    Undecided(String),
}

impl Outcome {
    /// Its name in JSON: `found`, `none` or `undecided`.
    pub fn name(&self) -> &'static str {
        match self {
            Outcome::Found => "found",
            Outcome::None => "none",
            Outcome::Undecided(_) => "undecided",
        }
    }
}

/// How a search stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The number of finds.
    pub found: u64,
    /// The work so far, in the method's own steps.
    pub nodes: u64,
    /// An estimate of the share that is done, from 0 to 1, if the method has one.
    pub done: Option<f64>,
    /// Where it has got to, in a few words or none.
    pub stage: String,
    /// The best partial result, which may be empty.
    pub partial: Pattern,
    /// Whether the pattern whose parent is sought is proved to be a Garden of Eden.
    pub orphan: bool,
}
