//! Adapts [`Tiles`] to the `Engine` trait: any coordinates, a deadline and a memory limit.

use super::{SIDE, Tiles};
use crate::engine::pool::Backoff;
use crate::engine::{Engine, EngineError, Resources, at_most, near_origin};
use crate::geometry::{Point, Rect};
use crate::kernel::Kernel;
use crate::num::Population;
use crate::os::Instant;
use crate::pattern::{Bitmap, Pattern};
use num_bigint::BigUint;

/// The clock is read after about this many visits.
const VISITS_PER_CLOCK_READ: usize = 4000;

pub(in crate::engine) struct TileEngine {
    tiles: Tiles,
    /// Where the tiles' cell (0, 0) is on the plane.
    origin: Point,
    backoff: Backoff,
}

impl TileEngine {
    pub fn new(kernel: Kernel) -> Self {
        Self { tiles: Tiles::new(kernel), origin: Point::default(), backoff: Backoff::default() }
    }

    /// The memory for this many tiles, with three copies of their cells for extracting a pattern.
    fn bytes_for(&self, tiles: usize) -> usize {
        tiles.saturating_mul(
            self.tiles.bytes_per_tile() + 3 * self.tiles.kernel.planes() * size_of::<Bitmap>(),
        )
    }

    /// Makes steps of two generations until the deadline or the memory limit. Returns how many, or `None` if every tile
    /// is asleep.
    fn run(&mut self, steps: u64, resources: &Resources) -> Option<u64> {
        let (mut done, mut since_clock_read, mut all_visits, start) = (0, 0, 0, Instant::now());
        let is_wide = self.tiles.workers_wanted(resources.pool) > 1;
        let pool = Some(resources.pool).filter(|pool| self.backoff.allows_threads(pool));
        while done < steps && resources.check_memory(self.bytes()).is_ok() {
            let visits = self.tiles.step_by(2, pool);
            if visits == 0 {
                return None;
            }
            (done, all_visits) = (done + 1, all_visits + visits as u64);
            since_clock_read += (visits + 4) * self.tiles.kernel.cost() + self.tiles.links.len() / 1000;
            if since_clock_read > VISITS_PER_CLOCK_READ {
                if resources.is_past_deadline() {
                    break;
                }
                since_clock_read = 0;
            }
        }
        if is_wide {
            self.backoff.record(all_visits, start.elapsed());
        }
        Some(done)
    }
}

impl Engine for TileEngine {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        let (origin, near) = near_origin(pattern)?;
        // A lone leaf wakes up to seven tiles, but among other leaves it adds fewer than two.
        let leaves = usize::try_from(near.leaf_count()).unwrap_or(usize::MAX);
        resources.check_memory(self.bytes_for(leaves.saturating_mul(2)))?;
        self.origin = origin;
        self.tiles.load(&near, odd);
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        resources.check_memory(self.bytes())?;
        let steps = at_most(u64::MAX, generations) / 2;
        if steps == 0 {
            self.tiles.step_by(1, None);
            return Ok(1u32.into());
        }
        let done = self.run(steps, resources);
        Ok(done.map_or_else(|| generations >> 1 << 1, |steps| (2 * steps).into()))
    }

    fn pattern(&self) -> Pattern {
        self.tiles.pattern_of(|_| true).shifted(&self.origin.x, &self.origin.y)
    }

    fn pattern_in(&self, window: &Rect) -> Pattern {
        let Point { x, y } = &self.origin;
        let around =
            Rect::new(&window.left - x, &window.top - y, &window.width, &window.height).grown(SIDE as i64);
        let near = self.tiles.pattern_of(|corner| around.contains(&corner.into()));
        near.shifted(x, y).cropped(window)
    }

    fn bounds(&self) -> Option<Rect> {
        let [left, top, right, bottom] = self.tiles.bounds()?;
        Some(Rect::new(&self.origin.x + left, &self.origin.y + top, right - left, bottom - top))
    }

    fn population(&self) -> Population {
        self.tiles.population().into()
    }

    fn bytes(&self) -> usize {
        self.bytes_for(self.tiles.links.len())
    }
}
