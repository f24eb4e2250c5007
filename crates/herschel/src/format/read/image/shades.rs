//! From shades of grey to cells. All of it is in integers, so that every machine gets the same cells.

use crate::geometry::Rect;
use crate::pattern::Pattern;

const HALF: u8 = 128;

/// Rows of ink, from 0 for a dead cell to 255 for a live one. Neither side is 0.
pub(crate) struct Shades {
    pub width: usize,
    pub height: usize,
    pub ink: Vec<u8>,
}

impl Shades {
    /// Each new pixel is the mean of the area that it covers.
    pub(super) fn scaled(self, width: usize, height: usize) -> Shades {
        if (width, height) == (self.width, self.height) {
            return self;
        }
        let area = (self.width * self.height) as u64;
        let (mut ink, mut sums) = (Vec::with_capacity(width * height), vec![0; self.width]);
        for y in 0..height {
            sums.fill(0);
            for (row, share) in covered(y, height, self.height) {
                let row = &self.ink[row * self.width..][..self.width];
                sums.iter_mut().zip(row).for_each(|(sum, &ink)| *sum += share * u32::from(ink));
            }
            for x in 0..width {
                let parts = covered(x, width, self.width);
                let sum: u64 = parts.map(|(column, share)| u64::from(share) * u64::from(sums[column])).sum();
                ink.push(((sum + area / 2) / area) as u8);
            }
        }
        Shades { width, height, ink }
    }

    /// A live cell for each pixel that has half the ink or more, and the box of all the pixels.
    pub(super) fn cells(mut self) -> (Pattern, Rect) {
        self.ink.iter_mut().for_each(|ink| *ink = u8::from(*ink >= HALF));
        (Pattern::from_rows(&self.ink, self.width), Rect::new(0, 0, self.width, self.height))
    }

    /// Floyd and Steinberg's error diffusion, which leaves only 0 and 255.
    #[cfg(feature = "picture")]
    pub(super) fn dither(&mut self) {
        // In sixteenths, with a spare column at each end.
        let mut below = vec![0; self.width + 2];
        for row in self.ink.chunks_mut(self.width) {
            let mut here = std::mem::replace(&mut below, vec![0; self.width + 2]);
            for (x, ink) in row.iter_mut().enumerate() {
                let wanted = i32::from(*ink) + here[x + 1] / 16;
                *ink = if wanted >= HALF.into() { u8::MAX } else { 0 };
                let error = wanted - i32::from(*ink);
                here[x + 2] += 7 * error;
                below[x..].iter_mut().zip([3, 5, 1]).for_each(|(sum, weight)| *sum += weight * error);
            }
        }
    }
}

/// The old pixels under a new one, along an axis that goes from `old` pixels to `new`. Their shares add up to `old`.
fn covered(at: usize, new: usize, old: usize) -> impl Iterator<Item = (usize, u32)> {
    let (start, end) = (at * old, (at + 1) * old);
    (start / new..end.div_ceil(new))
        .map(move |pixel| (pixel, (end.min((pixel + 1) * new) - start.max(pixel * new)) as u32))
}
