//! The order of a run: bands trade their post and step their columns.

use super::band::Band;
use super::ghosts::Route;
use super::rim::Rim;
use super::step::Step;
use crate::kernel::Kernel;
use fearless_simd::{Simd, dispatch};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Some generations of some bands, while other threads run the same of the rest.
pub(super) struct Run<'a> {
    pub kernel: &'a Kernel,
    pub bands: &'a mut [Band],
    /// Their parts of the rim, if there is one.
    pub rim_bands: &'a mut [Band],
    pub rim: Option<Rim>,
    /// Whether the board is just loaded, so that only its own cells are in place.
    pub is_fresh: bool,
    pub routes: &'a [Route],
    /// The date of the first generation's post, which is later than any before and as odd as the generation.
    pub start: u64,
    pub generations: u64,
    pub depth: u64,
    pub is_streaming: bool,
}

impl Run<'_> {
    pub fn go(self) {
        let routes = self.routes;
        let run = AssertUnwindSafe(|| dispatch!(self.kernel.level(), simd => self.waves(simd)));
        if let Err(panic) = catch_unwind(run) {
            // Otherwise the other threads would wait for this one's post for ever.
            routes.iter().for_each(|route| route.post.abandon());
            resume_unwind(panic);
        }
    }

    #[inline(always)]
    fn waves<S: Simd>(mut self, simd: S) {
        let (start, end) = (self.start, self.start + self.generations);
        self.all().for_each(|band| band.begin(start));
        if self.is_fresh {
            self.prepare(simd);
        }
        for first in (start..end).step_by(self.depth as usize) {
            let levels = self.depth.min(end - first);
            self.wave(simd, first, levels);
            self.trade(simd, first + levels, false);
        }
        self.all().for_each(|band| band.turn_to(end));
    }

    #[inline(always)]
    fn all(&mut self) -> impl Iterator<Item = &mut Band> {
        self.bands.iter_mut().chain(self.rim_bands.iter_mut())
    }

    /// Fills the hems and the rim, which each wave does for the next, even in a later run.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S) {
        for band in &mut *self.bands {
            for (column, hem) in band.versions[self.start as usize % 2].iter_mut().zip(&band.hems) {
                hem.fill(simd, column, band.cut.planes);
            }
        }
        self.trade(simd, self.start, true);
    }

    /// The board and its rim mend each other's spoilt rows.
    #[inline(always)]
    fn trade<S: Simd>(&mut self, simd: S, date: u64, is_fresh: bool) {
        let Some(rim) = self.rim else { return };
        for (board, rim_band) in self.bands.iter_mut().zip(&mut *self.rim_bands) {
            let [of_board, of_rim] = rim.mends([&board.cut, &rim_band.cut], is_fresh);
            let (planes, parity) = (board.cut.planes, date as usize % 2);
            for x in 1..=board.cut.piece_width {
                let (in_board, in_rim) =
                    (&mut board.versions[parity][x][..], &mut rim_band.versions[parity][x][..]);
                for stitch in &of_rim {
                    stitch.fill(simd, in_rim, Some(in_board), planes);
                }
                for stitch in &of_board {
                    stitch.fill(simd, in_board, Some(in_rim), planes);
                }
                board.hems[x].fill(simd, in_board, planes);
                rim_band.hems[x].fill(simd, in_rim, planes);
            }
        }
    }

    /// Takes every band on by so many generations from the `first` date.
    #[inline(always)]
    fn wave<S: Simd>(&mut self, simd: S, first: u64, levels: u64) {
        let Self { kernel, routes, is_streaming, .. } = *self;
        for round in 0..=levels {
            // Round 0 is the wave, and each later one fills a generation's valleys. The post for the first of
            // those is on its way while the wave passes.
            let date = first + round.saturating_sub(1);
            if round != 1 {
                for band in self.all() {
                    band.send(simd, routes, date);
                }
            }
            for band in self.all() {
                if round > 0 {
                    band.receive(simd, routes, date);
                }
                for at in 0..band.rounds[round as usize].len() {
                    let (columns, level) = band.rounds[round as usize][at].clone();
                    if level < levels {
                        // The wave's later generations find their columns in the cache.
                        let is_streaming = is_streaming && level == 0;
                        kernel.run(Step { band, columns, date: first + level, is_streaming });
                    }
                }
            }
        }
    }
}

impl Band {
    /// Lays the current cells where those of a date belong, or back again.
    fn turn_to(&mut self, date: u64) {
        self.versions.swap(0, date as usize % 2);
    }

    fn begin(&mut self, date: u64) {
        self.dates[1..=self.cut.piece_width].fill(date);
        self.turn_to(date);
    }

    #[inline(always)]
    fn send<S: Simd>(&mut self, simd: S, routes: &[Route], date: u64) {
        for &route in &self.outward {
            routes[route].send(simd, &mut self.versions[date as usize % 2], date);
        }
    }

    #[inline(always)]
    fn receive<S: Simd>(&mut self, simd: S, routes: &[Route], date: u64) {
        for &route in &self.inward {
            routes[route].receive(simd, &mut self.versions[date as usize % 2], date);
        }
    }
}
