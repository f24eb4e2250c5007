//! The bottom of the recursion: four leaves are laid on a sheet of 64×64 cells and stepped by the kernel.

use super::store::Store;
use crate::kernel::woven::{self, Woven};
use crate::kernel::{Job, Logic, Scratch, Vector};
use crate::pattern::bitmap::SIDE;
use crate::pattern::{Bitmap, MAX_PLANES, Quad};
use fearless_simd::{Simd, SimdBase};

/// One plane of a leaf, in the order that is quickest to lay on a sheet.
pub(super) type Leaf = Woven<32>;

/// Where a row lies in a leaf.
const fn word(row: usize) -> usize {
    woven::place(row, SIDE, 4)
}

pub(super) fn pack(planes: &[Bitmap]) -> [Leaf; MAX_PLANES] {
    std::array::from_fn(|plane| planes.get(plane).map_or(Leaf::BLANK, |rows| Leaf::from_rows(rows, 4)))
}

pub(super) fn unpack(planes: &[Leaf]) -> Vec<Bitmap> {
    planes.iter().map(|plane| plane.to_rows(4)).collect()
}

/// Appends to `leaves` the planes of the middle of each quad, up to 16 generations on.
pub(super) struct Run<'a> {
    pub store: &'a Store,
    pub quads: &'a [Quad],
    pub generations: u32,
    pub odd: bool,
    pub leaves: &'a mut Vec<Leaf>,
    pub scratch: &'a mut Scratch,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        const AHEAD: usize = 2;
        let Self { store, quads, generations, odd, leaves, scratch } = self;
        let planes = logic.planes();
        let (mut sheet, mut other) = ([Sheet::BLANK; MAX_PLANES], [Sheet::BLANK; MAX_PLANES]);
        let prefetch = |quad: &Quad| quad.iter().for_each(|&leaf| store.prefetch_leaf(leaf));
        quads.iter().take(AHEAD).for_each(prefetch);
        for (at, quad) in quads.iter().enumerate() {
            quads.get(at + AHEAD).into_iter().for_each(prefetch);
            for (plane, sheet) in sheet[..planes].iter_mut().enumerate() {
                let leaf = |quarter: usize| &store.bitmaps(quad[quarter])[plane];
                *sheet = lay::<S>([leaf(0), leaf(1), leaf(2), leaf(3)]);
            }
            for generation in 0..generations {
                woven::step(simd, logic, odd ^ (generation % 2 == 1), &sheet, &mut other, scratch);
                sheet[..planes].copy_from_slice(&other[..planes]);
            }
            for sheet in &sheet[..planes] {
                leaves.push(middle::<S>(sheet));
            }
        }
    }
}

type Sheet = Woven<128>;

/// The word that holds the west half of a row. The east half is in the next.
#[inline(always)]
fn on_sheet<S: Simd>(row: usize) -> usize {
    2 * woven::place(row, 2 * SIDE, Vector::<S>::LEN / 2)
}

#[inline(always)]
fn lay<S: Simd>([nw, ne, sw, se]: [&Leaf; 4]) -> Sheet {
    let mut sheet = Sheet::BLANK;
    for row in 0..SIDE {
        let (upper, lower) = (on_sheet::<S>(row), on_sheet::<S>(SIDE + row));
        (sheet.0[upper], sheet.0[upper + 1]) = (nw.0[word(row)], ne.0[word(row)]);
        (sheet.0[lower], sheet.0[lower + 1]) = (sw.0[word(row)], se.0[word(row)]);
    }
    sheet
}

#[inline(always)]
fn middle<S: Simd>(sheet: &Sheet) -> Leaf {
    let mut leaf = Leaf::BLANK;
    for row in 0..SIDE {
        let at = on_sheet::<S>(SIDE / 2 + row);
        leaf.0[word(row)] = sheet.0[at] >> 16 | sheet.0[at + 1] << 16;
    }
    leaf
}
