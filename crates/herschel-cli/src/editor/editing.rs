//! Changing cells, the rule and the grid.

use super::history::Version;
use super::{Editor, Effect, Refusal, Turn, words};
use herschel::internal::extent_along;
use herschel::{Document, Format, Pattern, Point, Rect, Topology, Transform};
use std::sync::Arc;

/// The most cells that a copy spells out for the system's clipboard.
const MOST_COPIED_CELLS: u32 = 4_000_000;
/// The side of the largest square that is filled at random, since keys wait for it.
const LARGEST_FILL: u32 = 2048;
/// A thinner strip takes as long to fill as one of this width.
const THINNEST_FILL: f64 = 32.0;

/// A box of cells, dead margins included.
#[derive(Clone)]
pub struct Clip {
    /// With the box's corner at (0, 0).
    cells: Pattern,
    pub frame: Rect,
}

impl Clip {
    pub fn of(pattern: &Pattern, frame: Rect) -> Clip {
        Clip { cells: pattern.cropped(&frame).shifted(-&frame.left, -&frame.top), frame }
    }

    pub fn placed(&self) -> Pattern {
        self.cells.shifted(&self.frame.left, &self.frame.top)
    }

    pub fn middle(&self) -> Point {
        let Rect { left, top, width, height } = &self.frame;
        Point::new(left + (width >> 1), top + (height >> 1))
    }

    pub fn centre_on(&mut self, cell: &Point) {
        (self.frame.left, self.frame.top) =
            (&cell.x - (&self.frame.width >> 1), &cell.y - (&self.frame.height >> 1));
    }

    /// Turns it about its middle, so that four quarter turns bring it back.
    fn turn(&mut self, turn: Turn) {
        let transform = match turn {
            Turn::Clockwise => Transform::Rot90,
            Turn::Anticlockwise => Transform::Rot270,
            Turn::FlipX => Transform::FlipX,
            Turn::FlipY => Transform::FlipY,
        };
        let middle = self.middle();
        let (x, y) = transform.apply(&self.frame.width - 1, &self.frame.height - 1);
        let frame = Rect::new(0, 0, 1, 1).union(&Rect::new(x, y, 1, 1));
        *self = Clip::of(&self.cells.transformed(transform), frame);
        self.centre_on(&middle);
    }
}

