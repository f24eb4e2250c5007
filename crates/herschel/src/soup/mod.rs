//! Random soups, and a census of what they leave.
//!
//! A [`Symmetry`] makes a soup from a seed, a `pot` runs it to its end, a `search` shares soups among threads,
//! and a [`Haul`] adds up what they found.

mod course;
mod front;
mod haul;
mod json;
mod lifting;
mod pot;
mod search;
mod seeds;
mod sieve;
mod symmetry;
#[cfg(test)]
mod tests;

pub use haul::{Grower, Haul, HaulError, LongLived, Tally};
pub use seeds::{RootError, SeedRange};
pub use symmetry::{Symmetry, SymmetryError};
