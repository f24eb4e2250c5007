//! Searches for still lifes, oscillators, spaceships and parents, in Life-like and isotropic rules.
//!
//! ```
//! use herschel::Options;
//! use herschel_search::{Drawing, Goal, Outcome, Question, Search};
//! use std::time::Duration;
//!
//! let question = Question::new(Goal::Oscillator { period: 2, within: Drawing::free(3, 3) });
//! let (mut search, mut names) = (Search::new(&question, &Options::default())?, Vec::new());
//! while search.outcome().is_none() {
//!     search.run(Duration::from_millis(100))?;
//!     while let Some(find) = search.next_find() {
//!         names.extend(find.document.name);
//!     }
//! }
//! assert_eq!((search.outcome(), names), (Some(Outcome::Found), vec!["blinker".into()]));
//! # Ok::<(), herschel_search::SearchError>(())
//! ```
//!
//! A [`Question`] decides the method. A [`Search`] can also be kept in a file, run a step at a time with no threads, or
//! hand out tasks to [`Worker`]s on other machines. Its finds are the same in every case, and [`Outcome::None`] is a proof.

mod error;
mod question;
mod speed;
mod symmetry;
mod table;

mod method;
mod problem;
mod results;

mod backtrack;
mod parent;
mod rows;

mod check;
mod each;
mod ledger;
mod methods;
mod planner;
mod validate;

mod driver;
mod search;
mod state_file;

#[cfg(test)]
mod oracle;
#[cfg(test)]
mod tests;

pub use error::SearchError;
pub use question::{Drawing, Goal, Question, Wanted};
pub use results::{Find, Outcome, Progress};
pub use search::{Search, Worker};
pub use speed::Speed;
pub use symmetry::Symmetry;

/// A column and a row. Rows count downwards.
type Cell = (i32, i32);
