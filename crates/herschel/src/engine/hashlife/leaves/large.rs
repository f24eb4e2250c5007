//! Leaves of 32×32 cells. Four are joined into a square of 64×64 cells, which the kernel steps.

use crate::engine::hashlife::store::{Leaf, Store};
use crate::kernel::interleaved::{self, Interleaved};
use crate::kernel::{KernelJob, Logic, Scratch, Vector};
use crate::pattern::bitmap::SIDE;
use crate::pattern::{Bitmap, MAX_PLANES, Quad};
use fearless_simd::{Bytes, Simd, SimdBase};

/// The index of a row in a leaf, for vectors of `lanes` words. Rows are interleaved in pairs.
const fn word(row: usize, lanes: usize) -> usize {
    let pair = match lanes {
        16 => interleaved::place(row / 2, SIDE / 2, 4),
        8 => interleaved::place(row / 2, SIDE / 2, 2),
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

pub(super) fn unpack(leaf: &Leaf, lanes: usize) -> Bitmap {
    std::array::from_fn(|row| leaf.0[word(row, lanes)])
}

/// The rows of a whole square, from what [`StepLeaves`] gives.
pub(super) fn unpack_whole(words: &[Leaf], lanes: usize) -> [u64; 2 * SIDE] {
    let place = |row| match lanes {
        16 => interleaved::place(row, 2 * SIDE, 8),
        8 => interleaved::place(row, 2 * SIDE, 4),
        _ => interleaved::place(row, 2 * SIDE, 2),
    };
    let word = |at: usize| u64::from(words[at / SIDE].0[at % SIDE]);
    std::array::from_fn(|row| word(2 * place(row)) | word(2 * place(row) + 1) << 32)
}

/// Steps each quad of leaves by up to 16 generations.
pub(super) struct StepLeaves<'a> {
    pub store: &'a Store,
    pub quads: &'a [Quad],
    pub generations: u32,
    pub odd: bool,
    /// Whether to give each whole square, as four leaves' worth of words, in place of its middle.
    pub whole: bool,
    pub leaves: &'a mut Vec<Leaf>,
    pub scratch: &'a mut Scratch,
}

impl KernelJob for StepLeaves<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &impl Logic) {
        const PREFETCH_DISTANCE: usize = 2;
        let Self { store, quads, generations, odd, whole, leaves, scratch } = self;
        let planes = logic.planes();
        let (mut square, mut other) =
            (&mut [Square64::BLANK; MAX_PLANES], &mut [Square64::BLANK; MAX_PLANES]);
        let prefetch = |quad: &Quad| quad.iter().for_each(|&leaf| store.prefetch_leaf(leaf));
        quads.iter().take(PREFETCH_DISTANCE).for_each(prefetch);
        for (at, quad) in quads.iter().enumerate() {
            quads.get(at + PREFETCH_DISTANCE).into_iter().for_each(prefetch);
            for (plane, square) in square[..planes].iter_mut().enumerate() {
                let leaf = |quarter: usize| &store.bitmaps(quad[quarter])[plane];
                *square = join_leaves(simd, [leaf(0), leaf(1), leaf(2), leaf(3)]);
            }
            for generation in 0..generations {
                interleaved::step(simd, logic, odd ^ (generation % 2 == 1), square, other, scratch);
                // One plane fits in AVX-512's registers. Copying it there is free, whereas swapping pointers would
                // spill it to memory.
                if planes == 1 && Vector::<S>::LEN == 16 {
                    square[0] = other[0];
                } else {
                    std::mem::swap(&mut square, &mut other);
                }
            }
            for square in &square[..planes] {
                if whole {
                    leaves.extend(square.0.as_chunks().0.iter().map(|&words| Interleaved(words)));
                } else {
                    leaves.push(middle(simd, square));
                }
            }
        }
    }
}

type Square64 = Interleaved<128>;

/// Joins four leaves into one square. One vector from each gives four of the square's.
#[inline(always)]
fn join_leaves<S: Simd>(simd: S, [nw, ne, sw, se]: [&Leaf; 4]) -> Square64 {
    let mut square = Square64::BLANK;
    for at in 0..SIDE / Vector::<S>::LEN {
        let north = nw.get(simd, at).interleave(ne.get(simd, at));
        let south = sw.get(simd, at).interleave(se.get(simd, at));
        for (first, north, south) in [(4 * at, north.0, south.0), (4 * at + 2, north.1, south.1)] {
            let (even, odd) = north.bitcast::<S::u64s>().deinterleave(south.bitcast::<S::u64s>());
            square.set::<S>(first, even.bitcast());
            square.set::<S>(first + 1, odd.bitcast());
        }
    }
    square
}

#[inline(always)]
fn middle<S: Simd>(simd: S, square: &Square64) -> Leaf {
    let (mut leaf, half) = (Leaf::BLANK, Vector::<S>::LEN / 2);
    let vectors = 2 * SIDE / half;
    for pair in 0..vectors / 2 {
        let row = SIDE / 2 + 2 * pair;
        let even = square.get(simd, row % vectors).bitcast::<S::u64s>();
        let odd = square.get(simd, row % vectors + 1).bitcast::<S::u64s>();
        let both: Vector<S> = (even >> 16 & u64::from(u32::MAX) | odd >> 16 << 32).bitcast();
        leaf.0[pair * half..][..half].copy_from_slice(&both.as_slice()[row / vectors * 2..][..half]);
    }
    leaf
}
