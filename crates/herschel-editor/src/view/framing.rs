//! Moving the camera.

use crate::view::camera::{Camera, Framing};
use crate::{Editor, Refusal, Surface};
use herschel::Rect;

/// The largest surface, in dots.
const MOST_DOTS: usize = 1 << 24;

impl Editor {
    /// Moves to another surface. If the whole pattern was in view, it stays so.
    pub(crate) fn set_surface(&mut self, surface: Surface) -> Result<(), Refusal> {
        let Surface { width, height, .. } = surface;
        if usize::from(width) * usize::from(height) > MOST_DOTS || width.max(height) > 1 << 14 {
            return Err(format!("a view of {width}×{height} is too large"));
        }
        let was_whole = self.subject().is_some_and(|subject| self.camera.shows(&subject));
        self.camera.surface = Surface { width: width.max(1), height: height.max(1), ..surface };
        if self.take_scripted_view() {
            return Ok(());
        }
        let is_cut_off = |subject: Rect| !self.camera.shows(&subject);
        if was_whole && self.subject().is_some_and(is_cut_off) {
            self.fit();
        }
        Ok(())
    }

    /// The view, if there is one to keep.
    pub(crate) fn framing(&self) -> Option<Framing> {
        let framing = if self.has_surface { Some(self.camera.framing()) } else { self.first_framing.clone() };
        framing.filter(Framing::is_possible)
    }

    /// If the page has not told of its surface yet, this waits for that.
    pub(crate) fn set_framing(&mut self, framing: Framing) {
        if self.has_surface {
            self.camera.frame(framing);
            self.follows_if_lost = self.is_all_in_view();
        } else {
            self.first_framing = Some(framing);
        }
    }

    /// A cell is 2 to this power dots a side.
    pub fn zoom(&self) -> f64 {
        self.camera.zoom()
    }

    pub(crate) fn zoom_to(&mut self, zoom: f64) {
        self.is_following = false;
        self.drop_scripted_view(true);
        self.camera.zoom_to(zoom, self.pointer.filter(|_| self.cursor.is_none()));
        if let Some(cursor) = &self.cursor {
            self.camera.reveal(&cursor.cell);
        }
        self.follows_if_lost = self.is_all_in_view();
    }

    pub(crate) fn drag(&mut self, by: [f64; 2]) {
        self.is_following = false;
        self.drop_scripted_view(false);
        self.camera.drag(by);
        self.follows_if_lost = self.is_all_in_view();
    }

    pub(crate) fn is_all_in_view(&self) -> bool {
        self.version.present.bounds.as_ref().is_none_or(|bounds| self.camera.shows(bounds))
    }

    /// Whether there are cells, but none in view.
    pub(crate) fn is_lost(&self) -> bool {
        let (shown, view) = (self.displayed(), self.camera.sample_grid().viewport.rect());
        !shown.population.is_zero() && shown.document.pattern.cells_in(&view).next().is_none()
    }

    /// Starts following a pattern that has left the view by itself, unless its script has the camera.
    pub(crate) fn follow_if_lost(&mut self) {
        let may_follow = self.follows_if_lost && self.has_surface && !self.is_view_scripted();
        self.is_following = self.is_following || may_follow && self.is_lost();
    }

    fn subject(&self) -> Option<Rect> {
        self.subject_of(self.version.present.bounds.clone())
    }

    /// What to fit: the board if it fits the surface at a dot for each cell, or else a pattern's bounds.
    pub(crate) fn subject_of(&self, bounds: Option<Rect>) -> Option<Rect> {
        let fits = |board: &Rect| {
            board.width <= u32::from(self.camera.surface.width).into()
                && board.height <= u32::from(self.camera.surface.height).into()
        };
        self.document().topology.board().filter(fits).or(bounds)
    }

    pub(crate) fn fit(&mut self) {
        if !self.take_scripted_view() {
            self.camera = self.fitted_to(&self.subject().unwrap_or(Rect::new(0, 0, 1, 1)));
        }
    }

    /// A board needs no room around it to grow into, so on a page its cells may be larger.
    fn fitted_to(&self, subject: &Rect) -> Camera {
        let (mut camera, Surface { drawing_zoom, is_smooth, .. }) =
            (self.camera.clone(), self.camera.surface);
        let is_board = is_smooth && self.document().topology.board().as_ref() == Some(subject);
        camera.fit_up_to(subject, drawing_zoom + if is_board { 1.0 } else { 0.0 });
        camera
    }

    /// Fits again only when the pattern leaves the view or has shrunk far into it, so that the picture is steady.
    pub(crate) fn follow(&mut self) {
        let Some(subject) = self.subject().filter(|_| self.is_following && self.gesture.is_none()) else {
            return;
        };
        let fitted = self.fitted_to(&subject);
        if !self.camera.shows(&subject) || fitted.zoom() > self.camera.zoom() + 1.0 {
            self.camera = fitted;
        }
    }
}
