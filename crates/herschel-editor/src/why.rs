//! "Why?": one cell's neighbours and the reason for its future, and the marks of what is about to change.

use crate::edit::clip::box_of;
use crate::view::camera::Camera;
use crate::{Editor, Outline, Tool};
use herschel::view::Viewport;
use herschel::{Change, Explanation, Neighbour, Point, State};
use serde::Serialize;

/// The CSS pixels that a cell needs to carry a mark. In text it needs the zoom that suits drawing.
const SMALLEST_MARKED: f64 = 6.0;
/// The longest range that gets a diagram.
const LONGEST_DRAWN: u32 = 10;

/// The answer in words, with a diagram. Until there is a cell to explain it only says what to do.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Why {
    pub title: String,
    pub lines: Vec<String>,
    /// The rows of a square with the cell in its middle. A place that is no neighbour has no tile.
    pub diagram: Vec<Vec<Option<Tile>>>,
    pub next: Option<State>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    pub state: State,
    /// Its turn as the neighbours that count are counted off, from 1. Where nothing is counted, a state other than 0.
    pub number: Option<usize>,
    pub is_off_board: bool,
}

/// Where the cell and its neighbours are, as far as they are in view.
#[derive(Serialize)]
pub struct WhyOutlines {
    pub cell: Option<Outline>,
    /// If they are too many to list, it is the box around them.
    pub neighbours: Vec<Outline>,
}

impl Editor {
    pub(crate) fn choose_tool(&mut self, tool: Tool) {
        self.tool = tool;
        if tool == Tool::Why {
            // Nobody can read the answer while it runs, and it takes the place of that to "What is this?".
            self.playback.pause();
            (self.fate_query, self.asked_cell) = (None, None);
        }
    }

    /// Tells whether "Why?" was being asked.
    pub(crate) fn stop_explaining(&mut self) -> bool {
        let was_asked = self.tool == Tool::Why;
        if was_asked {
            self.tool = Tool::Draw;
        }
        was_asked
    }

    /// Whether what is on show depends on cells that are out of view.
    pub(crate) fn looks_at_neighbours(&self) -> bool {
        self.tool == Tool::Why || self.marks_changes
    }

    fn explained(&self) -> Option<(Point, Explanation)> {
        let pointed = self.pointed().filter(|_| self.camera.zoom() >= 0.0);
        let mut cells = pointed.into_iter().chain(self.asked_cell.clone()).filter(|_| self.tool == Tool::Why);
        cells.find_map(|cell| self.document().explain(&cell).map(|explanation| (cell, explanation)))
    }

    pub(crate) fn why(&self) -> Option<Why> {
        let Some((_, explanation)) = self.explained() else {
            let start = if self.camera.zoom() < 0.0 { "Zoom in, and point" } else { "Point" };
            let lines = vec![format!("{start} at any cell to see what decides its future.")];
            return (self.tool == Tool::Why).then(|| Why { title: "Why?".into(), lines, ..Why::default() });
        };
        let (diagram, next) = (diagram(&explanation), Some(explanation.next));
        Some(Why { title: explanation.verdict, lines: explanation.sentences, diagram, next })
    }

    pub(crate) fn why_outlines(&self, camera: &Camera) -> Option<WhyOutlines> {
        let (cell, Explanation { neighbours, range, .. }) = self.explained()?;
        let all = self.on_grid(&box_of(&cell).grown(range)).filter(|_| neighbours.is_empty());
        let places = neighbours.iter().filter_map(|neighbour| neighbour.cell.as_ref().map(box_of)).chain(all);
        let neighbours = places.filter_map(|place| camera.outline(&place)).collect();
        Some(WhyOutlines { cell: camera.outline(&box_of(&cell)), neighbours })
    }

    pub(crate) fn legend(&self) -> Option<[&'static str; 3]> {
        let changes = [Change::Birth, Change::Death, Change::Other];
        self.marks_changes.then(|| changes.map(|change| change.describe(&self.document().rule)))
    }

    /// The marks of [`View::changes`](crate::View::changes). They allow for an edit that is under way.
    pub(crate) fn changes(&self, viewport: &Viewport) -> Option<String> {
        let surface = &self.camera.surface;
        let least =
            if surface.is_smooth { (SMALLEST_MARKED * surface.density).log2() } else { surface.drawing_zoom };
        if !self.marks_changes || self.camera.zoom() < least.max(0.0) {
            return None;
        }
        let (mut document, view) = (self.document().clone(), viewport.rect());
        document.pattern = self.with_edit_under_way(self.version.present.bounds.as_ref().unwrap_or(&view)).0;
        let mark = |change| match change {
            Some(Change::Birth) => '+',
            Some(Change::Death) => 'x',
            Some(Change::Other) => 'o',
            None => ' ',
        };
        Some(document.changes(&view)?.into_iter().map(mark).collect())
    }
}

fn diagram(Explanation { state, range, neighbours, count, .. }: &Explanation) -> Vec<Vec<Option<Tile>>> {
    if *range > LONGEST_DRAWN {
        return Vec::new();
    }
    let (range, mut counted) = (*range as usize, 1..);
    let mut rows = vec![vec![None; 2 * range + 1]; 2 * range + 1];
    let mut number = |state: State, is_counted: bool| match count {
        Some(_) => is_counted.then(|| counted.next())?,
        None => (state != 0).then_some(state.into()),
    };
    rows[range][range] = Some(Tile { state: *state, number: number(*state, false), is_off_board: false });
    for &Neighbour { offset: (x, y), ref cell, state, is_counted, .. } in neighbours {
        let [column, row] = [x, y].map(|offset| range.wrapping_add_signed(offset as isize));
        rows[row][column] =
            Some(Tile { state, number: number(state, is_counted), is_off_board: cell.is_none() });
    }
    rows
}
