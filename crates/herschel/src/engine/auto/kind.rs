//! The engines to choose from, and what can be guessed about each before it runs.

use crate::engine::Engine;
use crate::engine::dense::Dense;
use crate::engine::edges::Edges;
use crate::engine::hashlife::HashLife;
use crate::engine::repeats::Repeats;
use crate::engine::tiles::TileEngine;
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::pattern::{LEAF_LEVEL, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    Tiles,
    Dense,
    HashLife,
}

pub(in crate::engine) fn build(kind: EngineKind, kernel: &Kernel, topology: Topology) -> Box<dyn Engine> {
    let plane: Box<dyn Engine> = match kind {
        EngineKind::Tiles => Box::new(TileEngine::new(kernel.clone())),
        EngineKind::HashLife => Box::new(HashLife::new(kernel.clone())),
        EngineKind::Dense => return Repeats::around(Dense::new(kernel.clone(), topology), topology),
    };
    if topology.is_plane() { plane } else { Repeats::around(Edges::new(plane, topology), topology) }
}

/// Loading a leaf into tiles takes as long as this many of its generations.
const GENERATIONS_PER_LOAD: f64 = 100.0;
/// Each distinct branch costs HashLife, to load and in each step, as long as this many generations of a leaf cost tiles.
const GENERATIONS_PER_BRANCH: f64 = 27.0;
/// From this many generations on, HashLife's small leaves repay their memory in a rule that is looked up a cell at a time.
const LONG_RUN_OF_LOOKUPS: f64 = 30_000.0;

/// The engines that can run on a grid, the likeliest to be quick on this run first.
pub(super) fn ranked(
    pattern: &Pattern,
    generations: f64,
    kernel: &Kernel,
    topology: Topology,
) -> Vec<EngineKind> {
    let (leaves, mut kinds) = (pattern.leaf_count(), vec![EngineKind::Tiles, EngineKind::HashLife]);
    // Tiles hold every copy of a leaf. HashLife does not, but has a branch at each level for each scattered object.
    let is_mostly_copies = leaves > 2 * pattern.distinct_leaves().len() as u64 + 1000;
    let in_tiles = leaves as f64 * (GENERATIONS_PER_LOAD + generations);
    let steps = (1.0 + generations).log2();
    let in_hashlife = distinct_branches(pattern) as f64 * GENERATIONS_PER_BRANCH * (1.0 + steps);
    let is_long_lookup =
        kernel.diagram(false).is_some() && topology.is_plane() && generations >= LONG_RUN_OF_LOOKUPS;
    if is_long_lookup || is_mostly_copies && in_tiles > in_hashlife {
        kinds.reverse();
    }
    if topology.board().is_some() {
        let vectors = Dense::new(kernel.clone(), topology).vectors() as u64;
        let is_crowded = vectors <= leaves.saturating_mul(64).saturating_add(4096);
        kinds.insert(if is_crowded { 0 } else { kinds.len() }, EngineKind::Dense);
    }
    kinds
}

fn distinct_branches(pattern: &Pattern) -> usize {
    (LEAF_LEVEL + 1..=pattern.level()).map(|level| pattern.branches(level).len()).sum()
}

/// The seconds that an engine needs to load a pattern and be timed, roughly.
pub(super) fn trial_length(kind: EngineKind, pattern: &Pattern, kernel: &Kernel, topology: Topology) -> f64 {
    let squares = match kind {
        EngineKind::Tiles => pattern.leaf_count() as f64,
        EngineKind::Dense => Dense::new(kernel.clone(), topology).vectors() as f64 / 2.0,
        // Each distinct leaf is stepped in several squares, whose results take new memory.
        EngineKind::HashLife => (3 * pattern.distinct_leaves().len() + distinct_branches(pattern)) as f64,
    };
    // On a finite grid, `Edges` reloads the cells and their ghosts for each segment of the run.
    let loads = if kind == EngineKind::Dense || topology.is_plane() { 1.0 } else { 4.0 };
    2e-4 + squares * (loads * 1.5e-6 * kernel.planes() as f64 + 0.5e-6 * kernel.cost() as f64)
}
