//! One worker's samples of how much of its work goes on passing streams.

use super::axis::Axis;
use super::split::Split;
use super::{HIGHEST_LEVEL, LOWEST_LEVEL, Streams};
use crate::engine::hashlife::context::Context;
use crate::engine::hashlife::store::ThreadAllocator;
use crate::engine::hashlife::task::Square;

/// A short run takes no samples.
const STARTS_BEFORE_SAMPLING: u64 = 50_000;
/// Sampling may visit one square for this many that are started, which costs about 1% of the time. It
/// hurries while a score is rising.
const STARTS_PER_VISIT: u64 = 128;
const VISITS_PER_SAMPLE: usize = 1 << 9;
/// A sample scores 1 if it holds passing streams, and otherwise −2. A level of which less than half do so almost never
/// reaches the first of these scores, and one of which three quarters do will reach either.
const DECISIVE_SCORE: u64 = 20;
const HIGHEST_DECISIVE_SCORE: u64 = 200;
/// A split makes squares that have no results yet, so a run that has cached many asks for more evidence.
const STARTS_PER_HIGHER_SCORE: u64 = 1 << 15;

#[derive(Default)]
pub(in crate::engine::hashlife) struct Scout {
    started: u64,
    next_sample: u64,
    /// For each axis and level.
    scores: [[u64; HIGHEST_LEVEL as usize + 1]; 4],
    lowest: [Option<u32>; 4],
}

impl Scout {
    pub(super) fn has_begun(&self) -> bool {
        self.started >= STARTS_BEFORE_SAMPLING
    }

    pub(super) fn lowest_level_of_streams(&self, axis: Axis) -> Option<u32> {
        self.lowest[axis.index()]
    }

    /// Now and then samples one of the squares that a round starts. Returns how many squares it visited.
    #[inline(always)]
    pub fn survey(
        &mut self,
        context: &Context,
        streams: &Streams,
        started: [&[Square]; 2],
        allocator: &mut ThreadAllocator,
    ) -> usize {
        self.started += (started[0].len() + started[1].len()) as u64;
        if streams.is_sampling && self.started > self.next_sample {
            self.sample(context, streams, started, allocator)
        } else {
            0
        }
    }

    /// Takes the highest square, since high levels have few.
    #[inline(never)]
    fn sample(
        &mut self,
        context: &Context,
        streams: &Streams,
        started: [&[Square]; 2],
        allocator: &mut ThreadAllocator,
    ) -> usize {
        let is_candidate = |square: &&Square| {
            square.level <= HIGHEST_LEVEL && square.level.min(context.log2 + 2) >= LOWEST_LEVEL
        };
        let Some(&square) = started.into_iter().flatten().rfind(is_candidate) else {
            self.next_sample = self.started + STARTS_PER_VISIT;
            return 0;
        };
        let decisive = HIGHEST_DECISIVE_SCORE.min(DECISIVE_SCORE + self.started / STARTS_PER_HIGHER_SCORE);
        let (mut visits, mut is_promising) = (1, false);
        for axis in Axis::ALL.into_iter().filter(|&axis| !streams.splits(axis, square.level, context.log2)) {
            let mut split = Split::new(context, &streams.memo, allocator, axis, VISITS_PER_SAMPLE);
            let level = square.level.min(context.log2 + 2);
            let (score, lowest) =
                (&mut self.scores[axis.index()][level as usize], &mut self.lowest[axis.index()]);
            match split.passing_bands(square) {
                Ok(Some(_)) => *score += 1,
                Ok(None) => *score = score.saturating_sub(2),
                Err(_) => {}
            }
            if *score >= decisive {
                *lowest = Some(level.min(lowest.unwrap_or(level)));
            }
            visits += 1 + split.visits;
            is_promising |= *score >= DECISIVE_SCORE / 4;
        }
        self.next_sample = self.started + visits as u64 * STARTS_PER_VISIT / if is_promising { 8 } else { 1 };
        visits
    }
}
