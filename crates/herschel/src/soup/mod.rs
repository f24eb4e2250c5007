//! Random soups, and a census of what they leave.

mod symmetry;

pub use symmetry::{Symmetry, SymmetryError};
