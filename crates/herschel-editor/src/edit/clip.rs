//! Boxes of cells that are selected, copied or turned.

use crate::{Refusal, Turn};
use herschel::{Lattice, Pattern, Point, Rect, Rule, Transform};
use std::f64::consts::FRAC_PI_3;

/// Hexagons and triangles are turned one by one, so only this many, and in a box with no longer side.
const MOST_TURNED: u32 = 1_000_000;

/// A move, or the nearest to its left or above under which the rule gives cells the same future.
pub fn keeping_parity(by: Point, rule: &Rule) -> Point {
    let [dx, dy] = rule.parity_of(&by);
    Point::new(by.x - dx, by.y - dy)
}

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

    pub fn centre_on(&mut self, cell: &Point, rule: &Rule) {
        let middle = middle_of(&self.frame);
        self.shift(&keeping_parity(Point::new(&cell.x - middle.x, &cell.y - middle.y), rule));
    }

    pub fn shift(&mut self, by: &Point) {
        (self.frame.left, self.frame.top) = (&self.frame.left + &by.x, &self.frame.top + &by.y);
    }

    /// Turns it about its middle, so that a whole round of turns brings it back.
    pub fn turn(&mut self, turn: Turn, rule: &Rule) -> Result<(), Refusal> {
        let middle = middle_of(&self.frame);
        *self = match rule.lattice() {
            Lattice::Square => self.with_squares_turned(turn),
            _ => self.with_shapes_turned(turn, rule)?,
        };
        self.centre_on(&middle, rule);
        Ok(())
    }

    /// Turned about the top-left corner of the cell (0, 0), where Margolus blocks meet or have their middle.
    fn with_squares_turned(&self, turn: Turn) -> Clip {
        let transform = match turn {
            Turn::Clockwise => Transform::Rot90,
            Turn::Anticlockwise => Transform::Rot270,
            Turn::FlipX => Transform::FlipX,
            Turn::FlipY => Transform::FlipY,
        };
        let (x, y) = transform.apply(&self.frame.width - 1, &self.frame.height - 1);
        let frame = Rect::new(0, 0, 1, 1).union(&Rect::new(x, y, 1, 1));
        let mut turned = Clip::of(&self.cells.transformed(transform), frame);
        // That was about the middle of its own first cell. In half cells, this is where that middle goes.
        let (x, y) = transform.apply((&self.frame.left << 1) + 1, (&self.frame.top << 1) + 1);
        turned.shift(&Point::new(x >> 1, y >> 1));
        turned
    }

    /// Turned by a sixth of a circle or reflected, somewhere near the origin. The new box is that of the cells.
    fn with_shapes_turned(&self, turn: Turn, rule: &Rule) -> Result<Clip, Refusal> {
        let Rect { left, top, width, height } = &self.frame;
        if self.cells.population() > MOST_TURNED.into() || *width.max(height) > MOST_TURNED.into() {
            return Err("hexagons and triangles turn only up to a million cells, and a million a side".into());
        }
        let (lattice, [left, _]) = (rule.lattice(), rule.parity_of(&Point::new(left, top)));
        // A point with all of the lattice's symmetries: a hexagon's middle, or a triangle's corner.
        let pivot = if lattice == Lattice::Hexagonal { [0.5, 0.5] } else { [0.5, 1.0] };
        let (sin, cos) = FRAC_PI_3.sin_cos();
        let turned = self.cells.cells().map(|(cell, state)| {
            let [x, y] = lattice.middle([cell.x.to_f64() as i64 + left, cell.y.to_f64() as i64]);
            let [x, y] = lattice.project([x - pivot[0], y - pivot[1]]);
            let [x, y] = lattice.unproject(match turn {
                Turn::Clockwise => [cos * x - sin * y, cos * y + sin * x],
                Turn::Anticlockwise => [cos * x + sin * y, cos * y - sin * x],
                Turn::FlipX => [-x, y],
                Turn::FlipY => [x, -y],
            });
            (<(i64, i64)>::from(lattice.cell_at([x + pivot[0], y + pivot[1]])), state)
        });
        let turned = Pattern::from_cells(turned);
        Ok(turned.bounds().map_or_else(|| self.clone(), |bounds| Clip::of(&turned, bounds)))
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
