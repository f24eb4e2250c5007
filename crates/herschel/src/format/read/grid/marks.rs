//! The marks that people use for dead and live cells. A grid has one of each.

use crate::format::Diagnostic;

/// The mark of an empty field, or of a blank within quotes.
pub(super) const BLANK: char = ' ';
const DEAD: &[char] =
    &['.', '0', '-', '_', 'b', '–', '—', '·', '◦', '□', '☐', '▢', '◻', '◽', '▫', '⬜', '○', '◯', '⚪', '░'];
const LIVE: &[char] = &[
    'O', '1', 'o', '*', 'X', 'x', '#', '@', '+', '■', '◼', '◾', '▪', '●', '⚫', '█', '▓', '•', '☒', '☑',
    '✓', '✔', '🟥', '🟧', '🟨', '🟩', '🟦', '🟪',
];
/// It is the ink beside a white square, and the ground beside a coloured one.
pub(super) const BLACK: char = '⬛';
/// It asks for the emoji form of the character before it.
const VARIATION: char = '\u{fe0f}';

pub(super) fn is_dead(c: char) -> bool {
    DEAD.contains(&c)
}

pub(super) fn is_mark(c: char) -> bool {
    is_dead(c) || LIVE.contains(&c) || c == BLACK
}

/// The mark of one cell. `True`, `alive` and `1.0` all count as `1`.
pub(super) fn mark(cell: &str) -> Option<char> {
    let mut chars = cell.trim_end_matches(VARIATION).chars();
    let first = chars.next().unwrap_or(BLANK);
    if chars.next().is_none() {
        return (is_mark(first) || first == BLANK).then_some(first);
    }
    let is_float = matches!(first, '0' | '1') && cell.contains(['.', 'e', 'E']);
    let number = is_float.then(|| cell.parse::<f64>().ok()).flatten();
    let is = |words: [&str; 2]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    if number == Some(1.0) || is(["true", "alive"]) {
        Some('1')
    } else {
        (number == Some(0.0) || is(["false", "dead"])).then_some('0')
    }
}

pub(super) fn characters(word: &str) -> impl DoubleEndedIterator<Item = &str> {
    word.matches(|c| c != VARIATION)
}

/// Whether a word is one cell, or a row of them, or several joined by slashes.
pub(super) fn is_spelt(word: &str) -> bool {
    // `b` goes with `o` alone, so that "box" is a word.
    let has_b = word.contains('b');
    let fits = |c| c == '/' || if has_b { c == 'b' || c == 'o' } else { is_mark(c) || c == VARIATION };
    word.starts_with(is_mark) && word.chars().all(fits) || mark(word).is_some()
}

/// The two marks of a grid.
pub(super) struct Alphabet {
    pub dead: Option<char>,
    pub live: Option<char>,
    is_plaintext: bool,
}

impl Alphabet {
    /// The commonest of each kind, so that a refusal points at the odd one out.
    pub fn of(cells: &mut dyn Iterator<Item = &str>, is_plaintext: bool) -> Self {
        let mut counts: Vec<(char, usize)> = Vec::new();
        // Digits are dblife's counts.
        for mark in cells.filter_map(mark).filter(|mark| !is_plaintext || !mark.is_ascii_digit()) {
            match counts.iter_mut().find(|(seen, _)| *seen == mark) {
                Some((_, count)) => *count += 1,
                None => counts.push((mark, 1)),
            }
        }
        let commonest = |marks: &[char]| {
            let found = marks.iter().rev().filter_map(|mark| counts.iter().find(|(seen, _)| seen == mark));
            found.max_by_key(|(_, count)| count).map(|&(mark, _)| mark)
        };
        let live = commonest(LIVE).or(commonest(&[BLACK]));
        let black = commonest(&[BLACK]).filter(|_| live != Some(BLACK));
        Self { dead: commonest(DEAD).or(black).or(commonest(&[BLANK])), live, is_plaintext }
    }

    pub fn is_digits(&self) -> bool {
        matches!((self.dead, self.live), (Some('0'), None | Some('1')) | (None | Some(BLANK), Some('1')))
    }

    /// Whether dead cells are written, and not left blank.
    pub fn has_dead_mark(&self) -> bool {
        self.dead.is_some_and(|dead| dead != BLANK)
    }

    /// How a dead cell should be written.
    pub fn dead_mark(&self) -> char {
        self.dead.filter(|&dead| dead != BLANK).unwrap_or(if self.is_digits() { '0' } else { '.' })
    }

    /// Whether the cell is alive. Any third mark is refused, since it might mean anything.
    pub fn is_alive(&self, cell: &str) -> Result<bool, Diagnostic> {
        let mark = mark(cell).ok_or_else(|| self.stray(cell))?;
        // Old collections mix the first three.
        let alike: &[char] = if self.is_plaintext { &['O', 'o', '*'] } else { &['X', 'x'] };
        match self.live {
            Some('O' | 'o') if mark == '0' => Err(zero_for_o(cell)),
            Some(live) if mark == live || alike.contains(&mark) && alike.contains(&live) => Ok(true),
            _ if Some(mark) == self.dead => Ok(false),
            None if mark == '0' => Err(zero_for_o(cell)),
            _ => Err(self.stray(cell)),
        }
    }

    pub fn stray(&self, cell: &str) -> Diagnostic {
        let (dead, live) = (self.dead_mark(), self.live.unwrap_or(if self.is_digits() { '1' } else { 'O' }));
        let mut chars = cell.chars();
        let error = match (chars.next(), chars.next()) {
            (None, _) => {
                let error =
                    Diagnostic::malformed(cell, format!("a cell is left blank, though others are {dead}"));
                return error.advise(format!("write {dead} for a dead cell"));
            }
            (Some(c), None) if !self.is_digits() => {
                Diagnostic::malformed(cell, format!("{c:?} is not a cell here"))
                    .advise(format!("{dead} is a dead cell and {live} a live one; a comment starts with !"))
            }
            _ => Diagnostic::malformed(cell, format!("expected a cell, {dead} or {live}")),
        };
        if cell == "..." {
            error.advise("NumPy left cells out; print the array's tolist()")
        } else if cell.starts_with('#') && cell.len() > 1 {
            error.advise("mend the spreadsheet's error; if this is a comment, put a blank after the #")
        } else if cell.contains([',', ';', '\t', ' ', '"']) {
            error.advise("part the cells with one kind of separator, and put each row on a line of its own")
        } else {
            error
        }
    }
}

pub(super) fn zero_for_o(place: &str) -> Diagnostic {
    Diagnostic::malformed(place, "the digit 0 is not a cell here").advise("a live cell is the letter O")
}
