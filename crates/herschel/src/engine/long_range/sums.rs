//! The sum over a neighbourhood at every cell, by the cheaper of two methods.

use super::area::{Area, Sheet};
use super::spectrum::{self, Spectrum};
use super::taps::{RunningSums, Taps};
use super::total::Total;
use crate::rule::LongRange;
use fearless_simd::Simd;

/// A neighbourhood in the form that is run.
pub(super) enum Stencil {
    Taps(Taps),
    Spectrum(Spectrum),
}

impl Stencil {
    pub fn new(rule: &LongRange, upside_down: bool) -> Self {
        let weight = |x, y: i32| rule.weight(x, if upside_down { -y } else { y });
        let taps = Taps::new(rule, weight);
        if taps.cost() <= spectrum::COST {
            Self::Taps(taps)
        } else {
            Self::Spectrum(Spectrum::new(rule.reach(), weight))
        }
    }

    /// Roughly the work for one cell, where a square's is 1.
    pub fn cost(&self) -> usize {
        match self {
            Self::Taps(taps) => taps.cost(),
            Self::Spectrum(_) => spectrum::COST,
        }
    }

    /// The blank columns that a sheet of values needs on each side.
    pub fn margin(&self) -> i64 {
        match self {
            Self::Taps(taps) => taps.margin(),
            Self::Spectrum(_) => 0,
        }
    }

    /// What the sums of an area take, beyond a few rows.
    pub fn working_bytes(&self, area: Area) -> usize {
        match self {
            Self::Taps(_) => 0,
            Self::Spectrum(spectrum) => spectrum.working_bytes(area),
        }
    }

    /// The sums in an area that is within reach of the values.
    pub fn sums<'a, T: Total>(&'a self, values: &'a Sheet, area: Area) -> Sums<'a, T> {
        match self {
            Self::Taps(taps) => Sums::Running(RunningSums::new(taps, values)),
            Self::Spectrum(spectrum) => {
                Sums::Whole(spectrum.sums(values, area).into_iter().map(T::of).collect())
            }
        }
    }
}

pub(super) enum Sums<'a, T> {
    Running(RunningSums<'a, T>),
    Whole(Vec<T>),
}

impl<T: Total> Sums<'_, T> {
    /// The sums from the start of one of the area's rows on. Rows must rise.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, area: Area, y: i64) -> &[T] {
        match self {
            Self::Running(sums) => sums.row(simd, area.left, y),
            Self::Whole(sums) => &sums[area.index(area.left, y)..][..area.width()],
        }
    }
}
