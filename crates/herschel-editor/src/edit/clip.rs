//! Boxes of cells that are selected, copied or turned.

use crate::Turn;
use herschel::{Pattern, Point, Rect, Transform};

pub fn middle_of(Rect { left, top, width, height }: &Rect) -> Point {
    Point::new(left + (width >> 1), top + (height >> 1))
}

pub fn box_of(cell: &Point) -> Rect {
    Rect::new(&cell.x, &cell.y, 1, 1)
}

/// A box of cells, dead margins included.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// With the box's corner at (0, 0).
    pub cells: Pattern,
    pub frame: Rect,
}

impl Clip {
    pub fn of(pattern: &Pattern, frame: Rect) -> Clip {
        Clip { cells: pattern.cropped(&frame).shifted(-&frame.left, -&frame.top), frame }
    }

    pub fn placed(&self) -> Pattern {
        self.cells.shifted(&self.frame.left, &self.frame.top)
    }

    pub fn centre_on(&mut self, cell: &Point) {
        (self.frame.left, self.frame.top) =
            (&cell.x - (&self.frame.width >> 1), &cell.y - (&self.frame.height >> 1));
    }

    pub fn shift(&mut self, by: &Point) {
        (self.frame.left, self.frame.top) = (&self.frame.left + &by.x, &self.frame.top + &by.y);
    }

    /// Turns it about its middle, so that four quarter turns bring it back.
    pub fn turn(&mut self, turn: Turn) {
        let transform = match turn {
            Turn::Clockwise => Transform::Rot90,
            Turn::Anticlockwise => Transform::Rot270,
            Turn::FlipX => Transform::FlipX,
            Turn::FlipY => Transform::FlipY,
        };
        let middle = middle_of(&self.frame);
        let (x, y) = transform.apply(&self.frame.width - 1, &self.frame.height - 1);
        let frame = Rect::new(0, 0, 1, 1).union(&Rect::new(x, y, 1, 1));
        *self = Clip::of(&self.cells.transformed(transform), frame);
        self.centre_on(&middle);
    }
}

#[derive(Clone)]
pub struct Selection {
    pub frame: Rect,
    /// After a turn, a move or a paste: the selection's own cells, and the other cells that its box has come to cover.
    pub layers: Option<(Clip, Pattern)>,
    pub origin: SelectedBy,
}

/// The pen drags a selection that was made without the select tool, since the pen may still be in hand.
#[derive(Clone, Copy, PartialEq)]
pub enum SelectedBy {
    Tool,
    SelectAll,
    /// This one ends when the generation changes.
    Paste,
}

impl From<Rect> for Selection {
    fn from(frame: Rect) -> Selection {
        Selection { frame, layers: None, origin: SelectedBy::Tool }
    }
}

impl Selection {
    /// Splits the cells in the box into those that go with it and those that stay. If the box was edited since it
    /// came there, all of them go.
    fn split(&self, pattern: &Pattern) -> (Clip, Pattern) {
        let inside = pattern.cropped(&self.frame);
        let layers = self.layers.clone().filter(|(own, under)| under.union(&own.placed()) == inside);
        layers.unwrap_or_else(|| (Clip::of(&inside, self.frame.clone()), Pattern::empty()))
    }

    /// Its own cells, and all the others.
    pub fn lift(&self, pattern: &Pattern) -> (Clip, Pattern) {
        let (own, under) = self.split(pattern);
        (own, pattern.difference(&Pattern::filled(&self.frame, 1)).union(&under))
    }
}
