//! One generation of a Margolus rule in one box.

use super::Plan;
use super::area::{Area, ByteGrid};
use super::patch::{Patch, Splitter};
use super::visit::Visit;

/// What each block of 2×2 cells becomes.
pub(super) struct Blocks(pub [u8; 16]);

impl Plan for Blocks {
    fn reach(&self) -> i64 {
        1
    }

    fn cost(&self) -> usize {
        2
    }

    fn working_bytes(&self, area: Area) -> usize {
        area.grown(1, 1).cells()
    }

    fn run(&self, visit: &Visit, odd: bool) -> Vec<Patch> {
        let (area, parity) = (visit.area, i64::from(odd));
        let start = |at: i64| at - ((at ^ parity) & 1);
        let (right, bottom) = (start(area.right + 1), start(area.bottom + 1));
        let blocks = Area { left: start(area.left), top: start(area.top), right, bottom };
        let old = visit.cells_in(blocks);
        let (mut new, mut splitter) = (ByteGrid::blank(area), Splitter::new(area, 1));
        let mut row = vec![[0; 2]; blocks.width() / 2];
        for y in area.rows() {
            let [upper, lower] = [0, 1].map(|down| old.row(blocks, start(y) + down).as_chunks().0);
            for ((cells, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
                let next = self.0[usize::from(a | b << 1 | c << 2 | d << 3) % 16] >> (2 * (y - start(y)));
                *cells = [next & 1, next >> 1 & 1];
            }
            let (before, after) = (old.row(area, y), new.row_mut(area, y));
            after.copy_from_slice(&row.as_flattened()[(area.left - blocks.left) as usize..][..area.width()]);
            let mut used = 0;
            for ((column, before), after) in splitter.columns.iter_mut().zip(before).zip(&*after) {
                (*column, used) = (*column | before | after, used | before | after);
            }
            splitter.row(y, used != 0, before != after);
        }
        splitter.patches(new)
    }
}
