//! LifeViewer's spelling of the triangular rules of range 1, as in `B456/S34L`.

use super::shape::{Shape, TRIANGLES};
use super::{CountRanges, LongRange};
use std::fmt;

/// The counts from 0 to 12.
const DIGITS: &str = "0123456789XYZ";

impl LongRange {
    /// Takes the `l`, `le` or the like off a spelling in lower case, and gives it in capitals. It ends the text, or
    /// stands before the number of states.
    pub(in crate::rule) fn split_triangles(text: &str) -> Option<(String, &'static str)> {
        let (before, rest) = text.split_at(text.find('l')?);
        let (suffix, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let &(suffix, ..) = TRIANGLES.iter().find(|(known, ..)| known.eq_ignore_ascii_case(suffix))?;
        Some((format!("{before}{after}"), suffix))
    }

    pub(in crate::rule) fn triangular(
        suffix: &str,
        [survival, birth]: [&str; 2],
        states: u16,
    ) -> Result<LongRange, String> {
        let counts = |list: &str| -> Result<CountRanges, String> {
            let count = |digit: char| {
                let count = DIGITS.find(digit.to_ascii_uppercase());
                let count = count.ok_or_else(|| format!("{digit:?} is not a number of neighbours"))? as i32;
                Ok((count, count))
            };
            list.chars().map(count).collect::<Result<_, _>>().map(super::notation::merged)
        };
        let (survival, birth) = (counts(survival)?, counts(birth)?);
        LongRange { states, middle: None, survival, birth, shape: Shape::triangles(suffix), is_cyclic: false }
            .checked()
    }

    pub(super) fn write_triangular(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [survival, birth] = [&self.survival, &self.birth].map(|counts| -> String {
            counts.iter().map(|&(low, high)| &DIGITS[low as usize..=high as usize]).collect()
        });
        match self.states {
            2 => write!(f, "B{birth}/S{survival}{}", self.shape.text),
            states => write!(f, "{survival}/{birth}/{states}{}", self.shape.text),
        }
    }
}
