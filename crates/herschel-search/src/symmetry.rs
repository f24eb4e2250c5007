//! Symmetries, by name and as maps on cells.

use crate::error::refuse;
use crate::{Cell, SearchError};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A symmetry about the middle of a box or a width. It is read and printed as `C1`, `D2_+`, `glide` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Symmetry {
    /// None.
    #[default]
    C1,
    /// A half turn.
    C2,
    /// A quarter turn.
    C4,
    /// `D2_+`: a mirror between left and right.
    D2Plus,
    /// `D2_x`: a mirror along the diagonal from the top left.
    D2Cross,
    /// `D4_+`: mirrors between left and right, and between top and bottom.
    D4Plus,
    /// `D4_x`: mirrors along both diagonals.
    D4Cross,
    /// All the symmetries of a square.
    D8,
    /// A spaceship that is its own mirror image after half its period.
    Glide,
    /// A spaceship with `D2_+` whose middle column stays empty.
    Gutter,
}

impl Symmetry {
    /// Each symmetry with its name.
    pub const ALL: [(Symmetry, &str); 10] = [
        (Symmetry::C1, "C1"),
        (Symmetry::C2, "C2"),
        (Symmetry::C4, "C4"),
        (Symmetry::D2Plus, "D2_+"),
        (Symmetry::D2Cross, "D2_x"),
        (Symmetry::D4Plus, "D4_+"),
        (Symmetry::D4Cross, "D4_x"),
        (Symmetry::D8, "D8"),
        (Symmetry::Glide, "glide"),
        (Symmetry::Gutter, "gutter"),
    ];

    /// The maps under which each phase is unchanged, in a box at the origin: the whole group but the identity.
    pub(crate) fn maps(self, width: i32, height: i32) -> Vec<Map> {
        // Each is 1 to flip x, plus 2 to flip y, plus 4 to swap them first.
        let members: &[u8] = match self {
            Symmetry::C1 | Symmetry::Glide => &[],
            Symmetry::C2 => &[3],
            Symmetry::C4 => &[3, 5, 6],
            Symmetry::D2Plus | Symmetry::Gutter => &[1],
            Symmetry::D2Cross => &[4],
            Symmetry::D4Plus => &[1, 2, 3],
            Symmetry::D4Cross => &[3, 4, 7],
            Symmetry::D8 => &[1, 2, 3, 4, 5, 6, 7],
        };
        let map = |member: &u8| {
            let [flip_x, flip_y, swap] = [1, 2, 4].map(|bit| member & bit != 0);
            let offset = (i32::from(flip_x) * (width - 1), i32::from(flip_y) * (height - 1));
            Map { swap, flip_x, flip_y, offset }
        };
        members.iter().map(map).collect()
    }
}

impl FromStr for Symmetry {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Symmetry, SearchError> {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let Some((symmetry, _)) = Symmetry::ALL.into_iter().find(|(_, name)| plain(name) == plain(text))
        else {
            refuse!("the symmetries are {}", Symmetry::ALL.map(|(_, name)| name).join(", "));
        };
        Ok(symmetry)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Symmetry::ALL[*self as usize].1)
    }
}

/// A map of the plane: swap x and y, then negate them, then add the offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Map {
    pub swap: bool,
    pub flip_x: bool,
    pub flip_y: bool,
    pub offset: Cell,
}

impl Map {
    pub fn shift(offset: Cell) -> Map {
        Map { offset, ..Map::default() }
    }

    /// The glide reflections along the middle of a box that make a shift when done twice. An odd diagonal shift has
    /// two, one on each side of the diagonal.
    pub fn glides(width: i32, (dx, dy): Cell) -> Vec<Map> {
        if dx == 0 {
            return vec![Map { flip_x: true, ..Map::shift((width - 1, dy / 2)) }];
        }
        let mut offsets = vec![(dx / 2, dx - dx / 2), (dx - dx / 2, dx / 2)];
        offsets.dedup();
        let glide = |(x, y): Cell| match dx == dy {
            true => Map { swap: true, ..Map::shift((x, y)) },
            false => Map { swap: true, flip_x: true, flip_y: true, offset: (width - 1 + x, width - 1 - y) },
        };
        offsets.into_iter().filter(|_| dx.abs() == dy.abs()).map(glide).collect()
    }

    /// The images of some cells, sorted.
    pub fn image(&self, cells: &[Cell]) -> Vec<Cell> {
        let mut image: Vec<_> = cells.iter().map(|&cell| self.apply(cell)).collect();
        image.sort_unstable();
        image
    }

    /// Whether a pattern and its image move the same way.
    pub fn keeps(&self, shift: Cell) -> bool {
        Map { offset: (0, 0), ..*self }.apply(shift) == shift
    }

    pub fn apply(&self, (x, y): Cell) -> Cell {
        let (x, y) = if self.swap { (y, x) } else { (x, y) };
        (self.offset.0 + if self.flip_x { -x } else { x }, self.offset.1 + if self.flip_y { -y } else { y })
    }
}
