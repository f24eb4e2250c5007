//! The editor's side of the protocol: packets in, packets out, and no transport.

use crate::files::gallery;
use crate::keys::{KEYS, without_quit};
use crate::protocol::{FrameHeader, MOST_BYTES, OverlayColours, Packet, Reply, Request, call_id};
use crate::{Command, Editor, Effect, Purpose, Refusal, Setup, Source, Surface};
use herschel::Theme;
use herschel::view::Dots;
use std::sync::Arc;
use std::time::Duration;

/// The most frames that the page may not yet have acknowledged. With two, one travels while the other is drawn.
const MOST_UNSEEN: u32 = 2;
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

pub struct Host {
    pub editor: Editor,
    outbox: Vec<Packet>,
    page: Page,
    /// Whether the system prefers dark colours, and reduced motion, as a page last reported.
    system: Option<(bool, bool)>,
    has_quit: bool,
}

/// What is known of the page that is connected.
#[derive(Default)]
struct Page {
    has_surface: bool,
    is_hidden: bool,
    is_stale: bool,
    unseen: u32,
    last_frame: Option<(Duration, Arc<Dots>)>,
}

impl Page {
    fn is_watching(&self) -> bool {
        self.has_surface && !self.is_hidden
    }
}

fn surface(width: u16, height: u16, density: f64) -> Surface {
    let drawing_zoom = (20.0 * density).round().log2();
    Surface { width, height, is_smooth: true, drawing_zoom, closest_zoom: drawing_zoom.ceil() + 2.0, density }
}

impl Host {
    /// A server's host. Unless it `keeps_theme`, the system's dark mode chooses one.
    pub fn new(setup: Setup, keeps_theme: bool) -> Host {
        let mut editor = Editor::new(setup, surface(1000, 1000, 1.0));
        (editor.has_surface, editor.keeps_theme) = (false, keeps_theme);
        Host { editor, outbox: Vec::new(), page: Page::default(), system: None, has_quit: false }
    }

    /// A host that runs in the browser. It cannot quit, and says nothing of the command line.
    pub fn standalone(setup: Setup) -> Host {
        let mut host = Host::new(setup, false);
        host.editor.is_standalone = true;
        host
    }

    /// Starts with a new page, which finds everything as the last one left it.
    pub fn connect(&mut self) {
        let is_server = !self.editor.is_standalone;
        let line = |&line| if is_server { line } else { without_quit(line) };
        let keys = KEYS.iter().map(|&(heading, lines)| (heading, lines.iter().map(line).collect())).collect();
        self.outbox = vec![Reply::Hello { keys, most_bytes: MOST_BYTES, is_server }.packet()];
        (self.page, self.editor.calls) = Default::default();
        [Command::Release, Command::Leave].into_iter().for_each(|command| self.editor.execute(command));
    }

    pub fn receive(&mut self, packet: &[u8]) {
        match Request::of(packet) {
            Err(why) => match call_id(packet) {
                None => self.outbox.push(Reply::Error(why).packet()),
                id => self.editor.answer(id, Err(why)),
            },
            Ok((request, bytes)) => {
                self.page.is_stale |= request.is_input();
                let outcome = self.handle(request, bytes);
                self.editor.notify_if_refused(outcome);
                self.editor.continue_calls();
            }
        }
    }

    fn handle(&mut self, request: Request, bytes: &[u8]) -> Result<(), Refusal> {
        match request {
            Request::Do(command) => self.editor.apply(command)?,
            Request::Surface { width, height, density, is_dark, is_calm } => {
                self.editor.set_surface(surface(width, height, density.clamp(0.25, 8.0)))?;
                if !std::mem::replace(&mut self.editor.has_surface, true) {
                    match self.editor.first_framing.take() {
                        Some(framing) => self.editor.set_framing(framing),
                        None => self.editor.fit(),
                    }
                }
                self.page.has_surface = true;
                self.follow_system(is_dark, is_calm);
            }
            Request::Seen => self.page.unseen = self.page.unseen.saturating_sub(1),
            Request::Search(words) => {
                let shelves = gallery::shelves(&format!("{words:.200}"));
                self.outbox.push(Reply::Gallery { words, shelves }.packet());
            }
            Request::Notes => self.outbox.push(Reply::Notes(self.editor.notes()).packet()),
            Request::Patterns => self.outbox.push(Reply::Patterns(self.editor.pattern_titles()?).packet()),
            Request::File { name, .. } if name.to_ascii_lowercase().ends_with(".rule") => {
                self.editor.add_rule_file(&name[..name.len() - ".rule".len()], bytes)?;
            }
            Request::File { name, is_stamp } => {
                let purpose = if is_stamp { Purpose::Stamp } else { Purpose::Open(None) };
                let is_theme_dark = matches!(self.editor.theme, Theme::Dark | Theme::Age);
                self.editor.load(purpose, Source::Uploaded { name, bytes: bytes.into(), is_theme_dark })?;
            }
            Request::Visible(is_visible) => {
                self.page.is_hidden = !is_visible;
                // The step under way may be a very long one.
                if !is_visible && self.editor.playback.is_running {
                    self.editor.playback.interrupt();
                }
            }
            Request::Call { id, what } => self.editor.call(id, what, bytes),
            Request::Export(kind) => self.editor.export(kind)?,
            Request::ClipboardRefused => self
                .editor
                .notify_error("the browser refused the clipboard, so the copy can be pasted only here"),
        }
        Ok(())
    }

