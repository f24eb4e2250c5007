//! The order in which a thread steps its bands.
//!
//! A band can be stepped as soon as its neighbours have posted its generation, and nothing else holds it up.
//! A thread always takes the first of its bands that can. So a wave of several generations passes over a board
//! that is too large for the cache, and each band comes from memory once for all of them.

use super::band::Band;
use super::ghosts::Route;
use crate::kernel::{Job, Logic};
use fearless_simd::Simd;

/// The generations in a wave.
pub(super) const DEPTH: u64 = 8;

/// A board of up to this many bytes is likely to stay in the cache.
const CACHE: usize = 8 << 20;

/// The widest piece with which a wave's bands fit in the cache. Ghosts would cost too much in a narrower one than
/// 32 columns.
pub(super) fn widest_piece(lanes: usize, planes: usize, width: usize, height: usize) -> usize {
    let column = height.div_ceil(8) * planes;
    if column.saturating_mul(width) <= CACHE {
        return width;
    }
    (CACHE / DEPTH as usize / (column * lanes) / 32).max(1) * 32
}

/// Some generations of some bands, while other threads run the same of the rest.
pub(super) struct Run<'a> {
    pub bands: &'a mut [Band],
    pub routes: &'a [Route],
    /// The date of the first generation's post, which is later than any before and as odd as the generation.
    pub start: u64,
    pub generations: u64,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { bands, routes, start, generations } = self;
        for band in &mut *bands {
            band.date = start;
            band.send::<S>(routes);
        }
        let end = start + generations;
        for wave in (start..end).step_by(DEPTH as usize) {
            let (goal, mut behind, mut spins) = (end.min(wave + DEPTH), &mut *bands, 0u32);
            while !behind.is_empty() {
                let Some(band) = behind.iter_mut().find(|band| band.date < goal && band.has_post(routes))
                else {
                    // Threads meet every few microseconds, which is too often to sleep.
                    spins = spins.saturating_add(1);
                    if spins < 500 {
                        std::hint::spin_loop()
                    } else {
                        std::thread::yield_now()
                    }
                    continue;
                };
                band.step(simd, logic, routes);
                band.send::<S>(routes);
                let done = behind.iter().take_while(|band| band.date == goal).count();
                (behind, spins) = (&mut behind[done..], 0);
            }
        }
    }
}
