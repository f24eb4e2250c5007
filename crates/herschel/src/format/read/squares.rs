//! Gathers words of cells into the squares of a pattern, and counts what they will cost.

use crate::format::limits::{Budget, MAX_SQUARES};
use crate::format::{Cause, Diagnostic};
use crate::pattern::bitmap::{BLANK, Bitmap, SIDE};
use crate::pattern::{Canvas, Pattern};
use foldhash::HashMap;
use std::collections::BTreeMap;

/// A canvas holds places of 62 bits, so each region this many bits wide has its own.
const REGION_BITS: u32 = 60;

/// The most bitmaps in a band. More are stamped in several goes.
const BAND: usize = 1 << 13;

// What is charged for the way to a finished and shifted tree.
const BYTES_PER_BITMAP: usize = 448;
const BYTES_PER_BRANCH: usize = 96;
const BYTES_PER_REGION: usize = 1 << 15;

pub(super) struct Squares {
    /// The bitmaps of the 32 rows from `top`. Files come row by row, so these few take nearly every word while
    /// they are in the cache. A key is a first column, with the plane in its low bits.
    band: HashMap<i128, Bitmap>,
    top: i128,
    regions: BTreeMap<(i128, i128), Canvas>,
    budget: Budget,
    /// What the finished tree will hold: its leaves, their planes, and the bytes of all else.
    count: u64,
    planes: usize,
    other_bytes: usize,
    /// The corner of the latest new square.
    last: (i128, i128),
}

impl Squares {
    pub fn new(budget: Budget) -> Self {
        Self {
            band: HashMap::default(),
            top: 0,
            regions: BTreeMap::new(),
            budget,
            count: 0,
            planes: 1,
            other_bytes: 0,
            last: (0, 0),
        }
    }

    /// Adds 32 bits of a row to one plane, from an `x` that is a multiple of 32.
    #[inline]
    pub fn add_row(&mut self, plane: usize, x: i128, y: i128, bits: u32) -> Result<(), Diagnostic> {
        // A pattern's leaves start one row below a multiple of 32.
        let row = (y - 1) as usize % SIDE;
        if y - row as i128 != self.top || self.band.len() >= BAND {
            self.stamp_band()?;
            self.top = y - row as i128;
        }
        self.band.entry(x | plane as i128).or_insert_with(|| BLANK)[row] |= bits;
        Ok(())
    }

    /// Checks that there is room for this many more.
    pub fn afford(&self, squares: u64) -> Result<(), Diagnostic> {
        if self.count + squares > MAX_SQUARES {
            return Err(past_limit(format!("{MAX_SQUARES} occupied squares of 32×32")));
        }
        let bitmaps = (self.count + squares) as usize * self.planes;
        self.budget.afford(bitmaps.saturating_mul(BYTES_PER_BITMAP).saturating_add(self.other_bytes))
    }

    fn stamp_band(&mut self) -> Result<(), Diagnostic> {
        let split = |at: i128| {
            let origin = (at + (1 << (REGION_BITS - 1))) >> REGION_BITS << REGION_BITS;
            (origin, (at - origin) as i64)
        };
        let mut keys: Vec<i128> = self.band.keys().copied().collect();
        keys.sort_unstable();
        for &key in &keys {
            let plane = key as usize % SIDE;
            let x = key - plane as i128;
            let ((left, column), (top, row)) = (split(x), split(self.top));
            let canvas = self.regions.entry((left, top)).or_default();
            let before = canvas.bytes();
            canvas.stamp(plane, column, row, &self.band[&key]);
            if canvas.bytes() > before {
                self.charge((x, self.top), plane, before == 0)?;
            }
        }
        self.band.clear();
        // Going through the keys costs as much as the room for them.
        self.band.shrink_to(4 * keys.len().max(64));
        Ok(())
    }

    fn charge(&mut self, place: (i128, i128), plane: usize, new_region: bool) -> Result<(), Diagnostic> {
        let last = std::mem::replace(&mut self.last, place);
        let distance = place.0.abs_diff(last.0).max(place.1.abs_diff(last.1)) / SIDE as u128;
        self.count += u64::from(distance > 0);
        // A square that is far from the one before it shares few branches with it, and a finished leaf has
        // every plane up to the highest of any.
        let branches = distance.max(1).ilog2() as usize;
        self.planes = self.planes.max(plane + 1);
        self.other_bytes += branches * BYTES_PER_BRANCH + usize::from(new_region) * BYTES_PER_REGION;
        self.afford(0)
    }

    pub fn into_pattern(mut self) -> Result<Pattern, Diagnostic> {
        self.stamp_band()?;
        let regions = self.regions.into_iter().map(|((x, y), canvas)| canvas.into_pattern().shifted(x, y));
        Ok(Pattern::union_of(regions))
    }
}

pub(super) fn past_limit(limit: String) -> Diagnostic {
    Diagnostic::new(Cause::Limit, format!("the pattern expands past the limit of {limit}"))
        .advise("a pattern this large needs the macrocell format")
}
