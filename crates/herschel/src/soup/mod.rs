//! Random soups, and a census of what they leave.
//!
//! A [`Symmetry`] makes a soup from a seed, a `batch` runs a few soups to their ends, a `search` divides soups among
//! threads, and a [`Haul`] adds up what they found. Patterns that are `supplied` take the place of soups.

mod batch;
mod candidates;
mod cluster_cache;
mod front;
mod haul;
mod json;
mod lifting;
mod running;
mod search;
mod seeds;
mod start;
mod supplied;
mod symmetry;
#[cfg(test)]
mod tests;

pub use haul::{Grower, Haul, HaulError, LongLived, Tally};
pub use seeds::{RootError, SeedRange};
pub use symmetry::{Symmetry, SymmetryError};
