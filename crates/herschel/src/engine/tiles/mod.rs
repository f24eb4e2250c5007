//! The engine for sparse activity on the plane: tiles that sleep while nothing near them changes.
//!
//! ```text
//!    ┌────┬────┐       A tile owns 28×28 cells. Tiles lie like bricks, so each has six neighbours.
//!    │ NW │ NE │       A visit adds a halo two cells deep from them, which makes 32×32 bits, runs two
//! ┌──┴─┬──┴─┬──┴─┐     generations, and keeps the middle. A tile that comes out as it went in goes to
//! │ W  │    │ E  │     sleep, so still lifes and period-2 ash cost nothing. One that changed wakes
//! └──┬─┴──┬─┴──┬─┘     itself and the neighbours whose halo it changed.
//!    │ SW │ SE │
//!    └────┴────┘
//! ```
//!
//! There are two copies of the cells, and a step reads one and writes the other. Invariants:
//! - A tile that sleeps is the same in both copies, and a step of the current stride would not change it.
//! - A position with no tile behaves as an empty, sleeping tile. Tile 0 stands for all such positions.
//! - A stored tile's halo is blank.
//!
//! A tile takes 256 bytes for each plane, and about 90 for its links, place and flag.

mod cells;
mod engine;
mod queries;
mod range;
mod visit;

pub(super) use engine::TileEngine;

use super::Pool;
use crate::kernel::Kernel;
use crate::kernel::interleaved::Interleaved;
use foldhash::HashMap;
use range::{MissingNeighbours, StepRange, TileWorker};
use std::sync::atomic::AtomicU8;

/// The side of the square that a tile owns.
pub(crate) const SIDE: usize = 28;
const HALO: usize = 2;

/// A tile's number.
pub(crate) type Tile = u32;
const NO_TILE: Tile = 0;

/// A tile's column and row. Each row lies half a tile further right than the one above.
type TilePosition = (i64, i64);

/// The steps to W, NW, NE, E, SE and SW. Opposite ones are three apart.
const NEIGHBOURS: [TilePosition; 6] = [(-1, 0), (0, -1), (1, -1), (1, 0), (0, 1), (-1, 1)];

/// A tile's neighbours in the order of [`NEIGHBOURS`], then itself twice, which fills a vector.
type Links = [Tile; 8];

/// Flags are scanned this many at a time.
const GROUP: usize = 64;

/// A thread needs at least this many tiles to repay its overhead.
const TILES_PER_THREAD: usize = 200;

pub(crate) struct Tiles {
    kernel: Kernel,
    lanes: usize,
    /// The current cells and the other copy. A tile's planes are side by side.
    cells: Vec<Interleaved<32>>,
    other: Vec<Interleaved<32>>,
    links: Vec<Links>,
    places: Vec<TilePosition>,
    by_place: HashMap<TilePosition, Tile>,
    unused: Vec<Tile>,
    /// Empty tiles are freed when this many are in use.
    sweep_at: usize,
    /// For each tile, whether the next step visits it. After those, each worker has a group of dummy flags.
    woken: Vec<AtomicU8>,
    /// The flags of the step under way, which it clears.
    due: Vec<AtomicU8>,
    /// The number of tiles that the last step visited.
    visits: usize,
    /// The generations in a step for which sleeping tiles are known not to change.
    stride: u64,
    odd: bool,
    workers: Vec<TileWorker>,
}

impl Tiles {
    pub fn new(kernel: Kernel) -> Self {
        let mut tiles = Self {
            lanes: kernel.lanes(),
            kernel,
            cells: Vec::new(),
            other: Vec::new(),
            links: Vec::new(),
            places: Vec::new(),
            by_place: HashMap::default(),
            unused: Vec::new(),
            sweep_at: 0,
            woken: Vec::new(),
            due: Vec::new(),
            visits: 0,
            stride: 2,
            odd: false,
            workers: vec![TileWorker::default()],
        };
        tiles.restart(false);
        tiles
    }

    /// Removes every cell and goes to an even or `odd` generation. The memory stays for the next pattern.
    pub fn restart(&mut self, odd: bool) {
        self.cells.clear();
        self.other.clear();
        self.links.clear();
        self.places.clear();
        self.by_place.clear();
        self.unused.clear();
        (self.visits, self.sweep_at, self.stride, self.odd) = (0, GROUP, 2, odd);
        self.allocate();
    }

    /// Advances on the calling thread.
    pub fn step(&mut self, generations: u64) {
        for _ in 0..generations / 2 {
            if self.step_by(2, None) == 0 {
                break;
            }
        }
        if generations % 2 == 1 {
            self.step_by(1, None);
        }
    }

    /// The tiles that the next step visits. With none, the cells repeat after a step like the last.
    pub fn awake(&mut self) -> impl Iterator<Item = Tile> {
        let flags = self.woken[..self.links.len()].iter_mut().zip(0..).skip(1);
        flags.filter_map(|(flag, tile)| (*flag.get_mut() != 0).then_some(tile))
    }

    /// The memory of one tile, plus half for the moment when the arrays are reallocated.
    fn bytes_per_tile(&self) -> usize {
        (2 * self.kernel.planes() * size_of::<Interleaved<32>>() + 90) * 3 / 2
    }

