//! Leaves of 32×32 cells. Four are laid on a sheet of 64×64 cells and stepped by the kernel.

use crate::engine::hashlife::store::{Leaf, Store};
use crate::kernel::woven::{self, Woven};
use crate::kernel::{Job, Logic, Scratch, Vector};
use crate::pattern::bitmap::SIDE;
use crate::pattern::{Bitmap, MAX_PLANES, Quad};
use fearless_simd::{Bytes, Simd, SimdBase};

/// Where a row lies in a leaf, for vectors of so many words. Its rows are woven as a sheet's are, but in pairs.
const fn word(row: usize, lanes: usize) -> usize {
    let pair = match lanes {
        16 => woven::place(row / 2, SIDE / 2, 4),
        8 => woven::place(row / 2, SIDE / 2, 2),
        _ => row / 2,
    };
    2 * pair + row % 2
}

pub(super) fn pack(planes: &[Bitmap], lanes: usize) -> [Leaf; MAX_PLANES] {
    let mut leaves = [Leaf::BLANK; MAX_PLANES];
    for (leaf, rows) in leaves.iter_mut().zip(planes) {
        (0..SIDE).for_each(|row| leaf.0[word(row, lanes)] = rows[row]);
    }
    leaves
}

pub(super) fn unpack(planes: &[Leaf], lanes: usize) -> Vec<Bitmap> {
    planes.iter().map(|leaf| std::array::from_fn(|row| leaf.0[word(row, lanes)])).collect()
}

/// Up to 16 generations of some quads.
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
        let (mut sheet, mut other) = (&mut [Sheet::BLANK; MAX_PLANES], &mut [Sheet::BLANK; MAX_PLANES]);
        let prefetch = |quad: &Quad| quad.iter().for_each(|&leaf| store.prefetch_leaf(leaf));
        quads.iter().take(AHEAD).for_each(prefetch);
        for (at, quad) in quads.iter().enumerate() {
            quads.get(at + AHEAD).into_iter().for_each(prefetch);
            for (plane, sheet) in sheet[..planes].iter_mut().enumerate() {
                let leaf = |quarter: usize| &store.bitmaps(quad[quarter])[plane];
                *sheet = lay(simd, [leaf(0), leaf(1), leaf(2), leaf(3)]);
            }
            for generation in 0..generations {
                woven::step(simd, logic, odd ^ (generation % 2 == 1), sheet, other, scratch);
                // One plane fits in AVX-512's registers, where a copy is free and a pointer would force it out.
                if planes == 1 && Vector::<S>::LEN == 16 {
                    sheet[0] = other[0];
                } else {
                    std::mem::swap(&mut sheet, &mut other);
                }
            }
            for sheet in &sheet[..planes] {
                leaves.push(middle(simd, sheet));
            }
        }
    }
}

type Sheet = Woven<128>;

/// One vector from each of the four leaves makes four of the sheet.
#[inline(always)]
fn lay<S: Simd>(simd: S, [nw, ne, sw, se]: [&Leaf; 4]) -> Sheet {
    let mut sheet = Sheet::BLANK;
    for at in 0..SIDE / Vector::<S>::LEN {
        let north = nw.get(simd, at).interleave(ne.get(simd, at));
        let south = sw.get(simd, at).interleave(se.get(simd, at));
        for (first, north, south) in [(4 * at, north.0, south.0), (4 * at + 2, north.1, south.1)] {
            let (even, odd) = north.bitcast::<S::u64s>().deinterleave(south.bitcast::<S::u64s>());
            sheet.set::<S>(first, even.bitcast());
            sheet.set::<S>(first + 1, odd.bitcast());
        }
    }
    sheet
}

#[inline(always)]
fn middle<S: Simd>(simd: S, sheet: &Sheet) -> Leaf {
    let (mut leaf, half) = (Leaf::BLANK, Vector::<S>::LEN / 2);
    let vectors = 2 * SIDE / half;
    for pair in 0..vectors / 2 {
        let row = SIDE / 2 + 2 * pair;
        let even = sheet.get(simd, row % vectors).bitcast::<S::u64s>();
        let odd = sheet.get(simd, row % vectors + 1).bitcast::<S::u64s>();
        let both: Vector<S> = (even >> 16 & u64::from(u32::MAX) | odd >> 16 << 32).bitcast();
        leaf.0[pair * half..][..half].copy_from_slice(&both.as_slice()[row / vectors * 2..][..half]);
    }
    leaf
}
