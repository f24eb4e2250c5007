//! Choosing one of the patterns of a file.

use super::Viewer;
use super::canvas::TextCanvas;
use super::field::TextField;
use super::input::lines_moved;
use herschel_editor::Command;
use ratatui_core::text::{Line, Span};

const WIDTH: u16 = 64;

pub struct PatternPicker {
    titles: Vec<String>,
    field: TextField,
    /// The numbers of the patterns that match what is typed, and the place among them of the chosen one.
    matches: Vec<usize>,
    chosen: usize,
}

impl PatternPicker {
    /// `number` is that of the pattern on show.
    pub fn new(titles: Vec<String>, number: usize) -> PatternPicker {
        let (matches, chosen) = ((1..=titles.len()).collect(), number.min(titles.len()) - 1);
        PatternPicker { titles, field: TextField::default(), matches, chosen }
    }

    /// Returns whether the picker stays open.
    pub(super) fn press(&mut self, key: &str, viewer: &mut Viewer) -> bool {
        match (key, lines_moved(key), self.matches.get(self.chosen)) {
            ("Enter", _, Some(&number)) => {
                viewer.editor.execute(Command::Choose(number));
                return false;
            }
            (_, Some(by), _) => {
                self.chosen = self.chosen.saturating_add_signed(by.into()).min(self.matches.len().max(1) - 1)
            }
            _ => {
                self.field.press(key);
                self.search();
            }
        }
        true
    }

    fn search(&mut self) {
        let typed = self.field.text().trim().to_lowercase();
        let is_match = |number: &usize| match typed.parse::<usize>() {
            Ok(wanted) => *number == wanted,
            Err(_) => self.titles[number - 1].to_lowercase().contains(&typed),
        };
        (self.matches, self.chosen) = ((1..=self.titles.len()).filter(is_match).collect(), 0);
    }

    pub fn draw(&self, canvas: &mut TextCanvas) {
        let (styles, footer) = (canvas.styles, "↑ ↓ choose · Enter opens · Esc closes");
        let area =
            canvas.centred_panel((WIDTH, self.titles.len() as u16 + 2), ["Patterns in this file", footer]);
        let label = Span::styled(
            "Number or name: ",
            if self.matches.is_empty() { styles.error } else { styles.accent },
        );
        let (rows, digits) =
            (usize::from(area.height.saturating_sub(2)), self.titles.len().ilog10() as usize + 1);
        let first = self.chosen.saturating_sub(rows / 2).min(self.matches.len().saturating_sub(rows));
        let list = self.matches.iter().enumerate().skip(first).take(rows).map(|(at, &number)| {
            let (mark, style) = if at == self.chosen { (">", styles.selected) } else { (" ", styles.plain) };
            Span::styled(format!("{mark} {number:digits$} "), styles.accent)
                + Span::styled(&self.titles[number - 1], style)
        });
        canvas.lines(
            area,
            [self.field.line(label, area.width, styles), Line::default()].into_iter().chain(list),
        );
    }
}
