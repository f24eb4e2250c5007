//! The mouse or finger, and the keyboard cursor.

use crate::edit::clip::{Clip, SelectedBy, Selection, box_of, keeping_parity, middle_of};
use crate::{Button, Editor, Refusal, Tool};
use herschel::{Coord, Pattern, Point, Rect, State};

/// What a held button is doing. Nothing is edited until it is released, since a finger may turn out to start a pinch.
pub enum Gesture {
    Draw(Stroke),
    Pick(Point),
    Select {
        anchor: Point,
        has_moved: bool,
        before: Box<Option<Selection>>,
    },
    /// Drags the selection, which was taken hold of at one cell and has come so far.
    Move {
        grip: Point,
        by: Point,
        has_moved: bool,
    },
    /// Drags the floating paste, which started in this box. Its middle stays so far from the pointer.
    Place {
        before: Rect,
        offset: Point,
    },
    /// Chooses the cell that "Why?" explains.
    Ask,
    Pan,
    /// The viewer moves the view, and the pointer only anchors the zoom.
    Pinch,
}

pub struct Stroke {
    state: State,
    cells: Pattern,
    last: Point,
}

impl Stroke {
    pub fn drawn_on(&self, pattern: &Pattern) -> Pattern {
        if self.state == 0 { pattern.difference(&self.cells) } else { pattern.union(&self.cells) }
    }
}

/// The keyboard cursor.
pub struct Cursor {
    pub cell: Point,
    /// The other corner of a selection that it is making.
    anchor: Option<Point>,
}

