//! Starting afresh, with a rule and a grid that are chosen and not typed.

use crate::{Editor, Refusal, placement, with_advice};
use herschel::{Document, Point, Rule, Rulestring, Topology};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The sides of a random start on the plane, and the most on a board.
const SOUP_SIDE: u32 = 64;
const LARGEST_SOUP: u32 = 2048;

/// The rules that are offered by name, each with a line on it.
pub(crate) const RULES: &[(&str, &str)] = &[
    ("Life", "Conway's rule: born with 3 neighbours, survives with 2 or 3."),
    ("HighLife", "Like Life, but also born with 6. One small shape copies itself."),
    ("Seeds", "Born with 2, and nothing survives. Almost anything explodes."),
    ("Day & Night", "Live and dead cells behave alike, and gather into islands."),
    ("Brian's Brain", "Cells fire and then rest. Ships race everywhere."),
    ("Star Wars", "Fast ships fly among walls that stand still."),
    ("WireWorld", "Draw wires, and send electrons along them."),
    ("Maze", "Grows into walls and corridors."),
    ("Coral", "Creeps slowly outwards, like a reef."),
    ("Life without Death", "Born as in Life, but no cell ever dies."),
    ("Replicator", "Every shape makes copies of itself."),
    ("Serviettes", "A small block grows into a Persian rug."),
    ("Anneal", "Noise melts into smooth blobs."),
    ("Diamoeba", "Large diamonds with restless edges."),
    ("Fireworks", "Sparks that fade through many colours."),
    ("Hexagonal Life", "Each cell has six neighbours: all but the top right and bottom left."),
    ("Bosco's Rule", "Cells see five cells each way, and blobs crawl. It needs room."),
    ("LifeHistory", "Life, with a trail wherever a cell has lived."),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewPattern {
    /// The present rule, or any that needs no file.
    pub rule: String,
    /// Such as `:T40,30`, or empty for the plane.
    pub grid: String,
    pub cells: FirstCells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FirstCells {
    None,
    /// In the top-left corner, from where it crosses the board.
    Glider,
    Random,
}

impl Editor {
    /// The rules to offer, and the present rule and grid.
    pub(crate) fn choices(&self) -> Value {
        let Document { rule, topology, .. } = self.document();
        let grid = if topology.is_plane() { String::new() } else { topology.to_string() };
        let (sides, is_joined) = ([topology.width(), topology.height()], !topology.has_dead_border());
        let (name, rule) = (rule.name(), rule.to_string());
        json!({"rules": RULES, "rule": rule, "name": name, "grid": grid, "sides": sides, "isJoined": is_joined})
    }

    pub(crate) fn start_new(&mut self, NewPattern { rule, grid, cells }: NewPattern) -> Result<(), Refusal> {
        // The present rule may have come inside a file.
        let present = Some(self.document().rule.clone()).filter(|present| present.to_string() == rule);
        let rule: Rule = present.map_or_else(|| rule.parse(), Ok).map_err(|error| format!("{error}"))?;
        let grid: Topology = grid.parse().map_err(|error| format!("{error}"))?;
        let grid = rule.fit(grid).map_err(|error| format!("{error}"))?;

        let sides = [grid.width(), grid.height()];
        let [width, height] = sides.map(|side| side.unwrap_or(SOUP_SIDE).min(LARGEST_SOUP));
        let (name, source, at) = match cells {
            FirstCells::None => (None, "empty".into(), None),
            FirstCells::Glider if width.min(height) < 3 => {
                return Err("a glider needs a board of at least 3×3 cells".into());
            }
            FirstCells::Glider => (Some("glider"), "glider".into(), Some(Point::default())),
            FirstCells::Random => {
                let seed = self.seed.wrapping_add(self.next_number());
                (Some("random start"), format!("random:{width}x{height}:0.5:{seed}"), None)
            }
        };
        let mut options = self.read_options.clone();
        placement::apply(&mut options, Some(Rulestring { rule, topology: Some(grid) }), None, at)?;
        #[expect(
            clippy::disallowed_methods,
            reason = "a name or a recipe with a seed needs nothing from outside"
        )]
        let mut reading = options.resolve_text(&source).map_err(with_advice)?;
        let document = &mut reading.document;
        (document.name, document.author, document.comments) = (name.map(Into::into), None, Vec::new());
        self.open(reading, None)
    }
}
