//! What a viewer draws. The cells in view are sampled as *squares*: single cells when zoomed in, and blocks of 2^n
//! cells a side when zoomed out. Each square is one byte.

pub mod camera;
pub mod captions;
mod framing;
pub mod status;

use crate::edit::clip::box_of;
use crate::{Editor, Label, WhyOutlines};
use camera::SampleGrid;
use herschel::view::{Colour, Dots, Palette, Viewport};
use herschel::{Generation, Pattern, Rect};
use serde::Serialize;
use std::sync::Arc;

/// Left, top, right and bottom, in dots before the view's [transform](View::transform).
pub type Outline = [f64; 4];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The squares of cells that cover the surface. While nothing in them changes, this is the same `Arc`.
    #[serde(skip)]
    pub squares: Arc<Dots>,
    /// The colour of each byte of the squares.
    #[serde(skip)]
    pub colours: [Colour; 256],
    #[serde(skip)]
    pub palette: Palette,
    /// The dots along a square's side.
    pub size: f64,
    /// Where the first square starts, which is at or before the surface's corner.
    pub start: [f64; 2],
    /// Takes the squares and outlines to the surface, as a canvas's matrix does. It changes nothing unless the surface
    /// is smooth and the cells are hexagons or triangles.
    pub transform: [f64; 6],
    /// If each square is a hexagon or a triangle, the corners of the first, and of those beside it. They are counted in
    /// squares from its own top left.
    pub shapes: Option<[Vec<[f64; 2]>; 2]>,
    pub has_grid: bool,
    /// What lies beyond this is off the board.
    pub board: Outline,
    pub selection: Option<Outline>,
    /// Whether a press at the pointer would drag the selection.
    pub can_move: bool,
    pub floating: Option<Outline>,
    pub cursor: Option<Outline>,
    pub marks: Vec<Outline>,
    pub labels: Vec<Label>,
    pub why: Option<WhyOutlines>,
    /// While changes are marked, a character for each square: `+` for a birth, `x` for a death, `o` for another
    /// change, and else a blank. It is missing if the squares are too small for that.
    pub changes: Option<String>,
}

/// The last sample, which is reused while nothing changes, and the previous generation's, for the `age` theme.
#[derive(Default)]
pub struct SampleCache {
    latest: Option<Sample>,
    earlier: Option<Arc<Dots>>,
}

struct Sample {
    generation: Generation,
    pattern: Pattern,
    palette: Palette,
    dots: Arc<Dots>,
}

impl SampleCache {
    fn get(&mut self, at: Generation, pattern: Pattern, viewport: &Viewport, palette: &Palette) -> Arc<Dots> {
        let is_aged = palette.shows_age;
        if let Some(last) = &self.latest {
            if last.generation != at {
                self.earlier = (last.generation < at).then(|| last.dots.clone());
            } else if last.dots.viewport() == viewport && last.palette == *palette && last.pattern == pattern
            {
                return last.dots.clone();
            }
        }
        let dots = palette.sample(viewport, &pattern);
        let dots = Arc::new(if is_aged { dots.aged(self.earlier.as_deref()) } else { dots });
        self.latest = Some(Sample { generation: at, pattern, palette: palette.clone(), dots: dots.clone() });
        dots
    }
}

impl Editor {
    /// The view, on a surface with 2^`doublings` times the dots each way.
    pub fn view(&mut self, doublings: u32) -> View {
        self.camera.lattice = self.displayed().document.rule.lattice();
        let (camera, document) = (self.camera.refined(doublings), &self.displayed().document);
        let (generation, palette) = (document.generation.clone(), Palette::new(self.theme, &document.rule));
        let SampleGrid { viewport, size, start } = camera.sample_grid();
        let (pattern, selection) = self.with_edit_under_way(&viewport.rect());
        let squares = self.samples.get(generation, pattern, &viewport, &palette);
        let outline = |rect: &Rect| camera.outline(rect);
        View {
            colours: palette.colours(&squares),
            labels: self.labels(&camera, palette.text),
            squares,
            palette,
            size,
            start,
            transform: camera.transform(),
            shapes: camera.shapes(&viewport.cell_at(0, 0)),
            has_grid: self.has_grid,
            board: outline(&self.document().topology.extent_along(&viewport.rect().grown(1)))
                .unwrap_or_default(),
            selection: selection.as_ref().and_then(outline),
            can_move: self.pointer.is_some_and(|dot| self.drags_selection(&self.camera.cell_at(dot))),
            floating: self.version.floating.as_ref().and_then(|floating| outline(&floating.frame)),
            cursor: self.cursor.as_ref().and_then(|cursor| outline(&box_of(&cursor.cell))),
            why: self.why_outlines(&camera),
            changes: self.changes(&viewport).filter(|_| doublings == 0),
            marks: self.marks().iter().filter_map(outline).collect(),
        }
    }
}

impl View {
    /// The byte of the square under a dot of the surface.
    pub fn byte_at(&self, x: f64, y: f64) -> u8 {
        self.squares.as_bytes().get(self.square_at(x, y)).copied().unwrap_or(0)
    }

    /// The mark of the square under a dot, as in [`Self::changes`].
    pub fn change_at(&self, x: f64, y: f64) -> u8 {
        self.changes
            .as_ref()
            .and_then(|marks| marks.as_bytes().get(self.square_at(x, y)))
            .copied()
            .unwrap_or(b' ')
    }

    fn square_at(&self, x: f64, y: f64) -> usize {
        let (column, row) =
            (((x - self.start[0]) / self.size) as usize, ((y - self.start[1]) / self.size) as usize);
        let columns = usize::from(self.squares.viewport().columns());
        row * columns + column.min(columns - 1)
    }
}
