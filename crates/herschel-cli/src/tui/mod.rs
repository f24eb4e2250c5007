//! The terminal viewer. It turns keys and the mouse into the editor's commands, and draws the editor's view.
//!
//! The editor measures the screen in braille dots, 2×4 to a character. A cell that is one dot wide is drawn as
//! braille, two dots wide as a half block, and four dots wide as two full blocks.

mod bars;
mod board;
mod canvas;
mod dialog;
mod field;
mod gallery;
mod graphics;
mod input;
mod panels;
mod paste;
mod pattern_picker;
mod probe;
mod prompt;
mod state_picker;
mod style;
mod tty;
mod why;

pub use probe::Graphics;

use crate::inputs::Inputs;
use crate::job_threads::JobThreads;
use crate::report::{Failure, Outcome};
use crate::session::{self, End, Wake};
use crate::terminal;
use canvas::TextCanvas;
use crossterm::event::Event;
use dialog::Dialog;
use graphics::PixelOutput;
use herschel::text::printable;
use herschel_editor::keys::{self, Action, DialogKind};
use herschel_editor::{Command, Editor, Effect, Refusal, Setup, Surface};
use paste::PasteDetector;
use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use style::{ColourDepth, Styles};

/// The rows under the board: the status, and the hint or prompt.
const BAR_ROWS: u16 = 2;
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(15);

struct Viewer {
    editor: Editor,
    jobs: JobThreads,
    inputs: Inputs,
    dialog: Option<Dialog>,
    /// The frame that is on the screen.
    shown: Buffer,
    depth: ColourDepth,
    pixels: Option<PixelOutput>,
}

pub fn run(setup: Setup, inputs: Inputs, graphics: Graphics) -> Outcome {
    let failure = |error| Failure::new(format!("cannot use the terminal: {error}"));
    let (sender, events) = mpsc::channel();
    let (jobs, hang_ups) = (session::start(&sender, tty::restore)?, sender.clone());

    tty::enter().map_err(failure)?;
    let (area, depth) = (tty::area(), ColourDepth::of_terminal());
    let (editor, pixels) = (Editor::new(setup, surface(area)), PixelOutput::detect(graphics, depth));
    let mut viewer = Viewer { editor, jobs, inputs, dialog: None, shown: Buffer::empty(area), depth, pixels };
    std::thread::spawn(move || {
        while let Ok(burst) = paste::read_burst() {
            let _ = sender.send(Wake::Input(burst));
        }
        sender.send(Wake::End(End::Lost))
    });
    tty::on_hang_up(move || drop(hang_ups.send(Wake::End(End::Lost))));
    let end = match session::catch_panic(|| viewer.run(&events).unwrap_or(End::Lost)) {
        // A read or write may fail before SIGHUP arrives.
        End::Lost if terminal::has_hung_up() => End::Signal,
        end => end,
    };
    viewer.pixels.iter_mut().for_each(|pixels| drop(pixels.remove(&mut io::stdout())));
    tty::restore();
    session::close(&viewer.editor, end)
}

fn surface(screen: Rect) -> Surface {
    let (width, height) = (2 * screen.width, 4 * screen.height.saturating_sub(BAR_ROWS).max(1));
    Surface { width, height, is_smooth: false, drawing_zoom: 2.0, closest_zoom: 5.0, density: 1.0 }
}

impl Viewer {
    fn run(&mut self, events: &Receiver<Wake<Vec<Event>>>) -> io::Result<End> {
        let (mut needs_redraw, mut next_frame) = (true, Instant::now());
        let mut paste = PasteDetector::default();
        loop {
            self.jobs.deliver(&mut self.editor);
            needs_redraw |= self.editor.tick(self.jobs.now());
            self.jobs.dispatch_or_notify(&mut self.editor);
            self.inputs.track(self.editor.path(), false);
            for effect in self.editor.take_effects() {
                match effect {
                    Effect::Clipboard(text) => tty::copy(&text)?,
                    Effect::Download { .. } => unreachable!("the terminal saves files itself"),
                    Effect::Quit => return Ok(End::Quit),
                }
            }
            if needs_redraw && Instant::now() >= next_frame {
                (needs_redraw, next_frame) = (false, Instant::now() + MIN_FRAME_INTERVAL);
                self.draw()?;
            }
            let next_step = self.editor.deadline().map(|time| self.jobs.instant(time));
            let deadlines = [next_step, paste.deadline(), needs_redraw.then_some(next_frame)];
            for event in session::next_events(events, deadlines.into_iter().flatten().min()) {
                match event {
                    Wake::Input(burst) => {
                        let is_in_field = self.dialog.as_ref().is_some_and(Dialog::has_field);
                        for event in paste.filter(burst, is_in_field, Instant::now()) {
                            self.handle(event);
                            needs_redraw = true;
                        }
                    }
                    Wake::JobDone => {}
                    Wake::End(end) => return Ok(end),
                }
            }
            if let Some(event) = paste.finished(Instant::now()) {
                self.handle(event);
                needs_redraw = true;
            }
        }
    }

