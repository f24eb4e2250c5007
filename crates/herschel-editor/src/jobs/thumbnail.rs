//! The moving picture on a card of the gallery.

use crate::Refusal;
use crate::calls::Returned;
use crate::view::camera::alike_column;
use herschel::view::{Palette, Viewport};
use herschel::{
    Builtin, BuiltinKind, Document, EngineChoice, Lattice, Options, Pattern, Rect, Simulation, Theme,
};
use serde_json::json;

/// The most dots across and down.
const DOTS: (u16, u16) = (128, 96);
/// The frames of a pattern that does not repeat in place, and the most for one that does.
const FRAMES: u32 = 60;
const LONGEST_LOOP: u32 = 150;
/// A small pattern is not blown up beyond this many cells a side.
const LEAST_SIDE: i64 = 7;

pub struct ThumbnailTask {
    pub builtin: Builtin,
    pub theme: Theme,
    pub moves: bool,
}

impl ThumbnailTask {
    /// The size of a frame, and as bytes 256 colours and then each frame's dots.
    pub(super) fn run(self) -> Result<Returned, Refusal> {
        let document = self.builtin.document();
        let start = document.pattern.bounds().unwrap_or(Rect::new(0, 0, 1, 1));
        // What grows from a few cells is better shown grown.
        let runs = self.moves || self.builtin.kind() == BuiltinKind::Growth;
        let mut frames =
            if runs { frames(self.builtin, &document, &start)? } else { vec![document.pattern.clone()] };
        if !self.moves {
            frames.drain(..frames.len() - 1);
        }
        let whole =
            frames.iter().filter_map(Pattern::bounds).fold(start, |whole, bounds| whole.union(&bounds));
        let shorter = whole.width.clone().min(whole.height.clone()).to_f64() as i64;
        let window = whole.grown(((LEAST_SIDE - shorter) / 2).max(1));
        let window = document.topology.extent_along(&window).intersection(&window).unwrap_or(window);
        let viewport = Viewport::around(&window, DOTS.0, DOTS.1);

        let palette = Palette::new(self.theme, &document.rule);
        let dots: Vec<_> = frames.iter().map(|frame| palette.sample(&viewport, frame)).collect();
        let mut bytes = palette.colours(&dots[0]).map(|colour| colour.0).as_flattened().to_vec();
        let (size, shown) = pixels(&viewport, document.rule.lattice());
        for frame in dots.iter().map(|frame| frame.as_bytes()) {
            bytes.extend(shown.iter().map(|dot| dot.map_or(0, |dot| frame[dot])));
        }
        Ok((json!(size), bytes))
    }
}

/// The size of a picture, and the dot that each of its pixels shows. A square takes one, and other shapes need several.
fn pixels(viewport: &Viewport, lattice: Lattice) -> ([usize; 2], Vec<Option<usize>>) {
    let [columns, rows] = [viewport.columns(), viewport.rows()].map(usize::from);
    if lattice == Lattice::Square {
        return ([columns, rows], (0..columns * rows).map(Some).collect());
    }
    let [width, height] = lattice.extent([columns as f64, rows as f64]);
    let pitch = 2.0 * (f64::from(DOTS.0) / width).min(f64::from(DOTS.1) / height);
    let (size, [left, _]) =
        ([width, height].map(|side| (side * pitch) as usize), lattice.project([0.0, rows as f64]));
    let first = alike_column(&viewport.cell_at(0, 0));
    let dot = |pixel: usize| {
        let [x, y] = [pixel % size[0], pixel / size[0]].map(|at| (at as f64 + 0.5) / pitch);
        let [x, y] = lattice.unproject([x + left, y]);
        let [column, row] = lattice.cell_at([x + first as f64, y]);
        let [column, row] = [column - first, row].map(|at| at as usize);
        (column < columns && row < rows).then(|| row * columns + column)
    };
    (size, (0..size[0] * size[1]).map(dot).collect())
}

/// They end early if the pattern outgrows the scale at which it starts.
#[expect(clippy::disallowed_methods, reason = "this is a job")]
fn frames(builtin: Builtin, document: &Document, start: &Rect) -> Result<Vec<Pattern>, Refusal> {
    let scale_of = |window: &Rect| Viewport::around(window, DOTS.0, DOTS.1).scale_log2();
    let with_room = |window: &Rect, by| document.topology.board().unwrap_or(window.grown(by));
    let scale = scale_of(&with_room(start, 16));
    let options = Options::default().threads(1).engine(EngineChoice::Tiles);
    let mut simulation = Simulation::with_options(document, &options).map_err(|error| error.to_string())?;
    let mut frames = vec![document.pattern.clone()];
    for _ in 1..frame_count(builtin) {
        // A large pattern takes longer steps, so that it is seen to move.
        simulation.advance(1u32 << scale).map_err(|error| error.to_string())?;
        if simulation.bounds().is_some_and(|bounds| scale_of(&with_room(&bounds.union(start), 1)) > scale) {
            break;
        }
        frames.push(simulation.pattern());
    }
    Ok(frames)
}

/// Whole periods of what stays in place, so that its loop has no jump.
fn frame_count(builtin: Builtin) -> u32 {
    match builtin.period().filter(|&period| period <= LONGEST_LOOP && builtin.shift().is_none()) {
        Some(period) if builtin.kind() == BuiltinKind::Gun => FRAMES.next_multiple_of(period),
        period => period.unwrap_or(FRAMES),
    }
}
