//! Chooses the engine, by trying the others now and then on a copy of the cells.
//!
//! The engine in use is the *leader*, and the others are its *rivals*. A rival may spend a small share of the run's
//! estimated time on trials, each twice as long as the last. It takes over if it is faster than the leader or finishes
//! the run. Otherwise its work is discarded, except for HashLife's cache. So a poor choice is soon corrected, and the
//! clock never affects a result.

mod kind;
mod timed;

pub(crate) use kind::EngineKind;
pub(super) use kind::build;

use super::repeats::Repeats;
use super::{Engine, EngineError, Patches, Pool, Resources};
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::os::Instant;
use crate::pattern::Pattern;
use crate::rule::Rule;
use fearless_simd::Level;
use kind::{ranked, trial_length};
use num_bigint::BigUint;
use timed::{TimedEngine, approximately};

/// The share of the run that a rival may spend on trials.
const SHARE: f64 = 0.03;
/// The share for a rival whose last trial beat the leader's current speed, and for HashLife on a mostly idle torus.
const PROMISING_SHARE: f64 = 0.25;
/// The share for a rival that HashLife has outrun by the second factor.
const OUTRUN_SHARE: f64 = 0.003;
const OUTRUN: f64 = 30.0;
/// The leader must have run for at least this fraction of the time that a rival spends on trials.
const LEADER_SHARE: f64 = 0.25;
/// A rival must be this much faster to take over.
const MARGIN: f64 = 1.2;
/// HashLife keeps its cache between trials if it is no larger than this.
const MOST_KEPT_BYTES: usize = 16 << 20;

pub(crate) struct Auto {
    topology: Topology,
    memory: usize,
    pool: Pool,
    odd: bool,
    leader: TimedEngine,
    rivals: Vec<Rival>,
    trial: Option<Trial>,
    /// The seconds spent outside trials.
    leader_time: f64,
    /// The same, counted from when the caller last resumed.
    time_since_resume: f64,
}

struct Rival {
    kind: EngineKind,
    kernel: Kernel,
    kept: Option<Box<dyn Engine>>,
    /// The seconds spent on trials so far, and those that the next may take.
    spent: f64,
    next_trial: f64,
    /// Generations a second when it last ran.
    speed: f64,
}

struct Trial {
    timed: TimedEngine,
    rival: usize,
    done: BigUint,
    /// The seconds of its first time slice, which is warm-up and does not count towards the trial's length.
    first_slice: Option<f64>,
}

impl Auto {
    /// Holds the cells of an even or `odd` generation. It must be [started](Self::start) before it advances.
    pub fn new(pattern: &Pattern, odd: bool, topology: Topology, memory: usize, pool: Pool) -> Self {
        let leader = TimedEngine::new(EngineKind::Tiles, Box::new(NoEngine(pattern.clone(), None)));
        let (rivals, trial, leader_time, time_since_resume) = Default::default();
        Self { topology, memory, pool, odd, leader, rivals, trial, leader_time, time_since_resume }
    }

    /// Gives the cells to the likeliest of the `allowed` kinds that can hold them, for a first run of `generations`.
    pub fn start(
        &mut self,
        rule: &Rule,
        generations: &BigUint,
        allowed: &[EngineKind],
    ) -> Result<(), EngineError> {
        let (pattern, topology) = (self.leader().pattern(), self.topology);
        // A rule with no kernel has only one engine, so there are no rivals.
        if !rule.has_kernel() {
            let engine = Repeats::around(Patches::new(rule, topology, Level::new()), topology);
            self.leader = self.load(EngineKind::Tiles, engine, &pattern, self.memory)?;
            return Ok(());
        }
        let (kernel, mut error) = (Kernel::new(rule), EngineError::TooWide);
        let mut kinds = ranked(&pattern, approximately(generations), &kernel, topology);
        kinds.retain(|kind| allowed.contains(kind));
        for &kind in &kinds {
            match self.load(kind, build(kind, &kernel, topology), &pattern, self.memory) {
                Err(EngineError::OutOfMemory) => error = EngineError::OutOfMemory,
                Err(EngineError::TooWide) => {}
                Ok(leader) => {
                    let rival = |&kind| {
                        let next_trial = trial_length(kind, &pattern, &kernel, topology);
                        Rival { kind, kernel: kernel.clone(), kept: None, spent: 0.0, next_trial, speed: 0.0 }
                    };
                    self.rivals = kinds.iter().filter(|&&other| other != kind).map(rival).collect();
                    self.leader = leader;
                    return Ok(());
                }
            }
        }
        Err(error)
    }

