//! Frames, drawn one after another.

use super::PictureOptions;
use super::layout::{GUTTER, PictureLayout};
use super::panel::{CameraOffset, GridLines, PanelView};
use super::surface::{DrawTarget, GLYPH_HEIGHT, GLYPH_WIDTH, Marker, PixelRect};
use crate::geometry::{Lattice, Rect};
use crate::num::{Generation, Population};
use crate::pattern::Pattern;
use crate::text::abridged;
use crate::view::{Colour, Dots, Palette};

/// Below this cell size, stones and marks are plain squares.
const SHAPES_FROM: i64 = 6;
/// Polygons are this many pixels too small, to leave lines between them, or else too large, to leave no seams.
const INSET: f64 = 0.5;

/// One generation to be shown.
#[derive(Clone)]
pub(crate) struct PictureFrame {
    pub pattern: Pattern,
    pub generation: Generation,
    /// The population of the whole pattern, even if `pattern` is cropped.
    pub population: Population,
    pub camera: CameraOffset,
}

pub(crate) struct Painter<'a> {
    pub layout: &'a PictureLayout,
    palette: &'a Palette,
    /// The board or the region, if the rest gets a different background.
    inside: Option<Rect>,
    options: &'a PictureOptions,
    /// The greatest density that is expected, which gets the full colour.
    densest: u8,
    earlier: Option<(Pattern, Dots)>,
}

/// What happened to a cell since the frame before.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Born,
    Died,
}

/// The lines under a strip's panel.
pub(crate) fn caption(generation: &Generation, population: &Population) -> [String; 2] {
    let plural = if *population == 1u32.into() { "" } else { "s" };
    [format!("Generation {}", abridged(generation)), format!("{} cell{plural}", abridged(population))]
}

/// Fills runs of dots, each with its first column, its row and its length. The `inset` is for polygons.
fn fill_runs(
    surface: &mut dyn DrawTarget,
    view: &PanelView,
    runs: impl Iterator<Item = (usize, usize, usize, Colour)>,
    inset: f64,
) {
    if view.has_polygons() {
        let cells = runs.flat_map(|(x, y, length, colour)| (x..x + length).map(move |x| (x, y, colour)));
        surface
            .fill_polygons(view.whole, &mut cells.map(|(x, y, colour)| (view.polygon(x, y, inset), colour)));
    } else {
        surface.fill_all(&mut runs.map(|(x, y, length, colour)| (view.run(x, y, length), colour)));
    }
}

impl<'a> Painter<'a> {
    /// A painter for these frames. Their shades are stretched alike, so that even a sparse pattern shows well.
    pub fn new(
        layout: &'a PictureLayout,
        palette: &'a Palette,
        inside: Option<Rect>,
        options: &'a PictureOptions,
        frames: &[PictureFrame],
    ) -> Self {
        let densest = |frame: &PictureFrame| {
            let dots = layout.panel.view(0, 0, &frame.camera).viewport.sample(&frame.pattern);
            dots.bytes.into_iter().max().unwrap_or(0)
        };
        let densest =
            frames.iter().rev().step_by(frames.len().div_ceil(4).max(1)).map(densest).max().unwrap_or(0);
        let densest = densest.clamp(1, palette.full_shade());
        Painter { layout, palette, inside, options, densest, earlier: None }
    }

    /// Records a frame without drawing it, so that the next has its ages and marks.
    pub fn remember(&mut self, frame: &PictureFrame) {
        self.earlier =
            Some((frame.pattern.clone(), self.dots(frame, &self.layout.panel.view(0, 0, &frame.camera))));
    }

    /// Draws the next frames, one in each panel, and all that is around them.
    pub fn paint(&mut self, surface: &mut dyn DrawTarget, frames: &[PictureFrame]) {
        self.backdrop(surface);
        for (frame, &corner) in frames.iter().zip(&self.layout.corners) {
            self.panel(surface, corner, frame);
        }
    }

    fn backdrop(&self, surface: &mut dyn DrawTarget) {
        let PictureLayout { width, height, legend, .. } = *self.layout;
        surface.fill(PixelRect::new(0, 0, width.into(), height.into()), self.palette.background);
        let Some((mut x, y)) = legend else { return };
        for (change, word) in [(Change::Born, "born"), (Change::Died, "died")] {
            let square = PixelRect::new(x, y, GLYPH_HEIGHT, GLYPH_HEIGHT);
            self.mark(surface, change, square, |surface, colour| surface.fill(square, colour));
            x += GLYPH_HEIGHT + GLYPH_WIDTH;
            surface.label(x, y, word, self.palette.text);
            x += word.len() as i64 * GLYPH_WIDTH + GUTTER;
        }
    }

