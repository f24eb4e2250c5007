//! Gives a draft its final rule, grid and position.

use super::Reading;
use super::draft::{DraftDocument, Placement};
use crate::format::{Cause, Diagnostic, Document, Format};
use crate::geometry::{Point, Rect};
use crate::num::Coord;
use crate::pattern::{Pattern, State};
use crate::rule::Marks;

impl DraftDocument<'_> {
    /// Finishes the reading. `locate` gives each error and warning its file and place.
    pub fn into_reading(
        mut self,
        format: Option<Format>,
        locate: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Result<Reading, Diagnostic> {
        self.check_doubts().map_err(&locate)?;
        self.document.rule = self.options.rule.clone().unwrap_or(self.document.rule);
        self.document.topology = self.options.topology.unwrap_or(self.document.topology);
        if self.marked {
            self.fold_marks();
        }
        self.fit_grid().map_err(&locate)?;

        let bounds = self.document.pattern.bounds();
        let has_margins = self.frame != bounds && self.document.topology.is_plane();
        let typed = self.frame.as_ref().filter(|_| has_margins && format == Some(Format::TypedGrid));
        let typed_board =
            typed.and_then(Rect::small).map(|[_, _, width, height]| (width as u64, height as u64));
        let frame = self.frame.take().or(bounds).unwrap_or(Rect::new(0, 0, 0, 0));
        let Point { x, y } = self.corner_of(&frame);
        if (&x, &y) != (&frame.left, &frame.top) {
            // A shift holds the old tree, a builder and the new tree.
            self.budget.check(self.document.pattern.bytes().saturating_mul(4)).map_err(&locate)?;
            self.document.pattern = self.document.pattern.shifted(&x - &frame.left, &y - &frame.top);
        }
        let Point { x, y } = self.keep_parity(Point { x, y });
        if format == Some(Format::Macrocell) {
            self.script.position = Some(Point::new(&frame.left, &frame.top));
        }
        let script = self.take_script(&Rect { left: x, top: y, ..frame }).map_err(&locate)?;
        self.check_doubts().map_err(&locate)?;
        if self.options.clip {
            self.clip();
        }
        self.document.check_cells().map_err(&locate)?;
        let warnings = self.warnings.into_iter().map(locate).collect();
        let Self { document, is_partial, .. } = self;
        Ok(Reading {
            document,
            warnings,
            format,
            is_partial,
            typed_board,
            is_seed_chosen: false,
            script,
            entry: None,
        })
    }

    /// Centring a pattern on a board may have turned its triangles over, or moved it within its blocks. This moves it
    /// on by a cell, as LifeViewer does, and gives the frame's new corner. A file that Golly reads stays where that puts it.
    fn keep_parity(&mut self, corner: Point) -> Point {
        let Document { rule, topology, pattern, .. } = &self.document;
        let follows_golly = rule.spelt_range().is_some() && self.options.topology.is_none();
        let is_free = self.options.at.is_none() && matches!(self.position, Placement::Free { .. });
        let [dx, dy] = rule.parity_of(&corner);
        if [dx, dy] == [0, 0] || !is_free || follows_golly || self.document.cells_outside().is_some() {
            return corner;
        }
        let moves = [(dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)];
        let moved = |(dx, dy): (i64, i64)| pattern.shifted_on(topology, dx.into(), dy.into());
        let fits = |by: &(i64, i64)| self.document.with_cells(moved(*by)).is_ok();
        // With no room to move, cells that were made for their rule are refused, and others such as a soup stay.
        let (dx, dy) =
            moves.into_iter().find(fits).unwrap_or(if self.gives_rule { (dx, dy) } else { (0, 0) });
        self.document.pattern = moved((dx, dy));
        Point::new(corner.x + dx, corner.y + dy)
    }

    fn check_doubts(&self) -> Result<(), Diagnostic> {
        let doubt = self.warnings.iter().find(|warning| warning.cause() == Cause::Doubtful);
        doubt.filter(|_| self.options.strict).map_or(Ok(()), |doubt| Err(doubt.clone()))
    }

    fn fold_marks(&mut self) {
        let marks = self.document.rule.marks();
        let folded = self.document.pattern.map_states(|state| Marks::fold(state, marks));
        let pattern = std::mem::replace(&mut self.document.pattern, folded);
        if marks.is_some() {
            if pattern != self.document.pattern {
                self.warn(Diagnostic::new(
                    Cause::Loss,
                    "Super's own marks were folded to the nearest in History",
                ));
            }
            return;
        }
        let has_walls = !pattern.map_states(|state| State::from(state == Marks::WALL)).is_empty();
        self.warn(Diagnostic::new(
            Cause::Loss,
            "marked cells were folded to plain ones: odd states are alive",
        ));
        if has_walls {
            let message =
                "cells in state 6 kill their neighbours, so without them the pattern may run differently";
            self.warn(Diagnostic::new(Cause::Loss, message));
        }
    }

    fn fit_grid(&mut self) -> Result<(), Diagnostic> {
        let given = self.document.topology;
        let fitted =
            self.document.rule.fit(given).map_err(|error| Diagnostic::new(Cause::Rule, error.to_string()))?;
        if fitted != given {
            let message =
                format!("the grid {given} does not fit the rule's neighbourhood, and is raised to {fitted}");
            self.warn(Diagnostic::new(Cause::Loss, message));
        }
        self.document.topology = fitted;
        Ok(())
    }

    /// Where the frame's top-left cell goes.
    pub fn corner_of(&self, frame: &Rect) -> Point {
        let grid = self.options.topology.unwrap_or(self.document.topology);
        let grid = self.options.rule.as_ref().unwrap_or(&self.document.rule).fit(grid).unwrap_or(grid);
        let (left, top) = grid.corner();
        let centred =
            |width: &Coord, height: &Coord| Point::new(Coord(-(&width.0 / 2u32)), Coord(-(&height.0 / 2u32)));
        let fits = |length: &Coord, side: Option<u32>| {
            !length.is_zero() && side.is_none_or(|side| *length <= side.into())
        };
        match (&self.options.at, &self.position) {
            (Some(at), _) => Point::new(&at.x + left, &at.y + top),
            (None, Placement::Absolute) => Point::new(&frame.left, &frame.top),
            (None, Placement::Corner(corner)) => corner.clone(),
            (None, Placement::Free { .. }) if grid.is_plane() => Point::default(),
            (None, Placement::Free { size: None }) => centred(&frame.width, &frame.height),
            (None, Placement::Free { size: Some((width, height)) }) => {
                let plausible = fits(width, grid.width()) && fits(height, grid.height());
                match (self.options.topology.is_none(), plausible) {
                    // On its own grid a file lies where Golly puts it, right or wrong as its header may be.
                    (true, true) => centred(width, height),
                    (true, false) => Point::new(left, top),
                    (false, true) => centred(width.max(&frame.width), height.max(&frame.height)),
                    (false, false) => centred(&frame.width, &frame.height),
                }
            }
        }
    }

    pub fn clip(&mut self) {
        if let Some(outside) = self.document.cells_outside() {
            self.document.pattern = self.document.pattern.difference(&outside);
            self.warn(Diagnostic::new(Cause::Loss, format!("dropped {} outside the grid", count(&outside))));
        }
    }
}

