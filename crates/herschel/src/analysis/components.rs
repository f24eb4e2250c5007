//! Connected components.

use super::AnalysisError;
use super::fate::origin_of;
use super::parts::{Cell, DisjointSets, cells_of, pattern_of};
use crate::format::Document;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// The most cells that are sorted into components, with their images across joined edges.
const MOST_CELLS: usize = 1 << 24;
/// The most images of a board that may lie within reach of it.
const MOST_IMAGES: usize = 1 << 10;

/// How near two cells must be to count as touching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Nearness {
    /// At most this many steps apart, along rows, columns or diagonals. With 1 they share an edge or a corner, and
    /// with 2 they have a neighbour in common.
    Moore(u32),
    /// At most this many steps apart, along rows and columns only. With 1 they share an edge.
    VonNeumann(u32),
}

impl Nearness {
    fn steps(self) -> u32 {
        let (Nearness::Moore(steps) | Nearness::VonNeumann(steps)) = self;
        steps
    }

    /// A row and a column in which the places near a cell form a square.
    fn squared(self, Cell { x, y, .. }: Cell) -> (i64, i64) {
        match self {
            Nearness::Moore(_) => (y, x),
            Nearness::VonNeumann(_) => (y + x, y - x),
        }
    }
}

impl Document {
    /// The connected components of its cells, each in its place, in the order of their first cells row by row. Cells
    /// of every state count, and they touch across joined edges.
    ///
    /// It fails beyond 2^24 cells, or if they lie more than 2^58 apart.
    ///
    /// ```
    /// use herschel::{Document, Nearness};
    ///
    /// let pulsar = Document::resolve("pulsar")?;
    /// assert_eq!(pulsar.components(Nearness::VonNeumann(1))?.len(), 16);
    /// assert_eq!(pulsar.components(Nearness::Moore(1))?.len(), 12);
    /// assert_eq!(pulsar.components(Nearness::Moore(2))?.next(), Some(pulsar.pattern));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn components(
        &self,
        nearness: Nearness,
    ) -> Result<impl ExactSizeIterator<Item = Pattern> + Send + use<>, AnalysisError> {
        let origin = origin_of(self);
        let near_origin = self.pattern.shifted(-&origin.x, -&origin.y);
        let cells = listed(&near_origin, MOST_CELLS)?;
        let mut places: Vec<_> = cells.iter().map(|&cell| nearness.squared(cell)).zip(0..).collect();
        for image in listed(&self.images(&near_origin, nearness.steps())?, MOST_CELLS - cells.len())? {
            let back = self.topology.onto_board(&Point::new(image.x, image.y));
            let (x, y) = back.transform.apply(image.x, image.y);
            let [x, y] =
                [back.dx + x, back.dy + y].map(|at| i64::try_from(&at).expect("it is a listed cell"));
            places.push((nearness.squared(image), cells.partition_point(|cell| (cell.y, cell.x) < (y, x))));
        }
        let mut sets = linked(places, cells.len(), nearness.steps().into());

        let mut grouped: Vec<_> = (0..cells.len()).map(|index| (sets.find(index), index)).collect();
        grouped.sort_unstable();
        let sizes: Vec<_> = grouped.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
        let mut cells = grouped.into_iter().map(move |(_, index)| cells[index]);
        Ok(sizes
            .into_iter()
            .map(move |size| pattern_of(cells.by_ref().take(size)).shifted(&origin.x, &origin.y)))
    }

    /// The images of some cells beyond the grid's joined edges, as far out as any can be the nearest to a cell.
    fn images(&self, cells: &Pattern, steps: u32) -> Result<Pattern, AnalysisError> {
        let topology = &self.topology;
        let Some(bounds) = cells.bounds().filter(|_| !topology.has_dead_border()) else {
            return Ok(Pattern::empty());
        };
        let (grid, sides) = (topology.extent_along(&bounds), [topology.width(), topology.height()]);
        // On other grids than a plain torus, no two cells are further apart than both sides together.
        let far = |side: Option<u32>| {
            if topology.is_plain_torus() { side } else { Some(sides.iter().flatten().sum()) }
        };
        let [across, down] = sides.map(|side| i64::from(far(side).unwrap_or(0).min(steps)));
        let around =
            Rect::between(&grid.left - across, &grid.top - down, grid.right() + across, grid.bottom() + down);
        let outside = Pattern::filled(&around, 1).difference(&Pattern::filled(&grid, 1));
        let mut images = 0..MOST_IMAGES;
        let too_many = || AnalysisError::TooLarge(format!("{MOST_IMAGES} images of the board within reach"));
        let count = || images.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        cells.unrolled(topology, &outside, count).continue_value().ok_or_else(too_many)
    }
}

/// The cells in order, if there are at most `most` and they fit machine integers.
pub(super) fn listed(pattern: &Pattern, most: usize) -> Result<Vec<Cell>, AnalysisError> {
    cells_of(pattern, most).ok_or_else(|| {
        let is_crowded = pattern.population() > most.into();
        AnalysisError::TooLarge(if is_crowded { format!("{most} cells") } else { "2^58 cells a side".into() })
    })
}

/// Joins the cells whose places are at most `reach` rows and columns apart.
///
/// It sweeps down the rows, and keeps the latest cell of each column that is still within reach. Those that are in
/// reach on one side of a new cell are in reach of each other, so it is enough to join the nearest on each side.
fn linked(mut places: Vec<((i64, i64), usize)>, count: usize, reach: i64) -> DisjointSets {
    places.sort_unstable();
    let (mut sets, mut latest) = (DisjointSets::new(count), BTreeMap::new());
    let mut passed = places.iter().peekable();
    for &((row, column), index) in &places {
        while let Some(&((old_row, old_column), _)) = passed.next_if(|((old, _), _)| *old < row - reach) {
            if latest.get(&old_column).is_some_and(|&(latest_row, _)| latest_row == old_row) {
                latest.remove(&old_column);
            }
        }
        let before = latest.range(column - reach..=column).next_back();
        for (_, &(_, other)) in before.into_iter().chain(latest.range(column..=column + reach).next()) {
            sets.join(index, other);
        }
        latest.insert(column, (row, index));
    }
    sets
}
