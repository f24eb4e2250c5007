//! Filling the cells just outside each piece, before each generation.
//!
//! A band posts the lines that ghosts copy from, and after all have met, fills its own ghosts from the post.
//! Another band needs only one bit in each word of a line, so 32 such lines are packed into one: memory that
//! passes between cores is slow.

use super::lines::{Column, Lines, MOST_LANES};
use crate::kernel::{Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::sync::{PoisonError, RwLock};

/// A line's column and row, ghosts included.
pub(super) type Spot = (u32, u32);

/// Some bits of each lane of a line.
pub(super) type Mask = [u32; MOST_LANES];

/// A line as ghosts see it: turned over, if a twisted edge shows it backwards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub spot: Spot,
    pub reverse_lanes: bool,
    pub reverse_bits: bool,
}

/// Sets the `bits` of each word in a posted `line` from a view, rotated.
pub(super) struct Letter {
    pub view: View,
    pub line: u32,
    pub rotate: u32,
    pub bits: u32,
}

/// Sets the bits of a mask in a line from the posted words that start at `word`, rotated.
pub(super) struct Fill {
    pub to: Spot,
    pub word: u32,
    pub rotate: u32,
    pub mask: u32,
}

/// All that passes from one band to one, perhaps the same.
#[repr(align(128))]
pub(super) struct Route {
    pub from: usize,
    pub to: usize,
    pub letters: Vec<Letter>,
    pub fills: Vec<Fill>,
    pub masks: Vec<Mask>,
    /// The lines for each plane: a blank one for dead ghosts, the letters, and one of padding.
    pub lines: usize,
    pub planes: usize,
    /// One for each parity, so that the next generation can be posted while the last is being read.
    pub boxes: [PostBox; 2],
}

#[repr(align(128))]
pub(super) struct PostBox(pub RwLock<Lines>);

#[inline(always)]
fn blend<S: Simd>(simd: S, lines: &mut [u32], line: usize, from: Vector<S>, rotate: u32, mask: Vector<S>) {
    let (old, new) = (load(simd, lines, line), from << rotate | from >> (rotate.wrapping_neg() % 32));
    store::<S>(lines, line, old ^ (old ^ new) & mask);
}

impl Route {
    #[inline(always)]
    pub fn send<S: Simd>(&self, simd: S, columns: &[Column], plane_len: usize, odd: bool) {
        let mut post = self.boxes[usize::from(odd)].0.write().unwrap_or_else(PoisonError::into_inner);
        let post = &mut post[..];
        for plane in 0..self.planes {
            let (first_line, first_row) = (plane * self.lines, plane * plane_len);
            for &Letter { view, line, rotate, bits } in &self.letters {
                let mut cells = load(simd, &columns[view.spot.0 as usize], first_row + view.spot.1 as usize);
                if view.reverse_lanes {
                    cells.as_mut_slice().reverse();
                }
                if view.reverse_bits {
                    cells.as_mut_slice().iter_mut().for_each(|word| *word = word.reverse_bits());
                }
                if bits == u32::MAX {
                    store::<S>(post, first_line + line as usize, cells);
                } else {
                    blend(
                        simd,
                        post,
                        first_line + line as usize,
                        cells,
                        rotate,
                        Vector::<S>::splat(simd, bits),
                    );
                }
            }
        }
    }

    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, columns: &mut [Column], plane_len: usize, odd: bool) {
        let post = self.boxes[usize::from(odd)].0.read().unwrap_or_else(PoisonError::into_inner);
        let masks = &self.masks[..];
        for plane in 0..self.planes {
            let (words, first_row) = (&post[plane * self.lines * Vector::<S>::LEN..], plane * plane_len);
            for &Fill { to, word, rotate, mask } in &self.fills {
                let (from, mask) =
                    (load(simd, &words[word as usize..], 0), load(simd, &masks[mask as usize], 0));
                blend(simd, &mut columns[to.0 as usize], first_row + to.1 as usize, from, rotate, mask);
            }
        }
    }
}
