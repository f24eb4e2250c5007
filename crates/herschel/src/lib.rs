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
//! | Learn why a cell will live or die | [`Document::explain`] |
//! | Learn what a pattern is and what becomes of it | [`Fate`] |
//! | Rewind what repeats, or list its phases | [`Cycle`] |
//! | Take a pattern apart | [`Document::objects`], [`Document::components`] |
//! | Take a census of random soups | [`Haul`] |
//! | Make a PNG, an SVG, a GIF or video | [`Picture`], [`Chart`] |
//! | Write a viewer | [`view`] |
//! | Limit threads and memory | [`Options`] |
//!
//! [`Picture`], [`Chart`] and the reading of pictures need the Cargo feature `picture`, which is on by default. The
//! library also runs on `wasm32-unknown-unknown`, under `wasm-bindgen`.
//!
//! Work that can take long has a second form, which takes a function that is told its progress and can stop it.

// Each layer uses only those above it.
mod num;
pub mod text;

pub mod os;

mod geometry;

mod pattern;
mod rule;

mod format;

mod catalogue;
mod explain;

mod kernel;
pub mod view;

mod engine;

mod simulation;

mod analysis;
mod soup;

#[cfg(feature = "picture")]
mod picture;
mod source;

#[cfg(test)]
mod oracle;

pub use analysis::{
    AnalysisError, Budget, Cutoff, Cycle, Fate, FateKind, Law, Nearness, Object, Observation, PlacedObject,
    Portrait, Speed, Tracks, Trend, apgcode_of,
};
pub use catalogue::{Builtin, BuiltinKind, Shelf};
pub use explain::{Change, Explanation, Neighbour};
#[cfg(feature = "picture")]
pub use format::Image;
pub use format::{
    Cause, Diagnostic, Document, Entry, Format, ImageSize, Location, ReadOptions, Reading, Script,
    ScriptCommand, WriteError, pattern_texts,
};
pub use geometry::{Lattice, Point, Rect, Topology, TopologyError, Transform};
pub use num::{Coord, Generation, NumberError, Population};
pub use pattern::{Pattern, State};
#[cfg(feature = "picture")]
pub use picture::{Chart, Picture, PictureError, PictureFormat, PictureOptions, PictureSize};
pub use rule::{Rule, RuleError, Rulestring};
pub use simulation::{EngineChoice, Options, RunError, Simulation};
pub use soup::{Grower, Haul, HaulError, LongLived, RootError, SeedRange, Symmetry, SymmetryError, Tally};
pub use view::{Theme, ThemeError};
