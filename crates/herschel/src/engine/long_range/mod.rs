//! The engine for rules with no kernel, on bytes: running sums for long ranges and triangles, and Margolus's blocks.
//!
//! ```text
//! ┌─────────┬─────────┐     The grid is cut into squares several times as wide as the range. Each group of
//! │ ┌──┐ ┌──┼───┐     │     cells in a square is a *patch*: a byte for each cell of a box around them. Each
//! │ │▒▒│ │▒▒│▒▒ │     │     generation, the box of every patch is grown by the range. In each square the
//! ├─┴──┴─┼──┼───┼─────┤     boxes that overlap are merged, and visited if a patch of theirs has just changed.
//! │      └──┼───┘     │
//! └─────────┴─────────┘     On a torus each patch is also seen a board's width and height away.
//! ```

mod area;
mod blocks;
mod cyclic;
mod fft;
mod patch;
mod plan;
mod sum_int;
mod sums;
mod taps;
mod visit;

use super::{Engine, EngineError, Pool, Resources, at_most, near_origin};
use crate::geometry::{Point, Topology};
use crate::num::Population;
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Canvas, Pattern, planes_for};
use crate::rule::Rule;
use area::{Area, ByteGrid};
use blocks::Blocks;
use cyclic::Cyclic;
use fearless_simd::Level;
use foldhash::HashMap;
use num_bigint::BigUint;
use patch::Patch;
use plan::LongRangePlan;
use std::sync::Arc;
use visit::{Sighting, Visit};

const LEAF: i64 = bitmap::SIDE as i64;
/// A thread needs at least this many cells to repay its overhead.
const CELLS_PER_THREAD: usize = 50_000;

/// A square's column and row.
type SquarePosition = (i64, i64);

/// A compiled rule.
trait Plan: Send + Sync {
    /// How many columns and rows away a cell's neighbours can be.
    fn reach(&self) -> i64;

    /// The rough cost of one cell, relative to a square neighbourhood.
    fn cost(&self) -> usize;

    /// The most memory that a visit to this area needs besides its cells.
    fn working_bytes(&self, area: Area) -> usize;

    /// The patches of a visit's area after an even or `odd` generation.
    fn run(&self, visit: &Visit, odd: bool) -> Vec<Patch>;
}

/// The plans for even and for odd generations.
fn plans(rule: &Rule, level: Level) -> [Arc<dyn Plan>; 2] {
    let plan = |odd| -> Arc<dyn Plan> {
        if let Some(blocks) = rule.at(odd).margolus() {
            return Arc::new(Blocks(blocks.table_at(odd)));
        }
        let rule = rule.at(odd).long_range().expect("it has no kernel");
        match Cyclic::new(rule) {
            Some(cyclic) => Arc::new(cyclic),
            None => Arc::new(LongRangePlan::new(rule, level)),
        }
    };
    let even = plan(false);
    [even.clone(), if rule.long_range().is_some() { even } else { plan(true) }]
}

pub(crate) struct Patches {
    rule: Rule,
    plans: [Arc<dyn Plan>; 2],
    planes: usize,
    strobes: bool,
    side: i64,
    grid: Area,
    /// The offsets of a patch's periodic images, with (0, 0) for itself.
    images: Vec<(i64, i64)>,
    patches: Vec<Patch>,
    /// Where the patches' cell (0, 0) is on the plane.
    origin: Point,
    odd: bool,
}

impl Patches {
    /// The grid must be one that the rule has [fitted](Rule::fit).
    pub fn new(rule: &Rule, topology: Topology, level: Level) -> Self {
        let board = topology.board().and_then(|board| board.small());
        let area = |[left, top, width, height]: [i64; 4]| Area {
            left,
            top,
            right: left + width,
            bottom: top + height,
        };
        let grid = board.map_or(Area::PLANE, area);
        let images = match board.filter(|_| topology.is_plain_torus()) {
            Some([_, _, width, height]) => {
                (0..9).map(|at| ((at % 3 - 1) * width, (at / 3 - 1) * height)).collect()
            }
            None => vec![(0, 0)],
        };
        Self {
            rule: rule.clone(),
            plans: plans(rule, level),
            planes: planes_for(rule.states()),
            strobes: rule.strobes(),
            side: (8 * rule.range() as u32).next_power_of_two().clamp(128, 2048).into(),
            grid,
            images,
            patches: Vec::new(),
            origin: Point::default(),
            odd: false,
        }
    }

    /// Replaces the cells with those of an even or `odd` generation, unless they need more than `memory`.
    pub fn fill(&mut self, pattern: &Pattern, odd: bool, memory: usize) -> Result<(), EngineError> {
        let (origin, near) = near_origin(pattern)?;
        if near.leaf_count() > (memory / (4 * LEAF * LEAF) as usize) as u64 {
            return Err(EngineError::OutOfMemory);
        }
        let leaves = near.near_leaves().map(|([x, y], planes)| {
            ((x.div_euclid(self.side), (y - 1).div_euclid(self.side)), Area::square(x, y, LEAF), planes)
        });
        let (leaves, mut areas) = (leaves.collect::<Vec<_>>(), HashMap::<SquarePosition, Area>::default());
        for &(place, leaf, _) in &leaves {
            areas.entry(place).and_modify(|area| *area = area.union(leaf)).or_insert(leaf);
        }
        if total(areas.values().map(|area| area.cells())) > memory {
            return Err(EngineError::OutOfMemory);
        }
        let patch = |area: Area| Patch {
            cells: ByteGrid::blank(area),
            extent: area.intersection(self.grid),
            changed: true,
        };
        let mut patches: HashMap<SquarePosition, Patch> =
            areas.into_iter().map(|(place, area)| (place, patch(area))).collect();
        for (place, leaf, planes) in leaves {
            let cells = &mut patches.get_mut(&place).expect("each leaf has a patch").cells;
            for (plane, rows) in planes.iter().enumerate() {
                for (y, row) in leaf.rows().zip(rows) {
                    let bytes = cells.row_mut(leaf, y).iter_mut().enumerate();
                    bytes.for_each(|(x, byte)| *byte |= ((row >> x & 1) as u8) << plane);
                }
            }
        }
        (self.patches, self.origin, self.odd) = (patches.into_values().collect(), origin, odd);
        Ok(())
    }

