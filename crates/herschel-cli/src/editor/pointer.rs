//! The mouse or finger, and the keyboard cursor.

use super::{Button, Editor, Refusal, Tool};
use herschel::{Coord, Pattern, Point, Rect, State};

/// What a held button is doing.
pub enum Gesture {
    /// A stroke is one step of undo, from its first change on.
    Draw {
        state: State,
        last: Point,
        has_changed: bool,
    },
    Select {
        anchor: Point,
        has_moved: bool,
    },
    Pan,
}

/// The keyboard cursor.
pub struct Cursor {
    pub cell: Point,
    /// The other corner of a selection that it is making.
    anchor: Option<Point>,
}

impl Editor {
    pub(super) fn is_drawing(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Draw { .. }))
    }

    /// The cell that the user is pointing at.
    pub(super) fn pointed(&self) -> Option<Point> {
        let cursor = self.cursor.as_ref().map(|cursor| cursor.cell.clone());
        cursor.or_else(|| self.pointer.map(|dot| self.camera.cell_at(dot)))
    }

    pub(super) fn press(&mut self, button: Button) -> Result<(), Refusal> {
        let Some(cell) = self.pointer.map(|dot| self.camera.cell_at(dot)) else { return Ok(()) };
        (self.gesture, self.cursor) = (None, None);
        match if button == Button::Main { self.tool } else { Tool::Pan } {
            _ if button == Button::Main && self.floating.is_some() => self.place()?,
            Tool::Pan => self.gesture = Some(Gesture::Pan),
            Tool::Select => {
                self.version.selection = None;
                self.gesture = Some(Gesture::Select { anchor: cell, has_moved: false });
            }
            _ if self.camera.zoom() < 0.0 => {
                self.gesture = Some(Gesture::Pan);
                return Err("zoom in to draw; from this far, a drag pans".into());
            }
            Tool::Pick => (self.state, self.tool) = (self.document().pattern.get(cell), Tool::Draw),
            Tool::Draw => {
                self.check_on_grid(&cell)?;
                self.playback.interrupt();
                let state = self.flipped(&cell);
                self.gesture = Some(Gesture::Draw { state, last: cell.clone(), has_changed: false });
                self.draw_to(cell);
            }
        }
        Ok(())
    }

    /// A stroke that starts on a cell of the drawing state erases.
    fn flipped(&self, cell: &Point) -> State {
        if self.document().pattern.get(cell.clone()) == self.state { 0 } else { self.state }
    }

    fn check_on_grid(&self, cell: &Point) -> Result<(), Refusal> {
        self.on_grid(&Rect::new(&cell.x, &cell.y, 1, 1)).map(drop).ok_or("that cell is off the board".into())
    }

    pub(super) fn hover(&mut self, dot: [f64; 2]) {
        let (before, cell) = (self.pointer.replace(dot).unwrap_or(dot), self.camera.cell_at(dot));
        match &mut self.gesture {
            Some(Gesture::Pan) => self.drag([dot[0] - before[0], dot[1] - before[1]]),
            Some(Gesture::Draw { .. }) => self.draw_to(cell),
            Some(Gesture::Select { anchor, has_moved }) => {
                *has_moved |= cell != *anchor;
                let spanned = has_moved.then(|| spanning(anchor, &cell));
                self.version.selection = spanned.and_then(|spanned| self.on_grid(&spanned));
            }
            None => self.floating.iter_mut().for_each(|floating| floating.centre_on(&cell)),
        }
    }

    fn draw_to(&mut self, cell: Point) {
        let Some(Gesture::Draw { state, last, has_changed }) = self.gesture.take() else { return };
        let stroke = line(&last, &cell).map(|cell| (cell, state.max(1)));
        let stroke = self.kept_on_grid(&Pattern::from_cells(stroke));
        let old = &self.document().pattern;
        let new = if state == 0 { old.difference(&stroke) } else { old.union(&stroke) };
        let changes = new != *old;
        if changes {
            if !has_changed {
                self.history.record(self.version.clone());
            }
            self.amend(|document| document.pattern = new);
        }
        self.gesture = Some(Gesture::Draw { state, last: cell, has_changed: has_changed || changes });
    }

    pub(super) fn abort(&mut self) {
        if let Some(Gesture::Draw { has_changed: true, .. }) = self.gesture.take()
            && let Some(version) = self.history.retract()
        {
            self.restore(version);
        }
    }

    pub(super) fn toggle_cursor(&mut self) {
        if self.cursor.take().is_none() {
            self.camera.zoom_to(self.camera.zoom().max(self.camera.surface.comfortable.min(3.0)), None);
            self.cursor = Some(Cursor { cell: self.camera.cell_at(self.camera.middle()), anchor: None });
            self.say("arrows move the cursor, Space flips its cell, Shift+arrows select, Esc leaves");
        }
    }

    pub(super) fn flip_at(&mut self, cell: Point) -> Result<(), Refusal> {
        self.check_on_grid(&cell)?;
        let drawn = Pattern::from_cells([(cell.clone(), self.flipped(&cell))]);
        self.edit(|document| {
            document.pattern = document.pattern.difference(&Pattern::from_iter([cell])).union(&drawn)
        });
        Ok(())
    }

    pub(super) fn arrow(&mut self, dx: i32, dy: i32) {
        if let Some(floating) = &mut self.floating {
            let step = self.camera.cells_in(1.0);
            let middle = floating.middle();
            let middle = Point::new(middle.x + &step * dx, middle.y + &step * dy);
            floating.centre_on(&middle);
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

    pub(super) fn extend(&mut self, dx: i32, dy: i32) {
        if self.cursor.is_none() {
            self.toggle_cursor();
        }
        let Some(Cursor { cell, anchor }) = &mut self.cursor else { return };
        let anchor = anchor.get_or_insert_with(|| cell.clone());
        *cell = Point::new(&cell.x + dx, &cell.y + dy);
        self.camera.reveal(cell);
        let spanned = spanning(anchor, cell);
        self.version.selection = self.on_grid(&spanned);
    }
}

fn spanning(a: &Point, b: &Point) -> Rect {
    Rect::new(&a.x, &a.y, 1, 1).union(&Rect::new(&b.x, &b.y, 1, 1))
}

/// The cells from one to the other, both included. A leap across more than any surface gives only its end.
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
