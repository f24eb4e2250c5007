//! Groups of cells that lie close together.

use super::cells::{Cell, Extent};
use crate::pattern::bitmap::ones;

/// Union-find. Each set is named by its lowest member.
#[derive(Default)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> DisjointSets {
        DisjointSets((0..count).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}

/// Finds clusters, and keeps its memory from one list to the next.
#[derive(Default)]
pub(crate) struct Clusters {
    sets: DisjointSets,
    /// The row and index of the latest cell in each column.
    latest: Vec<(i64, usize)>,
    /// Where each cluster ends in `grouped`, at the index of its first cell.
    ends: Vec<usize>,
    grouped: Vec<Cell>,
}

impl Clusters {
    /// The groups of ordered cells that are linked by steps of at most `reach` columns and rows, each in order.
    #[inline]
    pub fn of(&mut self, cells: &[Cell], reach: i64) -> impl Iterator<Item = &[Cell]> {
        let Clusters { sets, latest, ends, grouped } = self;
        sets.0.clear();
        sets.0.extend(0..cells.len());
        let (columns, span) = (Columns::of(cells, reach), 2 * reach as usize + 1);
        latest.clear();
        latest.resize(columns.count + span, (i64::MIN, 0));
        for (index, cell) in cells.iter().enumerate() {
            // An earlier cell of a column that is within reach is already linked to that column's latest.
            let around = &mut latest[columns.number(cell.x)..][..span];
            let near =
                around.iter().enumerate().map(|(at, &(y, _))| u64::from(y >= cell.y - reach) << at).sum();
            ones(near).for_each(|at| _ = sets.join(around[at].1, index));
            around[span / 2] = (cell.y, index);
        }

        ends.clear();
        ends.resize(cells.len(), 0);
        (0..cells.len()).for_each(|index| ends[sets.find(index)] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        cells.clone_into(grouped);
        for (index, &cell) in cells.iter().enumerate() {
            let end = &mut ends[sets.find(index)];
            grouped[*end] = cell;
            *end += 1;
        }
        ends.dedup();
        ends.iter().scan(0, |start, &end| Some(&grouped[std::mem::replace(start, end)..end]))
    }
}

/// Compact indices for the columns of some cells. Columns within reach of each other keep their distance.
struct Columns {
    left: i64,
    /// Each column's number, if the cells are so sparse that wide gaps have been closed up.
    packed: Vec<(i64, usize)>,
    count: usize,
}

impl Columns {
    fn of(cells: &[Cell], reach: i64) -> Columns {
        let Extent { low: [left, _], high: [right, _] } = Extent::of(cells);
        let width = if cells.is_empty() { 0 } else { right.saturating_sub(left) + 1 };
        let count = usize::try_from(width).unwrap_or(usize::MAX);
        if count <= 16 * cells.len() {
            return Columns { left, packed: Vec::new(), count };
        }
        let mut packed: Vec<_> = cells.iter().map(|cell| (cell.x, 0)).collect();
        packed.sort_unstable();
        for at in 1..packed.len() {
            packed[at].1 = packed[at - 1].1 + (packed[at].0 - packed[at - 1].0).min(reach + 1) as usize;
        }
        Columns { left, count: packed[packed.len() - 1].1 + 1, packed }
    }

    fn number(&self, x: i64) -> usize {
        let packed = self.packed.get(self.packed.partition_point(|&(column, _)| column < x));
        packed.map_or((x - self.left) as usize, |&(_, number)| number)
    }
}

/// The columns within reach must fit the bits of a word, so a longer reach gives smaller groups than it should.
pub(crate) fn clusters(cells: &[Cell], reach: i64) -> Vec<Vec<Cell>> {
    Clusters::default().of(cells, reach.min(31)).map(<[Cell]>::to_vec).collect()
}
