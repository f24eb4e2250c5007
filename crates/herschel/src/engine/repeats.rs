//! Skips whole cycles where HashLife cannot: on a grid with edges, and in a rule of long range.
//!
//! Now and then the cells are compared with an earlier copy, and the copy is renewed after twice as many comparisons
//! each time, as in Brent's method. On a plain torus or the plane a copy that has moved counts as well, since those
//! grids are invariant under translation.
//!
//! Checkpoints at arbitrary times seldom lie a multiple of a long period apart. So once a search has lasted, a copy is
//! followed by *baby steps*: a copy of every second generation, for as long as checkpoints are apart. One of the
//! checkpoints in the next cycle must then match one of those.

use super::{Engine, EngineError, Resources};
use crate::geometry::{Point, Rect, Topology};
use crate::num::{Coord, Population};
use crate::os::Instant;
use crate::pattern::Pattern;
use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};
use std::time::Duration;

/// The engine runs this many times as long as a checkpoint takes.
const RUN_PER_CHECKPOINT: u32 = 24;
/// Before the first checkpoint, its time is estimated from the engine's memory.
const BYTES_PER_SECOND: f64 = 1e9;

/// An idle board is likely to repeat, so its checkpoints come this many times as often.
const IDLE_FREQUENCY: u32 = 3;
/// The periods of nearly all ash divide this, so an idle board's checkpoints are a multiple of it apart.
const ASH_PERIOD: u32 = 120;

/// Baby steps may take one part in so many of the time until the copy is renewed, and of the memory.
const TIME_PER_BABY_STEPS: u64 = 4;
const MEMORY_PER_BABY_STEPS: usize = 16;

pub(super) struct Repeats {
    engine: Box<dyn Engine>,
    topology: Topology,
    odd: bool,
    earlier: Option<EarlierState>,
    since_checkpoint: BigUint,
    /// The time between checkpoints, and what is left of it.
    interval: Duration,
    until_checkpoint: Duration,
}

struct EarlierState {
    pattern: Pattern,
    bounds: Option<Rect>,
    generations_ago: BigUint,
    /// The checkpoints since the search began. The copy is renewed whenever this reaches a power of two.
    checkpoints: u64,
    /// The time for which the engine has run since.
    time_ago: Duration,
    /// The generations between checkpoints, if there are baby steps.
    stride: Option<u64>,
    /// The cells at each baby step, and how many generations later they were.
    baby_steps: HashMap<Pattern, BigUint>,
}

impl EarlierState {
    fn is_taking_baby_steps(&self) -> bool {
        self.stride.is_some_and(|stride| self.generations_ago < stride.into())
    }

    /// The even stride that keeps checkpoints an `interval` apart, if baby steps are affordable by now.
    fn next_stride(&self, interval: Duration, memory: usize) -> Option<u64> {
        let generations = u64::try_from(&self.generations_ago).ok()? as f64;
        let steps = ((generations * interval.div_duration_f64(self.time_ago) / 2.0) as u64).max(1);
        let affordable = self.checkpoints * u64::from(RUN_PER_CHECKPOINT) / TIME_PER_BABY_STEPS;
        let fitting = memory / MEMORY_PER_BABY_STEPS / self.pattern.bytes().max(1);
        (steps <= affordable.min(fitting as u64)).then(|| 2 * steps)
    }
}

impl Repeats {
    pub fn around(engine: impl Engine + 'static, topology: Topology) -> Box<dyn Engine> {
        let engine = Box::new(engine);
        let (odd, earlier, since_checkpoint, interval, until_checkpoint) = Default::default();
        Box::new(Self { engine, topology, odd, earlier, since_checkpoint, interval, until_checkpoint })
    }

    fn run(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        let start = Instant::now();
        let memory = resources.memory.saturating_sub(self.baby_step_bytes());
        let done = self.engine.advance(generations, &Resources { memory, ..*resources })?;
        self.earlier.iter_mut().for_each(|earlier| earlier.time_ago += start.elapsed());
        self.odd ^= done.bit(0);
        self.since_checkpoint += &done;
        Ok(done)
    }

    /// Runs to the next checkpoint of a search with baby steps, and through any more of those until the deadline.
    fn run_in_strides(
        &mut self,
        generations: &BigUint,
        resources: &Resources,
    ) -> Result<BigUint, EngineError> {
        let mut done = BigUint::ZERO;
        while let Some(earlier @ &EarlierState { stride: Some(stride), .. }) = self.earlier.as_ref() {
            let (gap, left) = (if earlier.is_taking_baby_steps() { 2 } else { stride }, generations - &done);
            let more = match gap - &self.since_checkpoint {
                until if until == BigUint::ZERO => self.checkpoint(&left, resources),
                until => self.run(&until.min(left), resources),
            };
            match more {
                Ok(more) => done += more,
                // The cells must be those of the generation that is reported.
                Err(_) if done != BigUint::ZERO => break,
                Err(error) => return Err(error),
            }
            if done == *generations || resources.is_past_deadline() {
                break;
            }
        }
        Ok(done)
    }

    fn baby_step_bytes(&self) -> usize {
        self.earlier.as_ref().map_or(0, |earlier| earlier.pattern.bytes() * earlier.baby_steps.len())
    }

