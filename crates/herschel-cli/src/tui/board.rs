//! Cells as characters. Live cells are told from dead ones by shape, so the picture needs no colour.

use super::style::{ColourDepth, accent, rgb};
use crate::terminal::picture::braille;
use herschel::view::{Colour, Palette};
use herschel_editor::{Outline, View};
use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;

const BLUE: Colour = Colour([0x2f, 0x9f, 0xff]);

pub fn draw(buffer: &mut Buffer, area: Rect, view: &View, depth: ColourDepth) {
    let (columns, rows, has_tints) = (area.width, area.height, depth >= ColourDepth::Ansi256);
    let mut tints = vec![None; usize::from(columns) * usize::from(rows)];
    for (outline, tint) in tinted(view) {
        let span = |from: f64, to: f64, dots: f64, end: u16| {
            let first = (from / dots) as usize;
            first..((to / dots).ceil() as usize).max(first + usize::from(from >= 0.0)).min(end.into())
        };
        for row in span(outline[1], outline[3], 4.0, rows) {
            span(outline[0], outline[2], 2.0, columns)
                .for_each(|column| tints[row * usize::from(columns) + column] = Some(tint));
        }
    }
    for (at, tint) in area.positions().zip(tints) {
        let character =
            Character { view, has_tints, tint, x: f64::from(at.x) * 2.0, y: f64::from(at.y) * 4.0 };
        let (glyph, fore, back) = character.glyph();
        buffer[at].set_char(glyph).set_fg(rgb(fore)).set_bg(rgb(back));
    }
}

/// A character with its foreground and background.
type Glyph = (char, Colour, Colour);

/// The rectangles to highlight and their colours, in drawing order.
pub fn tinted(view: &View) -> impl Iterator<Item = (Outline, Colour)> {
    let (marks, palette) = (view.marks.iter().map(|&mark| (mark, view.palette.died)), &view.palette);
    let others = [
        (view.selection, BLUE),
        (view.floating, palette.born),
        (view.cursor, palette.text),
        (view.why.as_ref().and_then(|why| why.cell), palette.text),
    ];
    let neighbours = view.why.iter().flat_map(|why| &why.neighbours).map(|&neighbour| (neighbour, BLUE));
    marks.chain(neighbours).chain(others.into_iter().filter_map(|(outline, tint)| Some((outline?, tint))))
}

pub fn contains(&[left, top, right, bottom]: &Outline, x: f64, y: f64) -> bool {
    left <= x && x < right && top <= y && y < bottom
}

/// One character of the board, whose top left dot is at (`x`, `y`).
struct Character<'a> {
    view: &'a View,
    /// Whether the terminal has enough colours to show tints.
    has_tints: bool,
    tint: Option<Colour>,
    x: f64,
    y: f64,
}

