//! The squares that a worker has claimed and not started.

use super::task::Square;
use crate::pattern::Id;

/// Its owner takes the lowest squares first, which bounds how many tasks wait. Other workers get the highest, which
/// have the most work under them.
#[derive(Default)]
pub(super) struct Queue {
    levels: Vec<Vec<Id>>,
    /// No level below this has a square.
    lowest: usize,
    len: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, Square { id, level }: Square) {
        let level = level as usize;
        if level >= self.levels.len() {
            self.levels.resize_with(level + 1, Vec::new);
        }
        self.levels[level].push(id);
        self.lowest = if self.len == 0 { level } else { self.lowest.min(level) };
        self.len += 1;
    }

    /// Removes up to `count` of the lowest squares, and passes those of each level to `take`.
    #[inline(always)]
    pub fn take_lowest(&mut self, count: usize, mut take: impl FnMut(u32, &[Id])) {
        let rest = self.len.saturating_sub(count);
        while self.len > rest {
            let ids = &mut self.levels[self.lowest];
            let kept = ids.len().saturating_sub(self.len - rest);
            if !ids.is_empty() {
                take(self.lowest as u32, &ids[kept..]);
            }
            self.len -= ids.len() - kept;
            ids.truncate(kept);
            self.lowest += usize::from(kept == 0);
        }
    }

    /// Removes half of the squares, or up to `count` if that is fewer: half of each level, from the highest down.
    pub fn split_off(&mut self, count: usize) -> Vec<Square> {
        let (mut given, mut seen) = (Vec::new(), 0);
        for (level, ids) in self.levels.iter_mut().enumerate().skip(self.lowest).rev() {
            seen += ids.len();
            let share = seen.div_ceil(2).min(count).min(self.len / 2) - given.len();
            given.extend(ids.drain(..share).map(|id| Square { id, level: level as u32 }));
        }
        self.len -= given.len();
        given
    }

    pub fn held(&mut self) -> impl Iterator<Item = &mut Id> {
        self.levels.iter_mut().flatten()
    }
}
