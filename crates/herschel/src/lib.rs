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
//!
//! | To | Start from |
//! |---|---|
//! | Read a file with its warnings, in another rule or on a board | [`ReadOptions`] |
//! | Browse the built-in patterns | [`Builtin`] |
//! | Learn what a pattern is and what becomes of it | [`Fate`] |
//! | Take a census of random soups | [`Haul`] |
//! | Make a PNG, an SVG or a GIF | [`Picture`] |
//! | Limit threads and memory | [`Options`] |
//!
//! Work that can take long has a second form, which takes a function that hears of its progress and can stop it.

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

#[doc(hidden)]
pub mod internal;

#[cfg(test)]
mod oracle;

pub use analysis::{Budget, Cutoff, Fate, FateKind, Object, Observation, Portrait, Speed, Trend};
pub use catalogue::{Builtin, BuiltinKind};
pub use format::{Cause, Diagnostic, Document, Format, Location, ReadOptions, Reading, WriteError};
pub use geometry::{Point, Rect, Topology, TopologyError, Transform};
pub use num::{Coord, Generation, NumberError, Population};
pub use pattern::{Pattern, State};
pub use picture::{Picture, PictureError, PictureFormat, PictureOptions};
pub use render::{PictureSize, Theme, ThemeError};
pub use rule::{Rule, RuleError, Rulestring};
pub use simulation::{EngineChoice, Options, RunError, Simulation};
pub use soup::{Grower, Haul, HaulError, LongLived, SeedRange, Symmetry, SymmetryError, Tally};
