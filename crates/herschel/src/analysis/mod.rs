//! What a pattern is and what becomes of it.
//!
//! A [`search`] runs the pattern in rounds of doubling length, and ends each by trying three explanations:
//! - the whole repeats, which is a proof on any grid;
//! - it has fallen into [`parts`] that never meet again, which is a proof on the plane;
//! - its [`growth`] follows a formula for ever, which is a proof on the plane too.
//!
//! The first two hold from some generation on and never before it, so [`lifespan`] finds that one by bisection.
//!
//! Watching every generation is too slow for a giant or a long period. [`strides`] finds those repeats, and laws of growth.

mod apgcode;
mod arithmetic;
mod budget;
mod census;
mod components;
mod conclude;
mod cycle;
mod error;
mod fate;
mod fingerprint;
mod grid;
mod growth;
mod json;
mod law;
mod lifespan;
mod lookahead;
mod marks;
pub(crate) mod parts;
mod period;
mod placed;
mod portrait;
mod repeat;
mod rule_range;
mod search;
mod speed;
mod strides;
#[cfg(test)]
mod tests;
mod timeline;
mod tracks;
mod trend;
#[cfg(test)]
mod verbs_tests;
mod words;

pub use budget::{Budget, Cutoff};
pub use census::Object;
pub use components::Nearness;
pub use cycle::Cycle;
pub use error::AnalysisError;
pub use fate::{Fate, FateKind};
pub use law::Law;
pub use placed::PlacedObject;
pub use portrait::Portrait;
pub use speed::Speed;
pub use tracks::Tracks;
pub use trend::{Observation, Trend};

pub(crate) use apgcode::Canonical;
pub use apgcode::apgcode_of;
pub(crate) use budget::Monitor;
pub(crate) use census::name_of;
pub(crate) use lifespan::settling_time;
pub(crate) use period::has_period;
pub(crate) use search::{Explanation, FateSearch};
pub(crate) use timeline::{TimedPattern, Timeline};

pub(crate) use growth::Growth;
