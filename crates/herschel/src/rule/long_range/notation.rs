//! The spellings of long-range rules, and the rules in words.

use super::shape::{Shape, hexadecimal};
use super::{CountRanges, LongRange};
use crate::pattern::State;
use crate::rule::print::{births_and_deaths, fading, live_background};
use std::fmt;

const FORMS: &str = "write it as R5,C0,M1,S34..58,B34..45,NM or as R2,C2,S6-9,B7-8";

impl LongRange {
    /// Parses a long-range rule, or returns `None` if the text does not start like one.
    pub(in crate::rule) fn read(text: &str) -> Option<Result<LongRange, String>> {
        let text: String = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        let between: String = text.chars().filter(|c| !c.is_ascii_digit()).take(8).collect();
        let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
        let text = match (between.as_str(), &numbers().take(7).collect::<Vec<_>>()[..]) {
            // Kellie Evans's, and Catagolue's.
            (",,,," | "RBTST", &[range, b_low, b_high, s_low, s_high]) => {
                format!("R{range},C0,M1,S{s_low}..{s_high},B{b_low}..{b_high},NM")
            }
            ("GRBTST", &[states, range, b_low, b_high, s_low, s_high]) => {
                format!("R{range},C{states},M1,S{s_low}..{s_high},B{b_low}..{b_high},NM")
            }
            _ if between.starts_with("R,") => text,
            _ => from_bit_masks(&text)?,
        };
        Some(Self::from_fields(&text))
    }

    pub(in crate::rule) fn from_fields(text: &str) -> Result<LongRange, String> {
        let (text, shape) = text.split_once(",N").unwrap_or((text, "M"));
        let (text, birth) = text.split_once(",B").ok_or(FORMS)?;
        let (text, survival) = text.split_once(",S").ok_or(FORMS)?;
        let (text, middle) =
            text.split_once(",M").map_or((text, None), |(text, middle)| (text, Some(middle)));
        let (range, states) = text[1..].split_once(",C").ok_or(FORMS)?;
        let states = states.parse::<u16>().ok().filter(|&states| states <= 256);
        let states = states.ok_or("the number of states must be from 0 to 256")?.max(2);
        let shape = Shape::read(shape, range.parse().unwrap_or(0), states)?;
        let (birth, survival) = (counts(birth)?, counts(survival)?);
        let middle = match middle {
            None => None,
            Some(_) if birth.len() != 1 || survival.len() != 1 => {
                return Err("with M, S and B take one span each".into());
            }
            Some(digit @ ("0" | "1")) => Some(digit == "1"),
            Some(_) => return Err("M is followed by 0 or 1".into()),
        };
        LongRange { states, middle, survival, birth, shape, is_cyclic: false }.checked()
    }

    pub(super) fn checked(self) -> Result<LongRange, String> {
        let most = self.greatest_count();
        if let Some(&(_, high)) = self.birth.iter().chain(&self.survival).find(|&&(_, high)| high > most) {
            return Err(format!("a count can be {most} at most, not {high}"));
        }
        if self.states > 2 && self.has_b0() {
            return Err("a rule of more than two states cannot have B0".into());
        }
        Ok(self)
    }

    pub(in crate::rule) fn describe(&self) -> String {
        let itself = match (self.shape.letter(), self.middle) {
            ('W' | 'G', _) | (_, Some(true)) => ", itself included",
            _ => "",
        };
        let (shape, range) = (self.shape.in_words(), self.shape.range);
        if let Some(threshold) = self.cyclic_threshold() {
            return format!(
                "The {} states form a circle, and a cell counts those of the state after its own in {shape} of range {range}.\n\
                 With {threshold} or more it takes that state; otherwise it stays as it is.",
                self.states
            );
        }
        let mut lines = vec![match self.shape.triangles_in_words() {
            Some(those) => format!("A cell is a triangle, and counts the live cells among {those}."),
            None => format!("A cell counts the live cells in {shape} of range {range}{itself}."),
        }];
        lines.extend(births_and_deaths(in_words(&self.birth), in_words(&self.survival)));
        if self.shape.state_weights.is_empty() {
            lines.extend(fading(self.states));
        } else {
            lines.push("Each state has a weight of its own in the count.".into());
        }
        lines.extend(self.has_b0().then(|| live_background(self.strobes())));
        lines.join("\n")
    }

