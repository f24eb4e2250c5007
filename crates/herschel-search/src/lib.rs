//! Searches for still lifes, oscillators, spaceships and parents.
#![allow(dead_code)]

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

mod apgcode;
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