    /// Follows a change in the system's preferences, but not over a theme that the user has chosen.
    fn follow_system(&mut self, is_dark: bool, is_calm: bool) {
        let (was_dark, was_calm) = self.system.replace((is_dark, is_calm)).unwrap_or((true, false));
        let plain = |is_dark| if is_dark { Theme::Dark } else { Theme::Light };
        if !self.editor.keeps_theme && self.editor.theme == plain(was_dark) {
            self.editor.theme = plain(is_dark);
        }
        if is_calm != was_calm {
            self.editor.set_calm(is_calm);
        }
    }

    /// As [`Editor::tick`]. Time stands still until the page can be drawn on.
    pub fn tick(&mut self, now: Duration) {
        self.page.is_stale |= self.page.is_watching() && self.editor.tick(now);
    }

    /// What there is to send. A page that is behind gets no frame, and later gets only the newest.
    pub fn packets(&mut self, now: Duration) -> Vec<Packet> {
        self.outbox.append(&mut self.editor.calls.returns);
        for effect in self.editor.take_effects() {
            self.has_quit |= effect == Effect::Quit;
            self.outbox.push(match effect {
                Effect::Clipboard(text) => Reply::Clipboard(text).packet(),
                Effect::Download { name, bytes } => Reply::Download(name).packet_with(&[&bytes]),
                Effect::Quit => Reply::Quit.packet(),
            });
        }
        if self.frame_due().is_some_and(|due| due <= now) {
            let frame = self.frame(now);
            self.outbox.push(frame);
        }
        std::mem::take(&mut self.outbox)
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// When to tick and ask for packets, if nothing else happens first.
    pub fn deadline(&self) -> Option<Duration> {
        let step = self.editor.deadline().filter(|_| self.page.is_watching());
        step.into_iter().chain(self.frame_due()).min()
    }

    fn frame_due(&self) -> Option<Duration> {
        let Page { is_stale, unseen, last_frame, .. } = &self.page;
        let due = last_frame.as_ref().map_or(Duration::ZERO, |(then, _)| *then + SHORTEST_FRAME);
        (self.page.is_watching() && *is_stale && *unseen < MOST_UNSEEN).then_some(due)
    }

    fn frame(&mut self, now: Duration) -> Packet {
        let view = self.editor.view(0);
        let last = self.page.last_frame.replace((now, view.squares.clone()));
        let is_known = last.is_some_and(|(_, last)| Arc::ptr_eq(&last, &view.squares));
        (self.page.is_stale, self.page.unseen) = (false, self.page.unseen + 1);

        let (palette, viewport) = (&view.palette, view.squares.viewport());
        let [grid, outside, text, floating, mark] =
            [palette.grid, palette.outside, palette.text, palette.born, palette.died]
                .map(|colour| colour.to_string());
        let frame = FrameHeader {
            status: self.editor.status(),
            exact: self.editor.exact(),
            revision: self.editor.scene_revision(),
            opening: self.editor.version.opening,
            counts: [viewport.columns(), viewport.rows()],
            has_stones: palette.has_stones,
            is_joined: !self.editor.document().topology.has_dead_border(),
            inks: OverlayColours { grid, outside, text, floating, mark },
            view: &view,
        };
        let squares = if is_known { &[] } else { view.squares.as_bytes() };
        Reply::Frame(&frame).packet_with(&[view.colours.map(|colour| colour.0).as_flattened(), squares])
    }
}