    fn load(
        &self,
        kind: EngineKind,
        mut engine: Box<dyn Engine>,
        pattern: &Pattern,
        memory: usize,
    ) -> Result<TimedEngine, EngineError> {
        engine.load(pattern, self.odd, &Resources { deadline: Instant::now(), memory, pool: &self.pool })?;
        Ok(TimedEngine::new(kind, engine))
    }

    /// The engine that has the current cells.
    pub fn leader(&self) -> &dyn Engine {
        &*self.leader.engine
    }

    /// Call this after a pause. A caller that pauses often, such as a viewer, then gets short time slices and short
    /// trials.
    pub fn resume(&mut self) {
        self.time_since_resume = 0.0;
    }

    /// Runs for one time slice, at most `generations`, and returns how many generations were done.
    pub fn advance(&mut self, generations: &BigUint) -> Result<BigUint, EngineError> {
        let done = match self.trial.take() {
            Some(trial) if trial.done < *generations => self.run_trial(trial, generations),
            _ => self.run_leader(generations)?,
        };
        self.odd ^= done.bit(0);
        if done != BigUint::ZERO && self.trial.is_none() {
            self.consider_trials(&(generations - &done));
        }
        Ok(done)
    }

    fn run_leader(&mut self, generations: &BigUint) -> Result<BigUint, EngineError> {
        let before = self.leader.time_run;
        let memory = self.memory.saturating_sub(self.kept_bytes());
        let outcome = self.leader.run(generations, memory, &self.pool, self.time_since_resume);
        self.time_since_resume += self.leader.time_run - before;
        self.leader_time += self.leader.time_run - before;
        match outcome {
            Err(_) if self.kept_bytes() > 0 => self.rivals.iter_mut().for_each(|rival| rival.kept = None),
            Err(error) => self.replace_leader(error)?,
            done => return done,
        }
        Ok(BigUint::ZERO)
    }

    fn kept_bytes(&self) -> usize {
        self.rivals.iter().filter_map(|rival| rival.kept.as_ref()).map(|engine| engine.bytes()).sum()
    }

    /// Hands the cells to any rival that can hold them. The engine that failed is not tried again.
    fn replace_leader(&mut self, error: EngineError) -> Result<(), EngineError> {
        if self.rivals.is_empty() {
            return Err(error);
        }
        let pattern = self.leader().pattern();
        self.leader.engine = Box::new(NoEngine(pattern.clone(), Some(error)));
        let memory = self.memory.saturating_sub(pattern.bytes());
        while let Some(Rival { kind, kernel, .. }) = self.rivals.pop() {
            if let Ok(leader) = self.load(kind, build(kind, &kernel, self.topology), &pattern, memory) {
                self.leader = leader;
                return Ok(());
            }
        }
        Err(error)
    }

    fn consider_trials(&mut self, generations: &BigUint) {
        let speed = self.leader.speed();
        let ahead = approximately(generations) / speed;
        let is_idling = self.leader.engine.is_idling() && self.topology.is_plain_torus();
        let run = self.leader_time
            + match self.leader.kind {
                // It speeds up so much that its current speed does not predict the time left.
                EngineKind::HashLife => 0.0,
                // A board may repeat at any moment, which ends the run.
                _ if self.topology.board().is_some() && !is_idling => ahead.min(self.leader_time),
                _ => ahead,
            };
        let is_due = |rival: &Rival| {
            let is_promising = rival.speed > speed * MARGIN
                || is_idling
                    && rival.kind == EngineKind::HashLife
                    && rival.next_trial < PROMISING_SHARE * ahead;
            let is_outrun =
                self.leader.kind == EngineKind::HashLife && rival.speed > 0.0 && rival.speed * OUTRUN < speed;
            let share = if is_promising {
                PROMISING_SHARE
            } else if is_outrun {
                OUTRUN_SHARE
            } else {
                SHARE
            };
            let earned = (self.time_since_resume / LEADER_SHARE).max(share * self.leader_time);
            rival.spent + rival.next_trial <= (share * run).min(earned)
        };
        if let Some(index) = self.rivals.iter().position(is_due).filter(|_| *generations != BigUint::ZERO) {
            self.start_trial(index);
        }
    }

