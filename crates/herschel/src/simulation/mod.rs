//! The public way to run a pattern.

mod error;
mod options;

pub use error::RunError;
pub use options::{EngineChoice, Options};

use crate::engine::{Auto, EngineError, EngineKind, Pool};
use crate::format::Document;
use crate::geometry::Rect;
use crate::num::{Generation, Population};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::fmt;
use std::ops::ControlFlow;

/// A running pattern. It is always at a whole generation.
pub struct Simulation {
    /// The document without its cells.
    metadata: Document,
    auto: Box<Auto>,
    /// An engine is chosen only when there is something to compute.
    is_started: bool,
    options: Options,
}

impl Simulation {
    /// Starts from a document, with the default options.
    pub fn new(document: &Document) -> Result<Self, RunError> {
        Self::with_options(document, &Options::default())
    }

    /// Starts from a document.
    pub fn with_options(document: &Document, options: &Options) -> Result<Self, RunError> {
        let pattern = &document.pattern;
        if u16::from(pattern.highest_state()) >= document.rule.states() {
            return Err(RunError::NoSuchState(pattern.highest_state()));
        }
        if document.rule.fit(document.topology) != Ok(document.topology) {
            return Err(RunError::UnsuitableGrid);
        }
        if pattern.bounds().is_some_and(|bounds| !document.topology.extent_along(&bounds).encloses(&bounds)) {
            return Err(RunError::OutsideGrid);
        }
        let metadata = Document { pattern: Pattern::empty(), ..document.clone() };
        let (odd, pool) = (document.generation.0.bit(0), Pool::new(options.threads));
        let auto = Box::new(Auto::new(pattern, odd, document.topology, options.memory, pool));
        Ok(Self { metadata, auto, is_started: false, options: options.clone() })
    }

    /// Advances by exactly this many generations.
    pub fn advance(&mut self, generations: impl Into<Generation>) -> Result<(), RunError> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Advances, and calls `progress` with the generation reached many times a second. If that breaks, the
    /// simulation stays at the last whole generation and the result is [`RunError::Stopped`].
    pub fn advance_with(
        &mut self,
        generations: impl Into<Generation>,
        progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        self.auto.resume();
        self.continue_with(generations, progress)
    }

    /// As [`Self::advance_with`], for the rest of a run that was stopped. The longer a run has lasted, the longer
    /// another engine may be tried, and the generation stands still during such a trial.
    pub fn continue_with(
        &mut self,
        generations: impl Into<Generation>,
        mut progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        let mut left = generations.into();
        while !left.is_zero() {
            let done = self.run_slice(&left).map_err(|error| self.run_error(error))?;
            left.0 -= &done;
            self.metadata.generation.0 += done;
            if !left.is_zero() && progress(self.generation()).is_break() {
                return Err(RunError::Stopped(self.generation().clone()));
            }
        }
        Ok(())
    }

    fn run_slice(&mut self, generations: &Generation) -> Result<BigUint, EngineError> {
        if !self.is_started {
            let kinds: &[EngineKind] = match self.options.engine {
                EngineChoice::Auto => &[EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife],
                EngineChoice::Tiles => &[EngineKind::Dense, EngineKind::Tiles],
                EngineChoice::HashLife => &[EngineKind::HashLife],
            };
            self.auto.start(&self.metadata.rule, &generations.0, kinds)?;
            self.is_started = true;
        }
        self.auto.advance(&generations.0)
    }

    fn run_error(&self, error: EngineError) -> RunError {
        let generation = self.generation().clone();
        match (error, self.options.engine) {
            (EngineError::OutOfMemory, _) => RunError::OutOfMemory(generation),
            (EngineError::TooWide, _) if !self.metadata.rule.has_kernel() => RunError::TooWideForLongRange,
            (EngineError::TooWide, EngineChoice::Tiles) => RunError::TooWideForTiles,
            (EngineError::TooWide, _) => RunError::TooWide(generation),
        }
    }

    /// The current generation.
    pub fn generation(&self) -> &Generation {
        &self.metadata.generation
    }

    /// The number of cells whose state is not 0. This is cheaper than taking the pattern.
    pub fn population(&self) -> Population {
        self.auto.leader().population()
    }

    /// The smallest box around the cells, if there are any. This is cheaper than taking the pattern.
    pub fn bounds(&self) -> Option<Rect> {
        self.auto.leader().bounds()
    }

    /// The cells in a box. For a small part of a large pattern this is cheaper than cropping the whole.
    ///
    /// ```
    /// use herschel::{Document, Simulation};
    ///
    /// let mut simulation = Simulation::new(&Document::resolve("gosper glider gun")?)?;
    /// let gun = simulation.bounds().unwrap();
    /// simulation.advance(3000u32)?;
    /// assert_eq!(simulation.pattern_in(&gun).population(), 36u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pattern_in(&self, window: &Rect) -> Pattern {
        self.auto.leader().pattern_in(window)
    }

    /// The cells as they are now.
    pub fn pattern(&self) -> Pattern {
        self.auto.leader().pattern()
    }

    /// The document that it started from, with the cells and generation as they are now.
    pub fn document(&self) -> Document {
        Document { pattern: self.pattern(), ..self.metadata.clone() }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Document { generation, rule, topology, .. } = &self.metadata;
        let mut fields = f.debug_struct("Simulation");
        fields.field("generation", generation).field("rule", rule).field("topology", topology);
        fields.field("options", &self.options).finish_non_exhaustive()
    }
}
