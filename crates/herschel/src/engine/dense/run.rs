//! The inner loop: bands trade their post and step their columns.

use super::band::Band;
use super::ghosts::Route;
use super::margin::Margins;
use super::rim::Rim;
use crate::engine::prefetch::prefetch;
use crate::kernel::woven::Weave;
use crate::kernel::{Job, Logic, Strip, Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// How many lines before their turn short columns are fetched, which gives memory the time to answer.
const LINES_AHEAD: usize = 256;

/// Some generations of some bands, while other threads run the same of the rest.
pub(super) struct Run<'a> {
    pub bands: &'a mut [Band],
    /// Their parts of the rim, if there is one.
    pub rim_bands: &'a mut [Band],
    pub rim: Option<Rim>,
    /// Whether the board is just loaded, so that only its own cells are in place.
    pub is_fresh: bool,
    pub routes: &'a [Route],
    /// Those of all the bands, if they have any.
    pub margins: &'a [Margins],
    /// The date of the first generation's post, which is later than any before and as odd as the generation.
    pub start: u64,
    /// The number of the first wave, which dates the margins' post. Generations would always pick the same box.
    pub first_wave: u64,
    pub generations: u64,
    pub depth: u64,
    pub is_streaming: bool,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, logic: &impl Logic) {
        let (start, end) = (self.start, self.start + self.generations);
        self.all().for_each(|band| band.begin(start));
        if self.is_fresh {
            self.prepare(simd);
        }
        for (first, number) in (start..end).step_by(self.depth as usize).zip(self.first_wave..) {
            let levels = self.depth.min(end - first);
            self.fill_valleys(simd, first, number);
            self.wave(simd, logic, first, levels, number);
            self.trade(simd, first + levels, false);
        }
        self.all().for_each(|band| band.turn_to(end));
    }
}

