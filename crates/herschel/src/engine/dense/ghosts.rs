//! Filling the cells just outside each piece, before each generation.
//!
//! A band posts the lines that ghosts copy from, and after all have met, fills its own ghosts from the post.
//! Another band needs only one lane of a line, so it is sent just that word: memory that passes between cores
//! is slow.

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
    /// What is posted for each plane, after a blank line for dead ghosts and before one of padding.
    pub lines: Vec<View>,
    pub words: Vec<(View, usize)>,
    pub fills: Vec<Fill>,
    pub masks: Vec<Mask>,
    pub words_per_plane: usize,
    pub planes: usize,
    /// One for each parity, so that the next generation can be posted while the last is being read.
    pub boxes: [PostBox; 2],
}

#[repr(align(128))]
pub(super) struct PostBox(pub RwLock<Lines>);

impl Route {
    #[inline(always)]
    pub fn send<S: Simd>(&self, columns: &[Column], plane_len: usize, odd: bool) {
        let mut post = self.boxes[usize::from(odd)].0.write().unwrap_or_else(PoisonError::into_inner);
        let lanes = Vector::<S>::LEN;
        for (plane, post) in post.chunks_exact_mut(self.words_per_plane).take(self.planes).enumerate() {
            let (lines, words) = post[lanes..].split_at_mut(self.lines.len() * lanes);
            let line = |View { spot: (column, row), .. }| {
                &columns[column as usize][(plane * plane_len + row as usize) * lanes..][..lanes]
            };
            for (posted, &view) in lines.chunks_exact_mut(lanes).zip(&self.lines) {
                posted.copy_from_slice(line(view));
                if view.reverse_lanes {
                    posted.reverse();
                }
                if view.reverse_bits {
                    posted.iter_mut().for_each(|word| *word = word.reverse_bits());
                }
            }
            for (posted, &(view, lane)) in words.iter_mut().zip(&self.words) {
                let word = line(view)[if view.reverse_lanes { lanes - 1 - lane } else { lane }];
                *posted = if view.reverse_bits { word.reverse_bits() } else { word };
            }
        }
    }

    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, columns: &mut [Column], plane_len: usize, odd: bool) {
        let post = self.boxes[usize::from(odd)].0.read().unwrap_or_else(PoisonError::into_inner);
        let masks = &self.masks[..];
        for plane in 0..self.planes {
            let (words, first_row) = (&post[plane * self.words_per_plane..], plane * plane_len);
            for &Fill { to, word, rotate, mask } in &self.fills {
                let (from, mask) =
                    (load(simd, &words[word as usize..], 0), load(simd, &masks[mask as usize], 0));
                let (column, row) = (&mut columns[to.0 as usize], first_row + to.1 as usize);
                let (old, new) =
                    (load(simd, column, row), from << rotate | from >> (rotate.wrapping_neg() % 32));
                store::<S>(column, row, old ^ (old ^ new) & mask);
            }
        }
    }
}
