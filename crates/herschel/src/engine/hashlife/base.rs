//! The bottom of the recursion: four leaves are laid on a sheet of 64×64 cells and stepped by the kernel.

use crate::kernel::woven::{self, Woven};
use crate::kernel::{Job, Logic, Scratch, Vector};
use crate::pattern::bitmap::SIDE;
use crate::pattern::{Bitmap, MAX_PLANES};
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

/// One thread's working memory.
pub(super) struct Sheets {
    pub result: [Leaf; MAX_PLANES],
    scratch: Scratch,
}

impl Default for Sheets {
    fn default() -> Self {
        Self { result: [Leaf::BLANK; MAX_PLANES], scratch: Scratch::default() }
    }
}

/// Puts the middle of four leaves, up to 16 generations on, in `sheets.result`.
pub(super) struct Run<'a> {
    pub quarters: [&'a [Leaf]; 4],
    pub generations: u32,
    pub odd: bool,
    pub sheets: &'a mut Sheets,
}

impl Job for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        let Self { quarters, generations, odd, sheets: Sheets { result, scratch } } = self;
        let planes = logic.planes();
        let on_sheet = |row| 2 * woven::place(row, 2 * SIDE, Vector::<S>::LEN / 2);
        let (mut sheet, mut other) = ([Woven::<128>::BLANK; MAX_PLANES], [Woven::<128>::BLANK; MAX_PLANES]);
        for (plane, sheet) in sheet[..planes].iter_mut().enumerate() {
            let [nw, ne, sw, se] =
                [&quarters[0][plane], &quarters[1][plane], &quarters[2][plane], &quarters[3][plane]];
            for row in 0..SIDE {
                (sheet.0[on_sheet(row)], sheet.0[on_sheet(row) + 1]) = (nw.0[word(row)], ne.0[word(row)]);
                (sheet.0[on_sheet(SIDE + row)], sheet.0[on_sheet(SIDE + row) + 1]) =
                    (sw.0[word(row)], se.0[word(row)]);
            }
        }
        for generation in 0..generations {
            woven::step(simd, logic, odd ^ (generation % 2 == 1), &sheet, &mut other, scratch);
            sheet[..planes].copy_from_slice(&other[..planes]);
        }
        for (sheet, result) in sheet[..planes].iter().zip(result) {
            for row in 0..SIDE {
                let at = on_sheet(SIDE / 2 + row);
                result.0[word(row)] = sheet.0[at] >> 16 | sheet.0[at + 1] << 16;
            }
        }
    }
}
