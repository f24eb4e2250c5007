//! Searches for still lifes, oscillators, spaceships and parents.
#![allow(dead_code)]

mod error;
mod question;
mod speed;
mod symmetry;
mod table;

mod method;
mod problem;

mod backtrack;
mod parent;
mod rows;

pub use error::SearchError;
pub use question::{Drawing, Goal, Question, Wanted};
pub use speed::Speed;
pub use symmetry::Symmetry;

/// A column and a row. Rows count downwards.
type Cell = (i32, i32);
