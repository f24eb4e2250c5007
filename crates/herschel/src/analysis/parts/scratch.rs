//! A scratch universe in which to run a few cells alone, on the calling thread.

use super::cells::{Cell, cells_of, flip, pattern_of, read_tile};
use crate::engine::tiles::Tiles;
use crate::engine::{Patches, Pool};
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::rule::Rule;
use fearless_simd::Level;

/// Its cells are already counted against the memory limit, so it has no limit of its own.
pub(super) enum ScratchUniverse {
    Tiles(Box<Tiles>),
    Patches(Box<Patches>),
}

impl ScratchUniverse {
    pub fn new(rule: &Rule) -> ScratchUniverse {
        match rule.has_kernel() {
            false => ScratchUniverse::Patches(Patches::new(rule, Topology::PLANE, Level::new()).into()),
            true => ScratchUniverse::Tiles(Tiles::new(Kernel::new(rule)).into()),
        }
    }

    /// Replaces the cells with those of an even or `odd` generation.
    pub fn start(&mut self, cells: &[Cell], odd: bool) {
        match self {
            ScratchUniverse::Tiles(tiles) => {
                tiles.restart(odd);
                flip(tiles, cells.iter().copied());
            }
            ScratchUniverse::Patches(patches) => {
                patches
                    .fill(&pattern_of(cells.iter().copied()), odd, usize::MAX)
                    .expect("listed cells are near the origin");
            }
        }
    }

    pub fn step(&mut self, generations: u64) {
        match self {
            ScratchUniverse::Tiles(tiles) => tiles.step(generations),
            ScratchUniverse::Patches(patches) => {
                (0..generations)
                    .for_each(|_| patches.step(usize::MAX, &Pool::new(1)).expect("there is no limit"));
            }
        }
    }

    pub fn population(&self) -> usize {
        match self {
            ScratchUniverse::Tiles(tiles) => tiles.population() as usize,
            ScratchUniverse::Patches(patches) => patches.count(),
        }
    }

    /// Whether the cells are known to repeat after a step like the last.
    pub fn is_asleep(&mut self) -> bool {
        match self {
            ScratchUniverse::Tiles(tiles) => tiles.awake().next().is_none(),
            ScratchUniverse::Patches(patches) => patches.is_asleep(),
        }
    }

    /// The cells, in order.
    pub fn read(&self) -> Vec<Cell> {
        match self {
            ScratchUniverse::Tiles(tiles) => {
                let mut cells = Vec::new();
                tiles.tiles().for_each(|(tile, _)| read_tile(tiles, tile, &mut cells));
                cells.sort_unstable_by_key(Cell::place);
                cells
            }
            ScratchUniverse::Patches(patches) => cells_of(&patches.cells(), usize::MAX).unwrap_or_default(),
        }
    }
}
