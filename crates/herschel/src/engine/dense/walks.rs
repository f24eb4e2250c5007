//! Straight runs of lines, so that ghosts are copied by tight loops and their plan takes little memory.

use super::lines::Column;

/// A line's column and row, ghosts included.
pub(super) type Spot = (u32, u32);

/// Lines down a column or along a row. They are alike in some `kind`, and each has a place in a route's post.
pub(super) struct Walk<K> {
    pub kind: K,
    first: Spot,
    len: u32,
    down: bool,
    pub word: u32,
    /// How far the place moves from one line to the next.
    pub stride: i32,
}

/// Which of a column's lines are meant, and how wide they are.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub number: usize,
    pub of: usize,
    pub lanes: usize,
}

/// A line of some kind, and its place.
pub(super) type Stop<K> = (K, Spot, u32);

/// Walks that pass each of the stops once.
pub(super) fn walks<K: Copy + Ord>(mut stops: Vec<Stop<K>>) -> Vec<Walk<K>> {
    stops.sort_unstable();
    // The first and last rows of a low board may be neighbours, and are still better walked along.
    let (mut walks, short): (Vec<_>, Vec<_>) =
        joined(&stops, true).into_iter().partition(|walk| walk.len > 3);
    let mut rest: Vec<Stop<K>> = short.iter().flat_map(Walk::stops).collect();
    rest.sort_unstable_by_key(|&(kind, (column, row), _)| (kind, row, column));
    walks.extend(joined(&rest, false));
    walks
}

fn joined<K: Copy + Eq>(stops: &[Stop<K>], down: bool) -> Vec<Walk<K>> {
    let mut walks: Vec<Walk<K>> = Vec::new();
    for &(kind, spot, word) in stops {
        if let Some(walk) = walks.last_mut() {
            if walk.len == 1 {
                walk.stride = word.wrapping_sub(walk.word) as i32;
            }
            if walk.stop(walk.len) == (kind, spot, word) {
                walk.len += 1;
                continue;
            }
        }
        walks.push(Walk { kind, first: spot, len: 1, down, word, stride: 0 });
    }
    walks
}

impl<K: Copy> Walk<K> {
    fn stop(&self, at: u32) -> Stop<K> {
        let (column, row) = self.first;
        let spot = if self.down { (column, row + at) } else { (column + at, row) };
        (self.kind, spot, self.word.wrapping_add(at.wrapping_mul(self.stride as u32)))
    }

    pub fn stops(&self) -> impl Iterator<Item = Stop<K>> {
        (0..self.len).map(|at| self.stop(at))
    }

    /// Calls `visit` with each line and its place, in one plane.
    #[inline(always)]
    pub fn each(
        &self,
        columns: &mut [Column],
        Plane { number, of: planes, lanes }: Plane,
        mut visit: impl FnMut(&mut [u32], usize),
    ) {
        let (column, len) = (self.first.0 as usize, self.len as usize);
        let (top, inset) = (self.first.1 as usize * planes * lanes, number * lanes);
        let (mut word, stride) = (self.word as usize, self.stride as isize);
        if self.down {
            for row in columns[column][top..][..len * planes * lanes].chunks_exact_mut(planes * lanes) {
                visit(&mut row[inset..inset + lanes], word);
                word = word.wrapping_add_signed(stride);
            }
        } else {
            for column in &mut columns[column..][..len] {
                visit(&mut column[top + inset..top + inset + lanes], word);
                word = word.wrapping_add_signed(stride);
            }
        }
    }
}
