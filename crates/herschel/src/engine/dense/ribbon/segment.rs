//! One thread's columns of every piece, row by row.

use crate::engine::dense::blocks::{Block, Runs};
use crate::engine::dense::cut::Cut;
use crate::engine::dense::lines::Lines;
use crate::engine::dense::squares::Leaves;
use crate::engine::dense::stance::Stance;
use crate::pattern::Canvas;
use std::ops::Range;

pub(super) struct Segment {
    columns: Range<usize>,
    /// The words of one column in one row: a line for each plane.
    pub step: usize,
    /// There is a column of padding before the first row and after the last.
    pub cells: Lines,
}

impl Segment {
    pub fn blank(cut: &Cut, columns: Range<usize>) -> Self {
        let cells = Lines::blank((cut.height * columns.len() + 2) * cut.planes, cut.lanes);
        Self { columns, step: cut.planes * cut.lanes, cells }
    }

    /// Where one of its own columns starts in a row.
    #[inline(always)]
    pub fn word(&self, row: usize, column: usize) -> usize {
        (row * self.columns.len() + column + 1) * self.step
    }

    /// Where a block's words are in a row: one in each step of this range.
    fn words_of(&self, cut: &Cut, Block { lane, plane, columns }: &Block, row: usize) -> Range<usize> {
        let [start, end] =
            [columns.start, columns.end].map(|column| self.word(row, column - self.columns.start));
        start + plane * cut.lanes + lane..end
    }

    pub fn load(&mut self, cut: &Cut, leaves: &Leaves) {
        for block in Block::among(cut, self.columns.clone()) {
            let runs = Runs::read(cut, &block, leaves);
            for row in 0..cut.height {
                let words = self.words_of(cut, &block, row);
                let places = self.cells[words].iter_mut().step_by(self.step);
                places.zip(runs.words(row)).for_each(|(place, word)| *place = word);
            }
        }
    }

    pub fn draw(&self, cut: &Cut, canvas: &mut Canvas, stance: Stance) {
        let mut runs = Runs::new(cut);
        for block in Block::among(cut, self.columns.clone()) {
            for row in 0..cut.height {
                runs.set_words(
                    row,
                    self.cells[self.words_of(cut, &block, row)].iter().step_by(self.step).copied(),
                );
            }
            runs.draw(cut, &block, canvas, stance);
        }
    }
}
