//! Catagolue's soups: 256 cells from the SHA-256 digest of a seed, and their images under a symmetry.

use super::start::Start;
use crate::geometry::Transform::{self, *};
use crate::pattern::bitmap::{self, BLANK};
use crate::pattern::{Bitmap, Pattern};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// One of Catagolue's symmetries or shapes of a soup. The default is `C1`, a square with no symmetry.
///
/// Its names for searches on a GPU, which have `G` for `C` and `H` for `D`, are read as those of the same soups.
///
/// ```
/// use herschel::Symmetry;
///
/// let symmetry: Symmetry = "D8_4".parse()?;
/// assert_eq!(symmetry.soup("example").bounds().unwrap().width, 32.into());
/// # Ok::<(), herschel::SymmetryError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symmetry {
    name: &'static str,
    group: &'static [Transform],
    /// Whether the centre lies on a column of cells, not between two, and likewise on a row.
    on_cells: (bool, bool),
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Square,
    /// The digest in this many rows.
    Strip(usize),
    /// The square and its mirror image, with an empty row between them. The image is moved sideways by this much.
    Gutter(i64),
    Supplied,
}

/// The text names no symmetry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no symmetry {0:?}; choose one of {names}", names = Vec::from_iter(Symmetry::ALL.iter().map(|known| known.name)).join(", "))]
pub struct SymmetryError(String);

const HALF_TURN: &[Transform] = &[Identity, Rot180];
const QUARTER_TURNS: &[Transform] = &[Identity, Rot180, Rot90, Rot270];
const AXES: &[Transform] = &[Identity, Rot180, FlipX, FlipY];
const DIAGONALS: &[Transform] = &[Identity, Rot180, Transpose, AntiTranspose];

/// The side of the digest's square, which is the south-east quarter of a bitmap.
const QUARTER: usize = 16;

impl Symmetry {
    /// Catagolue's name for a census of patterns that are [supplied](super::Haul::search_texts). Its soups are empty.
    pub const STDIN: Symmetry = Self::shaped("stdin", Shape::Supplied);

    /// All those whose soups come from seeds, `C1` first.
    pub const ALL: &[Symmetry] = &[
        Self::new("C1", &[Identity], (false, false)),
        Self::new("C2_1", HALF_TURN, (true, true)),
        Self::new("C2_2", HALF_TURN, (false, true)),
        Self::new("C2_4", HALF_TURN, (false, false)),
        Self::new("C4_1", QUARTER_TURNS, (true, true)),
        Self::new("C4_4", QUARTER_TURNS, (false, false)),
        Self::new("D2_+1", &[Identity, FlipY], (false, true)),
        Self::new("D2_+2", &[Identity, FlipY], (false, false)),
        Self::new("D2_x", &[Identity, Transpose], (false, false)),
        Self::new("D4_+1", AXES, (true, true)),
        Self::new("D4_+2", AXES, (false, true)),
        Self::new("D4_+4", AXES, (false, false)),
        Self::new("D4_x1", DIAGONALS, (true, true)),
        Self::new("D4_x4", DIAGONALS, (false, false)),
        Self::new("D8_1", &Transform::ALL, (true, true)),
        Self::new("D8_4", &Transform::ALL, (false, false)),
        Self::shaped("8x32", Shape::Strip(8)),
        Self::shaped("4x64", Shape::Strip(4)),
        Self::shaped("2x128", Shape::Strip(2)),
        Self::shaped("1x256", Shape::Strip(1)),
        Self::shaped("D2_+1_gO1s0", Shape::Gutter(0)),
        Self::shaped("D2_+1_gO1s1", Shape::Gutter(1)),
        Self::shaped("D2_+1_gO1s2", Shape::Gutter(2)),
    ];

    const fn new(name: &'static str, group: &'static [Transform], on_cells: (bool, bool)) -> Self {
        Self { name, group, on_cells, shape: Shape::Square }
    }

    const fn shaped(name: &'static str, shape: Shape) -> Self {
        Self { shape, ..Self::new(name, &[Identity], (false, false)) }
    }

    /// The soup of a seed. The digest's cells start at (0, 0), and their images lie left of and above them.
    pub fn soup(&self, seed: &str) -> Pattern {
        self.start(seed).pattern(0, 0)
    }

    pub(super) fn start(&self, seed: &str) -> Start {
        const CORNER: i64 = -(QUARTER as i64);
        Start(match self.shape {
            Shape::Square => vec![(0, [CORNER; 2], self.bitmap(seed))],
            Shape::Gutter(skew) => {
                let half = self.bitmap(seed);
                vec![(0, [CORNER; 2], half), (0, [CORNER - skew, CORNER - 1], self.image(half, FlipY))]
            }
            Shape::Strip(height) => {
                let (digest, columns) = (Sha256::digest(seed), 8 / height);
                let mut squares = Vec::from_iter((0..columns).map(|at| (0, [32 * at as i64, 0], BLANK)));
                for (at, &bytes) in digest.as_chunks().0.iter().enumerate() {
                    squares[at % columns].2[at / columns] = u32::from_be_bytes(bytes).reverse_bits();
                }
                squares
            }
            Shape::Supplied => Vec::new(),
        })
    }

    fn bitmap(&self, seed: &str) -> Bitmap {
        let mut digest = BLANK;
        for (row, bytes) in digest[QUARTER..].iter_mut().zip(Sha256::digest(seed).chunks_exact(2)) {
            *row = u32::from(u16::from_be_bytes([bytes[0], bytes[1]])).reverse_bits();
        }
        // Catagolue's search program once laid C2_2 the other way, and only its `l_` seeds still do.
        if self.name == "C2_2" && !seed.starts_with("l_") {
            digest = bitmap::transpose(digest);
        }
        // A diagonal mirror keeps the triangle above it. With both diagonals the lower one fills the gaps.
        if self.group.contains(&Transpose) {
            let lower = std::array::from_fn(|y| digest[y] & u32::MAX >> (bitmap::SIDE - 1 - y));
            digest = std::array::from_fn(|y| digest[y] & u32::MAX << y);
            if self.group == DIAGONALS {
                return united([self.orbit(digest, Identity), self.orbit(lower, FlipY)]);
            }
        }
        self.orbit(digest, Identity)
    }

    /// The images of the south-east quarter under each of the group's transforms, followed by `then`.
    fn orbit(&self, quarter: Bitmap, then: Transform) -> Bitmap {
        united(self.group.iter().map(|&transform| self.image(self.image(quarter, transform), then)))
    }

    fn image(&self, rows: Bitmap, transform: Transform) -> Bitmap {
        let (_, negate_x, negate_y) = transform.steps();
        let mut rows = bitmap::transformed(rows, transform);
        rows.rotate_right(usize::from(negate_y && self.on_cells.1));
        rows.map(|row| row << u32::from(negate_x && self.on_cells.0))
    }
}

fn united(bitmaps: impl IntoIterator<Item = Bitmap>) -> Bitmap {
    bitmaps.into_iter().fold(BLANK, |all, more| bitmap::occupied(&[all, more]))
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for Symmetry {
    type Err = SymmetryError;
    fn from_str(text: &str) -> Result<Self, SymmetryError> {
        let name = match text.trim().split_at_checked(1) {
            Some(("G" | "g", rest)) => format!("C{rest}"),
            Some(("H" | "h", rest)) => format!("D{rest}"),
            _ => text.trim().into(),
        };
        let known = Self::ALL
            .iter()
            .chain([&Self::STDIN])
            .copied()
            .find(|known| known.name.eq_ignore_ascii_case(&name));
        known.ok_or_else(|| SymmetryError(text.into()))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
