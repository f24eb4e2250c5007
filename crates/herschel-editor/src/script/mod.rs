//! Following a pattern's LifeViewer script: its view, its speed, and where it stops or loops.
//!
//! The user wins. A zoom replaces the script's view, a pan also ends its tracking, and an edit ends all but the labels.

pub mod labels;
mod settings;

use crate::Editor;
use herschel::{Generation, Rect, Script};
use settings::Settings;

/// Beyond this many generations a float no longer tells where a ship is.
const LONGEST_TRACK: f64 = 1e12;

/// The script of one opening of a pattern.
pub struct FollowedScript {
    opening: u64,
    settings: Settings,
    /// The cells at the start, which are fitted as far as the script gives no view.
    bounds: Option<Rect>,
    has_view: bool,
    /// The cells that the camera has been moved by, while it tracks.
    tracked: Option<[f64; 2]>,
}

impl Editor {
    /// Follows the script of the pattern that was just opened.
    pub(crate) fn start_script(&mut self, script: &Script) {
        let settings = Settings::of(script);
        if let Some(theme) = settings.theme {
            self.choose_theme(theme);
        }
        if let Some(rate) = settings.rate() {
            self.playback.speed.set_rate(rate);
        }
        self.has_grid = settings.has_grid.unwrap_or(self.has_grid);
        self.playback.is_running = settings.autostart && !self.playback.speed.calm;
        let is_tracking = settings.track != [0.0; 2] && !settings.autofit;
        let is_placed = settings.zoom.is_some() || settings.place != [None; 2];
        let has_view = is_tracking || is_placed && !settings.autofit;
        self.is_following = settings.autofit || self.is_following && !has_view;
        let (opening, bounds) = (self.version.opening, self.version.present.bounds.clone());
        let tracked = is_tracking.then_some([0.0; 2]);
        self.script = Some(FollowedScript { opening, settings, bounds, has_view, tracked });
        self.fit();
    }

    fn script(&self) -> Option<&FollowedScript> {
        self.script.as_ref().filter(|script| script.opening == self.version.opening)
    }

    fn unedited_script(&self) -> Option<&FollowedScript> {
        self.script().filter(|script| self.version.keyframes.iter().all(|key| key.revision == script.opening))
    }

    /// The generations since the first, from which a script counts.
    fn elapsed(&self) -> Generation {
        self.displayed().document.generation.since(self.first_generation()).unwrap_or_default()
    }

    /// Takes the script's view, and tells whether it still has one.
    pub(crate) fn take_scripted_view(&mut self) -> bool {
        let Some(script) = self.unedited_script().filter(|script| script.has_view) else { return false };
        let (settings, mut camera) = (&script.settings, self.camera.clone());
        camera.fit(&self.subject_of(script.bounds.clone()).unwrap_or(Rect::new(0, 0, 1, 1)));
        if let Some(zoom) = settings.zoom {
            camera.zoom_to((zoom * camera.surface.density).log2(), None);
        }
        camera.centre_on(&settings.centre, settings.place);
        camera.pan(script.tracked.unwrap_or_default());
        self.camera = camera;
        true
    }

    pub(crate) fn drop_scripted_view(&mut self, keeps_tracking: bool) {
        if let Some(script) = &mut self.script {
            (script.has_view, script.tracked) = (false, script.tracked.filter(|_| keeps_tracking));
        }
    }

    pub(crate) fn is_view_scripted(&self) -> bool {
        self.unedited_script().is_some_and(|script| script.has_view || script.tracked.is_some())
    }

    pub(crate) fn is_tracking(&self) -> bool {
        self.unedited_script().is_some_and(|script| script.tracked.is_some())
    }

    /// Moves the camera with the pattern, at the script's speed.
    pub(crate) fn track(&mut self) {
        if !self.is_tracking() {
            return;
        }
        let elapsed = self.elapsed().to_f64();
        if elapsed > LONGEST_TRACK {
            self.drop_scripted_view(false);
            self.is_following = true;
        } else if let Some(FollowedScript { settings, tracked: Some(tracked), .. }) = &mut self.script {
            let before = std::mem::replace(tracked, settings.track.map(|speed| speed * elapsed));
            // Two whole pans, so that rounding never adds up.
            self.camera.pan(before.map(|cells| -cells));
            self.camera.pan(*tracked);
        }
    }

    /// Where a running pattern goes next. It never steps over the script's stop, and at its loop it starts again.
    pub(crate) fn next_generation(&self, step: u128) -> Generation {
        let Some(FollowedScript { settings, .. }) = self.unedited_script() else {
            return &self.displayed().document.generation + step;
        };
        let (elapsed, first) = (self.elapsed(), self.first_generation());
        let Some(period) = settings.period.map(u128::from) else {
            let stop = settings.stop.map(Generation::from).filter(|stop| elapsed < *stop);
            let next = elapsed + step;
            return first + stop.unwrap_or(next.clone()).min(next);
        };
        let Some(now) = u128::try_from(&elapsed).ok().filter(|&now| now < period) else {
            return first.clone();
        };
        let stop = settings.stop.map(u128::from).filter(|&stop| stop <= period);
        let is_reached = |&stop: &u128| now + step >= if now < stop { stop } else { period + stop };
        first + stop.filter(is_reached).unwrap_or((now + step) % period)
    }

    pub(crate) fn is_scripted_stop(&self, generation: &Generation) -> bool {
        let stop = self.unedited_script().and_then(|script| script.settings.stop);
        stop.is_some_and(|stop| self.first_generation() + stop == *generation)
    }

    pub(crate) fn script_note(&self) -> Option<String> {
        let ignored = &self.script()?.settings.ignored;
        (!ignored.is_empty())
            .then(|| format!("Herschel ignores these parts of the script: {}.", ignored.join(", ")))
    }
}
