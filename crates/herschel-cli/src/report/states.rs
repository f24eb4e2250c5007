//! Printing the series of states that `--every` asks for.

use super::{Outcome, facts};
use crate::terminal::Screen;
use crate::terminal::picture::{TextPicture, fits, is_readable};
use crate::terminal::progress::Progress;
use herschel::{Document, Rect};
use std::io::{self, BufWriter, Write};

/// All states are drawn in one frame, so that motion shows. This many are buffered to find that frame, and later
/// states use it if they fit.
const LOOKAHEAD: usize = 2000;
/// The buffer also ends at this size. It is fixed, since `--memory` must not change what is printed.
const LOOKAHEAD_BYTES: usize = 4 << 20;

/// A larger board is treated like the plane.
const LARGEST_BOARD: (u16, u16) = (4096, 4096);

const BAND: i64 = 128;

pub struct StatePrinter {
    screen: Screen,
    json: bool,
    /// The user's character for each state. With them, a terminal gets plain rows as a pipe does.
    characters: Option<Vec<char>>,
    /// Whether a state is labelled even if its frame is that of the others.
    labels_all: bool,
    frame: Option<Rect>,
    /// The buffered states; `None` once the frame is fixed.
    held: Option<Vec<Document>>,
    held_bytes: usize,
    is_blank: bool,
}

impl StatePrinter {
    pub fn new(screen: Screen, json: bool, characters: Option<Vec<char>>) -> StatePrinter {
        let labels_all = characters.is_none() || screen.is_terminal();
        let screen = Screen { window: screen.window.filter(|_| characters.is_none()), ..screen };
        StatePrinter {
            screen,
            json,
            characters,
            labels_all,
            frame: None,
            held: Some(Vec::new()),
            held_bytes: 0,
            is_blank: true,
        }
    }

    /// Prints a state, now or later.
    pub fn add(&mut self, mut state: Document, progress: &mut Progress) -> Outcome {
        if let Some(held) = self.held.as_mut().filter(|_| !self.json && whole_board(&state).is_none()) {
            let frame =
                self.frame.take().into_iter().chain(state.pattern.bounds()).reduce(|a, b| a.union(&b));
            let is_too_large = frame.as_ref().is_some_and(|frame| !is_readable(frame, self.screen));
            self.frame = frame.filter(|_| !is_too_large);
            self.held_bytes += state.pattern.bytes();
            if !is_too_large && held.len() < LOOKAHEAD && self.held_bytes < LOOKAHEAD_BYTES {
                // Each state has a copy of the notes, which are not printed.
                (state.name, state.author, state.comments) = Default::default();
                held.push(state);
                return Ok(());
            }
        }
        if self.screen.is_terminal() || self.characters.is_some() {
            progress.clear();
        }
        self.finish()?;
        self.print(&state)
    }

    /// Prints the states that were held back.
    pub fn finish(&mut self) -> Outcome {
        self.held.take().iter().flatten().try_for_each(|state| self.print(state))
    }

    fn print(&mut self, state: &Document) -> Outcome {
        if self.json {
            return Ok(writeln!(io::stdout(), "{}", facts::json(state))?);
        }
        let (board, bounds) = (whole_board(state), state.pattern.bounds());
        let shared =
            self.frame.clone().filter(|frame| bounds.as_ref().is_none_or(|bounds| frame.encloses(bounds)));
        let (bordered, mut line) = (board.is_some(), facts::moment(state));
        let is_labelled = self.labels_all || !bordered && shared.is_none();
        let frame = board.or(shared).or_else(|| {
            line += &format!(", box {}", facts::place(bounds.as_ref()?, state));
            bounds.filter(|bounds| is_readable(bounds, self.screen))
        });
        let gap = if self.is_blank { "" } else { "\n" };
        self.is_blank = frame.is_none();
        // A write for each line would be slow.
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write!(out, "{gap}")?;
        if is_labelled {
            writeln!(out, "{}", self.screen.bold(self.screen.wrap(&line, 0)))?;
        }
        for band in frame.iter().flat_map(|frame| self.bands(frame)) {
            let picture = match &self.characters {
                Some(characters) => {
                    TextPicture::spelt(&state.pattern, &band, |state| characters[usize::from(state)])
                }
                None => TextPicture::for_screen(&state.pattern, &band, bordered, self.screen),
            };
            write!(out, "{picture}")?;
        }
        Ok(out.flush()?)
    }

    /// Off a terminal a picture can be megabytes of text, so it is made a few rows at a time.
    fn bands(&self, frame: &Rect) -> Vec<Rect> {
        if self.screen.is_terminal() {
            return vec![frame.clone()];
        }
        let band = |at: i64| Rect::new(&frame.left, &frame.top + at * BAND, &frame.width, BAND);
        (0..).map_while(|at| band(at).intersection(frame)).collect()
    }
}

fn whole_board(state: &Document) -> Option<Rect> {
    state.topology.board().filter(|board| fits(board, LARGEST_BOARD))
}