    /// Starts a trial. Either it is long enough for the rival to finish, or the leader seems to have `stalled`.
    #[cfg(test)]
    pub fn force_trial(&mut self, stalled: bool) {
        self.rivals.rotate_left(1);
        self.rivals[0].next_trial = 1e3;
        self.start_trial(0);
        assert!(self.trial.is_some());
        if stalled {
            self.rivals[0].next_trial = 0.0;
            self.leader.stall();
        }
    }

    fn start_trial(&mut self, index: usize) {
        let start = Instant::now();
        let pattern = self.leader().pattern();
        let memory = self.memory.saturating_sub(self.leader.engine.bytes() + pattern.bytes());
        let Rival { kind, ref kernel, ref mut kept, next_trial, .. } = self.rivals[index];
        let needed = trial_length(kind, &pattern, kernel, self.topology);
        if needed <= 2.0 * next_trial {
            let engine = kept.take().unwrap_or_else(|| build(kind, kernel, self.topology));
            let trial = |timed| Trial { timed, rival: index, done: BigUint::ZERO, first_slice: None };
            self.trial = self.load(kind, engine, &pattern, memory).ok().map(trial);
        }
        let rival = &mut self.rivals[index];
        rival.spent += start.elapsed().as_secs_f64();
        if self.trial.is_none() {
            rival.next_trial = needed.max(2.0 * rival.next_trial);
        }
    }

    fn run_trial(&mut self, mut trial: Trial, generations: &BigUint) -> BigUint {
        let memory = self.memory.saturating_sub(self.leader.engine.bytes());
        let outcome = trial.timed.run(&(generations - &trial.done), memory, &self.pool, f64::INFINITY);
        let failed = outcome.map(|done| trial.done += done).is_err();
        let Trial { timed, rival, done, mut first_slice } = trial;
        let time = timed.time_run - *first_slice.get_or_insert(timed.time_run);
        let length = self.rivals[rival].next_trial;
        let is_faster =
            |leader: &TimedEngine| !failed && time >= length / 4.0 && timed.speed() > leader.speed() * MARGIN;
        let (mut wins, mut followed) = (done == *generations, BigUint::ZERO);
        if !wins && is_faster(&self.leader) {
            // The machine may have stalled while the leader was timed, so it is timed again.
            let memory = self.memory.saturating_sub(timed.engine.bytes() + self.kept_bytes());
            followed = self.leader.run(&done, memory, &self.pool, self.time_since_resume).unwrap_or_default();
            wins = is_faster(&self.leader);
        } else if !wins && !failed && time < length {
            self.trial = Some(Trial { timed, rival, done, first_slice });
            return BigUint::ZERO;
        }
        let rival_state = &mut self.rivals[rival];
        rival_state.spent += timed.time_run;
        rival_state.next_trial *= 2.0;
        let loser = if wins { std::mem::replace(&mut self.leader, timed) } else { timed };
        let keeps = loser.kind == EngineKind::HashLife && loser.engine.bytes() <= MOST_KEPT_BYTES;
        (rival_state.kind, rival_state.speed) = (loser.kind, loser.speed());
        rival_state.kept = keeps.then_some(loser.engine);
        if wins { done } else { followed }
    }
}

/// Holds the cells while no engine does: before the first is chosen, or after one has failed with this error and its
/// memory has been freed.
struct NoEngine(Pattern, Option<EngineError>);

impl Engine for NoEngine {
    fn load(&mut self, _: &Pattern, _: bool, _: &Resources) -> Result<(), EngineError> {
        unreachable!("it is made with its cells")
    }

    fn advance(&mut self, _: &BigUint, _: &Resources) -> Result<BigUint, EngineError> {
        Err(self.1.expect("an engine is chosen before the first step"))
    }

    fn pattern(&self) -> Pattern {
        self.0.clone()
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