    fn handle(&mut self, event: Event) {
        self.jobs.expect_input(&mut self.editor);
        self.route(event);
        self.jobs.dispatch_or_notify(&mut self.editor);
    }

    fn route(&mut self, event: Event) {
        let is_asking = self.editor.is_asking();
        match (event, self.dialog.take()) {
            (Event::Resize(..), dialog) => {
                let area = tty::area();
                let Surface { width, height, .. } = surface(area);
                self.editor.execute(Command::Resize(width, height));
                (self.shown, self.dialog) = (Buffer::empty(area), dialog);
                self.pixels.iter_mut().for_each(PixelOutput::resized);
            }
            (event, Some(dialog)) => self.dialog = dialog.handle(&event, self),
            (Event::Key(key), None) => match input::name(&key).as_deref() {
                Some("y" | "Y") if is_asking => self.editor.execute(Command::Discard),
                Some("s" | "S") if is_asking => self.show(DialogKind::Save),
                Some("n" | "N" | "Escape") if is_asking => self.editor.execute(Command::Cancel),
                // Ctrl+C copies, but the user may have meant to quit.
                Some("Ctrl+c") if !is_asking && self.editor.selected().is_none() => {
                    self.editor.execute(Command::Copy);
                    if let Some(notice) = self.editor.status().notice.filter(|notice| !notice.is_trouble) {
                        self.editor.notify(notice.text + "; q quits");
                    }
                }
                Some("Ctrl+l") => self.shown = Buffer::empty(tty::area()),
                name => match name.and_then(keys::action).filter(|_| !is_asking) {
                    Some(Action::Do(command)) => self.editor.execute(command),
                    Some(Action::Show(dialog)) => self.show(dialog),
                    None => {}
                },
            },
            _ if is_asking => {}
            (Event::Mouse(mouse), None) => {
                let rows = self.shown.area.height.saturating_sub(BAR_ROWS);
                input::commands(&mouse, rows).into_iter().for_each(|command| self.editor.execute(command));
            }
            (Event::Paste(text), None) => self.editor.execute(Command::PasteText(text)),
            _ => {}
        }
    }

    /// Waits briefly for any job that a dialog's answer has started. Gives the refusal, if either ends in one.
    fn refusal(&mut self, outcome: Result<(), Refusal>) -> Option<String> {
        outcome.and_then(|()| self.jobs.dispatch(&mut self.editor)).err().map(|why| printable(&why))
    }

    fn draw(&mut self) -> io::Result<()> {
        let (status, screen) = (self.editor.status(), self.shown.area);
        let area = Rect { height: screen.height.saturating_sub(BAR_ROWS), ..screen };
        // Use pixels only when zoomed out and uncovered: large cells look better as text, and a panel cannot
        // be drawn over an image.
        let is_covered = status.answer.is_some()
            || status.why.is_some()
            || self.dialog.as_ref().is_some_and(Dialog::covers_board)
            || bars::notice_above(screen, &status).is_some();
        let is_zoomed_out = self.editor.zoom() <= 0.0 && !is_covered;
        let doublings = self.pixels.as_ref().filter(|_| is_zoomed_out).map(PixelOutput::doublings);
        let view = self.editor.view(doublings.unwrap_or(0));

        let mut canvas =
            TextCanvas { buffer: Buffer::empty(screen), styles: Styles::new(&view.palette, self.depth) };
        if doublings.is_none() {
            board::draw(&mut canvas.buffer, area, &view, self.depth);
        }
        bars::draw(&mut canvas, &status, &view);
        status.why.iter().for_each(|why| why::draw(&mut canvas, why, &view));
        status.answer.iter().for_each(|answer| panels::answer(&mut canvas, answer));
        self.dialog.iter_mut().for_each(|dialog| dialog.draw(&mut canvas));

        let mut out = tty::BEGIN_FRAME.as_bytes().to_vec();
        match &mut self.pixels {
            Some(pixels) if doublings.is_some() => pixels.draw(&mut out, area, &view)?,
            Some(pixels) => pixels.remove(&mut out)?,
            None => {}
        }
        style::write_changes(&self.shown, &canvas.buffer, self.depth, &mut out)?;
        out.extend(tty::END_FRAME.as_bytes());
        self.shown = canvas.buffer;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&out).and_then(|()| stdout.flush())
    }
}
