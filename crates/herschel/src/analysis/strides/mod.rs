//! Long periods and laws of growth, from a few looks at a run.
//!
//! A *look* files a snapshot's fingerprint, and a fingerprint that was seen before suggests a repeat. The looks are
//! Shanks's baby steps and giant steps. In the round that ends at age 2s², they fall on
//! - the first s generations,
//! - every multiple of the *stride* s, and
//! - the last s generations of the round.
//!
//! So a pattern that repeats from the start is found within a stride of its first period, after about 4√period looks,
//! and one that enters a cycle later by the end of the round in which it has been through it once. The populations at
//! the strides are also tried for a [law](super::law). *Leaps* go ahead to each power of two, which soon finds the
//! period of what is built to suit HashLife.
//!
//! All this takes turns with the rest of the search, from inside its [`Monitor`], so that no slow stage there holds it
//! up. Timing decides the turns and nothing else: `undecided` waits for the rounds that are [due](Strides::keep_up).

#[cfg(test)]
mod tests;

use super::law::{Fit, Law, Samples};
use super::timeline::TimelineRun;
use super::{Cutoff, Explanation, FateSearch, Monitor, TimedPattern, Timeline};
use crate::geometry::Rect;
use crate::num::Population;
use crate::os::Instant;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::time::Duration;

const FIRST_STRIDE: i64 = 16;
const LONGEST_STRIDE: i64 = 1 << 17;
/// The memory that the fingerprints and samples take, for each generation of the stride.
const BYTES_PER_STRIDE: usize = 512;

/// Small patterns have their answer within this time, so there is no turn before it.
const HEAD_START: Duration = Duration::from_millis(200);

pub(super) struct Strides {
    timeline: Timeline,
    first: TimedPattern,
    /// The last age to look at, and the one that `undecided` waits for.
    horizon: i64,
    due: i64,
    stride: i64,
    longest_stride: i64,
    /// The time of the first look with each key.
    seen: HashMap<u64, i64>,
    /// By [`Gait`].
    walks: [Walk; 3],
    samples: Option<Samples>,
    /// The population at each age that is a power of two, by time.
    populations: BTreeMap<i64, Population>,
    fits: Vec<Fit>,
    /// Whether the last of those has held since.
    is_lawful: bool,
    first_size: Option<Size>,
    /// Whether at the furthest look it was about as large as at first.
    keeps_size: bool,
    /// When the last turn ended, and the seconds of turns that are owed.
    waiting_since: Instant,
    owed: f64,
    /// The seconds that are owed to the leaps.
    owed_to_leaps: f64,
    found: Option<Explanation>,
}

#[derive(Clone, Copy, PartialEq)]
enum Gait {
    Baby,
    Giant,
    Leap,
}

/// A series of looks at one run.
struct Walk {
    last: TimedPattern,
    run: Option<TimelineRun>,
    is_out_of_memory: bool,
}

/// The population, and the longer side of the box.
type Size = [f64; 2];

impl FateSearch<'_, '_> {
    /// Like [`Self::run_with_lookahead`], with turns for the strides. Without an explanation there may be a law.
    pub(super) fn run_with_strides(&mut self) -> (Result<Explanation, Cutoff>, Option<Law>) {
        self.monitor.strides = Some(Box::new(Strides::new(self)));
        let verdict = self.run_with_lookahead();
        let mut strides = self.monitor.strides.take().expect("a turn puts them back");
        let is_complete = matches!(verdict, Err(Cutoff::Generations));
        let ending = if is_complete { strides.finish(self.monitor) } else { Ok(()) };
        let mut fits = strides.fits.iter().filter(|fit| !is_complete || *fit.ages.start() < strides.due);
        strides.populations.extend(self.populations.clone());
        let law = fits.find_map(|fit| fit.law(&strides.populations, self.timeline.start));
        // Without a law, populations at powers of two alone would mislead: a replicator has the fewest cells there.
        if law.is_some() {
            self.populations = strides.populations;
        }
        (strides.found.map_or(ending.and(verdict), Ok), law)
    }
}

impl Strides {
    fn new(search: &FateSearch) -> Strides {
        let (timeline, first) = (search.timeline.clone(), search.snapshots[0].clone());
        let walk = |_| Walk { last: first.clone(), run: None, is_out_of_memory: false };
        Strides {
            horizon: search.horizon - timeline.start,
            due: 2 * FIRST_STRIDE * FIRST_STRIDE,
            stride: FIRST_STRIDE,
            longest_stride: LONGEST_STRIDE.min((timeline.options.memory / BYTES_PER_STRIDE) as i64),
            seen: HashMap::default(),
            walks: std::array::from_fn(walk),
            samples: None,
            populations: BTreeMap::new(),
            fits: Vec::new(),
            is_lawful: false,
            first_size: None,
            keeps_size: false,
            waiting_since: Instant::now() + HEAD_START,
            owed: 0.0,
            owed_to_leaps: 0.0,
            found: None,
            timeline,
            first,
        }
    }

