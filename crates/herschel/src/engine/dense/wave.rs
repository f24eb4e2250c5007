//! The order in which a thread steps its bands.
//!
//! A band can be stepped as soon as its neighbours have posted its generation, and nothing else holds it up.
//! A thread always takes the first of its bands that can. So a wave of several generations passes over a board
//! that is too large for the cache, and each band comes from memory once for all of them.

use super::band::Band;
use super::ghosts::Route;
use crate::kernel::{Job, Kernel, Logic};
use fearless_simd::Simd;

/// The bytes that are likely to stay in the cache.
const CACHE: usize = 6 << 20;
const DEEPEST: usize = 16;
/// Ghosts would cost too much in a narrower piece.
const NARROWEST: usize = 32;

/// How a board is stepped.
#[derive(Clone, Copy)]
pub(super) struct Wave {
    pub widest_piece: usize,
    /// Its generations. It holds as many bands at once.
    pub depth: u64,
}

impl Wave {
    pub fn for_board(kernel: &Kernel, width: usize, height: usize) -> Wave {
        let column = height.div_ceil(8) * kernel.planes();
        if column.saturating_mul(width) <= CACHE {
            return Wave { widest_piece: width, depth: 1 };
        }
        let columns_in_cache = CACHE / (column * kernel.lanes());
        let widest_piece = (columns_in_cache / DEEPEST).max(1).next_multiple_of(NARROWEST);
        Wave { widest_piece, depth: (columns_in_cache / widest_piece).max(4) as u64 }
    }
}

/// Some generations of some bands, while other threads run the same of the rest.
pub(super) struct Run<'a> {
    pub bands: &'a mut [Band],
    pub routes: &'a [Route],
    /// The date of the first generation's post, which is later than any before and as odd as the generation.
    pub start: u64,
    pub generations: u64,
    pub depth: u64,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { bands, routes, start, generations, depth } = self;
        for band in &mut *bands {
            band.date = start;
            band.send::<S>(routes);
        }
        let end = start + generations;
        for wave in (start..end).step_by(depth as usize) {
            let (goal, mut behind, mut spins) = (end.min(wave + depth), &mut *bands, 0u32);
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
