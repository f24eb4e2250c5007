//! A line of text being typed.

use super::canvas::{Canvas, Look};
use std::path::PathBuf;
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Field {
    before: String,
    after: String,
    /// It holds a suggestion, which typing replaces.
    is_fresh: bool,
}

impl Field {
    pub fn suggesting(text: String) -> Field {
        Field { before: text, after: String::new(), is_fresh: true }
    }

    pub fn holding(text: String) -> Field {
        Field { before: text, ..Field::default() }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    pub fn insert(&mut self, text: &str) {
        if std::mem::take(&mut self.is_fresh) {
            self.before.clear();
        }
        self.before.extend(text.chars().filter(|c| !c.is_control()).take(4096));
    }

    pub fn press(&mut self, key: &str) {
        let take_next = |after: &mut String| (!after.is_empty()).then(|| after.remove(0));
        match key {
            _ if key.chars().count() == 1 => self.insert(key),
            "Backspace" => drop(self.before.pop()),
            "Delete" => drop(take_next(&mut self.after)),
            "ArrowLeft" => self.before.pop().into_iter().for_each(|c| self.after.insert(0, c)),
            "ArrowRight" => self.before.extend(take_next(&mut self.after)),
            "Home" | "Ctrl+a" => (self.before, self.after) = (String::new(), self.text()),
            "End" | "Ctrl+e" => (self.before, self.after) = (self.text(), String::new()),
            "Ctrl+u" => self.before.clear(),
            _ => {}
        }
        self.is_fresh = false;
    }

    /// Draws it from one column up to another, with as much before the caret as fits. Gives where it ends.
    pub fn draw(&self, canvas: &mut Canvas, column: u16, end: u16, row: u16, look: &Look) -> u16 {
        let room = usize::from(end.saturating_sub(column + 1));
        let tails = self.before.char_indices().rev().map(|(at, _)| &self.before[at..]);
        let before = tails.take_while(|tail| tail.width() <= room).last().unwrap_or("");
        let column =
            canvas.text(column, end, row, before, if self.is_fresh { look.chosen } else { look.plain });
        let column = canvas.text(column, end, row, "▏", look.accent);
        canvas.text(column, end, row, &self.after, look.plain)
    }
}

/// A path as typed, where no shell has filled in `~`.
pub fn path_of(text: &str) -> PathBuf {
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(text.into())
}
