//! RLE, with Golly's line for the position and the generation.

use super::rows::for_each_run;
use super::{FileWriter, write_notes};
use crate::format::{Document, LETTERS};
use crate::geometry::{Point, Rect};
use crate::pattern::State;
use std::io::{self, Write};

const LINE_LENGTH: usize = 70;

pub(super) fn write(document: &Document, out: &mut FileWriter) -> io::Result<()> {
    let Document { pattern, rule, topology, .. } = document;
    let bounds = pattern.bounds().unwrap_or(Rect::new(0, 0, 0, 0));
    // LifeViewer ignores the position, and starts the rows at a cell that is like (0, 0).
    let [dx, dy] = rule.parity_of(&Point::new(&bounds.left, &bounds.top));
    let padded = Rect::new(&bounds.left - dx, &bounds.top - dy, &bounds.width + dx, &bounds.height + dy);
    let bounds = if topology.is_plane() { padded } else { bounds };
    write_extension('#', &bounds, document, out)?;
    write_notes(document, ["#N", "#O", "#C"], out)?;
    writeln!(out, "x = {}, y = {}, rule = {rule}{topology}", bounds.width, bounds.height)?;

    let spellings: Vec<Vec<u8>> = match rule.states() {
        2 => vec![b"b".into(), b"o".into()],
        _ => (0..=State::MAX).map(spelling).collect(),
    };
    let mut body = Body { out, column: 0 };
    let (mut x, mut y) = (0, 0);
    for_each_run(pattern, &bounds, |run| {
        if run.y > y {
            body.put(run.y - y, b"$")?;
            x = 0;
        }
        if run.x > x {
            body.put(run.x - x, &spellings[0])?;
        }
        (x, y) = (run.x + run.length, run.y);
        body.put(run.length, &spellings[usize::from(run.state)])
    })?;
    body.put(1, b"!")?;
    writeln!(out)
}

/// Writes Golly's line for the position and the generation, after the format's mark for a comment.
pub(super) fn write_extension(
    mark: char,
    bounds: &Rect,
    document: &Document,
    out: &mut FileWriter,
) -> io::Result<()> {
    write!(out, "{mark}CXRLE Pos={},{}", bounds.left, bounds.top)?;
    if document.generation.is_zero() { writeln!(out) } else { writeln!(out, " Gen={}", document.generation) }
}

fn spelling(state: State) -> Vec<u8> {
    match state.checked_sub(1).map(|rank| (rank / LETTERS, b'A' + rank % LETTERS)) {
        None => vec![b'.'],
        Some((0, letter)) => vec![letter],
        Some((prefix, letter)) => vec![b'p' + prefix - 1, letter],
    }
}

struct Body<'a, 'b> {
    out: &'a mut FileWriter<'b>,
    column: usize,
}

impl Body<'_, '_> {
    /// Writes a run, on a new line if it does not fit this one.
    #[inline]
    fn put(&mut self, count: u64, symbol: &[u8]) -> io::Result<()> {
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.column + digits + symbol.len() > LINE_LENGTH {
            self.out.write_all(b"\n")?;
            self.column = 0;
        }
        self.column += digits + symbol.len();
        match digits {
            0 => {}
            1 => self.out.write_all(&[b'0' + count as u8])?,
            _ => write!(self.out, "{count}")?,
        }
        symbol.iter().try_for_each(|&byte| self.out.write_all(&[byte]))
    }
}