impl Document {
    /// Checks that the rule has every cell's state, and the grid every cell's place.
    pub(in crate::format) fn check_cells(&self) -> Result<(), Diagnostic> {
        let (pattern, states) = (&self.pattern, self.rule.states());
        if 1 << pattern.planes() > states && u16::from(pattern.highest_state()) >= states {
            return Err(no_such_state(pattern.highest_state().into(), states));
        }
        let Some(outside) = self.cells_outside() else { return Ok(()) };
        let grid = self.topology;
        let mut message =
            format!("the pattern has {} outside its grid, {}", count(&outside), grid.describe());
        if let Some(Rect { left, top, width, height }) = pattern.bounds() {
            let (board_left, board_top) = grid.corner();
            let (x, y) = (left - board_left, top - board_top);
            message += &format!(": it is {width}×{height}, and starts at {x},{y} from the grid's corner");
        }
        Err(Diagnostic::new(Cause::OutsideGrid, message))
    }

    pub(super) fn cells_outside(&self) -> Option<Pattern> {
        let bounds = (!self.topology.is_plane()).then(|| self.pattern.bounds())??;
        let grid = self.topology.extent_along(&bounds);
        (!grid.encloses(&bounds)).then(|| self.pattern.difference(&Pattern::filled(&grid, 1)))
    }
}

pub(super) fn no_such_state(state: u32, states: u16) -> Diagnostic {
    let message = format!("a cell is in state {state}, but the rule has only states 0 to {}", states - 1);
    Diagnostic::new(Cause::Rule, message)
}

fn count(cells: &Pattern) -> String {
    let count = cells.population();
    format!("{count} cell{}", if count == 1u32.into() { "" } else { "s" })
}
