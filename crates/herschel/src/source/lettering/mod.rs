//! `text:WORDS`
//!
//! `font.txt` holds the glyphs in banks. The first line of a bank names them, and their rows follow, from the top of a
//! capital. An accented letter is put together from its base and an [accent](accents).

mod accents;

use crate::format::{Cause, Diagnostic, Shades};
use crate::text::quoted;
use accents::{ACCENTS, Accent};

const FONT: &str = include_str!("font.txt");
const MAX_CHARACTERS: usize = 2000;

/// The row below the baseline.
const DESCENT: i32 = 7;
const SPACE_WIDTH: i32 = 3;
/// The dead rows between two lines, beside the two that are kept for descenders.
const LINE_GAP: i32 = 1;

/// Characters that are drawn as others are. Phones type the curly quotes unasked.
const LOOKALIKES: [(&str, char); 6] =
    [("‘’ʻʼ", '\''), ("“”", '"'), ("‐‑–—", '-'), ("\t\u{a0}", ' '), ("Ð", 'Đ'), ("❤", '♥')];
/// It asks for the coloured form of the character before it.
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// A letter, or a line of them.
#[derive(Default)]
struct Glyph {
    width: i32,
    cells: Vec<(i32, i32)>,
}

/// The lines, centred, in the box around their cells. A line ends at a newline or at `\n`.
pub(super) fn draw(text: &str) -> Result<Shades, Diagnostic> {
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        let message = format!("the text is past the limit of {MAX_CHARACTERS} characters");
        return Err(Diagnostic::new(Cause::Limit, message));
    }
    let (mut page, mut free_row) = (Glyph::default(), 0);
    for line in text.replace("\\n", "\n").lines() {
        let line = Glyph::of_line(line)?;
        let top = free_row - line.rows().min().unwrap_or(0).min(0);
        page.add(&line, -line.width / 2, top);
        free_row = top + line.rows().map(|y| y + 1).fold(DESCENT + 2, i32::max) + LINE_GAP;
    }
    page.shades().ok_or_else(|| {
        Diagnostic::new(Cause::Malformed, "there are no letters to draw")
            .advise("write text:WORDS, as in text:HELLO")
    })
}

impl Glyph {
    fn of_rows<'a>(rows: impl Iterator<Item = &'a str>) -> Glyph {
        let mut glyph = Glyph::default();
        for (y, row) in (0..).zip(rows) {
            glyph.width = row.len() as i32;
            glyph.cells.extend(row.match_indices('#').map(|(x, _)| (x as i32, y)));
        }
        glyph
    }

    fn of_line(text: &str) -> Result<Glyph, Diagnostic> {
        let (mut line, mut characters) = (Glyph::default(), text.chars().peekable());
        while let Some(character) = characters.next() {
            let mut glyph = Glyph::of(character).ok_or_else(|| missing(character))?;
            characters.next_if_eq(&EMOJI_SELECTOR);
            while let Some(accent) = ACCENTS.iter().find(|accent| characters.peek() == Some(&accent.mark)) {
                glyph = glyph.accented(character, accent);
                characters.next();
            }
            line.add(&glyph, line.width, 0);
            line.width += glyph.width + 1;
        }
        Ok(line)
    }

    fn of(character: char) -> Option<Glyph> {
        let lookalike = LOOKALIKES.iter().find(|(others, _)| others.contains(character));
        let character = lookalike.map_or(character, |&(_, drawn)| drawn);
        if character == ' ' {
            return Some(Glyph { width: SPACE_WIDTH, cells: Vec::new() });
        }
        let mut lines = FONT.lines();
        while let Some(names) = lines.next() {
            let rows = lines.by_ref().take_while(|line| !line.is_empty());
            match names.split_whitespace().position(|name| name.starts_with(character)) {
                Some(index) => return Some(Glyph::of_rows(rows.filter_map(|row| row.split(' ').nth(index)))),
                None => rows.for_each(drop),
            }
        }
        ACCENTS.iter().find_map(|accent| {
            let mut pairs = accent.letters.chars().zip(accent.bases.chars());
            let (_, base) = pairs.find(|&(letter, _)| letter == character)?;
            Some(Glyph::of(base)?.accented(base, accent))
        })
    }

    /// With an accent above or below all that it has. One above takes the place of the dot of an i or a j.
    fn accented(mut self, base: char, accent: &Accent) -> Glyph {
        let mark = Glyph::of_rows(accent.rows.split('/'));
        let top = if accent.is_below {
            self.rows().map(|y| y + 1).fold(DESCENT, i32::max)
        } else {
            self.cells.retain(|&(_, y)| !"ij".contains(base) || y != 0);
            self.rows().min().unwrap_or(0) - 1 - accent.rows.split('/').count() as i32
        };
        let mut both = Glyph { width: self.width.max(mark.width), cells: Vec::new() };
        both.add(&self, (both.width - self.width) / 2, 0);
        both.add(&mark, (both.width - mark.width) / 2, top);
        both
    }

    fn add(&mut self, other: &Glyph, left: i32, top: i32) {
        self.cells.extend(other.cells.iter().map(|&(x, y)| (left + x, top + y)));
    }

    fn rows(&self) -> impl Iterator<Item = i32> {
        self.cells.iter().map(|&(_, y)| y)
    }

    fn shades(&self) -> Option<Shades> {
        let columns = || self.cells.iter().map(|&(x, _)| x);
        let (left, top) = (columns().min()?, self.rows().min()?);
        let (width, height) =
            ((columns().max()? - left + 1) as usize, (self.rows().max()? - top + 1) as usize);
        let mut ink = vec![0; width * height];
        for &(x, y) in &self.cells {
            ink[(y - top) as usize * width + (x - left) as usize] = u8::MAX;
        }
        Some(Shades { width, height, ink })
    }
}

fn missing(character: char) -> Diagnostic {
    let (shown, code) = (quoted(&character.to_string()), u32::from(character));
    Diagnostic::new(Cause::Malformed, format!("the font has no {shown} (U+{code:04X})"))
        .advise("it has Latin letters, digits and punctuation; for other writing, open a picture of it")
}
