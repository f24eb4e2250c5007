//! Modal dialogs: the panels, and the prompts on the last row.

use super::canvas::TextCanvas;
use super::gallery::Gallery;
use super::pattern_picker::PatternPicker;
use super::prompt::Prompt;
use super::state_picker::StatePicker;
use super::{Viewer, input, panels};
use crossterm::event::{Event, MouseEventKind};
use herschel_editor::Command;
use herschel_editor::keys::DialogKind;

pub enum Dialog {
    /// The number is the scroll offset, here and in `Notes`.
    Help(u16),
    Notes(Vec<String>, u16),
    Gallery(Gallery),
    PatternPicker(PatternPicker),
    StatePicker(StatePicker),
    Prompt(Prompt),
}

impl Viewer {
    pub(super) fn show(&mut self, kind: DialogKind) {
        let prompt = |label, example, text: &str, command| {
            Dialog::Prompt(Prompt::new(label, example, text.into(), Some(command)))
        };
        self.dialog = Some(match kind {
            DialogKind::Help => Dialog::Help(0),
            DialogKind::Notes => Dialog::Notes(self.editor.notes(), 0),
            DialogKind::New => return self.editor.execute(Command::New),
            DialogKind::Open => Dialog::Gallery(Gallery::new()),
            DialogKind::Patterns => match self.editor.pattern_titles() {
                Ok(titles) => {
                    let number = self.editor.status().choice.map_or(1, |(number, _)| number);
                    Dialog::PatternPicker(PatternPicker::new(titles, number))
                }
                Err(why) => return self.editor.notify_error(why),
            },
            DialogKind::States => Dialog::StatePicker(StatePicker::new(self.editor.status())),
            DialogKind::GoTo => prompt("Go to generation:", "such as 5206, 1e9 or 2^100", "", Command::GoTo),
            DialogKind::Fill => prompt("Fill at random, in percent:", "", "50", Command::Fill),
            DialogKind::Rule => {
                let rule = self.editor.status().rule;
                prompt("Rule and grid:", "such as B36/S23, :T40,30 or :plane", &rule, Command::Rule)
            }
            DialogKind::Save => {
                self.editor.execute(Command::Save);
                let label = format!("Save generation {} as:", self.editor.status().generation);
                let name = self.editor.suggested_path().display().to_string();
                Dialog::Prompt(Prompt::new(&label, ".rle, .mc, .cells or .lif", name, None))
            }
        });
    }
}

impl Dialog {
    pub fn covers_board(&self) -> bool {
        !matches!(self, Dialog::Prompt(Prompt { refusal: None, .. }))
    }

    pub fn has_field(&self) -> bool {
        !matches!(self, Dialog::Help(_) | Dialog::Notes(..))
    }

    /// Returns the dialog if it stays open.
    pub(super) fn handle(mut self, event: &Event, viewer: &mut Viewer) -> Option<Dialog> {
        let stays = match (&mut self, event) {
            (_, Event::Key(key)) => input::name(key).is_none_or(|key| self.press(&key, viewer)),
            (dialog, Event::Mouse(mouse)) => match (mouse.kind, dialog) {
                (MouseEventKind::ScrollUp, dialog) => dialog.press("ArrowUp", viewer),
                (MouseEventKind::ScrollDown, dialog) => dialog.press("ArrowDown", viewer),
                (MouseEventKind::Down(_), Dialog::StatePicker(picker)) => {
                    picker.click(mouse.column, mouse.row, &mut viewer.editor)
                }
                _ => true,
            },
            (Dialog::Prompt(prompt), Event::Paste(text)) => {
                prompt.field.insert(text);
                true
            }
            (Dialog::Gallery(gallery), Event::Paste(text)) => {
                gallery.paste(text);
                true
            }
            _ => true,
        };
        stays.then_some(self)
    }

    /// Returns whether the dialog stays open.
    fn press(&mut self, key: &str, viewer: &mut Viewer) -> bool {
        match self {
            _ if matches!(key, "Escape" | "Ctrl+c") => false,
            Dialog::Help(scroll) | Dialog::Notes(_, scroll) => {
                input::lines_moved(key).inspect(|&by| *scroll = scroll.saturating_add_signed(by)).is_some()
            }
            Dialog::Gallery(gallery) => gallery.press(key, viewer),
            Dialog::PatternPicker(picker) => picker.press(key, viewer),
            Dialog::StatePicker(picker) => picker.press(key, &mut viewer.editor),
            Dialog::Prompt(prompt) => prompt.press(key, viewer),
        }
    }

    pub fn draw(&mut self, canvas: &mut TextCanvas) {
        match self {
            Dialog::Help(scroll) => panels::help(canvas, scroll),
            Dialog::Notes(notes, scroll) => panels::notes(canvas, notes, scroll),
            Dialog::Gallery(gallery) => gallery.draw(canvas),
            Dialog::PatternPicker(picker) => picker.draw(canvas),
            Dialog::StatePicker(picker) => picker.draw(canvas),
            Dialog::Prompt(prompt) => prompt.draw(canvas),
        }
    }
}
