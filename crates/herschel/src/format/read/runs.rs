//! Runs of cells, as in the bodies of RLE and MCell.

use super::place::no_such_state;
use super::rasteriser::{Rasteriser, WINDOW, Window};
use crate::format::{Diagnostic, LETTERS};
use crate::pattern::State;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Rle,
    MCell,
}

impl Dialect {
    /// The state that a character spells alone.
    fn state(self, byte: u8) -> Option<State> {
        match (self, byte) {
            (_, b'.') | (Self::Rle, b'b') => Some(0),
            (_, b'A'..=b'X') => Some(byte - b'A' + 1),
            (Self::Rle, b'o' | b'x'..=b'z') => Some(1),
            _ => None,
        }
    }

    /// What a character adds to the state of a capital that follows it.
    fn prefix(self, byte: u8) -> Option<u32> {
        let first = if self == Self::Rle { b'p' } else { b'a' };
        (first..first + 10).contains(&byte).then(|| u32::from((byte - first + 1) * LETTERS))
    }
}

/// Draws runs a line at a time. A line may end anywhere, even within a count.
pub(super) struct Runs<'a> {
    pub rasteriser: Rasteriser,
    dialect: Dialect,
    states: u16,
    codes: [Code; 256],
    /// The count and the prefix of the unfinished run, each with the text from its start on.
    pub count: Option<(u64, &'a str)>,
    prefix: Option<(u32, &'a str)>,
    /// The first count that a line break or a blank split.
    pub split_count: Option<&'a str>,
}

impl<'a> Runs<'a> {
    pub fn new(rasteriser: Rasteriser, dialect: Dialect, states: u16) -> Self {
        let codes = std::array::from_fn(|byte| Code::of(byte as u8, dialect, states));
        Self { rasteriser, dialect, states, codes, count: None, prefix: None, split_count: None }
    }

    /// Draws a line. If it has a `!`, returns what follows that.
    pub fn draw(&mut self, line: &'a str) -> Result<Option<&'a str>, Diagnostic> {
        self.note_split();
        let (bytes, mut at) = (line.as_bytes(), 0);
        loop {
            if self.count.is_none() && self.prefix.is_none() {
                let (window, cursor) = self.rasteriser.window();
                at += draw_short_runs(&bytes[at..], &self.codes, window, cursor);
            }
            let place = &line[at..];
            let Some(next) = place.chars().next() else { return Ok(None) };
            let byte = bytes[at];
            at += next.len_utf8();
            if next.is_whitespace() {
                if bytes.get(at).is_some_and(u8::is_ascii_digit) {
                    self.note_split();
                }
                continue;
            }
            if !byte.is_ascii_uppercase() {
                self.end_prefix()?;
            }
            if byte.is_ascii_digit() {
                let (count, start) = self.count.unwrap_or((0, place));
                let count = count.checked_mul(10).and_then(|count| count.checked_add(u64::from(byte - b'0')));
                let too_long = || Diagnostic::malformed(start, "this count is past the limit of 64 bits");
                self.count = Some((count.ok_or_else(too_long)?, start));
            } else if let Some(added) = self.dialect.prefix(byte) {
                self.prefix = Some((added, place));
            } else if let Some(state) = self.dialect.state(byte) {
                let (added, start) = self.prefix.take().unwrap_or((0, place));
                self.cells(added + u32::from(state), start)?;
            } else if byte == b'$' {
                let count = self.take_count()?;
                self.rasteriser.skip_rows(count).map_err(|error| error.at(place))?;
            } else if byte == b'!' {
                return Ok(Some(&place[1..]));
            } else {
                return Err(self.stray(place));
            }
        }
    }

    /// Ends a body that has no `!`.
    pub fn end(&mut self) -> Result<(), Diagnostic> {
        self.end_prefix()?;
        let cut =
            |(_, start)| Err(Diagnostic::malformed(start, "the file ends in a count, so it was cut short"));
        self.count.map_or(Ok(()), cut)
    }

    fn note_split(&mut self) {
        self.split_count = self.split_count.or(self.count.map(|(_, start)| start));
    }

    /// Deals with a prefix that no capital follows: `x` and `y` are then cells themselves.
    fn end_prefix(&mut self) -> Result<(), Diagnostic> {
        let Some((_, place)) = self.prefix.take() else { return Ok(()) };
        let state = self.dialect.state(place.as_bytes()[0]).ok_or_else(|| self.stray(place))?;
        self.cells(state.into(), place)
    }

    fn take_count(&mut self) -> Result<u64, Diagnostic> {
        match self.count.take() {
            Some((0, start)) => Err(Diagnostic::malformed(start, "a count cannot be 0")
                .advise("remove the run, or if a live cell was meant, write the letter o")),
            count => Ok(count.map_or(1, |(count, _)| count)),
        }
    }

    fn cells(&mut self, state: u32, place: &str) -> Result<(), Diagnostic> {
        if state >= u32::from(self.states) {
            let advice = if matches!(self.dialect, Dialect::Rle)
                && self.states == 2
                && place.starts_with(['B', 'O'])
            {
                "capitals are states; dead and live cells are b and o, in lower case"
            } else {
                "give the rule that the pattern was made for"
            };
            return Err(no_such_state(state, self.states).at(place).advise(advice));
        }
        let start = self.count.map_or(place, |(_, start)| start);
        let count = self.take_count()?;
        self.rasteriser.run(count, state as State).map_err(|error| error.at(start))
    }

    fn stray(&self, place: &str) -> Diagnostic {
        let advice = match self.dialect {
            Dialect::Rle => {
                "in RLE, b is a dead cell, o a live one, A to X are states, $ ends a row and ! the pattern"
            }
            Dialect::MCell => "in MCell, . is a dead cell, A to X are states and $ ends a row",
        };
        let character = place.chars().next().unwrap_or_default();
        Diagnostic::malformed(place, format!("{character:?} is not a cell")).advise(advice)
    }
}

/// What a byte does in [`draw_short_runs`].
#[derive(Clone, Copy)]
struct Code {
    /// Its state, in each byte.
    fill: [State; 16],
    /// All ones for a cell.
    is_cell: u8,
    /// The length that it gives a run after it.
    length: u8,
    kind: u8,
    /// The kinds after it that need the full decoder.
    stops: u8,
}

impl Code {
    const DIGIT: u8 = 1;
    const OTHER: u8 = 2;

    fn of(byte: u8, dialect: Dialect, states: u16) -> Code {
        let other = Code { fill: [0; 16], is_cell: 0, length: 1, kind: Self::OTHER, stops: Self::OTHER };
        match dialect.state(byte).filter(|&state| u16::from(state) < states && dialect.prefix(byte).is_none())
        {
            Some(state) => Code { fill: [state; 16], is_cell: !0, kind: 0, ..other },
            None if matches!(byte, b'1'..=b'9') => {
                Code { length: byte - b'0', kind: Self::DIGIT, stops: Self::DIGIT | Self::OTHER, ..other }
            }
            None => other,
        }
    }
}

/// Draws runs of one letter and at most one digit, up to the first that is not, and returns the bytes used.
///
/// Busy patterns are nearly all such runs, in an unpredictable order. So nothing here branches on which they are: each
/// byte paints 16 cells, and only a letter moves the cursor, by the digit before it.
#[inline]
fn draw_short_runs(bytes: &[u8], codes: &[Code; 256], window: &mut Window, cursor: &mut usize) -> usize {
    let (mut at, mut used, mut length, mut stops) = (*cursor, 0, 1, Code::OTHER);
    while let Some(&byte) = bytes.get(used) {
        let code = &codes[usize::from(byte)];
        if code.kind & stops != 0 || at >= WINDOW {
            break;
        }
        window[at..at + 16].copy_from_slice(&code.fill);
        at += usize::from(length & code.is_cell);
        (used, length, stops) = (used + 1, code.length, code.stops);
    }
    window[at..at + 16].fill(0);
    *cursor = at;
    // A digit whose letter was not reached is left for the full decoder.
    used - usize::from(stops & Code::DIGIT != 0)
}
