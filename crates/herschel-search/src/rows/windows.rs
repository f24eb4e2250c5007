//! The rule for whole rows, as tables whose size grows only linearly with the width.
//!
//! A row is cut into windows of six columns, each of which shares two with the next. A set of values of a window is a
//! `u64`, and a set of rows is one such set for each window: its members are the rows that can be pieced together.

use super::Row;
use super::layout::Layout;

const SIZE: u32 = 6;
const STRIDE: u32 = 4;
/// Three rows of a window index a table.
const ENTRIES: usize = 1 << (3 * SIZE);
/// The values of a window whose first two columns are empty.
const FIRST_EMPTY: u64 = 0x1111_1111_1111_1111;
/// The values of a window whose last two columns are empty.
const LAST_EMPTY: u64 = 0xffff;

pub(super) const MOST_WINDOWS: usize = 5;
pub(super) const MOST_COLUMNS: u32 = SIZE + STRIDE * (MOST_WINDOWS as u32 - 1);

/// A table indexed by a row, the row under it, and what that one becomes.
pub(super) struct Window {
    entries: Box<[Entry; ENTRIES]>,
    /// The columns of the third index that matter. The ends of a window are decided by its neighbours.
    decided: Row,
}

/// The third rows that bring this about, and what those can become in turn, over any fourth row. The second is
/// wanted soon after the first, so they share a cache line.
type Entry = [u64; 2];

impl Window {
    pub fn count(columns: u32) -> usize {
        columns.saturating_sub(SIZE).div_ceil(STRIDE) as usize + 1
    }

    /// The memory that the tables touch.
    pub fn bytes(columns: u32) -> usize {
        let sizes = (0..Window::count(columns) as u32).map(|at| SIZE.min(columns - STRIDE * at));
        sizes.map(|size| size_of::<Entry>() << (2 * SIZE + size)).sum()
    }

    pub fn all(layout: &Layout) -> Vec<Window> {
        (0..Window::count(layout.columns) as u32).map(|at| Window::new(layout, STRIDE * at)).collect()
    }

    fn new(layout: &Layout, start: u32) -> Window {
        let size = SIZE.min(layout.columns - start);
        let (is_first, is_last) = (start == 0, start + size == layout.columns);
        let first = if is_first { -1 } else { start as i32 + 1 };
        let last = (start + size) as i32 - if is_last { 0 } else { 2 };
        let decided = (1 << size) - 1 - Row::from(!is_first) - (Row::from(!is_last) << (SIZE - 1));
        let entries = vec![[0; 2]; ENTRIES].try_into().expect("the length is right");
        let mut window = Window { entries, decided };
        let pairs = || (0..1 << size).flat_map(|above| (0..1 << size).map(move |middle| (above, middle)));
        let pair = |above: Row, middle: Row| (above << SIZE | middle) as usize;
        let alike = (0..1 << size).filter(|next| next & decided == 0).map(|next| 1 << next).sum::<u64>();
        let mut can_become = vec![0; 1 << (2 * SIZE)];
        for (above, middle) in pairs() {
            for below in 0..1 << size {
                let rows = [above << start, middle << start, below << start];
                let Some(next) = layout.evolve(rows, first..=last) else { continue };
                window.entries[window.index([above, middle, next >> start])][0] |= 1 << below;
                can_become[pair(above, middle)] |= alike << (next >> start);
            }
        }
        for (above, middle) in pairs() {
            for next in (0..1 << size).filter(|next| next & !decided == 0) {
                let [below, below_next] = &mut window.entries[window.index([above, middle, next])];
                *below_next = members(*below).fold(0, |all, below| all | can_become[pair(middle, below)]);
            }
        }
        window
    }

    /// For rows that begin with this window.
    #[inline]
    fn index(&self, [above, middle, next]: [Row; 3]) -> usize {
        let part = |row: Row| row as usize % (1 << SIZE);
        (part(above) << SIZE | part(middle)) << SIZE | part(next & self.decided)
    }
}

fn members(mut set: u64) -> impl Iterator<Item = Row> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        least
    })
}

/// A set of rows, as the values that each window may have.
#[derive(Clone, Copy)]
pub(super) struct RowSet<const N: usize>(pub [u64; N]);

impl<const N: usize> RowSet<N> {
    pub const EMPTY: Self = RowSet([0; N]);
    pub const ALL: Self = RowSet([!0; N]);

    /// The rows under `rows[0]` and `rows[1]` that turn `rows[1]` into `rows[2]`.
    #[inline]
    pub fn below(windows: &[Window; N], rows: [Row; 3]) -> Self {
        RowSet(std::array::from_fn(|at| entry(windows, at, rows)[0]))
    }

    /// At least all that those rows can become.
    #[inline]
    pub fn below_next(windows: &[Window; N], rows: [Row; 3]) -> Self {
        RowSet(std::array::from_fn(|at| entry(windows, at, rows)[1]))
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        RowSet(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    /// At least the union.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        RowSet(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    /// The same set, in which each value of a window fits some values of the windows before it.
    #[inline]
    fn joined(mut self) -> Self {
        for at in 1..N {
            let has_ending =
                |ending: u64| u64::from(self.0[at - 1] & LAST_EMPTY << (16 * ending) != 0) << ending;
            self.0[at] &= (0..4).map(has_ending).sum::<u64>() * FIRST_EMPTY;
        }
        self
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.joined().0[N - 1] == 0
    }

    /// Appends the members in rising order.
    #[inline]
    pub fn list(self, rows: &mut Vec<Row>) {
        let set = self.joined();
        set.list_from(N - 1, set.0[N - 1], 0, rows);
    }

    fn list_from(&self, at: usize, values: u64, rest: Row, rows: &mut Vec<Row>) {
        for value in members(values) {
            let row = rest | value << (STRIDE * at as u32);
            match at.checked_sub(1) {
                Some(at) => self.list_from(at, self.0[at] & LAST_EMPTY << (16 * (value & 3)), row, rows),
                None => rows.push(row),
            }
        }
    }
}

#[inline]
fn entry(windows: &[Window], at: usize, [above, middle, next]: [Row; 3]) -> &Entry {
    let (window, start) = (&windows[at], STRIDE * at as u32);
    &window.entries[window.index([above >> start, middle >> start, next >> start])]
}
