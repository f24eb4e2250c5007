//! The editor behind Herschel's viewers: all that drawing, undo and playback mean, with no screen attached.
//!
//! It starts no thread, opens no file and reads no clock. So the terminal, the server and a Web Worker can all drive
//! the same code, and its tests never wait. A viewer is a loop of four steps:
//!
//! 1. Turn the user's input into [`Command`]s, for [`Editor::execute`].
//! 2. Call [`Editor::tick`] with the time, which is a `Duration` since any fixed moment.
//! 3. Run what [`Editor::take_jobs`] gives on an [`Executor`], and hand each result to [`Editor::finish`].
//! 4. Draw the [`View`] and the [`Status`], carry out the [`Effect`]s, and sleep until [`Editor::deadline`].
//!
//! [`Host`] does all but the third for a web page, with which it trades the packets of the [`protocol`].
//!
//! **State.** Life runs only forwards, so an edit cannot be recomputed from what follows it. The editor therefore
//! keeps *keyframes*: the pattern as it was opened, and as it was edited at each later generation. Any other
//! generation follows from the last keyframe before it. The *present* is the generation that commands act on.
//! Checkpoints are a cache of other generations, which makes going back quick (`time/`).
//!
//! **Commands.** Every key, click and button is a [`Command`] (`command/`). It changes the state at once, or starts
//! a job, or is refused with a reason. An edit makes the present a keyframe and drops the later ones (`edit/`).
//!
//! **History.** A *version* is the keyframes, the present and the selection. Patterns are immutable and share their
//! parts, so undo simply keeps old versions. Each keyframe has a *revision* number, and work is unsaved while some
//! revision is in no file (`files/`). Moving the camera or moving in time is never a step of undo.
//!
//! **Jobs.** Anything slow, or that needs the outside world, is a [`Job`]: computing generations, finding a fate or
//! a parent, reading a pattern or a rule, making a download. A job is a plain value with one result, and `jobs/` performs it
//! wherever the caller likes. A long run is a series of short jobs, each of which ends in a frame. If the user has
//! moved on by the time a result comes, it is ignored (`scheduling.rs`).
//!
//! **Calls.** A page's script may also make *calls*, which are each answered once (`calls.rs`). They open patterns,
//! and give and take *scenes*: the form in which work is stored in a browser, and shared in a link (`scene/`).
//!
//! **View.** A camera maps cells to the *dots* of a [`Surface`], which are pixels or the dots of braille. The
//! [`View`] is a sample of the cells under it, and the [`Status`] is the text beside them (`view/`). Both hold
//! a part of the answer to "Why?" (`why.rs`).

#![allow(missing_docs, reason = "a comment on each field and variant would only repeat its name")]

mod as_text;
mod calls;
mod command;
mod edit;
mod fate;
mod files;
mod host;
mod jobs;
mod parent;
pub mod placement;
pub mod protocol;
mod scene;
mod scheduling;
mod script;
#[cfg(test)]
mod tests;
mod time;
mod view;
mod why;

pub use command::{Button, Command, Tool, Turn, keys};
pub use files::loading::Purpose;
pub use files::new::{FirstCells, NewPattern};
pub use files::saving::PendingSave;
pub use host::Host;
pub use jobs::portable::PortableJob;
pub use jobs::read::Source;
pub use jobs::{Executor, Job, JobContext, JobId, JobKind, JobResult, Progress};
pub use parent::ParentStage;
pub use scene::link;
pub use script::labels::Label;
pub use view::camera::Surface;
pub use view::status::{Answer, Notice, Status, Swatch};
pub use view::{Outline, View, captions};
pub use why::{Tile, Why, WhyOutlines};

use edit::clip::Clip;
use edit::history::{History, Version};
use edit::pointer::{Cursor, Gesture};
use fate::FateQuery;
use files::Question;
use files::export::Download;
use files::loading::Loading;
use files::saving::Saved;
use herschel::text::printable;
use herschel::{
    Diagnostic, Document, Generation, Options, Point, ReadOptions, Reading, Rect, Rule, State, Theme,
};
use std::path::PathBuf;
use time::{Checkpoints, Playback};
use view::camera::Camera;

/// Something that the viewer must do for the editor.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Clipboard(String),
    Download { name: String, bytes: Vec<u8> },
    Quit,
}

/// Why a command changed nothing.
pub type Refusal = String;

/// What an editor starts with.
pub struct Setup {
    pub reading: Reading,
    pub path: Option<PathBuf>,
    pub theme: Theme,
    /// The memory in these is shared by the engine, checkpoints, undo and fates.
    pub options: Options,
    /// For the patterns that are opened later.
    pub read_options: ReadOptions,
    /// The generations to go through first.
    pub skip: Generation,
    pub is_running: bool,
    /// For random fills.
    pub seed: u64,
}

pub struct Editor {
    version: Version,
    history: History,
    playback: Playback,
    checkpoints: Checkpoints,
    saved: Vec<Saved>,
    /// Downloads, of which it is not known whether they arrived.
    unconfirmed: Vec<PendingSave>,
    /// Each file that was read, and whether it holds more than was read from it.
    files_read: Vec<(PathBuf, bool)>,

    /// The last pattern that was refused for want of a rule's file, with that rule's name.
    refused: Option<(String, files::rule_files::Retry)>,
    scene_cache: scene::SceneCache,
    calls: calls::Calls,
    /// Whether it runs in a page, with no command line or server behind it.
    is_standalone: bool,