    /// Notes that the main run starts a round at this time. If it jumps from there to the horizon, parts are in free
    /// flight all the way, and there is no repeat to look for.
    pub fn keep_up(&mut self, time: i64) {
        self.due = self.due.max(4 * (time - self.timeline.start));
    }

    pub fn has_found(&self) -> bool {
        self.found.is_some()
    }

    /// Works for the time that it is owed, which is more if the pattern looks as if it may repeat.
    pub fn take_turn(&mut self, monitor: &mut Monitor) {
        let began = Instant::now();
        let share = match (self.is_lawful, self.keeps_size) {
            (true, _) => 0.05,
            (false, false) => 0.25,
            (false, true) => 4.0,
        };
        self.owed += share * began.saturating_duration_since(self.waiting_since).as_secs_f64();
        if self.owed > 0.0 {
            let outer_turn = monitor.turn_ends.replace(began + Duration::from_secs_f64(self.owed));
            while let Some((gait, age)) = self.next_look() {
                if self.look(gait, age, monitor).is_err() {
                    break;
                }
            }
            monitor.turn_ends = outer_turn;
            self.owed = (self.owed - began.elapsed().as_secs_f64()).min(0.0);
        }
        self.waiting_since = self.waiting_since.max(Instant::now());
    }

    /// Does the rounds that are due, and the leaps.
    fn finish(&mut self, monitor: &mut Monitor) -> Result<(), Cutoff> {
        loop {
            let step = self.next_step().filter(|_| self.round_start() < self.due);
            let Some((gait, age)) = step.or(self.next_leap()).filter(|_| !self.has_found()) else {
                return Ok(());
            };
            self.look(gait, age, monitor)?;
        }
    }

    fn age(&self, gait: Gait) -> i64 {
        self.walks[gait as usize].last.time - self.timeline.start
    }

    /// Where the round before ended. The first round has its samples from there too.
    fn round_start(&self) -> i64 {
        self.stride * self.stride / 2
    }

    fn round_end(&self) -> i64 {
        self.horizon.min(4 * self.round_start())
    }

    fn next_look(&self) -> Option<(Gait, i64)> {
        let (step, leap) = (self.next_step(), self.next_leap());
        let next = if self.owed_to_leaps > 0.0 { leap.or(step) } else { step.or(leap) };
        next.filter(|_| !self.has_found())
    }

    fn next_step(&self) -> Option<(Gait, i64)> {
        let (baby, giant) = (self.age(Gait::Baby).max(FIRST_STRIDE), self.age(Gait::Giant));
        let last_stride = self.round_end() - self.stride;
        let (gait, age) = if baby < self.stride {
            (Gait::Baby, baby + 1)
        } else if (FIRST_STRIDE..last_stride).contains(&giant) {
            (Gait::Giant, last_stride.min(giant + self.stride))
        } else {
            (Gait::Giant, giant + 1)
        };
        let is_open = giant < self.horizon && self.stride <= self.longest_stride;
        (is_open && !self.walks[gait as usize].is_out_of_memory).then_some((gait, age))
    }

    fn next_leap(&self) -> Option<(Gait, i64)> {
        let age = 2 << self.age(Gait::Leap).max(self.age(Gait::Giant)).max(1).ilog2();
        (age <= self.horizon && !self.walks[Gait::Leap as usize].is_out_of_memory)
            .then_some((Gait::Leap, age))
    }

    /// Fails only if the monitor stops it, and can then be called again.
    fn look(&mut self, gait: Gait, age: i64, monitor: &mut Monitor) -> Result<(), Cutoff> {
        let (began, before) = (Instant::now(), self.walks[gait as usize].last.clone());
        let outcome = self.walk(gait, age, monitor).and_then(|now| {
            // What follows from a look cannot be resumed, so it may outlast the turn.
            let turn_ends = monitor.turn_ends.take();
            let outcome = self.examine(gait, &[before, now], monitor);
            monitor.turn_ends = turn_ends;
            outcome
        });
        // Leaps pay where they outrun the strides, and never in the first round.
        let share = match gait {
            Gait::Leap => -1.0,
            _ if self.stride == FIRST_STRIDE => 0.0,
            _ if self.age(Gait::Leap) > 4 * age => 1.0,
            _ => 0.2,
        };
        self.owed_to_leaps += share * began.elapsed().as_secs_f64();
        let Err(Cutoff::Memory) = outcome else { return outcome };
        let walk = &mut self.walks[gait as usize];
        (walk.run, walk.is_out_of_memory) = (None, true);
        Ok(())
    }

