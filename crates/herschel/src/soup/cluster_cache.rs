//! Identifies the clusters on some tiles, with a cache of their shapes.
//!
//! Most clusters lie within one tile, and are looked up by their bitmap. The others, and those of a
//! Generations rule, are put together cell by cell.

use crate::analysis::parts::{Cell, Clusters, Extent, Part, REACH, Recogniser, read_tile};
use crate::engine::tiles::{Tile, Tiles};
use crate::pattern::Bitmap;
use crate::pattern::bitmap::ones;
use foldhash::HashMap;

/// The longest period of a ship that is worth lifting.
const LONGEST_PERIOD: i64 = 32;
/// The most cells that are cached, over all phases. Past this the cache is cleared, and common shapes soon return.
const REMEMBERED_CELLS: usize = 100_000;

/// Its answers never depend on what is cached.
#[derive(Default)]
pub(super) struct ClusterCache {
    known: HashMap<Bitmap, Result<Part, Extent>>,
    remembered_cells: usize,
    cells: Vec<Cell>,
    clusters: Clusters,
}

impl ClusterCache {
    /// Calls `found` with each cluster at an even time: as a part if it soon repeats alone, and else with its box.
    pub fn classify(
        &mut self,
        (tiles, chosen): (&Tiles, impl Iterator<Item = Tile>),
        time: i64,
        recogniser: &mut Recogniser,
        mut found: impl FnMut(Result<Part, Extent>),
    ) {
        if self.remembered_cells > REMEMBERED_CELLS {
            (self.known, self.remembered_cells) = Default::default();
        }
        let ClusterCache { known, remembered_cells, cells, clusters } = self;
        let mut recognise = |cells: &[Cell]| {
            recogniser.recognise(cells, time, LONGEST_PERIOD).ok_or_else(|| Extent::of(cells))
        };
        cells.clear();
        for tile in chosen {
            if tiles.planes() > 1 {
                read_tile(tiles, tile, cells);
                continue;
            }
            tiles.clusters(tile, |shape, corner, is_whole| {
                if !is_whole {
                    return add_cells(shape, corner, cells);
                }
                let answer = match known.get(shape) {
                    Some(answer) => answer,
                    None => {
                        let mut cells = Vec::new();
                        add_cells(shape, [0, 0], &mut cells);
                        let answer = recognise(&cells);
                        *remembered_cells +=
                            cells.len() * answer.as_ref().map_or(1, |part| part.velocity().period as usize);
                        known.entry(*shape).or_insert(answer)
                    }
                };
                found(match answer {
                    Ok(part) => Ok(part.placed(corner, time)),
                    Err(extent) => Err(extent.moved(corner)),
                });
            });
        }
        cells.sort_unstable_by_key(Cell::place);
        clusters.of(cells, REACH).for_each(|cluster| found(recognise(cluster)));
    }
}

#[inline(always)]
fn add_cells(shape: &Bitmap, [left, top]: [i64; 2], cells: &mut Vec<Cell>) {
    for y in ones((0..shape.len()).map(|y| u64::from(shape[y] != 0) << y).sum()) {
        ones(shape[y].into())
            .for_each(|x| cells.push(Cell { x: left + x as i64, y: top + y as i64, state: 1 }));
    }
}