    fn plan(&self) -> &dyn Plan {
        &*self.plans[usize::from(self.odd)]
    }

    /// Whether no cell will ever change.
    pub fn is_asleep(&self) -> bool {
        !self.patches.iter().any(|patch| patch.changed || self.strobes)
    }

    /// One generation, unless it needs more than `memory`.
    pub fn step(&mut self, memory: usize, pool: &Pool) -> Result<(), EngineError> {
        let sightings = self.sightings();
        let mut visits = Visit::covering(&sightings);
        visits.retain(|visit| self.strobes || visit.seen().any(|seen| seen.patch.changed));
        let cells = total(visits.iter().map(|visit| visit.area.cells()));
        let workers =
            pool.workers_for(cells.saturating_mul(self.plan().cost()), CELLS_PER_THREAD).min(visits.len());
        let working = visits.iter().map(|visit| self.plan().working_bytes(visit.area)).max().unwrap_or(0);
        if total([self.bytes(), cells, workers * working]) > memory {
            return Err(EngineError::OutOfMemory);
        }
        let mut shares: Vec<_> = Visit::shares(&visits, workers).map(|visits| (visits, Vec::new())).collect();
        pool.for_each(&mut shares, |(visits, fresh)| {
            *fresh = visits.iter().flat_map(|visit| self.plan().run(visit, self.odd)).collect();
        });
        let fresh: Vec<Vec<Patch>> = shares.into_iter().map(|(_, fresh)| fresh).collect();
        let mut is_replaced = vec![false; self.patches.len()];
        visits.iter().flat_map(Visit::replaced).for_each(|old| is_replaced[old.number] = true);
        let mut is_replaced = is_replaced.into_iter();
        self.patches.retain(|_| is_replaced.next() == Some(false));
        self.patches.extend(fresh.into_iter().flatten());
        self.odd = !self.odd;
        Ok(())
    }

    /// What each square can see in the next generation, in order of square.
    fn sightings(&self) -> Vec<Sighting<'_>> {
        let (reach, mut sightings) = (self.plan().reach(), Vec::with_capacity(2 * self.patches.len()));
        for (number, patch) in self.patches.iter().enumerate() {
            for &shift in &self.images {
                let reached = patch.extent.moved(shift).grown(reach, reach).intersection(self.grid);
                for ((column, row), square) in reached.squares(self.side) {
                    let reached = reached.intersection(square);
                    sightings.push(Sighting { square: (row, column), reached, patch, number, shift });
                }
            }
        }
        sightings.sort_by_key(|sighting| sighting.square);
        sightings
    }

    pub fn count(&self) -> usize {
        let in_row = |row: &[u8]| row.iter().map(|&state| u16::from(state != 0)).sum::<u16>();
        let rows = self.patches.iter().flat_map(|patch| patch.cells.bytes.chunks(1 << 15));
        rows.map(in_row).map(usize::from).sum()
    }

    pub fn cells(&self) -> Pattern {
        let mut canvas = Canvas::default();
        for Patch { cells, extent, .. } in &self.patches {
            for ((_, leaf), plane) in
                extent.squares(LEAF).flat_map(|leaf| (0..self.planes).map(move |at| (leaf, at)))
            {
                let (part, mut rows) = (leaf.intersection(*extent), BLANK);
                for y in part.rows() {
                    let bits = cells
                        .row(part, y)
                        .iter()
                        .zip(0u32..)
                        .map(|(state, x)| u32::from(state >> plane & 1) << x);
                    rows[(y - leaf.top) as usize] = bits.sum::<u32>() << (part.left - leaf.left);
                }
                canvas.stamp(plane, leaf.left, leaf.top, &rows);
            }
        }
        canvas.into_pattern().shifted(&self.origin.x, &self.origin.y)
    }
}

/// With 32-bit addresses, the areas around a few scattered cells can overflow a plain sum.
fn total(bytes: impl IntoIterator<Item = usize>) -> usize {
    bytes.into_iter().fold(0, usize::saturating_add)
}

impl Engine for Patches {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        self.fill(pattern, odd, resources.memory)
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        let mut done = 0;
        while done < at_most(u64::MAX, generations) && (done == 0 || !resources.is_past_deadline()) {
            if self.is_asleep() {
                self.odd ^= generations.bit(0) ^ (done % 2 == 1);
                return Ok(generations.clone());
            }
            match self.step(resources.memory, resources.pool) {
                Ok(()) => done += 1,
                Err(error) if done == 0 => return Err(error),
                Err(_) => break,
            }
        }
        Ok(done.into())
    }

    fn pattern(&self) -> Pattern {
        self.cells()
    }

    fn population(&self) -> Population {
        self.count().into()
    }

    fn ignores_shift(&self, shift: &Point) -> bool {
        self.rule.parity_of(shift) == [0, 0]
    }

    /// The patches, and the three copies of their bit planes that extracting a pattern needs.
    fn bytes(&self) -> usize {
        let cells: usize = self.patches.iter().map(|patch| patch.cells.bytes.len() + 1024).sum();
        cells + cells / 8 * 3 * self.planes
    }
}
