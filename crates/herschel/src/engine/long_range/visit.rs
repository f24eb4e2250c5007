//! Which boxes a generation computes.

use super::area::{Area, ByteGrid};
use super::patch::Patch;

/// Starting a visit costs about as much as this many more columns and rows on each side.
const OVERHEAD: (i64, i64) = (16, 8);

/// A patch, or its image on a torus, within reach of a square.
pub(super) struct Sighting<'a> {
    /// The square's row and column.
    pub square: (i64, i64),
    /// The part of the square that it can affect.
    pub reached: Area,
    pub patch: &'a Patch,
    /// The patch's index, and the offset of the image.
    pub number: usize,
    pub shift: (i64, i64),
}

/// An area of a square to compute.
pub(super) struct Visit<'a> {
    pub area: Area,
    /// All those of its square.
    sightings: &'a [Sighting<'a>],
}

impl<'a> Visit<'a> {
    /// Disjoint visits that cover some sightings, which are in order of square.
    pub fn covering(sightings: &'a [Sighting]) -> Vec<Self> {
        let mut visits: Vec<Self> = Vec::new();
        for sightings in sightings.chunk_by(|a, b| a.square == b.square) {
            let first = visits.len();
            for mut area in sightings.iter().map(|sighting| sighting.reached) {
                while let Some(at) = visits[first..].iter().position(|other| other.area.overlaps(area)) {
                    area = area.union(visits.swap_remove(first + at).area);
                }
                visits.push(Self { area, sightings });
            }
        }
        visits
    }

    /// The patches that can affect it.
    pub fn seen(&self) -> impl Iterator<Item = &'a Sighting<'a>> {
        self.sightings.iter().filter(|sighting| sighting.reached.overlaps(self.area))
    }

    /// The patches that lie in it.
    pub fn replaced(&self) -> impl Iterator<Item = &'a Sighting<'a>> {
        self.sightings.iter().filter(|seen| seen.shift == (0, 0) && seen.patch.extent.overlaps(self.area))
    }

    /// The cells that it sees in a window.
    pub fn cells_in(&self, window: Area) -> ByteGrid {
        let mut cells = ByteGrid::blank(window);
        for &Sighting { patch, shift: (dx, dy), .. } in self.seen() {
            let part = patch.extent.moved((dx, dy)).intersection(window);
            for y in part.rows() {
                cells.row_mut(part, y).copy_from_slice(patch.cells.row(part.moved((-dx, 0)), y - dy));
            }
        }
        cells
    }

    /// Splits visits into runs of about equal cost. They are in order of square, so each thread keeps its region.
    pub fn shares(mut visits: &[Self], workers: usize) -> impl Iterator<Item = &[Self]> {
        let cost = |visit: &Self| visit.area.grown(OVERHEAD.0, OVERHEAD.1).cells() as u64;
        let mut left: u64 = visits.iter().map(cost).sum();
        (1..=workers as u64).rev().map(move |workers| {
            let (for_others, mut count) = (left - left / workers, 0);
            while left > for_others {
                (left, count) = (left - cost(&visits[count]), count + 1);
            }
            visits.split_off(..count).expect("they were counted")
        })
    }
}
