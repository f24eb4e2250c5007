//! Patterns as lines of text.

use super::Screen;
use anstyle::{AnsiColor, Style};
use herschel::view::Dots;
use herschel::{Pattern, Rect, State};
use std::fmt;

/// Lines of a window that are kept for a caption and the next prompt.
const SPARE_ROWS: u16 = 4;

/// Lines that are all `width` columns wide, so that pictures can stand side by side.
pub struct TextPicture {
    pub lines: Vec<String>,
    pub width: usize,
    /// A dot is 2 to this power cells a side.
    pub scale_log2: u32,
}

impl TextPicture {
    /// A character for each cell: `.`, `O`, and for later states `B` to `Z`, then `*`.
    pub fn plain(pattern: &Pattern, frame: &Rect) -> TextPicture {
        let glyph = |state| match state {
            0 => '.',
            1 => 'O',
            // State 15 would be another O.
            15 => 'o',
            2..=26 => char::from(b'A' + state - 1),
            _ => '*',
        };
        TextPicture::spelt(pattern, frame, glyph)
    }

    /// A character for each cell, by its state.
    pub fn spelt(pattern: &Pattern, frame: &Rect, glyph: impl Fn(State) -> char) -> TextPicture {
        let dots = Dots::thumbnail(pattern, frame, u16::MAX, u16::MAX);
        TextPicture::of(&dots, (1, 1), 1, |rows, x| glyph(rows[0][x]).into())
    }

    /// The largest picture that fits in so many columns and rows: fat squares, else half blocks, else braille.
    pub fn fitted(
        pattern: &Pattern,
        frame: &Rect,
        (columns, rows): (u16, u16),
        screen: Screen,
    ) -> TextPicture {
        let (dot_columns, dot_rows) = braille_dots((columns, rows));
        let dots = Dots::thumbnail(pattern, frame, dot_columns, dot_rows);
        if fits(frame, (columns / 2, rows)) {
            return TextPicture::of(&dots, (1, 1), 2, |rows, x| match rows[0][x] {
                0 => screen.dim("· "),
                1 => screen.paint(colour(1), "██"),
                state => screen.paint(colour(state), "▒▒"),
            });
        }
        let mut picture = if fits(frame, (columns, dot_rows / 2)) {
            TextPicture::of(&dots, (1, 2), 1, |rows, x| [' ', '▀', '▄', '█'][column_bits(rows, x)].into())
        } else {
            TextPicture::of(&dots, (2, 4), 1, |rows, x| {
                braille(column_bits(rows, x), column_bits(rows, x + 1)).into()
            })
        };
        picture.lines.iter_mut().for_each(|line| *line = screen.paint(colour(1), &line));
        picture
    }

    /// The picture for this screen: one that fits a terminal's window, with a border if `bordered`, or else plain.
    pub fn for_screen(pattern: &Pattern, frame: &Rect, bordered: bool, screen: Screen) -> TextPicture {
        match room(screen) {
            None => TextPicture::plain(pattern, frame),
            Some(room) if bordered => TextPicture::fitted(pattern, frame, room, screen).bordered(screen),
            Some(room) => TextPicture::fitted(pattern, frame, room, screen),
        }
    }

    /// Each glyph is `columns` wide, and is drawn from a block of dots, given its rows and its first column.
    fn of(
        dots: &Dots,
        (across, down): (usize, usize),
        columns: usize,
        glyph: impl Fn(&[&[State]], usize) -> String,
    ) -> TextPicture {
        let rows: Vec<_> = dots.rows().collect();
        let starts = (0..rows.first().map_or(0, |row| row.len())).step_by(across);
        let lines = rows.chunks(down).map(|rows| starts.clone().map(|x| glyph(rows, x)).collect()).collect();
        TextPicture { lines, width: starts.len() * columns, scale_log2: dots.scale_log2() }
    }

    fn bordered(self, screen: Screen) -> TextPicture {
        let (edge, side) = ("─".repeat(self.width), screen.dim('│'));
        let mut lines = vec![screen.dim(format!("┌{edge}┐"))];
        lines.extend(self.lines.iter().map(|line| format!("{side}{line}{side}")));
        lines.push(screen.dim(format!("└{edge}┘")));
        TextPicture { lines, width: self.width + 2, ..self }
    }
}

impl fmt::Display for TextPicture {
    /// Whole lines, and one more for the scale if a dot is more than a cell.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        match self.scale_log2 {
            0 => Ok(()),
            scale @ ..=12 => writeln!(f, "(a dot is {0}x{0} cells)", 1 << scale),
            scale => writeln!(f, "(a dot is 2^{scale} cells a side)"),
        }
    }
}

/// Whether each cell of the frame can be told apart on this screen.
pub fn is_readable(frame: &Rect, screen: Screen) -> bool {
    fits(frame, room(screen).map_or((256, 256), braille_dots))
}

pub fn fits(frame: &Rect, (width, height): (u16, u16)) -> bool {
    frame.width <= u32::from(width).into() && frame.height <= u32::from(height).into()
}

/// The columns and rows of a terminal that a picture may take, inside its border.
fn room(screen: Screen) -> Option<(u16, u16)> {
    screen.window.map(|(columns, rows)| (columns.saturating_sub(2), rows.saturating_sub(SPARE_ROWS + 2)))
}

fn braille_dots((columns, rows): (u16, u16)) -> (u16, u16) {
    (columns.saturating_mul(2), rows.saturating_mul(4))
}

fn colour(state: State) -> Style {
    const LATER: [AnsiColor; 4] = [AnsiColor::Yellow, AnsiColor::Red, AnsiColor::Magenta, AnsiColor::Blue];
    (if state == 1 { AnsiColor::Cyan } else { LATER[usize::from(state - 2) % LATER.len()] }).on_default()
}

/// A bit for each row that has a dot in column `x`, the top one lowest.
fn column_bits(rows: &[&[State]], x: usize) -> usize {
    rows.iter()
        .rev()
        .fold(0, |bits, row| bits << 1 | usize::from(row.get(x).is_some_and(|&state| state != 0)))
}

/// Takes a bit for each dot of a column, the top one lowest.
pub fn braille(left: usize, right: usize) -> char {
    // Unicode numbers three dots down the left, three down the right, and then the bottom pair.
    match left & 7 | (right & 7) << 3 | (left & 8) << 3 | (right & 8) << 4 {
        0 => ' ',
        dots => char::from_u32(0x2800 + dots as u32).unwrap_or('?'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glider_in(room: (u16, u16)) -> String {
        let glider: Pattern = [(1, 1), (2, 2), (0, 3), (1, 3), (2, 3)].into_iter().collect();
        let screen = Screen { window: None, colour: false };
        TextPicture::fitted(&glider, &Rect::new(0, 1, 3, 4), room, screen).to_string()
    }

    #[test]
    fn a_picture_shrinks_to_its_room() {
        assert_eq!(glider_in((6, 4)), "· ██· \n· · ██\n██████\n· · · \n");
        assert_eq!(glider_in((5, 4)), " ▀▄\n▀▀▀\n");
        assert_eq!(glider_in((5, 1)), "⠬⠆\n");
        assert_eq!(glider_in((1, 1)), "⠛\n(a dot is 2x2 cells)\n");
    }
}