impl Editor {
    /// Whether a held button is changing cells, for which a running pattern waits.
    pub(crate) fn is_editing(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Draw(_) | Gesture::Move { .. }))
    }

    /// The cells on show and the selection's box, as a floating paste or a held button would leave them. Cells outside
    /// the `window` may be missing.
    pub(crate) fn with_edit_under_way(&self, window: &Rect) -> (Pattern, Option<Rect>) {
        let (pattern, selected) = (&self.displayed().document.pattern, self.selected().cloned());
        match (&self.version.floating, &self.gesture, self.moved_selection()) {
            (Some(floating), ..) => (pattern.cropped(window).union(&floating.placed()), selected),
            (_, Some(Gesture::Draw(stroke)), _) => (stroke.drawn_on(&pattern.cropped(window)), selected),
            (.., Some((own, rest))) => (rest.cropped(window).union(&own.placed()), Some(own.frame)),
            _ => (pattern.clone(), selected),
        }
    }

    /// The selection's cells where a drag has brought them, and all the others.
    fn moved_selection(&self) -> Option<(Clip, Pattern)> {
        let Some(Gesture::Move { by, has_moved: true, .. }) = &self.gesture else { return None };
        let (mut own, rest) = self.version.selection.as_ref()?.lift(&self.document().pattern);
        own.shift(by);
        Some((own, rest))
    }

    /// Whether a drag from this cell moves the selection.
    pub(crate) fn drags_selection(&self, cell: &Point) -> bool {
        self.version.selection.as_ref().is_some_and(|selection| {
            let has_tool =
                self.tool == Tool::Select || self.tool == Tool::Draw && selection.origin != SelectedBy::Tool;
            has_tool && self.version.floating.is_none() && selection.frame.contains(cell)
        })
    }

    /// As much of a move as keeps the selection on the grid, and its cells' parity.
    fn move_on_grid(&self, by: Point) -> Point {
        let Some(frame) = self.selected() else { return by };
        let moved = Rect::new(&frame.left + &by.x, &frame.top + &by.y, &frame.width, &frame.height);
        let grid = self.document().topology.extent_along(&moved);
        let (least, most) = (
            Point::new(&grid.left - &frame.left, &grid.top - &frame.top),
            Point::new(grid.right() - frame.right(), grid.bottom() - frame.bottom()),
        );
        let by =
            Point::new(by.x.min(most.x.clone()).max(least.x.clone()), by.y.min(most.y).max(least.y.clone()));
        let Point { x, y } = keeping_parity(by, &self.document().rule);
        let topology = self.document().topology;
        let back_on =
            |at: Coord, least, side: Option<u32>| if side.is_some() && at < least { at + 2 } else { at };
        let (x, y) = (back_on(x, least.x, topology.width()), back_on(y, least.y, topology.height()));
        // A selection as wide as the board has no room for a step sideways.
        if x > most.x { Point::default() } else { Point::new(x, y) }
    }

    fn centre_paste_on(&mut self, cell: &Point) {
        let rule = &self.version.present.document.rule;
        self.version.floating.iter_mut().for_each(|floating| floating.centre_on(cell, rule));
    }

    /// The cell that the user is pointing at.
    pub(crate) fn pointed(&self) -> Option<Point> {
        let cursor = self.cursor.as_ref().map(|cursor| cursor.cell.clone());
        cursor.or_else(|| self.pointer.map(|dot| self.camera.cell_at(dot)))
    }

    pub(crate) fn press(&mut self, button: Button) -> Result<(), Refusal> {
        let Some(cell) = self.pointer.map(|dot| self.camera.cell_at(dot)) else { return Ok(()) };
        self.gesture = None;
        self.gesture = Some(match (self.tool, &self.version.floating) {
            _ if button == Button::Other => Gesture::Pan,
            (_, Some(Clip { frame, .. })) => {
                // A finger takes hold of the paste where it lands on it, and otherwise calls it over.
                let held = if frame.contains(&cell) { middle_of(frame) } else { cell.clone() };
                Gesture::Place {
                    before: frame.clone(),
                    offset: Point::new(held.x - &cell.x, held.y - &cell.y),
                }
            }
            _ if self.drags_selection(&cell) => {
                Gesture::Move { grip: cell, by: Point::default(), has_moved: false }
            }
            (Tool::Pan, _) => Gesture::Pan,
            (Tool::Select, _) => Gesture::Select {
                anchor: cell,
                has_moved: false,
                before: self.version.selection.clone().into(),
            },
            _ if self.camera.zoom() < 0.0 => {
                self.gesture = Some(Gesture::Pan);
                let aim = if self.tool == Tool::Why { "point at a cell" } else { "draw" };
                return Err(format!("zoom in to {aim}; from this far, a drag pans"));
            }
            (Tool::Why, _) => Gesture::Ask,
            (Tool::Pick, _) => Gesture::Pick(cell),
            (Tool::Draw, _) => Gesture::Draw(self.stroke_from(cell)?),
        });
        if self.is_editing() && self.playback.is_running {
            self.playback.interrupt();
        }
        if let (Some(Gesture::Place { .. }), Some(dot)) = (&self.gesture, self.pointer) {
            self.hover(dot);
        }
        Ok(())
    }

    pub(crate) fn release(&mut self) -> Result<(), Refusal> {
        match self.gesture.take() {
            None | Some(Gesture::Pan | Gesture::Pinch) => return Ok(()),
            gesture @ Some(Gesture::Draw(_) | Gesture::Move { has_moved: true, .. }) => {
                self.gesture = gesture;
                self.end_stroke();
            }
            Some(Gesture::Move { grip, .. }) => {
                self.version.selection = None;
                if self.tool == Tool::Draw && self.camera.zoom() >= 0.0 {
                    self.flip_at(grip)?;
                }
            }
            Some(Gesture::Ask) => self.asked_cell = self.pointer.map(|dot| self.camera.cell_at(dot)),
            Some(Gesture::Pick(cell)) => {
                (self.state, self.tool) = (self.document().pattern.get(cell), Tool::Draw)
            }
            Some(Gesture::Select { has_moved: true, .. }) => {}
            Some(Gesture::Select { .. }) => self.version.selection = None,
            Some(Gesture::Place { .. }) => self.place()?,
        }
        self.cursor = None;
        Ok(())
    }

    /// Commits a stroke or a move that is under way, so that the next command sees its cells.
    pub(crate) fn end_stroke(&mut self) {
        let (moved, is_editing) = (self.moved_selection(), self.is_editing());
        match (self.gesture.take_if(|_| is_editing), moved) {
            (Some(Gesture::Draw(stroke)), _) => {
                self.edit(|pattern| stroke.drawn_on(pattern));
                self.version.selection.take_if(|selection| selection.origin != SelectedBy::Tool);
            }
            (_, Some((own, rest))) => {
                self.lay(
                    own,
                    &rest,
                    self.version.selection.as_ref().map_or(SelectedBy::Tool, |it| it.origin),
                );
            }
            _ => {}
        }
    }

    pub(crate) fn abort(&mut self) {
        match self.gesture.replace(Gesture::Pinch) {
            Some(Gesture::Select { before, .. }) => self.version.selection = *before,
            Some(Gesture::Place { before, .. }) => self.centre_paste_on(&middle_of(&before)),
            _ => {}
        }
    }

    /// A stroke that starts on a cell of the drawing state erases.
    fn stroke_from(&self, cell: Point) -> Result<Stroke, Refusal> {
        self.on_grid(&box_of(&cell)).ok_or("that cell is off the board")?;
        let state = if self.document().pattern.get(cell.clone()) == self.state { 0 } else { self.state };
        Ok(Stroke { state, cells: Pattern::from_cells([(cell.clone(), state.max(1))]), last: cell })
    }

    pub(crate) fn hover(&mut self, dot: [f64; 2]) {
        let (before, cell) = (self.pointer.replace(dot).unwrap_or(dot), self.camera.cell_at(dot));
        match &mut self.gesture {
            Some(Gesture::Pan) => self.drag([dot[0] - before[0], dot[1] - before[1]]),
            Some(Gesture::Draw(_)) => self.draw_to(cell),
            Some(Gesture::Select { anchor, has_moved, .. }) if *has_moved || cell != *anchor => {
                *has_moved = true;
                let spanned = box_of(anchor).union(&box_of(&cell));
                self.version.selection = self.on_grid(&spanned).map(Selection::from);
            }
            Some(Gesture::Move { grip, has_moved, .. }) if *has_moved || cell != *grip => {
                let grip = grip.clone();
                let by = self.move_on_grid(Point::new(cell.x - &grip.x, cell.y - &grip.y));
                self.gesture = Some(Gesture::Move { grip, by, has_moved: true });
            }
            Some(Gesture::Place { offset, .. }) => {
                let middle = Point::new(cell.x + &offset.x, cell.y + &offset.y);
                self.centre_paste_on(&middle);
            }
            None => self.centre_paste_on(&cell),
            Some(_) => {}
        }
    }

    fn draw_to(&mut self, cell: Point) {
        let Some(Gesture::Draw(Stroke { state, cells, last })) = self.gesture.take() else { return };
        let more = Pattern::from_cells(line(&last, &cell).map(|cell| (cell, state.max(1))));
        let cells = cells.union(&self.kept_on_grid(&more));
        self.gesture = Some(Gesture::Draw(Stroke { state, cells, last: cell }));
    }

    pub(crate) fn toggle_cursor(&mut self) {
        if self.cursor.take().is_none() {
            self.drop_scripted_view(false);
            self.camera.zoom_to(self.camera.zoom().max(self.camera.surface.drawing_zoom.min(3.0)), None);
            self.cursor = Some(Cursor { cell: self.camera.cell_at(self.camera.middle()), anchor: None });
            let space = if self.tool == Tool::Why { "steps" } else { "flips its cell" };
            self.notify(format!("arrows move the cursor, Space {space}, Shift+arrows select, Esc leaves"));
        }
    }

    pub(crate) fn flip_at(&mut self, cell: Point) -> Result<(), Refusal> {
        let stroke = self.stroke_from(cell)?;
        self.edit(|pattern| stroke.drawn_on(pattern));
        Ok(())
    }

    pub(crate) fn arrow(&mut self, dx: i32, dy: i32) {
        if let Some(floating) = &self.version.floating {
            let least = if self.document().rule.parity_of(&Point::new(dx, dy)) == [0, 0] { 1 } else { 2 };
            let step = self.camera.cells_in(1.0).max(least.into());
            let middle = middle_of(&floating.frame);
            let middle = Point::new(middle.x + &step * dx, middle.y + &step * dy);
            self.centre_paste_on(&middle);
            self.camera.reveal(&middle);
        } else if let Some(cursor) = &mut self.cursor {
            *cursor = Cursor { cell: Point::new(&cursor.cell.x + dx, &cursor.cell.y + dy), anchor: None };
            self.camera.reveal(&cursor.cell);
        } else {
            let [width, height] = self.camera.middle();
            let (step, cell) = (width.min(height) / 4.0, self.camera.zoom().max(0.0).exp2());
            self.drag([dx, dy].map(|way| -f64::from(way) * (step / cell).ceil() * cell));
        }
    }

    pub(crate) fn extend(&mut self, dx: i32, dy: i32) {
        if self.cursor.is_none() {
            self.toggle_cursor();
        }
        let Some(Cursor { cell, anchor }) = &mut self.cursor else { return };
        let anchor = anchor.get_or_insert_with(|| cell.clone());
        *cell = Point::new(&cell.x + dx, &cell.y + dy);
        self.camera.reveal(cell);
        let spanned = box_of(anchor).union(&box_of(cell));
        self.version.selection = self.on_grid(&spanned).map(Selection::from);
    }
}

/// The cells from one to the other, both included. A line longer than any surface gives only its last cell.
fn line(from: &Point, to: &Point) -> impl Iterator<Item = Point> {
    let near =
        |distance: Coord| i32::try_from(&distance).ok().filter(|distance| distance.unsigned_abs() < 1 << 16);
    let (dx, dy) = near(&from.x - &to.x).zip(near(&from.y - &to.y)).unwrap_or_default();
    let steps = dx.abs().max(dy.abs());
    (0..=steps).map(move |step| {
        let part =
            |distance: i32| (f64::from(distance) * f64::from(step) / f64::from(steps.max(1))).round() as i32;
        Point::new(&to.x + part(dx), &to.y + part(dy))
    })
}