    /// One step of one or two generations. Returns the number of visits.
    fn step_by(&mut self, stride: u64, pool: Option<&Pool>) -> usize {
        if stride != self.stride || stride == 1 && self.kernel.alternates() {
            self.stride = stride;
            self.wake_all();
        }
        if self.by_place.len() >= self.sweep_at {
            self.sweep();
        }
        let workers = pool.map_or(1, |pool| self.workers_wanted(pool));
        if workers > self.workers.len() {
            self.workers.resize_with(workers, TileWorker::default);
            self.fit_flags(self.links.len());
        }
        range::balance(&mut self.workers, workers);
        std::mem::swap(&mut self.woken, &mut self.due);
        let flags = self.links.len().next_multiple_of(GROUP);
        let whole = StepRange {
            first: 0,
            due: &mut self.due[..flags],
            from: &self.cells,
            to: &mut self.other,
            links: &self.links,
            woken: &self.woken,
            dummy_flag: flags as Tile,
            twice: stride == 2,
            odd: self.odd,
        };
        whole.visit(&self.kernel, &mut self.workers[..workers], pool);
        std::mem::swap(&mut self.cells, &mut self.other);
        self.odd ^= stride == 1;

        for worker in 0..workers {
            while let Some(MissingNeighbours { tile, sides }) = self.workers[worker].missing_neighbours.pop()
            {
                self.wake_around(tile, sides);
            }
        }
        self.visits = self.workers.iter().map(|worker| worker.visits).sum();
        self.visits
    }

    fn workers_wanted(&self, pool: &Pool) -> usize {
        pool.workers_for(self.visits * self.kernel.cost(), TILES_PER_THREAD)
            .min(self.links.len().div_ceil(GROUP))
    }

    /// Wakes a tile and its neighbours on these sides, which are made if they are missing.
    fn wake_around(&mut self, tile: Tile, sides: u8) {
        *self.woken[tile as usize].get_mut() = 1;
        for side in crate::pattern::bitmap::ones(sides.into()).take_while(|&side| side < NEIGHBOURS.len()) {
            let mut neighbour = self.links[tile as usize][side];
            if neighbour == NO_TILE {
                neighbour = self.create(beside(self.places[tile as usize], side));
            }
            *self.woken[neighbour as usize].get_mut() = 1;
        }
    }

    /// Wakes every tile that has a cell in itself or its halo.
    fn wake_all(&mut self) {
        for tile in 1..self.links.len() as Tile {
            for plane in 0..self.kernel.planes() {
                let cells = &self.cells[self.index(tile, plane)];
                if *cells != Interleaved::BLANK {
                    self.wake_around(tile, visit::sides_touched(&cells.to_rows(self.lanes)));
                }
            }
        }
    }

    fn index(&self, tile: Tile, plane: usize) -> usize {
        tile as usize * self.kernel.planes() + plane
    }

    fn allocate(&mut self) -> Tile {
        self.links.push([NO_TILE; 8]);
        self.places.push((0, 0));
        let count = self.links.len();
        self.cells.resize(count * self.kernel.planes(), Interleaved::BLANK);
        self.other.resize(count * self.kernel.planes(), Interleaved::BLANK);
        if count % GROUP == 1 {
            self.fit_flags(count - 1);
        }
        count as Tile - 1
    }

    /// Keeps the flags of the first `kept` tiles, and adds cleared flags for the other tiles and the workers.
    fn fit_flags(&mut self, kept: usize) {
        let groups = self.links.len().div_ceil(GROUP) + self.workers.len();
        for flags in [&mut self.woken, &mut self.due] {
            flags.truncate(kept);
            flags.resize_with(groups * GROUP, AtomicU8::default);
        }
    }

    fn create(&mut self, place: TilePosition) -> Tile {
        let tile = self.unused.pop().unwrap_or_else(|| self.allocate());
        let mut links = [tile; 8];
        for (side, link) in links[..NEIGHBOURS.len()].iter_mut().enumerate() {
            *link = self.by_place.get(&beside(place, side)).copied().unwrap_or(NO_TILE);
            self.links[*link as usize][opposite(side)] = tile;
        }
        (self.links[tile as usize], self.places[tile as usize]) = (links, place);
        self.by_place.insert(place, tile);
        tile
    }

    /// Frees the tiles that are empty and asleep, such as those that a glider leaves behind.
    fn sweep(&mut self) {
        for tile in (1..self.links.len() as Tile).rev() {
            let planes = &self.cells[self.index(tile, 0)..self.index(tile + 1, 0)];
            let idle = *self.woken[tile as usize].get_mut() == 0
                && planes.iter().all(|plane| *plane == Interleaved::BLANK);
            if idle && self.is_in_use(tile) {
                self.release(tile);
            }
        }
        self.sweep_at = (self.by_place.len() * 3 / 2 + GROUP).max(self.links.len() - 1);
    }

    fn release(&mut self, tile: Tile) {
        let links = std::mem::take(&mut self.links[tile as usize]);
        for (side, &link) in links[..NEIGHBOURS.len()].iter().enumerate() {
            self.links[link as usize][opposite(side)] = NO_TILE;
        }
        self.by_place.remove(&self.places[tile as usize]);
        self.unused.push(tile);
    }

    fn is_in_use(&self, tile: Tile) -> bool {
        self.links[tile as usize][NEIGHBOURS.len()] != NO_TILE
    }
}

fn beside((column, row): TilePosition, side: usize) -> TilePosition {
    (column + NEIGHBOURS[side].0, row + NEIGHBOURS[side].1)
}

fn opposite(side: usize) -> usize {
    (side + 3) % NEIGHBOURS.len()
}
