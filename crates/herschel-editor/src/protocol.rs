//! What a page and its host say to each other. The page's `protocol.js` has the same types.
//!
//! A packet is a line of JSON, and for some a newline and bytes after it. Any transport will do that keeps
//! packets whole and in order. Nothing in them names a path.

pub use crate::files::gallery::{GalleryEntry, GalleryShelf};
use crate::keys::HelpLine;
use crate::{Command, Editor, Status, View};
use serde::{Deserialize, Serialize};

pub type Packet = Vec<u8>;

/// The largest packet from a page.
pub const MOST_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Request {
    Do(Command),
    /// The canvas in dots, the dots to a CSS pixel, and the system's preferences. Frames start after the first.
    Surface {
        width: u16,
        height: u16,
        density: f64,
        is_dark: bool,
        is_calm: bool,
    },
    /// A frame has been drawn or dropped, so another may be sent.
    Seen,
    Search(String),
    Notes,
    /// Asks for the titles of the patterns in the file that was opened.
    Patterns,
    /// Its content follows. The name is only a label, unless it ends in `.rule`: then it names a rule.
    File {
        name: String,
        is_stamp: bool,
    },
    Export(Export),
    /// The browser did not put the last copy on the system's clipboard.
    ClipboardRefused,
    /// While a page is hidden it gets no frames, and a running pattern waits.
    Visible(bool),
    /// It gets one [`Reply::Return`] with the same id.
    Call {
        id: u64,
        what: Call,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Call {
    /// With no `pattern`, a file's content follows, or nothing for an empty grid. It asks first if there is unsaved
    /// work, and returns whether the pattern was opened. A jump to its generation comes after the return.
    Open(Box<Open>),
    /// The same for a link's fragment, without the `#`.
    OpenLink(String),
    /// A scene follows, and is put back without asking. Unless it `advances`, it stays at its last drawing.
    Restore { advances: bool },
    /// The scene follows the return, whose value has its `name`, `isUnsaved`, `revision` and `opening`.
    Scene,
    /// Returns a `name`, a `stem` for files, the `fragment`, and whether that `fits` the `longest` of a link.
    Link,
    /// A command whose refusal is the call's error, and no notice. It returns once any pattern or rule is read.
    Do(Command),
    /// Returns the `rules` to offer by name, and the present `rule`, its `name`, `grid`, `sides` and `isJoined`.
    Choices,
    /// Returns the width and height of a built-in pattern's picture. 256 colours follow, and then each frame's dots.
    Thumbnail { name: String, moves: bool },
    /// Returns on arrival.
    GoTo(String),
    /// The JSON of the whole pattern's fate follows the return.
    Fate,
    /// The present as RLE follows the return.
    Text,
}

/// The texts are as on the command line.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Open {
    /// Anything that PATTERN takes, except a path.
    pub pattern: Option<String>,
    /// The name of the file whose content follows.
    pub name: Option<String>,
    pub rule: Option<String>,
    pub board: Option<String>,
    pub wrap: bool,
    pub at: Option<String>,
    pub size: Option<String>,
    pub invert: bool,
    pub generation: Option<String>,
    pub theme: Option<String>,
    /// Keeps the pattern fitted.
    pub follows: bool,
    pub follows_script: bool,
    /// Replaces unsaved work without asking.
    pub force: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Export {
    Rle,
    Mc,
    Png,
    Gif,
    SelectionPng,
    SelectionGif,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply<'a> {
    Hello {
        keys: Vec<(&'static str, Vec<HelpLine>)>,
        most_bytes: usize,
        is_server: bool,
    },
    /// The answer to a call. Its value is null if there is an error.
    Return {
        id: u64,
        error: Option<String>,
        value: serde_json::Value,
        #[serde(flatten)]
        exact: Exact,
    },
    /// There follow 256 colours of three bytes, and then a byte for each square unless those are as last time.
    Frame(&'a FrameHeader<'a>),
    Gallery {
        words: String,
        shelves: Vec<GalleryShelf>,
    },
    Notes(Vec<String>),
    Patterns(Vec<String>),
    Clipboard(String),
    /// The name for the bytes that follow.
    Download(String),
    /// A packet was not understood, and changed nothing.
    Error(String),
    /// Another page has taken over.
    Replaced,
    Quit,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameHeader<'a> {
    pub status: Status,
    pub exact: Exact,
    /// It changes whenever the drawings, their saved marks or a floating paste do.
    pub revision: u64,
    /// It changes when another pattern is opened.
    pub opening: u64,
    /// The squares across and down.
    pub counts: [u16; 2],
    pub has_stones: bool,
    /// Whether the board's edges meet.
    pub is_joined: bool,
    pub inks: OverlayColours,
    #[serde(flatten)]
    pub view: &'a View,
}

/// The numbers on show, with all their digits.
#[derive(Serialize)]
pub struct Exact {
    pub generation: String,
    pub population: String,
}

impl Editor {
    pub(crate) fn exact(&self) -> Exact {
        let shown = self.displayed();
        Exact { generation: shown.document.generation.to_string(), population: shown.population.to_string() }
    }
}

/// Colours as CSS writes them.
#[derive(Serialize)]
pub struct OverlayColours {
    pub grid: String,
    pub outside: String,
    pub text: String,
    pub floating: String,
    pub mark: String,
}

/// Whether a packet comes from something that the user did, so that [`Editor::expect_input`]
/// must go before it.
pub fn is_input(packet: &[u8]) -> bool {
    Request::of(packet).is_ok_and(|(request, _)| request.is_input())
}

/// The first line, and the bytes after its end.
pub(crate) fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    (line, rest.get(1..).unwrap_or_default())
}

/// The id of a call, even if the rest of it is not understood.
pub(crate) fn call_id(packet: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    enum AnyCall {
        Call { id: u64 },
    }
    serde_json::from_slice(split_line(packet).0).ok().map(|AnyCall::Call { id }| id)
}

impl Request {
    /// False for those that a page sends by itself all the time.
    pub(crate) fn is_input(&self) -> bool {
        !matches!(self, Request::Seen | Request::Call { what: Call::Scene | Call::Thumbnail { .. }, .. })
    }

    /// The request, and the bytes after it.
    pub fn of(packet: &[u8]) -> Result<(Request, &[u8]), String> {
        let (line, rest) = split_line(packet);
        let request = serde_json::from_slice(line)
            .map_err(|error| format!("a message was not understood: {:.200}", error.to_string()))?;
        Ok((request, rest))
    }
}

impl Reply<'_> {
    pub fn packet(&self) -> Packet {
        self.packet_with(&[])
    }

    pub fn packet_with(&self, parts: &[&[u8]]) -> Packet {
        let mut packet = serde_json::to_vec(self).expect("a reply has no map whose keys could fail");
        packet.push(b'\n');
        parts.iter().for_each(|part| packet.extend_from_slice(part));
        packet
    }
}
