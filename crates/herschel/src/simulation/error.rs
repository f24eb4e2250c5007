use crate::num::Generation;
use crate::pattern::State;

/// Why a simulation could not start, or stopped early. One that stopped is at a whole generation and can be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The pattern has live cells outside its grid.
    #[error("the pattern has cells outside its grid")]
    OutsideGrid,
    /// The grid is not one that [`Rule::fit`](crate::Rule::fit) gives.
    #[error(
        "this rule runs on the plane, or on a plain :P or :T whose sides are at least twice the range; triangles and \
         blocks need a :T with even sides"
    )]
    UnsuitableGrid,
    /// The pattern has a state that the rule lacks.
    #[error("the pattern has a cell in state {0}, which its rule lacks")]
    NoSuchState(State),
    /// The next generation needs more memory than the options allow, or than the system gives.
    #[error("memory ran out at generation {0}")]
    OutOfMemory(Generation),
    /// The pattern has spread too far to be held.
    #[error("at generation {0} the pattern reached the limit of 2^4096 cells a side")]
    TooWide(Generation),
    /// The tile engine was forced on a pattern that only HashLife can hold.
    #[error("the tile engine cannot hold cells that are more than 2^59 apart; HashLife can")]
    TooWideForTiles,
    /// It is a long-range, triangular or Margolus rule, and the cells are too far apart for its engine.
    #[error("this rule cannot run cells that are more than 2^59 apart")]
    TooWideForLongRange,
    /// The caller's progress function asked to stop.
    #[error("stopped at generation {0}")]
    Stopped(Generation),
}
