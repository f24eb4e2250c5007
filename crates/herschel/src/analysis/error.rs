use super::{Cutoff, FateKind};
use crate::num::Generation;
use crate::simulation::RunError;

/// Why a pattern's [cycle](super::Cycle), [objects](crate::Document::objects) or
/// [components](crate::Document::components) cannot be given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// It could not be run, the memory ran out, or the caller's progress function asked to stop.
    #[error(transparent)]
    Run(#[from] RunError),
    /// It has this other fate.
    #[error("the pattern does not repeat: {}", match .0 {
        FateKind::Dies => "no cell of it stays alive",
        FateKind::Settles => "it changes before it settles, or its parts fly apart",
        _ => "it keeps growing",
    })]
    NotRepeating(FateKind),
    /// The budget ended after this many generations.
    #[error("the pattern was not seen to repeat in {0} generations{cause}", cause = match .1 {
        Cutoff::Time => ", when time ran out",
        _ => "",
    })]
    Undecided(Generation, Cutoff),
    /// Some of its cells are not part of a still life, an oscillator or a spaceship.
    #[error("the pattern is not made of objects that repeat on their own; run it until it has settled")]
    NotObjects,
    /// It is past the limit that is named.
    #[error("the pattern is too large for this: the limit is {0}")]
    TooLarge(String),
}