    /// The count of a cell that is stored as state 0 or 1 and has this sum, and in words those that would let it live.
    pub(in crate::rule) fn count(&self, state: State, sum: i32, odd: bool) -> (i32, Option<String>) {
        let (is_full, _) = self.background(odd);
        let (counts, base) = self.counts_of((state == 1) != is_full, is_full);
        (if is_full { base - sum } else { base + sum }, in_words(counts))
    }
}

/// Respells Catagolue's `R2B000008S03FF00`, which may start with `G` and its states. Bit 0 of each number is the count
/// 1, and a last `Z` is survival with 0.
fn from_bit_masks(text: &str) -> Option<String> {
    let (states, rest) = text.split_once('R')?;
    let states: u16 = if states.is_empty() { 2 } else { states.strip_prefix('G')?.parse().ok()? };
    let (range, rest) = rest.split_once('B')?;
    let (range, (birth, survival)) = (u64::from(range.parse::<u16>().ok()?), rest.split_once('S')?);
    let (survival, alone) = survival.strip_suffix('Z').map_or((survival, ""), |rest| (rest, "0,"));
    let list = |mask: &str| {
        let digits = hexadecimal(mask).filter(|digits| digits.len() as u64 == range * (range + 1))?;
        let bits = digits.iter().rev().flat_map(|digit| [1, 2, 4, 8].map(|bit| digit & bit != 0));
        Some(
            bits.zip(1..)
                .filter(|&(is_set, _)| is_set)
                .map(|(_, count)| format!("{count},"))
                .collect::<String>(),
        )
    };
    Some(format!("R{range},C{states},S{alone}{},B{}", list(survival)?, list(birth)?))
}

fn in_words(counts: &CountRanges) -> Option<String> {
    (!counts.is_empty()).then(|| format!("a count of {}", spans(counts, " to ", ", ")))
}

/// Reads `34..58` or `0,7-12,27`.
fn counts(list: &str) -> Result<CountRanges, String> {
    let mut spans = Vec::new();
    for span in list.split_terminator(',') {
        let (low, high) = span.split_once("..").or(span.split_once('-')).unwrap_or((span, span));
        match (low.parse(), high.parse()) {
            (Ok(low @ 0..), Ok(high)) if low <= high => spans.push((low, high)),
            (Ok(_), Ok(_)) => return Err(format!("the counts from {low} to {high} do not rise")),
            _ => return Err(FORMS.into()),
        }
    }
    Ok(merged(spans))
}

pub(super) fn merged(mut spans: CountRanges) -> CountRanges {
    spans.sort_unstable();
    spans.dedup_by(|&mut (low, high): &mut (i32, i32), earlier| {
        let joins = low - 1 <= earlier.1;
        earlier.1 = if joins { earlier.1.max(high) } else { earlier.1 };
        joins
    });
    spans
}

fn spans(counts: &CountRanges, to: &str, and: &str) -> String {
    let span =
        |&(low, high): &(i32, i32)| if low == high { low.to_string() } else { format!("{low}{to}{high}") };
    counts.iter().map(span).collect::<Vec<_>>().join(and)
}

impl fmt::Display for LongRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.shape.triangles_in_words().is_some() {
            return self.write_triangular(f);
        }
        let Self { states, shape: Shape { text: shape, range, .. }, .. } = self;
        if let Some(threshold) = self.cyclic_threshold() {
            return write!(f, "R{range}/T{threshold}/C{states}/N{shape}");
        }
        if let (Some(middle), [(s_low, s_high)], [(b_low, b_high)]) =
            (self.middle, &self.survival[..], &self.birth[..])
        {
            let (states, middle) = (if *states == 2 { 0 } else { *states }, u8::from(middle));
            return write!(f, "R{range},C{states},M{middle},S{s_low}..{s_high},B{b_low}..{b_high},N{shape}");
        }
        let [survival, birth] = [&self.survival, &self.birth].map(|counts| spans(counts, "-", ","));
        write!(f, "R{range},C{states},S{survival},B{birth}")?;
        if shape == "M" { Ok(()) } else { write!(f, ",N{shape}") }
    }
}
