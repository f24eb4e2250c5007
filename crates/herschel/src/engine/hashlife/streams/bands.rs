//! Runs of lanes that hold cells, with gaps between them too wide for light to bridge in a period.

use super::axis::{Axis, Rows};

/// The directions of a band that has shown neither.
pub(super) const UNSEEN: u8 = 0b11;

#[derive(Clone, Copy)]
pub(super) struct Band {
    pub first: i32,
    pub last: i32,
    /// A bit for each direction that its cells have not been seen to contradict.
    pub directions: u8,
}

impl Band {
    pub fn moved(self, lanes: i32) -> Band {
        Band { first: self.first + lanes, last: self.last + lanes, ..self }
    }

    /// The lanes that cross the middle half of a square.
    pub fn middle_of(level: u32, axis: Axis) -> Band {
        let lanes = [(1, 1), (1, 3), (3, 1), (3, 3)].map(|(x, y)| axis.lane(x, y) << (level - 2));
        let (first, last) =
            (lanes.into_iter().fold(i32::MAX, i32::min), lanes.into_iter().fold(i32::MIN, i32::max));
        Band { first, last, directions: UNSEEN }
    }

    pub fn to_word(self) -> u64 {
        u64::from(self.first as u32) << 32
            | ((self.last - self.first) as u64) << 2
            | u64::from(self.directions)
    }

    pub fn from_word(word: u64) -> Band {
        let first = (word >> 32) as i32;
        Band { first, last: first + (word as u32 >> 2) as i32, directions: word as u8 & 3 }
    }

    /// Whether no cell can feel both within a period.
    pub fn is_apart_from(self, other: Band, axis: Axis) -> bool {
        (self.first - other.last).max(other.first - self.last) > 2 * axis.reach()
    }

    /// Its lanes within a 64×64 square, as [`Axis::lanes_of`] gives them.
    pub fn bits(self, axis: Axis) -> u128 {
        let from = |lane: i32| u128::MAX << (lane - axis.first_lane()).clamp(0, 127);
        from(self.first) & !from(self.last + 1)
    }
}

/// Sorts bands, and merges those that are not apart. Returns false if one can fly in neither direction.
pub(super) fn merge(bands: &mut Vec<Band>, axis: Axis) -> bool {
    bands.sort_unstable_by_key(|band| band.first);
    bands.dedup_by(|next, band| {
        let is_near = !band.is_apart_from(*next, axis);
        if is_near {
            (band.last, band.directions) = (band.last.max(next.last), band.directions & next.directions);
        }
        is_near
    });
    bands.iter().all(|band| band.directions != 0)
}

/// Lists the runs of lanes of a 64×64 square, given its cells `now` and a period `later`. They are yet to be merged.
pub(super) fn of_rows(axis: Axis, now: &Rows, later: &Rows, bands: &mut Vec<Band>) {
    let contradicted = [0, 1].map(|direction| axis.lanes_of(&axis.mismatch(direction, now, later)));
    let mut lanes = axis.lanes_of(now);
    bands.clear();
    while lanes != 0 {
        let first = lanes.trailing_zeros();
        let last = first + (lanes >> first).trailing_ones() - 1;
        let band = Band { first: first as i32, last: last as i32, directions: 0 }.moved(axis.first_lane());
        let near =
            Band { first: band.first - axis.reach(), last: band.last + axis.reach(), ..band }.bits(axis);
        let [forwards, backwards] = contradicted.map(|lanes| u8::from(lanes & near == 0));
        bands.push(Band { directions: forwards | backwards << 1, ..band });
        lanes &= !band.bits(axis);
    }
}
