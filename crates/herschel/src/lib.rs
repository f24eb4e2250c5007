//! Conway's Game of Life and its relatives: exact, fast, and at any scale.
//!
//! ```
//! use herschel::{Document, Simulation};
//!
//! // A built-in name, as here, or a file, an apgcode or the text of a pattern.
//! let acorn = Document::resolve("acorn")?;
//! let mut simulation = Simulation::new(&acorn)?;
//! simulation.advance(5206u32)?;
//! assert_eq!(simulation.population(), 633u32.into());
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! simulation.document().save("oak.rle")?;
//! assert_eq!(Document::open("oak.rle")?, simulation.document());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Pattern`] is an immutable set of cells. A [`Document`] adds what a file holds beside them: a [`Rule`], a
//! [`Topology`], a generation and notes. A [`Simulation`] advances one, by any number of generations.

// Each layer uses only those above it.
mod num;
mod text;

mod geometry;

mod pattern;
mod rule;

mod format;

mod catalogue;

mod kernel;
mod render;

mod engine;

mod simulation;

mod analysis;
mod soup;

mod picture;
mod source;

#[cfg(test)]
mod oracle;

pub use analysis::{Budget, Cutoff, Fate, Object, Observation, Portrait, Speed, Trend, Verdict};
pub use catalogue::{Builtin, Kind};
pub use format::{
    AtomicFile, Cause, Claim, Diagnostic, Document, Format, Location, ReadOptions, Reading, WriteError,
};
pub use geometry::{Point, Rect, Topology, TopologyError, Transform};
pub use num::{Coord, Generation, NumberError, Population};
pub use pattern::{Pattern, State};
pub use picture::{Picture, PictureError, PictureFormat, PictureOptions};
pub use render::{Chart, Colour, Dots, Palette, Size, Theme, ThemeError, Viewport};
pub use rule::{Rule, RuleError, Rulestring};
pub use simulation::{EngineChoice, MemoryLimit, Options, RunError, Simulation};
pub use soup::{Grower, Haul, HaulError, LongLived, SeedRange, Symmetry, SymmetryError, Tally};
pub use source::Resolved;
pub use text::printable;