    fn panel(&mut self, surface: &mut dyn DrawTarget, (x, y): (i64, i64), frame: &PictureFrame) {
        let panel = &self.layout.panel;
        let view = panel.view(x, y, &frame.camera);
        let (whole, dots) = (view.whole, self.dots(frame, &view));
        if self.options.is_strip() && panel.lines != GridLines::BetweenCells {
            surface.fill(whole.grown(1), self.palette.grid);
            surface.fill(whole, self.palette.background);
        }
        if self.inside.is_some() {
            surface.fill(whole, self.palette.outside);
        }
        let board = self.inside.as_ref().map(|inside| view.area_of(inside));
        match (view.lattice, board) {
            (Lattice::Square, None) => {}
            (Lattice::Square, Some(board)) => surface.fill(board.within(whole), self.palette.background),
            _ => self.empty_cells(surface, &view),
        }
        // Lines go over squares and under stones. Go's lines stop in the middle of the outermost cells.
        let lines = if view.lattice == Lattice::Square { panel.lines } else { GridLines::None };
        let board = board.or(self.options.is_strip().then(|| view.area_of(&view.viewport.rect())));
        if lines == GridLines::ThroughCells {
            self.grid(surface, &view, whole, board);
        }
        self.cells(surface, &view, &dots);
        self.marks(surface, &view, frame);
        if lines == GridLines::BetweenCells {
            self.grid(surface, &view, whole, board);
        }
        if self.options.is_strip() {
            let [generation, population] = caption(&frame.generation, &frame.population);
            let (top, faint) = (y + panel.height + 8, self.palette.text.mixed(self.palette.background, 0.25));
            surface.label(x, top, &generation, self.palette.text);
            surface.label(x, top + GLYPH_HEIGHT, &population, faint);
        }
        self.earlier = Some((frame.pattern.clone(), dots));
    }

    fn dots(&self, frame: &PictureFrame, view: &PanelView) -> Dots {
        let dots = self.palette.sample(&view.viewport, &frame.pattern);
        if self.palette.shows_age { dots.aged(self.earlier.as_ref().map(|(_, dots)| dots)) } else { dots }
    }

    /// Draws the board as dead hexagons or triangles. Their lines are what shows of a layer under them.
    fn empty_cells(&self, surface: &mut dyn DrawTarget, view: &PanelView) {
        let [columns, rows] = view.dots_of(self.inside.as_ref().unwrap_or(&view.viewport.rect()));
        let runs = (rows.start.max(0)..rows.end.min(view.viewport.rows().into())).map(|row| {
            let shown = view.columns_in(row as usize, 2.0);
            let [first, end] =
                [columns.start, columns.end].map(|x| x.clamp(shown.start as i64, shown.end as i64) as usize);
            (first, row as usize, end - first)
        });
        let layer = |surface: &mut dyn DrawTarget, colour, inset| {
            fill_runs(surface, view, runs.clone().map(|(x, y, length)| (x, y, length, colour)), inset);
        };
        let (&Palette { grid, background, .. }, has_lines) = (self.palette, self.inset() > 0.0);
        let lowest = if has_lines { grid } else { background };
        match self.inside {
            Some(_) => layer(surface, lowest, -INSET),
            None => surface.fill(view.whole, lowest),
        }
        if has_lines {
            layer(surface, background, INSET);
        }
    }

    fn inset(&self) -> f64 {
        if self.layout.panel.lines == GridLines::None { -INSET } else { INSET }
    }

    /// Draws a line for each column and row of cells.
    fn grid(
        &self,
        surface: &mut dyn DrawTarget,
        view: &PanelView,
        whole: PixelRect,
        board: Option<PixelRect>,
    ) {
        let offset = if self.layout.panel.lines == GridLines::ThroughCells { view.pitch / 2 } else { 0 };
        let inner = board.map(|board| board.grown(-offset));
        let extra = |length: i64| length + 1 - (view.pitch % 2) * i64::from(offset > 0);
        let lined = inner.map_or(whole, |inner| {
            PixelRect { width: extra(inner.width), height: extra(inner.height), ..inner }.within(whole)
        });
        let places =
            |first: i64, dots: u16| (0..=i64::from(dots)).map(move |dot| first + dot * view.pitch + offset);
        let columns = places(view.x, view.viewport.columns()).map(|x| PixelRect { x, width: 1, ..lined });
        let rows = places(view.y, view.viewport.rows()).map(|y| PixelRect { y, height: 1, ..lined });
        let lines =
            columns.chain(rows).map(|line| line.within(lined)).filter(|line| line.width * line.height > 0);
        surface.fill_all(&mut lines.map(|line| (line, self.palette.grid)));
    }

