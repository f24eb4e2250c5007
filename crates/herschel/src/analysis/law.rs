//! Laws of growth: polynomials that a population was seen to fit exactly.

use super::arithmetic::divisors;
use super::{Cutoff, Monitor, TimedPattern, Timeline};
use crate::num::{Generation, Population};
use num_bigint::BigInt;
use num_integer::Integer;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

/// The samples that determine a polynomial. Nothing on the plane grows faster than quadratically.
const TERMS: usize = 3;
/// A fit must foretell at least this many samples, and one in each phase.
const FEWEST_FORETOLD: usize = 16;

/// A growing polynomial that the population fitted exactly, on every multiple of a period that was looked at. It is
/// observed and not proved. It displays as its leading term.
///
/// ```
/// use herschel::{Budget, Document, Fate, Options};
/// use std::ops::ControlFlow::Continue;
///
/// let budget = Budget::default().generations(600u32);
/// let fate = Fate::of_with(&Document::resolve("max")?, &budget, &Options::default(), |_| Continue(()))?;
/// let law = fate.observation.unwrap().law.unwrap();
/// assert_eq!((law.to_string(), law.period), ("t²/4".into(), 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Law {
    /// The highest power of the generation: 1 or 2.
    pub degree: u32,
    /// The least period on whose multiples it fitted.
    pub period: u64,
    /// The leading coefficient in lowest terms: so many cells, over so many generations to the power of the degree.
    pub coefficient: (Population, Generation),
    /// The generations over which it was seen.
    pub generations: RangeInclusive<Generation>,
}

impl Law {
    /// The leading coefficient as in JSON: `1/768`, or `3` if it is whole.
    pub(super) fn fraction(&self) -> String {
        format!("{}{}", self.coefficient.0, self.divisor())
    }

    fn divisor(&self) -> String {
        let denominator = &self.coefficient.1;
        if *denominator == 1u32.into() { String::new() } else { format!("/{denominator}") }
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let numerator = &self.coefficient.0;
        let factor = if *numerator == 1u32.into() { String::new() } else { numerator.to_string() };
        write!(f, "{factor}{}{}", if self.degree == 2 { "t²" } else { "t" }, self.divisor())
    }
}

/// The populations at the multiples of a stride, from a snapshot on. Ages count from the pattern as given.
pub(super) struct Samples {
    pub from: TimedPattern,
    pub first_age: i64,
    pub stride: i64,
    pub populations: Vec<BigInt>,
}

/// A polynomial for each phase of some samples.
pub(super) struct Fit {
    stride: i64,
    /// The ages of the samples.
    pub ages: RangeInclusive<i64>,
    /// Samples this far apart are in one phase.
    span: i64,
    /// The first three samples of each phase.
    populations: Vec<BigInt>,
    /// The least divisor of the span on whose multiples one polynomial holds.
    period: i64,
}

/// A polynomial in Newton's form: its value and its differences over a span, at an age.
struct Polynomial {
    age: i64,
    span: i64,
    differences: [BigInt; TERMS],
}

impl Polynomial {
    fn fits(&self, age: i64, population: &BigInt) -> bool {
        let ([value, slope, curve], span) = (&self.differences, BigInt::from(self.span));
        let since = age - self.age;
        (population - value) * 2 * &span * &span == (slope * 2 * &span + curve * (since - self.span)) * since
    }

    /// The degree and the leading coefficient, if it grows.
    fn leading_term(&self) -> Option<(u32, (Population, Generation))> {
        let degree = (1..TERMS as u32).rfind(|&degree| self.differences[degree as usize] != BigInt::ZERO)?;
        let (above, below) =
            (&self.differences[degree as usize], BigInt::from(self.span).pow(degree) * degree);
        let [above, below] = [above, &below].map(|it| (it / above.gcd(&below)).to_biguint());
        Some((degree, (Population(above?), Generation(below?))))
    }
}

impl Samples {
    /// The fit with the fewest phases, if the population grows by one.
    pub fn fit(&self, timeline: &Timeline, monitor: &mut Monitor) -> Result<Option<Fit>, Cutoff> {
        let Samples { first_age, stride, ref populations, .. } = *self;
        let count = populations.len();
        let is_fit = |&phases: &usize| {
            (TERMS * phases..count).all(|last| {
                let [a, b, c, d] = [3, 2, 1, 0].map(|back| &populations[last - back * phases]);
                d - a == (c - b) * 3
            })
        };
        let Some(phases) =
            (1..).take_while(|phases| TERMS * phases + FEWEST_FORETOLD.max(*phases) <= count).find(is_fit)
        else {
            return Ok(None);
        };
        let (span, ages) = (stride * phases as i64, first_age..=first_age + stride * (count as i64 - 1));
        let fit = Fit { stride, ages, span, populations: populations[..TERMS * phases].into(), period: span };
        if fit.polynomial(0).leading_term().is_none() {
            return Ok(None);
        }
        Ok(Some(Fit { period: self.least_period(&fit.polynomial(0), timeline, monitor)?, ..fit }))
    }

    /// Runs through three spans again, and looks at the multiples of each divisor until one of them does not fit.
    fn least_period(
        &self,
        law: &Polynomial,
        timeline: &Timeline,
        monitor: &mut Monitor,
    ) -> Result<i64, Cutoff> {
        let (mut run, mut periods, mut age) =
            (timeline.enter(&self.from)?, divisors(law.span), self.first_age);
        while age < self.first_age + TERMS as i64 * law.span {
            age = periods.iter().map(|period| (age / period + 1) * period).min().expect("the span fits");
            run.go_to(timeline.start + age, monitor)?;
            if !law.fits(age, &run.population().0.into()) {
                periods.retain(|period| age % period != 0);
            }
        }
        Ok(periods[0])
    }
}

impl Fit {
    /// The polynomial for the phase of an age that is a multiple of the stride.
    fn polynomial(&self, age: i64) -> Polynomial {
        let offset = (age - self.ages.start()).rem_euclid(self.span);
        let [a, b, c] =
            [0, 1, 2].map(|laps| &self.populations[((offset + laps * self.span) / self.stride) as usize]);
        Polynomial {
            age: self.ages.start() + offset,
            span: self.span,
            differences: [a.clone(), b - a, c - b * 2 + a],
        }
    }

    /// Whether a population is the one that it foretells, if it foretells any for that age.
    pub fn agrees(&self, age: i64, population: &Population) -> Option<bool> {
        let is_foretold = age >= *self.ages.start() && age % self.stride == 0;
        is_foretold.then(|| self.polynomial(age).fits(age, &population.0.clone().into()))
    }

    /// Its law, if none of these populations by time contradicts it, and it was seen to hold about as far as they go.
    pub fn law(&self, populations: &BTreeMap<i64, Population>, start: i64) -> Option<Law> {
        let mut last = *self.ages.end();
        for (time, population) in populations {
            match self.agrees(time - start, population) {
                Some(true) => last = last.max(time - start),
                Some(false) => return None,
                None => {}
            }
        }
        let (degree, coefficient) = self.polynomial(0).leading_term()?;
        let generations = self.ages.start().unsigned_abs().into()..=last.unsigned_abs().into();
        let is_current = populations.keys().all(|time| time - start <= 4 * last);
        is_current.then(|| Law { degree, period: self.period.unsigned_abs(), coefficient, generations })
    }
}