    fn walk(&mut self, gait: Gait, age: i64, monitor: &mut Monitor) -> Result<TimedPattern, Cutoff> {
        let Walk { last, run, .. } = &mut self.walks[gait as usize];
        let run = match run {
            Some(run) => run,
            None => run.insert(self.timeline.enter(last)?),
        };
        run.go_to(self.timeline.start + age, monitor)?;
        *last = run.snapshot();
        Ok(last.clone())
    }

    /// Files the cells that a walk has reached, and follows up what they suggest.
    fn examine(
        &mut self,
        gait: Gait,
        last_two: &[TimedPattern; 2],
        monitor: &mut Monitor,
    ) -> Result<(), Cutoff> {
        let [_, now] = last_two;
        if self.seen.is_empty() {
            self.file(&self.first.clone(), &self.first.pattern.population());
        }
        let (age, population) = (self.age(gait), now.pattern.population());
        if let Some(then) = self.file(now, &population).filter(|&then| then != now.time) {
            self.found = self.confirm(then.min(now.time), (now.time - then).abs(), last_two, monitor)?;
        }
        if gait == Gait::Giant && !self.has_found() {
            self.sample(now, &population, monitor)?;
        }
        if age > 2 * FIRST_STRIDE && age.count_ones() == 1 {
            self.populations.insert(now.time, population);
        }
        Ok(())
    }

    /// Returns the time of the first look with the same key, unless there are no cells.
    fn file(&mut self, snapshot: &TimedPattern, population: &Population) -> Option<i64> {
        let bounds = snapshot.pattern.bounds()?;
        if self.seen.is_empty() || self.walks.iter().all(|walk| walk.last.time <= snapshot.time) {
            let size = measure(population, &bounds);
            let first = self.first_size.get_or_insert(size);
            self.keeps_size = size.iter().zip(first).all(|(now, first)| (0.6..1.6).contains(&(now / *first)));
        }
        Some(*self.seen.entry(self.timeline.key(snapshot, &bounds)).or_insert(snapshot.time))
    }

    /// The repeat that two looks suggest, if the cells bear it out. One from the very start needs no search for a
    /// lifespan, so that is tried first where it is likely.
    fn confirm(
        &mut self,
        time: i64,
        multiple: i64,
        known: &[TimedPattern],
        monitor: &mut Monitor,
    ) -> Result<Option<Explanation>, Cutoff> {
        self.make_room();
        let Strides { timeline, first, .. } = self;
        if time - first.time <= self.stride
            && let Some(repeat) = timeline.least_repeat(first, multiple, known, monitor)?
        {
            return Ok(Some(repeat));
        }
        timeline.least_repeat(&timeline.later(first, time, monitor)?, multiple, known, monitor)
    }

    /// Notes the population at a giant step. At the end of a round it tries the samples for a law, and starts the next.
    fn sample(
        &mut self,
        now: &TimedPattern,
        population: &Population,
        monitor: &mut Monitor,
    ) -> Result<(), Cutoff> {
        let age = self.age(Gait::Giant);
        self.is_lawful &= self.fits.last().and_then(|fit| fit.agrees(age, population)) != Some(false);
        if let Some(samples) = self.samples.as_mut().filter(|_| age % self.stride == 0) {
            samples.populations.push(population.0.clone().into());
        }
        if age == self.round_end() {
            if let Some(samples) = self.samples.take().filter(|_| !self.is_lawful) {
                self.make_room();
                let fit = samples.fit(&self.timeline, monitor)?;
                self.is_lawful = fit.is_some();
                self.fits.extend(fit);
            }
            self.stride *= 2;
        }
        if age == self.round_start() {
            let populations = vec![population.0.clone().into()];
            self.samples =
                Some(Samples { from: now.clone(), first_age: age, stride: self.stride, populations });
        }
        Ok(())
    }

    /// Frees the memory for one more run.
    fn make_room(&mut self) {
        self.walks[Gait::Baby as usize].run = None;
    }
}

fn measure(population: &Population, bounds: &Rect) -> Size {
    [population.to_f64(), (&bounds.width).max(&bounds.height).to_f64()]
}
