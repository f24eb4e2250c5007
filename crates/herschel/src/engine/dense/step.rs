//! The inner loop: the kernel takes a band's columns on by a generation.

use super::band::Band;
use crate::engine::prefetch::prefetch;
use crate::kernel::woven::Weave;
use crate::kernel::{Job, Logic, Scratch, Strip, Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// How many lines before their turn short columns are fetched, which gives memory the time to answer.
const LINES_AHEAD: usize = 256;

/// Takes some columns on from a date. Of a run only this is compiled for each family of rules.
pub(super) struct Step<'a> {
    pub band: &'a mut Band,
    pub columns: Range<usize>,
    pub date: u64,
    pub is_streaming: bool,
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { band, columns, date, is_streaming } = self;
        let (len, planes, odd) = (band.cut.piece_height + 2, logic.planes(), date % 2 == 1);
        let [now, next] = band.versions.get_disjoint_mut([odd, !odd].map(usize::from)).expect("they differ");
        let lead = if is_streaming { (LINES_AHEAD / (len * planes)).max(2) } else { 0 };
        for x in columns.clone() {
            // A column's old cells are given up when it and both its neighbours have been computed from them.
            let mut new = if x >= columns.start + 3 {
                std::mem::take(&mut now[x - 2])
            } else {
                band.spare.pop().unwrap_or_else(|| band.cut.blank_column())
            };
            let old = [&*now[x - 1], &*now[x], &*now[x + 1]];
            let ahead = now.get(x + lead).filter(|column| is_streaming && !column.is_empty());
            let ahead =
                ahead.map(|column| Fetch { from: column.as_ptr(), bytes_per_line: size_of::<Vector<S>>() });
            Single { old, new: &mut new, len: len as u32, odd, ahead, scratch: &mut band.scratch }
                .run(simd, logic);
            band.hems[x].fill(simd, &mut new, planes);
            next[x] = new;
        }
        band.dates[columns.clone()].fill(date + 1);
        // That leaves the first column and the last two. They, and the two outside, wait for other strokes.
        let (start, end) = (columns.start, columns.end);
        for x in [start - 1, start, end.saturating_sub(2).max(start), end - 1, end] {
            let is_passed = |x: usize| band.dates[x - 1..x + 2].iter().all(|&its| its > date);
            if (1..=band.cut.piece_width).contains(&x) && !now[x].is_empty() && is_passed(x) {
                band.spare.push(std::mem::take(&mut now[x]));
            }
        }
    }
}

/// What to ask of memory while lines are computed.
#[derive(Clone, Copy)]
pub(super) struct Fetch {
    pub from: *const u32,
    pub bytes_per_line: usize,
}

/// Takes one run of lines on by a generation, but for its first and last, which are only read.
pub(super) struct Single<'a> {
    pub old: [&'a [u32]; 3],
    pub new: &'a mut [u32],
    /// The lines of each plane. In 32 bits, the compiler can see that no index overflows.
    pub len: u32,
    pub odd: bool,
    pub ahead: Option<Fetch>,
    pub scratch: &'a mut Scratch,
}

impl Job for Single<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { old: [west, centre, east], new, len, odd, ahead, scratch } = self;
        let (len, planes) = (len as usize, logic.planes());
        let size = len * planes * Vector::<S>::LEN;
        // Knowing this, the compiler checks no bounds in the kernel's loop.
        assert!(len > 2 && len <= size / Vector::<S>::LEN / planes);
        let (old, new) = ([&west[..size], &centre[..size], &east[..size]], &mut new[..size]);
        // The kernel is compiled twice, since even a test for something to fetch would slow it.
        match ahead {
            Some(ahead) => {
                logic.step(simd, odd, &mut Columns { simd, old, new, len, planes, ahead: [ahead] }, scratch)
            }
            None => logic.step(simd, odd, &mut Columns { simd, old, new, len, planes, ahead: [] }, scratch),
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
    ahead: [Fetch; AHEAD],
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
        for Fetch { from, bytes_per_line } in self.ahead {
            prefetch(from.wrapping_byte_add(at * bytes_per_line));
        }
    }
}
