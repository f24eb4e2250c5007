//! A script's labels: text that lies on the grid, and grows with the zoom.

use super::settings::{PLACES, SPEEDS, numbers, zoom};
use crate::Editor;
use crate::view::camera::Camera;
use herschel::ScriptCommand;
use herschel::view::Colour;
use serde::Serialize;

const MOST_IN_VIEW: usize = 500;
const LONGEST_TEXT: usize = 400;

/// Text to draw over the cells. Its lines are parted by newlines, and centred.
#[derive(Debug, PartialEq, Serialize)]
pub struct Label {
    pub text: String,
    /// Its middle and its font's size, in dots.
    pub x: f64,
    pub y: f64,
    pub size: f64,
    /// As CSS writes it.
    pub colour: String,
}

/// What the commands so far say of the labels after them.
#[derive(Clone)]
pub struct LabelStyle {
    /// In CSS pixels, at the label's own zoom or, if it is fixed, at any.
    size: f64,
    is_size_fixed: bool,
    colour: Option<String>,
    /// When it is shown.
    zooms: Option<[f64; 2]>,
    generations: Option<[f64; 2]>,
    /// Its cells for each generation.
    speed: [f64; 2],
}

impl Default for LabelStyle {
    fn default() -> LabelStyle {
        LabelStyle {
            size: 18.0,
            is_size_fixed: false,
            colour: None,
            zooms: None,
            generations: None,
            speed: [0.0; 2],
        }
    }
}

fn is_fixed(command: &ScriptCommand) -> bool {
    command.arguments().any(|word| word == "FIXED")
}

impl LabelStyle {
    /// Gives `None` if the command is ignored.
    pub fn take(&mut self, command: &ScriptCommand) -> Option<()> {
        let mut arguments = command.arguments();
        match (command.name, arguments.next()?) {
            ("LABELSIZE", _) => {
                ([self.size], self.is_size_fixed) = (numbers(command, 0, 4.0..=128.0)?, is_fixed(command))
            }
            ("LABELT", "ALL") => self.generations = None,
            ("LABELT", _) => self.generations = Some(numbers(command, 0, 0.0..=f64::MAX)?),
            ("LABELTRACK", "FIXED") => self.speed = [0.0; 2],
            ("LABELTRACK", _) => self.speed = numbers(command, 0, SPEEDS)?,
            ("LABELZOOMRANGE", "OFF") => self.zooms = None,
            ("LABELZOOMRANGE", _) => self.zooms = Some([zoom(command, 0)?, zoom(command, 1)?]),
            ("COLOR" | "COLOUR", "LABEL") => {
                let is_css = |word: &&str| {
                    let is_hex =
                        |digits: &str| digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_hexdigit());
                    word.strip_prefix('#')
                        .map_or(word.len() <= 20 && word.bytes().all(|c| c.is_ascii_alphabetic()), is_hex)
                };
                let mixed = numbers(command, 1, 0.0..=255.0)
                    .map(|rgb| Colour(rgb.map(|part| part as u8)).to_string());
                self.colour = Some(mixed.or(arguments.next().filter(is_css).map(String::from))?);
            }
            _ => return None,
        }
        Some(())
    }
}

pub struct ScriptLabel {
    text: String,
    place: [f64; 2],
    zoom: f64,
    /// Whether it stays behind when the camera tracks.
    is_fixed: bool,
    style: LabelStyle,
}

impl ScriptLabel {
    pub fn of(command: &ScriptCommand, quoted: &str, style: &LabelStyle) -> Option<ScriptLabel> {
        let text =
            quoted.strip_prefix('"')?.strip_suffix('"')?.chars().take(LONGEST_TEXT).collect::<String>();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("\\n", "\n");
        let (place, zoom) = (numbers(command, 0, PLACES)?, zoom(command, 2)?);
        Some(ScriptLabel { text, place, zoom, is_fixed: is_fixed(command), style: style.clone() })
    }
}

impl Editor {
    /// The labels that may be in view. Those with no colour of their own get the `ink`.
    pub(crate) fn labels(&self, camera: &Camera, ink: Colour) -> Vec<Label> {
        let Some(script) = self.script() else { return Vec::new() };
        let (elapsed, density) = (self.elapsed(), camera.surface.density);
        let (time, cell) = (elapsed.to_f64(), camera.zoom().exp2());
        let (zoom, origin) = (cell / density, camera.dot_of(&script.settings.origin));
        let placed = |label: &ScriptLabel| {
            let ScriptLabel { text, place, style, .. } = label;
            let [first, last] = style.generations.unwrap_or([0.0, f64::MAX]);
            let [furthest, closest] = style.zooms.unwrap_or([label.zoom / 4.0, label.zoom * 4.0]);
            let track = if label.is_fixed { [0.0; 2] } else { script.settings.track };
            let moved = |axis: usize| track[axis] * time + style.speed[axis] * (time - first);
            let span = camera.span([0, 1].map(|axis| place[axis] + 0.5 + moved(axis)));
            let [x, y] = [0, 1].map(|axis| origin[axis] + span[axis]);
            let size =
                density * style.size * if style.is_size_fixed { 1.0 } else { (zoom / label.zoom).min(16.0) };
            // No character is wider or higher than twice the size.
            let reach = size * text.len() as f64;
            let is_near =
                [x, y].iter().zip(camera.middle()).all(|(at, middle)| (at - middle).abs() < middle + reach);
            let is_shown = (first..=last).contains(&time) && (furthest..=closest).contains(&zoom) && is_near;
            is_shown.then(|| {
                let text = text.replace("#G", &crate::captions::count(&elapsed));
                let text = text.replace("#P", &crate::captions::count(&self.displayed().population));
                Label { text, x, y, size, colour: style.colour.clone().unwrap_or_else(|| ink.to_string()) }
            })
        };
        script.settings.labels.iter().filter_map(placed).take(MOST_IN_VIEW).collect()
    }
}