impl Editor {
    /// Changes the present, as one step of undo.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.document().clone();
        change(&mut document);
        if document != *self.document() {
            self.history.record(self.version.clone());
            self.amend(|old| *old = document);
        }
    }

    /// Changes the present, which becomes the origin of all that follows.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.document().clone();
        change(&mut document);
        if self.version.drawing().generation > document.generation {
            self.say("this edit replaces those at later generations; z brings them back");
        }
        self.version.is_start_edited |= document.generation == *self.first_generation();
        self.playback.branch(&document.generation);
        self.version.origins.retain(|origin| origin.generation < document.generation);
        self.version.origins.push(Arc::new(document.clone()));
        self.version.now = document.into();
        self.revise();
        self.refresh();
    }

    pub(super) fn revise(&mut self) {
        self.edits += 1;
        self.version.revision = self.edits;
    }

    /// Pauses at another version, which may have nothing in common with this one.
    pub(super) fn restore(&mut self, version: Version) {
        self.playback.pause();
        self.playback.branch(&0u32.into());
        self.playback.furthest = version.drawing().generation.clone();
        (self.version, self.gesture) = (version, None);
        self.refresh();
    }

    /// Brings up to date whatever depends on the cells or the rule.
    pub(super) fn refresh(&mut self) {
        self.playback.note(&self.version.now);
        self.inquiry = None;
        if u16::from(self.state) >= self.document().rule.states() {
            self.state = 1;
        }
        self.floating = self.floating.take().filter(|floating| self.check_states(&floating.cells).is_ok());
    }

    pub(super) fn undo(&mut self, is_redo: bool) -> Result<(), Refusal> {
        let other = if is_redo { self.history.redo(&self.version) } else { self.history.undo(&self.version) };
        self.restore(other.ok_or(if is_redo {
            "there is nothing to redo"
        } else {
            "there is nothing to undo"
        })?);
        if self.version.now.bounds.as_ref().is_some_and(|bounds| self.camera.outline(bounds).is_none()) {
            self.fit();
        }
        Ok(())
    }

    /// The part of a box that is on the grid.
    pub(super) fn on_grid(&self, rect: &Rect) -> Option<Rect> {
        extent_along(&self.document().topology, rect).intersection(rect)
    }

    pub(super) fn kept_on_grid(&self, pattern: &Pattern) -> Pattern {
        let kept = pattern.bounds().and_then(|bounds| self.on_grid(&bounds));
        kept.map_or_else(Pattern::empty, |kept| pattern.cropped(&kept))
    }

    fn selection(&self) -> Result<Rect, Refusal> {
        self.version
            .selection
            .clone()
            .ok_or("nothing is selected: v and a drag selects, or Ctrl+A; q quits".into())
    }

    pub(super) fn select_all(&mut self) -> Result<(), Refusal> {
        self.version.selection = Some(self.version.now.bounds.clone().ok_or("there are no cells to select")?);
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<(), Refusal> {
        self.replace(&self.selection()?, &Pattern::empty());
        Ok(())
    }

    fn replace(&mut self, rect: &Rect, cells: &Pattern) {
        self.edit(|document| {
            document.pattern = document.pattern.difference(&Pattern::filled(rect, 1)).union(cells)
        });
    }

    /// Copies the selection, or else the whole.
    pub(super) fn copy(&mut self) -> Result<(), Refusal> {
        let frame = self.selection().or_else(|refusal| self.version.now.bounds.clone().ok_or(refusal))?;
        let mut document = self.document().clone();
        let clip = Clip::of(&document.pattern, frame);
        if self.version.selection.is_some() {
            let rule = document.rule;
            document = clip.cells.clone().into();
            document.rule = rule;
        }
        let (population, mut text) = (clip.cells.population(), Vec::new());
        let is_written =
            population <= MOST_COPIED_CELLS.into() && document.write(&mut text, Format::Rle).is_ok();
        let what = if self.version.selection.is_some() { "the selection" } else { "the whole pattern" };
        let population = words::count(population);
        let text = if is_written {
            self.say(format!("copied {what} as RLE, population {population}"));
            String::from_utf8_lossy(&text).into_owned()
        } else {
            self.say(format!("copied {what} for pasting here; it is too large for the system's clipboard"));
            // A browser or a terminal pastes only what that clipboard holds, so it gets a token for the copy.
            format!("A copy of {population} cells, which only the viewer that made it can paste.")
        };
        self.effects.push(Effect::Clipboard(text.clone()));
        self.clipboard = Some((clip, text));
        Ok(())
    }

    pub(super) fn cut(&mut self) -> Result<(), Refusal> {
        self.selection()?;
        self.copy().and_then(|()| self.clear())
    }

    pub(super) fn paste(&mut self) -> Result<(), Refusal> {
        self.float(self.clipboard.clone().ok_or("nothing has been copied here")?.0)
    }

    pub(super) fn float(&mut self, mut clip: Clip) -> Result<(), Refusal> {
        self.check_states(&clip.cells)?;
        clip.centre_on(&self.pointed().unwrap_or_else(|| self.camera.cell_at(self.camera.middle())));
        self.floating = Some(clip);
        Ok(())
    }

    fn check_states(&self, cells: &Pattern) -> Result<(), Refusal> {
        match cells.highest_state() {
            state if u16::from(state) < self.document().rule.states() => Ok(()),
            state => Err(format!("it has cells in state {state}, which this rule lacks").into()),
        }
    }

    fn check_fits(&self, cells: &Pattern) -> Result<(), Refusal> {
        let fits = cells.bounds().is_none_or(|bounds| self.on_grid(&bounds) == Some(bounds));
        if fits { self.check_states(cells) } else { Err("that would put cells off the board".into()) }
    }

    /// Adds the floating paste's cells to those under it.
    pub(super) fn place(&mut self) -> Result<(), Refusal> {
        let cells = self.floating.as_ref().map(Clip::placed).unwrap_or_default();
        self.check_fits(&cells)?;
        self.floating = None;
        self.edit(|document| document.pattern = document.pattern.union(&cells));
        Ok(())
    }

    pub(super) fn turn(&mut self, turn: Turn) -> Result<(), Refusal> {
        if let Some(floating) = &mut self.floating {
            floating.turn(turn);
            return Ok(());
        }
        let selection = self.selection()?;
        let mut clip = Clip::of(&self.document().pattern, selection.clone());
        clip.turn(turn);
        self.check_fits(&clip.placed())?;
        self.replace(&selection, &clip.placed());
        self.version.selection = self.on_grid(&clip.frame);
        Ok(())
    }

    /// Fills the selection, or else the board, or else the middle of the view.
    pub(super) fn fill(&mut self, density: &str) -> Result<(), Refusal> {
        let Rect { left, top, width, height } = self.camera.view();
        let middle = Rect::new(left + (&width >> 2), top + (&height >> 2), width >> 1, height >> 1);
        let rect = self.version.selection.clone().or(self.document().topology.board()).unwrap_or(middle);
        let rect = self.on_grid(&rect).ok_or("the place to fill is off the board")?;
        let area: f64 =
            [&rect.width, &rect.height].map(|side| side.to_f64().max(THINNEST_FILL)).iter().product();
        if area > f64::from(LARGEST_FILL).powi(2) {
            let ([width, height], side) =
                ([&rect.width, &rect.height].map(words::count), words::count(LARGEST_FILL));
            return Err(format!(
                "{width}×{height} is too much to fill at once; select up to {side}×{side}, or open random:WxH"
            )
            .into());
        }
        let percent = density.trim().trim_end_matches('%').parse::<f64>().ok();
        let percent = percent
            .filter(|percent| (0.0..=100.0).contains(percent))
            .ok_or("expected a percentage from 0 to 100")?;
        let soup = self.reading.resolve_text(&format!(
            "random:{}x{}:{}",
            rect.width,
            rect.height,
            percent / 100.0
        ))?;
        let state = self.state.max(1);
        self.replace(&rect, &soup.document.pattern.map_states(|_| state).shifted(&rect.left, &rect.top));
        Ok(())
    }

    /// A rule alone keeps the grid, and a grid alone, as in `:T40,30` or `:plane`, keeps the rule.
    pub(super) fn set_rule(&mut self, text: &str) -> Result<(), Refusal> {
        let Document { rule, topology, pattern, .. } = self.document();
        let (old_rule, (name, grid)) = (rule, text.split_at(text.find(':').unwrap_or(text.len())));
        // An embedded rule could not be found again by its name.
        let rule = match name.trim() {
            name if name == rule.to_string() || name.is_empty() && !grid.is_empty() => rule.clone(),
            name => self.reading.rulestring(name, self.path()).map_err(|error| format!("{error}"))?.rule,
        };
        let new = match grid.strip_prefix(':').map(str::trim) {
            None => *topology,
            Some(grid) if grid.eq_ignore_ascii_case("plane") => Topology::PLANE,
            Some(grid) => grid.parse().map_err(|error| format!("{error}; :plane has no edges"))?,
        };
        let new = rule.fit(new).map_err(|error| format!("{error}"))?;
        let mut cells = old_rule.convert(pattern, &rule);
        // A pattern that lies off the new grid goes to its middle.
        if let Some(bounds) = cells.bounds().filter(|bounds| !extent_along(&new, bounds).encloses(bounds)) {
            let mut clip = Clip::of(&cells, bounds);
            clip.centre_on(&Point::default());
            cells = clip.placed().cropped(&extent_along(&new, &clip.frame));
        }
        let (is_new_grid, before) = (new != *topology, self.version.now.population.clone());
        self.edit(|document| (document.rule, document.topology, document.pattern) = (rule, new, cells));
        if self.version.now.population != before {
            let [before, after] = [&before, &self.version.now.population].map(words::count);
            self.complain(format!(
                "only {after} of {before} cells suit the new rule and grid; z undoes this"
            ));
        } else if grid.is_empty() && !new.is_plane() {
            self.say("the board stays; :plane removes it");
        }
        if is_new_grid {
            self.version.selection = None;
            self.fit();
        }
        Ok(())
    }
}
