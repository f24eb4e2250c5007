//! Changing cells.

pub mod clip;
mod clipboard;
pub mod history;
pub mod pointer;
pub mod rules;

use crate::captions::count;
use crate::edit::clip::{Clip, SelectedBy, Selection};
use crate::edit::history::{Keyframe, Version};
use crate::{Editor, Refusal, Turn, with_advice};
use herschel::view::Palette;
use herschel::{Coord, Document, Pattern, Rect, State};
use std::sync::Arc;

/// The side of the largest square that is filled at random, since the editor does that itself and input must wait.
const LARGEST_FILL: u32 = 2048;
/// A thinner strip takes as long to fill as one of this width.
const THINNEST_FILL: f64 = 32.0;

impl Editor {
    /// Changes the present cells, as one step of undo.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&Pattern) -> Pattern) {
        let mut document = self.document().clone();
        document.pattern = change(&document.pattern);
        self.replace_present(document, true);
    }

    /// Makes a document the present and the last keyframe. It is a step of undo even if nothing changes, as when a
    /// block is flipped: otherwise the next undo would take back the edit before it.
    pub(crate) fn replace_present(&mut self, document: Document, is_drawn: bool) {
        self.history.record(self.version.clone());
        if document == *self.document() {
            return;
        }
        if self.version.drawing().generation > document.generation {
            self.notify("this edit replaces those at later generations; z brings them back");
        }
        let is_drawn = is_drawn || self.current_keyframe().is_some_and(|keyframe| keyframe.is_drawn);
        let keyframe =
            Keyframe { document: Arc::new(document.clone()), revision: self.next_number(), is_drawn };
        self.branch(&document.generation);
        self.version.keyframes.retain(|keyframe| keyframe.document.generation < document.generation);
        self.version.keyframes.push(keyframe);
        self.version.present = document.into();
        self.refresh();
    }

    pub(crate) fn current_keyframe(&self) -> Option<&Keyframe> {
        self.version.keyframes.iter().rfind(|keyframe| keyframe.document.generation == *self.generation())
    }

    /// Pauses at another version, which may have nothing in common with this one.
    pub(crate) fn restore(&mut self, version: Version) {
        self.playback.pause();
        self.branch(&0u32.into());
        self.playback.furthest = version.drawing().generation.clone();
        (self.version, self.gesture, self.rule_change) = (version, None, None);
        self.refresh();
    }

    /// Brings up to date whatever depends on the cells or the rule.
    pub(crate) fn refresh(&mut self) {
        self.playback.record(&self.version.present);
        (self.fate_query, self.parent_job, self.offers_parent) = (None, None, false);
        self.camera.lattice = self.document().rule.lattice();
        if self.state_rule != self.document().rule {
            self.state_rule = self.document().rule.clone();
            // A circuit starts with its wires.
            let palette = Palette::new(self.theme, &self.state_rule);
            self.state = (1..=State::MAX).find(|&state| palette.name(state) == Some("wire")).unwrap_or(1);
        }
        self.version.floating =
            self.version.floating.take().filter(|floating| self.check_states(&floating.cells).is_ok());
    }

    pub(crate) fn undo(&mut self) -> Result<(), Refusal> {
        let earlier = self.history.undo(&self.version).ok_or("there is nothing to undo")?;
        self.restore_in_view(earlier);
        Ok(())
    }

    pub(crate) fn redo(&mut self) -> Result<(), Refusal> {
        let later = self.history.redo(&self.version).ok_or("there is nothing to redo")?;
        self.restore_in_view(later);
        Ok(())
    }

    fn restore_in_view(&mut self, version: Version) {
        self.restore(version);
        if self.version.present.bounds.as_ref().is_some_and(|bounds| self.camera.outline(bounds).is_none()) {
            self.fit();
        }
    }

    pub(crate) fn has_state(&self, state: State) -> bool {
        u16::from(state) < self.document().rule.states()
    }

    /// The part of a box that is on the grid.
    pub(crate) fn on_grid(&self, rect: &Rect) -> Option<Rect> {
        self.document().topology.extent_along(rect).intersection(rect)
    }

    pub(crate) fn kept_on_grid(&self, pattern: &Pattern) -> Pattern {
        let kept = pattern.bounds().and_then(|bounds| self.on_grid(&bounds));
        kept.map_or_else(Pattern::empty, |kept| pattern.cropped(&kept))
    }

    fn selection(&self) -> Result<Selection, Refusal> {
        self.version.selection.clone().ok_or_else(|| self.no_selection())
    }

    /// The user may have pressed Ctrl+C to leave.
    fn no_selection(&self) -> Refusal {
        let quit = if self.is_standalone { "" } else { "; q quits" };
        format!("nothing is selected: v and a drag selects, or Ctrl+A{quit}")
    }

    pub(crate) fn select_all(&mut self) -> Result<(), Refusal> {
        let bounds = self.version.present.bounds.clone().ok_or("there are no cells to select")?;
        self.version.selection = Some(Selection { origin: SelectedBy::SelectAll, ..bounds.into() });
        Ok(())
    }

    /// Drops the floating paste, or else clears the selection.
    pub(crate) fn clear(&mut self) -> Result<(), Refusal> {
        if self.version.floating.take().is_none() {
            self.replace(&self.selection()?.frame, &Pattern::empty());
        }
        Ok(())
    }

    fn replace(&mut self, rect: &Rect, cells: &Pattern) {
        self.edit(|pattern| pattern.difference(&Pattern::filled(rect, 1)).union(cells));
    }

    pub(crate) fn turn(&mut self, turn: Turn) -> Result<(), Refusal> {
        let rule = self.document().rule.clone();
        if let Some(floating) = &mut self.version.floating {
            return floating.turn(turn, &rule);
        }
        let selection = self.selection()?;
        let (mut own, rest) = selection.lift(&self.document().pattern);
        own.turn(turn, &rule)?;
        self.check_fits(&own.placed())?;
        self.lay(own, &rest, selection.origin);
        Ok(())
    }

    /// Lays a box of cells over the rest and selects it, as one step of undo.
    pub(crate) fn lay(&mut self, own: Clip, rest: &Pattern, origin: SelectedBy) {
        self.edit(|_| rest.union(&own.placed()));
        self.version.selection = self.on_grid(&own.frame).map(|frame| {
            let layers = Some((own, rest.cropped(&frame)));
            Selection { frame, layers, origin }
        });
    }

    /// Fills the selection, or else the board, or else the middle of the view.
    pub(crate) fn fill(&mut self, density: &str) -> Result<(), Refusal> {
        let Rect { left, top, width, height } = self.camera.visible_cells();
        let middle = Rect::new(left + (&width >> 2), top + (&height >> 2), width >> 1, height >> 1);
        let rect = self.selected().cloned().or(self.document().topology.board()).unwrap_or(middle);
        let rect = self.on_grid(&rect).ok_or("the place to fill is off the board")?;
        let length = |side: &Coord| side.to_f64().max(THINNEST_FILL);
        if length(&rect.width) * length(&rect.height) > f64::from(LARGEST_FILL).powi(2) {
            let (width, height, side) = (count(&rect.width), count(&rect.height), count(LARGEST_FILL));
            return Err(format!(
                "{width}×{height} is too much to fill at once; select up to {side}×{side}, or open random:WxH"
            ));
        }
        let percent = density.trim().trim_end_matches('%').parse::<f64>().ok();
        let percent = percent
            .filter(|percent| (0.0..=100.0).contains(percent))
            .ok_or("expected a percentage from 0 to 100")?;
        let seed = self.seed.wrapping_add(self.next_number());
        let recipe = format!("random:{}x{}:{}:{seed}", rect.width, rect.height, percent / 100.0);
        #[expect(clippy::disallowed_methods, reason = "a recipe with a seed needs nothing from outside")]
        let soup = self.read_options.resolve_text(&recipe).map_err(with_advice)?;
        let state = self.state.max(1);
        self.replace(&rect, &soup.document.pattern.map_states(|_| state).shifted(&rect.left, &rect.top));
        Ok(())
    }
}
