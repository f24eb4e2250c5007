//! What can be said of a pattern whose fate is not known.

use super::{Cutoff, Law};
use crate::num::{Generation, Population};
use std::f64::consts::SQRT_2;

/// A population that falls by this factor in a short time has crashed.
pub(super) const CRASH_FACTOR: f64 = 2.0;

/// How far a search got without an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// What ended it.
    pub cutoff: Cutoff,
    /// The most generations that the pattern was run for.
    pub generations: Generation,
    /// The population at the start and at later generations, each about twice the one before, and before crashes.
    pub populations: Vec<(Generation, Population)>,
    /// About when a core or its output was last foreseen to meet something, if it grew like a gun or a puffer.
    pub meeting: Option<Generation>,
    /// The polynomial by which the population grew, if it fitted one exactly.
    pub law: Option<Law>,
    pub(super) is_bounded: bool,
}

/// How a population went in the last generations that were seen. It says nothing certain about later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It had stopped growing, and stayed about the same.
    Steady,
    /// It grew in step with time.
    Linear,
    /// It grew with the square of time.
    Quadratic,
    /// It fits none of those, or too little was seen.
    Irregular,
    /// It was still growing, but more slowly than in step with time.
    Sublinear,
}

impl Trend {
    /// Its name in JSON, such as `quadratic`.
    pub fn name(self) -> &'static str {
        match self {
            Trend::Steady => "steady",
            Trend::Sublinear => "sublinear",
            Trend::Linear => "linear",
            Trend::Quadratic => "quadratic",
            Trend::Irregular => "irregular",
        }
    }
}

/// How far a power of time may be from the one that it is taken for.
const TOLERANCE: f64 = 0.15;

#[derive(Clone, Copy)]
struct PopulationPoint {
    time: f64,
    cells: f64,
}

impl Observation {
    /// The power of time that the population followed, by its law or if it kept to one while time grew about
    /// eightfold. Slow growth is told from none over the later half of the populations, or the last sixteen.
    pub fn trend(&self) -> Trend {
        if let Some(law) = &self.law {
            return if law.degree == 2 { Trend::Quadratic } else { Trend::Linear };
        }
        let samples = self.samples();
        let power =
            |pair: &[PopulationPoint]| (pair[1].cells / pair[0].cells).log(pair[1].time / pair[0].time);
        let fits = |wanted: f64| {
            samples.windows(2).rev().take(3).filter(|pair| (power(pair) - wanted).abs() < TOLERANCE).count()
                == 3
        };
        let late = &samples[(samples.len() / 2).min(samples.len().saturating_sub(16))..];
        if fits(2.0) {
            Trend::Quadratic
        } else if fits(1.0) {
            Trend::Linear
        } else if climbs(late) && rises(late) && slows(late) && !self.is_bounded {
            Trend::Sublinear
        } else if fits(0.0)
            && (self.is_bounded || !climbs(late) && !climbs(&late[late.len().saturating_sub(8)..]))
        {
            Trend::Steady
        } else {
            Trend::Irregular
        }
    }

    fn samples(&self) -> Vec<PopulationPoint> {
        let sample = |(time, cells): &(Generation, Population)| PopulationPoint {
            time: time.to_f64(),
            cells: cells.to_f64(),
        };
        let mut samples: Vec<PopulationPoint> = self.populations.iter().skip(1).rev().map(sample).collect();
        // A last round that the budget cut short is too brief to measure, but a crash is always irregular.
        samples.dedup_by(|earlier, later| {
            later.time < earlier.time * SQRT_2 && earlier.cells <= later.cells * CRASH_FACTOR
        });
        samples.reverse();
        samples
    }
}

/// Whether the later half has a higher peak or a higher floor than the earlier.
fn climbs(samples: &[PopulationPoint]) -> bool {
    let (earlier, later) = samples.split_at(samples.len() / 2);
    [f64::max, f64::min].into_iter().any(|extreme| {
        let of = |half: &[PopulationPoint]| half.iter().map(|sample| sample.cells).reduce(extreme);
        of(later) > of(earlier)
    })
}

/// Mann and Kendall's test, since each sample catches the cores in another phase. Noise passes once in 160 times.
fn rises(samples: &[PopulationPoint]) -> bool {
    let pairs =
        samples.iter().enumerate().flat_map(|(index, a)| samples[index + 1..].iter().map(move |b| (a, b)));
    let score: f64 = pairs.map(|(a, b)| f64::from(b.cells.total_cmp(&a.cells) as i8)).sum();
    let count = samples.len() as f64;
    let has_stopped = matches!(samples, [.., a, b, c] if a.cells == b.cells && b.cells == c.cells);
    !has_stopped && score > 2.5 * (count * (count - 1.0) * (2.0 * count + 5.0) / 18.0).sqrt()
}

/// Whether the gain in a generation keeps falling. Linear growth beside many other cells has a low power too, and its
/// rate may have fallen once.
fn slows(samples: &[PopulationPoint]) -> bool {
    // Doublings often catch the cores in two phases by turns, which the mean of each pair cancels.
    let mean = |pair: &[PopulationPoint]| PopulationPoint {
        time: pair[0].time.midpoint(pair[1].time),
        cells: pair[0].cells.midpoint(pair[1].cells),
    };
    let samples: Vec<PopulationPoint> = samples.windows(2).map(mean).collect();
    // The power of time that the rate follows: 0 for linear growth, and −1 for logarithmic.
    let power = |indices: [usize; 3]| {
        let [a, b, c] = indices.map(|index| samples[index]);
        let rate =
            |from: PopulationPoint, to: PopulationPoint| (to.cells - from.cells) / (to.time - from.time);
        (rate(b, c) / rate(a, b)).log(c.time / b.time)
    };
    let last = samples.len() - 1;
    let third = last / 3;
    let is_level = power([last - 2, last - 1, last]).abs() < TOLERANCE;
    let falls = |end: usize| power([end - 2 * third, end - third, end]) < -TOLERANCE;
    !is_level && falls(last) && falls(last - third)
}
