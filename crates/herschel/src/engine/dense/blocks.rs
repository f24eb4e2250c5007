//! The part of a band that passes to or from a pattern at one time.

use super::BITS;
use super::cut::Cut;
use crate::pattern::Bitmap;
use std::ops::Range;

/// Up to 32 of the pieces' columns, in one lane and one plane.
pub(super) struct Block {
    pub lane: usize,
    pub plane: usize,
    pub columns: Range<usize>,
}

impl Block {
    pub fn all(cut: &Cut) -> impl Iterator<Item = Block> {
        (1..=cut.piece_width).step_by(32).flat_map(move |first| {
            let columns = first..(first + 32).min(cut.piece_width + 1);
            (0..cut.lanes * cut.planes).map(move |at| Block {
                lane: at / cut.planes,
                plane: at % cut.planes,
                columns: columns.clone(),
            })
        })
    }
}

/// A block's cells as a pattern has them: a run of 32 for each row of each stack.
pub(super) struct Runs {
    runs: Vec<u32>,
    /// A whole number of squares.
    per_stack: usize,
    /// Where the runs of each bit's piece start.
    starts: [usize; BITS],
}

impl Runs {
    pub fn new(cut: &Cut) -> Self {
        let per_stack = (cut.storeys * cut.piece_height).next_multiple_of(32);
        let starts =
            std::array::from_fn(|bit| bit / cut.storeys * per_stack + bit % cut.storeys * cut.piece_height);
        Self { runs: vec![0; BITS / cut.storeys * per_stack], per_stack, starts }
    }

    /// One row of every piece.
    pub fn row(&self, row: usize) -> Bitmap {
        self.starts.map(|start| self.runs[start + row])
    }

    pub fn set_row(&mut self, row: usize, runs: Bitmap) {
        self.starts.iter().zip(runs).for_each(|(start, run)| self.runs[start + row] = run);
    }

    /// The squares that start in the band, each with its place on the board and the size of its part in the block.
    pub fn squares(
        &mut self,
        cut: &Cut,
        block: &Block,
    ) -> impl Iterator<Item = (&mut Bitmap, [usize; 2], [usize; 2])> {
        let xs = cut
            .stacks()
            .skip(block.lane)
            .step_by(cut.lanes)
            .map(|stack| stack.left + block.columns.start - 1);
        xs.take_while(|x| cut.columns.contains(x)).zip(self.runs.chunks_mut(self.per_stack)).flat_map(
            move |(x, runs)| {
                let width = block.columns.len().min(cut.columns.end - x);
                let squares = runs.as_chunks_mut().0.iter_mut().zip((0..cut.height).step_by(32));
                squares.map(move |(square, y)| (square, [x, y], [width, (cut.height - y).min(32)]))
            },
        )
    }
}
