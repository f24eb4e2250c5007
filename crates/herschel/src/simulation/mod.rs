//! The public way to run a pattern.

mod error;
mod options;

pub use error::RunError;
pub use options::{EngineChoice, Options};

use crate::format::Document;
use crate::num::{Generation, Population};
use crate::pattern::Pattern;
use std::ops::ControlFlow;

/// A pattern in motion. It always stands at a whole generation.
pub struct Simulation {
    document: Document,
}

impl Simulation {
    /// Starts from a document, with the default options.
    pub fn new(document: &Document) -> Result<Self, RunError> {
        Self::with_options(document, &Options::default())
    }

    /// Starts from a document.
    pub fn with_options(document: &Document, _options: &Options) -> Result<Self, RunError> {
        Ok(Self { document: document.clone() })
    }

    /// Advances by exactly this many generations.
    pub fn advance(&mut self, generations: impl Into<Generation>) -> Result<(), RunError> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Advances, and calls `progress` with the generation reached many times a second. If that breaks, the
    /// simulation stays at the last whole generation and the result is [`RunError::Stopped`].
    pub fn advance_with(
        &mut self,
        _generations: impl Into<Generation>,
        _progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<(), RunError> {
        unimplemented!("the engines are not in place yet")
    }

    /// The generation that it stands at.
    pub fn generation(&self) -> &Generation {
        &self.document.generation
    }

    /// The number of cells whose state is not 0. This is cheaper than taking the pattern.
    pub fn population(&self) -> Population {
        self.pattern().population()
    }

    /// The cells as they are now.
    pub fn pattern(&self) -> Pattern {
        self.document.pattern.clone()
    }

    /// The document that it started from, with the cells and generation as they are now.
    pub fn document(&self) -> Document {
        Document { pattern: self.pattern(), ..self.document.clone() }
    }
}
