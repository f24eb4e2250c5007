//! Boxes of text over the board.

use super::BARS;
use super::canvas::{Canvas, Ink, Look};
use crate::editor::Answer;
use crate::editor::keys::KEYS;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The inside of a box.
#[derive(Clone, Copy)]
pub struct Panel {
    pub left: u16,
    pub top: u16,
    pub columns: u16,
    pub rows: u16,
}

impl Panel {
    /// The columns and rows that a panel can have inside.
    pub fn room(canvas: &Canvas) -> (u16, u16) {
        (canvas.columns().saturating_sub(4), canvas.rows().saturating_sub(2))
    }

    /// Draws an empty one in the middle of the screen.
    pub fn centred(canvas: &mut Canvas, size: (u16, u16), [title, footer]: [&str; 2], look: &Look) -> Panel {
        let room = Panel::room(canvas);
        let (columns, rows) = (size.0.min(room.0), size.1.min(room.1));
        let panel = Panel { left: (room.0 - columns) / 2 + 2, top: (room.1 - rows) / 2 + 1, columns, rows };
        panel.frame(canvas, [title, footer], look);
        panel
    }

    fn frame(self, canvas: &mut Canvas, [title, footer]: [&str; 2], look: &Look) {
        let (left, end, bottom) = (self.left - 2, self.left + self.columns + 2, self.top + self.rows);
        for row in self.top - 1..=bottom {
            let [first, middle, last] = match row {
                _ if row < self.top => ["┌", "─", "┐"],
                _ if row == bottom => ["└", "─", "┘"],
                _ => ["│", " ", "│"],
            };
            canvas.text(
                left,
                end,
                row,
                &[first, &middle.repeat(usize::from(self.columns) + 2), last].concat(),
                look.dim,
            );
        }
        canvas.text(left + 1, end - 1, self.top - 1, &format!(" {title} "), look.accent);
        canvas.text(left + 1, end - 1, bottom, &format!(" {footer} "), look.dim);
    }

    pub fn text(self, canvas: &mut Canvas, column: u16, row: u16, text: &str, ink: Ink) {
        if row < self.rows && column < self.columns {
            canvas.text(self.left + column, self.left + self.columns, self.top + row, text, ink);
        }
    }
}

/// Lines of at most so many columns, broken at spaces where there are any.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let (mut lines, mut line, mut width) = (Vec::new(), String::new(), 0);
    for c in text.chars() {
        width += c.width().unwrap_or(0);
        line.push(c);
        if width > columns.max(2) {
            let rest = line.split_off(line.rfind(' ').map_or(line.len() - c.len_utf8(), |space| space + 1));
            lines.push(line.trim_end().to_string());
            (width, line) = (rest.width(), rest);
        }
    }
    lines.push(line);
    lines
}

/// The keys, in two columns if there is room. Keeps `scroll` within them.
pub fn help(canvas: &mut Canvas, scroll: &mut usize, look: &Look) {
    const COLUMN: u16 = 38;
    let mut lines = Vec::new();
    for (heading, keys) in KEYS {
        lines.push((heading.to_uppercase(), look.dim, ""));
        lines.extend(keys.iter().map(|&(keys, meaning, _)| (keys.into(), look.accent, meaning)));
    }
    let across = (Panel::room(canvas).0 / COLUMN).clamp(1, 2);
    let down =
        if across == 1 { lines.len() } else { lines.iter().position(|line| line.0 == "EDIT").unwrap_or(0) };
    let panel = Panel::centred(canvas, (across * COLUMN, down as u16), ["Keys", "Esc closes"], look);
    *scroll = (*scroll).min(down - usize::from(panel.rows));
    for (column, lines) in (0..).step_by(COLUMN.into()).zip(lines.chunks(down)) {
        for (row, (keys, ink, meaning)) in (0..).zip(lines.iter().skip(*scroll)) {
            panel.text(canvas, column, row, keys, *ink);
            panel.text(canvas, column + 12, row, meaning, look.plain);
        }
    }
}

/// Keeps `scroll` within the notes.
pub fn notes(canvas: &mut Canvas, notes: &[String], scroll: &mut usize, look: &Look) {
    let columns = notes
        .iter()
        .map(|line| line.width())
        .max()
        .unwrap_or(0)
        .clamp(40, 100)
        .min(Panel::room(canvas).0.into());
    let lines: Vec<String> = notes.iter().flat_map(|line| wrap(line, columns)).collect();
    let size = (columns as u16, lines.len().try_into().unwrap_or(u16::MAX));
    let footer = if size.1 > Panel::room(canvas).1 { "↑ ↓ scroll · Esc closes" } else { "Esc closes" };
    let panel = Panel::centred(canvas, size, ["Notes", footer], look);
    *scroll = (*scroll).min(lines.len() - usize::from(panel.rows));
    (0..panel.rows)
        .zip(&lines[*scroll..])
        .for_each(|(row, line)| panel.text(canvas, 0, row, line, look.plain));
}

/// In the top right corner, so that the show stays in view.
pub fn answer(canvas: &mut Canvas, answer: &Answer, look: &Look) {
    let room = Panel::room(canvas);
    let (columns, most_rows) =
        ((room.0 / 3).clamp(30, 48).min(room.0), usize::from(room.1.saturating_sub(BARS)));
    let sentences = answer.lines.iter().flat_map(|line| wrap(line, columns.into()));
    let mut lines: Vec<_> = sentences.map(|line| (line, look.plain)).collect();
    // The sentences name the objects already, so a row is shown only to say what is marked.
    if let Some((count, name)) = answer.highlighted.and_then(|row| answer.census.get(row)) {
        lines.insert(0, (format!("Marked: {count} × {name}"), look.trouble));
    }
    let panel =
        Panel { left: room.0 - columns + 2, top: 1, columns, rows: lines.len().min(most_rows) as u16 };
    let footer = if answer.census.is_empty() { "Esc closes" } else { "W marks them · Esc closes" };
    panel.frame(canvas, [&answer.title, footer], look);
    (0..).zip(&lines).for_each(|(row, (line, ink))| panel.text(canvas, 0, row, line, *ink));
}
