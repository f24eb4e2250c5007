//! Filling the cells just outside each piece, before each generation.
//!
//! A band posts the lines that ghosts copy from, and after all have met, fills its own ghosts from the post.
//! Another band needs only one bit in each word of a line, so 32 such lines are packed into one: memory that
//! passes between cores is slow.

use super::LANES;
use super::band::{Column, Line};
use fearless_simd::{Simd, SimdBase, u32x16};
use std::sync::{PoisonError, RwLock};

/// A line's column and row, ghosts included.
pub(super) type Spot = (u32, u32);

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

/// Sets the bits of a mask in a line from the 16 posted words that start at `word`, rotated.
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
    pub masks: Vec<Line>,
    /// The lines for each plane: a blank one for dead ghosts, the letters, and one of padding.
    pub lines: usize,
    /// One for each parity, so that the next generation can be posted while the last is being read.
    pub boxes: [PostBox; 2],
}

#[repr(align(128))]
pub(super) struct PostBox(pub RwLock<Vec<Line>>);

#[inline(always)]
fn blend<S: Simd>(simd: S, line: &mut Line, from: u32x16<S>, rotate: u32, mask: u32x16<S>) {
    let (old, new) =
        (u32x16::from_slice(simd, &line.0), from << rotate | from >> (rotate.wrapping_neg() % 32));
    (old ^ (old ^ new) & mask).store_slice(&mut line.0);
}

impl Route {
    #[inline(always)]
    pub fn send<S: Simd>(&self, simd: S, columns: &[Column], plane_len: usize, odd: bool) {
        let mut post = self.boxes[usize::from(odd)].0.write().unwrap_or_else(PoisonError::into_inner);
        for (plane, lines) in post.chunks_exact_mut(self.lines).enumerate() {
            for &Letter { view, line, rotate, bits } in &self.letters {
                let mut words = columns[view.spot.0 as usize][plane * plane_len + view.spot.1 as usize].0;
                if view.reverse_lanes {
                    words.reverse();
                }
                if view.reverse_bits {
                    words.iter_mut().for_each(|word| *word = word.reverse_bits());
                }
                blend(
                    simd,
                    &mut lines[line as usize],
                    u32x16::from_slice(simd, &words),
                    rotate,
                    u32x16::splat(simd, bits),
                );
            }
        }
    }

    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, columns: &mut [Column], plane_len: usize, odd: bool) {
        let post = self.boxes[usize::from(odd)].0.read().unwrap_or_else(PoisonError::into_inner);
        let masks = &self.masks[..];
        for (plane, lines) in post.chunks_exact(self.lines).enumerate() {
            let words: &[u32] = bytemuck::cast_slice(lines);
            for &Fill { to, word, rotate, mask } in &self.fills {
                let line = &mut columns[to.0 as usize][plane * plane_len + to.1 as usize];
                let from = u32x16::from_slice(simd, &words[word as usize..][..LANES]);
                blend(simd, line, from, rotate, u32x16::from_slice(simd, &masks[mask as usize].0));
            }
        }
    }
}
