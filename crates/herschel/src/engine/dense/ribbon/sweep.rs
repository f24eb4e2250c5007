//! A wave's way down one window. Each generation is a row behind the last, and forgets the rows that it is done with.

use super::segment::Segment;
use super::window::Window;
use crate::engine::dense::cut::Cut;
use crate::engine::dense::lines::Lines;
use crate::engine::dense::step::{Fetch, Single};
use crate::kernel::{Kernel, Scratch};
use std::mem::swap;

/// Some generations from the `old` segments, which are of an even or `odd` one.
#[derive(Clone, Copy)]
pub(super) struct Wave<'a> {
    pub kernel: &'a Kernel,
    pub old: &'a [Segment],
    pub levels: usize,
    pub odd: bool,
}

/// One thread's rows in hand, which are as wide as a window with its margin.
#[repr(align(128))]
pub(super) struct Sweep {
    /// For each generation that is stepped, the two rows above its newest.
    earlier: Vec<[Lines; 2]>,
    newest: Lines,
    /// The row that was read last, and so is still in the cache when the next takes its place.
    spare: Lines,
    width: usize,
    height: i64,
    scratch: Scratch,
}

impl Sweep {
    pub fn new(cut: &Cut, width: usize, depth: usize) -> Self {
        let blank = || Lines::blank((width + 2 * depth) * cut.planes, cut.lanes);
        let (earlier, height) = (vec![[blank(), blank()]; depth], cut.height as i64);
        Self { earlier, newest: blank(), spare: blank(), width, height, scratch: Scratch::default() }
    }

    /// Makes a window of the `new` segment.
    pub fn go(&mut self, Wave { kernel, old, levels, odd }: Wave, window: &Window, new: &mut Segment) {
        let (depth, margin, step) = (self.earlier.len(), levels as i64, new.step);
        let (mut in_place, mut wanted) = ([None; 3], Vec::new());
        for (rows_before, y) in (-margin..self.height + margin).enumerate() {
            in_place = [in_place[1], in_place[2], window.row(kernel, old, y, &mut self.newest)];
            let [target, next_target] =
                [y, y + 1].map(|y| new.word((y - margin).max(0) as usize, window.left));
            wanted.clear();
            wanted.extend(window.sources(old, y + 1).map(<[u32]>::as_ptr));
            wanted.push(new.cells.as_ptr().wrapping_add(next_target));
            let under_way = levels.min(rows_before / 2);
            let mut fetches =
                spread(&wanted, self.width * kernel.planes(), step / kernel.planes(), under_way);
            for (level, [upper, middle]) in self.earlier[..levels].iter_mut().enumerate() {
                if level < under_way {
                    let to_follow = levels - level - 1;
                    let start = (depth - to_follow - 1) * step;
                    let row = |at: usize, copy| &in_place[at].filter(|_| level == 0).unwrap_or(copy)[start..];
                    kernel.run(Single {
                        old: [row(0, upper), row(1, middle), row(2, &self.newest)],
                        new: if to_follow == 0 {
                            &mut new.cells[target - step..]
                        } else {
                            &mut self.spare[start..]
                        },
                        len: (self.width + 2 * to_follow + 2) as u32,
                        odd: odd ^ (level % 2 == 1),
                        ahead: fetches.next(),
                        scratch: &mut self.scratch,
                    });
                }
                swap(upper, middle);
                swap(middle, &mut self.newest);
                swap(&mut self.newest, &mut self.spare);
            }
        }
    }
}

/// Shares out the fetching of some rows among so many `steps`. Memory is too slow to give a whole row during one.
fn spread(rows: &[*const u32], lines: usize, lanes: usize, steps: usize) -> impl Iterator<Item = Fetch> {
    let turns = (steps / rows.len()).max(1);
    let bytes_per_line = (lanes * size_of::<u32>()).div_ceil(turns);
    rows.iter().flat_map(move |row| {
        (0..turns).map(move |turn| Fetch {
            from: row.wrapping_byte_add(turn * lines * bytes_per_line),
            bytes_per_line,
        })
    })
}