    camera: Camera,
    /// False until a page has told of its surface. A view that is set before then waits in `first_framing`.
    has_surface: bool,
    first_framing: Option<view::camera::Framing>,
    is_following: bool,
    /// Whether to start following if the pattern leaves the view. It is false while the user looks at a part of it.
    follows_if_lost: bool,
    marks_changes: bool,
    has_grid: bool,
    theme: Theme,
    /// Whether the theme was chosen, so that it does not follow the system's dark mode.
    keeps_theme: bool,
    samples: view::SampleCache,
    script: Option<script::FollowedScript>,

    tool: Tool,
    state: State,
    /// The rule in which that state was chosen.
    state_rule: Rule,
    pointer: Option<[f64; 2]>,
    gesture: Option<Gesture>,
    cursor: Option<Cursor>,
    /// The cell that "Why?" explains while nothing points at another.
    asked_cell: Option<Point>,
    /// The last copy, with the text that went to the system's clipboard.
    clipboard: Option<(Clip, String)>,
    /// The pattern that the floating paste was read from, if it came from elsewhere.
    pasted: Option<Box<Reading>>,

    fate_query: Option<FateQuery>,
    /// It lasts as long as a notice does.
    offers_parent: bool,
    parent_job: Option<JobId>,
    loading: Option<Loading>,
    /// The job that is finding a rule.
    rule_change: Option<JobId>,
    download: Option<Download>,
    new_jobs: Vec<Job>,
    has_new_results: bool,
    read_options: ReadOptions,
    engine_options: Options,
    /// For fates, parents and downloads, which run beside the engine.
    background_options: Options,
    seed: u64,
    last_number: u64,

    question: Option<Question>,
    /// A question that the user answered with "save". It is taken up again after the save.
    postponed: Option<Question>,
    notice: Option<Notice>,
    effects: Vec<Effect>,
}

impl Editor {
    pub fn new(setup: Setup, surface: Surface) -> Editor {
        let eighth = setup.options.memory / 8;
        // Undo and checkpoints each get an eighth of the memory, but gain little from more than 256 MiB.
        let past = eighth.min(256 << 20);
        let mut editor = Editor {
            version: Version::opened(Document::default(), None, 0),
            history: History::new(past),
            saved: Vec::new(),
            unconfirmed: Vec::new(),
            playback: Playback::default(),
            checkpoints: Checkpoints::new(past),
            files_read: Vec::new(),
            refused: None,
            scene_cache: Default::default(),
            calls: Default::default(),
            is_standalone: false,
            camera: Camera::new(surface),
            has_surface: true,
            first_framing: None,
            is_following: !setup.skip.is_zero(),
            follows_if_lost: true,
            marks_changes: false,
            has_grid: true,
            theme: setup.theme,
            keeps_theme: false,
            samples: Default::default(),
            script: None,
            tool: Tool::Draw,
            state: 1,
            state_rule: Rule::LIFE,
            pointer: None,
            gesture: None,
            cursor: None,
            asked_cell: None,
            clipboard: None,
            pasted: None,
            fate_query: None,
            offers_parent: false,
            parent_job: None,
            loading: None,
            rule_change: None,
            download: None,
            new_jobs: Vec::new(),
            has_new_results: false,
            read_options: setup.read_options,
            engine_options: setup.options.clone().memory(4 * eighth),
            background_options: setup.options.memory(eighth),
            seed: setup.seed,
            last_number: 0,
            question: None,
            postponed: None,
            notice: None,
            effects: Vec::new(),
        };
        editor.replace_pattern(setup.reading, setup.path);
        if !setup.skip.is_zero() {
            editor.go_to(editor.generation() + setup.skip).expect("it is after the first generation");
        } else if setup.is_running {
            editor.run_or_pause();
        }
        editor
    }

    /// The present generation, with all its cells.
    pub fn document(&self) -> &Document {
        &self.version.present.document
    }

    pub fn generation(&self) -> &Generation {
        &self.document().generation
    }

    pub fn first_generation(&self) -> &Generation {
        &self.version.keyframes[0].document.generation
    }

    pub fn selected(&self) -> Option<&Rect> {
        self.version.selection.as_ref().map(|selection| &selection.frame)
    }

    fn choose_theme(&mut self, theme: Theme) {
        (self.theme, self.keeps_theme) = (theme, true);
    }

    /// Follows the system's setting for reduced motion. Turning that on also pauses.
    fn set_calm(&mut self, wants_calm: bool) {
        self.playback.speed.calm = wants_calm;
        if wants_calm && self.playback.is_running {
            self.playback.pause();
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Shows a line until the next command.
    pub fn notify(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice { text: printable(text.as_ref()), is_trouble: false });
    }

    pub fn notify_error(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice { text: printable(text.as_ref()), is_trouble: true });
    }

    pub fn notify_if_refused(&mut self, outcome: Result<(), Refusal>) {
        outcome.unwrap_or_else(|why| self.notify_error(why));
    }

    /// A number that has not been used before, for a revision, a job or a random fill.
    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

fn with_advice(error: Diagnostic) -> Refusal {
    error.advice().map_or(error.to_string(), |advice| format!("{error}; {advice}"))
}
