//! `random:WxH[:DENSITY[:SEED]]`
//!
//! People keep seeds in place of files, so the cells that a seed gives must never change.

use crate::format::{Cause, Diagnostic};
use crate::geometry::{Point, Rect};
use crate::num::Population;
use crate::pattern::bitmap::{Bitmap, SIDE};
use crate::pattern::{Canvas, Pattern};
use crate::text::quoted;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

const MAX_AREA: u64 = 1 << 32;

/// The memory that a leaf takes at its peak, on the way from the canvas to a pattern.
const BYTES_A_LEAF: u64 = 512;

pub(crate) struct Recipe {
    width: u64,
    height: u64,
    density: f64,
    seed: String,
    pub is_seed_chosen: bool,
}

impl FromStr for Recipe {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Recipe, Diagnostic> {
        let malformed = |cause: String| {
            Diagnostic::new(Cause::Malformed, cause)
                .advise("write random:WxH[:DENSITY[:SEED]], as in random:64x48:30%:7")
        };
        let mut parts = text.splitn(3, ':').map(|part| Some(part).filter(|part| !part.is_empty()));
        let [size, density, seed] = [(); 3].map(|()| parts.next().flatten());

        let side =
            |text: &str| u64::try_from(&text.parse::<Population>().ok()?).ok().filter(|&side| side > 0);
        let sides =
            size.and_then(|size| size.split_once(['x', 'X', '×'])).and_then(|(w, h)| side(w).zip(side(h)));
        let (width, height) = sides
            .ok_or_else(|| malformed("a random pattern needs a width and a height of 1 or more".into()))?;
        let density = density.map_or(Ok(0.5), |text| {
            // As an exponent, so that 30% is exactly 0.3.
            let share = text.strip_suffix('%').map_or(text.into(), |percent| format!("{percent}e-2"));
            let share = share.parse().ok().filter(|share| (0.0..=1.0).contains(share));
            share.ok_or_else(|| {
                malformed(format!("the density {} is not from 0 to 1, or 0% to 100%", quoted(text)))
            })
        })?;
        let chosen = || (crate::os::random_seed() % 1_000_000_000).to_string();
        Ok(Recipe {
            width,
            height,
            density,
            is_seed_chosen: seed.is_none(),
            seed: seed.map_or_else(chosen, Into::into),
        })
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "random:{}x{}:{}:{}", self.width, self.height, self.density, self.seed)
    }
}

impl Recipe {
    /// Its box, at the origin.
    pub fn frame(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The cells and their box. That starts at `corner` if it is near enough, so that they need no shift later.
    pub fn draw(&self, corner: &Point, memory: usize) -> Result<(Pattern, Rect), Diagnostic> {
        let size = format!("a random pattern of {}x{}", self.width, self.height);
        if self.width.saturating_mul(self.height) > MAX_AREA {
            return Err(Diagnostic::new(
                Cause::Limit,
                format!("{size} is past the limit of 65536x65536 cells in area"),
            ));
        }
        let near = |at| i64::try_from(at).ok().filter(|at| at.unsigned_abs() < 1 << 60).unwrap_or(0);
        let (x, y) = (near(&corner.x), near(&corner.y));
        // Leaves start one row below a multiple of 32.
        let leaves = |start: i64, side: u64| (start as u64 % SIDE as u64 + side).div_ceil(SIDE as u64);
        let needed = leaves(x, self.width) * leaves(y - 1, self.height) * BYTES_A_LEAF;
        if needed > memory as u64 {
            let (needed, left) = (needed.div_ceil(1 << 20), memory >> 20);
            return Err(Diagnostic::new(
                Cause::Memory,
                format!("{size} needs {needed} MiB of memory, and the limit leaves it only {left} MiB"),
            ));
        }
        let key = Sha256::digest(&self.seed).iter().take(8).fold(0, |key, &byte| key << 8 | u64::from(byte));
        let mut canvas = Canvas::default();
        for top in (0..self.height).step_by(SIDE) {
            for left in (0..self.width).step_by(SIDE) {
                canvas.stamp(0, x + left as i64, y + top as i64, &self.square(key, left, top));
            }
        }
        Ok((canvas.into_pattern(), Rect::new(x, y, self.width, self.height)))
    }

    /// Each square has its own stream, so a larger pattern of one seed extends a smaller one.
    fn square(&self, key: u64, left: u64, top: u64) -> Bitmap {
        let mut stream = SplitMix(SplitMix(key ^ (top << 32 | left)).next());
        let threshold = (self.density * 2f64.powi(32)) as u64;
        let columns = u32::MAX >> (SIDE as u64).saturating_sub(self.width - left);
        let mut two_rows = 0;
        std::array::from_fn(|y| {
            two_rows = if y % 2 == 0 { stream.below(threshold) } else { two_rows >> 32 };
            if top + (y as u64) < self.height { two_rows as u32 & columns } else { 0 }
        })
    }
}

/// Steele, Lea and Flood's generator. A library's would be free to change between its releases.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Draws 64 numbers of 32 bits side by side, from the high bit down and no further than is needed, and
    /// tells which are below the threshold.
    fn below(&mut self, threshold: u64) -> u64 {
        let (mut below, mut level) = if threshold >> 32 == 1 { (u64::MAX, 0) } else { (0, u64::MAX) };
        let mut rest = threshold as u32;
        while rest != 0 && level != 0 {
            let (ones, bit) = (self.next(), u64::from(rest >> 31).wrapping_neg());
            below |= level & bit & !ones;
            level &= !(ones ^ bit);
            rest <<= 1;
        }
        below
    }
}
