//! A progress bar that only a slow job on a terminal ever shows.

use super::Screen;
use super::picture::TextPicture;
use anstyle::{AnsiColor, Style};
use crossterm::cursor::MoveToPreviousLine;
use crossterm::terminal::{Clear, ClearType};
use herschel::Pattern;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
const BAR_COLUMNS: usize = 20;
const PICTURE_ROWS: u16 = 16;
const SPINNER: [char; 6] = ['⠋', '⠙', '⠸', '⠴', '⠦', '⠇'];
const GREEN: Style = AnsiColor::Green.on_default();

/// Draws on standard error, and leaves no trace when it is dropped.
pub struct Progress {
    started: Instant,
    /// When to draw next; never, off a terminal.
    due: Option<Instant>,
    is_shown: bool,
    /// What is drawn below the bar.
    picture: Pattern,
}

impl Progress {
    pub fn start() -> Progress {
        let started = Instant::now();
        let due = io::stderr().is_terminal().then(|| started + DELAY);
        Progress { started, due, is_shown: false, picture: Pattern::empty() }
    }

    /// Cheap enough to call often: `state` is asked only when it is time to draw. It gives the share that is
    /// done, if the job has an end, and a few words.
    pub fn update(&mut self, state: impl FnOnce() -> (Option<f64>, String)) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        (self.due, self.is_shown) = (Some(Instant::now() + REFRESH), true);
        let ((share, words), elapsed) = (state(), self.started.elapsed());
        let time = match elapsed.as_secs() {
            seconds @ ..90 => format!("{seconds}s"),
            seconds @ ..5400 => format!("{}m", (seconds + 30) / 60),
            seconds => format!("{}h", (seconds + 1800) / 3600),
        };
        match share.map(|share| (100.0 * share.min(1.0)) as usize) {
            Some(percent) => {
                let bar = format!("{:░<BAR_COLUMNS$}", "█".repeat(percent * BAR_COLUMNS / 100));
                draw(&bar, &format!(" {percent:3}% {time:>3}  {words}"));
            }
            None => {
                let spinner = SPINNER[elapsed.div_duration_f64(REFRESH) as usize % SPINNER.len()];
                draw(&spinner.to_string(), &format!(" {time:>3}  {words}"));
            }
        }
    }

    /// As [`Self::update`], with a pattern below the bar.
    pub fn update_with_picture(&mut self, state: impl FnOnce() -> (Option<f64>, String, Pattern)) {
        let mut picture = self.picture.clone();
        self.update(|| {
            let (share, words, pattern) = state();
            picture = pattern;
            (share, words)
        });
        self.show(picture);
    }

    /// The cursor stays at the start of the bar.
    fn show(&mut self, pattern: Pattern) {
        if pattern == self.picture || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return;
        }
        let (columns, rows) = window();
        let room = (columns.saturating_sub(1), PICTURE_ROWS.min(rows.saturating_sub(2)));
        let plain = Screen { window: None, colour: false };
        let lines = pattern.bounds().map(|frame| TextPicture::fitted(&pattern, &frame, room, plain).lines);
        let lines = lines.unwrap_or_default();
        let (clear, back) = (Clear(ClearType::FromCursorDown), MoveToPreviousLine(lines.len().max(1) as u16));
        let _ = io::stderr().write_all(format!("\n{clear}{}{back}", lines.join("\n")).as_bytes());
        self.picture = pattern;
    }

    /// Takes the bar away so that something can be printed. It comes back after a second of silence.
    pub fn clear(&mut self) {
        self.due = self.due.map(|_| Instant::now() + DELAY);
        if std::mem::take(&mut self.is_shown) {
            self.show(Pattern::empty());
            draw("", "");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Overwrites the whole line, and goes back to its start. The last column is left out, since it may wrap.
fn draw(gauge: &str, text: &str) {
    let room = usize::from(window().0) - 1;
    let rest = room.saturating_sub(gauge.chars().count());
    let line = format!("\r{GREEN}{gauge:.room$}{GREEN:#}{text:rest$.rest$}\r");
    let _ = anstream::stderr().write_all(line.as_bytes());
}

fn window() -> (u16, u16) {
    terminal_size::terminal_size_of(io::stderr()).map_or((80, 24), |(width, height)| (width.0, height.0))
}