    fn has_stride(&self) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| earlier.stride.is_some())
    }

    fn plan_checkpoint(&mut self, duration: Duration) {
        self.interval = duration * RUN_PER_CHECKPOINT;
        self.until_checkpoint = self.interval;
    }

    /// Skips as many cycles as fit in `generations`, if the cells have been seen before. Returns the distance.
    fn checkpoint(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        let pattern = self.engine.pattern();
        let bounds = pattern.bounds();
        let elapsed = std::mem::take(&mut self.since_checkpoint);
        let (mut checkpoints, mut stride) = (1, None);
        if let Some(mut earlier) = self.earlier.take() {
            earlier.generations_ago += elapsed;
            // An odd period proves nothing in a rule that alternates. Twice that period will be found later.
            if !earlier.generations_ago.bit(0) {
                let since_baby_step =
                    |step: &BigUint| (&earlier.generations_ago - step, [0.into(), 0.into()]);
                let since_copy = |shift| (earlier.generations_ago.clone(), shift);
                let cycle = earlier.baby_steps.get(&pattern).map(since_baby_step);
                if let Some((period, shift)) =
                    cycle.or_else(|| self.shift_from(&earlier, &pattern, &bounds).map(since_copy))
                {
                    let cycles = generations / &period;
                    self.skip_cycles(&pattern, shift, &cycles, resources)?;
                    return Ok(cycles * period);
                }
            }
            if earlier.is_taking_baby_steps() {
                earlier.baby_steps.insert(pattern, earlier.generations_ago.clone());
                self.earlier = Some(earlier);
                return Ok(BigUint::ZERO);
            }
            earlier.checkpoints += 1;
            if !earlier.checkpoints.is_power_of_two() {
                self.earlier = Some(earlier);
                return Ok(BigUint::ZERO);
            }
            (checkpoints, stride) =
                (earlier.checkpoints, earlier.next_stride(self.interval, resources.memory));
        }
        let (generations_ago, time_ago, baby_steps) = Default::default();
        self.earlier = Some(EarlierState {
            pattern,
            bounds,
            generations_ago,
            checkpoints,
            time_ago,
            stride,
            baby_steps,
        });
        Ok(BigUint::ZERO)
    }

    /// How far the earlier cells must move to be these.
    fn shift_from(
        &self,
        earlier: &EarlierState,
        pattern: &Pattern,
        bounds: &Option<Rect>,
    ) -> Option<[Coord; 2]> {
        if earlier.pattern == *pattern {
            return Some([0.into(), 0.into()]);
        }
        let (before, now) = (earlier.bounds.as_ref()?, bounds.as_ref()?);
        let same_size = (&before.width, &before.height) == (&now.width, &now.height);
        let [dx, dy] = [&now.left - &before.left, &now.top - &before.top];
        // Triangles and blocks are invariant only under even shifts. Twice an odd shift will be found later.
        let is_uniform = self.topology.is_plain_torus() || self.topology.is_plane();
        let may_match = is_uniform && same_size && self.engine.ignores_shift(&Point::new(&dx, &dy));
        (may_match && earlier.pattern.shifted(&dx, &dy) == *pattern).then_some([dx, dy])
    }

    fn skip_cycles(
        &mut self,
        pattern: &Pattern,
        [dx, dy]: [Coord; 2],
        cycles: &BigUint,
        resources: &Resources,
    ) -> Result<(), EngineError> {
        let far = |shift: Coord, side: Option<u32>| {
            let distance = shift.0 * BigInt::from(cycles.clone());
            Coord(side.map_or(distance.clone(), |side| distance % side))
        };
        let (dx, dy) = (far(dx, self.topology.width()), far(dy, self.topology.height()));
        if dx.is_zero() && dy.is_zero() {
            return Ok(());
        }
        self.engine.load(&pattern.shifted_on(&self.topology, dx, dy), self.odd, resources)
    }
}

impl Engine for Repeats {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        (self.odd, self.earlier, self.since_checkpoint) = (odd, None, BigUint::ZERO);
        self.engine.load(pattern, odd, resources)?;
        self.plan_checkpoint(Duration::from_secs_f64(self.engine.bytes() as f64 / BYTES_PER_SECOND));
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        if self.has_stride() {
            return self.run_in_strides(generations, resources);
        }
        let is_due = self.until_checkpoint.is_zero() && self.since_checkpoint != BigUint::ZERO;
        let phase = &self.since_checkpoint % ASH_PERIOD;
        if is_due && self.engine.is_idling() && phase != BigUint::ZERO {
            return self.run(generations.min(&(ASH_PERIOD - phase)), resources);
        }
        if is_due {
            let start = Instant::now();
            let skipped = self.checkpoint(generations, resources)?;
            self.plan_checkpoint(start.elapsed());
            if skipped != BigUint::ZERO || self.has_stride() {
                return Ok(skipped);
            }
        }
        let start = Instant::now();
        let deadline = resources.deadline.min(start + self.until_checkpoint);
        let done = self.run(generations, &Resources { deadline, ..*resources })?;
        // A checkpoint can help a busy board only if the run has more than an interval left.
        let time = start.elapsed();
        let is_far = generations * time.as_nanos() > &done * self.interval.as_nanos();
        let frequency = if self.engine.is_idling() { IDLE_FREQUENCY } else { is_far.into() };
        self.until_checkpoint = self.until_checkpoint.saturating_sub(time * frequency);
        Ok(done)
    }

    fn pattern(&self) -> Pattern {
        self.engine.pattern()
    }

    fn pattern_in(&self, window: &Rect) -> Pattern {
        self.engine.pattern_in(window)
    }

    fn bounds(&self) -> Option<Rect> {
        self.engine.bounds()
    }

    fn population(&self) -> Population {
        self.engine.population()
    }

    /// False until it has looked for a cycle at least once.
    fn is_idling(&self) -> bool {
        self.engine.is_idling() && self.earlier.as_ref().is_some_and(|earlier| earlier.checkpoints > 1)
    }

    fn bytes(&self) -> usize {
        let copy = self.earlier.as_ref().map_or(0, |earlier| earlier.pattern.bytes());
        self.engine.bytes() + copy + self.baby_step_bytes()
    }
}
