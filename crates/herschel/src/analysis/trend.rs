//! What can be said of a pattern whose fate is not known.

use super::Cutoff;
use crate::num::{Generation, Population};

/// A population that falls by this factor in a short time has crashed.
pub(super) const SWING: f64 = 2.0;

/// How far an inquiry got without an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// What ended it.
    pub cutoff: Cutoff,
    /// The most generations that the pattern was run for.
    pub generations: Generation,
    /// The population at the start and at later generations, each about twice the one before, and before crashes.
    pub populations: Vec<(Generation, Population)>,
}

/// How a population went in the last generations that were seen. It is no promise about later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It stayed about the same.
    Steady,
    /// It grew in step with time.
    Linear,
    /// It grew with the square of time.
    Quadratic,
    /// It fits none of those, or too little was seen.
    Irregular,
}

impl Trend {
    /// Its name in JSON, such as `quadratic`.
    pub fn name(self) -> &'static str {
        match self {
            Trend::Steady => "steady",
            Trend::Linear => "linear",
            Trend::Quadratic => "quadratic",
            Trend::Irregular => "irregular",
        }
    }
}

impl Observation {
    /// The power of time that the population followed, if it kept to one while time grew about eightfold.
    pub fn trend(&self) -> Trend {
        const TOLERANCE: f64 = 0.15;
        let logs = self
            .populations
            .iter()
            .skip(1)
            .map(|(time, cells)| (time.to_f64().log2(), cells.to_f64().log2()));
        let mut recent: Vec<(f64, f64)> = logs.rev().collect();
        // A last round that the budget cut short is too brief to measure, but a crash is always irregular.
        recent.dedup_by(|earlier, later| later.0 - earlier.0 < 0.5 && earlier.1 - later.1 <= SWING.log2());
        let slopes =
            || recent.windows(2).take(3).map(|pair| (pair[0].1 - pair[1].1) / (pair[0].0 - pair[1].0));
        let fits = |power: f64| slopes().filter(|slope| (slope - power).abs() < TOLERANCE).count() == 3;
        let powers = [(0.0, Trend::Steady), (1.0, Trend::Linear), (2.0, Trend::Quadratic)];
        powers.into_iter().find(|&(power, _)| fits(power)).map_or(Trend::Irregular, |(_, trend)| trend)
    }
}