    fn cells(&self, surface: &mut dyn DrawTarget, view: &PanelView, dots: &Dots) {
        let colours = self.colours(dots);
        let runs = dots.rows().enumerate().flat_map(|(row, bytes)| {
            let runs = bytes.chunk_by(|a, b| a == b).scan(0, |end, run| {
                *end += run.len();
                Some((*end - run.len(), run))
            });
            runs.filter(|(_, run)| run[0] != 0)
                .map(move |(column, run)| (column, row, run.len(), colours[usize::from(run[0])]))
        });
        if self.has_stones() {
            for (first, row, length, colour) in runs {
                (first..first + length)
                    .for_each(|column| surface.shape(Marker::Stone, self.square(view, column, row), colour));
            }
        } else {
            fill_runs(surface, view, runs, self.inset());
        }
    }

    fn marks(&self, surface: &mut dyn DrawTarget, view: &PanelView, frame: &PictureFrame) {
        let has_marks = self.options.marks && view.viewport.scale_log2() == 0;
        let Some((earlier, _)) = self.earlier.as_ref().filter(|_| has_marks) else { return };
        let [before, after] = [earlier, &frame.pattern].map(|pattern| view.viewport.sample(pattern).bytes);
        let columns = usize::from(view.viewport.columns());
        for (at, states) in before.into_iter().zip(after).enumerate() {
            let change = match states {
                (0, 1..) => Change::Born,
                (1.., 0) => Change::Died,
                _ => continue,
            };
            let (column, row) = (at % columns, at / columns);
            let square = self.square(view, column, row);
            self.mark(surface, change, square, |surface, colour| match view.lattice {
                Lattice::Square => surface.fill(square, colour),
                _ => fill_runs(surface, view, [(column, row, 1, colour)].into_iter(), self.inset()),
            });
        }
    }

    fn has_stones(&self) -> bool {
        self.palette.has_stones
            && self.layout.panel.pitch >= SHAPES_FROM
            && self.layout.panel.scale_log2() == 0
    }

    /// A cell's pixels, so that the grid's lines are evenly around them or through their middle. For a hexagon or a
    /// triangle they are a square round its middle.
    fn square(&self, view: &PanelView, column: usize, row: usize) -> PixelRect {
        if view.lattice != Lattice::Square {
            let [x, y] = view.middle_of(column, row).map(|at| (at - view.pitch as f64 / 2.0).round() as i64);
            return PixelRect::new(x, y, view.pitch, view.pitch);
        }
        let cell = view.run(column, row, 1);
        let lost = match self.layout.panel.lines {
            GridLines::None => 0,
            GridLines::BetweenCells => 1,
            GridLines::ThroughCells => 1 - view.pitch % 2,
        };
        PixelRect::new(cell.x + lost, cell.y + lost, cell.width - lost, cell.height - lost)
    }

    /// Births and deaths differ in shape as well as colour, so they survive a photocopier. `fill` colours the whole cell.
    fn mark(
        &self,
        surface: &mut dyn DrawTarget,
        change: Change,
        square: PixelRect,
        fill: impl Fn(&mut dyn DrawTarget, Colour),
    ) {
        let Palette { born, died, background, .. } = *self.palette;
        let has_shapes = self.layout.panel.pitch >= SHAPES_FROM;
        match change {
            Change::Born if self.has_stones() => surface.shape(Marker::Stone, square, born),
            Change::Born => fill(surface, born),
            Change::Died if has_shapes => surface.shape(Marker::Cross, square, died),
            Change::Died => fill(surface, died.mixed(background, 0.5)),
        }
        if change == Change::Born && has_shapes {
            surface.shape(Marker::Spot, square, background);
        }
    }

    fn colours(&self, dots: &Dots) -> [Colour; 256] {
        let colours = self.palette.colours(dots);
        if dots.aged || dots.scale_log2() == 0 || dots.first_signal().is_some() {
            return colours;
        }
        std::array::from_fn(|byte| {
            colours[(byte * usize::from(self.palette.full_shade()) / usize::from(self.densest)).min(255)]
        })
    }
}