impl Run<'_> {
    #[inline(always)]
    fn all(&mut self) -> impl Iterator<Item = &mut Band> {
        self.bands.iter_mut().chain(self.rim_bands.iter_mut())
    }

    /// Fills the hems, the rim and the margins' post, as every wave leaves them for the next.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S) {
        for band in &mut *self.bands {
            for (column, hem) in band.versions[self.start as usize % 2].iter_mut().zip(&band.hems) {
                hem.fill(simd, column, band.cut.planes);
            }
            if let Some(margins) = self.margins.get(band.number) {
                margins.send::<S>(band, 1..band.cut.piece_width + 1, self.start, self.first_wave);
            }
        }
        self.trade(simd, self.start, true);
    }

    #[inline(always)]
    fn trade<S: Simd>(&mut self, simd: S, date: u64, is_fresh: bool) {
        let Some(rim) = self.rim else { return };
        for sheets in self.bands.iter_mut().zip(&mut *self.rim_bands) {
            rim.trade(simd, sheets.into(), date, is_fresh);
        }
    }

    /// Fills the margins of the columns that the crest of a wave does not reach.
    #[inline(always)]
    fn fill_valleys<S: Simd>(&mut self, simd: S, date: u64, number: u64) {
        let own = self.margins.get(self.bands[0].number..).unwrap_or_default();
        own.iter().take(self.bands.len()).for_each(|margins| margins.seal(number));
        for (margins, band) in own.iter().zip(&mut *self.bands) {
            margins.wait(self.margins, number);
            for (columns, _) in band.rounds[1].clone() {
                margins.fill(simd, self.margins, band, columns, date, number);
            }
        }
    }

    /// Takes every band on by so many generations from the `first` date.
    #[inline(always)]
    fn wave<S: Simd>(&mut self, simd: S, logic: &impl Logic, first: u64, levels: u64, number: u64) {
        let (routes, all_margins, is_streaming) = (self.routes, self.margins, self.is_streaming);
        for round in 0..=levels {
            // Round 0 is the wave, and each later one fills a generation's valleys. The post for the first of
            // those is on its way while the wave passes.
            let date = first + round.saturating_sub(1);
            if round != 1 {
                for band in self.all() {
                    band.send::<S>(routes, date);
                }
            }
            for band in self.all() {
                if round > 0 {
                    band.receive(simd, routes, date);
                }
                for at in 0..band.rounds[round as usize].len() {
                    let (columns, level) = band.rounds[round as usize][at].clone();
                    if level >= levels {
                        continue;
                    }
                    let (rows, margins) =
                        (band.cut.rows_in_play(levels - 1 - level), all_margins.get(band.number));
                    if let Some(margins) = margins.filter(|_| round == 0 && level == 0) {
                        margins.fill(simd, all_margins, band, columns.start..columns.end + 1, first, number);
                    }
                    // The wave's later generations find their columns in the cache.
                    band.step(
                        simd,
                        logic,
                        (columns.clone(), rows),
                        first + level,
                        is_streaming && level == 0,
                    );
                    if let Some(margins) = margins.filter(|_| level + 1 == levels) {
                        margins.send::<S>(band, columns, first + levels, number + 1);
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
    fn send<S: Simd>(&mut self, routes: &[Route], date: u64) {
        for &route in &self.outward {
            routes[route].send::<S>(&mut self.versions[date as usize % 2], date);
        }
    }

    #[inline(always)]
    fn receive<S: Simd>(&mut self, simd: S, routes: &[Route], date: u64) {
        for &route in &self.inward {
            routes[route].receive(simd, &mut self.versions[date as usize % 2], date);
        }
    }

    /// Takes some rows of some columns on from a date.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        logic: &impl Logic,
        (columns, rows): (Range<usize>, Range<usize>),
        date: u64,
        is_streaming: bool,
    ) {
        let (len, planes, odd) = (rows.len(), logic.planes(), date % 2 == 1);
        let [top, size] = [rows.start, len].map(|rows| rows * planes * Vector::<S>::LEN);
        let bottom = top + size;
        // Knowing this, the compiler checks no bounds in the kernel's loop.
        assert!(len > 2 && len <= size / Vector::<S>::LEN / planes);
        let [now, next] = self.versions.get_disjoint_mut([odd, !odd].map(usize::from)).expect("they differ");
        let lead = if is_streaming { (LINES_AHEAD / (len * planes)).max(2) } else { 0 };
        for x in columns.clone() {
            // A column's old cells are given up when it and both its neighbours have been computed from them.
            let mut new = if x >= columns.start + 3 {
                std::mem::take(&mut now[x - 2])
            } else {
                self.spare.pop().unwrap_or_else(|| self.cut.blank_column())
            };
            let old = [&now[x - 1][top..bottom], &now[x][top..bottom], &now[x + 1][top..bottom]];
            let cells = &mut new[top..bottom];
            // The kernel is compiled twice, since even a test for a column to fetch would slow it.
            if let Some(ahead) =
                now.get(x + lead).filter(|_| is_streaming).and_then(|column| column.get(top..))
            {
                let mut strip = Columns { simd, old, new: cells, len, planes, ahead: [ahead] };
                logic.step(simd, odd, &mut strip, &mut self.scratch);
            } else {
                let mut strip = Columns { simd, old, new: cells, len, planes, ahead: [] };
                logic.step(simd, odd, &mut strip, &mut self.scratch);
            }
            self.hems[x].fill(simd, &mut new, planes);
            next[x] = new;
        }
        self.dates[columns.clone()].fill(date + 1);
        // That leaves the first column and the last two. They, and the two outside, wait for other strokes.
        let (start, end) = (columns.start, columns.end);
        for x in [start - 1, start, end.saturating_sub(2).max(start), end - 1, end] {
            let is_passed = |x: usize| self.dates[x - 1..x + 2].iter().all(|&its| its > date);
            if (1..=self.cut.piece_width).contains(&x) && !now[x].is_empty() && is_passed(x) {
                self.spare.push(std::mem::take(&mut now[x]));
            }
        }
    }
}

/// A column with those on either side, and the place for its next generation.
struct Columns<'a, S, const AHEAD: usize> {
    simd: S,
    old: [&'a [u32]; 3],
    new: &'a mut [u32],
    len: usize,
    planes: usize,
    /// Columns to fetch from memory meanwhile.
    ahead: [&'a [u32]; AHEAD],
}

impl<S: Simd, const AHEAD: usize> Strip<S> for Columns<'_, S, AHEAD> {
    const LONGEST: usize = usize::MAX;
    const WEAVE: Option<Weave> = None;

    #[inline(always)]
    fn len(&self) -> usize {
        self.len - 2
    }

    #[inline(always)]
    fn row(&self, plane: usize, row: usize) -> [Vector<S>; 3] {
        let (at, [west, centre, east]) = (row * self.planes + plane, self.old);
        [load(self.simd, west, at), load(self.simd, centre, at), load(self.simd, east, at)]
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, row: usize, cells: Vector<S>) {
        let at = row * self.planes + plane;
        store::<S>(self.new, at, cells);
        for column in self.ahead {
            prefetch(column.as_ptr().wrapping_add(at * Vector::<S>::LEN));
        }
    }
}