impl Character<'_> {
    fn glyph(&self) -> Glyph {
        let (glyph, fore, back) = if self.view.size < 2.0 { self.braille() } else { self.halves() };
        let asked = self.view.why.as_ref().and_then(|why| why.cell);
        let is_cursor = [self.view.cursor, asked].iter().flatten().any(|cursor| self.touches(cursor));
        let Palette { born, died, background, .. } = self.view.palette;
        // A cell has two characters or more, so one can show the mark and another the cursor.
        let change = if is_cursor && self.is_corner() { b' ' } else { self.view.change_at(self.x, self.y) };
        match glyph {
            _ if change == b'+' => ('+', born, background),
            _ if change == b'x' => ('x', died, background),
            _ if change == b'o' => ('o', self.dot(0.0, 0.0).0, background),
            // The cursor must show on a live cell too.
            '█' if is_cursor => ('▓', fore, self.view.palette.died),
            ' ' if is_cursor => ('▒', accent(&self.view.palette), back),
            ' ' => self.empty(back),
            _ => (glyph, fore, back),
        }
    }

    fn touches(&self, &[left, top, right, bottom]: &Outline) -> bool {
        left < self.x + 2.0 && self.x < right && top < self.y + 4.0 && self.y < bottom
    }

    /// A dot's colour, and whether it is alive.
    fn dot(&self, dx: f64, dy: f64) -> (Colour, bool) {
        let (view, x, y) = (self.view, self.x + dx, self.y + dy);
        let byte = view.byte_at(x, y);
        let is_alive = byte >= view.squares.first_alive();
        let colour = match byte {
            _ if !self.has_tints && !is_alive => view.palette.background,
            0 if !contains(&view.board, x, y) => view.palette.outside,
            _ => view.colours[usize::from(byte)],
        };
        (self.tint.filter(|_| self.has_tints).map_or(colour, |tint| colour.mixed(tint, 0.3)), is_alive)
    }

    fn braille(&self) -> Glyph {
        let (mut bits, mut sums, mut counts) = ([0; 2], [[0; 3]; 2], [0; 2]);
        for (column, row) in (0..8u8).map(|dot| (dot / 4, dot % 4)) {
            let (Colour(colour), is_alive) = self.dot(column.into(), row.into());
            bits[usize::from(column)] |= usize::from(is_alive) << row;
            (0..3).for_each(|channel| sums[usize::from(is_alive)][channel] += u32::from(colour[channel]));
            counts[usize::from(is_alive)] += 1;
        }
        let mean = |kind: usize| {
            (counts[kind] > 0).then(|| Colour(sums[kind].map(|sum| (sum / counts[kind]) as u8)))
        };
        let back = mean(0).unwrap_or(self.view.palette.background);
        // Braille dots are small, so brighten the colours that stand for density.
        let fore = mean(1).map_or(back, |fore| fore.mixed(self.view.palette.dense, self.brightening()));
        (braille(bits[0], bits[1]), fore, back)
    }

    /// A character has one colour, so a signal in any of its dots lights it all, and wire stays dim.
    fn brightening(&self) -> f32 {
        let Character { view, x, y, .. } = self;
        let mut bytes = (0..8u8).map(|dot| view.byte_at(x + f64::from(dot / 4), y + f64::from(dot % 4)));
        match view.squares.first_signal() {
            Some(signal) if bytes.any(|byte| byte >= signal) => 0.8,
            None if view.squares.scale_log2() > 0 && !view.palette.shows_age => 0.3,
            _ => 0.0,
        }
    }

    fn halves(&self) -> Glyph {
        let ((top, is_top_alive), (bottom, is_bottom_alive)) = (self.dot(0.0, 0.0), self.dot(0.0, 2.0));
        let background = self.view.palette.background;
        match (is_top_alive, is_bottom_alive) {
            (true, true) if self.has_stones() => (if self.is_corner() { '●' } else { ' ' }, top, background),
            (true, true) if top == bottom => ('█', top, top),
            (false, false) if top == bottom => (' ', top, top),
            (false, true) => ('▄', bottom, top),
            _ => ('▀', top, bottom),
        }
    }

    fn has_stones(&self) -> bool {
        self.view.palette.has_stones && self.view.size == 4.0
    }

    fn is_corner(&self) -> bool {
        (self.x - self.view.start[0]) % self.view.size == 0.0
            && (self.y - self.view.start[1]) % self.view.size == 0.0
    }

    /// A character with no live cell. It shows the grid, or hatching where the terminal cannot show a tint.
    fn empty(&self, back: Colour) -> Glyph {
        let (view, is_on_board) = (self.view, self.touches(&self.view.board));
        let has_grid = view.has_grid && view.size >= 4.0 && is_on_board;
        let faint = back.mixed(view.palette.text, 0.25);
        let (glyph, fore) = match self.tint {
            Some(tint) if !self.has_tints => ('░', tint),
            _ if !is_on_board && !self.has_tints => ('╱', faint),
            _ if has_grid && self.has_stones() => {
                (if self.is_corner() { '┼' } else { '─' }, view.palette.grid)
            }
            _ if has_grid && self.is_corner() => ('·', faint),
            _ => (' ', faint),
        };
        (glyph, fore, back)
    }
}
