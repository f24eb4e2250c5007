//! Margolus rules, which replace whole blocks of 2×2 cells.
//!
//! In an even generation the blocks start at even x and y, and in an odd one at odd x and y. A block's *number* has a
//! bit for each live cell, by rows from the lowest: 1 is the top left, and 8 the bottom right.

use super::life_like::background;
use super::print::live_background;
use std::fmt;

const FULL: u8 = 15;

/// What each block becomes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Margolus([u8; 16]);

impl Margolus {
    /// Parses LifeViewer's `M0,8,4,…` or MCell's `MS,D0;8;4;…`, in lower case and without blanks. Returns `None` if
    /// the text does not start like either.
    pub(super) fn read(text: &str) -> Option<Result<Margolus, String>> {
        let list = text.strip_prefix("ms,d").or(text.strip_prefix('m'))?;
        let is_list = list.starts_with(|c: char| c.is_ascii_digit()) && list.contains([',', ';']);
        let number = |text: &str| text.parse().ok().filter(|&number| number <= FULL);
        let numbers: Option<Vec<u8>> = is_list.then(|| list.split([',', ';']).map(number).collect())?;
        Some(match numbers.and_then(|numbers| <[u8; 16]>::try_from(numbers).ok()) {
            Some(table @ ([0, ..] | [FULL, .., 0])) => Ok(Margolus(table)),
            Some(_) => Err("a Margolus rule must start with 0, or else start with 15 and end with 0".into()),
            None => Err("a Margolus rule is M and 16 numbers from 0 to 15".into()),
        })
    }

    /// Whether the background is alive in an even or `odd` generation, and in the next.
    pub(super) fn background(self, odd: bool) -> (bool, bool) {
        background(self.0[0] == FULL, false, odd)
    }

    /// What each block of stored cells becomes in an even or `odd` generation. As in life-like rules, the cells that
    /// are stored are those that differ from the background.
    pub fn table_at(self, odd: bool) -> [u8; 16] {
        let [before, after] = <[bool; 2]>::from(self.background(odd)).map(|is_full| FULL * u8::from(is_full));
        std::array::from_fn(|block| self.0[block ^ usize::from(before)] ^ after)
    }

    /// The sentence of the rule for the block with this number.
    pub(super) fn sentence(self, block: usize) -> String {
        format!("The block goes from number {block} to number {}. {NUMBERS}", self.0[block])
    }

    pub(super) fn describe(self) -> String {
        let mut lines = vec![
            "The grid is cut into blocks of 2×2 cells, which move one cell diagonally in each generation.".into(),
            "Each block is replaced by the one whose number stands at its own place in the list, from 0 to 15."
                .into(),
            NUMBERS.to_owned(),
        ];
        lines.extend((self.0[0] == FULL).then(|| live_background(true)));
        lines.join("\n")
    }
}

const NUMBERS: &str = "A block's number adds up its live cells: 1 and 2 in the top row, and 4 and 8 below.";

impl fmt::Display for Margolus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "M{}", self.0.map(|block| block.to_string()).join(","))
    }
}
