//! Squares whose rows are interleaved across a few vectors.
//!
//! With K vectors, lane l of vector j holds row K·l + j. The row below any row is then in the same lane of the next
//! vector, and only between the last vector and the first must lanes move. Rows wrap round and columns fall off, so
//! each generation invalidates one more ring of cells at the square's edge.

use super::{Logic, Scratch, Strip, Vector};
use crate::pattern::Bitmap;
use fearless_simd::{Bytes, Simd, SimdBase};

/// One plane of a square of 32 cells a side in 32 words, or of 64 a side in 128.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Interleaved<const WORDS: usize>(pub [u32; WORDS]);

/// The index of a row, when `rows` rows are interleaved across vectors of `lanes` rows each.
#[inline(always)]
pub(crate) const fn place(row: usize, rows: usize, lanes: usize) -> usize {
    let vectors = rows / lanes;
    row % vectors * lanes + row / vectors
}

impl<const WORDS: usize> Interleaved<WORDS> {
    pub const BLANK: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, vector: usize) -> Vector<S> {
        super::load(simd, &self.0, vector)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, vector: usize, cells: Vector<S>) {
        super::store::<S>(&mut self.0, vector, cells);
    }
}

impl Default for Interleaved<32> {
    fn default() -> Self {
        Self::BLANK
    }
}

impl Interleaved<32> {
    #[inline(always)]
    pub fn from_rows(rows: &Bitmap, lanes: usize) -> Self {
        let mut interleaved = Self::BLANK;
        match lanes {
            16 => (0..32).for_each(|y| interleaved.0[place(y, 32, 16)] = rows[y]),
            8 => (0..32).for_each(|y| interleaved.0[place(y, 32, 8)] = rows[y]),
            _ => (0..32).for_each(|y| interleaved.0[place(y, 32, 4)] = rows[y]),
        }
        interleaved
    }

    #[inline(always)]
    pub fn to_rows(self, lanes: usize) -> Bitmap {
        match lanes {
            16 => std::array::from_fn(|y| self.0[place(y, 32, 16)]),
            8 => std::array::from_fn(|y| self.0[place(y, 32, 8)]),
            _ => std::array::from_fn(|y| self.0[place(y, 32, 4)]),
        }
    }
}

/// Takes the planes of a square from one generation to the next.
#[inline(always)]
pub(crate) fn step<S: Simd, const WORDS: usize>(
    simd: S,
    logic: &impl Logic,
    odd: bool,
    from: &[Interleaved<WORDS>],
    to: &mut [Interleaved<WORDS>],
    scratch: &mut Scratch,
) {
    logic.step(simd, odd, &mut Square { simd, from, to }, scratch);
}

struct Square<'a, S, const WORDS: usize> {
    simd: S,
    from: &'a [Interleaved<WORDS>],
    to: &'a mut [Interleaved<WORDS>],
}

impl<S: Simd, const WORDS: usize> Strip<S> for Square<'_, S, WORDS> {
    const LONGEST: usize = WORDS / Vector::<S>::LEN;
    const WRAP: Option<RowWidth> = Some(RowWidth::of(WORDS));

    #[inline(always)]
    fn len(&self) -> usize {
        Self::LONGEST
    }

    #[inline(always)]
    fn row(&self, plane: usize, row: usize) -> [Vector<S>; 3] {
        let cells = self.from[plane].get(self.simd, (row + Self::LONGEST - 1) % Self::LONGEST);
        let width = RowWidth::of(WORDS);
        let wraps = row == 0 || row > Self::LONGEST;
        width.with_neighbours::<S>(if wraps { width.wrapped::<S>(cells, row == 0) } else { cells })
    }

    #[inline(always)]
    fn put(&mut self, plane: usize, row: usize, cells: Vector<S>) {
        self.to[plane].set::<S>(row - 1, cells);
    }
}

/// How many cells a row has.
#[derive(Clone, Copy)]
pub(crate) enum RowWidth {
    Of32,
    Of64,
}

impl RowWidth {
    const fn of(words: usize) -> RowWidth {
        if words == 32 { RowWidth::Of32 } else { RowWidth::Of64 }
    }

    /// Rotates lanes: `down` turns the last vector into the row above the first, and otherwise the first becomes the
    /// row below the last.
    #[inline(always)]
    pub fn wrapped<S: Simd>(self, cells: Vector<S>, down: bool) -> Vector<S> {
        match self {
            RowWidth::Of32 => rotated::<S, _>(cells, down),
            RowWidth::Of64 => rotated::<S, _>(cells.bitcast::<S::u64s>(), down).bitcast(),
        }
    }

    #[inline(always)]
    fn with_neighbours<S: Simd>(self, cells: Vector<S>) -> [Vector<S>; 3] {
        let rows = cells.bitcast::<S::u64s>();
        match self {
            RowWidth::Of32 => [cells << 1, cells, cells >> 1],
            RowWidth::Of64 => [(rows << 1).bitcast(), cells, (rows >> 1).bitcast()],
        }
    }
}

#[inline(always)]
fn rotated<S: Simd, V: SimdBase<S>>(cells: V, down: bool) -> V {
    match (down, V::LEN) {
        (false, _) | (_, 2) => cells.slide::<1>(cells),
        (_, 4) => cells.slide::<3>(cells),
        (_, 8) => cells.slide::<7>(cells),
        _ => cells.slide::<15>(cells),
    }
}
