//! A scene in the fragment of a link: `v1.LENGTH.DATAz`, where the data is zlib in URL-safe base64.
//!
//! The length tells a link that was cut off from one that was damaged, and where anything that was appended begins.
//! The last letter is there because chat programs leave a final `-` or `_` out of a link.

use super::stored::{self, Origin, SceneWriter, VERSION};
use super::{Scene, cells};
use crate::Refusal;
use crate::protocol::Open;
use crate::view::camera::Framing;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use herschel::{Document, Generation, Theme};
use percent_encoding::percent_decode_str;
use std::io::Read;

/// The characters of the longest fragment that is offered as a link. A one-file page may hold a longer one.
pub const LONGEST: usize = 8000;

/// The most that a fragment may unpack to.
pub const MOST_BYTES: usize = 32 << 20;

/// A fragment that opens a document, fitted, and takes it to a generation.
pub fn to(document: &Document, generation: Generation, theme: Option<Theme>) -> Result<String, Refusal> {
    write(document, generation, None, theme)
}

pub(crate) fn write(
    drawing: &Document,
    generation: Generation,
    view: Option<Framing>,
    theme: Option<Theme>,
) -> Result<String, Refusal> {
    if let Err(error) = generation.to_string().parse::<Generation>() {
        return Err(format!("the generation cannot be shared: {error}"));
    }
    let scenes = cells::texts(&drawing.pattern).into_iter().map(|cells| {
        let mut scene = SceneWriter::new(drawing, generation.clone(), view.clone(), theme);
        scene.add_drawing(drawing, &cells, true, true);
        scene.finish()
    });
    let shortest =
        scenes.filter(|scene| scene.len() <= MOST_BYTES).map(|scene| pack(&scene)).min_by_key(String::len);
    shortest.ok_or_else(|| {
        format!(
            "the pattern is past the limit of {} MiB for a link or a page; save it as macrocell",
            MOST_BYTES >> 20
        )
    })
}

pub(crate) fn pack(scene: &[u8]) -> String {
    let mut packed = Vec::new();
    ZlibEncoder::new(scene, Compression::default()).read_to_end(&mut packed).expect("it is in memory");
    let data = BASE64.encode(packed);
    format!("v{VERSION}.{}.{data}z", data.len())
}

/// What a fragment holds.
pub(crate) enum Link {
    Scene(Box<Scene>),
    /// `pattern=…&rule=…`, as people write it.
    Options(Box<Open>),
}

/// `memory` is the most that reading may hold.
pub(crate) fn read(fragment: &str, memory: usize) -> Result<Link, Refusal> {
    // Some programs escape a link once more, and mail breaks it into lines.
    let decoded = percent_decode_str(fragment).decode_utf8_lossy();
    let is_versioned = |rest: &&str| rest.chars().next().is_none_or(|first| first.is_ascii_digit());
    match decoded.trim_start().strip_prefix('v').filter(is_versioned) {
        Some(rest) => {
            let scene = unpack(&rest.split_whitespace().collect::<String>())?;
            Ok(Link::Scene(stored::read(scene.as_bytes(), Origin::Link, memory)?.into()))
        }
        None => Ok(Link::Options(options(if fragment.contains('=') { fragment } else { &decoded })?.into())),
    }
}

/// It must be text, so that no second layer of packing can get round the limit.
fn unpack(text: &str) -> Result<String, Refusal> {
    const CUT_OFF: &str = "this link is cut off; copy the whole of it, or ask for it as a file";
    let changed = || Origin::Link.damaged("some of its characters were changed");
    let (version, rest) = text.split_once('.').ok_or(CUT_OFF)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(Origin::Link.too_new()),
        _ => return Err(changed()),
    }
    let (length, rest) = rest.split_once('.').ok_or(CUT_OFF)?;
    let data = rest.as_bytes().get(..length.parse().map_err(|_| changed())?).ok_or(CUT_OFF)?;
    let (packed, mut scene) = (BASE64.decode(data).map_err(|_| changed())?, Vec::new());
    ZlibDecoder::new(&packed[..])
        .take(MOST_BYTES as u64 + 1)
        .read_to_end(&mut scene)
        .map_err(|_| changed())?;
    if scene.len() > MOST_BYTES {
        return Err(format!("this link unpacks to more than the limit of {} MiB", MOST_BYTES >> 20));
    }
    String::from_utf8(scene).map_err(|_| changed())
}

fn options(query: &str) -> Result<Open, Refusal> {
    const FORM: &str = "after the # come pattern=…, and then any of &rule=, &board=, &wrap, &at=, &size=, &invert and &generation=";
    let mut open = Open { follows_script: true, ..Open::default() };
    for field in query.split('&').filter(|field| !field.is_empty()) {
        let (key, value) = field.split_once('=').unwrap_or((field, ""));
        // A form writes a blank as +. A rule may have a + of its own, and needs no blank.
        let value = if key == "pattern" { value.replace('+', " ") } else { value.into() };
        let value = percent_decode_str(&value).decode_utf8_lossy();
        // The punctuation of a sentence may follow a link. Only in cells does it mean something.
        let bare = Some(value.trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '>', '"', '\'']).into());
        match key {
            "pattern" => open.pattern = Some(value.into()),
            "rule" => open.rule = bare,
            "board" => open.board = bare,
            "wrap" => open.wrap = !matches!(bare.as_deref(), Some("false" | "0")),
            "at" => open.at = bare,
            "size" => open.size = bare,
            "invert" => open.invert = !matches!(bare.as_deref(), Some("false" | "0")),
            "generation" => open.generation = bare,
            _ => return Err(format!("this link is not understood: {FORM}")),
        }
    }
    Ok(open)
}
