//! Conway's Game of Life and its relatives: exact, fast, and at any scale.

// Each layer uses only those above it.
mod num;
mod text;

mod geometry;

mod pattern;
mod rule;

mod format;

mod catalogue;

mod kernel;

mod engine;

mod simulation;

mod soup;

#[cfg(test)]
mod oracle;

pub use catalogue::{Builtin, Kind};
pub use format::{
    AtomicFile, Cause, Diagnostic, Document, Format, Location, ReadOptions, Reading, WriteError,
};
pub use geometry::{Point, Rect, Topology, TopologyError, Transform};
pub use num::{Coord, Generation, NumberError, Population};
pub use pattern::{Pattern, State, Thumbnail};
pub use rule::{Rule, RuleError, Rulestring};
pub use simulation::{EngineChoice, Options, RunError, Simulation};
pub use soup::{Symmetry, SymmetryError};
