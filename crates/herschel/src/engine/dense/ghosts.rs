//! Filling the cells just outside each piece, before each generation.
//!
//! A band posts the lines that ghosts copy from, and fills its own ghosts from the post when all of that has come.
//! Another band needs only one lane of a line, so it is sent just that word: memory that passes between cores
//! is slow.

use super::lines::{Column, Lines, MOST_LANES};
use super::walks::{Plane, Walk};
use crate::kernel::{Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};

/// Some bits of each lane of a line.
pub(super) type Mask = [u32; MOST_LANES];

/// How ghosts see a line: turned over, if a twisted edge shows it backwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct View {
    pub reverse_lanes: bool,
    pub reverse_bits: bool,
}

/// What is posted of a line: one lane of a view, or else all.
pub(super) type Letter = (View, Option<usize>);

/// Sets the bits of one of a route's masks in a line, from posted words that are rotated by so many bits.
pub(super) type Fill = (u32, u32);

/// All that passes from one band to one, perhaps the same. There is always a route back.
pub(super) struct Route {
    pub from: usize,
    pub to: usize,
    /// What is posted for each plane, after a blank line for dead ghosts and before one of padding.
    pub letters: Vec<Walk<Letter>>,
    pub fills: Vec<Walk<Fill>>,
    pub masks: Vec<Mask>,
    pub words_per_plane: usize,
    pub planes: usize,
    /// One for each parity of the date. A band is never two days ahead of one that it posts to, so the next
    /// generation can be posted while the last is being read.
    pub boxes: [PostBox; 2],
}

#[repr(align(128))]
pub(super) struct PostBox {
    date: AtomicU64,
    post: RwLock<Lines>,
}

impl PostBox {
    pub fn new(post: Lines) -> Self {
        Self { date: AtomicU64::new(0), post: RwLock::new(post) }
    }
}

impl Route {
    #[inline(always)]
    fn post_box(&self, date: u64) -> &PostBox {
        &self.boxes[date as usize % 2]
    }

    #[inline(always)]
    pub fn has_come(&self, date: u64) -> bool {
        self.post_box(date).date.load(Ordering::Acquire) == date
    }

    #[inline(always)]
    pub fn send<S: Simd>(&self, columns: &mut [Column], date: u64) {
        let (lanes, post_box) = (Vector::<S>::LEN, self.post_box(date));
        let mut post = post_box.post.write().unwrap_or_else(PoisonError::into_inner);
        for plane in 0..self.planes {
            let (post, plane) =
                (&mut post[plane * self.words_per_plane..], Plane { number: plane, of: self.planes, lanes });
            for walk in &self.letters {
                match walk.kind {
                    (View::PLAIN, Some(lane)) => {
                        walk.each(columns, plane, |line, word| post[word] = line[lane % lanes]);
                    }
                    (View::PLAIN, None) => {
                        walk.each(columns, plane, |line, word| {
                            post[word..word + lanes].copy_from_slice(line)
                        });
                    }
                    (view, lane) => walk.each(columns, plane, |line, word| {
                        let posted = lane.map_or(0..lanes, |lane| lane..lane + 1);
                        post[word..]
                            .iter_mut()
                            .zip(posted)
                            .for_each(|(word, lane)| *word = view.word(line, lane));
                    }),
                }
            }
        }
        drop(post);
        post_box.date.store(date, Ordering::Release);
    }

    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, columns: &mut [Column], date: u64) {
        let post = self.post_box(date).post.read().unwrap_or_else(PoisonError::into_inner);
        let lanes = Vector::<S>::LEN;
        for plane in 0..self.planes {
            let (post, plane) =
                (&post[plane * self.words_per_plane..], Plane { number: plane, of: self.planes, lanes });
            for walk in &self.fills {
                let (mask, rotate) = (load(simd, &self.masks[walk.kind.0 as usize], 0), walk.kind.1);
                walk.each(
                    columns,
                    plane,
                    #[inline(always)]
                    |line, word| {
                        let (old, from) = (load(simd, line, 0), load(simd, &post[word..word + lanes], 0));
                        let new = from << rotate | from >> (rotate.wrapping_neg() % 32);
                        store::<S>(line, 0, old ^ (old ^ new) & mask);
                    },
                );
            }
        }
    }
}

impl View {
    const PLAIN: View = View { reverse_lanes: false, reverse_bits: false };

    fn word(self, line: &[u32], lane: usize) -> u32 {
        let word = line[if self.reverse_lanes { line.len() - 1 - lane } else { lane }];
        if self.reverse_bits { word.reverse_bits() } else { word }
    }
}
