//! Showing a running pattern without taking all of it from the engine for every frame.
//!
//! A preview is only drawn. Commands never see it: they act on the present, which is whole but may be some frames
//! older. [`Editor::expect_input`] closes that gap before the user can notice it.

use crate::Editor;
use crate::jobs::Task;
use crate::jobs::advance::Snapshot;
use herschel::Rect;
use std::time::Duration;

/// Input comes in bursts, so every frame is whole for this long after one.
const WHOLE_AFTER_INPUT: Duration = Duration::from_secs(1);

impl Editor {
    /// Call this before each input from the user, and finish the job that it may start before passing the input on.
    pub fn expect_input(&mut self, now: Duration) {
        self.playback.whole_until = Some(now + WHOLE_AFTER_INPUT);
        if self.playback.preview.is_some() {
            self.playback.job = Some(self.start_job(Task::Snapshot));
        }
    }

    /// What is on screen. Cells that are out of view may be missing from it.
    pub(crate) fn displayed(&self) -> &Snapshot {
        self.playback.preview.as_ref().unwrap_or(&self.version.present)
    }

    /// The cells that the next frame needs, if a preview of them would do and would leave something out.
    pub(crate) fn preview_window(&self) -> Option<Rect> {
        let playback = &self.playback;
        let is_watching = playback.is_running && playback.whole_until.is_none() && !playback.speed.calm;
        let needs_other_cells =
            self.is_following || self.is_tracking() || self.cursor.is_some() || self.looks_at_neighbours();
        let (window, bounds) = (self.camera.sample_grid().viewport.rect(), self.displayed().bounds.as_ref()?);
        (is_watching && !needs_other_cells && !window.encloses(bounds)).then_some(window)
    }
}
