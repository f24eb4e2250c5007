//! What a user asks.

use crate::error::refuse;
use crate::{SearchError, Speed, Symmetry};
use herschel::{Pattern, Rule, Topology};
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// What to search for. [`Search::new`](crate::Search::new) checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// The kind of pattern, and the room that it has.
    pub goal: Goal,
    /// A Life-like or isotropic rule with two states and no B0.
    #[serde(with = "as_text")]
    pub rule: Rule,
    /// The symmetry that a find has at least.
    #[serde(with = "as_text")]
    pub symmetry: Symmetry,
    /// The most cells in a find's sparsest phase.
    pub max_population: Option<u32>,
    /// How many finds to seek.
    pub wanted: Wanted,
}

impl Question {
    /// Asks for one find, in Conway's rule, with any symmetry and population.
    pub fn new(goal: Goal) -> Question {
        let wanted = Wanted::Count(1);
        Question { goal, rule: Rule::LIFE, symmetry: Symmetry::C1, max_population: None, wanted }
    }
}

/// A kind of pattern, and the room that it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// A pattern that stays in a box. With a period of 1 it is a still life.
    Oscillator {
        /// Its least period.
        period: u32,
        /// The box of all its phases, and what is known of generation 0.
        within: Drawing,
    },
    /// A spaceship that stays in a box until its period is over. It moves further along the height than the width.
    Spaceship {
        /// Its shift and least period.
        speed: Speed,
        /// The box, and what is known of generation 0.
        within: Drawing,
    },
    /// An orthogonal spaceship of any length.
    LongSpaceship {
        /// Its shift and least period.
        speed: Speed,
        /// The columns that hold all its phases.
        width: u32,
    },
    /// Cells that become a pattern.
    Parent {
        /// What they become.
        #[serde(with = "as_cells")]
        pattern: Pattern,
        /// The grid that the pattern lies on.
        #[serde(with = "as_text")]
        topology: Topology,
        /// How many generations that takes.
        generations: u32,
        /// How far beyond the pattern's box they may lie. `None` grows as needed, to 4 cells for each generation.
        margin: Option<u32>,
        /// Whether they may leave other cells too, outside the pattern's box.
        junk: bool,
    },
}

/// How many finds to seek. Two that differ only by place, phase or orientation are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wanted {
    /// The first so many.
    Count(u64),
    /// Every one.
    All,
    /// Ever smaller ones, until the last is proved to have the least population.
    Smallest,
}

/// A box of cells, each alive, dead or free. It is read from rows of `O`, `.` and `?`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drawing {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Row by row. It is empty if all are free.
    cells: Vec<Option<bool>>,
}

impl Drawing {
    /// A box in which every cell is free.
    pub fn free(width: u32, height: u32) -> Drawing {
        Drawing { width, height, cells: Vec::new() }
    }

    /// Whether a cell of the box is alive, if that is known.
    pub(crate) fn get(&self, x: i32, y: i32) -> Option<bool> {
        *self.cells.get(y as usize * self.width as usize + x as usize)?
    }

    pub(crate) fn is_free(&self) -> bool {
        self.cells.iter().all(Option::is_none)
    }
}

impl FromStr for Drawing {
    type Err = SearchError;

    /// Blank lines around the rows are skipped, and so are comments, which start with `!` or `#`.
    fn from_str(text: &str) -> Result<Drawing, SearchError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut rows: Vec<_> = lines.filter(|(_, line)| !line.starts_with(['!', '#'])).collect();
        while rows.pop_if(|(_, line)| line.is_empty()).is_some() {}
        let (mut cells, mut width, mut height) = (Vec::new(), 0, 0);
        for (number, line) in rows.into_iter().skip_while(|(_, line)| line.is_empty()) {
            for letter in line.chars() {
                cells.push(match letter {
                    'O' | 'o' | '*' => Some(true),
                    '.' => Some(false),
                    '?' => None,
                    _ => refuse!(
                        "line {number} of the drawing has {letter:?}: use O (alive), . (dead) and ? (free)"
                    ),
                });
            }
            if height > 0 && line.len() != width {
                refuse!(
                    "line {number} of the drawing has {} cells, but those above have {width}",
                    line.len()
                );
            }
            (width, height) = (line.len(), height + 1);
        }
        if cells.is_empty() {
            refuse!("the drawing is empty: it needs rows of O (alive), . (dead) and ? (free)");
        }
        Ok(Drawing { width: width.try_into().unwrap_or(u32::MAX), height, cells })
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use std::{fmt::Display, str::FromStr};

    pub fn serialize<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'a, T: FromStr<Err: Display>, D: Deserializer<'a>>(input: D) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(Error::custom)
    }
}

mod as_cells {
    use herschel::{Pattern, Point, State};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(pattern: &Pattern, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(pattern.cells_by_row())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Pattern, D::Error> {
        Vec::<(Point, State)>::deserialize(input).map(Pattern::from_cells)
    }
}
